//! Turns a map's entities into requests for actors.

use crate::catalog::SpawnArgs;
use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_content::{ActorDef, PlacedEntity, apply_layers};
use brushfire_formats::entities::Entity;
use brushfire_luau::{Name, is_sane, take};
use glam::Vec3;
use mlua::Result;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::Level;
use crate::entity_keys::{self, is_for_the_compiler};
use crate::host::Host;
use crate::systems::spawning::SpawnRequest;

/// Of an entity, once scripts have had their say.
const MOST_KEYS: usize = 1024;

/// Each request's key changes when its entity does, or any that is linked to it: linked entities keep handles to
/// each other, so they must start afresh together.
pub fn bound_entities(host: &Host, level: &Level, name: &str) -> Vec<(SpawnRequest, PlacedEntity)> {
    let definitions = &host.catalog.definitions;
    let placed = apply_layers(definitions.layers_of(name), &level.bsp.entities).0.into_iter();
    let (placed, actors): (Vec<_>, Vec<_>) =
        placed.filter_map(|it| definitions.by_classname(it.entity().classname()?).map(|actor| (it, actor))).unzip();
    let bound: Vec<(&Entity, &Arc<ActorDef>)> = placed.iter().map(PlacedEntity::entity).zip(actors).collect();
    let digests: Vec<u64> = bound.iter().map(|(entity, definition)| digest(entity, definition)).collect();
    let groups = linked_groups(bound.iter().map(|it| it.0));
    // A sum, since editors do not keep entities in order.
    let mut sums = vec![0u64; bound.len()];
    groups.iter().zip(&digests).for_each(|(group, digest)| sums[*group] = sums[*group].wrapping_add(*digest));

    let mut copies = FxHashMap::<_, usize>::default();
    let request = |(index, (entity, definition)): (usize, &(&Entity, &Arc<ActorDef>))| {
        let identity = (sums[groups[index]], digests[index]);
        let copy = copies.entry(identity).and_modify(|count| *count += 1).or_default();
        let key = format!("map {:x}.{:x}.{copy} {}", identity.0, identity.1, definition.id);
        entity_request(entity, &definition.id).placed(key)
    };
    Vec::from_iter(bound.iter().enumerate().map(request)).into_iter().zip(placed).collect()
}

/// Warns of the mistakes in the entities of the level that is being played.
pub fn report_entities(host: &Host) {
    let (world, definitions) = (host.world.borrow(), &host.catalog.definitions);
    let Some(level) = world.level().filter(|_| world.settings().entities) else { return };
    // Most maps have none, and then their sources need not be read.
    if !entity_keys::has_mistakes(definitions, &level.bsp.entities) {
        return;
    }
    let warnings = match host.catalog.library.files.map_source(&level.path) {
        Some(source) => entity_keys::check_source(definitions, &source),
        None => entity_keys::check_compiled(definitions, &level.path, &level.bsp.entities, false),
    };
    warnings.into_iter().for_each(|warning| host.report(&warning.message.clone(), warning));
}

/// Warns of what the layers of the level that is being played do to its entities in vain.
pub fn report_layers(host: &Host) {
    let (world, definitions) = (host.world.borrow(), &host.catalog.definitions);
    let Some((level, map)) = world.level().zip(world.settings().map.as_ref()) else { return };
    let name = definitions.level_name(&host.catalog.library.files, map);
    if definitions.layers_of(&name).any(|layer| !layer.entities.is_empty()) {
        let warnings = entity_keys::check_layers(definitions, &name, &level.bsp.entities);
        warnings.into_iter().for_each(|warning| host.report(&warning.message.clone(), warning));
    }
}

