//! The VM itself: what scripts may see, and what each mod holds.

mod calls;
pub mod debug;
mod freeze;
mod modules;
mod progress;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Library;
use mlua::{Function, Lua, LuaOptions, MultiValue, RegistryKey, Result, StdLib, Table, Value, ffi};

pub use self::calls::{CallBatch, RegistryRef};
use self::debug::Chunks;
use self::modules::Modules;
pub use self::progress::LoadProgress;
use crate::declare::{self, Declared};
use crate::realm::Realm;
use crate::standard::{self, KeyOrder};
use crate::{Name, ScriptError, handle, limits, meter, spell_line};

/// In the registry: what some tables are, for a debugger. Its keys are weak.
const LABELS: &str = "labels";

pub struct Sandbox {
    library: Arc<Library>,
    /// Takes the place of `library` part of the way through loading.
    later_library: OnceCell<Arc<Library>>,
    realm: Realm,
    /// Each mod's own globals, in load order.
    environments: Vec<Table>,
    modules: RefCell<Modules>,
    key_order: Rc<KeyOrder>,
    shared: Table,
    actor_metatable: Table,
    handler: RegistryKey,
    /// What `handler` last caught.
    caught: Rc<Cell<Option<ScriptError>>>,
    printed: Rc<RefCell<Vec<String>>>,
    declared: Rc<Declared>,
    chunks: Chunks,
    /// The memory category that allocations are counted under.
    category: Cell<c_int>,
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
        // mlua collects all the garbage as its first handle is dropped, which is wasted on a VM that is about to close.
        let lua = Lua::new_with(libraries, LuaOptions::new())?.clone();
        meter::install(&lua);
        debug::install(&lua);
        let labels = lua.create_table()?;
        labels.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        lua.set_named_registry_value(LABELS, labels)?;
        let actor_metatable = handle::install(&lua)?;
        let printed = Rc::default();
        let key_order = standard::install(&lua)?;
        let mods: Vec<_> = library.mods.iter().map(|it| it.id.clone()).collect();
        let has_mod = lua.create_function(move |_, id: Name| Ok(mods.iter().any(|it| *it == *id)))?;
        lua.globals().raw_set("has_mod", has_mod)?;
        lua.globals().raw_set("print", print_into(&lua, Rc::clone(&printed))?)?;

        // For each error that the API raises, mlua searches the VM's own globals for the function's name.
        let shared = lua.globals();
        lua.set_globals(lua.create_table()?)?;

        let caught = Rc::new(Cell::new(None));
        let slot = caught.clone();
        let handler = lua.create_function(move |lua, error: Value| {
            let error = ScriptError::raised(lua, &error);
            debug::report_error(lua, &error);
            slot.set(Some(error));
            Ok(())
        })?;
        let handler = lua.create_registry_value(handler)?;
        let environments: Vec<_> = library.mods.iter().map(|_| environment(&lua, &shared)).collect::<Result<_>>()?;
        let (modules, declared) = (RefCell::default(), declare::install(&lua, &library, &shared, &environments)?);
        let sandbox = Rc::new(Self {
            library,
            later_library: OnceCell::new(),
            realm,
            environments,
            modules,
            key_order,
            shared,
            actor_metatable,
            handler,
            caught,
            printed,
            declared,
            chunks: Chunks::default(),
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

    pub fn realm(&self) -> Realm {
        self.realm
    }

    pub(crate) fn chunks(&self) -> &Chunks {
        &self.chunks
    }

    /// What [`label`] said of a table.
    pub fn label_of(&self, table: &Table) -> Option<String> {
        self.lua.named_registry_value::<Table>(LABELS).ok()?.raw_get(table).ok()
    }

    /// Drops what `work` prints, and hides its loops from the hook that is under way.
    pub(crate) fn without_traces<R>(&self, work: impl FnOnce() -> R) -> R {
        let printed = self.printed.take();
        let result = self.key_order.set_aside(work);
        self.printed.replace(printed);
        result
    }

    pub fn library(&self) -> &Arc<Library> {
        self.later_library.get().unwrap_or(&self.library)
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
    pub fn make_quick(&self, globals: &Table) -> Result<()> {
        self.key_order.make_quick(globals)
    }

    /// What the scripts have declared with `declare`.
    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    /// The lines that scripts have printed since the last call.
    pub fn take_printed(&self) -> Vec<String> {
        self.printed.take()
    }

    /// Counts what `work` allocates toward a mod.
    pub fn on_behalf_of<R>(&self, owner: usize, work: impl FnOnce() -> R) -> R {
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

/// Tells a debugger whose properties a table holds.
pub fn label(lua: &Lua, props: &Table, component: &str) -> Result<()> {
    lua.named_registry_value::<Table>(LABELS)?.raw_set(props, component)
}

/// Luau has 256 categories, and the first is the engine's.
fn category(owner: usize) -> c_int {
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

fn print_into(lua: &Lua, printed: Rc<RefCell<Vec<String>>>) -> Result<Function> {
    lua.create_function(move |_, values: MultiValue| {
        let mut line = spell_line(&values)?;
        meter::charge(100 + line.len() / 16);
        line.truncate(line.floor_char_boundary(limits::PRINT_BYTES));
        line.shrink_to_fit();
        let mut printed = printed.borrow_mut();
        if printed.len() < limits::PENDING_EVENTS {
            printed.push(line);
        }
        Ok(())
    })
}
