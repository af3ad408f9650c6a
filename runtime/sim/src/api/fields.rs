//! `actor.field` and `actor.field = value`.
//!
//! Every tick hook comes through here several times, so these are plain C functions: through mlua each access would
//! cost more than the rest of a small hook. Luau numbers the fields' names as it loads a script, and then calls
//! [`read`] and [`write`] straight from its interpreter. Methods, and names made at run time, go through metamethods.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::NonNull;
use std::rc::Rc;

use glam::Vec3;
use mlua::{Function, LightUserData, Result, Table, Value, ffi};

use super::Link;
use crate::catalog::unknown;
use crate::script::{HANDLE_TAG, Name, Sandbox, describe, refuse, short_text, to_data_leniently};
use crate::world::Field;
use crate::{ActorId, Data, World, limits};

const METHODS: c_int = ffi::lua_upvalueindex(1);
const LINK: c_int = ffi::lua_upvalueindex(2);
const FALLBACK: c_int = ffi::lua_upvalueindex(3);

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

pub(super) fn install(sandbox: &Sandbox, link: &Rc<Link>, methods: Table) -> Result<()> {
    let lua = sandbox.lua();
    methods.set_readonly(true);
    let mut names = methods.pairs::<String, Value>().map(|pair| Ok(pair?.0)).collect::<Result<Vec<_>>>()?;
    names.extend(Field::NAMES.iter().map(|name| name.to_string()));
    names.sort();
    let field = Rc::new(move |name: &str| match Field::named(name) {
        Some(field) => Ok(field),
        None => refuse(unknown("actor field or method", name, names.iter().map(String::as_str))),
    });

    // The safe versions do all that the quick ones do not, which includes raising every error.
    let (reader, reader_field) = (link.clone(), field.clone());
    let safe_read = lua.create_function(move |lua, (id, name): (ActorId, Name)| {
        let data = reader.host()?.world.borrow().read(id, reader_field(&name)?).or_else(refuse)?;
        lua.pack(&data)
    })?;
    let writer = link.clone();
    let safe_write = lua.create_function(move |_, (id, name, value): (ActorId, Name, Value)| {
        let (host, field) = (writer.host()?, field(&name)?);
        if let Value::String(text) = &value
            && matches!(field, Field::Name | Field::Movement)
        {
            let text = short_text(text, limits::NAME_BYTES).or_else(|why| refuse(format!("`{}`: {why}", &*name)))?;
            host.check_text(id, |live| live.actor.name.as_deref(), Some(&*text).filter(|_| field == Field::Name))?;
        }
        let mut world = host.world.borrow_mut();
        let result = match &value {
            Value::Vector(it) => world.write_vector(id, field, Vec3::new(it.x(), it.y(), it.z())),
            Value::Table(_) => world.write(id, field, None, describe(&value)),
            _ => {
                let (data, problem) = to_data_leniently(&value, "");
                world.write(id, field, problem.is_none().then_some(data), describe(&value))
            }
        };
        result.or_else(refuse)
    })?;

    let address = Rc::as_ptr(link).cast_mut().cast();
    let closure = |function: ffi::lua_CFunction, fallback: Function| {
        let upvalues = (&methods, LightUserData(address), fallback);
        // SAFETY: the three upvalues are on the stack. The fallback owns the link, so the pointer outlives the closure.
        unsafe { lua.exec_raw::<Function>(upvalues, |state| ffi::lua_pushcclosure(state, function, 3)) }
    };
    sandbox.actor_metatable().raw_set("__index", closure(index, safe_read)?)?;
    sandbox.actor_metatable().raw_set("__newindex", closure(new_index, safe_write)?)?;
    // SAFETY: mlua uses neither a thread's data nor atoms. Only the closures above read the data, and they own the link.
    // Luau runs `read` and `write` in those closures' frames.
    unsafe {
        ffi::lua_setthreaddata(lua.state(), address);
        (*ffi::lua_callbacks(lua.state())).useratom = Some(number_of);
        lua_registeruserdatadirectaccess(lua.state(), HANDLE_TAG, read, write, None);
    }
    Ok(())
}

