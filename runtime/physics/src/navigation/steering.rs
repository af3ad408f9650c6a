//! Turns "be over there" into the keys to hold. Building the graph tries flights with this same steering.

use glam::{Vec2, Vec3};

use crate::movement::{MoveInput, Tuning, Walker, heading};

/// The character being steered.
#[derive(Clone, Copy)]
pub struct NavAgent<'a> {
    pub position: Vec3,
    pub velocity: Vec3,
    pub walker: &'a Walker,
    pub tuning: &'a Tuning,
}

impl NavAgent<'_> {
    /// By the ground, or by water deep enough to swim in.
    pub(super) fn is_supported(&self) -> bool {
        self.walker.ground.is_some() || self.walker.water_level > 1
    }

    pub(super) fn top_speed(&self) -> f32 {
        self.tuning.speed * if self.walker.crouched { self.tuning.crouch_scale } else { 1.0 }
    }

    pub(super) fn is_jumping(&self) -> bool {
        !self.walker.can_jump() && self.velocity.z <= self.tuning.jump_speed
    }
}

/// Which way to push, whichever way the character looks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Steering {
    /// No longer than 1. Its z counts only when swimming or flying.
    pub push: Vec3,
    pub jump: bool,
    pub crouch: bool,
    /// The move only works if the character faces the way it pushes, as when climbing out of water.
    pub must_face: bool,
}

impl Steering {
    pub(super) fn level(push: Vec2) -> Self {
        Self { push: push.extend(0.0), ..Self::default() }
    }

    /// The keys that push this way for a character who looks along `yaw` and `pitch`.
    pub fn input(&self, walker: &Walker, yaw: f32, pitch: f32) -> MoveInput {
        let (ahead, level) = (heading(yaw), self.push.truncate());
        let mut keys = Vec3::new(level.dot(ahead), -level.dot(ahead.perp()), 0.0);
        let swimming = walker.water_level > 1 || walker.mode == crate::movement::Mode::Fly;
        if swimming {
            // There the forward key follows the pitch, and the up key has to make up for it.
            let tilt = heading(pitch.clamp(-80.0, 80.0));
            keys.x /= tilt.x;
            keys.z = self.push.z + keys.x * tilt.y;
        }
        // Speed follows the largest key.
        keys *= self.push.length().min(1.0) / keys.abs().max_element().max(1e-6);
        let up = if self.jump && !swimming { f32::from(walker.can_jump()) } else { keys.z };
        MoveInput { forward: keys.x, right: keys.y, up: if self.crouch { -1.0 } else { up }, yaw, pitch }
    }
}

/// The push that brings a character on the ground to this velocity, leaning against any sideways drift.
pub(super) fn run(agent: &NavAgent, wanted: Vec2) -> Vec2 {
    let (direction, speed) = wanted.normalize_and_length();
    let velocity = agent.velocity.truncate();
    if speed < 1.0 || velocity.dot(direction) > speed + 60.0 {
        return ((wanted - velocity) / 100.0).clamp_length_max(1.0);
    }
    let drift = velocity.reject_from_normalized(direction);
    (wanted - drift * 1.5).normalize_or_zero() * (speed / agent.tuning.speed).min(1.0)
}

/// Seconds until something that rises at `speed` comes down to `height` above its start. `None` if it never gets there.
pub(super) fn fall_time(speed: f32, height: f32, gravity: f32) -> Option<f32> {
    let square = speed * speed - 2.0 * gravity * height;
    (square >= 0.0).then(|| (speed + square.sqrt()) / gravity).filter(|&time| time > 0.0)
}

/// The push that makes a character in the air come down on `target`.
pub(super) fn air_steer(position: Vec3, velocity: Vec3, target: Vec3, gravity: f32, late: bool) -> Vec2 {
    const CLOSE_ENOUGH: f32 = 5.0;
    const ALMOST_LEVEL: f32 = 48.0;
    let offset = target - position;
    if late && velocity.z > 0.0 && offset.z > ALMOST_LEVEL {
        return Vec2::ZERO;
    }
    let time = fall_time(velocity.z, offset.z, gravity).unwrap_or(velocity.z.max(0.0) / gravity);
    let miss = offset.truncate() - velocity.truncate() * time;
    if miss.length() > CLOSE_ENOUGH { miss.normalize() } else { Vec2::ZERO }
}
