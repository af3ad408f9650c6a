//! The sources of light, and what each gives at a point. All light is in the units of a lightmap, where 64 shows a
//! texture as it was painted.

use std::f32::consts::{PI, TAU};

use brushfire_formats::entities::Entity;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::rays::Occluders;
use super::sampling::on_sphere;
use crate::geometry::Polygon;
use crate::job::Problem;
use crate::level::{Level, is_a};
use crate::material::{Sun, flags, hue};
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// What a `light` of 1 gives at a distance of 1, and at no distance when it fades in a straight line.
const POINT_SCALE: f32 = 7500.0;
const LINEAR_SCALE: f32 = POINT_SCALE / 8000.0;
/// A point light grows no brighter inside this distance.
const NEAREST: f32 = 16.0;
/// The radius of a point light, which is what softens its shadows.
const BULB: f32 = 10.0;
/// The width of the fading rim of a spotlight's circle.
const SPOT_RIM: f32 = 32.0;
/// Glowing faces are cut to this size, so that each part has its own shadow rays.
const LONGEST_PANEL: f64 = 192.0;
/// Shadow rays end this far off a glowing face.
const PANEL_LIFT: f32 = 0.5;

pub struct Lamp {
    /// The strongest part is 1.
    pub color: Vec3,
    power: f32,
    position: Vec3,
    kind: Kind,
    /// Those that it is in. A sun is in none, and nor is a lamp in a wall or on a brush entity.
    pub clusters: Vec<usize>,
}

enum Kind {
    Point { radius: f32, fade: Option<f32>, ignores_angle: bool, cone: Option<(Vec3, f32)> },
    Panel { corners: Vec<Vec3>, normal: Vec3, area: f32, radius: f32, two_sided: bool },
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
        let (toward, distance) = self.toward(point);
        let facing = normal.map_or(1.0, |normal| normal.dot(toward));
        match self.kind {
            Kind::Sun(_) => self.power * facing,
            Kind::Point { fade, ignores_angle, cone, .. } => {
                let facing = if ignores_angle && facing > 0.0 { 1.0 } else { facing.max(0.0) };
                let in_cone = cone.map_or(1.0, |(axis, widening)| {
                    let along = -toward.dot(axis) * distance;
                    ((along * widening - (toward * distance + axis * along).length()) / SPOT_RIM).clamp(0.0, 1.0)
                });
                in_cone
                    * match fade {
                        Some(fade) => facing * self.power * LINEAR_SCALE - distance * fade,
                        None => facing * self.power * POINT_SCALE / distance.max(NEAREST).powi(2),
                    }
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
    pub fn most_within(&self, mins: Vec3, maxs: Vec3) -> f32 {
        let distance = self.position.distance(self.position.max(mins).min(maxs));
        match self.kind {
            Kind::Sun(_) => self.power,
            Kind::Point { fade: Some(fade), .. } => self.power * LINEAR_SCALE - distance * fade,
            Kind::Point { .. } => self.power * POINT_SCALE / distance.max(NEAREST).powi(2),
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
    pub warnings: &'a mut Vec<Problem>,
}

impl LampFinder<'_> {
    pub fn lamps(&mut self, surfaces: &[Surface]) -> Vec<Lamp> {
        // Of two entities with one name, the first is meant.
        let named = self.level.entities.iter().rev().filter_map(|entity| Some((entity.get("targetname")?, entity)));
        let named: FxHashMap<&str, &Entity> = named.collect();
        let lights = self.level.entities.iter().filter(|entity| is_a(entity, "light"));
        let mut lamps: Vec<Lamp> = lights.filter_map(|entity| self.point_light(entity, &named)).collect();
        let mut skies = Vec::new();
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
        lamps.extend(skies.into_iter().flat_map(|sky| &self.level.materials[sky].suns).map(|&sun| Lamp {
            color: hue(sun.light),
            power: sun.light.max_element(),
            position: Vec3::ZERO,
            kind: Kind::Sun(sun),
            clusters: Vec::new(),
        }));
        lamps
    }

    fn point_light(&mut self, entity: &Entity, named: &FxHashMap<&str, &Entity>) -> Option<Lamp> {
        let position = entity.vector("origin")?;
        let positive = |key| entity.number(key).filter(|&value| value > 0.0);
        let power = entity.number("_light").or(entity.number("light")).filter(|&power| power != 0.0).unwrap_or(300.0);
        let spawnflags = entity.number("spawnflags").unwrap_or(0.0) as u32;
        let cone = entity.get("target").and_then(|name| {
            let Some(target) = named.get(name).and_then(|target| target.vector("origin")) else {
                let message = format!("no entity is named `{name}`, so this is no spotlight");
                self.warnings.push(Problem::new(entity.line, message));
                return None;
            };
            let radius = positive("radius").unwrap_or(64.0) + SPOT_RIM / 2.0;
            Some(((target - position).try_normalize()?, radius / target.distance(position)))
        });
        // The bulb shrinks to stay out of the walls.
        let probes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let room = probes.filter_map(|axis| self.occluders.first_hit(position, axis)).map(|hit| hit.distance * 0.7);
        let radius = room.fold(positive("_deviance").unwrap_or(BULB), f32::min);
        let fade = (spawnflags & 1 != 0).then(|| positive("fade").unwrap_or(1.0));
        Some(Lamp {
            color: hue(entity.vector("_color").unwrap_or(Vec3::ONE)),
            power: (power * positive("scale").unwrap_or(1.0)).min(1e7),
            position,
            kind: Kind::Point { radius, fade, ignores_angle: spawnflags & 3 != 0, cone },
            clusters: Vec::from_iter(self.tree.cluster_at(position.into())),
        })
    }

    fn panels(&self, surface: &Surface) -> Vec<Lamp> {
        let material = &self.level.materials[surface.material];
        let polygons = match &surface.shape {
            Shape::Face(face) => face.exposed.clone(),
            Shape::Patch { .. } => (surface.triangles(4.0).iter())
                .map(|corners| Polygon(corners.iter().rev().map(|vertex| vertex.position.as_dvec3()).collect()))
                .collect(),
        };
        let clusters = self.tree.clusters_of(&surface.leaves);
        let size = LONGEST_PANEL.max(surface.bounds().size().max_element() / 16.0);
        let panels = polygons.into_iter().flat_map(|polygon| polygon.diced(size)).filter(|it| !it.is_sliver());
        let lamp = |panel: Polygon| {
            let (position, normal) = (panel.center().as_vec3(), panel.area_vector().normalize().as_vec3());
            let corners: Vec<Vec3> = panel.0.iter().map(|corner| corner.as_vec3()).collect();
            let radius = corners.iter().map(|corner| corner.distance(position)).fold(0.0, f32::max);
            let kind =
                Kind::Panel { corners, normal, area: panel.area() as f32, radius, two_sided: material.two_sided };
            let (color, power) = (hue(material.glow), material.glow.max_element());
            Lamp { color, power, position, kind, clusters: clusters.clone() }
        };
        panels.map(lamp).collect()
    }
}
