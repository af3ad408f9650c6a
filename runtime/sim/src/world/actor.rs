//! One actor: the plain data that a snapshot holds, and what is derived from it while it lives.

use std::collections::BTreeMap;
use std::mem::offset_of;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_physics::Aabb;
use brushfire_physics::bodies::JointSpec;
use brushfire_physics::movement::{Tuning, Walker};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::PlayerController;
use crate::catalog::SpawnArgs;
use crate::command::shortest;
use crate::{ActorId, Archetype, Data, Input};

/// What moving it touches comes first: see [`LiveActor`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[repr(C)]
pub struct Actor {
    /// Stale while it is attached: see [`crate::World::position`].
    pub position: Vec3,
    pub velocity: Vec3,
    /// Pitch, yaw and roll in degrees. For a player, where they look.
    pub angles: Vec3,
    /// Of a rigid body, in radians a second.
    pub spin: Vec3,
    pub visible: bool,
    pub collides: bool,
    /// Its `MotionComponent` has brought it to rest on a floor.
    pub resting: bool,
    /// The tick that it spawned in.
    pub born: u64,
    /// Counts its jumps from place to place. A view does not interpolate across a change.
    pub teleports: u32,
    pub owner: Option<ActorId>,
    pub parent: Option<Attachment>,
    pub name: Option<Arc<str>>,
    pub animation: Option<Animation>,
    /// Present on a `Controller`.
    pub walker: Option<Box<Walker>>,
    /// Present on what obeys commands: players, and controllers that a script steers.
    pub controller: Option<Box<PlayerController>>,
    /// Factors by figure and then by name.
    pub modifiers: BTreeMap<Arc<str>, BTreeMap<Arc<str>, f64>>,
    pub tallies: BTreeMap<Arc<str>, f64>,
    /// The triggers that it is inside, in order.
    pub inside: Vec<ActorId>,
    /// What a script says that it is doing, for an overlay.
    pub note: Option<Arc<str>>,
    /// The tick and the volume of the last sound that it, or anything that it carries, made.
    pub noise: Option<(u64, f32)>,
    /// Distance walked since the last footstep.
    pub stride: f32,
    /// Its own stream of random numbers, so that it draws the same ones when it is stepped alone.
    pub random: u64,
    pub spawn_args: SpawnArgs,
    /// One for each behaviour among its components, in their order.
    pub behaviours: Vec<BehaviourRecord>,
    pub team: Option<Arc<str>>,
    pub joint: Option<Box<JointRecord>>,
    pub seat: Option<Box<Seat>>,
}

impl Actor {
    pub(crate) fn new(spawn_args: SpawnArgs, born: u64, random: u64) -> Self {
        Self { visible: true, collides: true, born, random, spawn_args, ..Self::default() }
    }

    /// The product of the factors on a figure such as "speed" or "fov".
    pub fn modifier(&self, figure: &str) -> f64 {
        self.modifiers.get(figure).map_or(1.0, |factors| factors.values().product::<f64>().clamp(0.0, 1e6))
    }

    /// The hook and the due time, in seconds of the match, of each pending timer of a behaviour, by its qualified name.
    pub fn timers(&self, behaviour: &str) -> impl Iterator<Item = (&str, f64)> {
        let timers = self.behaviours.iter().find(|it| *it.name == *behaviour).into_iter().flat_map(|it| &it.timers);
        timers.map(|timer| (&*timer.hook, timer.due as f64 / 1e6))
    }

    /// Whether an error has stopped a behaviour, by its qualified name, until the next reload.
    pub fn has_suspended(&self, behaviour: &str) -> bool {
        self.behaviours.iter().any(|it| *it.name == *behaviour && it.suspended)
    }

    /// The keys of the map entity that placed it.
    pub fn entity_keys(&self) -> &[(String, String)] {
        self.spawn_args.keys.as_deref().map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub actor: ActorId,
    /// The tag of the parent's model that it hangs from, such as "tag_weapon".
    pub tag: Option<Arc<str>>,
    /// From the parent or its tag, along that one's axes.
    pub offset: Vec3,
    pub angles: Vec3,
}

impl Attachment {
    pub fn to(actor: ActorId, tag: Option<Arc<str>>) -> Self {
        Self { actor, tag, offset: Vec3::ZERO, angles: Vec3::ZERO }
    }
}

/// The joint that an actor makes between a rigid body and another, or the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct JointRecord {
    pub one: ActorId,
    pub other: Option<ActorId>,
    pub spec: JointSpec,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub vehicle: ActorId,
    /// Along the vehicle's axes.
    pub offset: Vec3,
    /// The rider's client predicts the vehicle.
    pub drives: bool,
}

/// What a script last asked the model to play. View scripts decide what comes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub name: Arc<str>,
    pub since: u64,
}

