//! `draw`: what a view script adds to the world, for this view alone.

use brushfire_luau::{Name, Vector, charge, options, refuse, short_text, take, take_name, take_number, take_vector};
use brushfire_physics::{Aabb, Contents, Sweep};
use brushfire_render::{Beam, Blend, Cone, Decal, Light, ModelInstance, Sprite, Trail, TrailPoint, Transform};
use brushfire_sim::natives::Particles;
use brushfire_sim::{read_color, rotation};
use glam::{Vec2, Vec3};
use mlua::{Lua, LuaString, Result, Table, Value};

use super::context::{Api, Context};
use crate::world::{Emitter, Label, Source, glow};

const MOST_POINTS: usize = 256;
const MOST_PARTICLES: f32 = 1024.0;
const LONGEST_TEXT: usize = 256;
const LARGEST_DECAL: f32 = 1024.0;
/// Seconds that a mark takes to fade at the end of its life.
const DECAL_FADE: f32 = 1.0;

/// One of a function's named options.
type Given = (&'static str, Value);
type Draw = fn(&mut Context, &Lua, &Table) -> Result<()>;

pub fn add(api: &mut Api) {
    let all: [(_, Draw); 8] = [
        ("draw.beam", beam),
        ("draw.trail", trail),
        ("draw.sprite", sprite),
        ("draw.mesh", mesh),
        ("draw.text", text),
        ("draw.light", light),
        ("draw.decal", decal),
        ("draw.particles", particles),
    ];
    for (name, draw) in all {
        api.add(name, move |context, lua, table: Table| context.spend().and_then(|()| draw(context, lua, &table)));
    }
}

fn number(lua: &Lua, given: Given, default: f32) -> Result<f32> {
    Ok(take_number(lua, given)?.map_or(default, |it| it as f32))
}

fn point(lua: &Lua, given: Given) -> Result<Vec3> {
    Ok(take::<Vector>(lua, given)?.0)
}

fn beam(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [from, to, width, color, texture, tile] =
        options(Some(table), ["from", "to", "width", "color", "texture", "tile"])?;
    context.scene.beams.push(Beam {
        material: glow(&context.assets, take_name(lua, texture)?.as_ref()),
        from: point(lua, from)?,
        to: point(lua, to)?,
        width: number(lua, width, 1.0)?,
        color: read_color(color)?,
        tile_length: take_number(lua, tile)?.map(|it| it as f32),
        time_origin: 0.0,
    });
    Ok(())
}

fn trail(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [points, width, color, texture, fade] = options(Some(table), ["points", "width", "color", "texture", "fade"])?;
    let (points, width, color, fades) =
        (take::<Table>(lua, points)?, number(lua, width, 1.0)?, read_color(color)?, take(lua, fade)?);
    let count = points.raw_len();
    if count > MOST_POINTS {
        return refuse(format!("a trail can have at most {MOST_POINTS} points"));
    }
    charge(count);
    let at = |index: usize| {
        let share = if fades { index as f32 / (count - 1).max(1) as f32 } else { 1.0 };
        Ok(TrailPoint {
            position: point(lua, ("points", points.raw_get(index + 1)?))?,
            width,
            color: color.with_w(color.w * share),
        })
    };
    let material = glow(&context.assets, take_name(lua, texture)?.as_ref());
    context.scene.trails.push(Trail { material, points: (0..count).map(at).collect::<Result<_>>()? });
    Ok(())
}

fn sprite(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [position, size, color, texture, roll] =
        options(Some(table), ["position", "size", "color", "texture", "roll"])?;
    let material = glow(&context.assets, take_name(lua, texture)?.as_ref());
    let sprite = Sprite::new(material, point(lua, position)?, Vec2::splat(number(lua, size, 4.0)?));
    context.scene.sprites.push(Sprite { color: read_color(color)?, roll: number(lua, roll, 0.0)?, ..sprite });
    Ok(())
}

fn mesh(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [mesh, position, angles, scale, color, material, params] =
        options(Some(table), ["mesh", "position", "angles", "scale", "color", "material", "params"])?;
    let transform = Transform {
        position: point(lua, position)?,
        rotation: rotation(take_vector(lua, angles)?.unwrap_or_default()),
        scale: Vec3::splat(number(lua, scale, 1.0)?),
    };
    let model = context.assets.model(&take::<Name>(lua, mesh)?);
    let params = take::<Option<Table>>(lua, params)?;
    let (material, params) =
        take_name(lua, material)?.map(|name| context.material_with(lua, &name, params)).transpose()?.unzip();
    context.scene.models.push(ModelInstance {
        tint: read_color(color)?,
        material,
        params: params.unwrap_or_default(),
        ..ModelInstance::new(model, transform)
    });
    Ok(())
}

fn text(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [text, position, size, color, through_walls] =
        options(Some(table), ["text", "position", "size", "color", "through_walls"])?;
    let text =
        short_text(&take::<LuaString>(lua, text)?, LONGEST_TEXT).or_else(|why| refuse(format!("`text`: {why}")))?;
    let label = Label {
        text: text.to_string(),
        position: point(lua, position)?,
        size: number(lua, size, 18.0)?,
        color: read_color(color)?,
    };
    let (from, to) = (context.view.camera.pose.position, label.position);
    let sight = Sweep { from, to, bounds: Aabb::POINT, mask: Contents::MASK_SOLID };
    let world = context.frame.sim.world();
    // Only the level hides it, since it is often put on the very thing that it is about.
    if take(lua, through_walls)? || !world.space().trace(&sight, &|slot| !world.is_level_geometry(slot)).is_blocked() {
        context.view.labels.push(label);
    }
    Ok(())
}

fn light(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let [position, radius, color, direction, cone, shadows] =
        options(Some(table), ["position", "radius", "color", "direction", "cone", "shadows"])?;
    if direction.1.is_nil() && !cone.1.is_nil() {
        return refuse("a light with a `cone` needs a `direction`");
    }
    let (color, width) = (read_color(color)?, number(lua, cone, 45.0)?.clamp(1.0, 180.0));
    context.scene.lights.push(Light {
        position: point(lua, position)?,
        radius: number(lua, radius, 200.0)?,
        color: color.truncate() * color.w,
        cone: take_vector(lua, direction)?.map(|it| Cone { direction: it.normalize_or(Vec3::X), width }),
        casts_shadows: take(lua, shadows)?,
    });
    Ok(())
}

fn decal(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let names = ["texture", "position", "normal", "radius", "life", "color", "roll"];
    let [texture, position, normal, radius, life, color, roll] = options(Some(table), names)?;
    let lifetime = number(lua, life, 10.0)?.max(0.0);
    context.view.decals.push(Decal {
        material: context.assets.material(&take::<Name>(lua, texture)?, Blend::Transparent),
        position: point(lua, position)?,
        normal: point(lua, normal)?.normalize_or(Vec3::Z),
        radius: number(lua, radius, 8.0)?.clamp(0.0, LARGEST_DECAL),
        roll: number(lua, roll, 0.0)?,
        color: read_color(color)?,
        lifetime,
        fade: DECAL_FADE.min(lifetime),
    });
    Ok(())
}

fn particles(context: &mut Context, lua: &Lua, table: &Table) -> Result<()> {
    let names = [
        "position",
        "direction",
        "velocity",
        "color",
        "texture",
        "mesh",
        "bounce_sound",
        "count",
        "life",
        "speed",
        "spread",
        "gravity",
        "drag",
        "size",
        "grow",
        "spin",
        "bounce",
    ];
    let [position, direction, velocity, color, texture, mesh, bounce_sound, numbers @ ..] =
        options(Some(table), names)?;
    let ([count, life, speed, spread, gravity, drag, size, grow, spin, bounce], usual) =
        (numbers, Particles::default());
    let count = number(lua, count, 1.0)?;
    if count > MOST_PARTICLES {
        return refuse(format!("a burst can have at most {MOST_PARTICLES} particles"));
    }
    let spec = Particles {
        texture: take_name(lua, texture)?,
        mesh: take_name(lua, mesh)?,
        bounce_sound: take_name(lua, bounce_sound)?,
        color: read_color(color)?,
        count: count as u32,
        life: number(lua, life, usual.life)?,
        speed: number(lua, speed, usual.speed)?,
        spread: number(lua, spread, usual.spread)?,
        gravity: number(lua, gravity, usual.gravity)?,
        drag: number(lua, drag, usual.drag)?.max(0.0),
        size: number(lua, size, usual.size)?,
        grow: number(lua, grow, usual.grow)?,
        spin: number(lua, spin, usual.spin)?,
        bounce: number(lua, bounce, usual.bounce)?.clamp(0.0, 1.0),
        ..usual
    };
    charge(10 * spec.count as usize);
    let direction = take_vector(lua, direction)?.unwrap_or_default().normalize_or(Vec3::Z);
    let velocity = take_vector(lua, velocity)?.unwrap_or_default();
    let source = Source { velocity, ..Source::new(&context.assets, &spec, point(lua, position)?, direction) };
    context.view.particle_system.emit(&mut Emitter::default(), &spec, &source, context.scene.time, 0.0);
    Ok(())
}
