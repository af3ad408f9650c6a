//! Loose boxes and spheres, simulated by rapier in map units.

mod buoyancy;
mod contacts;
mod crowding;
mod joints;
mod obstacles;
#[cfg(test)]
mod tests;
mod world;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use rapier3d::prelude as rapier;
use serde::{Deserialize, Serialize};

use crate::{Id, Shape, Space, checksum};
pub use contacts::{Penetration, penetrations};
pub use joints::{Joint, JointKind, JointSpec};
use obstacles::{Obstacles, Riders};
use world::RapierWorld;

/// Leads the bytes of [`Bodies::to_bytes`], whose layout is rapier's.
const FORMAT: (u32, &str) = (1, rapier3d::VERSION);
/// Of water, with a unit being an inch.
const KILOGRAMS_PER_CUBIC_UNIT: f32 = 0.016_387;
/// Above this speed a body is also swept against things that move, and not only against scenery.
const SWEPT_SPEED: f32 = 400.0;

#[derive(Debug, Clone, PartialEq)]
pub struct BodySpec {
    /// A sphere or a box. Any other shape is taken as its bounds.
    pub shape: Shape,
    /// Specific gravity: water is 1.
    pub density: f32,
    pub restitution: f32,
    pub friction: f32,
    /// Units a second squared, downward.
    pub gravity: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    /// Radians a second about each axis.
    pub spin: Vec3,
}

/// Two things that have begun to touch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contact {
    /// A loose body; of two, the one with the lower id.
    pub a: Id,
    pub b: Id,
    pub position: Vec3,
    /// From `b` toward `a`.
    pub normal: Vec3,
    /// At which they closed.
    pub speed: f32,
}

/// The lists are in ascending order of ids.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StepReport {
    pub moved: Vec<(Id, BodyState)>,
    pub contacts: Vec<Contact>,
    /// The joints that were pulled harder than they can bear.
    pub broken: Vec<Id>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Body {
    handle: rapier::RigidBodyHandle,
    collider: rapier::ColliderHandle,
    /// The shape's fingerprint and the spec's figures, to tell whether a spec has changed.
    built_from: (u64, [f32; 4]),
    touching: Vec<Id>,
}

