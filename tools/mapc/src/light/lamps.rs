//! The sources of light, and what each gives at a point. All light is in the units of a lightmap, where 64 shows a
//! texture as it was painted.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::rays::Occluders;
use super::sampling::on_sphere;
use crate::geometry::Polygon;
use crate::level::Level;
use crate::light_keys::{Cone, Falloff, Layer, POINT_SCALE, PointLight, SPOT_RIM};
use crate::material::{Sun, flags, hue};
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// What a Quake III `light` of 1 gives at no distance when it fades in a straight line.
const LINEAR_SCALE: f32 = POINT_SCALE / 8000.0;
/// The distance at which Quake's lights that fade in a curve give their own number.
const QUAKE_DISTANCE: f32 = 128.0;
/// Between the copies of a light that a texture gives off.
const TEMPLATE_SPACING: f64 = 128.0;
const MOST_COPIES: usize = 65_536;
/// A point light grows no brighter inside this distance.
const NEAREST: f32 = 16.0;
/// Glowing faces are cut to this size, so that each part has its own shadow rays.
const LONGEST_PANEL: f64 = 192.0;
/// Shadow rays end this far off a glowing face.
const PANEL_LIFT: f32 = 0.5;

/// Cutoffs. As in q3map2, a point light ends where it gives about 1, so a texel weighs only the lights near it.
const NEGLIGIBLE: f32 = 1.0 / 128.0;
const POINT_CUTOFF: f32 = 0.5;
const FAST_PANEL_CUTOFF: f32 = 0.25;

pub struct Lamp {
    /// The strongest part is 1, or -1 for a lamp that darkens.
    pub color: Vec3,
    power: f32,
    /// It gives nothing where it would give less than this, and all from three times as much.
    cutoff: f32,
    /// A quick bound on where that is.
    reach_squared: f32,
    position: Vec3,
    kind: Kind,
    pub layer: Layer,
    /// Those that it is in. A sun is in none, and nor is a lamp in a wall or on a brush entity.
    pub clusters: Vec<usize>,
}

enum Kind {
    /// `unit` brings what its falloff gives to the units of a lightmap.
    Point {
        radius: f32,
        falloff: Falloff,
        unit: f32,
        angle_scale: f32,
        cone: Option<Cone>,
    },
    Panel {
        corners: Vec<Vec3>,
        normal: Vec3,
        area: f32,
        radius: f32,
        two_sided: bool,
    },
    Sun(Sun),
}

/// Where a shadow ray goes.
pub enum ShadowTarget {
    Point(Vec3),
    Sky(Vec3),
}

impl Lamp {
    /// How much reaches `point` if nothing is in the way. With no normal, the receiver faces the lamp.
    #[inline]
    pub fn strength(&self, point: Vec3, normal: Option<Vec3>) -> f32 {
        if self.position.distance_squared(point) > self.reach_squared {
            return 0.0;
        }
        let strength = self.unfaded_strength(point, normal);
        if strength >= 3.0 * self.cutoff {
            strength
        } else {
            strength * (strength / (2.0 * self.cutoff) - 0.5).max(0.0)
        }
    }

    /// Whether it may give anything within a box.
    pub fn reaches(&self, mins: Vec3, maxs: Vec3) -> bool {
        let is_near = self.position.distance_squared(self.position.max(mins).min(maxs)) <= self.reach_squared;
        is_near && self.most_within(mins, maxs) > self.cutoff
    }

    #[inline]
    fn unfaded_strength(&self, point: Vec3, normal: Option<Vec3>) -> f32 {
        let (toward, distance) = self.toward(point);
        let facing = normal.map_or(1.0, |normal| normal.dot(toward));
        match self.kind {
            Kind::Sun(_) | Kind::Point { .. } if facing <= 0.0 => 0.0,
            Kind::Sun(sun) => self.power * (1.0 + (facing - 1.0) * sun.angle_scale),
            Kind::Point { falloff, unit, angle_scale, cone, .. } => {
                let in_cone = match cone {
                    None => 1.0,
                    Some(Cone::Circle { axis, widening }) => {
                        let along = -toward.dot(axis) * distance;
                        (along * widening - (toward * distance + axis * along).length()) / SPOT_RIM
                    }
                    Some(Cone::Angles { axis, inner, outer }) => {
                        (-toward.dot(axis) - outer) / (inner - outer).max(1e-4)
                    }
                };
                in_cone.clamp(0.0, 1.0)
                    * unit
                    * fallen(falloff, self.power, distance, 1.0 + (facing - 1.0) * angle_scale)
            }
            Kind::Panel { ref corners, normal: outward, area, radius, two_sided } => {
                let shown = -outward.dot(toward);
                let shown = if two_sided { shown.abs() } else { shown };
                if shown <= 0.0 {
                    0.0
                } else if distance > radius * 4.0 {
                    self.power * area * shown * facing / (PI * distance * distance)
                } else {
                    self.power * share_of_view(corners, point, normal.unwrap_or(toward))
                }
            }
        }
    }

