//! Liquids lift the bodies in them, and slow them.

use glam::{BVec3, Vec3};
use rapier3d::prelude as rapier;

use super::KILOGRAMS_PER_CUBIC_UNIT;
use super::world::RapierWorld;
use crate::{Contents, Space, Sweep};

/// The share of its speed and spin that a sunken body loses in a second.
const DRAG: f32 = 3.0;

/// Each eighth of the body is lifted by the liquid that it displaces, so that a plank rights itself.
pub(super) fn float(world: &mut RapierWorld, collider: rapier::ColliderHandle, space: &Space, dt: f32) {
    let rapier::PhysicsWorld { bodies, colliders, .. } = &mut **world;
    let collider = &colliders[collider];
    let Some(body) = collider.parent().map(|handle| &bodies[handle]).filter(|it| !it.is_sleeping()) else { return };
    let is_wet = |point| !space.masked_contents_at(point, Contents::LIQUID, &|_| false).is_empty();
    let (bounds, center) = (collider.compute_aabb(), body.center_of_mass());
    if !is_wet(center.with_z(bounds.mins.z + 1.0)) && !is_wet(center) {
        return;
    }
    let (half, height) = (collider.shape().compute_local_aabb().half_extents(), bounds.half_extents().z);
    let lift = Vec3::Z * body.gravity_scale() * collider.volume() / 8.0 * KILOGRAMS_PER_CUBIC_UNIT * dt;
    let (rotation, mut sunken) = (*body.rotation(), 0.0);
    let Some(body) = collider.parent().map(|handle| &mut bodies[handle]) else { return };
    for corner in 0..8 {
        let sides = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        let middle = center + rotation * Vec3::select(sides, half, -half) / 2.0;
        let column = Sweep::ray(middle + Vec3::Z * height / 2.0, middle - Vec3::Z * height / 2.0, Contents::LIQUID);
        let surface = space.trace(&column, &|_| false);
        let share = if surface.start_solid { 1.0 } else { 1.0 - surface.fraction };
        body.apply_impulse_at_point(lift * share, middle, false);
        sunken += share / 8.0;
    }
    let kept = 1.0 - (DRAG * sunken.sqrt() * dt).min(1.0);
    body.set_linvel(body.linvel() * kept, false);
    body.set_angvel(body.angvel() * kept, false);
}
