//! What a source's keys ask of the light, as q3map2, ericw-tools and Half-Life's tools each read them.
//!
//! All light is brought to the units of a lightmap, where 64 shows a texture as it was painted.

use brushfire_formats::entities::Entity;
use brushfire_formats::numbers;
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::dialect::Dialect;
use crate::job::Problem;
use crate::keys::{is_a, is_light, number, set_key, spawnflags, vector};
use crate::material::{Sun, hue};

const MOST_GROUPS: usize = 1024;
/// The radius of a point light, which is what softens its shadows.
const BULB: f32 = 10.0;
/// Quake's lightmaps show a texture as it was painted at 128.
const QUAKE_UNIT: f32 = 0.5;
const STRONGEST: f32 = 1e7;

/// How a light's share of a texel is combined with the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    /// Into [`Lights::groups`], if it can flicker or be switched.
    pub group: Option<usize>,
    /// Corners darken it.
    pub takes_dirt: bool,
    /// It raises what is darker to its own level, rather than add.
    pub is_minimum: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Falloff {
    /// Quake III's: one over the distance squared.
    InverseSquare,
    /// Quake III's other: it loses this much for each unit, after the angle has counted.
    Fade(f32),
    /// Quake's, by the key `delay`. Distances are multiplied by `rate`.
    Quake { formula: u32, rate: f32 },
}

#[derive(Clone, Copy, Debug)]
pub enum Cone {
    /// It widens by this much for each unit along the axis.
    Circle { axis: Vec3, widening: f32 },
    /// The cosines of the angles from the axis at which it starts to fade, and is gone.
    Angles { axis: Vec3, inner: f32, outer: f32 },
}

#[derive(Clone, Debug)]
pub struct PointLight {
    pub position: Vec3,
    /// Multiplies `power`. It is negative for a light that darkens.
    pub color: Vec3,
    pub power: f32,
    pub falloff: Falloff,
    /// How much the angle at which light meets a surface counts, from 0 to 1.
    pub angle_scale: f32,
    pub cone: Option<Cone>,
    pub bulb: f32,
    pub layer: Layer,
    /// It is not where it stands, but is copied over the faces that have this texture, this far off them.
    pub template_for: Option<(String, f32)>,
}

/// Ambient occlusion.
#[derive(Clone, Copy, Debug)]
pub struct Dirt {
    pub depth: f32,
    pub scale: f32,
    pub gain: f32,
    /// Whether it darkens the light from the sky and the bounce, and the least light.
    pub on_indirect: bool,
    pub on_floor: bool,
}

#[derive(Debug)]
pub struct Lights {
    pub points: Vec<PointLight>,
    pub suns: Vec<(Sun, Layer)>,
    /// The names of the lights that change together, and whether they start on.
    pub groups: Vec<(String, bool)>,
    /// From the sky above the horizon, and from that below it.
    pub domes: [Vec3; 2],
    /// The light that is added everywhere, and the least that is allowed.
    pub ambient: Vec3,
    pub floor: Vec3,
    pub dirt: Dirt,
    /// How much light bounces, and how much of a texture's own colour counts in that.
    pub bounce: f32,
    pub bounce_color: f32,
    /// As under q3map2's `-fast`, what glows gives nothing where it would give little.
    pub is_fast: bool,
    pub gamma: f32,
}

/// The least light on an entity's surfaces.
pub fn least_light(entity: &Entity, dialect: Dialect, world: &Entity) -> Vec3 {
    if dialect == Dialect::Quake3 {
        let level = entity.number("_minlight").unwrap_or(0.0);
        return hue(entity.vector("_color").unwrap_or(Vec3::ONE)) * level.clamp(0.0, 255.0);
    }
    let level = entity.number("_minlight").or(entity.number("light").filter(|_| is_a(entity, "worldspawn")));
    // Half-Life counts from 0 to 1.
    let level = level.unwrap_or(0.0) * if dialect == Dialect::HalfLife { 255.0 } else { 1.0 };
    color(entity, &["_minlight_color", "_mincolor"]) * (level * quake_unit(world)).clamp(0.0, 255.0)
}

fn quake_unit(world: &Entity) -> f32 {
    QUAKE_UNIT * world.number("_range").unwrap_or(0.5).clamp(0.0, 100.0)
}

/// From 0 to 1, or from 0 to 255.
fn color(entity: &Entity, keys: &[&str]) -> Vec3 {
    let color = vector(entity, keys).filter(|it| it.max_element() > 0.0).unwrap_or(Vec3::ONE);
    (if color.max_element() > 1.0 { color / 255.0 } else { color }).clamp(Vec3::ZERO, Vec3::splat(16.0))
}

