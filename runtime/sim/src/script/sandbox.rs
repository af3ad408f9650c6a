//! The VM itself: what scripts may see, and what each mod holds.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Library;
use mlua::{Lua, LuaOptions, MultiValue, RegistryKey, Result, StdLib, Table, Value, ffi};

use super::modules::Modules;
use super::plain::Copier;
use super::standard::{self, KeyOrder, has_own_metatable};
use super::{Fault, handle, meter};
use crate::limits;

/// Which of a mod's scripts a VM runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Realm {
    /// All but those under `scripts/screens/`.
    Logic,
    /// Those under `scripts/screens/`, and any other that they `require`.
    Screens,
}

pub struct Sandbox {
    pub(super) library: Arc<Library>,
    pub(super) realm: Realm,
    /// Each mod's own globals, in load order.
    pub(super) environments: Vec<Table>,
    pub(super) modules: RefCell<Modules>,
    pub(super) key_order: Rc<KeyOrder>,
    shared: Table,
    actor_metatable: Table,
    pub(super) handler: RegistryKey,
    pub(super) fault: Rc<Cell<Option<Fault>>>,
    printed: Rc<RefCell<Vec<String>>>,
    /// The memory category that allocations are counted under.
    pub(super) category: Cell<c_int>,
    lua: Lua,
}

impl Sandbox {
    /// Add the API to [`Self::globals`] and [`Self::mod_globals`], then call [`Self::run_scripts`].
    pub fn new(library: Arc<Library>, realm: Realm) -> Result<Rc<Self>> {
        let libraries = StdLib::TABLE
            | StdLib::STRING
            | StdLib::MATH
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::VECTOR
            | StdLib::COROUTINE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        meter::install(&lua);
        let actor_metatable = handle::install(&lua)?;
        let printed = Rc::default();
        let key_order = standard::install(&lua, &library, &printed)?;

        // For each error that the API raises, mlua searches the VM's own globals for the function's name.
        let shared = lua.globals();
        lua.set_globals(lua.create_table()?)?;

        let fault = Rc::new(Cell::new(None));
        let caught = fault.clone();
        let handler = lua.create_function(move |lua, error: Value| {
            caught.set(Some(Fault::raised(lua, &error)));
            Ok(())
        })?;
        let handler = lua.create_registry_value(handler)?;
        let environments: Vec<_> = library.mods.iter().map(|_| environment(&lua, &shared)).collect::<Result<_>>()?;
        environments.iter().try_for_each(|globals| key_order.make_quick(globals))?;
        let modules = RefCell::default();
        let sandbox = Rc::new(Self {
            library,
            realm,
            environments,
            modules,
            key_order,
            shared,
            actor_metatable,
            handler,
            fault,
            printed,
            category: Cell::new(0),
            lua,
        });
        sandbox.install_require()?;
        sandbox.lua.set_memory_limit(limits::VM_MEMORY)?;
        Ok(sandbox)
    }

    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// The globals that all mods share.
    pub fn globals(&self) -> Table {
        self.shared.clone()
    }

    /// The API gives actors their fields and methods here.
    pub fn actor_metatable(&self) -> &Table {
        &self.actor_metatable
    }

    /// The globals of the mod at this place in the load order.
    pub fn mod_globals(&self, owner: usize) -> &Table {
        &self.environments[owner]
    }

    /// Fresh globals on top of a mod's, for code that may keep what it likes: tests and the console.
    pub fn scratch_globals(&self, owner: usize) -> Result<Table> {
        environment(&self.lua, &self.environments[owner])
    }

    /// Makes the code that has these globals quicker. It may then not see a later change to one that it has read.
    pub(crate) fn make_quick(&self, globals: &Table) -> Result<()> {
        self.key_order.make_quick(globals)
    }

    /// The lines that scripts have printed since the last call.
    pub fn take_printed(&self) -> Vec<String> {
        self.printed.take()
    }

    /// Counts what `work` allocates toward a mod.
    pub(crate) fn on_behalf_of<R>(&self, owner: usize, work: impl FnOnce() -> R) -> R {
        // SAFETY: this only sets a number on the running thread.
        let select = |category| unsafe { ffi::lua_setmemcat(self.lua.state(), category) };
        select(category(owner));
        let result = work();
        select(self.category.get());
        result
    }

    /// The mods that hold more than [`limits::MOD_MEMORY`]. Cheap while there are none.
    pub fn mods_over_memory(&self) -> Vec<usize> {
        if self.lua.used_memory() <= limits::MOD_MEMORY {
            return Vec::new();
        }
        // SAFETY: the category is in range, and this only reads a counter.
        let is_over =
            |owner: &usize| unsafe { ffi::lua_totalbytes(self.lua.state(), category(*owner)) } > limits::MOD_MEMORY;
        let suspects: Vec<_> = (0..self.environments.len()).filter(is_over).collect();
        if !suspects.is_empty() {
            self.collect_garbage();
        }
        suspects.into_iter().filter(is_over).collect()
    }

    pub fn collect_garbage(&self) {
        self.lua.expire_registry_values();
        // It can fail only for want of memory, which the next allocation reports.
        let _ = self.lua.gc_collect();
    }
}

/// Luau has 256 categories, and the first is the engine's.
pub(super) fn category(owner: usize) -> c_int {
    (owner % 255) as c_int + 1
}

fn environment(lua: &Lua, inherited: &Table) -> Result<Table> {
    let (environment, meta) = (lua.create_table()?, lua.create_table()?);
    meta.raw_set("__index", inherited)?;
    meta.raw_set("__metatable", false)?;
    meta.set_readonly(true);
    environment.set_metatable(Some(meta))?;
    environment.raw_set("_G", &environment)?;
    Ok(environment)
}

/// With tabs between. It stops once a line is full, since a script can pass one huge value thousands of times.
pub(crate) fn spell_line(values: &MultiValue) -> Result<String> {
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if line.len() > limits::PRINT_BYTES {
            break;
        }
        line.extend([if index == 0 { "" } else { "\t" }, &spell(value)?]);
    }
    Ok(line)
}

/// A table shows its contents, which says more than its address and is the same on every run.
pub(crate) fn spell(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.to_string_lossy()),
        Value::Table(table) if !has_own_metatable(table) => {
            Ok(Copier::default().copy(value, "", &mut 0, 4 * limits::PRINT_BYTES).0.to_string())
        }
        Value::Vector(it) => Ok(format!("{}, {}, {}", it.x(), it.y(), it.z())),
        other => other.to_string(),
    }
}
