//! Keeps the cost of a pile in proportion to its bodies.
//!
//! Bodies that are inside each other all touch each other, so their contacts grow as the square of their number. Only a
//! few in any one spot are therefore simulated. The rest wait, as they are, until those have pushed each other clear.

use std::collections::BTreeMap;

use glam::IVec3;
use rapier3d::prelude as rapier;
use rustc_hash::FxHashMap;

use super::Body;
use super::world::RapierWorld;
use crate::Id;

/// Bodies of about one thickness in a cell so small that no more could be there without overlapping.
const MOST_BY_THICKNESS: u32 = 2;
/// Bodies of about one length in a cell of that scale, which is what holds thin ones. A pack of cards fits.
const MOST_BY_LENGTH: u32 = 64;
/// The side of a cell, over that thickness or length.
const CELL: f32 = 0.7;

/// A scale, and a place in the grid of that scale.
type Cell = (u32, IVec3);

/// Sets aside the bodies that have no room, and brings back those that have. Those in play go first, then the lowest ids.
pub(super) fn admit(world: &mut RapierWorld, bodies: &BTreeMap<Id, Body>) {
    let is_asleep = |body: &Body| world.bodies[body.handle].is_sleeping() && world.bodies[body.handle].is_enabled();
    if bodies.values().all(is_asleep) {
        return;
    }
    let (playing, waiting): (Vec<_>, Vec<_>) = bodies.values().partition(|it| world.bodies[it.handle].is_enabled());
    let mut counts: [FxHashMap<Cell, u32>; 2] = Default::default();
    for body in playing.into_iter().chain(waiting) {
        let [thin, long] = cells(&world.bodies[body.handle], &world.colliders[body.collider]);
        let [by_thickness, by_length] = &mut counts;
        let (thin, long) = (by_thickness.entry(thin).or_default(), by_length.entry(long).or_default());
        let has_room = *thin < MOST_BY_THICKNESS && *long < MOST_BY_LENGTH;
        (*thin, *long) = (*thin + u32::from(has_room), *long + u32::from(has_room));
        if has_room != world.bodies[body.handle].is_enabled() {
            let state = &mut world.bodies[body.handle];
            state.set_enabled(has_room);
            if has_room {
                state.wake_up(true);
            }
        }
    }
}

fn cells(body: &rapier::RigidBody, collider: &rapier::Collider) -> [Cell; 2] {
    let size = collider.shape().compute_local_aabb().extents();
    let center = *body.position() * collider.position_wrt_parent().map(|it| it.translation).unwrap_or_default();
    [size.min_element(), size.max_element()].map(|extent| {
        // Keeping two bits of the mantissa rounds it down to one of four scales in each doubling.
        let scale = extent.to_bits() & (u32::MAX << 21);
        (scale, (center / (f32::from_bits(scale) * CELL)).floor().as_ivec3())
    })
}
