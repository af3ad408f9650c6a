//! How a character walks, jumps, swims and flies: an upright box that slides along whatever it is swept into.

pub(crate) mod ladder;
mod locomotion;
mod motion;
mod slide;
#[cfg(test)]
mod tests;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Aabb, Contents, Id, Space, SurfaceFlags};
use motion::PlayerMove;

/// The figures that decide how a character moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// When standing.
    pub bounds: Aabb,
    /// These five are heights above the character's position.
    pub crouch_top: f32,
    pub dead_top: f32,
    pub eye_height: f32,
    pub crouch_eye_height: f32,
    pub dead_eye_height: f32,
    pub speed: f32,
    pub gravity: f32,
    pub jump_speed: f32,
    /// Shares of `speed`.
    pub crouch_scale: f32,
    pub swim_scale: f32,
    /// Multiples of the wished speed gained in a second.
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub water_acceleration: f32,
    pub fly_acceleration: f32,
    /// Multiples of the speed lost in a second.
    pub friction: f32,
    pub water_friction: f32,
    pub fly_friction: f32,
    /// Ground friction treats any lower speed as this one, so that a character comes to a full stop.
    pub stop_speed: f32,
    pub step_height: f32,
    /// The least z of a normal that can be stood on.
    pub min_floor_normal: f32,
    pub sink_speed: f32,
    pub water_jump_forward: f32,
    pub water_jump_up: f32,
    /// With 0 it cannot climb.
    pub ladder_speed: f32,
    /// Rounds the velocity to whole numbers after each step. At 8 ms this weakens gravity, and maps rely on that.
    pub round_velocity: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Walk,
    Fly,
    /// Flies through everything.
    Noclip,
    /// A low box that ignores input and other characters, and slides to rest.
    Dead,
    Frozen,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct MoveInput {
    /// These three run from -1 to 1. A positive `up` jumps and a negative one crouches.
    pub forward: f32,
    pub right: f32,
    pub up: f32,
    /// Degrees. A positive pitch looks down.
    pub yaw: f32,
    pub pitch: f32,
}

/// The unit vector on the ground that a yaw in degrees faces.
pub fn heading(yaw: f32) -> Vec2 {
    Vec2::from_angle(yaw.to_radians())
}

/// What a character remembers between steps, besides its position and velocity.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    pub mode: Mode,
    /// What it stands on.
    pub ground: Option<Id>,
    pub ground_surface: SurfaceFlags,
    pub crouched: bool,
    /// 1 is over the feet, 2 over the waist and 3 over the eyes.
    pub water_level: u8,
    /// The liquid at its feet.
    pub liquid: Contents,
    /// Seconds for which hitting things does not change the velocity. The two flags below end with it.
    pub momentum_timer: f32,
    pub frictionless: bool,
    pub leaving_water: bool,
    /// A jump needs the key to be released first.
    pub jump_held: bool,
    /// The normal of the ladder that it is on.
    pub ladder: Option<Vec3>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MoveResult {
    pub jumped: bool,
    /// The downward speed at which it met the ground.
    pub landed: Option<f32>,
    /// The height of the step that it climbed.
    pub stepped: f32,
    /// What it stood on or ran into, each once.
    pub touched: SmallVec<[Id; 4]>,
}

impl Walker {
    pub fn bounds(&self, tuning: &Tuning) -> Aabb {
        let Aabb { mins, maxs } = tuning.bounds;
        let top = self.by_stance([maxs.z, tuning.crouch_top, tuning.dead_top]);
        Aabb::new(mins, maxs.with_z(top.min(maxs.z).max(mins.z)))
    }

    /// What stops it.
    pub fn mask(&self) -> Contents {
        if self.mode == Mode::Dead { Contents::MASK_PLAYER - Contents::BODY } else { Contents::MASK_PLAYER }
    }

    pub fn eye_height(&self, tuning: &Tuning) -> f32 {
        self.by_stance([tuning.eye_height, tuning.crouch_eye_height, tuning.dead_eye_height])
    }

    fn by_stance(&self, [standing, crouched, dead]: [f32; 3]) -> f32 {
        match (self.mode, self.crouched) {
            (Mode::Dead, _) => dead,
            (_, true) => crouched,
            (_, false) => standing,
        }
    }

    /// Lets a shove carry: for a while the ground does not slow the character, nor do walls. While that lasts, further
    /// calls do not prolong it, so that a stream of hits cannot keep a character sliding.
    pub fn lose_friction(&mut self, seconds: f32) {
        if seconds > 0.0 && !self.frictionless {
            (self.momentum_timer, self.frictionless) = (seconds, true);
        }
    }

    /// Whether a positive `up` would jump, given ground to jump from.
    pub fn can_jump(&self) -> bool {
        !self.jump_held
    }

    /// Advances by `dt` seconds. `ignore` must include the character's own collider.
    #[expect(clippy::too_many_arguments, reason = "the caller keeps each of these in a different place")]
    pub fn step(
        &mut self,
        position: &mut Vec3,
        velocity: &mut Vec3,
        input: &MoveInput,
        tuning: &Tuning,
        space: &Space,
        ignore: &dyn Fn(Id) -> bool,
        dt: f32,
    ) -> MoveResult {
        if self.mode == Mode::Frozen {
            return MoveResult::default();
        }
        let mut motion = PlayerMove {
            bounds: self.bounds(tuning),
            walker: self,
            position: *position,
            velocity: *velocity,
            input: *input,
            tuning,
            space,
            ignore,
            dt,
            surface: None,
            outcome: MoveResult::default(),
        };
        motion.advance();
        (*position, *velocity) = (motion.position, motion.velocity);
        motion.outcome
    }

    fn end_timer(&mut self) {
        (self.momentum_timer, self.frictionless, self.leaving_water) = (0.0, false, false);
    }
}
