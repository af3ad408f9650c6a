//! All that a view may tell the logic.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Actor, Data, Pilot};

const STEEPEST_PITCH: f32 = 90.0;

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
pub struct Nudges([i32; 2]);

impl Nudges {
    const STEPS_A_DEGREE: f32 = 65_536.0;

    fn add(&mut self, degrees: Vec2) {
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

/// What scripts have done to a player since they last obeyed a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Handled {
    pub turned: bool,
    pub teleported: bool,
}

impl Pilot {
    /// A script has set the angles. With a teleport that sets the aim outright. Otherwise it is a nudge, which adds to
    /// whatever the player's hand does in the commands that are on their way.
    pub(crate) fn turn(&mut self, from: Vec3, to: Vec3) {
        (self.next.input.pitch, self.next.input.yaw) = (to.x, to.y);
        self.handled.turned = true;
        if self.handled.teleported || self.is_bot {
            return self.set_aim_outright();
        }
        let [from, to] = [from, to].map(|it| Vec2::new(it.x.clamp(-STEEPEST_PITCH, STEEPEST_PITCH), it.y));
        self.nudges.add(Vec2::new(to.x - from.x, shortest(to.y - from.y)));
        self.next.input.nudges = self.nudges;
    }

    pub(crate) fn teleport(&mut self) {
        self.handled.teleported = true;
        if self.handled.turned {
            self.set_aim_outright();
        }
    }

    fn set_aim_outright(&mut self) {
        (self.turns, self.nudges) = (self.turns.wrapping_add(1), Nudges::default());
        (self.next.input.turns, self.next.input.nudges) = (self.turns, self.nudges);
    }

    /// Takes a command's input, whose aim lacks whatever scripts have done to it since its view last saw the player.
    pub(crate) fn receive(&mut self, input: Input) {
        let mut input = input.sanitised();
        if input.turns < self.turns {
            (input.pitch, input.yaw) = (self.next.input.pitch, self.next.input.yaw);
        } else if input.turns == self.turns {
            input.add_nudges_up_to(self.nudges);
        }
        self.next.input = Input { turns: self.turns, nudges: self.nudges, ..input };
    }
}

/// The same turn, of at most half a circle.
fn shortest(degrees: f32) -> f32 {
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
    /// The last [`Pilot::turns`] that the view has seen. While it lags, `yaw` and `pitch` predate a teleport, and are
    /// ignored.
    pub turns: u32,
    /// The last [`Pilot::nudges`] that the view has seen. Later ones are added to `yaw` and `pitch`.
    #[serde(default)]
    pub nudges: Nudges,
    pub actions: Actions,
}

impl Input {
    /// Looks where the actor does, and holds nothing.
    pub fn facing_as(actor: &Actor) -> Self {
        let (turns, nudges) = actor.pilot.as_ref().map(|it| (it.turns, it.nudges)).unwrap_or_default();
        Self { pitch: actor.angles.x, yaw: actor.angles.y, turns, nudges, ..Self::default() }
    }

    /// Brings a view's aim up to date with what scripts have done to the actor's.
    pub fn follow(&mut self, actor: &Actor) {
        const ROUNDING: f32 = 1e-3;
        let Self { pitch, yaw, turns, nudges, .. } = Self::facing_as(actor);
        if (self.turns, self.nudges) == (turns, nudges) {
            return;
        }
        self.add_nudges_up_to(nudges);
        // With a hand that was still, the view looks exactly where the script said.
        let is_there = (self.pitch - pitch).abs().max(shortest(self.yaw - yaw).abs()) < ROUNDING;
        if std::mem::replace(&mut self.turns, turns) != turns || is_there {
            (self.pitch, self.yaw) = (pitch, yaw);
        }
    }

    fn add_nudges_up_to(&mut self, nudges: Nudges) {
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
