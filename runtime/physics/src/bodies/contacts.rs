//! How far two shapes are into each other, for moving a body between steps. A sweep knows only upright boxes.

use glam::Vec3;
use rapier3d::parry::query;

use super::world::{piece_collider, placement, simple_collider};
use crate::Collider;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Penetration {
    pub position: Vec3,
    /// The way out, for the body.
    pub normal: Vec3,
    /// Negative for a gap.
    pub depth: f32,
}

/// Of a body's box or sphere into each solid piece of `other` that is within `margin` of it.
pub fn penetrations(body: &Collider, other: &Collider, margin: f32) -> Vec<Penetration> {
    let shape = simple_collider(&body.shape, 0.0);
    let pose = placement(body.position, body.orientation()) * shape.position;
    let frame = placement(other.position, other.orientation());
    let mut pieces = Vec::new();
    other.pieces_near(body.bounds().grown(margin), |piece| pieces.push(piece));
    pieces.sort_unstable();
    let penetration = |piece| {
        let piece = piece_collider(&other.shape, piece)?;
        let contact = query::contact(&(frame * piece.position), &*piece.shape, &pose, &*shape.shape, margin).ok()??;
        Some(Penetration { position: contact.point1, normal: contact.normal1, depth: -contact.dist })
    };
    pieces.into_iter().filter_map(penetration).collect()
}
