//! Reads and sets the keys of entities.

use brushfire_formats::entities::Entity;
use glam::Vec3;

pub fn is_a(entity: &Entity, class: &str) -> bool {
    entity.classname().is_some_and(|name| name.eq_ignore_ascii_case(class))
}

/// As in Quake, that is any class whose name is `light`, or starts with `light_`.
pub fn is_light(entity: &Entity) -> bool {
    let class = entity.classname().unwrap_or_default();
    class.split('_').next().is_some_and(|word| word.eq_ignore_ascii_case("light"))
}

pub fn set_key(entity: &mut Entity, key: &str, value: String) {
    entity.pairs.retain(|(name, _)| name != key);
    entity.pairs.push((key.to_owned(), value));
}

/// Of the first of the keys that it has: compilers spell one thing in many ways.
pub fn number(entity: &Entity, keys: &[&str]) -> Option<f32> {
    keys.iter().find_map(|key| entity.number(key))
}

pub fn vector(entity: &Entity, keys: &[&str]) -> Option<Vec3> {
    keys.iter().find_map(|key| entity.vector(key))
}

pub fn spawnflags(entity: &Entity) -> u32 {
    entity.number("spawnflags").unwrap_or(0.0) as u32
}
