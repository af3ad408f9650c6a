//! Marks and shadows, clipped to the triangles that they fall on.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use brushfire_formats::Aabb;
use brushfire_formats::bsp::Bsp;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::geometry::{Triangles, Vertex, height_above, plane_through};
use crate::level::Level;
use crate::{BlobShadow, Decal, MapId, Scene, Terrain};

/// A triangle that is turned farther from a decal than this cosine would only smear it.
const LEAST_FACING: f32 = 0.3;
/// How far in front of and behind its middle a decal reaches: its radius, within these limits.
const DEPTHS: (f32, f32) = (6.0, 32.0);
const MOST_VERTICES: usize = 2048;
/// As the list nears its cap, the oldest decals are given this many seconds more.
const HURRIED_FADE: f32 = 0.5;

/// What decals fall on.
#[derive(Clone, Copy)]
pub struct DecalReceivers<'a> {
    pub level: Option<&'a Level>,
    pub terrains: &'a [Terrain],
}

impl DecalReceivers<'_> {
    fn triangles_near(self, bounds: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        let level = self.level.into_iter().flat_map(move |level| level.triangles_near(bounds));
        let terrains = self.terrains.iter().flat_map(move |terrain| terrain.triangles_near(bounds));
        level.chain(terrains).filter(move |&corners| Aabb::of_points(corners).intersects(bounds))
    }

    /// The pieces of the ground inside the decal's box, with its texture's coordinates.
    pub fn clip(self, position: Vec3, normal: Vec3, radius: f32, roll: f32) -> Triangles {
        let Some(normal) = normal.try_normalize().filter(|_| radius > 0.0) else { return Triangles::default() };
        let level_right = Vec3::Z.cross(normal).normalize_or(Vec3::X);
        let right = Quat::from_axis_angle(normal, roll.to_radians()) * level_right;
        let (down, depth) = (right.cross(normal), radius.clamp(DEPTHS.0, DEPTHS.1));
        let extents = [(right, radius), (down, radius), (normal, depth)];
        let uv = |offset: Vec3| Vec2::new(offset.dot(right), offset.dot(down)) / (2.0 * radius) + 0.5;
        let faces = |_, facing: Vec3| facing.dot(normal) >= LEAST_FACING;
        self.inside(position, extents, faces, |point| uv(point - position))
    }

    /// The pieces of the ground that face into a shaft of light, which starts at `position` and runs along the first axis.
    pub fn in_shaft(self, position: Vec3, axes: glam::Mat3, radius: f32, reach: f32) -> Triangles {
        let extents = [(axes.x_axis, reach / 2.0), (axes.y_axis, radius), (axes.z_axis, radius)];
        let faces = |corner, facing: Vec3| facing.dot(axes.x_axis) < -0.1 && facing.dot(position - corner) > 0.0;
        self.inside(position + axes.x_axis * reach / 2.0, extents, faces, |_| Vec2::ZERO)
    }

    /// The pieces inside a box, which has each axis with half its length. `faces` is given a triangle's corner and normal.
    fn inside(
        self,
        middle: Vec3,
        extents: [(Vec3, f32); 3],
        faces: impl Fn(Vec3, Vec3) -> bool,
        uv: impl Fn(Vec3) -> Vec2,
    ) -> Triangles {
        let sides =
            extents.map(|(axis, half)| [axis, -axis].map(|inward| plane_through(middle - inward * half, inward)));
        let (sides, bounds) = (sides.as_flattened(), extents.iter().map(|(axis, half)| axis.abs() * half).sum());
        let (mut pieces, mut polygon, mut kept) = (Triangles::default(), Vec::new(), Vec::new());
        for corners @ [a, b, c] in self.triangles_near(Aabb::around(middle, bounds)) {
            let is_outside = |side: &Vec4| corners.iter().all(|corner| height_above(*side, *corner) < 0.0);
            if pieces.vertices.len() >= MOST_VERTICES || sides.iter().any(is_outside) {
                continue;
            }
            let facing = (c - a).cross(b - a).normalize_or_zero();
            if faces(a, facing) {
                polygon.splice(.., corners);
                for &side in sides {
                    cut(&polygon, side, &mut kept);
                    std::mem::swap(&mut polygon, &mut kept);
                }
                pieces.fan(polygon.iter().map(|&point| Vertex::new(point, facing, uv(point))));
            }
        }
        pieces
    }

    /// The shadow on the first floor below, and how dark it is.
    pub fn shadow(self, shadow: &BlobShadow) -> Option<(Triangles, f32)> {
        let top = shadow.position + Vec3::Z;
        let column = Aabb { mins: top - Vec3::Z * (shadow.reach + 1.0), maxs: top }.grown(0.1);
        let floors = self.triangles_near(column).filter_map(|corners| height_at(corners, top.xy()));
        let floor = floors.filter(|height| (column.mins.z..=top.z).contains(height)).max_by(f32::total_cmp)?;
        let nearness = (1.0 - (shadow.position.z - floor) / shadow.reach).clamp(0.0, 1.0);
        Some((self.clip(top.with_z(floor), Vec3::Z, shadow.radius, 0.0), shadow.opacity * nearness))
    }
}

