//! What is read from one file.

use std::sync::Arc;

use brushfire_content::{ComponentSchema, Diagnostic, Record, Source};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It makes the name exist: an `emit`, a hook, an assignment to a field.
    Defines,
    /// It needs the name to exist: a `subscribe`, a `send`, a field that is read.
    Uses,
    /// It is tested for, with `==`.
    Compares,
}

/// The models that must have a tag, clip or skin.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ModelScope {
    #[default]
    Any,
    /// Those of the actors with the behaviour of this qualified name.
    Behaviour(String),
    Actor(Arc<str>),
}

/// How a name is used, as far as that bears on what it may be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// The engine raises an error if there is no such name.
    pub is_fatal: bool,
    /// The mod that will look the name up, if not the one that wrote it.
    pub reader: Option<String>,
    pub models: ModelScope,
    /// Components and hooks, of which the actor that it names must have one.
    pub with: Vec<String>,
}

/// The kind of thing that a name is of.
#[derive(Clone, Debug)]
pub enum Symbol {
    Name {
        set: String,
        usage: Usage,
    },
    Choice(Arc<[String]>),
    /// Between braces in a text.
    Placeholder(Vec<String>),
    Field(Arc<Record>),
    /// `prefix` is that of its group or repeated element: empty, or ending in a dot.
    Property {
        schema: Arc<ComponentSchema>,
        prefix: String,
    },
    /// A key of `self.state`, with the id of its class: for a behaviour, its qualified name.
    State(String),
    /// A member of the module in this file.
    Export(Arc<str>),
}

impl Symbol {
    pub fn name_of(set: &str) -> Self {
        Self::Name { set: set.into(), usage: Usage::default() }
    }

    pub fn set(&self) -> Option<&str> {
        if let Self::Name { set, .. } = self { Some(set) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub symbol: Symbol,
    pub name: String,
    pub role: Role,
    pub at: Source,
}

/// A function on a behaviour or a screen.
pub(crate) struct Hook {
    pub name: String,
    pub at: Source,
    /// The local that holds its class.
    pub variable: String,
    /// `None` for a screen.
    pub behaviour: Option<String>,
    /// The engine or its own class calls it.
    pub is_called: bool,
    /// Its class has these hooks too.
    pub siblings: Arc<FxHashSet<String>>,
    /// Its first parameter, if it is declared with a dot and that is not `self`.
    pub false_self: Option<String>,
}

/// A property that a script passes on as a name, which its values must then be.
pub(crate) struct Flow {
    pub component: String,
    pub property: String,
    pub symbol: Symbol,
    pub role: Role,
}

/// The words in a file whose meaning could not be told. Any of them may be what makes a name elsewhere right.
#[derive(Default)]
pub(crate) struct Untyped {
    /// Strings, and the names of methods that are called.
    pub words: FxHashSet<String>,
    /// Of tables' constructors.
    pub keys: FxHashSet<String>,
    pub fields_read: FxHashSet<String>,
    pub fields_written: FxHashSet<String>,
    /// Written to the `state` of something unknown.
    pub state_written: FxHashSet<String>,
    /// The sets that get a name which only running would tell.
    pub computed_sets: FxHashSet<String>,
    /// The classes whose state is handed to other code, or indexed by a variable.
    pub shared_states: FxHashSet<String>,
}

impl Untyped {
    pub fn add(&mut self, other: Self) {
        self.words.extend(other.words);
        self.keys.extend(other.keys);
        self.fields_read.extend(other.fields_read);
        self.fields_written.extend(other.fields_written);
        self.state_written.extend(other.state_written);
        self.computed_sets.extend(other.computed_sets);
        self.shared_states.extend(other.shared_states);
    }
}

/// Of one file, or of a whole mod.
#[derive(Default)]
pub struct Facts {
    pub references: Vec<Reference>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) hooks: Vec<Hook>,
    pub(crate) flows: Vec<Flow>,
    /// The assignments in functions to a field of something unknown.
    pub(crate) blind_writes: Vec<(String, Source)>,
    pub(crate) untyped: Untyped,
}

impl Facts {
    pub(crate) fn add(&mut self, other: Self) {
        self.references.extend(other.references);
        self.diagnostics.extend(other.diagnostics);
        self.hooks.extend(other.hooks);
        self.flows.extend(other.flows);
        self.blind_writes.extend(other.blind_writes);
        self.untyped.add(other.untyped);
    }
}

/// The words between braces in a text.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let braced = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    braced.filter(|word| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_'))
}
