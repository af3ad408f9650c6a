//! The standard library of every VM: Luau's, made deterministic and metered, with what plain Lua has and it lacks.

mod bitwise;
mod costs;
mod creation;
mod native;
mod order;

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::Library;
use mlua::chunk::Compiler;
use mlua::{Lua, MultiValue, Result, Table, Value};

pub(super) use self::order::{KeyOrder, has_own_metatable};
use super::fault::ENGINE_CHUNK;
use super::{Name, meter, spell_line};
use crate::limits;

/// Ways out of the sandbox, or to results that depend on the garbage collector or on a table's history.
const WITHHELD: [&str; 7] = ["loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy", "require"];

pub(super) fn compiler() -> Compiler {
    // Level 2 inlines functions, which would hide from `freeze` whose code assigns to a file-level variable.
    let compiler = Compiler::new().set_optimization_level(1).set_debug_level(1).set_vector_ctor("vec");
    // Luau would run its own version of these in place of ours.
    compiler.set_disabled_builtins(["unpack", "table.unpack", "math.atan"])
}

pub(super) fn install(lua: &Lua, library: &Library, printed: &Rc<RefCell<Vec<String>>>) -> Result<Rc<KeyOrder>> {
    let globals = lua.globals();
    globals.set_safeenv(false);
    for name in WITHHELD.into_iter().chain(["_G"]) {
        globals.raw_remove(name)?;
    }
    // What the engine's own Lua is handed.
    let natives = lua.create_table_from([("raw_next", globals.get::<Value>("next")?)])?;
    let order = KeyOrder::install(lua, &natives)?;
    costs::install(lua, &natives, order.watcher())?;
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

    let mods: Vec<_> = library.mods.iter().map(|it| it.id.clone()).collect();
    globals.raw_set("has_mod", lua.create_function(move |_, id: Name| Ok(mods.iter().any(|it| *it == *id)))?)?;

    let printed = printed.clone();
    let print = move |_: &Lua, values: MultiValue| {
        let mut line = spell_line(&values)?;
        meter::charge(100 + line.len() / 16);
        line.truncate(line.floor_char_boundary(limits::PRINT_BYTES));
        line.shrink_to_fit();
        let mut printed = printed.borrow_mut();
        if printed.len() < limits::PENDING_EVENTS {
            printed.push(line);
        }
        Ok(())
    };
    globals.raw_set("print", lua.create_function(print)?)?;
    Ok(order)
}
