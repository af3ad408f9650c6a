//! `actor.field` and `actor.field = value`.
//!
//! Every tick hook comes through here several times, so these are plain C functions: through mlua each access would
//! cost more than the rest of a small hook. Luau numbers the fields' names as it loads a script, and then calls
//! [`read`] and [`write`] straight from its interpreter. Methods, and names made at run time, go through metamethods.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;
use std::rc::Rc;

use glam::Vec3;
use mlua::{Function, LightUserData, Result, Table, Value, ffi};

use crate::handle::HANDLE_TAG;
use crate::{ActorId, Data, Name, Sandbox};

const METHODS: c_int = ffi::lua_upvalueindex(1);
const SOURCE: c_int = ffi::lua_upvalueindex(2);
const FALLBACK: c_int = ffi::lua_upvalueindex(3);
const SHORT_TEXT: usize = 64;

/// The thread, the userdata's bytes, the name's number, and two things that are of no use here.
type DirectAccess = unsafe extern "C-unwind" fn(*mut ffi::lua_State, *mut c_void, c_int, *mut u16, c_int);

unsafe extern "C-unwind" {
    // mlua has no binding for this one.
    fn lua_registeruserdatadirectaccess(
        state: *mut ffi::lua_State,
        tag: c_int,
        read: DirectAccess,
        write: DirectAccess,
        call: Option<DirectAccess>,
    ) -> c_int;
}

/// What lies behind the fields. The quick ways take a field by its place in `NAMES`, and may decline anything.
pub trait ActorFields: 'static {
    const NAMES: &[&str];
    fn read_vector(&self, _: ActorId, _field: usize) -> Option<Vec3> {
        None
    }
    fn read_quickly(&self, id: ActorId, field: usize) -> Option<Data>;
    /// Says whether it did.
    fn write_vector(&self, _: ActorId, _field: usize, _: Vec3) -> bool {
        false
    }
    /// These two do all that the quick ways do not, which includes raising every error.
    fn read(&self, id: ActorId, name: &str) -> Result<Data>;
    fn write(&self, id: ActorId, name: &str, value: &Value) -> Result<()>;
}

/// Gives actors their fields and methods, once for a VM.
pub fn install_fields<F: ActorFields>(sandbox: &Sandbox, source: &Rc<F>, methods: Table) -> Result<()> {
    let (lua, reader, writer) = (sandbox.lua(), source.clone(), source.clone());
    // SAFETY: the callbacks belong to this VM.
    assert!(unsafe { (*ffi::lua_callbacks(lua.state())).useratom.is_none() }, "the fields are installed once");
    methods.set_readonly(true);
    let safe_read = lua.create_function(move |lua, (id, name): (ActorId, Name)| lua.pack(&reader.read(id, &name)?))?;
    let safe_write =
        lua.create_function(move |_, (id, name, value): (ActorId, Name, Value)| writer.write(id, &name, &value))?;

    let address = Rc::as_ptr(source).cast_mut().cast();
    let closure = |function: ffi::lua_CFunction, fallback: Function| {
        let upvalues = (&methods, LightUserData(address), fallback);
        // SAFETY: the three upvalues are on the stack. The fallback owns the source, so the pointer outlives the closure.
        unsafe { lua.exec_raw::<Function>(upvalues, |state| ffi::lua_pushcclosure(state, function, 3)) }
    };
    sandbox.actor_metatable().raw_set("__index", closure(index::<F>, safe_read)?)?;
    sandbox.actor_metatable().raw_set("__newindex", closure(new_index::<F>, safe_write)?)?;
    // SAFETY: mlua uses neither a thread's data nor atoms. Only the closures above read the data, and they own the source.
    // Luau runs `read` and `write` in those closures' frames.
    unsafe {
        ffi::lua_setthreaddata(lua.state(), address);
        (*ffi::lua_callbacks(lua.state())).useratom = Some(number_of::<F>);
        lua_registeruserdatadirectaccess(lua.state(), HANDLE_TAG, read::<F>, write::<F>, None);
    }
    Ok(())
}

/// Luau asks once for each string that is used as a key, and calls the answer its atom.
unsafe extern "C-unwind" fn number_of<F: ActorFields>(
    _: *mut ffi::lua_State,
    name: *const c_char,
    length: usize,
) -> i16 {
    // SAFETY: Luau passes the string's own bytes.
    let name = unsafe { std::slice::from_raw_parts(name.cast::<u8>(), length) };
    F::NAMES.iter().position(|known| known.as_bytes() == name).map_or(-1, |place| place as i16)
}

/// The source, if there is a field with this number.
///
/// # Safety
/// Only in the frame of [`index`] or [`new_index`], whose upvalues it reads.
#[inline(always)]
unsafe fn target<'a, F: ActorFields>(state: *mut ffi::lua_State, number: c_int) -> Option<(&'a F, usize)> {
    let field = Some(number as usize).filter(|field| *field < F::NAMES.len())?;
    // SAFETY: the source outlives the closure.
    unsafe {
        // The main thread has it closer to hand than a coroutine does.
        let source = ffi::lua_getthreaddata(state);
        Some((&*if source.is_null() { ffi::lua_tolightuserdata(state, SOURCE) } else { source }.cast::<F>(), field))
    }
}

