//! Cuts a model's surface into islands: pieces that are flat enough to lie on a lightmap as they are.

use std::collections::VecDeque;
use std::ops::Range;

use brushfire_formats::Aabb;
use brushfire_formats::bsp::Vertex;
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::misc_model::Mesh;

/// The cosine of the angle by which a triangle may lean from the first of its island.
const FLAT: f32 = 0.75;
const LONGEST_ISLAND: f32 = 512.0;
const MOST_ISLAND_TRIANGLES: usize = 128;
/// Quake III draws no surface of 1,000 vertices, and one island more has to fit.
const MOST_VERTICES: usize = 999 - 3 * MOST_ISLAND_TRIANGLES;
/// In square units: about half a lightmap page at the usual size of texel.
const MOST_AREA: f32 = 400_000.0;

/// The triangles of one surface, which share a rectangle of a lightmap page.
#[derive(Default)]
pub struct Islands {
    /// Clockwise, into the surface's vertices.
    pub triangles: Vec<[usize; 3]>,
    pub islands: Vec<Island>,
}

pub struct Island {
    pub triangles: Range<usize>,
    /// No other island has them.
    pub vertices: Range<usize>,
    /// At right angles, in the plane that it is laid flat on.
    pub axes: [Vec3; 2],
}

/// The surfaces to draw it as, each with its vertices.
pub fn divide(mesh: &Mesh) -> Vec<(Vec<Vertex>, Islands)> {
    let corners = |triangle: usize| mesh.triangles[triangle].map(|corner| mesh.vertices[corner as usize].position);
    let (mut surfaces, mut area) = (Vec::<(Vec<Vertex>, Islands)>::new(), 0.0);
    for members in grow(mesh.triangles.len(), corners) {
        let [a, b, c] = corners(members[0]);
        let normal = (c - a).cross(b - a).normalize();
        // The sides of a rectangle that was cut in two are the shorter edges of each half.
        let edge =
            [b - a, c - b, a - c].into_iter().min_by(|p, q| p.length().total_cmp(&q.length())).unwrap_or(Vec3::X);
        let axes = [edge.normalize(), normal.cross(edge).normalize()];
        let flat = Aabb::of_points(
            members.iter().flat_map(|&it| corners(it)).map(|it| Vec3::new(it.dot(axes[0]), it.dot(axes[1]), 0.0)),
        );
        let own_area = (flat.size().x + 16.0) * (flat.size().y + 16.0) / mesh.options.texel_scale.powi(2) as f32;
        if surfaces.last().is_none_or(|(vertices, _)| vertices.len() > MOST_VERTICES || area + own_area > MOST_AREA) {
            surfaces.push(Default::default());
            area = 0.0;
        }
        area += own_area;
        let (vertices, surface) = surfaces.last_mut().expect("one was added above");
        let (first_triangle, first_vertex, mut numbers) =
            (surface.triangles.len(), vertices.len(), FxHashMap::default());
        surface.triangles.extend(members.iter().map(|&triangle| {
            mesh.triangles[triangle].map(|corner| {
                *numbers.entry(corner).or_insert_with(|| {
                    vertices.push(mesh.vertices[corner as usize]);
                    vertices.len() - 1
                })
            })
        }));
        let (triangles, vertices) = (first_triangle..surface.triangles.len(), first_vertex..vertices.len());
        surface.islands.push(Island { triangles, vertices, axes });
    }
    surfaces
}

/// The triangles of each island. It spreads from its first across shared edges.
fn grow(count: usize, corners: impl Fn(usize) -> [Vec3; 3]) -> Vec<Vec<usize>> {
    let edges = |triangle: usize| {
        let [a, b, c] = corners(triangle).map(|point| (point * 32.0).round().as_ivec3().to_array());
        [(a, b), (b, c), (c, a)]
    };
    let owners: FxHashMap<_, _> =
        (0..count).flat_map(|triangle| edges(triangle).map(|edge| (edge, triangle))).collect();
    let normal = |triangle: usize| {
        let [a, b, c] = corners(triangle);
        (c - a).cross(b - a).normalize()
    };
    let (mut islands, mut is_taken) = (Vec::new(), vec![false; count]);
    for first in 0..count {
        let (mut members, mut pending, mut bounds) = (Vec::new(), VecDeque::from([first]), Aabb::EMPTY);
        while let Some(triangle) = pending.pop_front().filter(|_| members.len() < MOST_ISLAND_TRIANGLES) {
            let grown = bounds.union(Aabb::of_points(corners(triangle)));
            let fits = || grown.size().max_element() <= LONGEST_ISLAND && normal(triangle).dot(normal(first)) >= FLAT;
            if !is_taken[triangle] && (triangle == first || fits()) {
                (is_taken[triangle], bounds) = (true, grown);
                members.push(triangle);
                pending.extend(edges(triangle).into_iter().filter_map(|(from, to)| owners.get(&(to, from))));
            }
        }
        islands.extend((!members.is_empty()).then_some(members));
    }
    islands
}
