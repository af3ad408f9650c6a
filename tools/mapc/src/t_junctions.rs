//! Makes triangles of the faces so that neighbours share every vertex on a common edge. A vertex that only one of them
//! had would open a crack of stray pixels.

use brushfire_formats::Bvh;
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::geometry::DAabb;
use crate::material::Material;
use crate::surfaces::{Shape, Surface};

/// Corners this close are one, and a corner this close to an edge is on it.
const WELD: f64 = 0.05;

pub fn triangulate(surfaces: &mut [Surface], materials: &[Material]) {
    for model in surfaces.chunk_by_mut(|a, b| a.model == b.model) {
        let joins = |material: usize| materials[material].is_drawn() && !materials[material].sprite;
        let mut corners = Corners::default();
        for surface in model.iter_mut().filter(|surface| joins(surface.material)) {
            if let Shape::Face(face) = &mut surface.shape {
                face.outline.0.iter_mut().for_each(|point| *point = corners.weld(*point));
            }
        }
        let tree = Bvh::new(corners.points.iter().map(|&point| DAabb::of_points([point])));
        model.par_iter_mut().for_each(|surface| {
            let Shape::Face(face) = &mut surface.shape else { return };
            let mut ring = Vec::new();
            for (from, to) in face.outline.edges().filter(|(from, to)| from != to) {
                ring.push(from);
                if joins(surface.material) {
                    ring.extend(corners.between(&tree, from, to));
                }
            }
            let count = ring.len();
            if count > face.outline.0.len() {
                // A fan from a corner would have flat triangles along the edges beside it.
                face.triangles = (0..count).map(|index| [count, (index + 1) % count, index]).collect();
                ring.push(face.outline.center());
            } else {
                face.triangles = (2..count).map(|index| [0, index - 1, index]).collect();
                ring.reverse();
            }
            surface.vertices = ring.into_iter().map(|point| face.vertex(point)).collect();
        });
    }
}

#[derive(Default)]
struct Corners {
    points: Vec<DVec3>,
    /// By the unit cube that they are in.
    cells: FxHashMap<[i32; 3], Vec<DVec3>>,
}

impl Corners {
    fn weld(&mut self, point: DVec3) -> DVec3 {
        let cell = |point: DVec3| point.round().as_ivec3().to_array();
        let around = (0..8).map(|bits| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -WELD } else { WELD })));
        let mut known = around.filter_map(|offset| self.cells.get(&cell(point + offset))).flatten();
        if let Some(&known) = known.find(|known| known.distance(point) < WELD) {
            return known;
        }
        self.cells.entry(cell(point)).or_default().push(point);
        self.points.push(point);
        point
    }

    /// In order, without the ends.
    fn between(&self, tree: &Bvh, from: DVec3, to: DVec3) -> Vec<DVec3> {
        let along = |point: DVec3| (point - from).dot(to - from) / from.distance_squared(to);
        let on_edge = |&point: &DVec3| {
            let is_between = point != to && along(point) > 0.0 && along(point) < 1.0;
            is_between && from.lerp(to, along(point)).distance(point) < WELD
        };
        let near = tree.near(DAabb::of_points([from, to]).grown(WELD)).into_iter().map(|index| self.points[index]);
        let mut points: Vec<DVec3> = near.filter(on_edge).collect();
        points.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
        points
    }
}
