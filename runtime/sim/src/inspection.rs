//! What a debugger asks of a match whose scripts it has stopped.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use brushfire_luau::{Sandbox, to_data_leniently};
use mlua::{IntoLua, Table, Value};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::host::Host;
use crate::world::Scope;
use crate::{ActorId, Data, Sim};

/// A search of the states gives up after so many tables.
const MOST_TABLES: usize = 200_000;

/// A value in a match, which can be read in any run of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub actor: ActorId,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    Field(String),
    /// By the qualified name of a behaviour, and the keys from its `self.state` on.
    State(String, Vec<Data>),
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self::Field(name) | Self::State(name, _)) = self;
        out.write_str(name.rsplit('.').next().unwrap_or_default())?;
        let Self::State(_, keys) = self else { return Ok(()) };
        keys.iter().try_for_each(|key| {
            if let Data::Text(name) = key { write!(out, ".{name}") } else { write!(out, "[{key}]") }
        })
    }
}

impl Sim {
    /// What the level's files place, whether each still has its actor or not.
    pub fn placed(&self) -> Vec<crate::Placed> {
        crate::systems::placement::placed(&self.host)
    }

    /// Says that the scripts of this VM are about this match.
    pub fn introduce_to(&self, sandbox: &Sandbox) {
        sandbox.lua().set_app_data(Rc::downgrade(&self.host));
    }

    /// The match that the scripts of a VM are about.
    pub fn behind(sandbox: &Sandbox) -> Option<Self> {
        sandbox.lua().app_data_ref::<Weak<Host>>()?.upgrade().map(Self::of)
    }

    /// Whatever `work` has the logic's scripts write to an actor is dropped, and its random numbers are not used up.
    pub fn read_only<R>(&self, work: impl FnOnce() -> R) -> R {
        let (scope, random) = {
            let world = &mut *self.host.world.borrow_mut();
            (std::mem::replace(&mut world.scope, Scope::Nothing), world.header.random)
        };
        let outbox = self.host.outbox.take();
        let result = work();
        self.host.outbox.replace(outbox);
        let world = &mut *self.host.world.borrow_mut();
        (world.scope, world.header.random) = (scope, random);
        result
    }

    /// Such as `base.Health:hurt`.
    pub fn running_hook(&self) -> Option<String> {
        self.host.calls.frames.borrow().last().map(|frame| self.host.hook_name(*frame))
    }

    /// The very table, by the behaviour's qualified name.
    pub fn state_table(&self, actor: ActorId, behaviour: &str) -> Option<Table> {
        self.world().lingering(actor)?;
        self.host.state(actor, self.catalog().component(behaviour)?).ok()
    }

    /// Nil if it is not there.
    pub fn read(&self, Watch { actor, place }: &Watch) -> Data {
        match place {
            Place::Field(name) => self.world().field(*actor, name).unwrap_or_default(),
            Place::State(behaviour, keys) => {
                let state = self.state_table(*actor, behaviour).map(Value::Table);
                let field =
                    |value: Value, key: &Data| value.as_table()?.raw_get(key.into_lua(self.host.lua()).ok()?).ok();
                let value = state.and_then(|state| keys.iter().try_fold(state, field));
                value.map_or(Data::Nil, |value| to_data_leniently(&value, "").0)
            }
        }
    }

    /// The shortest way to a table from some `self.state`.
    pub fn locate(&self, wanted: &Table) -> Option<Watch> {
        let (world, mut pending, mut seen) = (self.world(), VecDeque::new(), FxHashSet::default());
        for live in world.actors() {
            for name in live.actor.behaviours.iter().map(|it| &it.name) {
                pending.extend(self.state_table(live.id, name).map(|state| (state, live.id, name, Vec::new())));
            }
        }
        while let Some((table, actor, name, keys)) = pending.pop_front().filter(|_| seen.len() < MOST_TABLES) {
            if table.to_pointer() == wanted.to_pointer() {
                return Some(Watch { actor, place: Place::State(name.to_string(), keys) });
            } else if seen.insert(table.to_pointer()) {
                for (key, inner) in table.pairs::<Value, Table>().flatten() {
                    pending.push_back((inner, actor, name, [&keys[..], &[to_data_leniently(&key, "").0]].concat()));
                }
            }
        }
        None
    }
}
