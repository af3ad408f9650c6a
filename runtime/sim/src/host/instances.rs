//! What Lua holds for the actors: each behaviour's `self`, with its `props` and its `state`.

use std::rc::Rc;

use brushfire_luau::{Copier, Loss, RegistryRef, TableAddresses};
use mlua::{RegistryKey, Result, Table, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Behaviour, Host};
use crate::{ActorId, Component, Data, limits, props_table};

/// How many places ahead in a loop an actor's tables are fetched.
const AHEAD: usize = 6;

/// How many values of each mod's state have been copied out.
pub(crate) type Copied = FxHashMap<usize, usize>;

/// One behaviour's `self`.
pub(crate) struct Instance {
    pub component: usize,
    pub this: RegistryKey,
    /// Of `self` and `self.state`.
    addresses: [TableAddresses; 2],
}

#[derive(Default)]
pub(crate) struct Instances {
    /// Those of the actor in each slot, in no order.
    by_slot: Vec<SmallVec<[Instance; 1]>>,
    /// The states of each dormant actor's behaviours. They stay in Lua, since living actors may share their tables.
    pub dormant: FxHashMap<ActorId, Vec<RegistryKey>>,
}

impl Instances {
    pub fn of(&mut self, slot: u32) -> &mut SmallVec<[Instance; 1]> {
        brushfire_luau::memory::lengthen(&mut self.by_slot, slot as usize + 1);
        &mut self.by_slot[slot as usize]
    }

    pub fn clear(&mut self, slot: u32) {
        self.by_slot.get_mut(slot as usize).into_iter().for_each(SmallVec::clear);
    }

    #[inline]
    fn get(&self, id: ActorId, component: usize) -> Option<&Instance> {
        self.by_slot.get(id.slot as usize)?.iter().find(|it| it.component == component)
    }

    #[inline]
    pub fn this(&self, id: ActorId, component: usize) -> Option<RegistryRef> {
        self.get(id, component).map(|it| RegistryRef::from(&it.this))
    }

    /// Call at each place of a loop that calls the `tick` hooks of `ids`.
    #[inline(always)]
    pub fn prefetch(&self, ids: &[ActorId], place: usize) {
        let ahead = |places: usize| ids.get(place + places).and_then(|id| self.by_slot.get(id.slot as usize));
        ahead(2 * AHEAD).inspect(|list| brushfire_luau::memory::prefetch(*list, 0..size_of_val(*list) + 1));
        for instance in ahead(AHEAD).map_or(&[][..], |list| list) {
            instance.addresses.iter().for_each(|table| table.prefetch());
        }
    }
}

impl Host {
    pub fn props(&self, component: &Rc<Component>) -> Result<Table> {
        props_table(self.lua(), component)
    }

    /// Makes a `self`, with an empty `state` if none is given.
    pub fn instantiate(
        &self,
        id: ActorId,
        component: &Rc<Component>,
        behaviour: &Behaviour,
        state: Option<Table>,
    ) -> Result<Instance> {
        let lua = self.lua();
        let props = self.props(component)?;
        self.scripts.sandbox.on_behalf_of(behaviour.owner, || {
            let (this, state) = (lua.create_table_with_capacity(0, 3)?, state.map_or_else(|| lua.create_table(), Ok)?);
            this.raw_set("actor", id)?;
            this.raw_set("props", props)?;
            this.raw_set("state", &state)?;
            this.set_metatable(Some(behaviour.meta.clone()))?;
            this.set_readonly(true);
            let addresses = [&this, &state].map(TableAddresses::of);
            Ok(Instance { component: component.index, this: lua.create_registry_value(this)?, addresses })
        })
    }

    fn this(&self, id: ActorId, component: usize) -> Result<Table> {
        let instances = self.instances.borrow();
        let instance = instances.get(id, component).ok_or_else(|| mlua::Error::runtime("the behaviour has gone"))?;
        self.lua().registry_value(&instance.this)
    }

    /// Replaces a field of a `self`, which scripts cannot do.
    pub fn rebind(&self, id: ActorId, component: usize, field: &str, value: Table) -> Result<()> {
        let this = self.this(id, component)?;
        this.set_readonly(false);
        let result = this.raw_set(field, value);
        this.set_readonly(true);
        result
    }

    /// Call once `spawn` has filled a state in, which moves its fields.
    pub fn locate_state(&self, id: ActorId, component: usize) {
        let Ok(state) = self.state(id, component) else { return };
        let mut instances = self.instances.borrow_mut();
        let instance = instances.of(id.slot).iter_mut().find(|it| it.component == component);
        instance.into_iter().for_each(|it| it.addresses[1] = TableAddresses::of(&state));
    }

    pub fn state(&self, id: ActorId, component: usize) -> Result<Table> {
        self.this(id, component)?.raw_get("state")
    }

    /// A copy of `self.state`, less any field that is not plain.
    pub fn copy_state(&self, id: ActorId, component: usize) -> Data {
        self.copy_state_among(id, component, &mut Copier::default(), &mut Copied::default()).0
    }

    /// The same, as one of many, and why it is not whole.
    pub fn copy_state_among(
        &self,
        id: ActorId,
        component: usize,
        copier: &mut Copier,
        copied: &mut Copied,
    ) -> (Data, Option<Loss>) {
        let values = copied.entry(self.catalog.owners[component]).or_default();
        match self.state(id, component) {
            Ok(state) => copier.copy(&Value::Table(state), "self.state", values, limits::DATA_VALUES),
            Err(error) => (Data::Nil, Some(Loss { message: error.to_string(), is_cut_short: true })),
        }
    }
}