/// A clone continues bit for bit as the original does. It holds nothing while there is no loose body.
#[derive(Clone, Default)]
pub struct Bodies(Option<Box<Simulation>>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Simulation {
    world: RapierWorld,
    bodies: BTreeMap<Id, Body>,
    obstacles: Obstacles,
}

impl Bodies {
    /// Adds a body or changes one. With the same spec and pose as it has, a sleeping body sleeps on.
    pub fn set(&mut self, id: Id, spec: &BodySpec, pose: BodyState) {
        let built_from = (spec.shape.fingerprint(), [spec.density, spec.restitution, spec.friction, spec.gravity]);
        if self.0.as_ref().and_then(|scene| scene.bodies.get(&id)).is_some_and(|body| body.built_from == built_from) {
            return self.set_pose(id, pose);
        }
        self.remove(id);
        let scene = self.0.get_or_insert_default();
        let body = rapier::RigidBodyBuilder::dynamic()
            .pose(world::placement(pose.position, pose.rotation))
            .linvel(pose.velocity)
            .angvel(pose.spin)
            .gravity_scale(spec.gravity)
            // Stands in for rolling resistance, without which a ball would never stop.
            .angular_damping(if matches!(spec.shape, Shape::Sphere { .. }) { 1.5 } else { 0.1 });
        let hull = matches!(spec.shape, Shape::Mesh(_)).then(|| world::piece_collider(&spec.shape, 0)).flatten();
        let collider = (hull.unwrap_or_else(|| world::simple_collider(&spec.shape, 0.0)))
            .density(spec.density.max(1e-3) * KILOGRAMS_PER_CUBIC_UNIT)
            .restitution(spec.restitution)
            .friction(spec.friction)
            .user_data(id.into());
        let (handle, collider) = scene.world.insert(body, collider);
        let physics = &mut *scene.world;
        physics.bodies[handle].recompute_mass_properties_from_colliders(&physics.colliders);
        scene.bodies.insert(id, Body { handle, collider, built_from, touching: Vec::new() });
    }

    pub fn remove(&mut self, id: Id) {
        let Some(scene) = &mut self.0 else { return };
        if let Some(body) = scene.bodies.remove(&id) {
            scene.world.remove_body(body.handle);
        }
        if scene.bodies.is_empty() {
            self.0 = None;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, id: Id) -> bool {
        self.body(id).is_some()
    }

    /// Whether it is a body that has been set aside until there is room for it among those that it is inside.
    pub fn is_waiting(&self, id: Id) -> bool {
        self.body(id).is_some_and(|body| !body.is_enabled())
    }

    pub fn is_in_play(&self, id: Id) -> bool {
        self.body(id).is_some_and(rapier::RigidBody::is_enabled)
    }

    fn body(&self, id: Id) -> Option<&rapier::RigidBody> {
        let scene = self.0.as_ref()?;
        scene.world.bodies.get(scene.bodies.get(&id)?.handle)
    }

    fn body_mut(&mut self, id: Id) -> Option<&mut rapier::RigidBody> {
        let scene = self.0.as_mut()?;
        scene.world.bodies.get_mut(scene.bodies.get(&id)?.handle)
    }

    pub fn pose(&self, id: Id) -> Option<BodyState> {
        self.body(id).map(pose_of)
    }

    pub fn set_pose(&mut self, id: Id, pose: BodyState) {
        if self.pose(id) != Some(pose)
            && let Some(body) = self.body_mut(id)
        {
            body.set_position(world::placement(pose.position, pose.rotation), true);
            body.set_linvel(pose.velocity, true);
            body.set_angvel(pose.spin, true);
        }
    }

    /// `impulse` is in kilogram units a second. Without a point it acts on the centre of mass.
    pub fn impulse(&mut self, id: Id, impulse: Vec3, at: Option<Vec3>) {
        match (self.body_mut(id), at) {
            (Some(body), Some(point)) => body.apply_impulse_at_point(impulse, point, true),
            (Some(body), None) => body.apply_impulse(impulse, true),
            (None, _) => {}
        }
    }

    /// In kilograms.
    pub fn mass(&self, id: Id) -> Option<f32> {
        self.body(id).map(rapier::RigidBody::mass)
    }

    /// Takes note that an obstacle has gone from one place to another, and that the caller has dealt with the bodies on it
    /// and in its way.
    pub fn shift_obstacle(&mut self, id: Id, before: (Vec3, Quat), after: (Vec3, Quat)) {
        if let Some(scene) = &mut self.0 {
            scene.obstacles.shift(&mut scene.world, id, before, after);
        }
    }

    /// Advances by `dt` seconds. Whatever else in `space` is `SOLID` or a `BODY` is an obstacle, and pushes as it moves.
    /// `riders` pairs characters, in ascending order, with the body that each stands on and so does not hinder.
    /// `joints` are all that there are, in ascending order.
    /// The caller moves the bodies' own colliders to the poses reported, and the riders with them.
    pub fn step(&mut self, space: &Space, riders: &[(Id, Id)], joints: &[Joint], dt: f32) -> StepReport {
        let Some(scene) = &mut self.0 else { return StepReport::default() };
        let held = joints::reconcile(&mut scene.world, joints, |id| Some(scene.bodies.get(&id)?.handle));
        let report = scene.step(space, riders, dt);
        StepReport { broken: joints::overloaded(&scene.world, &held), ..report }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = postcard::to_stdvec(&self.0).expect("every shape in use can be serialised");
        postcard::to_stdvec(&(FORMAT, checksum(&payload), payload)).expect("bytes can be serialised")
    }

    /// `None` if the bytes are damaged or were written under another rapier. Obstacles that have changed since are
    /// dropped by the next step.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        // rapier trusts its own state, so damage has to be caught before it is read.
        let (format, sum, payload): ((u32, &str), u64, &[u8]) = postcard::from_bytes(bytes).ok()?;
        (format == FORMAT && sum == checksum(payload)).then(|| postcard::from_bytes(payload).ok().map(Self))?
    }
}

impl Simulation {
    fn step(&mut self, space: &Space, riders: &[(Id, Id)], dt: f32) -> StepReport {
        crowding::admit(&mut self.world, &self.bodies);
        self.obstacles.mirror(&mut self.world, &self.bodies, space, dt);
        let mut before = Vec::with_capacity(self.bodies.len());
        for body in self.bodies.values() {
            buoyancy::float(&mut self.world, body.collider, space, dt);
            let state = &self.world.bodies[body.handle];
            before.push((state.is_sleeping(), pose_of(state)));
            let fast = state.linvel().length() > SWEPT_SPEED;
            if fast != state.is_ccd_enabled() {
                self.world.bodies[body.handle].enable_ccd(fast);
            }
        }
        self.world.integration_parameters.dt = dt;
        self.world.step_with_events(&Riders(riders), &());
        self.world.integration_parameters.contact_recycling = true;
        let ids: Vec<Id> = self.bodies.keys().copied().collect();
        for (body, (_, old)) in self.bodies.values().zip(&before) {
            self.world.keep_outside(body.collider, old, space, &|id| ids.binary_search(&id).is_ok());
        }

        let mut report = StepReport::default();
        let pose_before = |id: Id| ids.binary_search(&id).ok().map(|index| before[index].1);
        for ((&id, body), &(slept, old)) in self.bodies.iter_mut().zip(&before) {
            let state = &self.world.bodies[body.handle];
            if slept && state.is_sleeping() || !state.is_enabled() {
                continue;
            }
            if pose_of(state) != old {
                report.moved.push((id, pose_of(state)));
            }
            let touches = self.world.touches(body.collider);
            for touch in touches.iter().filter(|touch| !body.touching.contains(&touch.other)) {
                let velocity = |it: BodyState| it.velocity + it.spin.cross(touch.position - it.position);
                let loose = pose_before(touch.other);
                if loose.is_none() || id < touch.other {
                    let speed = (loose.map_or(touch.velocity, velocity) - velocity(old)).dot(touch.normal).max(0.0);
                    let (b, position, normal) = (touch.other, touch.position, touch.normal);
                    report.contacts.push(Contact { a: id, b, position, normal, speed });
                }
            }
            body.touching = touches.iter().map(|touch| touch.other).collect();
        }
        report
    }
}

fn pose_of(body: &rapier::RigidBody) -> BodyState {
    BodyState { position: body.translation(), rotation: *body.rotation(), velocity: body.linvel(), spin: body.angvel() }
}
