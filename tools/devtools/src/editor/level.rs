//! What the level's files place, and the live actor of each.

use std::sync::Arc;

use brushfire_content::{Definitions, EntitySelector, Placement};
use brushfire_render::Transform;
use brushfire_sim::{ActorId, Level, LiveActor, Placed, Sim, World, rotation};
use rustc_hash::FxHashMap;

/// Stands for a placed actor through the reloads that its edits cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    /// An instance's actor lives through them.
    Actor(ActorId),
    /// An instance that has no actor yet, by its id.
    Instance(Arc<str>),
    /// An entity's actor starts afresh when the entity changes.
    Entity(EntitySelector),
}

/// A live actor, with what placed it.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub live: &'a LiveActor,
    pub placed: &'a Placed,
}

impl Item<'_> {
    pub fn handle(&self) -> Handle {
        match &self.placed.placement {
            Placement::Instance(_) => Handle::Actor(self.live.id),
            Placement::Entity(it) => Handle::Entity(EntitySelector::of(it.entity())),
        }
    }

    /// As its file has it, wherever the actor has gone since.
    pub fn transform(&self) -> Transform {
        let Placed { position, angles, .. } = *self.placed;
        Transform { position, rotation: rotation(angles), scale: self.live.archetype.look.scale }
    }

    /// Its origin may then be far from it, and its angle is the way that it moves.
    pub fn is_brush_model(&self) -> bool {
        matches!(self.handle(), Handle::Entity(selector) if selector.is_brush_model())
    }

    pub fn name(&self) -> Option<&str> {
        match &self.placed.placement {
            Placement::Instance(it) => it.name.as_deref(),
            Placement::Entity(it) => it.entity().get("targetname"),
        }
    }

    /// The component and the property that say what it sets off, and their value.
    pub fn target(&self) -> Option<(String, &str, Option<&str>)> {
        self.live.archetype.components.iter().find_map(|it| {
            let at = it.schema.properties.iter().position(|property| property.map_key() == "target")?;
            Some((it.schema.qualified_name(), &*it.schema.properties[at].name, it.values[at].as_text()))
        })
    }
}

/// It is worked out again only after a reload or a change of map.
#[derive(Default)]
pub struct Placements {
    definitions: Option<Arc<Definitions>>,
    level: Option<Arc<Level>>,
    map: Option<String>,
    by_key: FxHashMap<Arc<str>, Placed>,
}

impl Placements {
    /// Says whether they have changed.
    pub fn refresh(&mut self, sim: &Sim) -> bool {
        let (world, definitions) = (sim.world(), &sim.catalog().definitions);
        let is_fresh = self.definitions.as_ref().is_some_and(|known| Arc::ptr_eq(known, definitions))
            && self.level.as_ref().map(Arc::as_ptr) == world.level().map(Arc::as_ptr)
            && self.map == world.settings().map;
        if !is_fresh {
            (self.definitions, self.level) = (Some(definitions.clone()), world.level().cloned());
            self.map.clone_from(&world.settings().map);
            self.by_key = sim.placed().into_iter().map(|it| (it.key.clone(), it)).collect();
        }
        !is_fresh
    }

    /// All but the level itself, and what has been picked up.
    pub fn items<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Item<'a>> {
        let free = world.actors().filter(|it| it.actor.parent.is_none() && !world.is_level_geometry(it.id.slot));
        free.filter_map(|live| Some(Item { live, placed: self.by_key.get(live.actor.spawn_args.placement.as_ref()?)? }))
    }

    /// In the order of `handles`, which come to stand for what was found.
    pub fn resolve<'a>(&'a self, world: &'a World, handles: &mut [Handle]) -> Vec<Item<'a>> {
        let mut known = FxHashMap::default();
        for item in self.items(world).filter(|_| !handles.is_empty()) {
            known.insert(item.handle(), item);
            if let Placement::Instance(instance) = &item.placed.placement {
                known.insert(Handle::Instance(instance.actor.id.clone()), item);
            }
        }
        let find = |handle: &mut Handle| known.get(handle).copied().inspect(|item| *handle = item.handle());
        handles.iter_mut().filter_map(find).collect()
    }

    /// Of instances and entities alike.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_key.values().filter_map(|it| match &it.placement {
            Placement::Instance(it) => it.name.as_deref(),
            Placement::Entity(it) => it.entity().get("targetname"),
        })
    }
}
