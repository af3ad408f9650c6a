//! What rests on something goes where that goes, and falls when it is gone.
//!
//! Nothing is stored about who rests on what: it is found from the shapes when one moves. So an actor at rest costs
//! nothing, and a restored world needs nothing more than its positions.

use brushfire_physics::bodies::penetrations;
use brushfire_physics::{Aabb, Collider, Contents, Id, Shape, Space, Sweep};
use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::{ActorId, LiveActor, Slots, World, bounded};

/// The least z of a normal that something may come to rest on.
pub(crate) const RESTING_SLOPE: f32 = 0.2;
/// The same for a rigid body, which on anything steeper only leans.
const BODY_SLOPE: f32 = 0.5;
/// How far below an actor its support may be.
const REACH: f32 = 1.0;
const BODY_REACH: f32 = 0.3;
/// What can hold something up.
pub(super) const SUPPORTS: Contents = Contents::MASK_SHOT.union(Contents::PLAYER_CLIP);

/// Where a shape is and how it is turned.
pub(crate) type Place = (Vec3, Quat);

/// A move of something rigid.
#[derive(Clone, Copy)]
pub(crate) struct Displacement {
    pub from: Vec3,
    pub to: Vec3,
    pub turn: Quat,
}

impl Displacement {
    pub fn between(before: Place, after: Place) -> Self {
        let turn = if before.1 == after.1 { Quat::IDENTITY } else { (after.1 * before.1.inverse()).normalize() };
        Self { from: before.0, to: after.0, turn }
    }

    pub fn along(offset: Vec3) -> Self {
        Self { from: Vec3::ZERO, to: offset, turn: Quat::IDENTITY }
    }

    /// Where it takes a point.
    pub fn apply(&self, point: Vec3) -> Vec3 {
        match self.turn == Quat::IDENTITY {
            true => point + (self.to - self.from),
            false => self.to + self.turn * (point - self.from),
        }
    }
}

/// The actors that their `MotionComponent` has brought to rest. Most have no shape, so the world's index lacks them.
#[derive(Default)]
pub(crate) struct Resting {
    boxes: Space,
    /// Those that may have lost their support.
    doubtful: Slots,
}

impl Resting {
    pub fn near(&self, bounds: Aabb) -> Vec<Id> {
        let mut slots = Vec::new();
        self.boxes.nearby(bounds.expanded(Vec3::splat(REACH + 0.25)), Contents::SOLID, &mut slots);
        slots
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RiderKind {
    Walker,
    Body,
    /// At rest, with a `MotionComponent`.
    Item,
}

#[derive(Clone, Copy)]
pub(super) struct Rider {
    pub id: ActorId,
    pub kind: RiderKind,
    pub support: Id,
}

impl LiveActor {
    /// The box and the mask of its `MotionComponent`, swept between two points.
    pub(crate) fn flight(&self, from: Vec3, to: Vec3) -> Option<Sweep> {
        let motion = self.archetype.motion.as_ref()?;
        let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(motion.radius));
        Some(Sweep { from, to, bounds, mask: motion.mask.contents() })
    }
}

impl World {
    /// A flying actor passes through itself and its owner.
    pub(crate) fn passed_by(&self, live: &LiveActor) -> impl Fn(Id) -> bool + use<> {
        let owner = live.actor.owner.filter(|owner| self.get(*owner).is_some()).map(|owner| self.root(owner).slot);
        let own = live.id.slot;
        move |slot| slot == own || Some(slot) == owner
    }

    pub(crate) fn has_support(&self, live: &LiveActor, at: Vec3) -> bool {
        live.flight(at, at - Vec3::Z * REACH).is_some_and(|probe| {
            let hit = self.space.trace(&probe, &self.passed_by(live));
            hit.start_solid || hit.is_blocked()
        })
    }

