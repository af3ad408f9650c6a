//! The ways that actors and triggers have gone in this tick, so that a trigger misses nothing that is too fast to be
//! found in it. A script that sets a position makes no path.

use brushfire_physics::{Aabb, Collider, Contents, Id, SURFACE_GAP, Shape, Space, Sweep};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::riding::{Displacement, Place};
use super::{ActorId, LiveActor, World};

#[derive(Default)]
pub(crate) struct Paths {
    /// The ends of each straight move, of the actors that some trigger senses.
    legs: FxHashMap<ActorId, SmallVec<[[Vec3; 2]; 1]>>,
    /// Where each trigger that has moved began.
    origins: FxHashMap<Id, Place>,
    /// The box around all that each of those has covered.
    swaths: Space,
    /// The visitors and triggers that were dealt with ahead of the rest.
    pub reported: FxHashSet<(ActorId, ActorId)>,
    /// The triggers' hooks are running.
    pub reporting: bool,
}

impl Paths {
    pub fn clear(&mut self) {
        self.legs.clear();
        self.reported.clear();
        self.origins.drain().for_each(|(slot, _)| self.swaths.remove(slot));
    }

    pub fn has_moved(&self, id: ActorId) -> bool {
        self.legs.contains_key(&id) || self.origins.contains_key(&id.slot)
    }

    pub fn forget_legs(&mut self, id: ActorId) {
        self.legs.remove(&id);
    }

    /// A trigger that is put somewhere else has not swept the way there.
    pub(super) fn forget_trigger(&mut self, slot: Id) {
        if self.origins.remove(&slot).is_some() {
            self.swaths.remove(slot);
        }
    }
}

/// The triggers that an actor has met.
#[derive(Default)]
pub(crate) struct Encounters {
    /// Those that it is in, in slot order.
    pub around: Vec<ActorId>,
    /// Those that it has gone right through, the earliest first.
    pub crossed: Vec<ActorId>,
}

impl World {
    /// Call when the engine has moved an actor in a straight line.
    #[inline]
    pub(crate) fn note_move(&mut self, id: ActorId, from: Vec3) {
        if (self.walkers.contains(id.slot) || !self.any_actor_triggers.is_empty())
            && let Some(to) = self.get(id).map(|live| live.actor.position).filter(|to| *to != from)
        {
            self.paths.legs.entry(id).or_default().push([from, to]);
        }
    }

    /// Moves a collider that has travelled, as opposed to jumped, to a place.
    pub(super) fn sweep_collider(&mut self, slot: Id, place: Place) {
        let Some(old) = self.space.get(slot).filter(|it| (it.position, it.rotation) != place) else { return };
        let trigger = (old.contents == Contents::TRIGGER).then(|| ((old.position, old.orientation()), old.bounds()));
        self.disturb(slot);
        self.space.place(slot, place.0, place.1);
        if let Some(((origin, old), new)) = trigger.zip(self.space.bounds(slot)) {
            let swath = self.paths.swaths.bounds(slot).unwrap_or(old).union(new);
            self.paths.origins.entry(slot).or_insert(origin);
            self.paths.swaths.set(slot, Collider::new(Shape::Box(swath), Vec3::ZERO, Contents::TRIGGER));
        }
    }

    /// Whoever has moved, and whatever lay still in the way of a trigger that has. Some may come twice.
    pub(crate) fn travellers(&self) -> impl Iterator<Item = ActorId> {
        let sensing = self.paths.origins.keys().filter(|slot| self.any_actor_triggers.contains(**slot));
        self.paths.legs.keys().copied().chain(sensing.flat_map(|slot| self.swept_by(*slot)))
    }

