//! When the limit on a VM's memory is in force.
//!
//! Under a limit, mlua wraps each allocation in a protected call, which costs several times as much as making a short
//! string or setting a field. So the engine's own work goes without one while there is plenty of room: it allocates
//! little, and the next script to run meets the limit again.

use mlua::Lua;

use crate::limits::VM_MEMORY;

/// What mlua takes for no limit.
const NONE: usize = 0;

/// Returns the limit that was in force.
#[inline(always)]
pub(crate) fn replace(lua: &Lua, limit: usize) -> usize {
    // It fails only for a VM that mlua did not make.
    lua.set_memory_limit(limit).unwrap_or(VM_MEMORY)
}

pub(crate) fn is_in_force(lua: &Lua) -> bool {
    let limit = replace(lua, VM_MEMORY);
    replace(lua, limit);
    limit != NONE
}

#[inline(always)]
pub(crate) fn lift(lua: &Lua) -> usize {
    replace(lua, if lua.used_memory() < VM_MEMORY / 2 { NONE } else { VM_MEMORY })
}

/// For whatever may run a script's code, which includes its metamethods.
#[inline(always)]
pub fn under_memory_limit<R>(lua: &Lua, work: impl FnOnce() -> R) -> R {
    let outer = replace(lua, VM_MEMORY);
    let result = work();
    replace(lua, outer);
    result
}

/// For the engine's own work. It must run scripts only through a [`crate::Sandbox`] or [`under_memory_limit`].
#[inline(always)]
pub fn as_engine<R>(lua: &Lua, work: impl FnOnce() -> R) -> R {
    let outer = lift(lua);
    let result = work();
    replace(lua, outer);
    result
}
