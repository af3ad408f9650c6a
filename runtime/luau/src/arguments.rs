//! Checked arguments for API functions: nothing that is not finite, or misspelt, gets past them.

use std::cell::RefCell;
use std::ffi::c_int;
use std::hash::BuildHasher;
use std::sync::Arc;

use glam::Vec3;
use mlua::state::RawLua;
use mlua::{FromLua, IntoLua, Lua, LuaString, Result, Table, Value};
use rustc_hash::FxBuildHasher;

use crate::error::{NOT_UTF8, mismatch, root_cause};
use crate::tables::{for_each_field, text_on_stack};
use crate::{Data, limits, refuse, unknown};

thread_local! {
    /// By the address of Lua's string. Scripts pass the same few names over and over, and each would be checked and copied.
    static RECENT_TEXTS: RefCell<[Option<Arc<str>>; 256]> = const { RefCell::new([const { None }; 256]) };
}

/// Splits a table of named arguments, and refuses any other name.
pub fn options<const N: usize>(table: Option<&Table>, names: [&'static str; N]) -> Result<[(&'static str, Value); N]> {
    let mut found = names.map(|name| (name, Value::Nil));
    let Some(table) = table else { return Ok(found) };
    for_each_field(table, |key, value| {
        let Some(key) = key else { return refuse(format!("expected named options: {}", names.join(", "))) };
        match found.iter_mut().find(|(name, _)| name.as_bytes() == key) {
            Some(option) => option.1 = value,
            None => return refuse(unknown("option", &String::from_utf8_lossy(key), names)),
        }
        Ok(())
    })?;
    Ok(found)
}

/// Converts one of [`options`], naming it if it does not fit.
pub fn take<T: FromLua>(lua: &Lua, (name, value): (&str, Value)) -> Result<T> {
    T::from_lua(value, lua).or_else(|error| refuse(format!("`{name}`: {}", root_cause(&error))))
}

/// [`take`] for an option that may be left out.
pub fn take_vector(lua: &Lua, option: (&str, Value)) -> Result<Option<Vec3>> {
    Ok(take::<Option<Vector>>(lua, option)?.map(|it| it.0))
}

pub fn take_number(lua: &Lua, option: (&str, Value)) -> Result<Option<f64>> {
    Ok(take::<Option<Finite>>(lua, option)?.map(|it| it.0))
}

pub fn take_name(lua: &Lua, option: (&str, Value)) -> Result<Option<Arc<str>>> {
    Ok(take::<Option<Name>>(lua, option)?.map(|it| it.0))
}

#[inline]
pub fn is_sane(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(limits::MAGNITUDE)).all()
}

#[cold]
pub fn insane(vector: Vec3) -> String {
    let hint = if vector.is_nan() { " (NaN often comes from normalising a vector of length 0)" } else { "" };
    format!("expected finite parts of at most {:e}, got {}{hint}", limits::MAGNITUDE, Data::Vector(vector))
}

#[derive(Clone, Copy, Debug)]
pub struct Vector(pub Vec3);

impl Vector {
    pub fn read(value: &Value) -> std::result::Result<Vec3, String> {
        let Value::Vector(parts) = value else { return Err(mismatch("a vector", value)) };
        let vector = Vec3::new(parts.x(), parts.y(), parts.z());
        if is_sane(vector) { Ok(vector) } else { Err(insane(vector)) }
    }
}

impl FromLua for Vector {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        Self::read(&value).map(Self).or_else(refuse)
    }
}

impl From<Vector> for Value {
    fn from(Vector(vector): Vector) -> Self {
        Self::Vector(mlua::Vector::new(vector.x, vector.y, vector.z))
    }
}

impl IntoLua for Vector {
    fn into_lua(self, _: &Lua) -> Result<Value> {
        Ok(self.into())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Finite(pub f64);

impl Finite {
    pub fn read(value: &Value) -> std::result::Result<f64, String> {
        let number = match *value {
            Value::Integer(number) => number as f64,
            Value::Number(number) => number,
            _ => return Err(mismatch("a number", value)),
        };
        if number.abs() <= f64::from(limits::MAGNITUDE) {
            return Ok(number);
        }
        Err(format!("expected a finite number of at most {:e}, got {number:e}", limits::MAGNITUDE))
    }
}

impl FromLua for Finite {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        Self::read(&value).map(Self).or_else(refuse)
    }
}

/// A short string: an id, a path, or the name of a hook, component or the like.
#[derive(Clone, Debug)]
pub struct Name(pub Arc<str>);

impl FromLua for Name {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        let Value::String(text) = &value else { return refuse(mismatch("a string", &value)) };
        short_text(text, limits::NAME_BYTES).map(Self).or_else(refuse)
    }

    /// Most functions of the API take one, which this spares a reference of mlua's.
    #[inline]
    unsafe fn from_stack(index: c_int, lua: &RawLua) -> Result<Self> {
        // SAFETY: mlua passes an index that is on the stack.
        unsafe {
            match text_on_stack(lua.state(), index) {
                Some(bytes) => checked_text(bytes, limits::NAME_BYTES).map(Self).or_else(refuse),
                None => refuse(mismatch("a string", &Value::from_stack(index, lua)?)),
            }
        }
    }
}

pub fn short_text(text: &LuaString, most_bytes: usize) -> std::result::Result<Arc<str>, String> {
    checked_text(&text.as_bytes(), most_bytes)
}

fn checked_text(bytes: &[u8], most_bytes: usize) -> std::result::Result<Arc<str>, String> {
    if bytes.len() > most_bytes {
        return Err(format!("expected text of at most {most_bytes} bytes"));
    }
    RECENT_TEXTS.with_borrow_mut(|recent| {
        let place = &mut recent[usize::from(FxBuildHasher.hash_one(bytes.as_ptr()) as u8)];
        match place {
            Some(text) if text.as_bytes() == bytes => Ok(text.clone()),
            _ => Ok(place.insert(str::from_utf8(bytes).or(Err(NOT_UTF8))?.into()).clone()),
        }
    })
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
