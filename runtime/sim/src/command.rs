//! All that a view may tell the logic.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Data;

pub(crate) const STEEPEST_PITCH: f32 = 90.0;

/// The actions held, as bits numbered by [`crate::Catalog::actions`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actions(pub u128);

impl Actions {
    pub fn holds(self, action: usize) -> bool {
        self.0 >> action & 1 == 1
    }

    pub fn set(&mut self, action: usize, held: bool) {
        self.0 = self.0 & !(1 << action) | u128::from(held) << action;
    }

    /// The same actions after the list of names changed. Those that no longer exist are let go.
    pub fn renumbered(self, old: &[String], new: &[String]) -> Self {
        let mut renumbered = Self::default();
        for (index, name) in new.iter().enumerate() {
            renumbered.set(index, old.iter().position(|old| old == name).is_some_and(|old| self.holds(old)));
        }
        renumbered
    }
}

/// The sum of the pitch and yaw that scripts have added to a player's aim. It is in fixed point and wraps, so the
/// difference of two sums is exact however long they have run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nudges(pub [i32; 2]);

impl Nudges {
    const STEPS_A_DEGREE: f32 = 65_536.0;

    pub(crate) fn add(&mut self, degrees: Vec2) {
        let steps = (degrees * Self::STEPS_A_DEGREE).round().as_ivec2();
        self.0 = steps.wrapping_add(self.0.into()).into();
    }

    /// What has been added since `earlier`.
    #[must_use]
    pub fn since(self, earlier: Self) -> Self {
        Self([0, 1].map(|axis| self.0[axis].wrapping_sub(earlier.0[axis])))
    }

    fn degrees(self) -> Vec2 {
        Vec2::from(self.0.map(|steps| steps as f32)) / Self::STEPS_A_DEGREE
    }
}

/// The same turn, of at most half a circle.
pub(crate) fn shortest(degrees: f32) -> f32 {
    degrees - (degrees / 360.0).round() * 360.0
}

/// The controls of a player. They stay as they are until the next command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// From -1 to 1, like `right` and `up`.
    pub forward: f32,
    pub right: f32,
    pub up: f32,
    /// Where the player looks, in degrees.
    pub yaw: f32,
    pub pitch: f32,
    /// The last [`PlayerController::turns`] that the view has seen. While it lags, `yaw` and `pitch` predate a
    /// teleport, and are ignored.
    pub turns: u32,
    /// The last [`PlayerController::nudges`] that the view has seen. Later ones are added to `yaw` and `pitch`.
    pub nudges: Nudges,
    pub actions: Actions,
}

impl Input {
    pub(crate) fn add_nudges_up_to(&mut self, nudges: Nudges) {
        let unseen = nudges.since(std::mem::replace(&mut self.nudges, nudges)).degrees();
        self.pitch = (self.pitch + unseen.x).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        self.yaw = (self.yaw + unseen.y) % 360.0;
    }

    /// Brings every value into its range, since commands may come from anywhere.
    pub(crate) fn sanitised(self) -> Self {
        let within = |value: f32, limit: f32| if value.is_finite() { value.clamp(-limit, limit) } else { 0.0 };
        Self {
            forward: within(self.forward, 1.0),
            right: within(self.right, 1.0),
            up: within(self.up, 1.0),
            yaw: within(self.yaw % 360.0, 360.0),
            pitch: within(self.pitch, STEEPEST_PITCH),
            ..self
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Command {
    pub input: Input,
    /// One-off requests from a screen. Each calls the hook `order(name, data)` on the player.
    pub orders: Vec<(String, Data)>,
}

impl From<Input> for Command {
    fn from(input: Input) -> Self {
        Self { input, orders: Vec::new() }
    }
}
