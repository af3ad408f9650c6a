//! The three ways that the engine moves an actor: walking, flying by traces, and as a rigid body.

use brushfire_luau::Vector;
use brushfire_physics::movement::{self, MoveResult};
use brushfire_physics::{Aabb, Contents, Hit, Id, SURFACE_GAP, SurfaceFlags, Sweep, offsets_around};
use glam::Vec3;
use mlua::Value;
use smallvec::SmallVec;

use crate::hit_table::hit_table;
use crate::host::Host;
use crate::natives::Mask;
use crate::orientation::angles_of_rotation;
use crate::systems::triggers;
use crate::world::{RESTING_SLOPE, bounded};
use crate::{ActorId, Input, LiveActor, TICK_SECONDS, World, angles_of};

const DT: f32 = TICK_SECONDS as f32;
/// How far into a rising floor something that falls is still put back on top.
const OVERTAKEN: f32 = 16.0;
/// How far below a walker its floor is looked for.
const FLOOR_DEPTH: f32 = 2.0;

struct Walked {
    outcome: MoveResult,
    footstep: bool,
    ground: SurfaceFlags,
    /// Before and after.
    water_levels: [u8; 2],
}

impl World {
    fn walk(&mut self, id: ActorId) -> Option<Walked> {
        let live = self.get(id).filter(|live| live.actor.seat.is_none())?;
        let riders = SmallVec::<[Id; 2]>::from_iter(self.seated_on(id).map(|rider| rider.id.slot));
        let (mut tuning, stride) = (live.tuning()?, live.archetype.walking.as_ref()?.stride);
        let scale = Some(self.time_scale(live)).filter(|scale| *scale > 0.0)?;
        // In slow motion, a tick's gain in speed would be rounded away.
        tuning.round_velocity &= scale == 1.0;
        let mut walker = (**live.actor.walker.as_ref()?).clone();
        let (mut position, mut velocity) = (live.actor.position, live.actor.velocity);
        let Input { forward, right, up, .. } = live.input();
        let input = movement::MoveInput { forward, right, up, yaw: live.actor.angles.y, pitch: live.actor.angles.x };
        let (was_crouched, old_water) = (walker.crouched, walker.water_level);
        let mut outcome = walker.step(
            &mut position,
            &mut velocity,
            &input,
            &tuning,
            &self.space,
            &|other| other == id.slot || riders.contains(&other),
            DT * scale,
        );
        walker.ground.inspect(|ground| outcome.touched.push(*ground));
        outcome.touched.sort_unstable();
        outcome.touched.dedup();

        let actor = &mut self.edit(id)?.actor;
        if walker.ground.is_some() {
            actor.stride += actor.position.distance(position).min(stride);
        }
        let footstep = actor.stride >= stride;
        actor.stride %= stride;
        let from = std::mem::replace(&mut actor.position, bounded(position));
        actor.velocity = bounded(velocity);
        actor.controller.iter_mut().for_each(|controller| controller.stepped = outcome.stepped);
        let walked =
            Walked { outcome, footstep, ground: walker.ground_surface, water_levels: [old_water, walker.water_level] };
        let resized = walker.crouched != was_crouched;
        **actor.walker.as_mut()? = walker;
        self.note_move(id, from);
        if resized {
            self.reshape(id);
        } else if position != from {
            self.sync_collider(id);
        }
        Some(walked)
    }

    /// What a walker stands on. Its flags are those that the last step found.
    fn floor(&self, id: ActorId, surface: SurfaceFlags) -> Option<Hit> {
        let live = self.get(id)?;
        let (from, bounds) = (live.actor.position, live.walker_bounds()?);
        let way = Sweep { from, to: from - Vec3::Z * FLOOR_DEPTH, bounds, mask: Contents::MASK_PLAYER };
        Some(Hit { surface, ..self.space.trace(&way, &|slot| slot == id.slot) })
    }

    /// Returns what it hit, with the velocity that it had.
    #[inline]
    fn fly(&mut self, id: ActorId) -> Option<(Hit, Vec3)> {
        let dt = if self.has_time_scales() { DT * self.time_scale(self.get(id)?) } else { DT };
        let LiveActor { archetype, actor, .. } = self.edit(id).filter(|live| live.actor.parent.is_none())?;
        let motion = archetype.motion.as_ref()?;
        let gravity = if motion.gravity == 0.0 { 0.0 } else { motion.gravity * actor.modifier("gravity") as f32 };
        let velocity = bounded(actor.velocity - Vec3::Z * gravity * dt);
        let position = bounded(actor.position + actor.velocity.midpoint(velocity) * dt);
        if position == actor.position && velocity == actor.velocity {
            return None;
        }
        if motion.mask != Mask::None || motion.face_velocity || archetype.has_shape {
            return self.fly_to(id, position, velocity, gravity);
        }
        let from = std::mem::replace(&mut actor.position, position);
        (actor.velocity, actor.resting) = (velocity, false);
        if !self.any_actor_triggers.is_empty() {
            self.note_move(id, from);
        }
        None
    }

