//! What stands for an actor in Lua: a userdata that holds its id, since Luau has a quick path to a userdata's fields.
//!
//! A VM has at most one for each id at a time, so handles compare with `==` and serve as keys.

use std::ffi::{c_int, c_void};

use mlua::state::RawLua;
use mlua::{Error, FromLua, IntoLua, LightUserData, Lua, Result, Table, Value, ffi};

use crate::error::mismatch;
use crate::{ActorId, Data, refuse};

/// mlua uses 0 and 1.
pub const HANDLE_TAG: c_int = 2;
/// Keys in the registry: of the weak table of the handles that exist, and of [`create`].
const KNOWN: *const c_void = std::ptr::without_provenance(1);
const CREATE: *const c_void = std::ptr::without_provenance(2);

/// Returns the handles' metatable, which has yet to be given their fields.
pub(crate) fn install(lua: &Lua) -> Result<Table> {
    let (meta, known) = (lua.create_table()?, lua.create_table()?);
    meta.raw_set("__tostring", lua.create_function(|_, id: ActorId| Ok(Data::Actor(id).to_string()))?)?;
    meta.raw_set("__metatable", false)?;
    known.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
    // SAFETY: each call takes its value off the top of the stack, and mlua protects them.
    unsafe {
        lua.exec_raw::<()>((&meta, known), |state| {
            ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, KNOWN);
            ffi::lua_setuserdatametatable(state, HANDLE_TAG);
            ffi::lua_pushcfunction(state, create);
            ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, CREATE);
        })?;
    }
    Ok(meta)
}

/// Argument 1 is an id's key. Returns a new handle for it.
unsafe extern "C-unwind" fn create(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the userdata has an id's size and more than its alignment. Nothing here needs dropping if memory runs out.
    unsafe {
        let key = ffi::lua_tolightuserdata(state, 1);
        let data = ffi::lua_newuserdatataggedwithmetatable(state, size_of::<ActorId>(), HANDLE_TAG);
        data.cast::<ActorId>().write(ActorId::of_key(key));
        ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, KNOWN);
        ffi::lua_pushvalue(state, 2);
        ffi::lua_rawsetp(state, 3, key);
        ffi::lua_settop(state, 2);
    }
    1
}

impl ActorId {
    /// Luau hashes only the low half, so the generation is stirred into that too.
    fn key(self) -> LightUserData {
        const { assert!(usize::BITS == 64, "actor handles need 64-bit pointers") };
        let low = self.slot ^ self.generation.reverse_bits();
        LightUserData(std::ptr::without_provenance_mut((self.generation as usize) << 32 | low as usize))
    }

    fn of_key(key: *mut c_void) -> Self {
        let generation = (key.addr() >> 32) as u32;
        Self { slot: key.addr() as u32 ^ generation.reverse_bits(), generation }
    }

    /// # Safety
    /// `index` must be on the stack.
    #[inline]
    unsafe fn on_stack(state: *mut ffi::lua_State, index: c_int) -> Option<Self> {
        // SAFETY: only `create` makes a userdata with this tag.
        unsafe { ffi::lua_touserdatatagged(state, index, HANDLE_TAG).cast::<Self>().as_ref().copied() }
    }

    /// Pushes its handle. For want of memory it pushes nothing and returns false; it never raises an error.
    ///
    /// # Safety
    /// `state` must be a thread of a sandbox.
    pub(crate) unsafe fn push(self, state: *mut ffi::lua_State) -> bool {
        // SAFETY: there is room for two values, and only the protected call allocates.
        unsafe {
            if ffi::lua_checkstack(state, 2) == 0 {
                return false;
            }
            ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, KNOWN);
            if ffi::lua_rawgetp(state, -1, self.key().0) == ffi::LUA_TUSERDATA {
                ffi::lua_remove(state, -2);
                return true;
            }
            ffi::lua_pop(state, 2);
            ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, CREATE);
            ffi::lua_pushlightuserdata(state, self.key().0);
            let created = ffi::lua_pcall(state, 1, 1, 0) == ffi::LUA_OK;
            if !created {
                ffi::lua_pop(state, 1);
            }
            created
        }
    }
}

impl IntoLua for ActorId {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        // SAFETY: what is pushed is popped again.
        lua.exec_raw_lua(|raw| unsafe { self.push_into_stack(raw).and_then(|()| raw.pop()) })
    }

    unsafe fn push_into_stack(self, lua: &RawLua) -> Result<()> {
        // SAFETY: every VM is a sandbox's.
        if unsafe { self.push(lua.state()) } { Ok(()) } else { Err(Error::MemoryError("not enough memory".into())) }
    }
}

impl FromLua for ActorId {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        Self::of(&value).map_or_else(|| refuse(mismatch("an actor", &value)), Ok)
    }

    /// Every method's `self` comes this way, which spares it a reference of mlua's.
    unsafe fn from_stack(index: c_int, lua: &RawLua) -> Result<Self> {
        // SAFETY: mlua passes an index that is on the stack.
        unsafe {
            match Self::on_stack(lua.state(), index) {
                Some(id) => Ok(id),
                None => refuse(mismatch("an actor", &Value::from_stack(index, lua)?)),
            }
        }
    }
}
