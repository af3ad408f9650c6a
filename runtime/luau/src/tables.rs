//! Whole-table work that every message and most API calls do. mlua would take a reference to each key and value.

use std::ffi::c_int;

use mlua::{Result, Table, Value, ffi};

/// The bytes of the value at `index`, if it is a string.
///
/// # Safety
/// `index` must be on the stack, and the value must stay there while the bytes are used.
#[inline(always)]
pub(crate) unsafe fn text_on_stack<'a>(state: *mut ffi::lua_State, index: c_int) -> Option<&'a [u8]> {
    let mut length = 0;
    // SAFETY: a string is not converted, so nothing is allocated.
    unsafe {
        (ffi::lua_type(state, index) == ffi::LUA_TSTRING)
            .then(|| std::slice::from_raw_parts(ffi::lua_tolstring(state, index, &mut length).cast(), length))
    }
}

/// Visits a table's entries in no fixed order, until `visit` fails. A key that is not a string is given as None.
#[inline]
pub(crate) fn for_each_field(table: &Table, mut visit: impl FnMut(Option<&[u8]>, Value) -> Result<()>) -> Result<()> {
    table.weak_lua().upgrade().exec_raw_lua(|raw| {
        let state = raw.state();
        // SAFETY: there is room for the table, a key and a value, none of which allocates, and they are taken off again.
        unsafe {
            let base = ffi::lua_gettop(state);
            if ffi::lua_checkstack(state, 3) == 0 {
                return Err(mlua::Error::StackError);
            }
            let (mut slot, mut result) = (0, raw.push(table));
            while result.is_ok() {
                slot = ffi::lua_rawiter(state, base + 1, slot);
                if slot < 0 {
                    break;
                }
                let value = raw.pop_value();
                result = visit(text_on_stack(state, -1), value);
                ffi::lua_settop(state, base + 1);
            }
            ffi::lua_settop(state, base);
            result
        }
    })
}

/// A new table with the same entries. It costs a step for each that the table has room for.
pub fn shallow_copy(table: &Table) -> Result<Table> {
    crate::charge(crate::table_layout::capacity(table));
    let lua = table.weak_lua().upgrade();
    if crate::memory_limit::is_in_force(&lua) {
        // SAFETY: the copy replaces the table on the stack, and mlua protects the call.
        return unsafe {
            lua.exec_raw(table, |state| {
                ffi::lua_clonetable(state, 1);
                ffi::lua_remove(state, 1);
            })
        };
    }
    // SAFETY: there is room for both tables, which are taken off again, and with no limit no allocation fails.
    lua.exec_raw_lua(|raw| unsafe {
        ffi::lua_rawcheckstack(raw.state(), 2);
        raw.push(table)?;
        ffi::lua_clonetable(raw.state(), -1);
        ffi::lua_remove(raw.state(), -2);
        raw.pop()
    })
}

/// Whether a table is still just as its [`shallow_copy`] is, and holds no table, which could have changed inside.
pub fn is_untouched(table: &Table, copy: &Table) -> bool {
    // SAFETY: there is room for both tables and an entry of each, none of which allocates, and all are taken off again.
    table.weak_lua().upgrade().exec_raw_lua(|raw| unsafe {
        let (state, base, mut slot) = (raw.state(), ffi::lua_gettop(raw.state()), 0);
        let mut is_same = ffi::lua_checkstack(state, 6) != 0 && raw.push(table).and(raw.push(copy)).is_ok();
        is_same = is_same && ffi::lua_getmetatablepointer(state, base + 1).is_null();
        // A copy keeps each entry in the same slot.
        while is_same && slot >= 0 {
            let next = ffi::lua_rawiter(state, base + 1, slot);
            let are_equal = |one, other| ffi::lua_rawequal(state, one, other) != 0;
            is_same = ffi::lua_rawiter(state, base + 2, slot) == next
                && (next < 0 || are_equal(-1, -3) && are_equal(-2, -4) && ffi::lua_type(state, -1) != ffi::LUA_TTABLE);
            ffi::lua_settop(state, base + 2);
            slot = next;
        }
        ffi::lua_settop(state, base);
        is_same
    })
}
