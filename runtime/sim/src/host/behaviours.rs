//! The code of the behaviours.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::Sandbox;
use mlua::{Function, Lua, RegistryKey, Result, Table, Value};
use rustc_hash::FxHashMap;

use crate::world::BehaviourRecord;

/// Which players are sent a behaviour's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    Nobody,
    /// The player who is the actor, or carries or owns it.
    Owner,
    /// That player, and all of the same team.
    Team,
    /// Those who can see or hear the actor.
    #[default]
    Nearby,
    Everyone,
}

/// What a behaviour's hooks took, without the hooks that they called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub calls: u64,
    pub steps: u64,
    pub nanos: u64,
}

/// What the mods' scripts have declared, and the VM that it lives in.
pub(crate) struct Scripts {
    /// Tells apart programs that could behave differently: comments and layout do not count.
    pub fingerprint: u64,
    /// Parallel to the catalog's schemas; None for a native component.
    pub behaviours: Vec<Option<Behaviour>>,
    /// For each event, the components that hear it: higher priorities first, then in load order.
    pub subscribers: FxHashMap<Arc<str>, Vec<usize>>,
    /// For each hook's name, the components that have it in ascending order, and its place in each.
    pub answerers: FxHashMap<Arc<str>, Vec<(usize, usize)>>,
    /// Parallel to the catalog's commands, each with its mod's place in the load order.
    pub commands: Vec<(usize, Function)>,
    pub sandbox: Rc<Sandbox>,
}

impl Scripts {
    pub fn answerers_among(behaviours: &[Option<Behaviour>]) -> FxHashMap<Arc<str>, Vec<(usize, usize)>> {
        let mut answerers = FxHashMap::<_, Vec<_>>::default();
        for (component, behaviour) in behaviours.iter().enumerate() {
            for (place, hook) in behaviour.iter().flat_map(|it| &it.hooks).enumerate() {
                answerers.entry(hook.name.clone()).or_default().push((component, place));
            }
        }
        answerers
    }
}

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
    /// The metatable of each `self`.
    pub meta: Table,
    /// The tick that it last ran in, and the steps that it took in that tick.
    pub work: Cell<(u64, i64)>,
    /// It ran past a limit that is not any one actor's fault.
    pub stopped: Cell<bool>,
    /// Its author has been told of a field of `self.state` that cannot be kept.
    pub state_loss_reported: Cell<bool>,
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
    ) -> Result<Self> {
        let mut hooks = Vec::new();
        class.for_each(|name: Value, function: Value| {
            if let (Value::String(name), Value::Function(function)) = (name, function) {
                let function = lua.create_registry_value(function)?;
                hooks.push(Hook { name: name.to_string_lossy().into(), function });
            }
            Ok(())
        })?;
        let by_name: FxHashMap<_, _> =
            hooks.iter().enumerate().map(|(index, hook)| (hook.name.clone(), index)).collect();
        let meta = lua.create_table_from([("__index", class)])?;
        meta.set_readonly(true);
        let tick = by_name.get("tick").copied();
        let (work, stopped, state_loss_reported, cost) = Default::default();
        Ok(Self {
            name,
            owner,
            predicted,
            audience,
            hooks,
            tick,
            by_name,
            meta,
            work,
            stopped,
            state_loss_reported,
            cost,
        })
    }

    pub fn hook(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn fresh(&self) -> BehaviourRecord {
        BehaviourRecord { name: self.name.clone(), ticking: self.tick.is_some(), ..BehaviourRecord::default() }
    }
}
