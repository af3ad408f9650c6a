//! A hit as scripts see it.

use brushfire_luau::Vector;
use brushfire_physics::{Hit, SurfaceFlags};
use glam::Vec3;
use mlua::{Lua, Result, Table};

use crate::World;
use crate::world::Posture;

const SURFACES: [(&str, SurfaceFlags); 7] = [
    ("sky", SurfaceFlags::SKY),
    ("no_impact", SurfaceFlags::NO_IMPACT),
    ("no_marks", SurfaceFlags::NO_MARKS),
    ("no_damage", SurfaceFlags::NO_DAMAGE),
    ("no_steps", SurfaceFlags::NO_STEPS),
    ("metal", SurfaceFlags::METAL_STEPS),
    ("slick", SurfaceFlags::SLICK),
];

/// `way` is the direction of what hit. `past` is how the actor stood, if the hit was on it as it was earlier.
pub(crate) fn hit_table(lua: &Lua, world: &World, hit: &Hit, way: Vec3, past: Option<Posture>) -> Result<Table> {
    let table = lua.create_table_with_capacity(0, 4)?;
    for (name, _) in SURFACES.iter().filter(|(_, flag)| hit.surface.intersects(*flag)) {
        table.raw_set(*name, true)?;
    }
    table.raw_set("fraction", hit.fraction)?;
    table.raw_set("position", Vector(hit.position))?;
    table.raw_set("normal", Vector(hit.normal))?;
    if hit.start_solid {
        table.raw_set("start_solid", true)?;
    }
    if !hit.is_blocked() {
        return Ok(table);
    }
    if let Some(surface) = world.surface_name(hit) {
        table.raw_set("surface", surface)?;
    }
    if let Some(live) = hit.id.and_then(|slot| world.get(world.actor_of_collider(slot)?)) {
        let posture = past.unwrap_or_else(|| world.posture(live));
        table.raw_set("actor", live.id)?;
        table.raw_set("offset", Vector(hit.position - posture.position))?;
        table.raw_set("region", world.region_hit(live, &posture, hit.position, way).as_deref())?;
    }
    Ok(table)
}
