//! An actor's components with every layer merged: its definition, its map entity's keys, then what scripts set.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{ActorDef, Value};
use brushfire_formats::glb::Skeleton;
use brushfire_physics::movement::Tuning;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Catalog;
use crate::natives::{HitRegions, Look, Motion, Native, Physics, Region, Rules, Shape, Transform, native};
use crate::{Component, entity_keys};

/// Properties by name, for components by qualified name. None drops the component.
pub type Overrides = BTreeMap<String, Option<BTreeMap<String, Value>>>;

/// How to make an actor's archetype again, under whatever definitions there are by then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpawnArgs {
    pub definition: Option<Arc<str>>,
    pub keys: Option<Arc<Vec<(String, String)>>>,
    pub overrides: Overrides,
    /// What put it in the world, unless a script did. It goes when a reload takes that away.
    pub placement: Option<Arc<str>>,
    pub anchor: Option<Box<Anchor>>,
}

/// What an instance's XML last said of it. When an edit changes one of these, the live actor follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub position: Vec3,
    pub angles: Vec3,
    pub name: Option<Arc<str>>,
}

pub(crate) struct Walking {
    pub tuning: Tuning,
    pub stride: f32,
}

pub struct Archetype {
    /// None for a bare map, which no XML describes.
    pub definition: Option<Arc<ActorDef>>,
    pub components: Vec<Rc<Component>>,
    pub look: Look,
    pub physics: Option<Physics>,
    pub motion: Option<Motion>,
    pub(crate) walking: Option<Box<Walking>>,
    pub(crate) regions: Vec<Region>,
    /// Of its model, if a region follows a bone.
    pub(crate) skeleton: Option<Rc<Skeleton>>,
    pub has_view_behaviours: bool,
    /// Whether it may need a collider, which most writes to an actor can then skip.
    pub(crate) has_shape: bool,
    /// Of the components that a script has changed, which no other actor shares.
    pub(crate) overridden_bytes: usize,
}

impl Archetype {
    pub(crate) fn of(catalog: &Catalog, definition: &Arc<ActorDef>) -> Self {
        let components = definition.components.iter().filter_map(|component| {
            let index = catalog.component(&component.schema.qualified_name())?;
            let values = component.values.iter().map(|setting| setting.value.clone()).collect();
            Some(Component::new(index, &component.schema, values))
        });
        Self::new(catalog, Some(definition.clone()), components.collect())
    }

    fn new(catalog: &Catalog, definition: Option<Arc<ActorDef>>, components: Vec<Rc<Component>>) -> Self {
        let physics = native::<Physics>(&components).filter(|physics| physics.shape != Shape::None);
        let walking = physics.as_ref().filter(|physics| physics.shape == Shape::Controller).map(|physics| {
            let movement = native(&components).unwrap_or_else(|| catalog.default_movement());
            Box::new(Walking { tuning: movement.tuning(physics.bounds()), stride: movement.stride })
        });
        let look = Look::read(&components);
        let has_shape = physics.is_some() || look.terrain.is_some() || look.water.is_some();
        let motion = native(&components).filter(|_| walking.is_none());
        let regions = native::<HitRegions>(&components).map_or(Vec::new(), |it| it.regions);
        let model = look.mesh.as_ref().filter(|_| regions.iter().any(|region| region.bone.is_some()));
        Self {
            skeleton: model.and_then(|it| catalog.skeleton(it.mesh.as_ref()?, &it.clip_files)),
            has_view_behaviours: components.iter().any(|it| it.schema.is_view),
            overridden_bytes: 0,
            definition,
            look,
            physics,
            motion,
            walking,
            regions,
            has_shape,
            components,
        }
    }