/// A behaviour on an actor, less its `self.state`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BehaviourRecord {
    /// Qualified, as in "seeker.Homing".
    pub name: Arc<str>,
    /// Its `spawn` hook has been called.
    pub started: bool,
    pub suspended: bool,
    /// It has switched its `tick` hook off.
    pub resting: bool,
    /// It has a `tick` hook, and is not resting.
    pub ticking: bool,
    /// In the order that they will fire.
    pub timers: Vec<Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    /// Microseconds since the start. Finer than a tick, so that chained timers do not drift.
    pub due: u64,
    pub period: Option<u64>,
    pub hook: Arc<str>,
    pub data: SizedData,
}

/// Data that the engine holds for a mod, with its size worked out once. It is serialised as the data alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Data")]
pub struct SizedData {
    pub data: Data,
    #[serde(skip)]
    pub bytes: usize,
}

impl From<Data> for SizedData {
    fn from(data: Data) -> Self {
        Self { bytes: data.bytes(), data }
    }
}

/// What a tick needs of a behaviour, close at hand.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// The index of its schema in the catalog.
    pub component: usize,
    /// It has started, is ticking and is not suspended. A copy, so that a tick need not fetch its [`BehaviourRecord`].
    pub ticks: bool,
}

impl Binding {
    pub fn new(component: usize) -> Self {
        Self { component, ticks: false }
    }
}

/// An actor in a world.
///
/// Thousands of them do not fit the processor's cache, so the order of the fields is fixed: a plain move touches
/// only the bytes in [`LiveActor::MOVED`], and a small hook those and the bindings before them.
#[repr(C, align(64))]
pub struct LiveActor {
    /// Parallel to `actor.behaviours`.
    pub(crate) bindings: SmallVec<[Binding; 1]>,
    /// The actors attached to it, in order.
    pub children: Vec<ActorId>,
    pub id: ActorId,
    /// It can still be read until the tick ends, so that loops over a query's results finish.
    pub(crate) removed: bool,
    pub archetype: Rc<Archetype>,
    pub actor: Actor,
    pub(crate) prediction: Prediction,
}

impl LiveActor {
    pub(super) const MOVED: Range<usize> = offset_of!(Self, id)..offset_of!(Self, actor.parent) + size_of::<usize>();

    /// Its behaviours are not bound yet.
    pub(crate) fn new(id: ActorId, archetype: Rc<Archetype>, actor: Actor) -> Self {
        Self {
            id,
            archetype,
            actor,
            removed: false,
            bindings: SmallVec::new(),
            children: Vec::new(),
            prediction: Prediction::default(),
        }
    }

    pub(crate) fn binding(&self, component: usize) -> Option<usize> {
        self.bindings.iter().position(|binding| binding.component == component)
    }

    pub(crate) fn record_mut(&mut self, component: usize) -> Option<&mut BehaviourRecord> {
        self.binding(component).map(|index| &mut self.actor.behaviours[index])
    }

    /// The controls that the last tick obeyed, if it has any.
    pub(crate) fn input(&self) -> Input {
        self.actor.controller.as_ref().map(|controller| controller.input).unwrap_or_default()
    }

    /// How it walks, with its modifiers applied.
    pub fn tuning(&self) -> Option<Tuning> {
        let mut tuning = self.archetype.walking.as_deref()?.tuning;
        if !self.actor.modifiers.is_empty() {
            tuning.speed *= self.actor.modifier("speed") as f32;
            tuning.gravity *= self.actor.modifier("gravity") as f32;
            tuning.jump_speed *= self.actor.modifier("jump") as f32;
        }
        Some(tuning)
    }

    pub fn eye_height(&self) -> f32 {
        let walking = self.actor.walker.as_ref().zip(self.archetype.walking.as_ref());
        walking.map_or(0.0, |(walker, walking)| walker.eye_height(&walking.tuning))
    }

    /// The box that a controller stands or crouches in, relative to it.
    pub(crate) fn walker_bounds(&self) -> Option<Aabb> {
        Some(self.actor.walker.as_ref()?.bounds(&self.archetype.walking.as_ref()?.tuning))
    }

    /// A walker's own angles are those of its eyes: its body stays upright.
    pub fn body_angles(&self) -> Vec3 {
        if self.actor.walker.is_some() { Vec3::Y * self.actor.angles.y } else { self.actor.angles }
    }

    pub fn on_ground(&self) -> bool {
        self.actor.walker.as_ref().map_or(self.actor.resting, |walker| walker.ground.is_some())
    }

    /// For messages: its definition, and its name or number.
    pub fn describe(&self) -> String {
        match &self.actor.name {
            Some(name) => format!("{} \"{name}\"", self.archetype.id()),
            None => format!("{} {}", self.archetype.id(), self.id),
        }
    }
}

impl Input {
    /// Looks where the actor does, and holds nothing.
    pub fn facing_as(actor: &Actor) -> Self {
        let (turns, nudges) = actor.controller.as_ref().map(|it| (it.turns, it.nudges)).unwrap_or_default();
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
}

/// For predicted spawns. It is not saved: after a restore, actors in flight are the server's alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// Of a player: how many of these they have spawned.
    pub(crate) spawned: u32,
    /// Of such an actor: the player, and its serial number.
    pub(crate) origin: Option<(ActorId, u32)>,
}
