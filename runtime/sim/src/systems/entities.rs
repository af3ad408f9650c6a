//! Turns a map's entities into requests for actors.

use std::sync::Arc;

use brushfire_content::ActorDef;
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

/// Each request's key changes when its entity does, or any that is linked to it: linked entities keep handles to
/// each other, so they must start afresh together.
pub fn bound_entities(host: &Host, level: &Level) -> Vec<SpawnRequest> {
    let definitions = &host.catalog.definitions;
    let bound = level.bsp.entities.iter().filter_map(|it| Some((it, definitions.by_classname(it.classname()?)?)));
    let bound: Vec<(&Entity, &Arc<ActorDef>)> = bound.collect();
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
    bound.iter().enumerate().map(request).collect()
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

/// Lets scripts leave an entity out, or put another actor in its place.
pub fn offer_to_scripts(host: &Host, mut request: SpawnRequest) -> Result<Option<SpawnRequest>> {
    let lua = host.lua();
    let keys = lua.create_table_from(request.spawn_args.keys.iter().flat_map(|keys| keys.iter().cloned()))?;
    let event = lua.create_table()?;
    event.raw_set("classname", keys.raw_get::<String>("classname")?.to_lowercase())?;
    event.raw_set("definition", request.spawn_args.definition.as_deref())?;
    event.raw_set("keys", keys)?;
    if !host.notify_subscribers("map_entity", &event) {
        return Ok(None);
    }
    let name: Name = take(lua, ("definition", event.raw_get("definition")?))?;
    request.spawn_args.definition = Some(host.catalog.find(&name, None).map_err(mlua::Error::runtime)?.id.clone());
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
    let is_brush_model = entity.get("model").is_some_and(|model| model.starts_with('*'));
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