    /// The direction to it, and the distance.
    #[inline]
    pub fn toward(&self, point: Vec3) -> (Vec3, f32) {
        if let Kind::Sun(sun) = &self.kind {
            return (sun.toward, f32::MAX);
        }
        let distance = self.position.distance(point).max(1e-3);
        ((self.position - point) / distance, distance)
    }

    /// No less than what it gives anywhere in a box.
    fn most_within(&self, mins: Vec3, maxs: Vec3) -> f32 {
        let distance = self.position.distance(self.position.max(mins).min(maxs));
        match self.kind {
            Kind::Sun(_) => self.power,
            Kind::Point { falloff, unit, .. } => unit * fallen(falloff, self.power, distance, 1.0),
            Kind::Panel { area, radius, .. } => self.power * area / (PI * (distance - radius).max(1.0).powi(2)),
        }
    }

    /// Where all of its shadow rays end when they make no `choice`, if that is one point.
    pub fn middle(&self) -> Option<Vec3> {
        match self.kind {
            Kind::Point { .. } => Some(self.position),
            Kind::Panel { normal, two_sided: false, .. } => Some(self.position + normal * PANEL_LIFT),
            Kind::Panel { .. } | Kind::Sun(_) => None,
        }
    }

    /// A point of the lamp for each `choice` in the unit square, or its middle.
    pub fn aim(&self, from: Vec3, choice: Option<Vec2>) -> ShadowTarget {
        let scatter = |radius: f32| choice.map_or(Vec3::ZERO, |choice| on_sphere(choice) * radius);
        match self.kind {
            Kind::Sun(sun) => ShadowTarget::Sky(sun.toward + scatter(sun.spread)),
            // A lamp that sits on a wall is not shadowed by it.
            Kind::Point { radius, .. } => {
                ShadowTarget::Point((self.position + scatter(radius)).move_towards(from, 0.5))
            }
            Kind::Panel { ref corners, normal, .. } => {
                let point = choice.map_or(self.position, |choice| {
                    let around = choice.x * corners.len() as f32;
                    let [from, to] = [0, 1].map(|step| corners[(around as usize + step) % corners.len()]);
                    self.position.lerp(from.lerp(to, around.fract()), choice.y.sqrt() * 0.95)
                });
                ShadowTarget::Point(point + normal * PANEL_LIFT.copysign(normal.dot(from - point)))
            }
        }
    }
}

/// What a point light gives at a distance. It may be below zero.
#[inline]
fn fallen(falloff: Falloff, power: f32, distance: f32, facing: f32) -> f32 {
    match falloff {
        Falloff::InverseSquare => facing * power * POINT_SCALE / distance.max(NEAREST).powi(2),
        Falloff::Fade(fade) => facing * power * LINEAR_SCALE - distance * fade,
        Falloff::Quake { formula, rate } => {
            let nearness = QUAKE_DISTANCE / (distance * rate).max(1.0);
            facing
                * match formula {
                    1 => power * nearness,
                    2 => power * nearness * nearness,
                    3 | 4 => power,
                    5 => power / (1.0 + nearness.recip()).powi(2),
                    _ => power - distance * rate,
                }
        }
    }
}

/// The share of what a surface sees, weighted by angle, that a polygon fills (Lambert's formula).
fn share_of_view(corners: &[Vec3], point: Vec3, normal: Vec3) -> f32 {
    let mut above = smallvec::SmallVec::<[Vec3; 12]>::new();
    for (index, &corner) in corners.iter().enumerate() {
        let (from, to) = (corner - point, corners[(index + 1) % corners.len()] - point);
        let (here, there) = (from.dot(normal), to.dot(normal));
        above.extend((here > 0.0).then(|| from.normalize_or_zero()));
        above.extend(((here > 0.0) != (there > 0.0)).then(|| from.lerp(to, here / (here - there)).normalize_or_zero()));
    }
    let edge = |index: usize| {
        let (from, to) = (above[index], above[(index + 1) % above.len()]);
        from.dot(to).clamp(-1.0, 1.0).acos() * from.cross(to).normalize_or_zero().dot(normal)
    };
    (0..above.len()).map(edge).sum::<f32>().abs() / TAU
}

pub struct LampFinder<'a> {
    pub level: &'a Level,
    pub tree: &'a Tree,
    pub occluders: &'a Occluders,
}

