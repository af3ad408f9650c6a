//! Puts a Rust function in front of one of Luau's library functions, in the same frame.
//!
//! A wrapper in Lua or through mlua would cost several times what most of those functions do.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;

use mlua::{Function, LightUserData, Lua, Result, Table, ffi};

use crate::meter;
use crate::table_layout::capacity_at;

const ORIGINAL: c_int = ffi::lua_upvalueindex(1);
const WRAPPER: c_int = ffi::lua_upvalueindex(2);
const WATCHER: c_int = ffi::lua_upvalueindex(3);

/// An error can jump out of one, so it holds nothing that needs dropping.
pub(super) type Wrapper = fn(Call) -> Results;

/// `original` must be one of Luau's own, and use no upvalues. `watcher` is as for [`Call::unwatch`].
pub(super) fn wrap(
    lua: &Lua,
    name: &'static CStr,
    original: Option<Function>,
    wrapper: Wrapper,
    watcher: &Table,
) -> Result<Function> {
    let upvalues = (original, LightUserData(wrapper as *mut c_void), watcher);
    // SAFETY: the three upvalues are on the stack, and the name outlives the VM.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosured(state, enter, name.as_ptr(), 3)) }
}

unsafe extern "C-unwind" fn enter(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `wrap` put a `Wrapper` there.
    let wrapper = unsafe { std::mem::transmute::<*mut c_void, Wrapper>(ffi::lua_tolightuserdata(state, WRAPPER)) };
    wrapper(Call(state)).count
}

/// The frame of a call. Arguments count from 1, and one of the wrong type reads as empty, for the original to refuse.
///
/// Luau gives every C function room for 20 more values, and no method here leaves more than one.
pub(super) struct Call(*mut ffi::lua_State);

impl Call {
    pub fn count(&self) -> usize {
        // SAFETY: the frame is live.
        unsafe { ffi::lua_gettop(self.0) as usize }
    }

    fn is(&self, index: c_int, kind: c_int) -> bool {
        // SAFETY: Luau answers for an index above the top too.
        unsafe { ffi::lua_type(self.0, index) == kind }
    }

    pub fn is_absent(&self, index: c_int) -> bool {
        // SAFETY: as in `is`.
        unsafe { ffi::lua_type(self.0, index) <= ffi::LUA_TNIL }
    }

    pub fn is_text_or_number(&self, index: c_int) -> bool {
        // SAFETY: as in `is`.
        unsafe { ffi::lua_isstring(self.0, index) != 0 }
    }

    pub fn text(&self, index: c_int) -> &[u8] {
        if !self.is(index, ffi::LUA_TSTRING) {
            return &[];
        }
        let mut length = 0;
        // SAFETY: the frame keeps the string alive, and only methods that end this borrow can take it off.
        unsafe {
            let bytes = ffi::lua_tolstring(self.0, index, &mut length);
            std::slice::from_raw_parts(bytes.cast(), length)
        }
    }

    pub fn integer(&self, index: c_int) -> Option<i64> {
        let mut is_number = 0;
        // SAFETY: as in `is`.
        let number = unsafe { ffi::lua_tonumberx(self.0, index, &mut is_number) };
        (is_number != 0).then_some((number as i32).into())
    }

    /// Of a list.
    pub fn length(&self, index: c_int) -> i64 {
        // SAFETY: it is a table.
        if self.is(index, ffi::LUA_TTABLE) { unsafe { ffi::lua_objlen_(self.0, index).into() } } else { 0 }
    }

    pub fn capacity(&self, index: c_int) -> usize {
        // SAFETY: the frame keeps the table alive.
        if self.is(index, ffi::LUA_TTABLE) { unsafe { capacity_at(ffi::lua_topointer(self.0, index)) } } else { 0 }
    }

    /// Of all the strings in a list.
    pub fn bytes_in(&self, index: c_int) -> usize {
        let bytes = |position| {
            // SAFETY: having a length, it is a table. What is pushed is popped.
            unsafe {
                ffi::lua_rawgeti_(self.0, index, position as c_int);
                let bytes = self.text(-1).len();
                ffi::lua_pop(self.0, 1);
                bytes
            }
        };
        (1..=self.length(index)).map(bytes).sum()
    }

