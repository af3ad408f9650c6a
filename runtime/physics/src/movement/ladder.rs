//! Climbing. Pushing into a ladder goes up it and pulling away goes down, unless the character looks well down.

use glam::Vec3;

use super::Mode;
use super::motion::{JUMP_THRESHOLD, PlayerMove};
use super::slide::Gravity;
use crate::{Contents, Hit, SurfaceFlags};

/// How far from a ladder a character can be and still hold it.
const GRIP: f32 = 8.0;
/// Whoever steps off the top of a ladder finds it this far below their feet.
const REACH_DOWN: f32 = 2.0;
/// The share of the climbing speed that presses on the ladder, and so carries the character over its top.
const CLING: f32 = 0.5;
/// A steeper normal is a floor or a ceiling.
const MOST_NORMAL_Z: f32 = 0.7;

impl Hit {
    pub(crate) fn is_ladder(&self) -> bool {
        let is_marked = self.surface.contains(SurfaceFlags::LADDER) || self.contents.contains(Contents::LADDER);
        is_marked && self.normal != Vec3::ZERO && self.normal.z.abs() < MOST_NORMAL_Z
    }
}

/// The way up a ladder with this normal.
pub(crate) fn upward(normal: Vec3) -> Vec3 {
    Vec3::Z.reject_from_normalized(normal).normalize_or_zero()
}

impl PlayerMove<'_> {
    fn can_climb(&self) -> bool {
        self.tuning.ladder_speed > 0.0 && self.walker.mode == Mode::Walk && !self.walker.frictionless
    }

    /// Takes hold of what it has run into, if that is a ladder.
    pub fn grab(&mut self, hit: &Hit) {
        if hit.is_ladder() && self.can_climb() {
            self.walker.ladder = Some(hit.normal);
        }
    }

    /// Holds the ladder that is in this direction, or else none.
    pub fn reach_for_ladder(&mut self, direction: Vec3) {
        self.walker.ladder = None;
        if self.can_climb() {
            let from = self.sweep(self.position, self.position - Vec3::Z * REACH_DOWN).position;
            self.grab(&self.sweep(from, from + direction * GRIP));
        }
    }

    /// Returns false if it lets go: by jumping, or by walking away from the foot.
    pub fn climb(&mut self, normal: Vec3) -> bool {
        let speed = self.tuning.ladder_speed;
        if self.input.up >= JUMP_THRESHOLD && !self.walker.jump_held {
            (self.walker.ladder, self.walker.jump_held, self.velocity) = (None, true, normal * speed);
            return false;
        }
        let [forward, right] = self.view_axes();
        let wish = forward * self.input.forward + right * self.input.right + Vec3::Z * self.input.up.min(0.0);
        let inward = -wish.dot(normal);
        let along = (wish + (normal + upward(normal)) * inward).clamp_length_max(1.0);
        if self.walker.ground.is_some() && along.z <= 0.0 {
            self.walker.ladder = None;
            return false;
        }
        self.velocity = (along - normal * inward.max(0.0) * CLING) * speed;
        self.leave_ground(None);
        self.slide(Gravity::Off);
        true
    }
}
