//! Checked arguments for API functions: nothing that is not finite, or misspelt, gets past them.

use std::sync::Arc;

use glam::Vec3;
use mlua::{Error, FromLua, IntoLua, Lua, LuaString, Result, Table, Value};

use super::fault::root_cause;
use crate::catalog::unknown;
use crate::world::{insane, is_sane};
use crate::{ActorId, limits};

pub(crate) const NOT_UTF8: &str = "the text is not valid UTF-8; `string.sub` counts bytes and can cut a letter in two, \
                                   so find where a letter starts with `utf8.offset`";

/// An error at the calling line.
pub fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::RuntimeError(message.into()))
}

/// A value's type, for a message.
pub fn describe(value: &Value) -> &'static str {
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "a boolean",
        Value::Integer(_) | Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Vector(_) => "a vector",
        Value::UserData(_) if ActorId::of(value).is_some() => "an actor",
        Value::Table(_) => "a table",
        Value::Function(_) => "a function",
        Value::Thread(_) => "a coroutine",
        _ => "a value of the engine's",
    }
}

pub(super) fn mismatch(wanted: &str, found: &Value) -> String {
    format!("expected {wanted}, got {}", describe(found))
}

/// Splits a table of named arguments, and refuses any other name.
pub fn options<const N: usize>(table: Option<&Table>, names: [&'static str; N]) -> Result<[(&'static str, Value); N]> {
    let mut found = names.map(|name| (name, Value::Nil));
    let Some(table) = table else { return Ok(found) };
    table.for_each(|key: Value, value: Value| {
        let Value::String(key) = key else { return refuse(format!("expected named options: {}", names.join(", "))) };
        let bytes = key.as_bytes();
        match found.iter_mut().find(|(name, _)| *name.as_bytes() == *bytes) {
            Some(option) => option.1 = value,
            None => return refuse(unknown("option", &key.to_string_lossy(), names)),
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
pub(crate) fn take_vector(lua: &Lua, option: (&str, Value)) -> Result<Option<Vec3>> {
    Ok(take::<Option<Vector>>(lua, option)?.map(|it| it.0))
}

pub(crate) fn take_number(lua: &Lua, option: (&str, Value)) -> Result<Option<f64>> {
    Ok(take::<Option<Finite>>(lua, option)?.map(|it| it.0))
}

pub(crate) fn take_name(lua: &Lua, option: (&str, Value)) -> Result<Option<Arc<str>>> {
    Ok(take::<Option<Name>>(lua, option)?.map(|it| it.0))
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
}

pub(crate) fn short_text(text: &LuaString, most_bytes: usize) -> std::result::Result<Arc<str>, String> {
    let bytes = text.as_bytes();
    if bytes.len() > most_bytes {
        return Err(format!("expected text of at most {most_bytes} bytes"));
    }
    str::from_utf8(&bytes).map(Arc::from).map_err(|_| NOT_UTF8.into())
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