    /// Enters the actor among those in flight or those at rest, whichever it is, or takes it out of both.
    pub(crate) fn index_motion(&mut self, slot: u32, member: bool) {
        let live = self.at(slot).filter(|live| member && live.actor.parent.is_none());
        let motion = live.and_then(|live| Some((live.flight(live.actor.position, Vec3::ZERO)?, live.actor.resting)));
        self.flying.set(slot, motion.is_some_and(|(_, resting)| !resting));
        let rest = motion.filter(|(_, resting)| *resting && self.is_authoritative());
        self.resting.doubtful.set(slot, rest.is_some());
        match rest {
            Some((at, _)) => {
                self.resting.boxes.set(slot, Collider::new(Shape::Box(at.bounds), at.from, Contents::SOLID))
            }
            None => self.resting.boxes.remove(slot),
        }
    }

    /// Call before a collider moves, changes or goes.
    #[inline]
    pub(crate) fn disturb(&mut self, slot: u32) {
        if !self.resting.boxes.is_empty()
            && self.space.get(slot).is_some_and(|it| it.all_contents().intersects(SUPPORTS))
            && let Some(bounds) = self.space.bounds(slot)
        {
            self.resting.near(bounds).into_iter().for_each(|slot| self.resting.doubtful.set(slot, true));
        }
    }

    /// Sets falling whatever has lost its support.
    pub(crate) fn release_unsupported(&mut self) {
        if !self.is_authoritative() || self.resting.doubtful.is_empty() {
            return;
        }
        let doubtful = std::mem::take(&mut self.resting.doubtful);
        for id in self.members(&doubtful) {
            if self.get(id).is_some_and(|live| !self.has_support(live, live.actor.position)) {
                self.set_flying(id);
            }
        }
    }

    pub(super) fn set_flying(&mut self, id: ActorId) {
        if let Some(live) = self.edit(id).filter(|live| live.actor.resting) {
            live.actor.resting = false;
            self.index_motion(id.slot, true);
        }
    }

    /// What rests on a collider, and on those in turn. Each comes after its support.
    pub(super) fn riders(&self, slot: u32, with_bodies: bool) -> Vec<Rider> {
        let (mut riders, mut known, mut next) = (Vec::new(), FxHashSet::default(), 0);
        let mut support = slot;
        loop {
            let is_new = |id: Id| id != slot && !known.contains(&id);
            let found = self.resting_on(support, with_bodies, &is_new);
            known.extend(found.iter().map(|rider| rider.id.slot));
            riders.extend(found);
            let Some(rider) = riders.get(next) else { return riders };
            (support, next) = (rider.id.slot, next + 1);
        }
    }

    fn resting_on(&self, support: Id, with_bodies: bool, is_wanted: &dyn Fn(Id) -> bool) -> Vec<Rider> {
        let collider = self.space.get(support).filter(|it| it.all_contents().intersects(SUPPORTS));
        let Some((collider, bounds)) = collider.zip(self.space.bounds(support)) else { return Vec::new() };
        let holds_bodies = with_bodies && collider.all_contents().intersects(Contents::MASK_OBSTACLE);
        let mask = if holds_bodies { Contents::WALKER | Contents::RIGID } else { Contents::WALKER };
        let mut slots = Vec::new();
        self.space.nearby(bounds.expanded(Vec3::splat(REACH)), mask, &mut slots);
        slots.extend(self.resting.near(bounds));
        let rider = |live: &LiveActor| {
            let (kind, rides) = if let Some(walker) = &live.actor.walker {
                (RiderKind::Walker, walker.ground == Some(support))
            } else if live.archetype.is_rigid_body() {
                let body = self.space.get(live.id.slot).filter(|_| self.bodies.is_in_play(live.id.slot))?;
                (RiderKind::Body, penetrations(body, collider, BODY_REACH).iter().any(|it| it.normal.z > BODY_SLOPE))
            } else {
                (RiderKind::Item, self.lies_on(live, support, collider))
            };
            rides.then_some(Rider { id: live.id, kind, support })
        };
        slots.into_iter().filter(|slot| is_wanted(*slot)).filter_map(|slot| rider(self.at(slot)?)).collect()
    }

