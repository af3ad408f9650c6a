//! Brings a world that an earlier release saved up to date.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::systems::spawning::SpawnRequest;
use crate::{Level, World};

/// Version 1 keyed all the entities of a class alike, by a digest of the whole map's. If the map is the same, its
/// actors take the keys of `entities`, and those that scripts had removed or refused stay away.
pub(super) fn rekey_entities(world: &mut World, level: &Level, entities: &[SpawnRequest]) {
    if !world.header.placed.iter().any(|key| key.starts_with("entity ")) {
        return;
    }
    let mut digest = xxhash_rust::xxh3::Xxh3::new();
    for (key, value) in level.bsp.entities.iter().flat_map(|entity| &entity.pairs) {
        digest.update(format!("{key:?}{value:?}").as_bytes());
    }
    let mut successors = FxHashMap::<_, VecDeque<Arc<str>>>::default();
    for spawn_args in entities.iter().map(|request| &request.spawn_args) {
        let (Some(keys), Some(id), Some(key)) = (&spawn_args.keys, &spawn_args.definition, &spawn_args.placement)
        else {
            continue;
        };
        let class = keys.iter().rfind(|(key, _)| key == "classname").map(|(_, class)| class.to_lowercase());
        let earlier: Arc<str> = format!("entity {:x} {} {id}", digest.digest(), class.unwrap_or_default()).into();
        if world.header.placed.contains(&earlier) {
            world.header.placed.insert(key.clone());
            successors.entry((earlier, identity(keys))).or_default().push_back(key.clone());
        }
    }
    for id in world.actors().map(|live| live.id).collect::<Vec<_>>() {
        let Some(spawn_args) = world.edit(id).map(|live| &mut live.actor.spawn_args) else { continue };
        let earlier = spawn_args.placement.clone().zip(spawn_args.keys.as_deref().map(|keys| identity(keys)));
        if let Some(key) = earlier.and_then(|it| successors.get_mut(&it)?.pop_front()) {
            spawn_args.placement = Some(key);
        }
    }
}

/// Version 1 kept `angles` as it was written.
fn identity(keys: &[(String, String)]) -> Vec<(String, String)> {
    keys.iter().filter(|(key, _)| key != "angles").cloned().collect()
}
