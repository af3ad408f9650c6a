//! Moves a solid actor so that it carries its riders and shoves the rest out of its way, or else moves nothing.
//!
//! The move is tried on the colliders alone. Only when everything has found room do the actors follow.

use std::collections::{BTreeMap, VecDeque};

use brushfire_physics::bodies::{BodyState, Penetration, penetrations};
use brushfire_physics::{Aabb, Collider, Contents, Id, Sweep};
use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::riding::{Displacement, Place, Rider, RiderKind, reseated};
use super::{ActorId, LiveActor, World, bounded};
use crate::orientation::angles_of_rotation;
use crate::{TICK_SECONDS, rotation};

/// Rounding can leave a carried box a hair inside a turning surface; these nudges free it.
const NUDGES: [Vec3; 2] = [Vec3::ZERO, Vec3::new(0.0, 0.0, 0.25)];
/// A body may be this far into something. Its contacts are soft, and rapier eases it out.
const GIVE: f32 = 0.5;
/// The cosines at which a surface stands in the way of a body that is carried, and of one that is shoved.
const AGAINST_CARRYING: f32 = -0.3;
const AGAINST_SHOVING: f32 = -0.8;
/// A body that has to be moved more often than this is jammed among others.
const MOST_SHOVES: u8 = 8;
/// A shove from a normal with at least this z lifts a body, which then rides rather than flying on.
const LIFTING: f32 = 0.7;
/// A longer shove is a jump to another place, which gives a body no speed.
const LONGEST_SHOVE: f32 = 48.0;

/// How a push ended.
pub(crate) struct Pushed {
    /// What had nowhere to go.
    pub blocker: Option<ActorId>,
    /// How many things it tried to move.
    pub tried: usize,
}

struct Move {
    id: ActorId,
    kind: RiderKind,
    before: Place,
    after: Place,
    /// It went just as the pusher did, and was not shoved since.
    carried: bool,
    shoves: u8,
    /// The least velocity that a shoved body leaves with.
    kick: Vec3,
}

struct Push<'a> {
    world: &'a mut World,
    pusher: Id,
    moves: BTreeMap<Id, Move>,
    /// What has moved, and has yet to clear its way.
    pending: VecDeque<(Id, Displacement)>,
}

impl World {
    pub(crate) fn push(&mut self, id: ActorId, position: Vec3, angles: Vec3) -> Pushed {
        let old = self.edit(id).map(|live| live.id.slot).and_then(|slot| self.space.get(slot)).cloned();
        let (mut moves, mut blocker) = (BTreeMap::new(), None);
        if let Some(old) = &old {
            let mut push = Push { world: self, pusher: id.slot, moves, pending: VecDeque::new() };
            blocker = push.attempt(old, (position, rotation(angles))).err();
            moves = push.moves;
            self.space.place(id.slot, old.position, old.rotation);
            moves.iter().for_each(|(slot, it)| self.space.place(*slot, it.before.0, it.before.1));
        }
        if blocker.is_none() {
            self.move_pusher(id, position, angles);
            moves.values().for_each(|it| self.commit(it));
        }
        Pushed { blocker, tried: moves.len() }
    }

    fn move_pusher(&mut self, id: ActorId, position: Vec3, angles: Vec3) {
        let Some(actor) = self.edit(id).map(|live| &mut live.actor) else { return };
        let from = std::mem::replace(&mut actor.position, position);
        actor.angles = angles;
        self.note_move(id, from);
        self.index_motion(id.slot, true);
        if let Some(pose) = self.bodies.pose(id.slot) {
            self.bodies.set_pose(id.slot, BodyState { position, rotation: rotation(angles), ..pose });
        }
        let Some(place) = self.place_of(id) else { return };
        self.shift_obstacle(id.slot, |world| world.sweep_collider(id.slot, place));
    }

    fn commit(&mut self, &Move { id, kind, before, after, kick, .. }: &Move) {
        let Some(pose) = self.bodies.pose(id.slot).filter(|_| kind == RiderKind::Body) else {
            let turn = Displacement::between(before, after).turn;
            return self.shift_obstacle(id.slot, |world| world.carry_to(id, after.0, turn));
        };
        let (way, speed) = kick.normalize_and_length();
        let shortfall = if speed > 0.0 { way * (speed - pose.velocity.dot(way)).max(0.0) } else { Vec3::ZERO };
        let (position, velocity) = (bounded(after.0), bounded(pose.velocity + shortfall));
        let Some(actor) = self.edit(id).map(|live| &mut live.actor) else { return };
        (actor.position, actor.velocity, actor.angles) = (position, velocity, bounded(angles_of_rotation(after.1)));
        self.bodies.set_pose(id.slot, BodyState { position, rotation: after.1, velocity, ..pose });
        self.note_move(id, before.0);
        self.sweep_collider(id.slot, (position, after.1));
    }

