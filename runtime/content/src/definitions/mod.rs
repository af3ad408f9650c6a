//! Actor XML, resolved against the schemas: every actor with every value, and where each was set.

mod assets;
pub(crate) mod bind;
mod defaults;
mod documents;
pub(crate) mod layers;
mod merge;
mod names;
mod parse;
mod resolve;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

pub use self::assets::AssetUse;
pub use self::layers::{EntitySelector, LayerDef, PlacedEntity, Placement, apply_layers};
use self::names::NameResolver;
use crate::files::names::{has_extension, split_extension};
use crate::{ComponentSchema, Diagnostic, Kind, Library, Source, Value};

/// A value, and where it was set.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub value: Value,
    /// `None` for the default.
    pub source: Option<Source>,
}

/// An actor that inherits one unchanged shares its parent's.
#[derive(Debug)]
pub struct ComponentDef {
    pub schema: Arc<ComponentSchema>,
    /// One for each of the schema's properties.
    pub values: Vec<Setting>,
    fingerprint: u64,
}

impl ComponentDef {
    fn new(schema: Arc<ComponentSchema>, values: Vec<Setting>) -> Self {
        let mut hasher = Xxh3Default::new();
        (&schema.owner, &schema.name).hash(&mut hasher);
        values.iter().for_each(|setting| hash_value(&setting.value, &mut hasher));
        Self { schema, values, fingerprint: hasher.finish() }
    }

    pub fn get(&self, property: &str) -> Option<&Setting> {
        self.values.get(self.schema.index_of(property)?)
    }
}

#[derive(Clone, Debug)]
pub struct ActorDef {
    pub id: Arc<str>,
    /// The id of the mod that defines it.
    pub owner: String,
    /// The `type` attribute, which is inherited.
    pub tag: Option<String>,
    /// It exists only to be extended. Not inherited.
    pub is_abstract: bool,
    /// A predicted hook that spawns it gets a live actor at once. Inherited.
    pub is_predicted: bool,
    /// The classes of map entity that it stands for, in lower case. Not inherited.
    pub classnames: Vec<String>,
    /// Its parent, then that one's, and so on.
    pub ancestors: Vec<Arc<str>>,
    /// In order of first mention.
    pub components: Vec<Arc<ComponentDef>>,
    pub source: Source,
}

impl ActorDef {
    /// Whether a world's file defines it, as one of the actors that it places.
    pub fn is_instance(&self) -> bool {
        self.id.contains('#')
    }

    /// The same for two actors with the same components and values, whatever their ids. View scripts do not count.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint_without("")
    }

    /// The same, without the component of this name.
    pub fn fingerprint_without(&self, name: &str) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.hash_components(&mut hasher, name);
        hasher.finish()
    }

    fn hash_components(&self, hasher: &mut impl Hasher, except: &str) {
        for component in self.components.iter().filter(|it| !it.schema.is_view && it.schema.name != except) {
            component.fingerprint.hash(hasher);
        }
    }

    /// The first component with this name, bare or qualified.
    pub fn component(&self, name: &str) -> Option<&ComponentDef> {
        let (owner, name) = name.rsplit_once('.').map_or((None, name), |(owner, name)| (Some(owner), name));
        let is_it =
            |schema: &ComponentSchema| schema.name == name && (owner.is_none() || schema.owner.as_deref() == owner);
        self.components.iter().map(Arc::as_ref).find(|component| is_it(&component.schema))
    }
}

#[derive(Clone, Debug)]
pub struct WorldDef {
    /// The path under `maps/` without `.xml`, in lower case.
    pub name: String,
    pub title: String,
    pub owner: String,
    pub instances: Vec<Instance>,
    pub source: Source,
}

/// An actor placed in a world or a layer.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Merged. Its first ancestor is the placed actor. Its id is `mod:maps/world#` and then its name or, for want of
    /// one, what it places and where; so other instances can come and go without changing it.
    pub actor: Arc<ActorDef>,
    pub name: Option<String>,
    /// A layer has changed it.
    pub is_changed: bool,
}

pub struct Definitions {
    names: NameResolver,
    /// In load order, then by id.
    actors: Vec<Arc<ActorDef>>,
    /// Actors and instances.
    by_id: FxHashMap<Arc<str>, Arc<ActorDef>>,
    by_classname: FxHashMap<String, Arc<ActorDef>>,
    /// In load order.
    worlds: Vec<WorldDef>,
    /// In load order.
    layers: Vec<LayerDef>,
    fingerprint: OnceLock<u64>,
}

impl Definitions {
    /// Resolves all the XML in `library`, reporting every mistake but missing assets and what the scan found.
    /// After an error the definitions are still whole enough to inspect.
    pub fn resolve(library: &Library, schemas: &[Arc<ComponentSchema>]) -> (Self, Vec<Diagnostic>) {
        crate::workers::run(|| resolve::resolve(library, schemas))
    }

    /// In load order, then by id.
    pub fn actors(&self) -> impl Iterator<Item = &Arc<ActorDef>> {
        self.actors.iter()
    }

    /// The actor or world instance with exactly this id.
    pub fn actor(&self, id: &str) -> Option<&Arc<ActorDef>> {
        self.by_id.get(id)
    }

