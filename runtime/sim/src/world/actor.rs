//! One actor: the plain data that a snapshot holds, and what is derived from it while it lives.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::mem::offset_of;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_physics::Aabb;
use brushfire_physics::movement::{Tuning, Walker};
use glam::Vec3;
use mlua::RegistryKey;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::command::Handled;
use crate::data::Weighed;
use crate::form::Recipe;
use crate::host::Autopilot;
use crate::script::TablePlace;
use crate::{Command, Form, Input, Nudges};

/// A generational handle: a removed actor is never mistaken for a later one in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    /// Also the actor's id in the physics.
    pub slot: u32,
    pub generation: u32,
}

impl fmt::Display for ActorId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.slot)
    }
}

/// What moving it touches comes first: see [`Live`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub pilot: Option<Box<Pilot>>,
    /// Factors by figure and then by name.
    pub modifiers: BTreeMap<Arc<str>, BTreeMap<Arc<str>, f64>>,
    pub tallies: BTreeMap<Arc<str>, f64>,
    /// The triggers that it is inside, in order.
    pub inside: Vec<ActorId>,
    /// What a script says that it is doing, for an overlay.
    pub note: Option<Arc<str>>,
    /// The tick and the volume of the last sound that it, or anything that it carries, made.
    pub(crate) noise: Option<(u64, f32)>,
    /// Distance walked since the last footstep.
    pub(crate) stride: f32,
    /// Its own stream of random numbers, so that it draws the same ones when it is stepped alone.
    pub(crate) random: u64,
    pub(crate) recipe: Recipe,
    /// One for each behaviour among its components, in their order.
    pub(crate) behaviours: Vec<Running>,
}

impl Actor {
    pub(crate) fn new(recipe: Recipe, born: u64, random: u64) -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            angles: Vec3::ZERO,
            spin: Vec3::ZERO,
            visible: true,
            collides: true,
            resting: false,
            born,
            teleports: 0,
            owner: None,
            parent: None,
            name: None,
            animation: None,
            walker: None,
            pilot: None,
            modifiers: BTreeMap::new(),
            tallies: BTreeMap::new(),
            inside: Vec::new(),
            note: None,
            noise: None,
            stride: 0.0,
            random,
            recipe,
            behaviours: Vec::new(),
        }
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

    /// The tick of the last sound that it, or anything that it carries, made.
    pub fn last_noise(&self) -> Option<u64> {
        self.noise.map(|(tick, _)| tick)
    }

    /// Whether a map, a world or the match's settings put it there, rather than a script.
    pub fn is_placed(&self) -> bool {
        self.recipe.placement.is_some()
    }

    /// The keys of the map entity that placed it.
    pub fn entity_keys(&self) -> &[(String, String)] {
        self.recipe.keys.as_deref().map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub actor: ActorId,
    /// The tag of the parent's model that it hangs from, such as "tag_weapon".
    pub tag: Option<Arc<str>>,
}

/// What a script last asked the model to play. "TORSO_" and "LEGS_" animations play once, and "BOTH_" ones hold their
/// last frame until the next request. Otherwise the view animates from the movement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub name: Arc<str>,
    pub since: u64,
}

/// A viewpoint that a script imposes on a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// With `follow`, an offset from that actor, turned as it is.
    pub position: Vec3,
    pub angles: Vec3,
    pub fov: Option<f32>,
    pub follow: Option<ActorId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pilot {
    /// The controls that the last tick obeyed.
    pub input: Input,
    /// Counts the times that a script set the aim outright. See [`Input::turns`].
    pub turns: u32,
    /// Since the last of those.
    #[serde(default)]
    pub nudges: Nudges,
    #[serde(default)]
    pub(crate) handled: Handled,
    /// Its commands come from a script's `steer`.
    pub is_bot: bool,
    pub camera: Option<Camera>,
    /// The height of the steps climbed in the last tick, for a camera to smooth over.
    pub stepped: f32,
    /// What the next tick will obey.
    pub(crate) next: Command,
    /// Writes `next` each tick, while a script has given it somewhere to go or to look.
    pub(crate) autopilot: Option<Box<Autopilot>>,
}

