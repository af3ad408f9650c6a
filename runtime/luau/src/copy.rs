//! Copies plain data out of a VM and into one.
//!
//! Both directions go breadth first, through each table's fields in order. So they number tables and long strings
//! alike, and a table's depth is that of the shortest way to it.

use std::collections::VecDeque;
use std::ffi::c_void;

use glam::Vec3;
use mlua::{IntoLua, Lua, MultiValue, Result, Table, Value, WeakLua};
use rustc_hash::FxHashMap;

use crate::standard::has_own_metatable;
use crate::{ActorId, Data, Vector, describe, limits, refuse};

/// The bytes of text that count as one more value. A string of this length is worth storing only once.
const TEXT_PER_VALUE: usize = 32;

/// Copies plain values. `name` is what a message calls the whole.
pub fn to_data(value: &Value, name: &str) -> Result<Data> {
    match to_data_leniently(value, name) {
        (data, None) => Ok(data),
        (_, Some(problem)) => refuse(problem),
    }
}

/// Like [`to_data`], but leaves out what is not plain, and describes one such field.
pub fn to_data_leniently(value: &Value, name: &str) -> (Data, Option<String>) {
    let (data, loss) = Copier::default().copy(value, name, &mut 0, limits::DATA_VALUES);
    (data, loss.map(|loss| loss.message))
}

/// Why a copy is not whole.
pub struct Loss {
    pub message: String,
    /// It ran into the limit on size, so more than one field is missing.
    pub is_cut_short: bool,
}

/// Makes copies that may refer to each other. One [`Builder`] must read them, in the same order.
#[derive(Default)]
pub struct Copier {
    tables: FxHashMap<*const c_void, u32>,
    table_count: u32,
    /// None if each use of a string is to be spelt out.
    texts: Option<FxHashMap<*const c_void, u32>>,
}

impl Copier {
    /// For copies that only a [`Builder`] reads: a long string is stored once, as Lua holds it once.
    pub fn sharing_text() -> Self {
        Self { texts: Some(FxHashMap::default()), ..Self::default() }
    }

    /// Adds to a count of `values`, and gives up once that passes `most`.
    pub fn copy(&mut self, value: &Value, name: &str, values: &mut usize, most: usize) -> (Data, Option<Loss>) {
        let (earlier, found) = (*values, References::default());
        let mut walk = Walk { copier: self, name, nodes: Vec::new(), found, values, earlier, most, loss: None };
        let data = walk.copy(value.clone());
        super::charge(*walk.values - earlier);
        (data, walk.loss)
    }
}

/// A table of the copy. Its inner tables are empty until the walk is over.
struct Node {
    fields: Vec<(Data, Data)>,
    /// The node and the field that hold it.
    parent: Option<(usize, usize)>,
    depth: usize,
    /// Its place in [`Walk::found`].
    original: usize,
}

/// One copy in progress.
struct Walk<'a> {
    copier: &'a mut Copier,
    name: &'a str,
    nodes: Vec<Node>,
    /// Tables and long strings, which can be numbered only once the fields around them are sorted.
    found: References,
    values: &'a mut usize,
    /// Those of `values` that other copies took.
    earlier: usize,
    most: usize,
    loss: Option<Loss>,
}

