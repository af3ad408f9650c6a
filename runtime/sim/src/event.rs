//! What the logic tells the views, beyond what they can read from the world.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{ActorId, Data};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Sound(Sound),
    Effect(Effect),
    /// A `world.emit`, with its data as the behaviours left it. Cancelled ones are not sent.
    Emitted {
        name: Arc<str>,
        data: Data,
        /// The players who are told, if not all.
        only_for: Option<Arc<[ActorId]>>,
    },
    /// A line for standard output and the console.
    Printed(String),
}

impl Event {
    /// False for an emitted event that is kept from this player.
    pub fn is_for(&self, player: Option<ActorId>) -> bool {
        let Self::Emitted { only_for: Some(told), .. } = self else { return true };
        player.is_some_and(|player| told.contains(&player))
    }
}

/// Marks an event that only predicted behaviours led to, so that a client can tell whether it has shown it already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The player whose prediction can foresee it, where that is known.
    pub player: Option<ActorId>,
    /// The same wherever the same hook of the same actor gives the same kind of event.
    pub signature: u32,
    /// It comes from a predicted spawn, which the server may have had end somewhere else.
    pub is_of_spawn: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// A leading `*` names a file in the voice of `actor`'s model: `sound/player/MODEL/`.
    pub path: Arc<str>,
    /// Where it plays, or starts if it follows an actor. None is heard everywhere.
    pub position: Option<Vec3>,
    pub actor: Option<ActorId>,
    pub volume: f32,
    pub tone: Tone,
    /// The one player who hears it, if not everyone.
    pub only_for: Option<ActorId>,
}

/// How a sound differs from its recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tone {
    /// A factor on its speed: 2 is an octave up.
    pub pitch: f32,
    /// The distance at which it falls silent, if not the mixer's usual one.
    pub range: Option<f32>,
    /// The frequency above which it is muffled, in hertz.
    pub low_pass: Option<f32>,
}

impl Default for Tone {
    fn default() -> Self {
        Self { pitch: 1.0, range: None, low_pass: None }
    }
}

impl Tone {
    pub fn within_limits(self) -> Self {
        let within = |value: f32, least, most| if value.is_nan() { most } else { value.clamp(least, most) };
        Self {
            pitch: within(self.pitch, 0.125, 8.0),
            range: self.range.map(|range| within(range, 1.0, 65_536.0)),
            low_pass: self.low_pass.map(|hertz| within(hertz, 20.0, 20_000.0)),
        }
    }
}

/// An actor definition for the view to show by itself, until its [`crate::natives::Look::lifetime`] is over.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// For [`crate::Catalog::archetype`].
    pub definition: Arc<str>,
    pub position: Vec3,
    /// A unit vector: the normal of the surface that was hit, or the way that particles fly.
    pub direction: Vec3,
    /// The far end of a beam, or of a line of particles.
    pub to: Option<Vec3>,
    /// The actor that it rides on, at `tag` of its model if given. `position` then serves only when that is unseen.
    pub actor: Option<ActorId>,
    pub tag: Option<Arc<str>>,
    /// Multiplies the definition's colours.
    pub color: Vec4,
}
