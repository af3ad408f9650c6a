//! The one description of a component's properties, whether Rust or Lua implements it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::Source;
use crate::diagnostic::{quoted, suggestion};

/// A property's value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Unset.
    #[default]
    None,
    Bool(bool),
    /// Durations are in seconds.
    Number(f64),
    /// Also choices by name, asset paths as written, and actor ids in full.
    Text(Arc<str>),
    Vector(Vec3),
    Color(Vec4),
    /// Also flags, by name.
    List(#[serde(deserialize_with = "crate::nested")] Vec<Value>),
    Record(#[serde(deserialize_with = "crate::nested")] BTreeMap<String, Value>),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Record(fields) => fields.iter().map(|(name, value)| name.len() + value.bytes()).sum(),
                _ => 0,
            }
    }

    fn is_finite(&self) -> bool {
        match self {
            Self::Number(number) => (*number as f32).is_finite(),
            Self::Vector(vector) => vector.is_finite(),
            Self::Color(color) => color.is_finite(),
            _ => true,
        }
    }
}

/// As XML spells it, where the kind makes no difference: see [`Kind::spell`].
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(value) => write!(f, "{value}"),
            Self::Text(text) => f.write_str(text),
            Self::Vector(v) => write!(f, "{} {} {}", v.x, v.y, v.z),
            Self::Color(c) => write!(f, "{} {} {} {}", c.x, c.y, c.z, c.w),
            Self::List(items) => f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name}=\"{value}\"")).collect();
                f.write_str(&fields.join(" "))
            }
        }
    }
}

/// One of a property's allowed values. XML spells it by name, in any case, or by code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub name: String,
    pub code: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AssetKind {
    /// An MD3, a glb, a BSP, a pk3 that holds one, or a brush model such as `*3`.
    Model,
    /// An image, or the name of a shader.
    Texture,
    Sound,
    Any,
}

/// The type of a property.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
    Integer {
        min: Option<f64>,
        max: Option<f64>,
    },
    /// `400ms` or `2.5s`; a bare number is milliseconds. The value is in seconds.
    Duration,
    Text,
    /// `1 2 3`, or `<P x y z/>`, where a missing axis keeps the earlier layer's.
    Vector,
    /// `#rrggbb[aa]`, `r g b [a]` or `<P r g b a/>`.
    Color,
    Choice(Vec<Choice>),
    /// A number mask, or names split by spaces, commas or bars.
    Flags(Vec<Choice>),
    Asset(AssetKind),
    /// An actor's id, checked and qualified.
    Actor,
    /// A number, or a name from the mods' table. `Infinite` is -1.
    Density,
    /// A name from the mods' table. The value is a record of `restitution` and `friction`.
    Material,
    /// Split by commas.
    List(Box<Kind>),
    /// A repeated element. A later layer replaces the whole list.
    Records(Vec<Property>),
}

/// The density of what never moves.
pub const INFINITE_DENSITY: f64 = -1.0;

