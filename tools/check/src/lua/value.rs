//! What an expression is known to be.

use std::sync::Arc;

use brushfire_content::lua::syntax::{Table, Token};
use brushfire_content::{Choice, ComponentSchema, EventSchema, Kind, Naming, Property, Record, Signature, Type, sets};

use crate::symbols::Module;

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// Never [`Type::Any`] or [`Type::Named`].
    Typed(Type),
    /// The table that `behaviour`, `screen` or `widget` returned, by its place among the script's classes.
    Class(usize),
    /// The `self` of one of its hooks.
    This(usize),
    /// Its `self.actor`.
    OwnActor(usize),
    /// A `self.state`, by the id of its class.
    State(String),
    Props(Props<'a>),
    /// The value of the property with this path.
    Property(&'a Arc<ComponentSchema>, String, &'a Property),
    Flags(&'a [Choice]),
    /// What a subscriber is given.
    Event(&'a EventSchema),
    /// A global table of the API, which has no other members.
    Library(Arc<Record>),
    /// A table of the standard library.
    Standard(&'a str),
    /// What `require` gives, with its file and its mod's id.
    Module(&'a Module, &'a Arc<str>, &'a str),
    Function(Callee),
    String(Token<'a>),
    Table(Arc<Table<'a>>),
}

/// A component's properties, a group of them, or one of its repeated elements.
#[derive(Clone)]
pub(super) struct Props<'a> {
    pub schema: &'a Arc<ComponentSchema>,
    pub properties: &'a [Property],
    /// The path of the repeated element that `properties` are of. It is empty or ends in a dot, as `group` does.
    pub element: String,
    pub group: String,
}

impl<'a> Props<'a> {
    pub fn of(schema: &'a Arc<ComponentSchema>) -> Self {
        Self { schema, properties: &schema.properties, element: String::new(), group: String::new() }
    }
}

#[derive(Clone)]
pub(super) struct Callee {
    /// Such as `world.emit` or `Actor.send`.
    pub name: String,
    pub signature: Arc<Signature>,
    /// The id of the mod that it is written in. `None` for the engine's.
    pub owner: Option<String>,
}

impl Callee {
    /// Whether it is to be called with a colon.
    pub fn is_method(&self) -> bool {
        let first = self.signature.parameters.first();
        first.is_some_and(|it| it.name == "self" || self.name.starts_with("Test."))
    }
}

impl<'a> Value<'a> {
    /// `kind` has been resolved.
    pub fn of(kind: Type) -> Option<Self> {
        (!matches!(kind, Type::Any | Type::Named(_))).then_some(Self::Typed(kind))
    }

    pub fn kind(&self) -> Type {
        match self {
            Self::Typed(kind) => kind.clone(),
            Self::OwnActor(_) => Type::Actor,
            Self::Property(.., property) => type_of(&property.kind, &property.naming),
            Self::Event(event) => Type::Record(event.data.clone()),
            Self::Function(callee) => Type::Function(callee.signature.clone()),
            Self::String(_) => Type::Text(Arc::default()),
            Self::This(_) | Self::State(_) | Self::Props(_) | Self::Table(_) => Type::Record(Arc::default()),
            Self::Class(_) | Self::Flags(_) | Self::Library(_) | Self::Standard(_) | Self::Module(..) => Type::Any,
        }
    }

    /// What a loop over it, or an index, gives.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::Property(schema, path, Property { kind: Kind::Records(properties), .. }) => {
                Some(Self::Props(Props { properties, element: format!("{path}."), ..Props::of(schema) }))
            }
            _ => match self.kind() {
                Type::List(item) => Some(Self::Typed(Type::clone(&item))),
                _ => None,
            },
        }
    }
}

/// What a script reads a property as.
pub(super) fn type_of(kind: &Kind, naming: &Naming) -> Type {
    match kind {
        Kind::Bool => Type::Bool,
        Kind::Number { .. } | Kind::Integer { .. } | Kind::Duration | Kind::Density => Type::Number { finite: false },
        Kind::Actor if naming.names.is_none() => Type::Text(Naming::of(sets::DEFINITION).into()),
        Kind::Text | Kind::Asset(_) | Kind::Actor => Type::Text(naming.clone().into()),
        Kind::Vector => Type::Vector,
        Kind::Choice(choices) => Type::Choice(choices.iter().map(|choice| choice.name.clone()).collect()),
        Kind::List(item) => Type::List(type_of(item, naming).into()),
        Kind::Color | Kind::Flags(_) | Kind::Material | Kind::Records(_) => Type::Any,
    }
}
