//! rapier's world, set up for map units, with the few conversions that it needs.

use std::ops::{Deref, DerefMut};

use glam::{Quat, Vec3};
use rapier3d::prelude::{self as rapier, ColliderBuilder, PhysicsWorld};
use serde::{Deserialize, Serialize};

use super::BodyState;
use crate::{Contents, Id, Shape, Space, Sweep};

const UNITS_PER_METRE: f32 = 39.37;
/// Less than the gap that sweeps keep, so that a body never sinks into a character far enough to trap it.
const ALLOWED_OVERLAP: f32 = 0.05;

#[derive(Serialize, Deserialize)]
pub(super) struct RapierWorld(PhysicsWorld);

impl Default for RapierWorld {
    fn default() -> Self {
        // Each body scales this by its own gravity.
        let mut world = PhysicsWorld { gravity: Vec3::NEG_Z, ..PhysicsWorld::default() };
        world.integration_parameters.length_unit = UNITS_PER_METRE;
        world.integration_parameters.normalized_allowed_linear_error = ALLOWED_OVERLAP / UNITS_PER_METRE;
        Self(world)
    }
}

impl Clone for RapierWorld {
    /// The pipelines are only scratch space.
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            multibody_joints: self.multibody_joints.clone(),
            ..PhysicsWorld::default()
        })
    }
}

impl Deref for RapierWorld {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for RapierWorld {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}

pub(super) struct Touch {
    pub other: Id,
    pub position: Vec3,
    /// Away from the other.
    pub normal: Vec3,
    /// The other's, at that point.
    pub velocity: Vec3,
}

impl RapierWorld {
    /// rapier's contacts are soft, so a very fast body can be pressed right through what it has just hit. This bounces
    /// back any body whose centre has crossed a surface since it had the pose `old`.
    pub fn keep_outside(
        &mut self,
        collider: rapier::ColliderHandle,
        old: &BodyState,
        space: &Space,
        loose: &dyn Fn(Id) -> bool,
    ) {
        let PhysicsWorld { bodies, colliders, .. } = &mut self.0;
        let collider = &colliders[collider];
        let Some(handle) = collider.parent() else { return };
        let (radius, to) = (collider.shape().ccd_thickness(), bodies[handle].center_of_mass());
        let from = old.position + old.rotation * bodies[handle].local_center_of_mass();
        if from.distance(to) < radius / 2.0 {
            return;
        }
        let hit = space.trace(&Sweep::ray(from, to, Contents::SOLID), loose);
        if hit.is_blocked() && !hit.all_solid {
            let clear =
                space.trace(&Sweep::ray(hit.position, hit.position + hit.normal * radius, Contents::SOLID), loose);
            let body = &mut bodies[handle];
            let inward = body.linvel().dot(hit.normal).min(0.0);
            body.set_translation(body.translation() + clear.position - to, true);
            body.set_linvel(body.linvel() - hit.normal * inward * (1.0 + collider.restitution()), true);
        }
    }

    /// What a collider touches, each once, by ascending id.
    pub fn touches(&self, collider: rapier::ColliderHandle) -> Vec<Touch> {
        let pairs = self.narrow_phase.contact_pairs_with(collider).filter(|pair| pair.has_any_active_contact());
        let touch = |pair: &rapier::ContactPair| {
            let (manifold, contact) = pair.find_deepest_contact()?;
            let (other, sign) = if pair.collider1 == collider { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
            let (first, other) = (self.colliders.get(pair.collider1)?.position(), self.colliders.get(other)?);
            let position = first.transform_point(contact.local_p1);
            Some(Touch {
                other: other.user_data as Id,
                position,
                normal: first.rotation * manifold.local_n1 * sign,
                velocity: self.bodies.get(other.parent()?)?.velocity_at_point(position),
            })
        };
        let mut touches: Vec<Touch> = pairs.filter_map(touch).collect();
        touches.sort_by_key(|touch| touch.other);
        touches.dedup_by_key(|touch| touch.other);
        touches
    }
}

pub(super) fn placement(position: Vec3, rotation: Quat) -> rapier::Pose {
    let rotation = if rotation.is_normalized() { rotation } else { Quat::IDENTITY };
    rapier::Pose::from_parts(position, rotation)
}

/// A sphere, or else the shape's bounds, grown by `skin`.
pub(super) fn simple_collider(shape: &Shape, skin: f32) -> ColliderBuilder {
    // The solver cannot hold anything thinner.
    const THINNEST: Vec3 = Vec3::splat(0.25);
    let half = (shape.bounds().half_size() + skin).max(THINNEST);
    let builder = match shape {
        Shape::Sphere { .. } => ColliderBuilder::ball(half.x),
        _ => ColliderBuilder::cuboid(half.x, half.y, half.z),
    };
    builder.translation(shape.bounds().center())
}

/// One convex piece of a shape, as `Collider::pieces_near` numbers them. `None` if it has no extent.
pub(super) fn piece_collider(shape: &Shape, piece: usize) -> Option<ColliderBuilder> {
    // Curves and terrain get this thickness behind their faces, so that a body pressed into one is pushed back out.
    const BACKING: f32 = 2.0;
    let mut corners = match shape {
        Shape::Model(map, _) | Shape::Mesh(map) => map.hull_corners(piece),
        Shape::Terrain(field) => {
            field.triangle(piece).iter().flat_map(|&it| [it, it - Vec3::Z * 8.0 * BACKING]).collect()
        }
        Shape::Box(_) => return Some(simple_collider(shape, 2.0 * ALLOWED_OVERLAP)),
        _ => return Some(simple_collider(shape, 0.0)),
    };
    let &[a, b, c, ..] = corners.as_slice() else { return None };
    let normal = (c - a).cross(b - a).normalize_or_zero();
    if corners.len() <= 4 && corners.iter().all(|&corner| normal.dot(corner - a).abs() < 0.1) {
        corners.extend(corners.clone().into_iter().map(|corner| corner - normal * BACKING));
    }
    let bounds = crate::Aabb::of_points(corners.iter().copied());
    corners.iter_mut().for_each(|corner| *corner -= bounds.center());
    let is_box = corners.len() == 8 && corners.iter().all(|it| it.abs().abs_diff_eq(bounds.half_size(), 0.01));
    let builder =
        if is_box { simple_collider(&Shape::Box(bounds), 0.0) } else { ColliderBuilder::convex_hull(&corners)? };
    Some(builder.translation(bounds.center()))
}