/// Of a yaw and a pitch in degrees. A positive pitch is up.
fn heading(yaw: f32, pitch: f32) -> Vec3 {
    let ((y, x), (z, level)) = (yaw.to_radians().sin_cos(), pitch.to_radians().sin_cos());
    Vec3::new(x * level, y * level, z)
}

/// 1 or -1 decides, and anything else leaves it to `usual`.
fn switch(entity: &Entity, key: &str, usual: bool) -> bool {
    entity.number(key).filter(|&it| it != 0.0).map_or(usual, |it| it > 0.0)
}

impl Lights {
    /// `entities` starts with `worldspawn`. Plain lights are taken out, and a `light_group` is added for each set
    /// of lights that the game can switch or flicker.
    pub fn take(entities: &mut Vec<Entity>, dialect: Dialect, warnings: &mut Vec<Problem>) -> Self {
        // Of two entities with one name, the first is meant.
        let named =
            entities.iter().rev().filter_map(|it| Some((it.get("targetname")?.to_owned(), it.vector("origin")?)));
        let (places, world) = (named.collect(), entities[0].clone());
        let lights = Self::of_world(&world, dialect);
        let mut reader = LightReader { lights, world: &world, dialect, places, controls: Vec::new(), warnings };
        entities.iter().filter(|entity| is_light(entity)).for_each(|entity| reader.add(entity));
        entities.retain(|entity| !is_a(entity, "light") || switch(&world, "_keeplights", false));
        entities.append(&mut reader.controls);
        reader.lights
    }

    fn of_world(world: &Entity, dialect: Dialect) -> Self {
        let within = |key, usual: f32, most: f32| world.number(key).map_or(usual, |it| it.clamp(0.0, most));
        let has_dirt = switch(world, "_dirt", false) || switch(world, "_dirty", false);
        let light = |keys: &[&str], colors: &[&str]| {
            color(world, colors) * number(world, keys).unwrap_or(0.0).clamp(0.0, STRONGEST) * quake_unit(world)
        };
        let angles = vector(world, &["_sunlight_mangle", "_sun_mangle", "_sun_angle"]).unwrap_or(Vec3::Y * -90.0);
        let sun = Sun {
            light: light(&["_sunlight", "_sun_light"], &["_sunlight_color", "_sun_color"]),
            toward: -heading(angles.x, angles.y),
            spread: within("_sunlight_penumbra", 0.0, 45.0).to_radians(),
            angle_scale: within("_anglescale", 0.5, 1.0),
        };
        let layer = Layer { takes_dirt: switch(world, "_sunlight_dirt", has_dirt), ..Layer::default() };
        let ambient = number(world, &["_ambient", "ambient"]).unwrap_or(0.0).clamp(0.0, 255.0);
        let is_quake = dialect == Dialect::Quake;
        // Quake's tools bounce by a switch on their command line, which a key about bouncing gives away.
        let bounces = !is_quake || world.pairs.iter().any(|(key, _)| key.starts_with("_bounce"));
        Self {
            is_fast: switch(world, "_fast", false),
            points: Vec::new(),
            suns: Vec::from_iter((sun.light != Vec3::ZERO).then_some((sun, layer))),
            groups: Vec::new(),
            domes: [
                light(&["_sunlight2"], &["_sunlight2_color", "_sunlight_color2"]),
                light(&["_sunlight3"], &["_sunlight3_color", "_sunlight_color3"]),
            ],
            ambient: hue(world.vector("_color").unwrap_or(Vec3::ONE)) * ambient,
            floor: least_light(world, dialect, world),
            dirt: Dirt {
                depth: within("_dirtdepth", 128.0, 4096.0).max(1.0),
                scale: within("_dirtscale", 1.0, 100.0),
                gain: within("_dirtgain", 1.0, 100.0).max(0.01),
                on_indirect: switch(world, "_sunlight2_dirt", has_dirt),
                on_floor: switch(world, "_minlight_dirt", has_dirt),
            },
            bounce: if within("_bounce", f32::from(bounces), 1.0) > 0.0 {
                within("_bouncescale", 1.0, 16.0)
            } else {
                0.0
            },
            bounce_color: within("_bouncecolorscale", f32::from(!is_quake), 1.0),
            gamma: within("_gamma", if dialect == Dialect::HalfLife { 1.0 / 0.55 } else { 1.0 }, 4.0).max(0.25),
        }
    }
}

struct LightReader<'a> {
    lights: Lights,
    world: &'a Entity,
    dialect: Dialect,
    /// By `targetname`.
    places: FxHashMap<String, Vec3>,
    /// A `light_group` for each group.
    controls: Vec<Entity>,
    warnings: &'a mut Vec<Problem>,
}

