//! A behaviour's code, and the `self` that it gets on each actor.

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::Arc;

use mlua::{Lua, RegistryKey, Result, Table, Value};
use rustc_hash::FxHashMap;

use super::{Cost, Host};
use crate::script::{Copier, Loss, TablePlace, props_table};
use crate::world::{Binding, Running};
use crate::{ActorId, Audience, Component, Data, limits};

/// How many values of each mod's state have been copied out.
#[derive(Default)]
pub(crate) struct Copied(FxHashMap<usize, usize>);

pub(crate) struct Hook {
    pub name: Arc<str>,
    pub function: RegistryKey,
}

pub(crate) struct Behaviour {
    /// Qualified, as in "seeker.Homing".
    pub name: Arc<str>,
    /// Its mod's place in the load order.
    pub owner: usize,
    /// It also runs while a player is stepped alone.
    pub predicted: bool,
    pub audience: Audience,
    pub hooks: Vec<Hook>,
    pub tick: Option<usize>,
    by_name: FxHashMap<Arc<str>, usize>,
    /// Events with their priorities.
    subscriptions: Vec<(Arc<str>, i64)>,
    /// The metatable of each `self`.
    meta: Table,
    /// The tick that it last ran in, and the steps that it took in that tick.
    pub work: Cell<(u64, i64)>,
    /// It ran past a limit that is not any one actor's fault.
    pub stopped: Cell<bool>,
    /// Its author has been told of a field of `self.state` that cannot be kept.
    pub state_was_faulted: Cell<bool>,
    pub cost: Cell<Cost>,
}

impl Behaviour {
    /// Reads the hooks off a class that has been frozen.
    pub fn new(
        lua: &Lua,
        name: Arc<str>,
        owner: usize,
        predicted: bool,
        audience: Audience,
        class: &Table,
        subscriptions: Vec<(Arc<str>, i64)>,
    ) -> Result<Self> {
        let mut hooks = Vec::new();
        class.for_each(|name: Value, function: Value| {
            if let (Value::String(name), Value::Function(function)) = (name, function) {
                hooks
                    .push(Hook { name: name.to_string_lossy().into(), function: lua.create_registry_value(function)? });
            }
            Ok(())
        })?;
        let by_name: FxHashMap<_, _> =
            hooks.iter().enumerate().map(|(index, hook)| (hook.name.clone(), index)).collect();
        let meta = lua.create_table_from([("__index", class)])?;
        meta.set_readonly(true);
        let tick = by_name.get("tick").copied();
        let (work, stopped, state_was_faulted, cost) = Default::default();
        Ok(Self {
            name,
            owner,
            predicted,
            audience,
            hooks,
            tick,
            by_name,
            subscriptions,
            meta,
            work,
            stopped,
            state_was_faulted,
            cost,
        })
    }

    pub fn hook(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn fresh(&self) -> Running {
        Running {
            name: self.name.clone(),
            started: false,
            suspended: false,
            resting: false,
            ticking: self.tick.is_some(),
            timers: Vec::new(),
        }
    }
}

/// Higher priorities hear first, then load order decides.
pub(super) fn subscribers(behaviours: &[Option<Behaviour>]) -> FxHashMap<Box<str>, Vec<usize>> {
    let mut all = Vec::new();
    for (component, behaviour) in behaviours.iter().enumerate() {
        let subscriptions = behaviour.iter().flat_map(|behaviour| &behaviour.subscriptions);
        all.extend(subscriptions.map(|(event, priority)| (Reverse(*priority), component, event)));
    }
    all.sort();
    let mut subscribers = FxHashMap::<Box<str>, Vec<usize>>::default();
    for (_, component, event) in all {
        subscribers.entry((**event).into()).or_default().push(component);
    }
    subscribers
}

impl Host {
    pub fn props(&self, component: &Component) -> Result<Table> {
        if let Some(props) = component.props.get() {
            return Ok(props.clone());
        }
        let props = props_table(self.lua(), component)?;
        Ok(component.props.get_or_init(|| props).clone())
    }

    /// Makes a `self`, with an empty `state` if none is given.
    pub(super) fn bind(
        &self,
        id: ActorId,
        component: &Component,
        behaviour: &Behaviour,
        state: Option<Table>,
    ) -> Result<Binding> {
        let lua = self.lua();
        let props = self.props(component)?;
        self.sandbox.on_behalf_of(behaviour.owner, || {
            let this = lua.create_table_with_capacity(0, 3)?;
            this.raw_set("actor", id)?;
            this.raw_set("props", props)?;
            let state = state.map_or_else(|| lua.create_table(), Ok)?;
            let tables = [&this, &state].map(|table| Cell::new(TablePlace::of(table)));
            this.raw_set("state", state)?;
            this.set_metatable(Some(behaviour.meta.clone()))?;
            this.set_readonly(true);
            Ok(Binding { component: component.index, this: lua.create_registry_value(this)?, ticks: false, tables })
        })
    }

    /// Replaces a field of a `self`, which scripts cannot do.
    pub(super) fn rebind(&self, binding: &Binding, field: &str, value: Table) -> Result<()> {
        let this: Table = self.lua().registry_value(&binding.this)?;
        this.set_readonly(false);
        let result = this.raw_set(field, &value);
        this.set_readonly(true);
        if field == "state" && result.is_ok() {
            binding.tables[1].set(TablePlace::of(&value));
        }
        result
    }

    pub fn state(&self, binding: &Binding) -> Result<Table> {
        self.lua().registry_value::<Table>(&binding.this)?.raw_get("state")
    }

    /// A copy of `self.state`, less any field that is not plain.
    pub fn copy_state(&self, binding: &Binding) -> Data {
        self.copy_state_among(binding, &mut Copier::default(), &mut Copied::default()).0
    }

    /// The same, as one of many, and why it is not whole.
    pub fn copy_state_among(
        &self,
        binding: &Binding,
        copier: &mut Copier,
        copied: &mut Copied,
    ) -> (Data, Option<Loss>) {
        let values = copied.0.entry(self.catalog.owners[binding.component]).or_default();
        match self.state(binding) {
            Ok(state) => copier.copy(&Value::Table(state), "self.state", values, limits::DATA_VALUES),
            Err(error) => (Data::Nil, Some(Loss { message: error.to_string(), is_cut_short: true })),
        }
    }
}