impl Walk<'_> {
    fn copy(&mut self, value: Value) -> Data {
        let root = self.read(value).and_then(|data| self.number(data, None));
        let root = root.unwrap_or_else(|problem| self.leave_out(None, None, &problem));
        let mut next = 0;
        while next < self.nodes.len() && !self.loss.as_ref().is_some_and(|loss| loss.is_cut_short) {
            self.fill(next);
            next += 1;
        }
        while let Some(Node { fields, parent, .. }) = self.nodes.pop() {
            let Some((node, field)) = parent else { return Data::Table(fields) };
            self.nodes[node].fields[field].1 = Data::Table(fields);
        }
        root
    }

    fn fill(&mut self, node: usize) {
        let Ok(Value::Table(table)) = self.found.get(self.nodes[node].original) else { return };
        let mut fields = Vec::new();
        // It fails only where it gives up, having noted why.
        let _ = table.for_each(|key: Value, value: Value| {
            if !self.has_room(node) {
                return refuse("");
            }
            let key = self
                .scalar(&key)
                .unwrap_or_else(|it| self.leave_out(Some(node), None, &format!("has a key that {it}")));
            if key != Data::Nil {
                let value = self.read(value).unwrap_or_else(|it| self.leave_out(Some(node), Some(&key), &it));
                fields.push((key, value));
            }
            Ok(())
        });
        fields.sort_by(|a, b| a.0.key_order(&b.0));
        let mut kept = 0;
        fields.retain_mut(|(key, value)| {
            let is_pending = matches!(value, Data::SameTable(_));
            let numbered = match is_pending && !self.has_room(node) {
                true => Ok(Data::Nil),
                false => self.number(std::mem::take(value), Some((node, kept))),
            };
            *value = numbered.unwrap_or_else(|problem| self.leave_out(Some(node), Some(key), &problem));
            kept += usize::from(*value != Data::Nil);
            *value != Data::Nil
        });
        fields.shrink_to_fit();
        self.nodes[node].fields = fields;
    }

    /// A table or a long string comes back as `SameTable` with its place in `found`, for [`Self::number`].
    fn read(&mut self, value: Value) -> std::result::Result<Data, String> {
        match &value {
            Value::Table(table) if has_own_metatable(table) => return Err("is a table with a metatable".into()),
            Value::Table(_) => {}
            Value::String(text) if self.copier.texts.is_some() && text.as_bytes().len() >= TEXT_PER_VALUE => {}
            _ => return self.scalar(&value),
        }
        *self.values += 1;
        let place = self.found.push(value).map_err(|_| "is too large for the memory that is left")?;
        Ok(Data::SameTable(place as u32))
    }

    /// Turns what [`Self::read`] gave into a first copy or a reference to one. `parent` is where it goes.
    fn number(&mut self, data: Data, parent: Option<(usize, usize)>) -> std::result::Result<Data, String> {
        let Data::SameTable(place) = data else { return Ok(data) };
        let value = self.found.get(place as usize).unwrap_or_default();
        let Value::Table(table) = &value else {
            let texts = self.copier.texts.get_or_insert_default();
            let next = texts.len() as u32;
            let number = *texts.entry(value.to_pointer()).or_insert(next);
            return Ok(if number == next {
                Data::SharedText(self.scalar(&value)?.into())
            } else {
                Data::SameText(number)
            });
        };
        if let Some(&number) = self.copier.tables.get(&table.to_pointer()) {
            return Ok(Data::SameTable(number));
        }
        let depth = parent.map_or(1, |(node, _)| self.nodes[node].depth + 1);
        if depth > limits::DATA_DEPTH {
            return Err(format!("is nested over {} tables deep", limits::DATA_DEPTH));
        }
        // A frozen table is a constant of the code, which a reload replaces. Each use of it gets a copy of its own,
        // so that the state is the same whether or not it has been through a snapshot.
        if !table.is_readonly() {
            self.copier.tables.insert(table.to_pointer(), self.copier.table_count);
        }
        self.copier.table_count += 1;
        self.nodes.push(Node { fields: Vec::new(), parent, depth, original: place as usize });
        Ok(Data::Table(Vec::new()))
    }

    fn scalar(&mut self, value: &Value) -> std::result::Result<Data, String> {
        *self.values += 1;
        Ok(match value {
            Value::Nil => Data::Nil,
            Value::Boolean(value) => Data::Bool(*value),
            Value::Integer(number) => Data::Number(*number as f64),
            Value::Number(number) if number.is_nan() => return Err("is NaN".into()),
            Value::Number(number) => Data::Number(*number),
            Value::Vector(it) => match Vec3::new(it.x(), it.y(), it.z()) {
                vector if vector.is_nan() => return Err("is a vector with a NaN in it".into()),
                vector => Data::Vector(vector),
            },
            Value::String(text) => {
                let bytes = text.as_bytes();
                *self.values += bytes.len() / TEXT_PER_VALUE;
                str::from_utf8(&bytes).map_or_else(|_| Data::Bytes(bytes.to_vec()), |text| Data::Text(text.into()))
            }
            Value::UserData(_) if let Some(id) = ActorId::of(value) => Data::Actor(id),
            other => return Err(format!("is {}", describe(other))),
        })
    }

    fn has_room(&mut self, node: usize) -> bool {
        let has_room = *self.values <= self.most;
        if !has_room && !self.loss.as_ref().is_some_and(|loss| loss.is_cut_short) {
            let whole = if self.earlier > 0 { "the state of all the mod's actors" } else { "it" };
            let message = format!("`{}` takes {whole} past {} values", self.path(Some(node), None), self.most);
            self.loss = Some(Loss { message, is_cut_short: true });
        }
        has_room
    }

    fn leave_out(&mut self, node: Option<usize>, key: Option<&Data>, problem: &str) -> Data {
        if self.loss.is_none() {
            let message = format!(
                "`{}` {problem}, but only booleans, numbers, strings, vectors, actors and tables of those can be kept",
                self.path(node, key)
            );
            self.loss = Some(Loss { message, is_cut_short: false });
        }
        Data::Nil
    }

    /// The start of the way to a table, or to one of its fields.
    fn path(&self, node: Option<usize>, key: Option<&Data>) -> String {
        let holders = std::iter::successors(node.and_then(|it| self.nodes[it].parent), |it| self.nodes[it.0].parent);
        let keys: Vec<_> =
            key.into_iter().chain(holders.map(|(node, field)| &self.nodes[node].fields[field].0)).collect();
        let step = |key: &Data| if let Data::Text(name) = key { format!(".{name}") } else { format!("[{key}]") };
        std::iter::once(self.name.to_owned()).chain(keys.into_iter().rev().take(8).map(step)).collect()
    }
}

