//! Functions that the engine gives to scripts.

use std::ffi::c_int;

use mlua::state::RawLua;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Result};

use crate::memory_limit::{lift, replace};

/// How scripts call a function, which decides how its errors number the arguments.
#[derive(Clone, Copy)]
pub enum CallStyle {
    Function,
    /// With a colon. What comes before it is not counted.
    Method,
}

/// A function of the API, whose `body` runs [`crate::as_engine`].
pub fn engine_function<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    style: CallStyle,
    body: impl Fn(&Lua, A) -> Result<R> + 'static,
) -> Result<Function> {
    lua.create_function(move |lua, Arguments(arguments)| {
        let arguments = arguments.map_err(|error| renumbered(error, style))?;
        let outer = lift(lua);
        let results = body(lua, arguments).inspect_err(|_| _ = replace(lua, outer))?;
        Ok(Results { results, lua: lua.clone(), outer })
    })
}

#[cold]
fn renumbered(mut error: mlua::Error, style: CallStyle) -> mlua::Error {
    if let (CallStyle::Method, mlua::Error::BadArgument { pos, .. }) = (style, &mut error) {
        *pos -= 1;
    }
    error
}

/// Keeps a failure to convert, which mlua would raise before the function saw it.
struct Arguments<A>(Result<A>);

impl<A: FromLuaMulti> FromLuaMulti for Arguments<A> {
    fn from_lua_multi(values: MultiValue, lua: &Lua) -> Result<Self> {
        Ok(Self(A::from_lua_args(values, 1, None, lua)))
    }

    #[inline]
    unsafe fn from_stack_args(count: c_int, first: usize, to: Option<&str>, raw: &RawLua) -> Result<Self> {
        // SAFETY: the caller's promises are passed on.
        Ok(Self(unsafe { A::from_stack_args(count, first, to, raw) }))
    }
}

/// Puts the limit back only once the results, which may be lists and strings, have been made.
struct Results<R> {
    results: R,
    lua: Lua,
    outer: usize,
}

impl<R: IntoLuaMulti> IntoLuaMulti for Results<R> {
    fn into_lua_multi(self, lua: &Lua) -> Result<MultiValue> {
        replace(lua, self.outer);
        self.results.into_lua_multi(lua)
    }

    #[inline]
    unsafe fn push_into_stack_multi(self, raw: &RawLua) -> Result<c_int> {
        // SAFETY: the caller's promises are passed on.
        let count = unsafe { self.results.push_into_stack_multi(raw) };
        replace(&self.lua, self.outer);
        count
    }
}
