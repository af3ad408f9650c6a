//! What the inspector knows of an actor, and the writing back of a value. No drawing.

use std::sync::Arc;

use brushfire_content::{
    ActorDef, ComponentSchema, Library, Property, PropertyEdit, Revision, Source, Value, suggestion, write_back,
};
use brushfire_sim::commands::find_actors;
use brushfire_sim::{ActorId, Data, LiveActor, Sim, World};

use crate::picking::Picker;
use crate::style::abridged;

/// Of a behaviour's state: the fields listed, and the bytes of each.
const MOST_FIELDS: usize = 64;
const LONGEST_FIELD: usize = 400;

/// A living actor, or a definition alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub actor: Option<ActorId>,
    /// It is still shown, and can be edited, after the actor has gone.
    pub definition: Arc<str>,
}

impl Selection {
    pub fn of(live: &LiveActor) -> Self {
        let definition = live.archetype.definition.as_ref().map_or_else(|| live.archetype.id(), |it| it.id.clone());
        Self { actor: Some(live.id), definition }
    }

    pub fn defined(id: &str) -> Self {
        Self { actor: None, definition: id.into() }
    }

    /// With no name: what is aimed at, or else what the player holds, or else the player.
    pub fn named(name: &str, world: &World, player: Option<ActorId>, picker: &Picker) -> Result<Self, String> {
        let me = player.and_then(|id| world.get(id));
        let held = me.iter().flat_map(|me| &me.children).filter_map(|id| world.get(*id)).find(|it| it.actor.visible);
        let found = match (name, name.strip_prefix('#')) {
            ("", _) => picker.pick(world, picker.ahead()).and_then(|id| world.get(id)).or(held).or(me),
            ("me", _) => me,
            ("held", _) => held,
            (_, Some(slot)) => slot.parse().ok().and_then(|slot| world.at(slot)),
            _ => return Ok(Self::defined(&find_actors(&world.catalog().definitions, name)?[0])),
        };
        found.map(Self::of).ok_or_else(|| format!("no actor is `{name}` just now"))
    }

    /// Saves a value in the XML, from where a reload will take it. `property` is `Component.name`.
    pub fn set(&self, sim: &Sim, property: &str, text: &str) -> Result<Revision, String> {
        let (library, definitions) = (&sim.catalog().library, &sim.catalog().definitions);
        let actor = definitions.actor(&self.definition).ok_or("no XML defines this actor")?;
        // Both a qualified component's name and a grouped property's have dots of their own.
        let mut splits = property.match_indices('.').map(|(at, _)| (&property[..at], &property[at + 1..]));
        let (component, property) = splits.find(|(name, _)| actor.component(name).is_some()).ok_or_else(|| {
            let name = property.split('.').next().unwrap_or_default();
            let hint = suggestion(name, actor.components.iter().map(|it| it.schema.name.as_str()));
            format!("`{}` has no component `{name}`{hint}", actor.id)
        })?;
        write_back(library, definitions, PropertyEdit { actor: &actor.id, component, property, text })
    }
}

pub struct PropertySheet {
    pub title: String,
    pub definition: Option<Arc<ActorDef>>,
    /// Of the living actor: its place and so on.
    pub facts: Vec<(String, String)>,
    /// What carries it, and what it carries.
    pub relatives: Vec<(String, Selection)>,
    pub sections: Vec<Section>,
}

/// One component.
pub struct Section {
    pub schema: Arc<ComponentSchema>,
    /// Its `self.state`, then its timers.
    pub state: Vec<(String, String)>,
    pub is_suspended: bool,
    /// One for each of the schema's properties.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The definition's, which an edit changes. None in a component that a script added.
    pub defined: Option<Value>,
    /// None for the default.
    pub source: Option<Source>,
    /// The living actor's, where a script or its map entity has set another.
    pub overridden: Option<Value>,
}

