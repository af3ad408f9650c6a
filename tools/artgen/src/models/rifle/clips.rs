//! How the rifle moves. Times are in seconds, and each clip starts and ends at rest.

use glam::{EulerRot, Quat, Vec3, vec3};

use crate::images::canvas::ramp;
use crate::models::rigid::Clip;

pub const ALL: [Clip; 2] = [
    Clip { name: "fire", seconds: 0.09, steps: 9, motions: &[("bolt", cycle)] },
    Clip { name: "reload", seconds: 2.0, steps: 80, motions: &[("body", tilt), ("magazine", swap), ("bolt", charge)] },
];

const BOLT_TRAVEL: Vec3 = vec3(-2.8, 0.0, 0.0);
/// The moments of a reload, which the mod's sounds keep time with.
const RELEASED: f32 = 0.35;
const SEATED: f32 = 1.2;
const PULLED: f32 = 1.55;
const HOME: f32 = 1.7;

fn cycle(now: f32) -> (Vec3, Quat) {
    (BOLT_TRAVEL * ramp(0.0, 0.03, now) * ramp(0.09, 0.04, now), Quat::IDENTITY)
}

/// Rolls the magazine toward an eye on the left, and flinches at each knock.
fn tilt(now: f32) -> (Vec3, Quat) {
    let knock = |at: f32| ramp(at - 0.025, at + 0.025, now) * ramp(at + 0.22, at + 0.025, now);
    let raised = ramp(0.0, RELEASED, now) * ramp(2.0, HOME, now);
    // Partly levelled for the bolt.
    let rolled = raised * (1.0 - 0.5 * ramp(SEATED + 0.05, PULLED, now));
    let jolt = knock(SEATED) - 0.5 * knock(RELEASED);
    let shift = vec3(1.5, 0.5, 1.0) * raised + vec3(0.6 * knock(HOME), 0.0, 1.8 * rolled + 0.5 * jolt);
    let [yaw, pitch, roll] = [14.0 * raised, -14.0 * rolled - 2.0 * jolt, 38.0 * rolled].map(f32::to_radians);
    (shift, Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll))
}

/// One magazine plays both the old and the new, turning back while it is out of view.
fn swap(now: f32) -> (Vec3, Quat) {
    let drawn = ramp(RELEASED, RELEASED + 0.14, now) * ramp(SEATED, SEATED - 0.1, now);
    let fallen = ramp(RELEASED + 0.07, 0.78, now) * ramp(SEATED - 0.08, 0.78, now);
    // It slides along the well, but falls straight down however the body is turned.
    let fall = tilt(now).1.inverse() * vec3(-3.0, 0.0, -24.0);
    (Vec3::Z * -2.8 * drawn + fall * fallen, Quat::from_rotation_y(0.4 * fallen))
}

fn charge(now: f32) -> (Vec3, Quat) {
    (BOLT_TRAVEL * ramp(PULLED, PULLED + 0.075, now) * ramp(HOME, HOME - 0.05, now), Quat::IDENTITY)
}
