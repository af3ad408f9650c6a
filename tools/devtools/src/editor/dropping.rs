//! Where a piece comes to rest on the surface that the pointer is over.

use brushfire_physics::Aabb;
use brushfire_render::Transform;
use brushfire_sim::natives::Shape;
use brushfire_sim::{Catalog, rotation};
use brushfire_view::Previewer;
use glam::Vec3;

use super::edits::Piece;
use super::gizmo::Snapping;
use super::palette::with_subject;

/// Half the size of what has no shape and cannot be seen. A spawn point then clears the floor.
const MARKER: Vec3 = Vec3::new(16.0, 16.0, 24.0);

/// The transform of a piece at rest on `surface`, a point and its normal, and its box around its origin.
pub fn rest_on(
    (point, normal): (Vec3, Vec3),
    (piece, yaw): (&Piece, f32),
    snapping: Snapping,
    (catalog, previewer): (&Catalog, &Previewer),
) -> (Transform, Aabb) {
    let archetype = if let Piece::Actor(id) = piece { catalog.archetype(id) } else { None };
    let scale = archetype.as_ref().map_or(Vec3::ONE, |it| it.look.scale);
    let transform = Transform { position: Vec3::ZERO, rotation: rotation(Vec3::Y * yaw), scale };
    let physics = archetype.as_ref().and_then(|it| it.physics.as_ref());
    let shape = physics.filter(|it| !matches!(it.shape, Shape::Mesh | Shape::Hull)).map(|it| it.bounds());
    let drawn = || with_subject(catalog, piece, |subject| previewer.bounds(subject, transform)).flatten();
    let bounds = shape.or_else(drawn).unwrap_or(Aabb::around(Vec3::ZERO, MARKER));

    let deepest = Vec3::select(normal.cmpgt(Vec3::ZERO), bounds.mins, bounds.maxs);
    let mut position = point - normal * deepest.dot(normal);
    if snapping.is_on {
        // Along the surface: the axis that it faces most takes up the difference.
        let (mut shift, axis) =
            ((position / snapping.units).round() * snapping.units - position, normal.abs().max_position());
        shift[axis] -= shift.dot(normal) / normal[axis];
        position += shift;
    }
    (Transform { position, ..transform }, bounds)
}
