//! What mods say to each other: records, events, messages and sets of names.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::types::pascal_case;
use crate::{Declarer, Mod, Record, Signature};

/// The sets of names that the engine knows of.
pub mod sets {
    pub const ACTION: &str = "action";
    pub const ACTOR_TYPE: &str = "actor_type";
    pub const BEAM: &str = "beam";
    pub const CLIP: &str = "clip";
    pub const COMPONENT: &str = "component";
    pub const DEFINITION: &str = "definition";
    pub const EFFECT: &str = "effect";
    pub const EVENT: &str = "event";
    pub const FIGURE: &str = "figure";
    pub const HOOK: &str = "hook";
    pub const IMAGE: &str = "image";
    pub const MAP: &str = "map";
    pub const MAP_CLASS: &str = "map_class";
    pub const MODEL: &str = "model";
    pub const MODULE: &str = "module";
    pub const MARKER: &str = "marker";
    pub const REGION: &str = "region";
    pub const SCREEN: &str = "screen";
    pub const SKIN: &str = "skin";
    pub const SLOT: &str = "slot";
    pub const SOUND: &str = "sound";
    pub const SPAWNABLE: &str = "spawnable";
    pub const TAG: &str = "tag";
    pub const TALLY: &str = "tally";
    pub const TRANSLATION: &str = "translation";
    pub const WIDGET: &str = "widget";
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EventSchema {
    pub name: String,
    pub doc: String,
    pub data: Arc<Record>,
    /// The fields that a subscriber may change.
    pub mutable: Vec<String>,
    pub cancellable: bool,
    pub origin: Declarer,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MessageSchema {
    pub name: String,
    pub doc: String,
    pub signature: Arc<Signature>,
    /// It is sent only to actors with one of these components, if there are any.
    pub to: Vec<String>,
    pub origin: Declarer,
}

/// A set of names, or what one mod adds to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameSet {
    pub name: String,
    pub doc: String,
    /// Each with its description.
    pub members: Vec<(String, String)>,
    /// Another set, whose names count too.
    pub also: Option<String>,
    pub origin: Declarer,
}

impl NameSet {
    /// The Luau type of its names.
    pub fn type_name(&self) -> String {
        format!("{}Name", pascal_case(&self.name))
    }
}

pub trait Declaration {
    const NOUN: &str;
    fn name(&self) -> &str;
    fn origin(&self) -> &Declarer;
}

macro_rules! declarations {
    ($($type:ty = $noun:literal),+) => {$(
        impl Declaration for $type {
            const NOUN: &str = $noun;

            fn name(&self) -> &str {
                &self.name
            }

            fn origin(&self) -> &Declarer {
                &self.origin
            }
        }
    )+};
}

declarations!(Record = "record", EventSchema = "event", MessageSchema = "message", NameSet = "set of names");

impl Declarer {
    /// Whether it is the engine, the mod itself or one that the mod requires.
    pub fn is_seen_by(&self, user: &Mod) -> bool {
        self.owner.as_ref().is_none_or(|owner| *owner == user.id || user.dependencies.contains(owner))
    }
}

/// The declarations of one kind, in load order. Mods that know nothing of each other may use the same name.
#[derive(Clone, Debug)]
pub struct Registry<T> {
    all: Vec<Arc<T>>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { all: Vec::new(), by_name: FxHashMap::default() }
    }
}

impl<T: Declaration> Registry<T> {
    pub fn add(&mut self, declaration: impl Into<Arc<T>>) {
        let declaration = declaration.into();
        self.by_name.entry(declaration.name().to_owned()).or_default().push(self.all.len());
        self.all.push(declaration);
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Arc<T>> {
        self.all.iter()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Arc<T>> + use<'_, T> {
        self.by_name.get(name).into_iter().flatten().map(|index| &self.all[*index])
    }

    /// The one that this mod means by the name.
    pub fn seen_by(&self, user: &Mod, name: &str) -> Option<&Arc<T>> {
        self.named(name).find(|it| it.origin().is_seen_by(user))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub records: Registry<Record>,
    pub events: Registry<EventSchema>,
    pub messages: Registry<MessageSchema>,
    pub names: Registry<NameSet>,
}