    /// None if the definition is gone.
    pub(crate) fn build(catalog: &Catalog, spawn_args: &SpawnArgs) -> Option<Rc<Self>> {
        let plain = match &spawn_args.definition {
            Some(id) => catalog.archetype(id)?,
            None => Rc::new(Self::new(catalog, None, Vec::new())),
        };
        if spawn_args.keys.is_none() && spawn_args.overrides.is_empty() {
            return Some(plain);
        }
        let mut components = plain.components.clone();
        for (key, text) in spawn_args.keys.iter().flat_map(|keys| keys.iter()) {
            let owner = plain.definition.as_ref().map(|definition| definition.owner.as_str());
            if key.eq_ignore_ascii_case(entity_keys::SCALE) {
                apply_override(catalog, &mut components, Transform::NAME, Some(&BTreeMap::new()));
            }
            for component in &mut components {
                apply_key(catalog, owner, component, key, text);
            }
        }
        let mut overridden_bytes = 0;
        for (name, values) in &spawn_args.overrides {
            overridden_bytes += apply_override(catalog, &mut components, name, values.as_ref()).unwrap_or(0);
        }
        let same = components.len() == plain.components.len()
            && components.iter().zip(&plain.components).all(|(a, b)| Rc::ptr_eq(a, b));
        if same {
            return Some(plain);
        }
        Some(Rc::new(Self { overridden_bytes, ..Self::new(catalog, plain.definition.clone(), components) }))
    }

    /// The id of its definition. An instance in a world answers with the actor that it places.
    pub fn id(&self) -> Arc<str> {
        match &self.definition {
            Some(it) if it.is_instance() => it.ancestors.first().unwrap_or(&it.id).clone(),
            Some(it) => it.id.clone(),
            None => "map".into(),
        }
    }

    /// Whether it is that definition, or descends from it.
    pub fn is(&self, id: &str) -> bool {
        self.definition.as_ref().is_some_and(|it| *it.id == *id || it.ancestors.iter().any(|it| **it == *id))
    }

    /// Its component among those that [`Catalog::components`] gave for a name.
    pub fn component(&self, candidates: &[usize]) -> Option<&Rc<Component>> {
        self.components.iter().find(|component| candidates.contains(&component.index))
    }

    /// Whether its shape is a map or a brush model.
    pub fn is_bsp(&self) -> bool {
        self.physics.as_ref().is_some_and(|physics| physics.shape == Shape::Bsp)
    }

    pub(crate) fn bsp_mesh(&self) -> Option<&Arc<str>> {
        self.physics.as_ref().filter(|_| self.is_bsp())?.mesh.as_ref()
    }

    pub(crate) fn is_rigid_body(&self) -> bool {
        self.motion.is_none() && self.physics.as_ref().is_some_and(Physics::is_rigid_body)
    }

    /// Only a server moves rigid bodies.
    pub(crate) fn is_predicted(&self) -> bool {
        self.definition.as_ref().is_some_and(|it| it.is_predicted) && !self.is_rigid_body()
    }

    pub(crate) fn rules(&self) -> Option<Rules> {
        native(&self.components)
    }
}

/// A key that does not fit its property is passed over. Placing the map has warned of it.
fn apply_key(catalog: &Catalog, owner: Option<&str>, component: &mut Rc<Component>, key: &str, text: &str) {
    let schema = component.schema.clone();
    for (index, property) in schema.properties.iter().enumerate() {
        if entity_keys::answers_to(&schema, property, key, text)
            && let Ok(value) = entity_keys::read(&catalog.definitions, owner, &property.kind, key, text)
        {
            let mut values = component.values.clone();
            values[index] = value;
            *component = Component::new(component.index, &schema, values);
        }
    }
}

/// Components and properties that no longer exist, or changed their type, are passed over: saves outlive schemas.
/// Returns the bytes of the component that it made, if any.
fn apply_override(
    catalog: &Catalog,
    components: &mut Vec<Rc<Component>>,
    name: &str,
    changes: Option<&BTreeMap<String, Value>>,
) -> Option<usize> {
    let index = catalog.component(name)?;
    let Some(changes) = changes else {
        components.retain(|component| component.index != index);
        return None;
    };
    let schema = &catalog.schemas[index];
    let place = components.iter().position(|component| component.index == index);
    let mut values = match place {
        Some(place) => components[place].values.clone(),
        None => schema.properties.iter().map(|property| property.default.clone()).collect(),
    };
    for (property, value) in changes {
        if let Some(at) = schema.index_of(property).filter(|at| schema.properties[*at].kind.check(value).is_ok()) {
            values[at] = value.clone();
        }
    }
    let bytes = values.iter().map(Value::bytes).sum();
    let changed = Component::new(index, schema, values);
    match place {
        Some(place) => components[place] = changed,
        None => components.push(changed),
    }
    Some(bytes)
}