/// Of a triangle that faces up, if it is over or under `point`.
fn height_at([a, b, c]: [Vec3; 3], point: Vec2) -> Option<f32> {
    let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to.xy() - point).perp_dot(from.xy() - point)));
    let total = weights.element_sum();
    (total > 0.0 && weights.min_element() >= -1e-4 * total).then(|| weights.dot(Vec3::new(a.z, b.z, c.z)) / total)
}

/// Leaves in `kept` the part of a convex polygon on the plane's positive side.
fn cut(polygon: &[Vec3], plane: Vec4, kept: &mut Vec<Vec3>) {
    kept.clear();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height_above(plane, from), height_above(plane, to));
        if start >= 0.0 {
            kept.push(from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
}

pub struct Mark {
    pub decal: Decal,
    pub pieces: Triangles,
    pub birth: f64,
}

impl Mark {
    pub fn opacity(&self, time: f64) -> f32 {
        let left = self.decal.lifetime - (time - self.birth) as f32;
        (left / self.decal.fade.max(f32::EPSILON)).clamp(0.0, 1.0)
    }
}

#[derive(Default)]
pub struct Decals {
    /// Not yet clipped.
    pub added: Vec<Decal>,
    /// Oldest first.
    pub marks: VecDeque<Mark>,
    map: Option<MapId>,
    clipped_to: Weak<Bsp>,
}

impl Decals {
    pub fn update(&mut self, scene: &Scene, level: Option<&Level>, cap: usize) {
        let (ground, time) = (DecalReceivers { level, terrains: &scene.terrains }, scene.time);
        let clip = |decal: &Decal| ground.clip(decal.position, decal.normal, decal.radius, decal.roll);
        if std::mem::replace(&mut self.map, scene.map) != scene.map {
            self.marks.clear();
        }
        if let Some(level) = level.filter(|level| Arc::as_ptr(&level.bsp) != self.clipped_to.as_ptr()) {
            self.clipped_to = Arc::downgrade(&level.bsp);
            self.marks.iter_mut().for_each(|mark| mark.pieces = clip(&mark.decal));
        }
        let newest = self.added.len().saturating_sub(cap);
        let mark = |decal| Mark { pieces: clip(&decal), decal, birth: time };
        self.marks.extend(self.added.drain(..).skip(newest).map(mark));
        self.marks.retain(|mark| mark.birth <= time && mark.opacity(time) > 0.0 && !mark.pieces.indices.is_empty());
        self.marks.drain(..self.marks.len().saturating_sub(cap));
        let crowding = self.marks.len().saturating_sub(cap - cap / 8);
        for mark in self.marks.iter_mut().take(crowding) {
            let end = (time - mark.birth) as f32 + HURRIED_FADE * mark.opacity(time);
            if end < mark.decal.lifetime {
                (mark.decal.lifetime, mark.decal.fade) = (end, HURRIED_FADE);
            }
        }
    }
}