    /// How many keys a table has, if Luau's own order for them is 1, 2, 3 and so on.
    pub fn count_in_sequence(&self, index: c_int) -> Option<usize> {
        let (mut count, mut slot) = (0, 0);
        if !self.is(index, ffi::LUA_TTABLE) {
            return None;
        }
        loop {
            // SAFETY: it is a table. The key and value that are pushed are popped.
            let is_next = unsafe {
                slot = ffi::lua_rawiter(self.0, index, slot);
                if slot < 0 {
                    return Some(count);
                }
                count += 1;
                let is_next = self.is(-2, ffi::LUA_TNUMBER) && ffi::lua_tonumber(self.0, -2) == count as f64;
                ffi::lua_pop(self.0, 2);
                is_next
            };
            if !is_next {
                return None;
            }
        }
    }

    /// The slot of the first key that a table has, in Luau's own order.
    pub fn first_used_slot(&self, index: c_int) -> Option<usize> {
        // SAFETY: it is a table. The key and value that are pushed are popped.
        unsafe {
            let slot = self.is(index, ffi::LUA_TTABLE).then(|| ffi::lua_rawiter(self.0, index, 0))?;
            usize::try_from(slot).ok().inspect(|_| ffi::lua_pop(self.0, 2))
        }
    }

    /// Takes the metatable by which `next` watches a table off it, before a function that would see it or go around it.
    pub fn unwatch(&self, index: c_int) {
        // SAFETY: only a table that is not frozen has that metatable, and the nil that is pushed is popped.
        unsafe {
            let metatable = ffi::lua_getmetatablepointer(self.0, index);
            if !metatable.is_null() && metatable == ffi::lua_topointer(self.0, WATCHER) {
                ffi::lua_pushnil(self.0);
                ffi::lua_setmetatable(self.0, index);
            }
        }
    }

    /// Replaces an argument by what `tostring` makes of it.
    pub fn spell(&mut self, index: c_int) {
        // SAFETY: it is on the stack, and what is pushed takes its place.
        unsafe {
            if (1..=self.count() as c_int).contains(&index) {
                ffi::luaL_tolstring_(self.0, index, std::ptr::null_mut());
                ffi::lua_replace(self.0, index);
            }
        }
    }

    pub fn keep_arguments(&mut self, most: usize) {
        // SAFETY: this only drops values.
        unsafe { ffi::lua_settop(self.0, self.count().min(most) as c_int) }
    }

    /// Takes `steps` from the budget and, if that is not the end of it, runs the original.
    pub fn run(self, steps: usize) -> Results {
        // SAFETY: the original finds its arguments as if it had been called itself.
        let count = unsafe {
            if steps > 0 {
                meter::spend_or_raise(self.0, steps);
            }
            ffi::lua_tocfunction(self.0, ORIGINAL).map_or(0, |original| original(self.0))
        };
        Results { frame: self, count }
    }

    pub fn answer(self, answer: bool) -> Results {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushboolean(self.0, answer.into()) };
        Results { frame: self, count: 1 }
    }
}

/// What a call returns, on top of its frame. They count from 1.
pub(super) struct Results {
    frame: Call,
    count: c_int,
}

impl Results {
    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn integer(&self, index: c_int) -> Option<i64> {
        (index <= self.count).then(|| self.frame.integer(index - 1 - self.count))?
    }

    pub fn text(&self, index: c_int) -> &[u8] {
        if index <= self.count { self.frame.text(index - 1 - self.count) } else { &[] }
    }

    /// Takes more steps, now that the work is known.
    pub fn costing(self, steps: impl FnOnce(&Self) -> usize) -> Self {
        meter::charge(steps(&self));
        self
    }

    pub fn without_first(self, count: c_int) -> Self {
        Self { count: (self.count - count).max(0), ..self }
    }

    /// Returns a part of the first argument instead.
    pub fn part_of_text(self, bytes: Range<usize>) -> Self {
        let part = self.frame.text(1).get(bytes).unwrap_or_default();
        // SAFETY: Luau copies the bytes, and makes room first.
        unsafe {
            ffi::lua_rawcheckstack(self.frame.0, 1);
            ffi::lua_pushlstring_(self.frame.0, part.as_ptr().cast(), part.len());
        }
        Self { count: 1, ..self }
    }
}
