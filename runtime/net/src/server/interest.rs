//! What one client should know of the world. It looks again only at the actors that have changed, or that have come
//! into or gone out of sight.

use std::sync::Arc;

use brushfire_sim::{ActorId, Detail, Relation, Sim};
use rustc_hash::FxHashSet;

use super::relevance::{ActorGroup, Groups, Member, Place, Relevance};
use super::state_cache::StateCache;
use super::visibility::Viewer;
use crate::wire::actor_state::ActorState;
use crate::wire::states::States;

#[derive(Default)]
pub struct Interest {
    pub states: States,
    /// As of the last update, with the actor that was or carried their player.
    last: Option<(Viewer, Option<ActorId>)>,
    /// Since then. See [`Groups`].
    changed: Vec<u32>,
    vacated: Vec<u32>,
}

impl Interest {
    /// Call after each [`Relevance::update`].
    pub fn note_changes(&mut self, groups: &Groups) {
        self.changed.extend(&groups.changed);
        self.vacated.extend(&groups.vacated);
    }

    pub fn update(&mut self, sim: &Sim, viewer: &Viewer, relevance: &mut Relevance) {
        let Relevance { groups, states: cache, .. } = relevance;
        let own = viewer.player.map(|player| sim.world().root(player));
        let (mut selected, mut stale) = (Vec::new(), FxHashSet::from_iter(self.vacated.drain(..)));
        for group in self.groups_to_review(groups, viewer, own).iter().filter_map(|slot| groups.all.get(slot)) {
            stale.extend(group.actors.iter().map(|it| it.id.slot));
            self.select(sim, (viewer, own), group, cache, &mut selected);
        }
        for state in selected {
            stale.remove(&state.id.slot);
            self.states.insert(state);
        }
        stale.into_iter().for_each(|slot| self.states.remove(slot));
        self.changed.clear();
        self.last = Some((viewer.clone(), own));
    }

    fn groups_to_review(&self, groups: &Groups, viewer: &Viewer, own: Option<ActorId>) -> Vec<u32> {
        let mut slots = match &self.last {
            Some((before, own_before)) if *own_before == own => {
                let places = (!before.sees_alike(viewer)).then_some(&groups.by_clusters).into_iter().flatten();
                let turned = places.filter(|(clusters, _)| before.sees(clusters) != viewer.sees(clusters));
                turned.flat_map(|(_, slots)| slots).chain(&self.changed).chain(&groups.volatile).copied().collect()
            }
            _ => Vec::from_iter(groups.all.keys().copied()),
        };
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn select(
        &self,
        sim: &Sim,
        (viewer, own): (&Viewer, Option<ActorId>),
        ActorGroup { id, actors, place, is_player, owner, predictor }: &ActorGroup,
        cache: &mut StateCache,
        selected: &mut Vec<Arc<ActorState>>,
    ) {
        let world = sim.world();
        let relation = |it: &Member| if it.has_secrets { world.relation(own, it.id) } else { Relation::Stranger };
        let mut state = |it: &Member, detail| {
            let relation = Some(relation(it)).filter(|relation| *relation >= it.known_to)?;
            cache.state(sim, &world, it.id, detail, relation)
        };
        let (sent, is_close) = (actors.iter().filter(|it| it.is_sent), relation(&actors[0]) > Relation::Stranger);
        let is_noticed =
            |it: &Place| world.tick() < it.audible_until && viewer.hears(it.position) || viewer.sees(&it.clusters);
        if Some(*id) == own || own.is_some() && *predictor == own {
            selected.extend(actors.iter().filter_map(|it| state(it, Detail::Predicted)));
        } else if place.as_ref().is_none_or(is_noticed) || is_close || own.is_some() && *owner == own {
            selected.extend(sent.filter_map(|it| state(it, Detail::Visible)));
        } else if *is_player {
            selected.extend(state(&actors[0], Detail::Scoreboard));
        } else if place.as_ref().is_some_and(|place| place.is_static) {
            // It stays as it was last seen, so that it need not be sent whole each time a corner is turned.
            for now in sent.filter_map(|it| state(it, Detail::Visible)) {
                let remembered = self.states.get(now.id.slot).filter(|then| !now.has_moved_from(then));
                selected.push(remembered.cloned().unwrap_or(now));
            }
        }
    }
}