impl LightReader<'_> {
    fn add(&mut self, entity: &Entity) {
        let Some(position) = entity.vector("origin").filter(|_| !switch(entity, "_nostaticlight", false)) else {
            return;
        };
        let has_quake_keys =
            ["delay", "wait", "mangle", "_sun", "_sunlight2"].iter().any(|key| entity.get(key).is_some());
        let dialect = match self.dialect {
            // Other classes that start with `light_` are a mod's own here.
            Dialect::Quake3 if !is_a(entity, "light") => return,
            Dialect::Quake3 if has_quake_keys => Dialect::Quake,
            dialect => dialect,
        };
        let group = self.group(entity, dialect);
        let takes_dirt = switch(entity, "_dirt", switch(self.world, "_dirt", false));
        let (layer, aim) = (Layer { group, takes_dirt, is_minimum: false }, self.aim(entity, position));
        let bulb = entity.number("_deviance").filter(|&it| it > 0.0).unwrap_or(BULB);
        let (color, falloff, angle_scale) = (Vec3::ONE, Falloff::InverseSquare, 1.0);
        let plain = PointLight {
            position,
            color,
            power: 0.0,
            falloff,
            angle_scale,
            cone: None,
            bulb,
            layer,
            template_for: None,
        };
        let light = match dialect {
            Dialect::Quake3 => Some(quake3_light(entity, aim, plain)),
            Dialect::Quake => self.quake_light(entity, aim, plain),
            Dialect::HalfLife => self.half_life_light(entity, aim, plain),
        };
        let signed = |it: PointLight| PointLight {
            color: it.color * it.power.signum(),
            power: it.power.abs().min(STRONGEST),
            ..it
        };
        self.lights.points.extend(light.map(signed));
    }

    fn group(&mut self, entity: &Entity, dialect: Dialect) -> Option<usize> {
        let given = |key| entity.get(key).filter(|text| !text.is_empty());
        let style =
            entity.number("style").filter(|style| (1.0..32.0).contains(style)).map(|style| format!("style {style}"));
        let parts = [given("targetname"), given("pattern").or(style.as_deref())];
        let is_off = parts[0].is_some() && spawnflags(entity) & if dialect == Dialect::Quake3 { 16 } else { 1 } != 0;
        let name = Vec::from_iter(parts.into_iter().flatten().chain(is_off.then_some("off"))).join(", ");
        let groups = &mut self.lights.groups;
        let known = groups.iter().position(|(known, _)| *known == name);
        if name.is_empty() || known.is_some() {
            return known;
        } else if groups.len() == MOST_GROUPS {
            let message = format!("a map has at most {MOST_GROUPS} groups of lights that change, so this one stays on");
            self.warnings.push(Problem::new(entity.line, message));
            return None;
        }
        let mut control = entity.clone();
        control.pairs.retain(|(key, _)| ["origin", "targetname", "style", "pattern"].contains(&&**key));
        for (key, value) in
            [("classname", "light_group"), ("group", &name), ("starts_on", if is_off { "0" } else { "1" })]
        {
            set_key(&mut control, key, value.into());
        }
        self.controls.push(control);
        groups.push((name, !is_off));
        Some(groups.len() - 1)
    }

    /// From the light to its `target`.
    fn aim(&mut self, entity: &Entity, position: Vec3) -> Option<Vec3> {
        let name = entity.get("target").filter(|name| !name.is_empty())?;
        let target = self.places.get(name);
        if target.is_none() {
            self.warnings
                .push(Problem::new(entity.line, format!("no entity is named `{name}`, so this is no spotlight")));
        }
        Some(target? - position).filter(|aim| aim.length() > 1e-3)
    }

    fn quake_light(&mut self, entity: &Entity, aim: Option<Vec3>, plain: PointLight) -> Option<PointLight> {
        let (tint, power) = tint_and_power(entity);
        let tint = if entity.get("_color").is_some() { color(entity, &["_color"]) } else { tint };
        let (color, power) = (tint * quake_unit(self.world), power.filter(|&it| it != 0.0).unwrap_or(300.0));
        let axis = aim.map(Vec3::normalize).or(entity.vector("mangle").map(|it| heading(it.x, it.y)));
        let angle_scale = [entity, self.world].into_iter().find_map(|it| number(it, &["_anglescale", "_anglesense"]));
        let angle_scale = angle_scale.filter(|it| (0.0..=1.0).contains(it)).unwrap_or(0.5);
        if let Some(dome) = ["_sunlight2", "_sunlight3"].iter().position(|key| switch(entity, key, false)) {
            self.lights.domes[dome] += color * power.clamp(0.0, STRONGEST);
            return None;
        } else if switch(entity, "_sun", false) {
            let spread = number(entity, &["_deviance", "deviance"]).unwrap_or(0.0).clamp(0.0, 45.0).to_radians();
            let (light, toward) = (color * power.clamp(0.0, STRONGEST), -axis.unwrap_or(Vec3::NEG_Z));
            self.lights.suns.push((Sun { light, toward, spread, angle_scale }, plain.layer));
            return None;
        }
        let positive = |entity: &Entity, key| entity.number(key).filter(|&it| it > 0.0);
        let formula = entity.number("delay").unwrap_or(0.0) as u32;
        let rate = match positive(entity, "_falloff").filter(|_| formula == 0) {
            Some(reach) => power.abs() / reach,
            None => positive(entity, "wait").unwrap_or(1.0) * positive(self.world, "_dist").unwrap_or(1.0),
        };
        let width = positive(entity, "angle").unwrap_or(40.0);
        let soft_width = positive(entity, "_softangle").filter(|&it| it < width).unwrap_or(width);
        let [inner, outer] = [soft_width, width].map(|degrees| (degrees / 2.0).to_radians().cos());
        let texture =
            entity.get("_surface").map(|name| format!("textures/{}", name.replace('*', "#").to_ascii_lowercase()));
        Some(PointLight {
            color,
            power,
            falloff: Falloff::Quake { formula, rate: rate.clamp(1e-4, 1e4) },
            angle_scale: if formula == 4 { 0.0 } else { angle_scale },
            cone: axis.map(|axis| Cone::Angles { axis, inner, outer }),
            layer: Layer { is_minimum: formula == 4 && plain.layer.group.is_none(), ..plain.layer },
            template_for: texture.map(|name| (name, entity.number("_surface_offset").unwrap_or(2.0))),
            ..plain
        })
    }

    fn half_life_light(&mut self, entity: &Entity, aim: Option<Vec3>, plain: PointLight) -> Option<PointLight> {
        let (color, power) = tint_and_power(entity);
        let (angles, power) = (entity.vector("angles").unwrap_or_default(), power.unwrap_or(200.0).clamp(0.0, 1e4));
        let pitch = entity.number("pitch").filter(|&it| it != 0.0).unwrap_or(angles.x);
        let axis = aim.map_or(heading(entity.number("angle").unwrap_or(angles.y), pitch), Vec3::normalize);
        if is_a(entity, "light_environment") {
            let light = color * power * QUAKE_UNIT;
            self.lights.suns.push((Sun { light, toward: -axis, spread: 0.0, angle_scale: 1.0 }, plain.layer));
            self.lights.domes[0] += light / 4.0;
            return None;
        }
        let [inner, outer] = ["_cone", "_cone2"].map(|key| entity.number(key).unwrap_or(10.0).to_radians().cos());
        let cone = (is_a(entity, "light_spot") || aim.is_some()).then_some(Cone::Angles {
            axis,
            inner,
            outer: outer.min(inner),
        });
        // Its tools square the brightness once more, so a light's reach grows faster than its number.
        let power = power * (power * color.max_element()).powi(2) / 10.0 * QUAKE_UNIT / POINT_SCALE;
        Some(PointLight { color, power, cone, ..plain })
    }
}