impl Kind {
    /// Whether a value from a script or a save has this type and is in range. Any property may be unset.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if !value.is_finite() {
            return Err(format!("`{value}` is not finite, or is too large"));
        }
        match (self, value) {
            (_, Value::None)
            | (Self::Bool, Value::Bool(_))
            | (Self::Duration, Value::Number(_))
            | (Self::Text | Self::Asset(_) | Self::Actor, Value::Text(_))
            | (Self::Vector, Value::Vector(_))
            | (Self::Color, Value::Color(_)) => Ok(()),
            (Self::Integer { .. }, Value::Number(number)) if number.fract() != 0.0 => {
                Err(self.mismatch(&number.to_string()))
            }
            (Self::Number { min, max } | Self::Integer { min, max }, Value::Number(number)) => match (min, max) {
                (Some(min), _) if number < min => Err(format!("{number} is too low: the least is {min}")),
                (_, Some(max)) if number > max => Err(format!("{number} is too high: the most is {max}")),
                _ => Ok(()),
            },
            (Self::Density, Value::Number(number)) if *number >= 0.0 || *number == INFINITE_DENSITY => Ok(()),
            (Self::Choice(choices), Value::Text(name)) => check_choice(choices, name),
            (Self::Flags(choices), Value::List(names)) => {
                names.iter().try_for_each(|name| check_choice(choices, &name.to_string()))
            }
            (Self::List(kind), Value::List(items)) => items.iter().try_for_each(|item| kind.check(item)),
            (Self::Material, Value::Record(fields)) => {
                let is_valid = |name| {
                    fields.get(name).is_some_and(|value: &Value| value.is_finite() && value.as_number() >= Some(0.0))
                };
                (is_valid("restitution") && is_valid("friction"))
                    .then_some(())
                    .ok_or_else(|| self.mismatch(&value.to_string()))
            }
            (Self::Records(properties), Value::List(records)) => records.iter().try_for_each(|record| {
                let Value::Record(fields) = record else { return Err(self.mismatch(&record.to_string())) };
                fields.iter().try_for_each(|(name, value)| match properties.iter().find(|known| known.name == *name) {
                    Some(property) => property.kind.check(value).map_err(|why| format!("`{name}`: {why}")),
                    None => {
                        Err(format!("no field `{name}`{}", suggestion(name, properties.iter().map(|it| &*it.name))))
                    }
                })
            }),
            _ => Err(self.mismatch(&value.to_string())),
        }
    }

    pub(crate) fn mismatch(&self, found: &str) -> String {
        let found = if found.is_empty() { "nothing".into() } else { quoted(found) };
        format!("expected {}, found {found}", self.expectation())
    }

    fn expectation(&self) -> &'static str {
        match self {
            Self::Bool => "`true` or `false`",
            Self::Number { .. } => "a number",
            Self::Integer { .. } => "a whole number",
            Self::Duration => "a duration such as `400ms` or `2.5s`",
            Self::Text => "text",
            Self::Vector => "three numbers such as `0 0 24`",
            Self::Color => "a colour such as `#ff8000` or `1 0.5 0`",
            Self::Choice(_) => "the name of a choice",
            Self::Flags(_) => "names of flags",
            Self::Asset(_) => "the path of a file",
            Self::Actor => "the id of an actor",
            Self::Density => "a density of zero or more, or its name",
            Self::Material => "the name of a physics material",
            Self::List(_) => "a list",
            Self::Records(_) => "repeated elements with attributes",
        }
    }

    /// The text that parses back to `value`. Materials and records have none, and get a description.
    pub fn spell(&self, value: &Value) -> String {
        match (self, value) {
            (Self::Duration, Value::Number(seconds)) => {
                let milliseconds = (seconds * 1000.0).round();
                let short = milliseconds / 1000.0 == *seconds && (1.0..1000.0).contains(&milliseconds);
                if short { format!("{milliseconds}ms") } else { format!("{seconds}s") }
            }
            (Self::Density, &Value::Number(INFINITE_DENSITY)) => "Infinite".into(),
            (Self::List(kind), Value::List(items)) => {
                items.iter().map(|item| kind.spell(item)).collect::<Vec<_>>().join(", ")
            }
            _ => value.to_string(),
        }
    }
}

fn check_choice(choices: &[Choice], name: &str) -> Result<(), String> {
    if choices.iter().any(|choice| choice.name == name) { Ok(()) } else { Err(no_such_choice(choices, name)) }
}

pub(crate) fn no_such_choice(choices: &[Choice], name: &str) -> String {
    format!("{} is not one of the choices{}", quoted(name), suggestion(name, choices.iter().map(|it| &*it.name)))
}

/// What a text must match, beyond its type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Naming {
    /// The set that it must be one of.
    pub names: Option<String>,
    /// The set that it adds a name to.
    pub defines: Option<String>,
    /// The words that may stand between braces in it.
    pub placeholders: Vec<String>,
    /// The actor that it names must have one of these components or hooks.
    pub with: Vec<String>,
}

impl Naming {
    pub fn of(set: &str) -> Self {
        Self { names: Some(set.into()), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The set that a text must be in to ever equal this one.
    pub fn set(&self) -> Option<&str> {
        self.names.as_deref().or(self.defines.as_deref())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    /// Dotted inside groups: `Material.type`.
    pub name: String,
    pub kind: Kind,
    pub default: Value,
    pub doc: String,
    /// Only new spawns see a change to it.
    pub starting: bool,
    /// The map entity key that overrides it, when that is not its own name.
    pub key: Option<String>,
    /// Other spellings in XML.
    pub aliases: Vec<String>,
    pub naming: Naming,
}

impl Property {
    /// The key of a map's entity that sets it.
    pub fn map_key(&self) -> &str {
        self.key.as_deref().unwrap_or(self.name.rsplit('.').next().unwrap_or_default())
    }

    pub fn new(name: &str, kind: Kind, default: Value, doc: &str) -> Self {
        let (starting, key, aliases, naming) = Default::default();
        Self { name: name.into(), kind, default, doc: doc.into(), starting, key, aliases, naming }
    }

    /// The name, then the aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComponentSchema {
    pub name: String,
    /// The id of the mod whose Lua declared it; `None` for a native component.
    pub owner: Option<String>,
    pub doc: String,
    pub properties: Vec<Property>,
    pub source: Option<Source>,
    /// A view script declared it, so it has no part in the logic.
    pub is_view: bool,
}

impl ComponentSchema {
    /// The position of the property with exactly this name.
    pub fn index_of(&self, property: &str) -> Option<usize> {
        self.properties.iter().position(|known| known.name == property)
    }

    /// Each property by its dotted name, with the fields of a repeated element after it.
    pub fn paths(&self) -> Vec<(String, &Property)> {
        let mut all = Vec::new();
        for property in &self.properties {
            all.push((property.name.clone(), property));
            if let Kind::Records(fields) = &property.kind {
                all.extend(fields.iter().map(|field| (format!("{}.{}", property.name, field.name), field)));
            }
        }
        all
    }

    /// `seeker.Homing`, or a native component's own name.
    pub fn qualified_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }
}
