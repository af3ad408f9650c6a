//! One actor as a server describes it to a player: where it is, and the rest in parts that seldom change together.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_physics::movement::Walker;
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::catalog::SpawnArgs;
use crate::snapshot::Record;
use crate::world::{BehaviourRecord, Prediction, Seat, Timer, bounded};
use crate::{Actor, ActorId, Animation, Attachment, Camera, Data, Input, LiveActor, PlayerController, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Detail {
    /// For a scoreboard: who it is, but not where or what it is doing.
    Scoreboard,
    /// Enough to show it and to read its state.
    Visible,
    /// Enough to step it.
    Predicted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kinematics {
    pub position: Vec3,
    pub velocity: Vec3,
    pub angles: Vec3,
}

impl Kinematics {
    pub fn of(actor: &Actor) -> Self {
        Self { position: actor.position, velocity: actor.velocity, angles: actor.angles }
    }

    pub(crate) fn give_to(self, actor: &mut Actor) {
        [actor.position, actor.velocity, actor.angles] = [self.position, self.velocity, self.angles].map(bounded);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicatedActor {
    pub id: ActorId,
    pub detail: Detail,
    pub kinematics: Kinematics,
    pub teleports: u32,
    /// An `Identity`, a `Status`, an `ExactMotion` and a `PredictionState`, then each `ReplicatedBehaviour`.
    /// The third and fourth are empty unless it is [`Detail::Predicted`].
    pub parts: Arc<[Vec<u8>]>,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    spawn_args: SpawnArgs,
    born: u64,
    owner: Option<ActorId>,
    parent: Option<Attachment>,
    name: Option<Arc<str>>,
    team: Option<Arc<str>>,
    seat: Option<Box<Seat>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Status {
    visible: bool,
    collides: bool,
    resting: bool,
    is_bot: Option<bool>,
    walker: Option<Box<Walker>>,
    animation: Option<Animation>,
    modifiers: BTreeMap<Arc<str>, BTreeMap<Arc<str>, f64>>,
    tallies: BTreeMap<Arc<str>, f64>,
}

/// What changes in every tick, unrounded.
#[derive(Serialize, Deserialize)]
struct ExactMotion {
    position: Vec3,
    velocity: Vec3,
    angles: Vec3,
    stride: f32,
}

#[derive(Serialize, Deserialize)]
struct PredictionState {
    random: u64,
    inside: Vec<ActorId>,
    /// The input less its angles, which are the actor's, and with the controller's own turns and nudges.
    controller: Option<(Input, Option<Camera>)>,
    spawns: Prediction,
}

#[derive(Serialize, Deserialize)]
struct ReplicatedBehaviour {
    name: Arc<str>,
    state: Data,
    suspended: bool,
    resting: bool,
    timers: Vec<Timer>,
}

fn encode(part: &impl Serialize) -> Vec<u8> {
    // Writing plain data to a vector cannot fail.
    postcard::to_stdvec(part).unwrap_or_default()
}

fn decode<T: DeserializeOwned>(part: &[u8]) -> Option<T> {
    postcard::from_bytes(part).ok()
}

impl ReplicatedActor {
    /// The spawn arguments and the team are those to tell of. `behaviours` are those to send, each with its state and
    /// whether the player will step it.
    pub(crate) fn of<'a>(
        &LiveActor { id, ref actor, prediction: spawns, .. }: &LiveActor,
        detail: Detail,
        (spawn_args, team): (SpawnArgs, Option<Arc<str>>),
        behaviours: impl Iterator<Item = (&'a BehaviourRecord, Data, bool)>,
    ) -> Self {
        let (is_hidden, is_predicted) = (detail == Detail::Scoreboard, detail == Detail::Predicted);
        let Actor { born, owner, visible, collides, resting, position, velocity, angles, stride, random, .. } = *actor;
        let (parent, name, seat) =
            (actor.parent.clone(), actor.name.clone(), actor.seat.clone().filter(|_| !is_hidden));
        let identity = Identity { spawn_args, born, owner, parent, name, team, seat };
        let mut status = Status {
            is_bot: actor.controller.as_ref().map(|controller| controller.is_bot),
            walker: actor.walker.as_deref().map(|walker| Box::new(reduced(walker, detail))),
            tallies: actor.tallies.clone(),
            ..Status::default()
        };
        if !is_hidden {
            let (animation, modifiers) = (actor.animation.clone(), actor.modifiers.clone());
            status = Status { visible, collides, resting, animation, modifiers, ..status };
        }
        let mut parts = vec![encode(&identity), encode(&status), Vec::new(), Vec::new()];
        if is_predicted {
            let input =
                |it: &PlayerController| Input { yaw: 0.0, pitch: 0.0, turns: it.turns, nudges: it.nudges, ..it.input };
            let controller = actor.controller.as_ref().map(|it| (input(it), it.camera));
            // A spawn in flight is near enough when rounded, and there may be many.
            parts[2] = encode(&spawns.origin.is_none().then_some(ExactMotion { position, velocity, angles, stride }));
            parts[3] = encode(&PredictionState { random, inside: actor.inside.clone(), controller, spawns });
        }
        parts.extend(behaviours.map(|(record, state, is_stepped)| {
            let (name, suspended) = (record.name.clone(), record.suspended);
            let timers = if is_stepped { record.timers.clone() } else { Vec::new() };
            encode(&ReplicatedBehaviour { name, state, suspended, resting: record.resting && is_stepped, timers })
        }));
        let (kinematics, teleports) =
            if is_hidden { Default::default() } else { (Kinematics::of(actor), actor.teleports) };
        Self { id, detail, kinematics, teleports, parts: parts.into() }
    }

    pub fn is_sound(&self) -> bool {
        self.record().is_some()
    }

    pub(crate) fn prediction(&self) -> Option<Prediction> {
        Some(decode::<PredictionState>(self.parts.get(3)?)?.spawns)
    }

    /// None if it is damaged.
    pub(crate) fn record(&self) -> Option<Record> {
        let ([identity, status, exact, prediction], behaviours) = self.parts.split_first_chunk()?;
        let Identity { spawn_args, born, owner, parent, name, team, seat } = decode(identity)?;
        let Status { visible, collides, resting, is_bot, walker, animation, modifiers, tallies } = decode(status)?;
        let mut actor = Actor::new(spawn_args, born.min(LAST_TICK), 0);
        (actor.owner, actor.parent, actor.name, actor.teleports) = (owner, parent, name, self.teleports);
        (actor.team, actor.seat) = (team, seat.filter(|seat| seat.offset.is_finite()));
        (actor.visible, actor.collides, actor.resting, actor.walker) = (visible, collides, resting, walker);
        (actor.animation, actor.modifiers, actor.tallies) = (animation, modifiers, tallies);
        actor.controller = is_bot.map(|is_bot| Box::new(PlayerController { is_bot, ..PlayerController::default() }));
        self.kinematics.give_to(&mut actor);
        if self.detail == Detail::Predicted {
            if let Some(ExactMotion { position, velocity, angles, stride }) = decode(exact)? {
                Kinematics { position, velocity, angles }.give_to(&mut actor);
                actor.stride = stride;
            }
            let (prediction, angles) = (decode::<PredictionState>(prediction)?, actor.angles);
            (actor.random, actor.inside) = (prediction.random, prediction.inside);
            if let Some((controller, (input, camera))) = actor.controller.as_mut().zip(prediction.controller) {
                let input = Input { pitch: angles.x, yaw: angles.y, ..input }.sanitised();
                (controller.input, controller.next, controller.camera) = (input, input.into(), camera);
                (controller.turns, controller.nudges) = (input.turns, input.nudges);
            }
        }
        let mut states = Vec::new();
        for part in behaviours {
            let ReplicatedBehaviour { name, state, suspended, resting, timers } = decode(part)?;
            actor.behaviours.push(BehaviourRecord { name, started: true, suspended, resting, ticking: false, timers });
            states.push(state);
        }
        ((self.id.slot as usize) < MOST_SLOTS).then_some(Record { id: self.id, actor, states })
    }
}

/// Small enough that no time in microseconds overflows.
const LAST_TICK: u64 = u32::MAX as u64;
/// Slots are taken up only while none is free.
const MOST_SLOTS: usize = limits::ACTORS + limits::PLAYER_RESERVE + limits::SPAWNS_PER_TICK;

/// What a client gets to know of a walker.
fn reduced(walker: &Walker, detail: Detail) -> Walker {
    let Walker { mode, ground, crouched, water_level, liquid, ladder, .. } = *walker;
    match detail {
        Detail::Predicted => walker.clone(),
        Detail::Visible => Walker { mode, ground, crouched, water_level, liquid, ladder, ..Walker::default() },
        Detail::Scoreboard => Walker { mode, ..Walker::default() },
    }
}