    /// The actor that `from_mod` means by `name`. With no mod, as at the console, all are in reach.
    pub fn find_actor(&self, name: &str, from_mod: Option<&str>) -> Result<&Arc<ActorDef>, String> {
        if let Some(instance) = self.by_id.get(name).filter(|_| name.contains('#')) {
            return Ok(instance);
        }
        let id = self.names.actor(name, self.names.referrer(from_mod)).map_err(|error| error.message)?;
        self.by_id
            .get(id)
            .ok_or_else(|| format!("`{id}` is not in play: it has an error, or extends an absent mod's actor"))
    }

    /// The component that `from_mod` means by `name`.
    pub fn find_schema(&self, name: &str, from_mod: Option<&str>) -> Result<&Arc<ComponentSchema>, String> {
        let index = self.names.schema(name, self.names.referrer(from_mod)).map_err(|error| error.message)?;
        Ok(&self.names.schemas[index])
    }

    /// The schemas that these definitions were resolved against.
    pub fn schemas(&self) -> &[Arc<ComponentSchema>] {
        &self.names.schemas
    }

    /// The actor for map entities of a class. The last mod's wins.
    pub fn by_classname(&self, classname: &str) -> Option<&Arc<ActorDef>> {
        self.by_classname.get(classname).or_else(|| self.by_classname.get(&classname.to_ascii_lowercase()))
    }

    /// The last mod's world of this name; `mod:name` picks a mod.
    pub fn world(&self, name: &str) -> Option<&WorldDef> {
        let (owner, name) = names::split_id(name, "maps/")?;
        let named = self.worlds.iter().filter(|world| world.name == name);
        named.rev().find(|world| owner.as_ref().is_none_or(|owner| *owner == world.owner))
    }

    pub fn worlds(&self) -> impl Iterator<Item = &WorldDef> {
        self.worlds.iter()
    }

    pub fn layers(&self) -> impl Iterator<Item = &LayerDef> {
        self.layers.iter()
    }

    /// The world that a match's `map` means, which may be the path of its file.
    pub fn played_world(&self, map: &str) -> Option<&WorldDef> {
        let is_path = has_extension(map, &["xml"]);
        self.world(if is_path { Path::new(map).file_stem()?.to_str()? } else { map })
    }

    /// What layers call the world or map that a match's `map` means: its path under `maps/`, or else its file's name.
    pub fn level_name(&self, files: &crate::Files, map: &str) -> String {
        if let Some(world) = self.played_world(map) {
            return world.name.clone();
        }
        let path = crate::fold_name(files.find_map(map).as_deref().unwrap_or(map).replace('\\', "/"));
        let name = path.strip_prefix("maps/").or(path.rsplit('/').next()).unwrap_or_default();
        split_extension(name).0.to_owned()
    }

    pub fn layers_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a LayerDef> + Clone {
        self.layers.iter().filter(move |layer| layer.map == name)
    }

    /// Of all worlds and layers.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.worlds.iter().flat_map(|it| &it.instances).chain(self.layers.iter().flat_map(|it| &it.instances))
    }

    /// The names of all worlds and maps, sorted.
    pub fn map_names(&self, files: &crate::Files) -> Vec<String> {
        let mut names = files.map_names();
        names.extend(self.worlds.iter().map(|world| world.name.clone()));
        names.sort();
        names.dedup();
        names
    }

    /// Reads `text` as XML would in `from_mod`.
    pub fn parse_value(&self, kind: &Kind, text: &str, from_mod: Option<&str>) -> Result<Value, String> {
        self.names.parse(kind, text, self.names.referrer(from_mod))
    }

    /// Changes when a resolved value does, but not when it only moves to another line.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = Xxh3Default::new();
            for actor in self.all_actors() {
                (&actor.id, &actor.tag, actor.is_abstract, &actor.classnames, &actor.ancestors).hash(&mut hasher);
                actor.hash_components(&mut hasher, "");
            }
            self.worlds.iter().for_each(|world| (&world.name, &world.title).hash(&mut hasher));
            self.instances().for_each(|instance| instance.name.hash(&mut hasher));
            for layer in &self.layers {
                layer.map.hash(&mut hasher);
                layer.entities.iter().for_each(|change| (&change.action, &change.keys).hash(&mut hasher));
            }
            hasher.finish()
        })
    }

    /// Actors, then instances.
    pub fn all_actors(&self) -> impl Iterator<Item = &Arc<ActorDef>> {
        self.actors.iter().chain(self.instances().map(|instance| &instance.actor))
    }
}

fn hash_value(value: &Value, hasher: &mut impl Hasher) {
    std::mem::discriminant(value).hash(hasher);
    match value {
        Value::None => {}
        Value::Bool(value) => value.hash(hasher),
        Value::Number(value) => value.to_bits().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        Value::Vector(vector) => vector.to_array().map(f32::to_bits).hash(hasher),
        Value::Color(color) => color.to_array().map(f32::to_bits).hash(hasher),
        Value::List(items) => {
            items.len().hash(hasher);
            items.iter().for_each(|item| hash_value(item, hasher));
        }
        Value::Record(fields) => fields.iter().for_each(|(name, value)| {
            name.hash(hasher);
            hash_value(value, hasher);
        }),
    }
}
