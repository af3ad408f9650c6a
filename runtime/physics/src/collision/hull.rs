//! The convex hull of a model, as a solid with few enough sides to sweep against.

use glam::{IVec3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;

use super::Aabb;
use super::convex::{Side, bevel_normals, box_sides, edges};

/// A flat model is made this thick, so that it has an inside.
const THINNEST: f32 = 1.0;

/// Its sides, with their bevels, and its bounds.
pub(super) fn around(points: &[Vec3]) -> (Vec<Side>, Aabb) {
    let bounds = if points.is_empty() { Aabb::POINT } else { Aabb::of_points(points.iter().copied()) };
    let padding = (THINNEST - bounds.size()).max(Vec3::ZERO) / 2.0;
    // Only the points that reach furthest in 98 directions count, which bounds the sides whatever the model.
    let ways =
        (0..125).map(|at| IVec3::new(at % 5, at / 5 % 5, at / 25) - 2).filter(|way| way.abs().max_element() == 2);
    let size = bounds.size().max(Vec3::splat(THINNEST));
    let furthest = |way: Vec3| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    let outermost = ways.filter_map(|way| furthest(way.as_vec3() / size));
    let corners = Vec::from_iter(outermost.flat_map(|point| [point - padding, point + padding]));
    let (bounds, (corners, faces)) = (bounds.expanded(padding), try_convex_hull(&corners).unwrap_or_default());
    let faces = Vec::from_iter(faces.into_iter().map(|face| face.map(|corner| corners[corner as usize])));

    let mut sides = box_sides(bounds).to_vec();
    let mut add = |side: Side| {
        if !sides.iter().any(|known| known.normal.abs_diff_eq(side.normal, 1e-3)) {
            sides.push(side);
        }
    };
    faces
        .iter()
        .filter_map(|&[a, b, c]| (b - a).cross(c - a).try_normalize())
        .for_each(|normal| add(Side::touching(normal, &corners)));
    for (from, to) in faces.iter().flat_map(|face| edges(face)) {
        let bevels = bevel_normals(to - from).map(|normal| Side::touching(normal, &corners));
        bevels.filter(|bevel| bevel.distance - bevel.normal.dot(from) < 0.01).for_each(&mut add);
    }
    (sides, bounds)
}
