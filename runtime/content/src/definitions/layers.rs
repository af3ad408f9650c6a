//! A `<Layer>` dresses a map or a world, whoever made it: it adds actors, and changes or removes what is there.

use std::sync::Arc;

use brushfire_formats::entities::Entity;
use brushfire_formats::numbers;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Instance;
use crate::xml::{Element, Report};
use crate::{Diagnostic, Kind, Severity, Source};

#[derive(Clone, Debug)]
pub struct LayerDef {
    /// As [`super::Definitions::level_name`] gives it.
    pub map: String,
    pub owner: String,
    pub instances: Vec<Instance>,
    pub entities: Vec<EntityChange>,
    pub source: Source,
}

/// Tells an entity from the others of its map. It goes by the map's own keys, so no layer can break another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntitySelector {
    pub classname: String,
    /// A brush model such as `*3`, or else an origin.
    pub place: String,
}

impl EntitySelector {
    pub fn of(entity: &Entity) -> Self {
        let model = entity.brush_model();
        Self::new(entity.classname().unwrap_or_default(), model, entity.vector("origin"))
    }

    fn new(classname: &str, model: Option<&str>, origin: Option<Vec3>) -> Self {
        // The sum makes `-0` into `0`.
        let Vec3 { x, y, z } = origin.unwrap_or_default() + Vec3::ZERO;
        Self { classname: classname.to_lowercase(), place: model.map_or_else(|| format!("{x} {y} {z}"), str::to_owned) }
    }

    pub fn is_brush_model(&self) -> bool {
        self.place.starts_with('*')
    }

    pub(crate) fn read(element: &Element) -> Self {
        let origin = element.get("origin").and_then(|text| origin(text).ok());
        Self::new(element.get("classname").unwrap_or_default(), element.get("model"), origin)
    }
}

fn origin(text: &str) -> Result<Vec3, String> {
    numbers::numbers(text, 3..=3)
        .map(|parts| DVec3::from_slice(&parts).as_vec3())
        .map_err(|_| Kind::Vector.mismatch(text))
}

#[derive(Clone, Debug)]
pub struct EntityChange {
    pub action: EntityAction,
    pub keys: Vec<(String, String)>,
    pub source: Source,
}

#[derive(Clone, Debug, Hash)]
pub enum EntityAction {
    Add,
    Change(EntitySelector),
    Remove(EntitySelector),
}

impl EntityChange {
    pub(super) const ELEMENTS: [&str; 3] = ["AddEntity", "ChangeEntity", "RemoveEntity"];

    pub(super) fn read(element: &Element, report: &mut Report) -> Self {
        let action = if &*element.name == "AddEntity" {
            report.allow_only(element, &[]);
            EntityAction::Add
        } else {
            report.allow_only(element, &["classname", "origin", "model"]);
            report.required(element, "classname", |_| Ok(()));
            report.optional(element, "origin", origin);
            let action = if &*element.name == "ChangeEntity" { EntityAction::Change } else { EntityAction::Remove };
            action(EntitySelector::read(element))
        };
        let mut keys = Vec::new();
        for child in &element.children {
            if matches!(action, EntityAction::Remove(_)) {
                report.error(child.at, "an entity that is being removed takes no keys");
            } else if &*child.name != "Key" {
                report.unknown_element(child, "here", &["Key"]);
            } else {
                report.allow_only(child, &["name", "value"]);
                let name = report.required(child, "name", |name| Ok(name.to_lowercase()));
                keys.extend(name.zip(report.required(child, "value", |value| Ok(value.to_owned()))));
            }
        }
        if matches!(action, EntityAction::Add) && keys.iter().all(|(key, _)| key != "classname") {
            report.error(element.at, "a new entity needs a `<Key name=\"classname\" value=\"…\"/>`");
        }
        Self { action, keys, source: report.document.source(element.at) }
    }
}

/// An entity of a map, under the map's layers.
#[derive(Clone, Debug)]
pub struct PlacedEntity {
    /// As the map has it, or the layer that adds it.
    pub original: Entity,
    pub origin: EntityOrigin,
    changed: Option<Entity>,
    /// The keys that layers have changed, and where.
    sources: FxHashMap<String, Source>,
}

#[derive(Clone, Debug)]
pub enum EntityOrigin {
    /// With its position among the map's entities.
    Map(usize),
    Layer(Source),
}

impl PlacedEntity {
    pub fn entity(&self) -> &Entity {
        self.changed.as_ref().unwrap_or(&self.original)
    }

    pub fn is_changed(&self) -> bool {
        self.changed.is_some()
    }

    /// Where a layer sets the key. `None` if it is the map's own.
    pub fn source_of(&self, key: &str) -> Option<&Source> {
        let added_at = if let EntityOrigin::Layer(source) = &self.origin { Some(source) } else { None };
        self.sources.get(key).or(added_at)
    }

    /// An empty value takes its key away.
    fn set_keys(&mut self, keys: &[(String, String)], source: &Source) {
        let pairs = &mut self.changed.get_or_insert_with(|| self.original.clone()).pairs;
        let last: FxHashMap<_, _> = keys.iter().enumerate().map(|(place, (key, _))| (key, place)).collect();
        pairs.retain(|(key, _)| !last.contains_key(key));
        let counted = keys.iter().enumerate().filter(|(place, (key, value))| last[key] == *place && !value.is_empty());
        pairs.extend(counted.map(|(_, pair)| pair.clone()));
        self.sources.extend(keys.iter().map(|(key, _)| (key.clone(), source.clone())));
    }
}

/// A map's entities after its layers, and a warning for each change that found none.
pub fn apply_layers<'a>(
    layers: impl IntoIterator<Item = &'a LayerDef>,
    entities: &[Entity],
) -> (Vec<PlacedEntity>, Vec<Diagnostic>) {
    let placed =
        |original, origin| Some(PlacedEntity { original, origin, changed: None, sources: FxHashMap::default() });
    let mut all = Vec::from_iter(entities.iter().enumerate().map(|(at, it)| placed(it.clone(), EntityOrigin::Map(at))));
    let (mut index, mut indexed, mut warnings) = (FxHashMap::<_, Vec<usize>>::default(), 0, Vec::new());
    for EntityChange { action, keys, source } in layers.into_iter().flat_map(|layer| &layer.entities) {
        let (EntityAction::Change(selector) | EntityAction::Remove(selector)) = action else {
            all.push(placed(Entity { pairs: keys.clone(), line: source.line }, EntityOrigin::Layer(source.clone())));
            continue;
        };
        for (at, it) in all.iter().enumerate().skip(std::mem::replace(&mut indexed, all.len())) {
            it.iter().for_each(|it| index.entry(EntitySelector::of(&it.original)).or_default().push(at));
        }
        let Some(found) = index.get(selector) else {
            let EntitySelector { classname, place } = selector;
            let message = format!("the map has no `{classname}` at `{place}`, so this does nothing");
            warnings.push(Diagnostic::new(Severity::Warning, source, message));
            continue;
        };
        for &at in found {
            match (&mut all[at], action) {
                (Some(it), EntityAction::Change(_)) => it.set_keys(keys, source),
                (gone, _) => *gone = None,
            }
        }
    }
    (all.into_iter().flatten().collect(), warnings)
}

/// What puts an actor in a level.
#[derive(Clone, Debug)]
pub enum Placement {
    Instance(Instance),
    Entity(Arc<PlacedEntity>),
}
