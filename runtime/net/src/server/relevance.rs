//! Sorts the world by who may know of what. Each actor is looked at and encoded once for all the clients, and again
//! only when something has touched it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use brushfire_sim::natives::Look;
use brushfire_sim::{ActorId, Detail, Level, LiveActor, Relation, Sim, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::visibility::{self, Clusters, Viewer, is_ambient, reach};
use crate::wire::actor_state::ActorState;
use crate::wire::snapshot::Frame;

/// A script that keeps hold of another actor's state can change it unseen, so each is looked at again after this many
/// snapshots whatever happens.
const REFRESH_PERIOD: u32 = 64;
/// Ticks for which an actor that has made a sound counts as audible.
const AUDIBLE_TICKS: u64 = 60;

/// What a viewer should know, each with its distance if it may wait for a later snapshot.
pub type Selection = Vec<(Arc<ActorState>, Option<f32>)>;

/// An actor that nothing carries, and all that it carries.
struct ActorGroup {
    id: ActorId,
    actors: Vec<Member>,
    /// None if it matters wherever one is.
    place: Option<Place>,
    is_player: bool,
    /// The player who is behind it.
    owner: Option<ActorId>,
    /// The player who steps it ahead, as their own spawn or as its driver.
    predictor: Option<ActorId>,
}

struct Member {
    id: ActorId,
    /// To the other players.
    is_sent: bool,
    has_secrets: bool,
    known_to: Relation,
}

struct Place {
    position: Vec3,
    clusters: Clusters,
    /// The tick from which it is silent.
    audible_until: u64,
    /// The map put it there, so its place is no secret.
    is_static: bool,
}

#[derive(Default)]
pub struct Relevance {
    /// By slot.
    groups: BTreeMap<u32, ActorGroup>,
    pub pvs_level: Option<Arc<Level>>,
    /// The actors that have a `ViewpointComponent`.
    pub viewpoints: BTreeSet<ActorId>,
    states: StateCache,
}

/// By slot, a state for each [`Detail`] and [`Relation`] that has been asked for.
#[derive(Default)]
struct StateCache(FxHashMap<u32, [[Option<CachedState>; 3]; 3]>);

struct CachedState {
    state: Arc<ActorState>,
    is_current: bool,
}

impl StateCache {
    /// What has not changed stays the same `Arc`, which is quick to compare and is held once by all the frames.
    fn state(
        &mut self,
        sim: &Sim,
        world: &World,
        id: ActorId,
        detail: Detail,
        relation: Relation,
    ) -> Option<Arc<ActorState>> {
        let place = &mut self.0.entry(id.slot).or_default()[detail as usize][relation as usize];
        if let Some(CachedState { state, is_current: true }) = place {
            return Some(state.clone());
        }
        let live = world.get(id)?;
        let is_fine = live.archetype.is_bsp() || !live.archetype.look.shows() && live.actor.walker.is_none();
        let mut state = ActorState::new(sim.replicate(live, detail, relation), is_fine);
        let state = match place.take().map(|cached| cached.state) {
            Some(earlier) if *earlier == state => earlier,
            earlier => {
                earlier.filter(|it| it.parts == state.parts).inspect(|it| state.parts = it.parts.clone());
                Arc::new(state)
            }
        };
        Some(place.insert(CachedState { state, is_current: true }).state.clone())
    }

    fn invalidate(&mut self, world: &World, slot: u32) {
        if world.at(slot).is_none() {
            self.0.remove(&slot);
        }
        self.0.get_mut(&slot).into_iter().flatten().flatten().flatten().for_each(|cached| cached.is_current = false);
    }
}

impl Relevance {
    pub fn update(&mut self, sim: &Sim, sequence: u32) {
        let (world, pvs_level) = (sim.world(), visibility::pvs_level(&sim.world()));
        let same_level = pvs_level.as_ref().map(Arc::as_ptr) == self.pvs_level.as_ref().map(Arc::as_ptr);
        self.pvs_level = pvs_level;
        let mut slots = world.take_touched().filter(|_| same_level).unwrap_or_else(|| {
            self.groups.clear();
            world.actors().map(|live| live.id.slot).chain(self.states.0.keys().copied()).collect()
        });
        slots.extend(self.states.0.keys().filter(|slot| *slot % REFRESH_PERIOD == sequence % REFRESH_PERIOD));
        let is_viewpoint = |live: &LiveActor| live.archetype.look.viewpoint.is_some();
        self.viewpoints.retain(|id| world.get(*id).is_some_and(is_viewpoint));
        let mut roots = BTreeSet::new();
        for slot in slots {
            self.states.invalidate(&world, slot);
            self.groups.remove(&slot);
            self.viewpoints.extend(world.at(slot).filter(|live| is_viewpoint(live)).map(|live| live.id));
            roots.extend(world.at(slot).map(|live| world.root(live.id)));
        }
        for root in roots.into_iter().filter_map(|id| world.get(id)) {
            if sim.known_to(root).is_some() || !root.children.is_empty() {
                self.groups.insert(root.id.slot, self.group(sim, &world, root));
            }
        }
    }

    fn group(&self, sim: &Sim, world: &World, root: &LiveActor) -> ActorGroup {
        let (mut members, mut next) = (vec![(root, true)], 0);
        while let Some(&(member, is_sent)) = members.get(next) {
            let children = member.children.iter().filter_map(|id| world.get(*id));
            members.extend(children.map(|child| (child, is_sent && child.actor.visible)));
            next += 1;
        }
        let is_player = world.players().contains(&root.id);
        let looks = || members.iter().filter(|(_, is_sent)| *is_sent).map(|(live, _)| &live.archetype.look);
        let has_body = root.actor.walker.is_some() || root.archetype.motion.is_some() || looks().any(Look::shows);
        let is_everywhere = root.archetype.is_bsp() || looks().any(is_ambient) || sim.concerns_everyone(root);
        let place = (is_player || has_body && !is_everywhere).then(|| {
            let bounds = world.bounds(root).expanded(Vec3::splat(looks().map(reach).fold(0.0, f32::max)));
            let noise_ends = root.actor.noise.map_or(0, |(tick, _)| tick + AUDIBLE_TICKS);
            Place {
                position: root.actor.position,
                clusters: visibility::clusters(self.pvs_level.as_deref(), bounds),
                audible_until: if looks().any(|look| look.audio.is_some()) { u64::MAX } else { noise_ends },
                is_static: root.actor.spawn_args.placement.is_some() && root.actor.walker.is_none(),
            }
        });
        let member = |&(live, is_sent): &(&LiveActor, bool)| {
            // What it carries cannot be sent without it.
            let known_to = sim.known_to(live).filter(|_| live.children.is_empty()).unwrap_or(Relation::Stranger);
            Member { id: live.id, is_sent, has_secrets: sim.has_secrets(live), known_to }
        };
        let actors = members.iter().map(member).collect();
        let owner = root.actor.owner.map(|owner| world.root(owner));
        ActorGroup {
            id: root.id,
            actors,
            place,
            is_player,
            owner,
            predictor: root.predictor().or(world.driver(root.id)),
        }
    }

    pub fn select(&mut self, sim: &Sim, viewer: &Viewer, known: &Frame) -> Selection {
        let (world, mut selected) = (sim.world(), Vec::new());
        let own = viewer.player.map(|player| world.root(player));
        for ActorGroup { id, actors, place, is_player, owner, predictor } in self.groups.values() {
            let relation = |it: &Member| if it.has_secrets { world.relation(own, it.id) } else { Relation::Stranger };
            let mut state = |it: &Member, detail| {
                let relation = Some(relation(it)).filter(|relation| *relation >= it.known_to)?;
                self.states.state(sim, &world, it.id, detail, relation)
            };
            let (sent, is_close) = (actors.iter().filter(|it| it.is_sent), relation(&actors[0]) > Relation::Stranger);
            let is_noticed =
                |it: &Place| world.tick() < it.audible_until && viewer.hears(it.position) || viewer.sees(&it.clusters);
            if Some(*id) == own || own.is_some() && *predictor == own {
                selected.extend(actors.iter().filter_map(|it| Some((state(it, Detail::Predicted)?, None))));
            } else if place.as_ref().is_none_or(is_noticed) || is_close || own.is_some() && *owner == own {
                let distance = place.as_ref().map_or(0.0, |place| viewer.distance(place.position));
                let distance = Some(distance).filter(|_| !is_player);
                selected.extend(sent.filter_map(|it| Some((state(it, Detail::Visible)?, distance))));
            } else if *is_player {
                selected.extend(state(&actors[0], Detail::Scoreboard).map(|state| (state, None)));
            } else if let Some(place) = place.as_ref().filter(|place| place.is_static) {
                // It stays as it was last seen, so that it need not be sent whole each time a corner is turned.
                for now in sent.filter_map(|it| state(it, Detail::Visible)) {
                    let remembered = known.states.get(&now.id.slot).filter(|then| !now.has_moved_from(then));
                    selected.push((remembered.cloned().unwrap_or(now), Some(viewer.distance(place.position))));
                }
            }
        }
        selected
    }
}
