//! All that a view may tell the logic.

use serde::{Deserialize, Serialize};

use crate::Data;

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
    /// The last [`crate::Pilot::turns`] that the view has seen. While it lags, `yaw` and `pitch` predate a turn that
    /// a script made, and are ignored. A view that sees a new count takes over the actor's angles.
    pub turns: u32,
    pub actions: Actions,
}

impl Input {
    /// Brings every value into its range, since commands may come from anywhere.
    pub(crate) fn sanitised(self) -> Self {
        let within = |value: f32, limit: f32| if value.is_finite() { value.clamp(-limit, limit) } else { 0.0 };
        Self {
            forward: within(self.forward, 1.0),
            right: within(self.right, 1.0),
            up: within(self.up, 1.0),
            yaw: within(self.yaw % 360.0, 360.0),
            pitch: within(self.pitch, 90.0),
            ..self
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
