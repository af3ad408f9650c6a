//! Shared by the unit tests and the benchmark.

use glam::Vec3;

use super::{Aabb, Tuning};

/// Quake III's figures, which its maps are built around.
pub const QUAKE: Tuning = Tuning {
    bounds: Aabb::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0)),
    crouch_top: 16.0,
    dead_top: -8.0,
    eye_height: 26.0,
    crouch_eye_height: 12.0,
    dead_eye_height: -16.0,
    speed: 320.0,
    gravity: 800.0,
    jump_speed: 270.0,
    crouch_scale: 0.25,
    swim_scale: 0.5,
    acceleration: 10.0,
    air_acceleration: 1.0,
    water_acceleration: 4.0,
    fly_acceleration: 8.0,
    friction: 6.0,
    water_friction: 1.0,
    fly_friction: 3.0,
    stop_speed: 100.0,
    step_height: 18.0,
    min_floor_normal: 0.7,
    sink_speed: 60.0,
    water_jump_forward: 200.0,
    water_jump_up: 350.0,
    ladder_speed: 200.0,
    round_velocity: true,
};