impl PropertySheet {
    /// By `Component.name`, where the component's name is qualified.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.sections.iter().find_map(|Section { schema, .. }| {
            schema.properties.get(schema.index_of(name.strip_prefix(&schema.qualified_name())?.strip_prefix('.')?)?)
        })
    }

    pub fn of(selection: &Selection, sim: &Sim) -> Self {
        let (world, definition) = (sim.world(), sim.catalog().definitions.actor(&selection.definition));
        // After a jump in time, the same handle may be another actor's.
        let live = selection.actor.and_then(|id| world.get(id)).filter(|live| Selection::of(live) == *selection);
        let schemas: Vec<_> = match live {
            Some(live) => live.archetype.components.iter().map(|it| (&it.schema, Some(&it.values))).collect(),
            None => definition.iter().flat_map(|it| &it.components).map(|it| (&it.schema, None)).collect(),
        };
        let sections = schemas.into_iter().map(|(schema, now)| {
            let name = schema.qualified_name();
            let defined = definition.and_then(|it| it.components.iter().find(|it| it.schema.qualified_name() == name));
            let row = |index: usize| {
                let setting = defined.map(|it| &it.values[index]);
                let (defined, source) = setting.map(|it| (it.value.clone(), it.source.clone())).unzip();
                let overridden = now.map(|now| now[index].clone()).filter(|now| Some(now) != defined.as_ref());
                Row { defined, source: source.flatten(), overridden }
            };
            Section {
                schema: schema.clone(),
                state: live.map(|live| state(sim, live, &name)).unwrap_or_default(),
                is_suspended: live.is_some_and(|live| live.actor.has_suspended(&name)),
                rows: (0..schema.properties.len()).map(row).collect(),
            }
        });
        let relatives = live.iter().flat_map(|it| it.actor.parent.iter().map(|it| &it.actor).chain(&it.children));
        Self {
            title: match (live, selection.actor) {
                (Some(live), _) => live.describe(),
                (None, Some(_)) => format!("{} (gone)", selection.definition),
                (None, None) => selection.definition.to_string(),
            },
            definition: definition.cloned(),
            facts: live.map(|live| facts(&world, live)).unwrap_or_default(),
            relatives: relatives.filter_map(|id| world.get(*id)).map(|it| (it.describe(), Selection::of(it))).collect(),
            sections: sections.collect(),
        }
    }
}

fn facts(world: &World, LiveActor { actor, id, .. }: &LiveActor) -> Vec<(String, String)> {
    let vectors = ["position", "velocity", "angles"].into_iter().filter_map(|name| match world.field(*id, name) {
        Ok(Data::Vector(it)) => Some((name.to_owned(), format!("{:.1} {:.1} {:.1}", it.x, it.y, it.z))),
        _ => None,
    });
    let owner = actor.owner.and_then(|id| world.get(id)).map(|owner| ("owner".into(), owner.describe()));
    let note = actor.note.iter().map(|note| ("doing".into(), note.to_string()));
    let tallies = actor.tallies.iter().map(|(name, count)| (format!("tally {name}"), count.to_string()));
    let modifiers = actor.modifiers.iter().map(|(figure, factors)| {
        let factors: Vec<_> = factors.iter().map(|(name, factor)| format!("×{factor} {name}")).collect();
        (format!("modifier {figure}"), factors.join(", "))
    });
    let keys = actor.entity_keys().iter().map(|(key, text)| (format!("key {key}"), abridged(text, LONGEST_FIELD)));
    vectors.chain(owner).chain(note).chain(tallies).chain(modifiers).chain(keys).take(MOST_FIELDS).collect()
}

fn state(sim: &Sim, live: &LiveActor, behaviour: &str) -> Vec<(String, String)> {
    let fields = if let Ok(Some(Data::Table(fields))) = sim.state(live.id, behaviour) { fields } else { Vec::new() };
    let fields = fields.iter().map(|(key, value)| {
        let name = if let Data::Text(name) = key { format!(".{name}") } else { format!("[{key}]") };
        (abridged(&format_args!("state{name}"), LONGEST_FIELD), abridged(value, LONGEST_FIELD))
    });
    let now = sim.world().time();
    let timers =
        live.actor.timers(behaviour).map(|(hook, due)| (format!("timer {hook}"), format!("in {:.2}s", due - now)));
    fields.take(MOST_FIELDS).chain(timers.take(MOST_FIELDS)).collect()
}

/// A place as `mod/actors/file.xml:12`, without the folders above its mod.
pub fn short_place(source: &Source, library: &Library) -> String {
    let file = source.file.replace('\\', "/");
    let within_mod = library.owner_of(&source.file).and_then(|owner| {
        let manifest = owner.manifest.source.file.replace('\\', "/");
        Some(format!("{}{}", owner.id, file.strip_prefix(&manifest[..manifest.rfind('/')?])?))
    });
    format!("{}:{}", within_mod.unwrap_or(file), source.line)
}