    fn lies_on(&self, item: &LiveActor, slot: Id, support: &Collider) -> bool {
        const LEVEL_WITH: f32 = 0.05;
        let (at, passed) = (item.actor.position, self.passed_by(item));
        let Some(probe) = item.flight(at, at - Vec3::Z * REACH).filter(|_| !passed(slot)) else { return false };
        let hit = support.trace(&probe);
        let is_nearest = || {
            let first = self.space.trace(&probe, &passed);
            first.start_solid || hit.fraction <= first.fraction + LEVEL_WITH
        };
        !hit.start_solid && hit.normal.z > RESTING_SLOPE && is_nearest()
    }

    /// Where a support that has moved leaves an item: a wall scrapes it off, but a ceiling cannot press it in.
    pub(super) fn carried_item(&self, rider: &Rider, by: &Displacement, ignore: &dyn Fn(Id) -> bool) -> Option<Vec3> {
        let (live, support) = (self.get(rider.id)?, self.space.get(rider.support)?);
        let way = live.flight(live.actor.position, by.apply(live.actor.position))?;
        let hit = self.space.trace(&Sweep { mask: Contents::SOLID, ..way }, ignore);
        let is_stopped = !hit.start_solid && !support.overlaps(way.bounds.translated(hit.position), way.mask);
        Some(reseated(Sweep { to: if is_stopped { hit.position } else { way.to }, ..way }, support, by))
    }

    fn carried_walker(&self, rider: &Rider, by: &Displacement, ignore: &dyn Fn(Id) -> bool) -> Option<Vec3> {
        let (live, support) = (self.get(rider.id)?, self.space.get(rider.support)?);
        let (from, mask) = (live.actor.position, live.actor.walker.as_ref()?.mask());
        let way = Sweep { from, to: by.apply(from), bounds: live.walker_bounds()?, mask };
        Some(self.space.trace(&Sweep { to: reseated(way, support, by), ..way }, ignore).position)
    }

    /// Moves the collider of something that flew or tumbled, and its riders as far as they can follow. rapier sees to
    /// the rigid bodies among them.
    pub(crate) fn place_carrying(&mut self, id: ActorId, place: Place) {
        let Some(before) = self.space.get(id.slot).map(|it| (it.position, it.orientation())) else { return };
        let riders = self.riders(id.slot, false);
        self.sweep_collider(id.slot, place);
        let Some(after) = self.space.get(id.slot).filter(|_| !riders.is_empty()) else { return };
        let by = Displacement::between(before, (after.position, after.orientation()));
        let cargo: FxHashSet<_> = riders.iter().map(|rider| rider.id.slot).chain([id.slot]).collect();
        let is_cargo = |slot| cargo.contains(&slot);
        for rider in &riders {
            let end = match rider.kind {
                RiderKind::Walker => self.carried_walker(rider, &by, &is_cargo),
                _ => self.carried_item(rider, &by, &is_cargo),
            };
            end.inspect(|end| self.carry_to(rider.id, *end, by.turn));
        }
    }

    /// Puts a walker or an item where it has been carried. An item turns with its support, and a walker's aim is its own.
    pub(super) fn carry_to(&mut self, id: ActorId, position: Vec3, turn: Quat) {
        let Some(actor) = self.edit(id).map(|live| &mut live.actor) else { return };
        let from = std::mem::replace(&mut actor.position, bounded(position));
        if actor.walker.is_none() && turn != Quat::IDENTITY {
            actor.angles.y = (actor.angles.y + crate::angles_of(turn * Vec3::X).y) % 360.0;
        }
        self.note_move(id, from);
        self.index_motion(id.slot, true);
        self.place_of(id).inspect(|place| self.sweep_collider(id.slot, *place));
    }
}

/// The end of a rider's way, set back onto a support that has tilted under it. Riders are upright boxes.
pub(super) fn reseated(way: Sweep, support: &Collider, by: &Displacement) -> Vec3 {
    if by.turn == Quat::IDENTITY {
        return way.to;
    }
    // Twice the sine of half the angle is how far a point moves for each unit that it is from the axis.
    let play = Vec3::Z * (REACH + 2.0 * by.turn.xyz().length() * way.bounds.size().length());
    let hit = support.trace(&Sweep { from: way.to + play, to: way.to - play, ..way });
    if hit.is_blocked() && !hit.start_solid { hit.position } else { way.to }
}