    /// The bodies have been moved already, so rapier must not push them again as it follows the collider.
    fn shift_obstacle(&mut self, slot: Id, shift: impl FnOnce(&mut Self)) {
        let place = |world: &Self| world.space.get(slot).map(|it| (it.position, it.orientation()));
        let before = place(self);
        shift(self);
        if let Some((before, after)) = before.zip(place(self)) {
            self.bodies.shift_obstacle(slot, before, after);
        }
    }
}

impl Push<'_> {
    /// The error is what has nowhere to go.
    fn attempt(&mut self, old: &Collider, place: Place) -> Result<(), ActorId> {
        let riders = self.world.riders(self.pusher, true);
        self.world.space.place(self.pusher, place.0, place.1);
        let Some(new) = self.world.space.get(self.pusher).cloned() else { return Ok(()) };
        let by = Displacement::between((old.position, old.orientation()), (new.position, new.orientation()));
        self.pending.push_back((self.pusher, by));
        self.carry(&riders, &by);
        self.shove_items(old, &new, &by);
        while let Some((slot, by)) = self.pending.pop_front() {
            self.clear_way(slot, &by)?;
        }
        Ok(())
    }

    fn place_of(&self, live: &LiveActor) -> Place {
        let rotation = self.world.space.get(live.id.slot).map_or(Quat::IDENTITY, |it| it.rotation);
        self.moves.get(&live.id.slot).map_or((live.actor.position, rotation), |it| it.after)
    }

    fn record(&mut self, id: ActorId, kind: RiderKind, before: Place, after: Place) -> &mut Move {
        self.world.space.place(id.slot, after.0, after.1);
        let fresh = Move { id, kind, before, after, carried: false, shoves: 0, kick: Vec3::ZERO };
        let entry = self.moves.entry(id.slot).or_insert(fresh);
        (entry.after, entry.carried) = (after, false);
        entry
    }

    /// A rider that cannot follow stays where it is, and so does whatever is on it.
    fn carry(&mut self, riders: &[Rider], by: &Displacement) {
        let mut cargo: FxHashSet<_> = riders.iter().map(|rider| rider.id.slot).chain([self.pusher]).collect();
        for rider in riders {
            let Some(live) = self.world.get(rider.id) else { continue };
            let (before, is_cargo) = (self.place_of(live), |slot| cargo.contains(&slot));
            let turned = (by.turn * before.1).normalize();
            let after = match rider.kind {
                _ if rider.support != self.pusher && !self.moves.contains_key(&rider.support) => None,
                RiderKind::Walker => {
                    let is_behind = |slot| slot != self.pusher && is_cargo(slot) && !self.moves.contains_key(&slot);
                    self.room_for_walker(live, by, rider.support, &is_behind).map(|at| (at, before.1))
                }
                RiderKind::Item => self.world.carried_item(rider, by, &is_cargo).map(|at| (at, turned)),
                RiderKind::Body => Some((by.apply(before.0), turned)).filter(|after| {
                    let (way, met) = ((after.0 - before.0).normalize_or_zero(), self.met_at(live, *after, &is_cargo));
                    met.iter().all(|it| it.normal.dot(way) > AGAINST_CARRYING)
                }),
            };
            match after {
                Some(after) => self.record(rider.id, rider.kind, before, after).carried = true,
                None => _ = cargo.remove(&rider.id.slot),
            }
            if after.is_some() && rider.kind == RiderKind::Body {
                self.pending.push_back((rider.id.slot, *by));
            }
        }
    }

    /// Other walkers do not count, since those that are moved with it may have yet to go.
    fn room_for_walker(
        &self,
        live: &LiveActor,
        by: &Displacement,
        support: Id,
        ignore: &dyn Fn(Id) -> bool,
    ) -> Option<Vec3> {
        let (world, from) = (&*self.world, self.place_of(live).0);
        let way = Sweep { from, to: by.apply(from), bounds: live.walker_bounds()?, mask: Contents::MASK_PLAYER };
        let ignore = |slot| ignore(slot) || world.at(slot).is_some_and(|it| it.actor.walker.is_some());
        let seated = std::iter::once_with(|| world.space.get(support).map_or(way.to, |it| reseated(way, it, by)));
        let mut places = NUDGES.into_iter().map(|nudge| way.to + nudge).chain(seated);
        places.find(|&at| !world.space.trace(&Sweep { from: at, to: at, ..way }, &ignore).start_solid)
    }

    /// Where a body would be too far into an obstacle, if it were at a place.
    fn met_at(&self, body: &LiveActor, (position, rotation): Place, ignore: &dyn Fn(Id) -> bool) -> Vec<Penetration> {
        let (space, mut slots) = (&self.world.space, Vec::new());
        let Some(body_there) = space.get(body.id.slot).map(|it| Collider { position, rotation, ..it.clone() }) else {
            return Vec::new();
        };
        space.nearby(body_there.bounds(), Contents::MASK_OBSTACLE, &mut slots);
        slots.retain(|&slot| slot != body.id.slot && !ignore(slot) && !self.world.bodies.is_waiting(slot));
        let met =
            slots.into_iter().filter_map(|slot| space.get(slot)).flat_map(|it| penetrations(&body_there, it, 0.0));
        met.filter(|it| it.depth > GIVE).collect()
    }

    /// An item never holds anything up: one that cannot give way stays, and the pusher passes over it.
    fn shove_items(&mut self, old: &Collider, new: &Collider, by: &Displacement) {
        for slot in self.world.resting.near(new.bounds()) {
            let item = self.world.at(slot).filter(|_| slot != self.pusher && !self.moves.contains_key(&slot));
            let Some(live) = item else { continue };
            let Some(way) = live.flight(live.actor.position, by.apply(live.actor.position)) else { continue };
            let is_in = |pusher: &Collider| pusher.overlaps(way.bounds.translated(way.from), way.mask);
            if is_in(new) && !is_in(old) {
                let ignore = |other| other == self.pusher || other == slot;
                let hit = self.world.space.trace(&Sweep { mask: Contents::SOLID, ..way }, &ignore);
                let (id, before) = (live.id, self.place_of(live));
                self.record(id, RiderKind::Item, before, (hit.position, before.1));
            }
        }
    }

    /// Shoves the walkers and the bodies that a collider has moved into.
    fn clear_way(&mut self, slot: Id, by: &Displacement) -> Result<(), ActorId> {
        let Some(collider) = self.world.space.get(slot).cloned() else { return Ok(()) };
        let mut others = Vec::new();
        self.world.space.nearby(collider.bounds(), Contents::WALKER | Contents::RIGID, &mut others);
        let went_along = |push: &Self, slot| slot == push.pusher || push.moves.get(&slot).is_some_and(|it| it.carried);
        for other in others {
            if other == slot || other == self.pusher || went_along(self, slot) && went_along(self, other) {
                continue;
            }
            match self.world.at(other).map(|live| (live.id, live.actor.walker.is_some())) {
                Some((id, true)) => self.shove_walker(id, slot, &collider, by)?,
                Some((id, false)) => self.shove_body(id, &collider, by)?,
                None => {}
            }
        }
        Ok(())
    }

    fn shove_walker(&mut self, id: ActorId, slot: Id, shover: &Collider, by: &Displacement) -> Result<(), ActorId> {
        let Some((live, own)) = self.world.get(id).zip(self.world.space.get(id.slot)) else { return Ok(()) };
        let (before, bounds) = (self.place_of(live), live.walker_bounds().unwrap_or(Aabb::POINT));
        // Rigid bodies pass through the dead.
        let counts = slot == self.pusher || own.contents.contains(Contents::BODY);
        if counts && shover.overlaps(bounds.translated(before.0), Contents::MASK_PLAYER) {
            let at = self.room_for_walker(live, by, slot, &|_| false).ok_or(id)?;
            self.record(id, RiderKind::Walker, before, (at, before.1));
        }
        Ok(())
    }

    fn shove_body(&mut self, id: ActorId, shover: &Collider, by: &Displacement) -> Result<(), ActorId> {
        let world = &*self.world;
        let Some((live, own)) = world.get(id).zip(world.space.get(id.slot)) else { return Ok(()) };
        if !world.bodies.is_in_play(id.slot) || !shover.all_contents().intersects(Contents::MASK_OBSTACLE) {
            return Ok(());
        }
        let approach = |it: &Penetration| (by.apply(it.position) - it.position).dot(it.normal);
        let pressing = penetrations(own, shover, 0.0).into_iter().filter(|it| it.depth > GIVE && approach(it) > 0.0);
        let Some(press) = pressing.max_by(|a, b| a.depth.total_cmp(&b.depth)) else { return Ok(()) };

        let before = self.place_of(live);
        let mut offset = press.normal * press.depth;
        let gives_way =
            |slot| world.space.get(slot).is_some_and(|it| it.contents.intersects(Contents::WALKER | Contents::RIGID));
        let met = self.met_at(live, (before.0 + offset, before.1), &gives_way);
        let is_jammed = met.iter().any(|it| it.normal.dot(press.normal) < AGAINST_SHOVING)
            || self.moves.get(&id.slot).is_some_and(|it| it.shoves >= MOST_SHOVES);
        if is_jammed {
            // One that blocks nothing else holds nothing up either.
            return if own.contents.contains(Contents::PROP) { Err(id) } else { Ok(()) };
        }
        // It slides along a surface that it meets at a slant.
        offset += met.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)).map_or(Vec3::ZERO, |it| it.normal * it.depth);
        let is_struck = press.normal.z < LIFTING && approach(&press) < LONGEST_SHOVE;
        let kick = if is_struck { press.normal * approach(&press) / TICK_SECONDS as f32 } else { Vec3::ZERO };
        let entry = self.record(id, RiderKind::Body, before, (before.0 + offset, before.1));
        (entry.shoves, entry.kick) = (entry.shoves + 1, kick);
        self.pending.push_back((id.slot, Displacement::along(offset)));
        Ok(())
    }
}