/// Makes in a VM what one [`Copier`] copied out.
pub struct Builder<'a> {
    lua: &'a Lua,
    tables: References,
    texts: References,
}

/// Tables that are still empty: the fields of each, and its number.
type Unfilled<'d> = VecDeque<(&'d [(Data, Data)], usize)>;

impl<'a> Builder<'a> {
    pub fn new(lua: &'a Lua) -> Self {
        Self { lua, tables: References::default(), texts: References::default() }
    }

    pub fn build(&mut self, data: &Data) -> Result<Value> {
        let mut unfilled = Unfilled::new();
        let root = self.value(data, &mut unfilled)?;
        while let Some((fields, number)) = unfilled.pop_front() {
            let table: Table = self.lua.unpack(self.tables.get(number)?)?;
            for (key, value) in fields {
                table.raw_set(scalar(self.lua, key)?, self.value(value, &mut unfilled)?)?;
            }
        }
        Ok(root)
    }

    fn value<'d>(&mut self, data: &'d Data, unfilled: &mut Unfilled<'d>) -> Result<Value> {
        match data {
            Data::SameTable(number) => self.tables.get(*number as usize),
            Data::SameText(number) => self.texts.get(*number as usize),
            Data::Table(fields) => {
                let in_sequence = |(index, (key, _)): &(usize, &(Data, Data))| key.number() == Some((index + 1) as f64);
                let listed = fields.iter().enumerate().take_while(in_sequence).count();
                let table = Value::Table(self.lua.create_table_with_capacity(listed, fields.len() - listed)?);
                unfilled.push_back((fields, self.tables.push(table.clone())?));
                Ok(table)
            }
            Data::SharedText(text) if let text @ Value::String(_) = scalar(self.lua, text)? => {
                self.texts.push(text.clone())?;
                Ok(text)
            }
            _ => scalar(self.lua, data),
        }
    }
}

fn scalar(lua: &Lua, data: &Data) -> Result<Value> {
    Ok(match data {
        Data::Nil => Value::Nil,
        Data::Bool(value) => Value::Boolean(*value),
        Data::Number(number) => Value::Number(*number),
        Data::Text(text) => Value::String(lua.create_string(&**text)?),
        Data::Bytes(bytes) => Value::String(lua.create_string(bytes)?),
        Data::Vector(vector) => Vector(*vector).into(),
        Data::Actor(id) => id.into_lua(lua)?,
        _ => return refuse("it is damaged: a value is out of place"),
    })
}

impl IntoLua for &Data {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        match self {
            Data::Table(_) | Data::SharedText(_) => Builder::new(lua).build(self),
            _ => scalar(lua, self),
        }
    }
}

/// A list of tables or strings. mlua can hold only so many references, so all but the first go into a table.
#[derive(Default)]
struct References {
    first: Vec<Value>,
    rest: Option<Table>,
    length: usize,
}

impl References {
    const HELD_DIRECTLY: usize = 256;

    /// Returns the value's place.
    fn push(&mut self, value: Value) -> Result<usize> {
        if self.length < Self::HELD_DIRECTLY {
            self.first.push(value);
        } else if let Some(rest) = &self.rest {
            rest.raw_set(self.length + 1 - Self::HELD_DIRECTLY, value)?;
        } else if let Some(lua) = value.weak_lua().map(WeakLua::upgrade) {
            self.rest = Some(lua.create_sequence_from([value])?);
        }
        self.length += 1;
        Ok(self.length - 1)
    }

    fn get(&self, place: usize) -> Result<Value> {
        match (self.first.get(place), &self.rest) {
            (Some(value), _) => Ok(value.clone()),
            (None, Some(rest)) if place < self.length => rest.raw_get(place + 1 - Self::HELD_DIRECTLY),
            _ => refuse("it is damaged: a value refers to one that is not there"),
        }
    }
}

/// With tabs between. It stops once a line is full, since a script can pass one huge value thousands of times.
pub fn spell_line(values: &MultiValue) -> Result<String> {
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if line.len() > limits::PRINT_BYTES {
            break;
        }
        line.extend([if index == 0 { "" } else { "\t" }, &spell(value)?]);
    }
    Ok(line)
}

/// A table shows its contents, which says more than its address and is the same on every run.
pub fn spell(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.to_string_lossy()),
        Value::Table(table) if !has_own_metatable(table) => {
            Ok(Copier::default().copy(value, "", &mut 0, 4 * limits::PRINT_BYTES).0.to_string())
        }
        Value::Vector(it) => Ok(format!("{}, {}, {}", it.x(), it.y(), it.z())),
        other => other.to_string(),
    }
}
