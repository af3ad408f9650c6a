//! Sorts the world by who may know of what, once for all the clients, and notes what has changed in that.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use brushfire_sim::natives::Look;
use brushfire_sim::{ActorId, Level, LiveActor, Relation, Sim, World};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::refresh::Refresh;
use super::state_cache::StateCache;
use super::visibility::{self, Clusters, is_ambient, reach};

/// Ticks for which an actor that has made a sound counts as audible.
const AUDIBLE_TICKS: u64 = 60;

/// An actor that nothing carries, and all that it carries.
pub struct ActorGroup {
    pub id: ActorId,
    pub actors: Vec<Member>,
    /// None if it matters wherever one is.
    pub place: Option<Place>,
    pub is_player: bool,
    /// The player who is behind it.
    pub owner: Option<ActorId>,
    /// The player who steps it ahead, as their own spawn or as its driver.
    pub predictor: Option<ActorId>,
}

pub struct Member {
    pub id: ActorId,
    /// To the other players.
    pub is_sent: bool,
    pub has_secrets: bool,
    pub known_to: Relation,
}

pub struct Place {
    pub position: Vec3,
    pub clusters: Clusters,
    /// The tick from which it is silent.
    pub audible_until: u64,
    /// The map put it there, so its place is no secret.
    pub is_static: bool,
}

/// All are by the slot of the actor that carries the rest.
#[derive(Default)]
pub struct Groups {
    pub all: FxHashMap<u32, ActorGroup>,
    /// The group of each member, by its slot.
    of_member: FxHashMap<u32, u32>,
    /// Those that have a place.
    pub by_clusters: FxHashMap<Clusters, FxHashSet<u32>>,
    /// Those for which it matters just where a viewer stands, or whose side they are on.
    pub volatile: FxHashSet<u32>,
    /// Those that the last update made or changed.
    pub changed: Vec<u32>,
    /// The slots of all the members that the last update took out of a group, if only to put them back.
    pub vacated: Vec<u32>,
}

impl ActorGroup {
    fn is_volatile(&self, tick: u64) -> bool {
        self.actors.iter().any(|it| it.has_secrets) || self.place.as_ref().is_some_and(|it| tick < it.audible_until)
    }
}

impl Groups {
    fn insert(&mut self, group: ActorGroup, tick: u64) {
        let slot = group.id.slot;
        if let Some(place) = &group.place {
            self.by_clusters.entry(place.clusters.clone()).or_default().insert(slot);
        }
        self.volatile.extend(group.is_volatile(tick).then_some(slot));
        self.of_member.extend(group.actors.iter().map(|it| (it.id.slot, slot)));
        self.changed.push(slot);
        self.all.insert(slot, group);
    }

    /// Breaks up the group that an actor is in.
    fn remove(&mut self, member: u32) {
        let Some((slot, group)) = self.of_member.get(&member).and_then(|it| self.all.remove_entry(it)) else { return };
        for Member { id, .. } in &group.actors {
            self.of_member.remove(&id.slot);
            self.vacated.push(id.slot);
        }
        self.volatile.remove(&slot);
        if let Some(Entry::Occupied(mut others)) = group.place.map(|place| self.by_clusters.entry(place.clusters)) {
            others.get_mut().remove(&slot);
            if others.get().is_empty() {
                others.remove();
            }
        }
    }
}

#[derive(Default)]
pub struct Relevance {
    pub groups: Groups,
    pub pvs_level: Option<Arc<Level>>,
    /// The actors that have a `ViewpointComponent`.
    pub viewpoints: BTreeSet<ActorId>,
    pub states: StateCache,
    refresh: Refresh,
}

impl Relevance {
    pub fn update(&mut self, sim: &Sim, sequence: u32) {
        let (world, pvs_level) = (sim.world(), visibility::pvs_level(&sim.world()));
        let same_level = pvs_level.as_ref().map(Arc::as_ptr) == self.pvs_level.as_ref().map(Arc::as_ptr);
        self.pvs_level = pvs_level;
        let Self { groups, states, viewpoints, refresh, .. } = self;
        groups.vacated.clear();
        groups.changed.clear();
        let mut slots = world.take_touched().filter(|_| same_level).unwrap_or_else(|| {
            world.actors().map(|live| live.id.slot).chain(states.slots()).chain(groups.all.keys().copied()).collect()
        });
        slots.extend(refresh.due(states, sequence));
        slots.extend(groups.volatile.iter().filter(|slot| !groups.all[slot].is_volatile(world.tick())));
        let is_viewpoint = |live: &LiveActor| live.archetype.look.viewpoint.is_some();
        viewpoints.retain(|id| world.get(*id).is_some_and(is_viewpoint));
        for &slot in &slots {
            states.invalidate(&world, slot);
            groups.remove(slot);
            viewpoints.extend(world.at(slot).filter(|live| is_viewpoint(live)).map(|live| live.id));
        }
        let loose = slots.iter().chain(&groups.vacated).filter_map(|slot| world.at(*slot));
        let roots = BTreeSet::from_iter(loose.map(|live| world.root(live.id)));
        for root in roots.into_iter().filter_map(|id| world.get(id)) {
            self.groups.remove(root.id.slot);
            if sim.known_to(root).is_some() || !root.children.is_empty() {
                self.groups.insert(self.group(sim, &world, root), world.tick());
            }
        }
    }

    /// Where the actor is, unless it matters as much from anywhere.
    pub fn position_of(&self, world: &World, id: ActorId) -> Option<Vec3> {
        Some(self.groups.all.get(&world.root(id).slot)?.place.as_ref()?.position)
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
}
