//! The plain data that scripts keep and exchange, outside any VM.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ActorId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Data {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    Vector(Vec3),
    Actor(ActorId),
    /// Sorted by key, so that equal tables are equal however they were filled.
    Table(#[serde(deserialize_with = "brushfire_content::nested")] Vec<(Data, Data)>),
    /// A further use of a table. Tables are numbered breadth first, on through all that was copied together.
    SameTable(u32),
    /// The first use of a long string in a snapshot, which numbers them in the same order.
    SharedText(#[serde(deserialize_with = "brushfire_content::nested")] Box<Data>),
    /// A further use of one.
    SameText(u32),
}

impl Data {
    pub fn field(&self, name: &str) -> Option<&Data> {
        let Self::Table(fields) = self else { return None };
        fields.iter().find(|(key, _)| matches!(key, Self::Text(key) if **key == *name)).map(|(_, value)| value)
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Bytes(bytes) => bytes.len(),
                Self::Table(fields) => fields.iter().map(|(key, value)| key.bytes() + value.bytes()).sum(),
                _ => 0,
            }
    }

    pub fn key_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => {
                a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
            }
            (Self::Actor(a), Self::Actor(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            Self::Bytes(_) => 2,
            Self::Bool(_) => 3,
            Self::Vector(_) => 4,
            Self::Actor(_) => 5,
            _ => 6,
        }
    }
}

/// Much as Lua would spell it.
impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => out.write_str("nil"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Number(value) => write!(out, "{value}"),
            Self::Text(text) => write!(out, "{text:?}"),
            Self::Bytes(bytes) => write!(out, "\"{}\"", bytes.escape_ascii()),
            Self::Vector(Vec3 { x, y, z }) => write!(out, "vec({x}, {y}, {z})"),
            Self::Actor(id) => write!(out, "actor {id}"),
            Self::SharedText(text) => text.fmt(out),
            Self::SameTable(_) => out.write_str("<a table shown elsewhere>"),
            Self::SameText(_) => out.write_str("<a string shown elsewhere>"),
            Self::Table(fields) if fields.is_empty() => out.write_str("{}"),
            Self::Table(fields) => {
                for (index, (key, value)) in fields.iter().enumerate() {
                    out.write_str(if index == 0 { "{ " } else { ", " })?;
                    match key {
                        Self::Number(number) if *number == (index + 1) as f64 => write!(out, "{value}")?,
                        Self::Text(name) => write!(out, "{name} = {value}")?,
                        _ => write!(out, "[{key}] = {value}")?,
                    }
                }
                out.write_str(" }")
            }
        }
    }
}
