//! Runs the scripts' hooks over a world.
//!
//! Hooks call back into the host, so everything here takes `&self`, and no borrow of the world is held across a call.

mod alone;
mod autopilot;
mod behaviours;
mod containment;
mod dormancy;
mod entities;
mod hindsight;
mod hooks;
mod messages;
mod migration;
mod motion;
mod placement;
mod players;
mod pursuit;
mod reload;
mod renames;
mod reports;
mod restore;
mod snapshots;
mod spawning;
mod survey;
mod tick;
mod timers;
mod triggers;
mod understudy;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use mlua::{Lua, Table};
use rustc_hash::FxHashMap;

pub(crate) use autopilot::{Autopilot, Gaze};
pub(crate) use behaviours::{Behaviour, Copied};
pub use hooks::Cost;
use hooks::Frame;
pub(crate) use placement::SETTLING_TICKS;
use reports::Outbox;
pub(crate) use spawning::Request;

use crate::script::Sandbox;
use crate::world::{Geometry, Header};
use crate::{Catalog, World};

/// A trace that a script made, for an overlay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceRecord {
    pub from: Vec3,
    pub end: Vec3,
    pub hit: bool,
}

pub(crate) struct Host {
    pub world: RefCell<World>,
    pub catalog: Rc<Catalog>,
    /// Tells apart programs that could behave differently: comments and layout do not count.
    pub fingerprint: u64,
    /// Parallel to the catalog's schemas; None for a native component.
    pub behaviours: Vec<Option<Behaviour>>,
    /// For each event, the components that hear it, in order.
    subscribers: FxHashMap<Box<str>, Vec<usize>>,
    frames: RefCell<Vec<Frame>>,
    /// A chain of hooks got too deep, and is being cut short.
    chain_broken: Cell<bool>,
    messages: messages::Messages,
    /// The `survey` event is going round.
    surveying: Cell<bool>,
    /// Ticks until navigation is built unasked, in a match that is played in real time.
    pub anticipation: Cell<Option<u8>>,
    pub firing: Cell<Option<timers::Firing>>,
    /// Spawns since the tick began.
    spawns: Cell<usize>,
    /// For clients, since the tick began.
    pub portrayed: RefCell<Copied>,
    pub outbox: RefCell<Outbox>,
    /// Nanoseconds, from whoever wants a profile. Nothing that it returns reaches the world.
    pub clock: Cell<Option<fn() -> u64>>,
    pub traces: RefCell<Option<Vec<TraceRecord>>>,
    pub hindsight: RefCell<hindsight::Hindsight>,
    understudy: RefCell<Option<understudy::Understudy>>,
    /// The understudy is deciding, and may ask behaviours that are not predicted.
    improvising: Cell<bool>,
    pub console: RefCell<Option<Table>>,
    pub sandbox: Rc<Sandbox>,
}

impl Host {
    pub fn new(sandbox: Rc<Sandbox>, catalog: Catalog, behaviours: Vec<Option<Behaviour>>, fingerprint: u64) -> Self {
        let catalog = Rc::new(catalog);
        Self {
            world: RefCell::new(World::new(catalog.clone(), Header::default(), Geometry::default())),
            subscribers: behaviours::subscribers(&behaviours),
            catalog,
            fingerprint,
            behaviours,
            frames: RefCell::default(),
            chain_broken: Cell::new(false),
            messages: messages::Messages::default(),
            surveying: Cell::new(false),
            anticipation: Cell::new(None),
            firing: Cell::new(None),
            spawns: Cell::new(0),
            portrayed: RefCell::default(),
            outbox: RefCell::default(),
            clock: Cell::new(None),
            traces: RefCell::new(None),
            hindsight: RefCell::default(),
            understudy: RefCell::new(None),
            improvising: Cell::new(false),
            console: RefCell::new(None),
            sandbox,
        }
    }

    pub fn lua(&self) -> &Lua {
        self.sandbox.lua()
    }

    pub fn behaviour(&self, component: usize) -> Option<&Behaviour> {
        self.behaviours[component].as_ref()
    }
}