/// Lets scripts leave an entity out, change its keys, or put another actor in its place.
pub fn offer_to_scripts(host: &Host, mut request: SpawnRequest) -> Result<Option<SpawnRequest>> {
    let lua = host.lua();
    let keys = lua.create_table_from(request.spawn_args.keys.iter().flat_map(|keys| keys.iter().cloned()))?;
    let event = lua.create_table()?;
    event.raw_set("classname", keys.raw_get::<String>("classname")?.to_lowercase())?;
    event.raw_set("definition", request.spawn_args.definition.as_deref())?;
    event.raw_set("keys", &keys)?;
    if !host.notify_subscribers("map_entity", &event) {
        return Ok(None);
    }
    let name: Name = take(lua, ("definition", event.raw_get("definition")?))?;
    let definition = &host.catalog.find(&name, None).map_err(mlua::Error::runtime)?.id;
    let left = keys.pairs::<String, String>().take(MOST_KEYS).collect::<Result<BTreeMap<_, _>>>();
    let left = left.map_err(|_| mlua::Error::runtime("a handler of `map_entity` may set a key to text or a number"))?;
    if left != request.spawn_args.keys.iter().flat_map(|keys| keys.iter().cloned()).collect() {
        let edited = entity_request(&Entity { pairs: left.into_iter().collect(), line: 0 }, definition);
        request = SpawnRequest {
            spawn_args: SpawnArgs { placement: request.spawn_args.placement, ..edited.spawn_args },
            ..edited
        };
    }
    request.spawn_args.definition = Some(definition.clone());
    Ok(Some(request))
}

/// Of the keys that the game reads, in any order.
fn digest(entity: &Entity, definition: &ActorDef) -> u64 {
    let mut pairs: Vec<_> = entity.pairs.iter().filter(|(key, _)| !is_for_the_compiler(key, definition)).collect();
    pairs.sort_by_key(|(key, _)| key);
    let mut digest = Xxh3::new();
    for (key, value) in pairs {
        [key, "\0", value, "\0"].into_iter().for_each(|part| digest.update(part.as_bytes()));
    }
    digest.digest()
}

/// For each entity, the place of one that stands for all those which share a name or a team with it, however indirectly.
fn linked_groups<'a>(entities: impl Iterator<Item = &'a Entity>) -> Vec<usize> {
    fn root(groups: &mut [usize], mut index: usize) -> usize {
        while groups[index] != index {
            groups[index] = groups[groups[index]];
            index = groups[index];
        }
        index
    }
    let (mut groups, mut first_users) = (Vec::new(), FxHashMap::default());
    for (index, entity) in entities.enumerate() {
        groups.push(index);
        for key in ["target", "targetname", "team"] {
            let Some(name) = entity.get(key).filter(|name| !name.is_empty()) else { continue };
            let other = *first_users.entry((key == "team", name)).or_insert(index);
            let (own, other) = (root(&mut groups, index), root(&mut groups, other));
            groups[own] = other;
        }
    }
    (0..groups.len()).map(|index| root(&mut groups, index)).collect()
}

fn entity_request(entity: &Entity, definition: &Arc<str>) -> SpawnRequest {
    let vector = |key| entity.vector(key).filter(|it| is_sane(*it));
    // On a brush model, the angle is the way that it moves and not how it is turned.
    let is_brush_model = entity.brush_model().is_some();
    let angles = vector("angles").or(entity.number("angle").map(|yaw| Vec3::Y * yaw).filter(|it| is_sane(*it)));
    let mut request = SpawnRequest::of(definition);
    // A script reads a brush model's `angles` for itself, and need not know about commas.
    let tidy = |(key, value): &(String, String)| {
        let has_commas = key == "angles" && value.contains(',');
        let angles = if has_commas { entity.vector(key) } else { None };
        (key.to_lowercase(), angles.map_or_else(|| value.clone(), |Vec3 { x, y, z }| format!("{x} {y} {z}")))
    };
    request.spawn_args.keys = Some(Arc::new(entity.pairs.iter().map(tidy).collect()));
    SpawnRequest {
        position: Some(vector("origin").unwrap_or_default()),
        angles: angles.filter(|_| !is_brush_model),
        name: entity.get("targetname").map(Arc::from),
        ..request
    }
}