/// Luau asks once for each string that is used as a key, and calls the answer its atom.
unsafe extern "C-unwind" fn number_of(_: *mut ffi::lua_State, name: *const c_char, length: usize) -> i16 {
    // SAFETY: Luau passes the string's own bytes.
    let name = unsafe { std::slice::from_raw_parts(name.cast::<u8>(), length) };
    Field::NAMES.iter().position(|known| known.as_bytes() == name).map_or(-1, |place| place as i16)
}

/// The world, and the field with this number.
///
/// # Safety
/// Only in the frame of [`index`] or [`new_index`], whose upvalues it reads.
#[inline(always)]
unsafe fn target<'a>(state: *mut ffi::lua_State, number: c_int) -> Option<(&'a RefCell<World>, Field)> {
    let field = *Field::ALL.get(number as usize)?;
    // SAFETY: the link outlives the closure, and the host outlives any hook that it is running.
    unsafe {
        // The main thread has it closer to hand than a coroutine does.
        let link = ffi::lua_getthreaddata(state);
        let link = &*if link.is_null() { ffi::lua_tolightuserdata(state, LINK) } else { link }.cast::<Link>();
        Some((&(*link.host.get()?.as_ptr()).world, field))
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

unsafe extern "C-unwind" fn read(state: *mut ffi::lua_State, id: *mut c_void, number: c_int, _: *mut u16, _: c_int) {
    // SAFETY: a handle holds an id. No push raises an error, and no borrow is left when the fallback can.
    unsafe {
        let id = id.cast::<ActorId>().read();
        let pushed = target(state, number).is_some_and(|(world, field)| {
            let Ok(world) = world.try_borrow() else { return false };
            let Some(Vec3 { x, y, z }) = world.read_vector(id, field) else {
                return push_field(state, &world, id, field);
            };
            ffi::lua_pushvector(state, x, y, z);
            true
        });
        if !pushed {
            fall_back(state, 2, 1);
        }
    }
}

/// Returns false for text and for a failure, which are the fallback's.
///
/// # Safety
/// The stack must have room for one value.
#[inline(never)]
unsafe fn push_field(state: *mut ffi::lua_State, world: &World, id: ActorId, field: Field) -> bool {
    // SAFETY: left to the caller.
    unsafe {
        match world.read(id, field) {
            Ok(Data::Nil) => ffi::lua_pushnil(state),
            Ok(Data::Bool(value)) => ffi::lua_pushboolean(state, value.into()),
            Ok(Data::Number(number)) => ffi::lua_pushnumber(state, number),
            Ok(Data::Vector(Vec3 { x, y, z })) => ffi::lua_pushvector(state, x, y, z),
            Ok(Data::Actor(other)) => return other.push(state),
            _ => return false,
        }
    }
    true
}

unsafe extern "C-unwind" fn write(state: *mut ffi::lua_State, id: *mut c_void, number: c_int, _: *mut u16, _: c_int) {
    // SAFETY: a handle holds an id, a vector is three floats, and the borrow ends before the fallback can jump out.
    unsafe {
        let id = id.cast::<ActorId>().read();
        // One by one, as Luau has just written them: a wider read would wait for those writes to finish.
        let parts = NonNull::new(ffi::lua_tovector(state, 3).cast_mut());
        let vector = parts.map(|parts| Vec3::from([0, 1, 2].map(|axis| parts.add(axis).read_volatile())));
        let written = vector.zip(target(state, number)).is_some_and(|(vector, (world, field))| {
            world.try_borrow_mut().is_ok_and(|mut world| world.write_vector(id, field, vector).is_ok())
        });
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

unsafe extern "C-unwind" fn index(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: this is the frame that `read` expects, and what is on top of the stack is returned.
    unsafe {
        let (id, number) = subject(state);
        if number < 0 {
            ffi::lua_pushvalue(state, 2);
            if ffi::lua_rawget(state, METHODS) == ffi::LUA_TFUNCTION {
                return 1;
            }
        }
        read(state, id, number, std::ptr::null_mut(), HANDLE_TAG);
    }
    1
}

unsafe extern "C-unwind" fn new_index(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: this is the frame that `write` expects.
    unsafe {
        let (id, number) = subject(state);
        write(state, id, number, std::ptr::null_mut(), HANDLE_TAG);
    }
    0
}
