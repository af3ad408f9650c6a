//! The protected, metered call of a script's function.

use std::cell::Cell;
use std::ffi::c_int;

use mlua::{Function, IntoLuaMulti, MultiValue, RegistryKey, Value, ffi};

use super::{Sandbox, category, debug};
use crate::{ScriptError, meter, under_memory_limit};

/// Values that one call may return; the rest are dropped.
const MOST_RESULTS: c_int = 32;

/// A place in the registry. It keeps nothing alive, so it is for a call that is about to be made.
#[derive(Clone, Copy)]
pub struct RegistryRef(c_int);

impl From<&RegistryKey> for RegistryRef {
    #[inline]
    fn from(key: &RegistryKey) -> Self {
        Self(key.id())
    }
}

impl Sandbox {
    /// Calls into the mod `owner` on a budget of `steps`, or with none.
    pub fn call(
        &self,
        owner: usize,
        steps: Option<i64>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<MultiValue, ScriptError> {
        let function = self.lua().create_registry_value(function)?;
        let arguments = arguments.into_lua_multi(self.lua())?.into_vec();
        let (result, _) = self.call_stored(owner, steps, &function, None, &arguments);
        self.lua().remove_registry_value(function)?;
        result.map_err(|error| *error)
    }

    /// The same for a function and its `self` that are in the registry. It also returns the steps taken.
    ///
    /// This goes around mlua, whose calls cost as much as a whole small hook.
    #[inline]
    pub fn call_stored(
        &self,
        owner: usize,
        steps: Option<i64>,
        function: &RegistryKey,
        this: Option<RegistryRef>,
        arguments: &[Value],
    ) -> (Result<MultiValue, Box<ScriptError>>, i64) {
        let call = || {
            self.lua().exec_raw_lua(|raw| {
                let state = raw.state();
                // SAFETY: there is room for all that is pushed, none of it allocates, the call is protected, and the
                // stack is left as it was found.
                unsafe {
                    let base = ffi::lua_gettop(state);
                    if ffi::lua_checkstack(state, arguments.len() as c_int + 8) == 0 {
                        return Err(ScriptError::unplaced("too many arguments").into());
                    }
                    ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.handler.id());
                    ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, function.id());
                    if let Some(RegistryRef(this)) = this {
                        ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, this);
                    }
                    for argument in arguments {
                        match argument {
                            Value::Number(number) => ffi::lua_pushnumber(state, *number),
                            other => raw.push_value(other).unwrap_or_else(|_| ffi::lua_pushnil(state)),
                        }
                    }
                    let count = arguments.len() as c_int + c_int::from(this.is_some());
                    let outer = self.category.replace(category(owner));
                    ffi::lua_setmemcat(state, category(owner));
                    let status = ffi::lua_pcall(state, count, ffi::LUA_MULTRET, base + 1);
                    self.category.set(outer);
                    ffi::lua_setmemcat(state, outer);

                    let mut results = MultiValue::new();
                    if status == ffi::LUA_OK {
                        ffi::lua_settop(state, ffi::lua_gettop(state).min(base + 1 + MOST_RESULTS));
                        while ffi::lua_gettop(state) > base + 1 {
                            results.push_front(raw.pop_value());
                        }
                    }
                    ffi::lua_settop(state, base);
                    if outer == 0 {
                        self.key_order.forget();
                    }
                    if status == ffi::LUA_OK { Ok(results) } else { Err(self.take_error()) }
                }
            })
        };
        let _entry = debug::enter(self);
        under_memory_limit(self.lua(), || meter::metered(steps, call))
    }

    /// Sets up once for the many calls that `work` makes. No hook may be running.
    #[inline]
    pub fn in_batch(&self, work: impl FnOnce(&CallBatch)) {
        let (state, outer) = (self.lua().state(), self.category.get());
        // SAFETY: between mlua's calls the stack has its guaranteed spare room, and the pushes do not allocate.
        let handler = unsafe {
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, self.handler.id());
            ffi::lua_pushnil(state);
            ffi::lua_gettop(state) - 1
        };
        let batch = CallBatch { sandbox: self, state, handler, function: Cell::new(ffi::LUA_REFNIL) };
        under_memory_limit(self.lua(), || work(&batch));
        self.category.set(outer);
        // SAFETY: this leaves the stack as it was found.
        unsafe {
            ffi::lua_setmemcat(state, outer);
            ffi::lua_settop(state, handler - 1);
        }
    }

    #[cold]
    fn take_error(&self) -> Box<ScriptError> {
        // The handler cannot run when there is no memory left for it.
        Box::new(self.caught.take().unwrap_or_else(|| ScriptError::unplaced("not enough memory")))
    }
}

/// Calls of one shape, `function(self, number)` with no results, that share an error handler on the stack.
pub struct CallBatch<'a> {
    sandbox: &'a Sandbox,
    state: *mut ffi::lua_State,
    handler: c_int,
    /// The last one called, which waits on the stack above the handler.
    function: Cell<c_int>,
}

impl CallBatch<'_> {
    /// As [`Sandbox::call_stored`].
    #[inline(always)]
    pub fn call(
        &self,
        owner: usize,
        steps: i64,
        function: &RegistryKey,
        RegistryRef(this): RegistryRef,
        number: f64,
    ) -> (Result<(), Box<ScriptError>>, i64) {
        let (&Self { sandbox, state, handler, .. }, function) = (self, function.id());
        let _entry = debug::enter(sandbox);
        // SAFETY: there is room for three values, none of them allocates, the call is protected, and the function is
        // on top of the stack again afterwards.
        meter::metered(Some(steps), || unsafe {
            if sandbox.category.replace(category(owner)) != category(owner) {
                ffi::lua_setmemcat(state, category(owner));
            }
            if self.function.replace(function) != function {
                ffi::lua_settop(state, handler);
                ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, function);
            }
            ffi::lua_pushvalue(state, handler + 1);
            ffi::lua_rawgeti_(state, ffi::LUA_REGISTRYINDEX, this);
            ffi::lua_pushnumber(state, number);
            let status = ffi::lua_pcall(state, 2, 0, handler);
            sandbox.key_order.forget();
            if status == ffi::LUA_OK {
                return Ok(());
            }
            ffi::lua_settop(state, handler + 1);
            Err(sandbox.take_error())
        })
    }
}