    /// The walkers, rigid bodies and actors at rest that a trigger may have passed over.
    pub(crate) fn swept_by(&self, trigger: Id) -> Vec<ActorId> {
        let Some(swath) = self.paths.swaths.bounds(trigger) else { return Vec::new() };
        let (senses_all, mut slots) = (self.any_actor_triggers.contains(trigger), Vec::new());
        let mask = if senses_all { Contents::WALKER | Contents::RIGID } else { Contents::WALKER };
        self.space.nearby(swath, mask, &mut slots);
        if senses_all {
            slots.extend(self.resting.near(swath));
        }
        slots.into_iter().filter_map(|slot| self.at(slot)).map(|live| live.id).collect()
    }

    /// `slots` is scratch space.
    pub(crate) fn encounters(&self, id: ActorId, slots: &mut Vec<Id>) -> Encounters {
        let Some(live) = self.get(id).filter(|live| live.actor.collides && live.actor.parent.is_none()) else {
            return Encounters::default();
        };
        let (bounds, legs) = (self.bounds(live), self.paths.legs.get(&id).map_or(&[][..], |legs| legs));
        let own_box = bounds.translated(-live.actor.position);
        let covered = legs.iter().flatten().fold(bounds, |all, point| all.union(own_box.translated(*point)));
        self.space.nearby(covered, Contents::TRIGGER, slots);
        if !self.paths.origins.is_empty() {
            let mut moving = Vec::new();
            self.paths.swaths.nearby(covered, Contents::TRIGGER, &mut moving);
            slots.extend(moving);
            slots.sort_unstable();
            slots.dedup();
        }
        let senses =
            |slot: &&Id| **slot != id.slot && (live.actor.walker.is_some() || self.any_actor_triggers.contains(**slot));
        let (mut around, mut crossed) = (Vec::new(), Vec::new());
        let triggers = slots.iter().filter(senses).filter_map(|slot| self.at(*slot).zip(self.space.get(*slot)));
        for (trigger, collider) in triggers {
            if collider.overlaps(bounds, Contents::TRIGGER) {
                around.push(trigger.id);
            } else if !live.actor.inside.contains(&trigger.id) {
                let when = self.crossing(live, own_box, legs, trigger.id.slot, collider);
                crossed.extend(when.map(|when| (when, trigger.id)));
            }
        }
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Encounters { around, crossed: crossed.into_iter().map(|(_, trigger)| trigger).collect() }
    }

    /// How many legs along its path the actor met a trigger.
    fn crossing(
        &self,
        live: &LiveActor,
        bounds: Aabb,
        legs: &[[Vec3; 2]],
        slot: Id,
        trigger: &Collider,
    ) -> Option<f32> {
        let meeting = |from, to| first_overlap(trigger, &Sweep { from, to, bounds, mask: Contents::TRIGGER });
        let Some(origin) = self.paths.origins.get(&slot) else {
            return legs.iter().enumerate().find_map(|(leg, [from, to])| Some(leg as f32 + meeting(*from, *to)?));
        };
        // When both have moved, what counts is the way that the actor has gone as the trigger sees it.
        let end = live.actor.position;
        let start = legs.iter().rev().fold(end, |at, [from, to]| if *to == at { *from } else { at });
        meeting(Displacement::between(*origin, (trigger.position, trigger.orientation())).apply(start), end)
    }
}

/// The share of a sweep at which its box touches a collider. A trace alone would also report a near miss.
fn first_overlap(collider: &Collider, sweep: &Sweep) -> Option<f32> {
    const SKIN: f32 = 0.01;
    let (hit, way) = (collider.trace(sweep), sweep.to - sweep.from);
    if hit.start_solid || !hit.is_blocked() {
        return hit.start_solid.then_some(0.0);
    }
    let touch = (hit.fraction + (SURFACE_GAP + SKIN) / way.dot(hit.normal).abs()).min(1.0);
    let last_stretch = sweep.bounds.translated(hit.position).union(sweep.bounds.translated(sweep.from + way * touch));
    collider.overlaps(last_stretch, sweep.mask).then_some(hit.fraction)
}