impl LampFinder<'_> {
    /// Ordered by their layers.
    pub fn lamps(&self, surfaces: &[Surface]) -> Vec<Lamp> {
        let (lights, mut lamps, mut skies) = (&self.level.lights, Vec::new(), Vec::new());
        for light in &lights.points {
            match &light.template_for {
                Some((texture, offset)) => {
                    let places =
                        self.places_on(surfaces, texture, *offset).take(MOST_COPIES.saturating_sub(lamps.len()));
                    lamps.extend(places.map(|position| self.point_light(light, position)));
                }
                None => lamps.push(self.point_light(light, light.position)),
            }
        }
        for surface in surfaces {
            let material = &self.level.materials[surface.material];
            if material.has(flags::SKY) {
                skies.push(surface.material);
            } else if material.glow != Vec3::ZERO {
                lamps.extend(self.panels(surface));
            }
        }
        skies.sort_unstable();
        skies.dedup();
        let of_shaders =
            skies.into_iter().flat_map(|sky| &self.level.materials[sky].suns).map(|&sun| (sun, self.plain_layer()));
        lamps.extend(of_shaders.chain(lights.suns.iter().copied()).map(|(sun, layer)| Lamp {
            color: hue(sun.light),
            power: sun.light.max_element(),
            cutoff: NEGLIGIBLE,
            reach_squared: f32::INFINITY,
            position: Vec3::ZERO,
            kind: Kind::Sun(sun),
            layer,
            clusters: Vec::new(),
        }));
        lamps.sort_by_key(|lamp| lamp.layer);
        lamps
    }

    fn plain_layer(&self) -> Layer {
        Layer { takes_dirt: self.level.lights.dirt.on_indirect, ..Layer::default() }
    }

    fn places_on<'s>(&'s self, surfaces: &'s [Surface], texture: &'s str, offset: f32) -> impl Iterator<Item = Vec3> {
        let textured = surfaces.iter().filter(move |surface| self.level.materials[surface.material].name == texture);
        let faces =
            textured.filter_map(|surface| if let Shape::Face(face) = &surface.shape { Some(face) } else { None });
        faces.flat_map(move |face| {
            let parts = face.exposed.iter().flat_map(|piece| piece.clone().diced(TEMPLATE_SPACING));
            parts.map(move |part| (part.center() + face.plane.normal * f64::from(offset)).as_vec3())
        })
    }

    fn point_light(&self, light: &PointLight, position: Vec3) -> Lamp {
        let PointLight { power, falloff, angle_scale, cone, bulb, layer, .. } = *light;
        // The bulb shrinks to stay out of the walls.
        let probes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let room = probes.filter_map(|axis| self.occluders.first_hit(position, axis, bulb * 2.0, 0));
        let radius = room.map(|hit| hit.distance * 0.7).fold(bulb, f32::min);
        let unit = light.color.abs().max_element().max(1e-6);
        let kind = Kind::Point { radius, falloff, unit, angle_scale, cone };
        let clusters = Vec::from_iter(self.tree.cluster_at(position.into()));
        let (cutoff, reach_squared) = match falloff {
            Falloff::InverseSquare => (POINT_CUTOFF, unit * power * POINT_SCALE / POINT_CUTOFF),
            _ => (NEGLIGIBLE, f32::INFINITY),
        };
        Lamp { color: light.color / unit, power, cutoff, reach_squared, position, kind, layer, clusters }
    }

    fn panels(&self, surface: &Surface) -> Vec<Lamp> {
        let material = &self.level.materials[surface.material];
        let polygons = match &surface.shape {
            Shape::Face(face) => face.exposed.clone(),
            Shape::Patch { .. } | Shape::Mesh(_) => (surface.triangles(4.0).iter())
                .map(|corners| Polygon(corners.iter().rev().map(|vertex| vertex.position.as_dvec3()).collect()))
                .collect(),
        };
        let clusters = self.tree.clusters_of(&surface.leaves);
        let size = LONGEST_PANEL.max(surface.bounds().size().max_element() / 16.0);
        let panels = polygons.into_iter().flat_map(|polygon| polygon.diced(size)).filter(|it| !it.is_sliver());
        let cutoff = if self.level.lights.is_fast { FAST_PANEL_CUTOFF } else { NEGLIGIBLE };
        let lamp = |panel: Polygon| {
            let (position, normal) = (panel.center().as_vec3(), panel.area_vector().normalize().as_vec3());
            let corners: Vec<Vec3> = panel.0.iter().map(|corner| corner.as_vec3()).collect();
            let radius = corners.iter().map(|corner| corner.distance(position)).fold(0.0, f32::max);
            let kind =
                Kind::Panel { corners, normal, area: panel.area() as f32, radius, two_sided: material.two_sided };
            let (color, power) = (hue(material.glow), material.glow.max_element());
            Lamp {
                color,
                power,
                cutoff,
                reach_squared: f32::INFINITY,
                position,
                kind,
                layer: self.plain_layer(),
                clusters: clusters.clone(),
            }
        };
        panels.map(lamp).collect()
    }
}