    /// For an actor that may hit something on its way, turn, or have a collider to take along.
    #[inline(never)]
    fn fly_to(&mut self, id: ActorId, mut position: Vec3, mut velocity: Vec3, gravity: f32) -> Option<(Hit, Vec3)> {
        let live = self.get(id)?;
        let (motion, actor) = (live.archetype.motion.clone()?, &live.actor);
        let mut impact = None;
        if motion.mask != Mask::None {
            let mut hit = self.trace_flight(live, live.flight(actor.position, position)?, gravity > 0.0);
            position = hit.position;
            if hit.all_solid {
                hit.normal = -velocity.normalize_or(Vec3::NEG_Z);
            }
            if hit.is_blocked() {
                let arriving = actor.velocity.lerp(velocity, hit.fraction);
                velocity = bounded(arriving.reflect(hit.normal) * motion.bounce);
                impact = Some((hit, arriving));
            }
        }
        let on_floor = impact.as_ref().is_some_and(|(hit, _)| hit.normal.z > RESTING_SLOPE || hit.all_solid);
        let resting =
            on_floor && gravity > 0.0 && velocity.length() <= motion.rest_speed && self.has_support(live, position);
        let actor = &mut self.edit(id)?.actor;
        let from = std::mem::replace(&mut actor.position, bounded(position));
        (actor.velocity, actor.resting) = (if resting { Vec3::ZERO } else { velocity }, resting);
        if motion.face_velocity && actor.velocity != Vec3::ZERO {
            actor.angles = angles_of(velocity);
        }
        if resting {
            self.index_motion(id.slot, true);
        }
        self.note_move(id, from);
        self.place_of(id).inspect(|place| self.place_carrying(id, *place));
        impact
    }

    /// A sweep may leave what it starts in, on either side. So a box that starts partly in a wall is first moved out on
    /// the side where its middle is, and strikes the wall at once if there is no room there.
    fn trace_flight(&self, live: &LiveActor, way: Sweep, falls: bool) -> Hit {
        let passed = self.passed_by(live);
        let hit = self.space.trace(&way, &passed);
        if !hit.start_solid {
            return hit;
        }
        let (start, radius, mask) = (way.from, way.bounds.maxs.x, way.mask - Contents::BODY - Contents::CORPSE);
        let walls = |from, to, bounds| self.space.trace(&Sweep { from, to, bounds, mask }, &passed);
        let stuck = walls(start, start, way.bounds);
        if !stuck.start_solid {
            return hit;
        }
        let resume = |from: Vec3| self.space.trace(&Sweep { from, to: from + (way.to - start), ..way }, &passed);
        if walls(start, start, Aabb::POINT).start_solid {
            // Its middle is inside too, as when a lift has overtaken it between two bounces.
            let above = walls(start + Vec3::Z * (radius + OVERTAKEN), start, way.bounds);
            let is_overtaken =
                falls && !above.start_solid && above.id.is_some_and(|it| self.actor_of_collider(it).is_some());
            return if is_overtaken { resume(above.position) } else { hit };
        }
        // Backward and sideways come first, or it might get through a gap that is too narrow for it.
        let offsets = offsets_around([0.25, 0.5, 1.0, 2.0].map(|share| share * radius + SURFACE_GAP));
        let is_forward = |offset: &Vec3| offset.dot(way.to - start) > 0.0;
        let offsets = offsets.clone().filter(|it| !is_forward(it)).chain(offsets.filter(is_forward));
        match self.space.free_place(start, way.bounds, mask, offsets, &passed) {
            Some(free) => resume(walls(free, start, way.bounds).position),
            None => stuck,
        }
    }

