//! The controls of an actor that obeys commands, and how scripts and a view share its aim.

use brushfire_physics::navigation::PathFollower;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::command::{STEEPEST_PITCH, shortest};
use crate::{ActorId, Command, Input, Nudges};

/// A viewpoint that a script imposes on a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// With `follow`, an offset from that actor, turned as it is.
    pub position: Vec3,
    pub angles: Vec3,
    pub fov: Option<f32>,
    pub follow: Option<ActorId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PlayerController {
    /// The controls that the last tick obeyed.
    pub input: Input,
    /// Counts the times that a script set the aim outright. See [`Input::turns`].
    pub turns: u32,
    /// Since the last of those.
    pub nudges: Nudges,
    pub handled: ScriptedMoves,
    /// Its commands come from a script's `steer`.
    pub is_bot: bool,
    /// Who a server knows them as. Without one it adds nothing to the hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<std::sync::Arc<str>>,
    pub camera: Option<Camera>,
    /// The height of the steps climbed in the last tick, for a camera to smooth over.
    pub stepped: f32,
    /// What the next tick will obey.
    pub next: Command,
    /// Writes `next` each tick, while a script has given it somewhere to go or to look.
    pub autopilot: Option<Box<Autopilot>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Autopilot {
    pub follower: PathFollower,
    /// The follower has the movement controls. Otherwise they are `steer`'s.
    pub driving: bool,
    /// The actor that it is on its way to.
    pub target: Option<ActorId>,
    pub gaze: Option<Gaze>,
    /// Degrees a second.
    pub turn_rate: f32,
    pub detour: Option<Detour>,
    /// The gates on the way have been asked since the course was set.
    pub has_planned: bool,
}

/// A trip to what opens a gate. The course that was asked for goes on afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Detour {
    pub opener: ActorId,
    pub point: Vec3,
    pub target: Option<ActorId>,
}

impl Default for Autopilot {
    fn default() -> Self {
        let (follower, driving, target, gaze, detour, has_planned) = Default::default();
        Self { follower, driving, target, gaze, turn_rate: 540.0, detour, has_planned }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gaze {
    pub point: Vec3,
    pub velocity: Vec3,
    /// The tick in which the point was there.
    pub since: u64,
}

/// What scripts have done to a player since they last obeyed a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct ScriptedMoves {
    pub turned: bool,
    pub teleported: bool,
}

impl PlayerController {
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
