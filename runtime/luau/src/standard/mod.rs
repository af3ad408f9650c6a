//! The standard library of every VM: Luau's, made deterministic and metered, with what plain Lua has and it lacks.

mod bitwise;
mod costs;
mod creation;
mod native;
mod order;

use std::rc::Rc;

use mlua::chunk::Compiler;
use mlua::{Lua, Result, Table, Value};

pub use self::order::{KeyOrder, has_own_metatable};
use crate::script_error::ENGINE_CHUNK;

/// Ways out of the sandbox, or to results that depend on the garbage collector or on a table's history.
const WITHHELD: [&str; 7] = ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "require"];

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
    // What the engine's own Lua is handed.
    let natives = lua.create_table_from([("raw_next", globals.get::<Value>("next")?)])?;
    let order = KeyOrder::install(lua, &natives)?;
    costs::install(lua, &natives, &order.watcher)?;
    bitwise::install(lua)?;

    for source in [include_str!("prelude.lua"), include_str!("portable.lua")] {
        // It keeps the originals of what it replaces, so it gets globals of its own.
        let originals = lua.create_table()?;
        globals.for_each(|name: Value, value: Value| originals.raw_set(name, value))?;
        originals.set_safeenv(true);
        let chunk = lua.load(source).set_name(format!("={ENGINE_CHUNK}")).set_environment(originals);
        let added: Table = chunk.set_compiler(compiler()).call(&natives)?;
        added.for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
    }

    Ok(order)
}
