//! Makes sure that nothing hides outside `self.state`: all that loaded scripts can still reach is made read-only.

use std::ffi::c_void;

use brushfire_content::limits::DIAGNOSTICS_PER_FILE;
use mlua::{Function, LuaString, MultiValue, Result, Table, Value, ffi};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Sandbox;
use crate::ScriptError;

pub(super) type Visited = FxHashSet<*const c_void>;

pub(super) struct Freezer<'a> {
    sandbox: &'a Sandbox,
    visited: Visited,
    /// The numbers of the functions that have been checked, and how many errors they had, by file.
    checked: FxHashMap<&'a str, (FxHashSet<usize>, usize)>,
    errors: Vec<(usize, ScriptError)>,
}

impl<'a> Freezer<'a> {
    /// `visited` is what has been frozen before.
    pub fn new(sandbox: &'a Sandbox, visited: Visited) -> Self {
        Self { sandbox, visited, checked: FxHashMap::default(), errors: Vec::new() }
    }

    /// Freezes the standard library and the API, so that no mod can change them under another.
    pub fn freeze_engine(mut self) -> Result<Visited> {
        let (sandbox, lua) = (self.sandbox, self.sandbox.lua());
        let metatables = [
            lua.type_metatable::<LuaString>(),
            lua.type_metatable::<mlua::Vector>(),
            Some(sandbox.actor_metatable().clone()),
        ];
        let mut roots: Vec<_> = metatables.into_iter().flatten().chain([sandbox.globals()]).map(Value::Table).collect();
        for environment in &sandbox.environments {
            let values = environment.pairs::<Value, Value>().flatten().map(|(_, value)| value);
            roots.extend(values.filter(|value| value.as_table() != Some(environment)));
        }
        self.freeze(roots).map(|()| self.visited)
    }

    /// Also returns all that is frozen. Each error comes with the place of its mod in the load order.
    pub fn freeze_scripts(mut self, mut roots: Vec<Value>) -> (Vec<(usize, ScriptError)>, Visited) {
        roots.extend(self.sandbox.environments.iter().cloned().map(Value::Table));
        roots.extend(self.sandbox.modules.borrow().results.values().flatten().cloned());
        if let Err(error) = self.freeze(roots) {
            self.errors.push((0, error.into()));
        }
        self.errors.sort_by_key(|(owner, error)| (*owner, error.file.clone(), error.line));
        self.errors.dedup();
        (self.errors, self.visited)
    }

    fn freeze(&mut self, roots: Vec<Value>) -> Result<()> {
        // A list in the VM, since mlua can hold only so many values itself.
        let pending = self.sandbox.lua().create_table()?;
        roots.into_iter().try_for_each(|root| self.reach(root, &pending))?;
        loop {
            match pending.raw_pop()? {
                Value::Table(table) => {
                    table.for_each(|key: Value, value: Value| {
                        self.reach(key, &pending).and(self.reach(value, &pending))
                    })?;
                    self.reach(table.metatable().map_or(Value::Nil, Value::Table), &pending)?;
                    table.set_readonly(true);
                }
                Value::Function(function) => {
                    let upvalues = self.check_function(&function)?;
                    upvalues.into_iter().try_for_each(|upvalue| self.reach(upvalue, &pending))?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn reach(&mut self, value: Value, pending: &Table) -> Result<()> {
        let leads_further = matches!(value, Value::Table(_) | Value::Function(_));
        if leads_further && self.visited.insert(value.to_pointer()) { pending.raw_push(value) } else { Ok(()) }
    }

    /// Notes what a script's function keeps that cannot be frozen, and returns its upvalues.
    fn check_function(&mut self, function: &Function) -> Result<MultiValue> {
        let info = function.info();
        let file = info.source.as_deref().and_then(|chunk| chunk.strip_prefix('='));
        let Some((owner, script)) = file.and_then(|file| self.sandbox.library().script(file)) else {
            return Ok(MultiValue::new());
        };
        let (number, upvalues) = self.inspect(function)?;
        let (numbers, count) = self.checked.entry(&script.file).or_default();
        // A variable cannot be frozen, so a function that outlives loading may not assign to one.
        let writes = numbers.insert(number).then(|| script.outline.outer_writes(number)).into_iter().flatten();
        let writes = writes.map(|write| {
            let message = format!(
                "this assigns to `{}`, which is declared outside the function, so reloads and saves would lose it; \
                 keep it in `self.state`",
                write.variable
            );
            (write.line, message)
        });
        let coroutine = upvalues.iter().any(Value::is_thread).then(|| {
            let message = "this function keeps a coroutine, which cannot be saved; use `self.state` and timers";
            (info.line_defined.unwrap_or(0) as u32, message.to_owned())
        });
        for (line, message) in writes.chain(coroutine).take(DIAGNOSTICS_PER_FILE - *count) {
            self.errors.push((owner, ScriptError::at(&script.file, line, message)));
            *count += 1;
        }
        Ok(upvalues)
    }

    /// A function's number in its script's bytecode, and its upvalues.
    fn inspect(&self, function: &Function) -> Result<(usize, MultiValue)> {
        // SAFETY: the function is at index 1, room is made before each push, and mlua protects the call. Zeros are a
        // valid `lua_Debug`.
        unsafe {
            self.sandbox.lua().exec_raw(function, |state| {
                let mut info: ffi::lua_Debug = std::mem::zeroed();
                ffi::lua_getinfo(state, -1, c"p".as_ptr(), &mut info);
                ffi::lua_pushnumber(state, info.bytecodeid.into());
                for index in 1.. {
                    ffi::luaL_checkstack(state, 1, std::ptr::null());
                    if ffi::lua_getupvalue(state, 1, index).is_null() {
                        break;
                    }
                }
                ffi::lua_remove(state, 1);
            })
        }
    }
}
