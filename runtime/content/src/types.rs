//! The types of what scripts hand each other and the engine. Declarations, the API's definitions and a script's own
//! annotations are all read into these.

use std::sync::Arc;

use crate::{Naming, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Also whatever these types cannot express.
    Any,
    Bool,
    Number {
        finite: bool,
    },
    Text(Arc<Naming>),
    /// One of these strings.
    Choice(Arc<[String]>),
    Vector,
    /// A handle, where [`crate::Kind::Actor`] is the id of a definition.
    Actor,
    List(Arc<Type>),
    Record(Arc<Record>),
    Function(Arc<Signature>),
    /// Defined elsewhere, such as `Hit`.
    Named(Arc<str>),
}

impl Type {
    /// As a message says what was expected.
    pub fn noun(&self) -> String {
        match self {
            Self::Any => "a value".into(),
            Self::Bool => "true or false".into(),
            Self::Number { finite: true } => "a finite number".into(),
            Self::Number { finite: false } => "a number".into(),
            Self::Text(_) | Self::Choice(_) => "a string".into(),
            Self::Vector => "a vector".into(),
            Self::Actor => "an actor".into(),
            Self::List(_) => "a list".into(),
            Self::Record(record) if !record.name.is_empty() => record.noun(),
            Self::Record(_) | Self::Named(_) => "a table".into(),
            Self::Function(_) => "a function".into(),
        }
    }
}

/// A field of a record, or a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: Type,
    pub optional: bool,
    pub doc: String,
}

impl Field {
    pub fn new(name: &str, kind: Type) -> Self {
        Self { name: name.into(), kind, optional: false, doc: String::new() }
    }
}

/// A table with known fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// Empty if it is written out where it is used.
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
    /// Any other key has a meaning too.
    pub is_open: bool,
    /// The name of the first of the records that it extends.
    pub root: Option<String>,
    pub origin: Declarer,
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| &*field.name)
    }

    /// "a blow" for `Blow`, and for the records that extend it.
    pub fn noun(&self) -> String {
        let words = snake_case(self.root.as_ref().unwrap_or(&self.name)).replace('_', " ");
        match words.chars().next() {
            None => "the table".into(),
            Some('a' | 'e' | 'i' | 'o' | 'u') => format!("an {words}"),
            Some(_) => format!("a {words}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Field>,
    pub is_variadic: bool,
    /// The first result.
    pub returns: Option<Field>,
}

/// Who declared something. Both are `None` for the engine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarer {
    /// The mod's id.
    pub owner: Option<String>,
    pub source: Option<Source>,
}

/// `damage_kind` for `DamageKind`.
pub fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend((letter.is_ascii_uppercase() && !words.is_empty()).then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    words
}

/// `DamageKind` for `damage_kind`.
pub fn pascal_case(name: &str) -> String {
    let word = |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    name.split('_').map::<String, _>(word).collect()
}
