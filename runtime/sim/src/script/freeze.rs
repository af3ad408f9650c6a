//! Makes sure that nothing hides outside `self.state`: all that loaded scripts can still reach is made read-only.
#![allow(unsafe_code)]

use std::ffi::c_void;

use mlua::{Function, LuaString, MultiValue, Table, Value, ffi};
use rustc_hash::FxHashSet;

use super::{Fault, Sandbox};

type Visited = FxHashSet<*const c_void>;

impl Sandbox {
    /// Freezes the standard library and the API, so that no mod can change them under another.
    pub(super) fn freeze_engine(&self) -> Visited {
        let lua = self.lua();
        let metatables = [
            lua.type_metatable::<LuaString>(),
            lua.type_metatable::<mlua::Vector>(),
            Some(self.actor_metatable().clone()),
        ];
        let mut roots: Vec<_> = metatables.into_iter().flatten().chain([self.globals()]).map(Value::Table).collect();
        for environment in &self.environments {
            roots.extend(entries(environment).filter(|value| value.as_table() != Some(environment)));
        }
        let mut visited = Visited::default();
        self.freeze(roots, &mut visited, &mut Vec::new());
        visited
    }

    pub(super) fn freeze_scripts(&self, mut visited: Visited, mut roots: Vec<Value>) -> Vec<(usize, Fault)> {
        roots.extend(self.environments.iter().cloned().map(Value::Table));
        roots.extend(self.modules.borrow().results.values().flatten().cloned());
        let mut faults = Vec::new();
        self.freeze(roots, &mut visited, &mut faults);
        faults.sort_by_key(|(owner, fault)| (*owner, fault.file.clone(), fault.line));
        faults.dedup();
        faults
    }

    fn freeze(&self, mut pending: Vec<Value>, visited: &mut Visited, faults: &mut Vec<(usize, Fault)>) {
        while let Some(value) = pending.pop() {
            if !visited.insert(value.to_pointer()) {
                continue;
            }
            match value {
                Value::Table(table) => {
                    pending.extend(entries(&table).chain(table.metatable().map(Value::Table)));
                    table.set_readonly(true);
                }
                Value::Function(function) => {
                    let info = function.info();
                    let Some((owner, script)) = self.script_of(info.source.as_deref()) else { continue };
                    let line = info.line_defined.unwrap_or(0) as u32;
                    let fault = |line, message| {
                        (owner, Fault { message, file: script.file.clone(), line, callers: Vec::new() })
                    };
                    // A variable cannot be frozen, so a function that outlives loading may not assign to one.
                    for write in script.outline.outer_writes.iter().filter(|write| write.function_line == line) {
                        let message = format!(
                            "this assigns to `{}`, which is declared outside the function, so reloads and saves \
                             would lose it; keep it in `self.state`",
                            write.variable
                        );
                        faults.push(fault(write.line, message));
                    }
                    let upvalues = self.upvalues(&function);
                    if upvalues.iter().any(Value::is_thread) {
                        let message =
                            "this function keeps a coroutine, which cannot be saved; use `self.state` and timers";
                        faults.push(fault(line, message.into()));
                    }
                    pending.extend(upvalues.into_iter().filter(holds_more));
                }
                _ => {}
            }
        }
    }

    fn script_of(&self, chunk: Option<&str>) -> Option<(usize, &brushfire_content::Script)> {
        let file = chunk?.strip_prefix('=')?;
        let mut mods = self.library.mods.iter().enumerate();
        mods.find_map(|(owner, it)| Some((owner, it.scripts.iter().find(|script| *script.file == *file)?)))
    }

    fn upvalues(&self, function: &Function) -> MultiValue {
        // SAFETY: the function is at index 1, room is made before each push, and mlua protects the call.
        let upvalues = unsafe {
            self.lua().exec_raw(function, |state| {
                for index in 1.. {
                    ffi::luaL_checkstack(state, 1, std::ptr::null());
                    if ffi::lua_getupvalue(state, 1, index).is_null() {
                        break;
                    }
                }
                ffi::lua_remove(state, 1);
            })
        };
        upvalues.unwrap_or_default()
    }
}

fn holds_more(value: &Value) -> bool {
    matches!(value, Value::Table(_) | Value::Function(_))
}

/// The keys and values that may lead further.
fn entries(table: &Table) -> impl Iterator<Item = Value> {
    table.pairs::<Value, Value>().flatten().flat_map(|(key, value)| [key, value]).filter(holds_more)
}