    /// Each walker that stands on a rigid body and has room to rise with it, and that body.
    fn body_riders(&self) -> Vec<(Id, Id)> {
        let rider = |live: &LiveActor| {
            let (ground, from) = (live.actor.walker.as_ref()?.ground?, live.actor.position);
            let rise = self.bodies.pose(ground)?.velocity.z.max(0.0) * DT + SURFACE_GAP;
            let way =
                Sweep { from, to: from + Vec3::Z * rise, bounds: live.walker_bounds()?, mask: Contents::MASK_PLAYER };
            let ceiling = self.space.trace(&way, &|slot| slot == live.id.slot || slot == ground);
            (!ceiling.is_blocked()).then_some((live.id.slot, ground))
        };
        self.walkers.iter().filter_map(|slot| rider(self.at(slot)?)).collect()
    }
}

pub fn walk(host: &Host, id: ActorId) {
    let Some(Walked { outcome, footstep, ground, water_levels: [before, after] }) = host.world.borrow_mut().walk(id)
    else {
        return;
    };
    let surface = || {
        let world = host.world.borrow();
        hit_table(host.lua(), &world, &world.floor(id, ground).unwrap_or(Hit::MISS), Vec3::NEG_Z, None)
            .map(Value::Table)
    };
    if outcome.jumped {
        host.send(id, "jumped", &[]);
    }
    if let Some(speed) = outcome.landed {
        host.try_send(id, "landed", [Ok(Value::Number(speed.into())), surface()]);
    } else if footstep && host.has_hook(id, "footstep") {
        host.try_send(id, "footstep", [surface()]);
    }
    if before != after {
        host.send(id, "immersed", &[after, before].map(|level| Value::Number(level.into())));
    }
    for slot in outcome.touched {
        let other = host.world.borrow().actor_of_collider(slot);
        other.inspect(|other| host.send_actor(*other, "touched", id));
    }
}

pub fn fly(host: &Host, ids: &[ActorId]) {
    for (place, &id) in ids.iter().enumerate() {
        let mut world = host.world.borrow_mut();
        world.prefetch_for_moving(ids, place);
        if let Some((hit, velocity)) = world.fly(id) {
            drop(world);
            send_hit(host, id, &hit, velocity);
        }
    }
}

/// Returns the bodies that moved.
pub fn step_bodies(host: &Host) -> Vec<ActorId> {
    let mut guard = host.world.borrow_mut();
    let world = &mut *guard;
    if world.bodies.is_empty() || !world.is_authoritative() {
        return Vec::new();
    }
    let riders = world.body_riders();
    let scaled = world.scale_bodies();
    let mut report = world.step_jointed_bodies(&riders, DT);
    world.unscale_bodies(scaled, &mut report.moved);
    let mut moved = Vec::new();
    for (slot, pose) in report.moved {
        let Some(live) = world.at(slot).map(|live| live.id).and_then(|id| world.edit(id)) else { continue };
        let (id, actor) = (live.id, &mut live.actor);
        let from = std::mem::replace(&mut actor.position, bounded(pose.position));
        (actor.velocity, actor.spin) = (bounded(pose.velocity), bounded(pose.spin));
        actor.angles = bounded(angles_of_rotation(pose.rotation));
        moved.push(id);
        world.note_move(id, from);
        world.place_carrying(id, (bounded(pose.position), pose.rotation));
    }
    let mut hits = Vec::new();
    for contact in report.contacts {
        // A hit's normal points at whoever hears of it.
        for (slot, other, normal) in [(contact.a, contact.b, contact.normal), (contact.b, contact.a, -contact.normal)] {
            let hit = Hit { fraction: 0.0, position: contact.position, normal, id: Some(other), ..Hit::MISS };
            let body = world.at(slot).filter(|live| live.archetype.is_rigid_body());
            hits.extend(body.map(|live| (live.id, hit, -normal * contact.speed)));
        }
    }
    let broken = Vec::from_iter(report.broken.into_iter().filter_map(|slot| world.at(slot)).map(|live| live.id));
    broken.iter().for_each(|id| world.edit_and_reindex(*id, |live| live.actor.joint = None));
    drop(guard);
    broken.into_iter().for_each(|id| host.send(id, "joint_broke", &[]));
    hits.into_iter().for_each(|(id, hit, velocity)| send_hit(host, id, &hit, velocity));
    moved
}

fn send_hit(host: &Host, id: ActorId, hit: &Hit, velocity: Vec3) {
    if host.has_hook(id, "hit") {
        triggers::visit_triggers_early(host, id);
        let table = hit_table(host.lua(), &host.world.borrow(), hit, velocity, None);
        let table = table.and_then(|table| table.raw_set("velocity", Vector(velocity)).map(|()| table));
        host.try_send(id, "hit", [table.map(Value::Table)]);
    }
}
