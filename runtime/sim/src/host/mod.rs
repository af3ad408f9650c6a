//! Calls the scripts' hooks for the actors of a world, and keeps what Lua holds for them.
//!
//! Hooks call back in, so everything here takes `&self`, and no borrow of the world is held across a call.

mod behaviours;
mod call_stack;
mod containment;
mod contracts;
mod hooks;
mod instances;
mod messages;
mod reports;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use mlua::Lua;

pub use self::behaviours::{Audience, Cost};
pub(crate) use self::behaviours::{Behaviour, Scripts};
pub(crate) use self::call_stack::{FiringTimer, Frame};
pub(crate) use self::instances::{Copied, Instance, Instances};
use crate::journal::Journal;
use crate::lag_compensation::LagCompensation;
use crate::world::{Geometry, Header, Scope};
use crate::{Catalog, World};

/// A trace that a script made, for an overlay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceRecord {
    pub from: Vec3,
    pub end: Vec3,
    pub hit: bool,
}

/// What the modder's tools measure. None of it reaches the world.
#[derive(Default)]
pub(crate) struct Instruments {
    /// In nanoseconds.
    pub clock: Cell<Option<fn() -> u64>>,
    pub traces: RefCell<Option<Vec<TraceRecord>>>,
}

#[derive(Default)]
pub(crate) struct Surveys {
    pub is_under_way: Cell<bool>,
    /// Ticks until navigation is built unasked, in a match that is played in real time.
    pub anticipation: Cell<Option<u8>>,
}

pub(crate) struct Host {
    pub world: Rc<RefCell<World>>,
    pub catalog: Rc<Catalog>,
    pub scripts: Scripts,
    pub instances: RefCell<Instances>,
    pub calls: call_stack::CallStack,
    pub messages: messages::Messages,
    pub outbox: RefCell<reports::Outbox>,
    pub instruments: Instruments,
    pub surveys: Surveys,
    pub lag_compensation: RefCell<LagCompensation>,
    pub journal: RefCell<Journal>,
}

impl Host {
    pub fn new(scripts: Scripts, catalog: Catalog) -> Self {
        let catalog = Rc::new(catalog);
        let world = Rc::new(RefCell::new(World::new(catalog.clone(), Header::default(), Geometry::default())));
        let (instances, calls, messages, outbox, instruments, surveys, lag_compensation, journal) = Default::default();
        Self {
            world,
            catalog,
            scripts,
            instances,
            calls,
            messages,
            outbox,
            instruments,
            surveys,
            lag_compensation,
            journal,
        }
    }

    pub fn lua(&self) -> &Lua {
        self.scripts.sandbox.lua()
    }

    pub fn behaviour(&self, component: usize) -> Option<&Behaviour> {
        self.scripts.behaviours[component].as_ref()
    }

    pub fn replace_world(&self, world: World, instances: Instances) {
        self.world.replace(world);
        self.instances.replace(instances);
        self.lua().expire_registry_values();
    }

    /// Frees the actors that have been removed.
    pub fn sweep(&self) {
        let freed = self.world.borrow_mut().sweep();
        if !freed.is_empty() {
            freed.into_iter().for_each(|slot| self.instances.borrow_mut().clear(slot));
            self.lua().expire_registry_values();
        }
    }

    pub fn in_scope<R>(&self, scope: Scope, work: impl FnOnce() -> R) -> R {
        let outer = std::mem::replace(&mut self.world.borrow_mut().scope, scope);
        let result = work();
        self.sweep();
        self.world.borrow_mut().scope = outer;
        result
    }

    /// The same, for work that nobody is to see or hear.
    pub fn silently_in_scope<R>(&self, scope: Scope, work: impl FnOnce() -> R) -> R {
        let had_audience = std::mem::take(&mut self.outbox.borrow_mut().has_audience);
        let result = self.in_scope(scope, work);
        self.outbox.borrow_mut().has_audience = had_audience;
        result
    }
}
