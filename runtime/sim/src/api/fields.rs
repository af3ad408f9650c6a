//! `actor.field` and `actor.field = value`.
//!
//! Every tick hook comes through here several times, so these are plain C functions: through mlua's userdata each
//! access would cost more than the rest of a small hook.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::rc::Rc;

use glam::Vec3;
use mlua::{Function, LightUserData, Lua, Result, Table, Value, ffi};

use super::Link;
use crate::catalog::unknown;
use crate::script::{Name, describe, refuse, to_data_leniently};
use crate::world::Field;
use crate::{ActorId, Data, World};

const MEMBERS: c_int = ffi::lua_upvalueindex(1);
const LINK: c_int = ffi::lua_upvalueindex(2);
const FALLBACK: c_int = ffi::lua_upvalueindex(3);

/// `members` holds the methods, and gets the fields' names too.
pub(super) fn install(lua: &Lua, link: &Rc<Link>, members: Table) -> Result<()> {
    let mut addresses = Vec::new();
    for name in Field::NAMES {
        let name = lua.create_string(name)?;
        addresses.push(name.to_pointer());
        members.raw_set(name, true)?;
    }
    link.field_names.get_or_init(|| addresses);
    members.set_readonly(true);
    let mut names = members.pairs::<String, Value>().map(|pair| Ok(pair?.0)).collect::<Result<Vec<_>>>()?;
    names.sort();
    // Luau looks a metamethod up at every access. With room to spare, and put in first, it is found at the first try.
    let meta = lua.create_table_with_capacity(0, 32)?;
    let listed = names.clone();
    let field = Rc::new(move |name: &str| match Field::NAMES.iter().position(|known| *known == name) {
        Some(index) => Ok(Field::ALL[index]),
        None => refuse(unknown("actor field or method", name, names.iter().map(String::as_str))),
    });

    // The safe versions do all that the quick ones do not, which includes raising every error.
    let (reader, reader_field) = (link.clone(), field.clone());
    let read = lua.create_function(move |lua, (id, name): (ActorId, Name)| {
        let data = reader.host()?.world.borrow().read(id, reader_field(&name)?).or_else(refuse)?;
        lua.pack(&data)
    })?;
    let writer = link.clone();
    let write = lua.create_function(move |_, (id, name, value): (ActorId, Name, Value)| {
        let (host, field) = (writer.host()?, field(&name)?);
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

    let closure = |function: ffi::lua_CFunction, fallback: Function| {
        let upvalues = (&members, LightUserData(Rc::as_ptr(link).cast_mut().cast()), fallback);
        // SAFETY: the three upvalues are on the stack. The fallback owns the link, so the pointer outlives the closure.
        unsafe { lua.exec_raw::<Function>(upvalues, |state| ffi::lua_pushcclosure(state, function, 3)) }
    };
    meta.raw_set("__index", closure(index, read)?)?;
    meta.raw_set("__newindex", closure(new_index, write)?)?;
    meta.raw_set("__tostring", lua.create_function(|_, id: ActorId| Ok(Data::Actor(id).to_string()))?)?;
    meta.raw_set("members", listed)?;
    meta.raw_set("__metatable", false)?;
    // SAFETY: mlua does not use a thread's data. Only the closures above read it, and they own the link.
    unsafe { ffi::lua_setthreaddata(lua.state(), Rc::as_ptr(link).cast_mut().cast()) };
    lua.set_type_metatable::<LightUserData>(Some(meta));
    Ok(())
}

/// The handle in argument 1, and the field that argument 2 names.
///
/// # Safety
/// Only from [`index`] and [`new_index`], whose upvalues it reads.
#[inline]
unsafe fn target<'a>(state: *mut ffi::lua_State) -> Option<(&'a std::cell::RefCell<World>, ActorId, Field)> {
    // SAFETY: the link outlives the closure, and the host outlives any hook that it is running.
    unsafe {
        // The main thread has it closer to hand than a coroutine does.
        let link = ffi::lua_getthreaddata(state);
        let link = &*if link.is_null() { ffi::lua_tolightuserdata(state, LINK) } else { link }.cast::<Link>();
        let key = ffi::lua_tostring(state, 2).cast();
        let field = Field::ALL[link.field_names.get()?.iter().position(|name| *name == key)?];
        Some((&(*link.host.get()?.as_ptr()).world, ActorId::from_pointer(ffi::lua_tolightuserdata(state, 1)), field))
    }
}

/// # Safety
/// As for [`target`]. It may jump out with an error, so the caller must hold nothing that needs dropping.
unsafe fn fall_back(state: *mut ffi::lua_State, arguments: c_int, results: c_int) -> c_int {
    // SAFETY: the fallback goes under the original arguments.
    unsafe {
        ffi::lua_settop(state, arguments);
        ffi::lua_pushvalue(state, FALLBACK);
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, arguments, results);
    }
    results
}

unsafe extern "C-unwind" fn index(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: none of the pushes allocates, so nothing can jump out while the world is borrowed.
    unsafe {
        if let Some((world, id, field)) = target(state) {
            let Ok(world) = world.try_borrow() else { return fall_back(state, 2, 1) };
            if let Some(Vec3 { x, y, z }) = world.read_vector(id, field) {
                ffi::lua_pushvector(state, x, y, z);
                return 1;
            }
            if push_unallocated(state, world.read(id, field)) {
                return 1;
            }
        } else {
            ffi::lua_pushvalue(state, 2);
            if ffi::lua_rawget(state, MEMBERS) == ffi::LUA_TFUNCTION {
                return 1;
            }
        }
        fall_back(state, 2, 1)
    }
}

/// # Safety
/// The stack must have room for one value.
unsafe fn push_unallocated(state: *mut ffi::lua_State, value: std::result::Result<Data, String>) -> bool {
    // SAFETY: left to the caller.
    unsafe {
        match value {
            Ok(Data::Nil) => ffi::lua_pushnil(state),
            Ok(Data::Bool(value)) => ffi::lua_pushboolean(state, value.into()),
            Ok(Data::Number(number)) => ffi::lua_pushnumber(state, number),
            Ok(Data::Vector(Vec3 { x, y, z })) => ffi::lua_pushvector(state, x, y, z),
            Ok(Data::Actor(id)) => ffi::lua_pushlightuserdata(state, id.to_pointer()),
            _ => return false,
        }
    }
    true
}

unsafe extern "C-unwind" fn new_index(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: a vector is three floats, and the borrow ends before the fallback can jump out.
    unsafe {
        let vector = ffi::lua_tovector(state, 3).cast::<[f32; 3]>().as_ref().copied().map(Vec3::from);
        let written = vector.zip(target(state)).is_some_and(|(vector, (world, id, field))| {
            world.try_borrow_mut().is_ok_and(|mut world| world.write_vector(id, field, vector).is_ok())
        });
        if written { 0 } else { fall_back(state, 3, 0) }
    }
}