/// What a Quake III `light` of 1 gives at a distance of 1.
pub const POINT_SCALE: f32 = 7500.0;
/// The width of the fading rim of its spotlight's circle.
pub const SPOT_RIM: f32 = 32.0;

fn quake3_light(entity: &Entity, aim: Option<Vec3>, plain: PointLight) -> PointLight {
    let positive = |key| entity.number(key).filter(|&value| value > 0.0);
    let (power, flags) = (number(entity, &["_light", "light"]).filter(|&it| it != 0.0), spawnflags(entity));
    let radius = positive("radius").unwrap_or(64.0) + SPOT_RIM / 2.0;
    PointLight {
        color: hue(entity.vector("_color").unwrap_or(Vec3::ONE)),
        power: power.unwrap_or(300.0) * positive("scale").unwrap_or(1.0),
        falloff: if flags & 1 != 0 { Falloff::Fade(positive("fade").unwrap_or(1.0)) } else { Falloff::InverseSquare },
        angle_scale: f32::from(flags & 3 == 0),
        cone: aim.map(|aim| Cone::Circle { axis: aim.normalize(), widening: radius / aim.length() }),
        ..plain
    }
}

/// Half-Life writes red, green and blue before the brightness, and may leave that out.
fn tint_and_power(entity: &Entity) -> (Vec3, Option<f32>) {
    let parts = entity.get("_light").or(entity.get("light")).and_then(|text| numbers::numbers(text, 3..=4).ok());
    match Vec::from_iter(parts.into_iter().flatten().map(|it| it as f32).filter(|it| it.is_finite()))[..] {
        [red, green, blue, ref power @ ..] => {
            let tint = (Vec3::new(red, green, blue) / 255.0).clamp(Vec3::ZERO, Vec3::ONE);
            (tint, Some(power.first().copied().unwrap_or(255.0)))
        }
        _ => (Vec3::ONE, number(entity, &["light", "_light"])),
    }
}