/// A behaviour on an actor, less its `self.state`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Running {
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
pub(crate) struct Timer {
    /// Microseconds since the start. Finer than a tick, so that chained timers do not drift.
    pub due: u64,
    pub period: Option<u64>,
    pub hook: Arc<str>,
    pub data: Weighed,
}

/// The `self` of a running behaviour.
pub(crate) struct Binding {
    /// The index of its schema in the catalog.
    pub component: usize,
    pub this: RegistryKey,
    /// It has started, is ticking and is not suspended. A copy, so that a tick need not fetch its [`Running`].
    pub ticks: bool,
    /// `self` and `self.state`, which `this` keeps alive. `Host::rebind` is the only way to replace the second.
    pub tables: [Cell<TablePlace>; 2],
}

impl Binding {
    #[inline(always)]
    pub fn prefetch_tables(&self) {
        for table in &self.tables {
            table.get().prefetch_header();
        }
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn prefetch_fields(&self) {
        for table in &self.tables {
            // SAFETY: see `tables`. A world is ticked only by the host whose VM made its bindings.
            unsafe { table.get().prefetch_fields() };
        }
    }
}

/// An actor in a world.
///
/// A crowd does not fit the processor's cache, so the order of the fields is fixed: a plain move touches only the
/// bytes in [`Live::MOVED`], and a small hook those and the bindings before them.
#[repr(C, align(64))]
pub struct Live {
    /// Parallel to `actor.behaviours`.
    pub(crate) bindings: SmallVec<[Binding; 1]>,
    /// The actors attached to it, in order.
    pub children: Vec<ActorId>,
    pub id: ActorId,
    /// It can still be read until the tick ends, so that loops over a query's results finish.
    pub(crate) removed: bool,
    pub form: Rc<Form>,
    pub actor: Actor,
}

impl Live {
    pub(super) const MOVED: Range<usize> = offset_of!(Self, id)..offset_of!(Self, actor.parent) + size_of::<usize>();

    pub(crate) fn binding(&self, component: usize) -> Option<usize> {
        self.bindings.iter().position(|binding| binding.component == component)
    }

    pub(crate) fn running(&mut self, component: usize) -> Option<&mut Running> {
        self.binding(component).map(|index| &mut self.actor.behaviours[index])
    }

    /// How it walks, with its modifiers applied.
    pub fn tuning(&self) -> Option<Tuning> {
        let mut tuning = self.form.walking.as_deref()?.tuning;
        if !self.actor.modifiers.is_empty() {
            tuning.speed *= self.actor.modifier("speed") as f32;
            tuning.gravity *= self.actor.modifier("gravity") as f32;
            tuning.jump_speed *= self.actor.modifier("jump") as f32;
        }
        Some(tuning)
    }

    pub fn eye_height(&self) -> f32 {
        let walking = self.actor.walker.as_ref().zip(self.form.walking.as_ref());
        walking.map_or(0.0, |(walker, walking)| walker.eye_height(&walking.tuning))
    }

    /// The box that a controller stands or crouches in, relative to it.
    pub(crate) fn walker_bounds(&self) -> Option<Aabb> {
        Some(self.actor.walker.as_ref()?.bounds(&self.form.walking.as_ref()?.tuning))
    }

    pub fn on_ground(&self) -> bool {
        self.actor.walker.as_ref().map_or(self.actor.resting, |walker| walker.ground.is_some())
    }

    /// For messages: its definition, and its name or number.
    pub fn describe(&self) -> String {
        match &self.actor.name {
            Some(name) => format!("{} \"{name}\"", self.form.id()),
            None => format!("{} {}", self.form.id(), self.id),
        }
    }
}
