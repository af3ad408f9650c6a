//! TrenchBroom's layers and groups.

use brushfire_formats::entities::Entity;
use rustc_hash::FxHashMap;

use super::SourceEntity;
use crate::keys::is_a;

/// TrenchBroom's "Omit from export", which reaches the layer's groups and whatever is in them.
pub fn drop_omitted_layers(sources: &mut Vec<SourceEntity>) {
    const HOLDERS: [&str; 2] = ["_tb_layer", "_tb_group"];
    let is_omitted = |keys: &Entity| keys.get("_tb_layer_omit_from_export") == Some("1");
    let (mut members, mut pending) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
    for (index, SourceEntity { keys, .. }) in sources.iter().enumerate() {
        for holder in HOLDERS.into_iter().filter_map(|key| keys.get(key)) {
            members.entry(holder).or_default().push(index);
        }
        if is_omitted(keys) && !is_a(keys, "worldspawn") {
            pending.push(index);
        }
    }
    let mut omitted = vec![false; sources.len()];
    // The default layer is `worldspawn`, and holds whatever names no other.
    if sources.iter().any(|it| is_a(&it.keys, "worldspawn") && is_omitted(&it.keys)) {
        let is_elsewhere = |keys: &Entity| {
            is_a(keys, "worldspawn")
                || keys.get("_tb_type") == Some("_tb_layer")
                || HOLDERS.iter().any(|it| keys.get(it).is_some())
        };
        pending.extend((0..sources.len()).filter(|index| !is_elsewhere(&sources[*index].keys)));
    }
    while let Some(index) = pending.pop() {
        omitted[index] = true;
        pending.extend(sources[index].keys.get("_tb_id").and_then(|id| members.remove(id)).unwrap_or_default());
    }
    let mut omitted = omitted.into_iter();
    sources.retain(|_| omitted.next() == Some(false));
    for world in sources.iter_mut().filter(|it| is_omitted(&it.keys)) {
        (world.brushes, world.patches) = Default::default();
    }
}