/// # Safety
/// As for [`target`]. It may jump out with an error, so the caller must hold nothing that needs dropping.
#[cold]
unsafe fn fall_back(state: *mut ffi::lua_State, arguments: c_int, results: c_int) {
    // SAFETY: the fallback goes under the original arguments.
    unsafe {
        ffi::lua_settop(state, arguments);
        ffi::lua_pushvalue(state, FALLBACK);
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, arguments, results);
    }
}

unsafe extern "C-unwind" fn read<F: ActorFields>(
    state: *mut ffi::lua_State,
    id: *mut c_void,
    number: c_int,
    _: *mut u16,
    _: c_int,
) {
    // SAFETY: a handle holds an id. Nothing needs dropping when a push or the fallback jumps out.
    unsafe {
        let id = id.cast::<ActorId>().read();
        let pushed = target::<F>(state, number).is_some_and(|(source, field)| {
            let Some(Vec3 { x, y, z }) = source.read_vector(id, field) else {
                return push_field(state, source, id, field);
            };
            ffi::lua_pushvector(state, x, y, z);
            true
        });
        if !pushed {
            fall_back(state, 2, 1);
        }
    }
}

/// Returns false for a long text and for a failure, which are the fallback's.
///
/// # Safety
/// The stack must have room for one value. It may jump out with an error, as [`fall_back`] may.
#[inline(never)]
unsafe fn push_field(state: *mut ffi::lua_State, source: &impl ActorFields, id: ActorId, field: usize) -> bool {
    // SAFETY: left to the caller. A text is copied and dropped before the push that may run out of memory.
    unsafe {
        match source.read_quickly(id, field) {
            Some(Data::Nil) => ffi::lua_pushnil(state),
            Some(Data::Bool(value)) => ffi::lua_pushboolean(state, value.into()),
            Some(Data::Number(number)) => ffi::lua_pushnumber(state, number),
            Some(Data::Vector(Vec3 { x, y, z })) => ffi::lua_pushvector(state, x, y, z),
            Some(Data::Actor(other)) => return other.push(state),
            Some(Data::Text(text)) if text.len() <= SHORT_TEXT => {
                let (mut bytes, length) = ([0; SHORT_TEXT], text.len());
                bytes[..length].copy_from_slice(text.as_bytes());
                drop(text);
                ffi::lua_pushlstring_(state, bytes.as_ptr().cast(), length);
            }
            _ => return false,
        }
    }
    true
}

unsafe extern "C-unwind" fn write<F: ActorFields>(
    state: *mut ffi::lua_State,
    id: *mut c_void,
    number: c_int,
    _: *mut u16,
    _: c_int,
) {
    // SAFETY: a handle holds an id, a vector is three floats, and nothing needs dropping if the fallback jumps out.
    unsafe {
        let id = id.cast::<ActorId>().read();
        // One by one, as Luau has just written them: a wider read would wait for those writes to finish.
        let parts = NonNull::new(ffi::lua_tovector(state, 3).cast_mut());
        let vector = parts.map(|parts| Vec3::from([0, 1, 2].map(|axis| parts.add(axis).read_volatile())));
        let target = vector.zip(target::<F>(state, number));
        let written = target.is_some_and(|(vector, (source, field))| source.write_vector(id, field, vector));
        if !written {
            fall_back(state, 3, 0);
        }
    }
}

/// A metamethod's first two arguments, as [`read`] and [`write`] take them.
///
/// # Safety
/// Only in a metamethod of handles, which no script can reach to pass it anything else.
unsafe fn subject(state: *mut ffi::lua_State) -> (*mut c_void, c_int) {
    let mut number = -1;
    // SAFETY: both arguments are on the stack.
    unsafe {
        ffi::lua_tostringatom(state, 2, &mut number);
        (ffi::lua_touserdata(state, 1), number)
    }
}

unsafe extern "C-unwind" fn index<F: ActorFields>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: this is the frame that `read` expects, and what is on top of the stack is returned.
    unsafe {
        let (id, number) = subject(state);
        if number < 0 {
            ffi::lua_pushvalue(state, 2);
            if ffi::lua_rawget(state, METHODS) == ffi::LUA_TFUNCTION {
                return 1;
            }
        }
        read::<F>(state, id, number, std::ptr::null_mut(), HANDLE_TAG);
    }
    1
}

unsafe extern "C-unwind" fn new_index<F: ActorFields>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: this is the frame that `write` expects.
    unsafe {
        let (id, number) = subject(state);
        write::<F>(state, id, number, std::ptr::null_mut(), HANDLE_TAG);
    }
    0
}
