//! Copies plain data out of a VM and into one.

use std::ffi::c_void;

use glam::Vec3;
use mlua::{IntoLua, Lua, Result, Table, Value};
use rustc_hash::FxHashSet;

use super::{Vector, describe, refuse};
use crate::{ActorId, Data, limits};

/// Copies a tree of plain values. `name` is what a message calls its root.
pub fn to_data(value: &Value, name: &str) -> Result<Data> {
    match to_data_leniently(value, name) {
        (data, None) => Ok(data),
        (_, Some(problem)) => refuse(problem),
    }
}

/// Like [`to_data`], but leaves out what is not plain, and describes one such field.
pub fn to_data_leniently(value: &Value, name: &str) -> (Data, Option<String>) {
    copy_up_to(limits::DATA_VALUES, &mut 0, value, name)
}

/// The same, but it adds to a count of `values`, and gives up once that passes `most`.
pub(crate) fn copy_up_to(most: usize, values: &mut usize, value: &Value, name: &str) -> (Data, Option<String>) {
    let earlier = *values;
    let mut copier =
        Copier { name, path: Vec::new(), seen: FxHashSet::default(), values: earlier, earlier, most, problem: None };
    let data = copier.copy(value);
    *values = copier.values;
    super::charge(copier.values - earlier);
    (data, copier.problem)
}

struct Copier<'a> {
    name: &'a str,
    path: Vec<Data>,
    seen: FxHashSet<*const c_void>,
    values: usize,
    /// Those of `values` that other copies took.
    earlier: usize,
    most: usize,
    problem: Option<String>,
}

impl Copier<'_> {
    fn copy(&mut self, value: &Value) -> Data {
        self.values += 1;
        match value {
            Value::Nil => Data::Nil,
            Value::Boolean(value) => Data::Bool(*value),
            Value::Integer(number) => Data::Number(*number as f64),
            Value::Number(number) if number.is_nan() => self.refuse("is NaN"),
            Value::Number(number) => Data::Number(*number),
            Value::Vector(it) => match Vec3::new(it.x(), it.y(), it.z()) {
                vector if vector.is_nan() => self.refuse("is a vector with a NaN in it"),
                vector => Data::Vector(vector),
            },
            Value::String(text) => {
                let bytes = text.as_bytes();
                self.values += bytes.len() / 32;
                str::from_utf8(&bytes).map_or_else(|_| Data::Bytes(bytes.to_vec()), |text| Data::Text(text.into()))
            }
            Value::UserData(_) if let Some(id) = ActorId::of(value) => Data::Actor(id),
            Value::Table(table) => self.copy_table(table),
            other => self.refuse(&format!("is {}", describe(other))),
        }
    }

    fn copy_table(&mut self, table: &Table) -> Data {
        if table.has_metatable() {
            return self.refuse("is a table with a metatable");
        }
        // A copy would part the two, and a write to one would no longer show in the other.
        if !self.path.is_empty() && !table.is_readonly() && !self.seen.insert(table.to_pointer()) {
            return self.refuse("is a table that is also stored in another field");
        }
        if self.path.len() >= limits::DATA_DEPTH {
            return self.refuse(&format!("is nested over {} tables deep", limits::DATA_DEPTH));
        }
        let mut fields = Vec::new();
        let visit = |key: Value, value: Value| {
            if self.values > self.most {
                let whole = if self.earlier > 0 { "the state of all the mod's actors" } else { "it" };
                self.refuse(&format!("takes {whole} past {} values", self.most));
                return refuse("");
            }
            let key = if key.is_table() { self.refuse("has a table as a key") } else { self.copy(&key) };
            if key != Data::Nil {
                self.path.push(key);
                let value = self.copy(&value);
                fields.extend(self.path.pop().filter(|_| value != Data::Nil).map(|key| (key, value)));
            }
            Ok(())
        };
        // It fails only where `visit` gave up, having noted why.
        let _ = table.for_each(visit);
        fields.sort_by(|a, b| a.0.key_order(&b.0));
        Data::Table(fields)
    }

    fn refuse(&mut self, what: &str) -> Data {
        if self.problem.is_none() {
            let step = |key: &Data| if let Data::Text(name) = key { format!(".{name}") } else { format!("[{key}]") };
            let path: String = self.path.iter().take(8).map(step).collect();
            self.problem = Some(format!(
                "`{}{path}` {what}, but only a tree of booleans, numbers, strings, vectors and actors can be kept",
                self.name
            ));
        }
        Data::Nil
    }
}

impl IntoLua for &Data {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        Ok(match self {
            Data::Nil => Value::Nil,
            Data::Bool(value) => Value::Boolean(*value),
            Data::Number(number) => Value::Number(*number),
            Data::Text(text) => Value::String(lua.create_string(&**text)?),
            Data::Bytes(bytes) => Value::String(lua.create_string(bytes)?),
            Data::Vector(vector) => Vector(*vector).into(),
            Data::Actor(id) => id.into_lua(lua)?,
            Data::Table(fields) => {
                let in_sequence = |(index, (key, _)): &(usize, &(Data, Data))| key.number() == Some((index + 1) as f64);
                let listed = fields.iter().enumerate().take_while(in_sequence).count();
                let table = lua.create_table_with_capacity(listed, fields.len() - listed)?;
                for (key, value) in fields {
                    table.raw_set(key, value)?;
                }
                Value::Table(table)
            }
        })
    }
}
