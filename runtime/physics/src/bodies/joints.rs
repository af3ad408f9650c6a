//! Joints between two bodies, or between one and the world. The caller holds them as plain data, and rapier's are kept
//! in line with that.

use glam::{Quat, Vec3};
use rapier3d::prelude::{self as rapier, GenericJoint, JointAxesMask, JointAxis, MotorModel};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::world::{RapierWorld, placement};
use crate::{Id, checksum};

/// The `user_data` of the fixed body that stands for the world.
const WORLD: u128 = u128::MAX;
/// How briskly a motor makes up for a wrong speed, in shares a second.
const MOTOR_GAIN: f32 = 1000.0;
/// A chain of bodies stretches less with more steps of the solver.
const EXTRA_SOLVER_STEPS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    Ball,
    /// Turns about its x axis.
    Hinge,
    /// Moves along its x axis.
    Slider,
    Rope,
    Spring,
    Fixed,
}

/// Angles are in radians, and forces in kilogram units a second squared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JointSpec {
    pub kind: JointKind,
    /// Where the joint is on the first body, and on the second or in the world.
    pub anchors: [Vec3; 2],
    /// How it is turned on each.
    pub axes: [Quat; 2],
    /// How far the first body may turn or slide. A ball has them about each axis.
    pub limits: Option<[f32; 2]>,
    /// A speed for a hinge or a slider to keep up, and the most force for that.
    pub motor: Option<[f32; 2]>,
    /// Of a rope, or of a spring at rest.
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub break_force: Option<f32>,
}

pub struct Joint<'a> {
    pub id: Id,
    pub one: Id,
    pub other: Option<Id>,
    pub spec: &'a JointSpec,
}

impl Joint<'_> {
    /// Tells it from every other joint, and from what it was before a change.
    fn key(&self) -> u128 {
        let facts = postcard::to_stdvec(&(self.one, self.other, self.spec)).expect("plain data can be serialised");
        u128::from(self.id) << 64 | u128::from(checksum(&facts))
    }

    /// With the second body first, since rapier measures the motion of its second against its first.
    fn build(&self) -> GenericJoint {
        let JointSpec { kind, anchors, axes, limits, motor, length, stiffness, damping, .. } = *self.spec;
        let (mut joint, free): (_, &[JointAxis]) = match kind {
            JointKind::Ball => (
                GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
                &[JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ],
            ),
            JointKind::Hinge => (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), &[JointAxis::AngX]),
            JointKind::Slider => (GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES), &[JointAxis::LinX]),
            JointKind::Fixed => (GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES), &[]),
            JointKind::Rope => (rapier::RopeJoint::new(length).data, &[]),
            JointKind::Spring => (rapier::SpringJoint::new(length, stiffness, damping).data, &[]),
        };
        for &axis in free {
            limits.into_iter().for_each(|limits| _ = joint.set_limits(axis, limits));
        }
        if let (Some([speed, force]), &[axis]) = (motor, free) {
            joint.set_motor_model(axis, MotorModel::AccelerationBased).set_motor_max_force(axis, force);
            joint.set_motor_velocity(axis, speed, MOTOR_GAIN);
        }
        joint.set_local_frame1(placement(anchors[1], axes[1])).set_local_frame2(placement(anchors[0], axes[0]));
        joint.set_contacts_enabled(matches!(kind, JointKind::Rope | JointKind::Spring));
        GenericJoint { user_data: self.key(), ..joint }
    }
}

/// Has rapier hold these joints and no others, less those that lack a body. Returns its handle for each.
pub(super) fn reconcile<'a>(
    world: &mut RapierWorld,
    joints: &'a [Joint<'a>],
    body_of: impl Fn(Id) -> Option<rapier::RigidBodyHandle>,
) -> Vec<(&'a Joint<'a>, rapier::ImpulseJointHandle)> {
    let mut known = FxHashMap::from_iter(world.impulse_joints.iter().map(|(handle, it)| (it.data.user_data, handle)));
    let mut hold = |joint: &'a Joint<'a>| {
        let one = body_of(joint.one)?;
        if joint.spec.motor.is_some_and(|[speed, _]| speed != 0.0) {
            world.bodies[one].wake_up(true);
        }
        let handle = known.remove(&joint.key()).or_else(|| {
            let other = joint.other.map_or_else(|| Some(ground(world)), &body_of)?;
            world.bodies[one].set_additional_solver_iterations(EXTRA_SOLVER_STEPS);
            Some(world.impulse_joints.insert(other, one, joint.build(), true))
        });
        Some((joint, handle?))
    };
    let held = joints.iter().filter_map(&mut hold).collect();
    let mut stale = Vec::from_iter(known);
    stale.sort_unstable_by_key(|(key, _)| *key);
    stale.into_iter().for_each(|(_, handle)| _ = world.impulse_joints.remove(handle, true));
    held
}

fn ground(world: &mut RapierWorld) -> rapier::RigidBodyHandle {
    let found = world.bodies.iter().find(|(_, body)| body.user_data == WORLD).map(|(handle, _)| handle);
    found.unwrap_or_else(|| world.bodies.insert(rapier::RigidBodyBuilder::fixed().user_data(WORLD)))
}

/// Call after a step.
pub(super) fn overloaded(world: &RapierWorld, held: &[(&Joint, rapier::ImpulseJointHandle)]) -> Vec<Id> {
    // The impulses are those of the solver's last part of the step.
    let parameters = &world.integration_parameters;
    let dt = parameters.dt / (parameters.num_solver_iterations + EXTRA_SOLVER_STEPS) as f32;
    let force = |joint: &rapier::ImpulseJoint| {
        let along =
            |axis: usize| joint.impulses[axis] + joint.data.limits[axis].impulse + joint.data.motors[axis].impulse;
        Vec3::new(along(0), along(1), along(2)).length() / dt
    };
    let is_overloaded = |(joint, handle): &&(&Joint, _)| {
        joint.spec.break_force.zip(world.impulse_joints.get(*handle)).is_some_and(|(most, held)| force(held) > most)
    };
    held.iter().filter(is_overloaded).map(|(joint, _)| joint.id).collect()
}
