//! The standard library of every VM: Luau's, made deterministic and metered, with what plain Lua has and it lacks.

mod bitwise;
mod costs;
mod creation;
mod native;
mod order;

use std::rc::Rc;
use std::sync::LazyLock;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Lua, Result, Table, Value};

pub use self::order::{KeyOrder, has_own_metatable};
use crate::script_error::ENGINE_CHUNK;

/// Ways out of the sandbox, or to results that depend on the garbage collector or on a table's history.
const WITHHELD: [&str; 7] = ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "require"];

/// Compiled once, since every reload makes several VMs.
static OWN_CODE: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [include_str!("prelude.lua"), include_str!("portable.lua")].map(|it| compiler().compile(it).expect("it is sound"))
});

pub fn compiler() -> Compiler {
    // Level 2 inlines functions, which would hide from `freeze` whose code assigns to a file-level variable.
    // The names of locals are always kept, so that a debugger can attach at any time, to the very same code.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2).set_vector_ctor("vec");
    // Luau would run its own version of these in place of ours.
    compiler.set_disabled_builtins(["unpack", "table.unpack", "math.atan"])
}

pub fn install(lua: &Lua) -> Result<Rc<KeyOrder>> {
    let globals = lua.globals();
    globals.set_safeenv(false);
    for name in WITHHELD.into_iter().chain(["_G"]) {
        globals.raw_remove(name)?;
    }
    globals.raw_set("_VERSION", format!("Luau {}", brushfire_luau_vm::VERSION))?;
    // What the engine's own Lua is handed.
    let natives = lua.create_table_from([("raw_next", globals.get::<Value>("next")?)])?;
    let order = KeyOrder::install(lua, &natives)?;
    costs::install(lua, &natives, &order.watcher)?;
    bitwise::install(lua)?;

    for bytecode in &*OWN_CODE {
        // It keeps the originals of what it replaces, so it gets globals of its own.
        let originals = lua.create_table()?;
        globals.for_each(|name: Value, value: Value| originals.raw_set(name, value))?;
        originals.set_safeenv(true);
        let chunk = lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={ENGINE_CHUNK}"));
        let added: Table = chunk.set_environment(originals).call(&natives)?;
        added.for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
    }

    Ok(order)
}
