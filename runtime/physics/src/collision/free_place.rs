//! Finds the way out for a box that is partly inside something.

use glam::Vec3;

use super::{Aabb, Contents, Space, Sweep};
use crate::Id;

/// The offsets to try: at each distance along the axes, upward first, then toward a cube's edges and its corners.
pub fn offsets_around<const N: usize>(distances: [f32; N]) -> impl Iterator<Item = Vec3> + Clone {
    const AXIS: [f32; 3] = [0.0, 1.0, -1.0];
    let directions = (1..27).map(|index| Vec3::new(AXIS[index / 9], AXIS[index / 3 % 3], AXIS[index % 3]));
    let along_axes = move |count: f32| directions.clone().filter(move |it| it.length_squared() == count);
    let directions = [1.0, 2.0, 3.0].into_iter().flat_map(along_axes);
    distances.into_iter().flat_map(move |distance| directions.clone().map(move |direction| direction * distance))
}

impl Space {
    /// The first of the offsets from `position` at which the box is clear of `mask`, and that is not beyond a wall.
    pub fn free_place(
        &self,
        position: Vec3,
        bounds: Aabb,
        mask: Contents,
        offsets: impl Iterator<Item = Vec3>,
        ignore: &dyn Fn(Id) -> bool,
    ) -> Option<Vec3> {
        offsets.map(|offset| position + offset).find(|&place| {
            !self.trace(&Sweep { from: place, to: place, bounds, mask }, ignore).start_solid
                && !self.trace(&Sweep::ray(position, place, Contents::SOLID), ignore).is_blocked()
        })
    }
}
