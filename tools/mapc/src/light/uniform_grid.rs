//! Cuts a map into cubes, so that a ray pays for what is near its way and not for the size of the map.

use glam::{IVec3, Vec3};

use crate::geometry::DAabb;

/// Most rays end within one.
const USUAL_SIZE: f32 = 1024.0;
/// Cells grow until an item is in no more than this many, on average.
const MOST_COPIES: usize = 2;
/// An item is also in the cells that it comes this near to, which covers the rounding of a ray's way.
const MARGIN: f64 = 1.0;

/// The outermost have no outer walls, so every point is in one.
pub struct UniformGrid {
    corner: Vec3,
    size: f32,
    counts: IVec3,
}

impl UniformGrid {
    /// Also returns the indices of the `items` in each.
    pub fn new(items: &[DAabb]) -> (Self, Vec<Vec<usize>>) {
        let all = items.iter().copied().reduce(DAabb::union).unwrap_or(DAabb::POINT);
        let sized = |size: f32| {
            let counts = (all.size().as_vec3() / size).round().as_ivec3().max(IVec3::ONE);
            Self { corner: all.center().as_vec3() - counts.as_vec3() * size / 2.0, size, counts }
        };
        let mut grid = sized(USUAL_SIZE);
        while grid.count() > items.len().max(1) || grid.copies(items) > MOST_COPIES * items.len() {
            grid = sized(grid.size * 2.0);
        }
        let mut members = vec![Vec::new(); grid.count()];
        for (index, &item) in items.iter().enumerate() {
            let [first, last] = grid.span(item);
            for z in first.z..=last.z {
                for y in first.y..=last.y {
                    (first.x..=last.x).for_each(|x| members[grid.index(IVec3::new(x, y, z))].push(index));
                }
            }
        }
        (grid, members)
    }

    fn count(&self) -> usize {
        self.counts.as_usizevec3().element_product()
    }

    fn copies(&self, items: &[DAabb]) -> usize {
        let spans = items.iter().map(|&item| self.span(item));
        spans.map(|[first, last]| (last - first + 1).as_usizevec3().element_product()).sum()
    }

    fn span(&self, item: DAabb) -> [IVec3; 2] {
        let DAabb { mins, maxs } = item.grown(MARGIN);
        [mins, maxs].map(|corner| self.place_of(corner.as_vec3()))
    }

    #[inline]
    fn place_of(&self, point: Vec3) -> IVec3 {
        ((point - self.corner) / self.size).as_ivec3().clamp(IVec3::ZERO, self.counts - 1)
    }

    #[inline]
    fn index(&self, place: IVec3) -> usize {
        (place.x + self.counts.x * (place.y + self.counts.y * place.z)) as usize
    }

    /// Visits the cells on a ray in order, up to `reach` times its direction. `visit` returns the new reach; zero
    /// ends the walk.
    #[inline]
    pub fn along(&self, start: Vec3, direction: Vec3, mut reach: f32, mut visit: impl FnMut(usize, f32) -> f32) {
        let mut place = self.place_of(start);
        loop {
            reach = visit(self.index(place), reach);
            let last = self.place_of(start + direction * reach);
            if reach == 0.0 || last == place {
                return;
            }
            let step = IVec3::select(direction.cmpgt(Vec3::ZERO), IVec3::ONE, IVec3::NEG_ONE);
            let walls = self.corner + (place + step.max(IVec3::ZERO)).as_vec3() * self.size;
            let remain = ((last - place) * step).cmpgt(IVec3::ZERO);
            let axis = Vec3::select(remain, (walls - start) / direction, Vec3::INFINITY).min_position();
            if !remain.test(axis) {
                return;
            }
            place[axis] += step[axis];
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn a_ray_is_led_past_every_item_on_its_way() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut point = |extent: f32| (Vec3::from([(); 3].map(|()| random.f32())) - 0.5) * extent;
        let items: Vec<DAabb> = (0..2000).map(|_| DAabb::of_points([point(6000.0).into()]).grown(100.0)).collect();
        let (grid, members) = UniformGrid::new(&items);
        assert_eq!(members.len(), 6 * 6 * 6);
        for number in 0..200 {
            // Some start outside, and some run along an axis.
            let (start, mut direction, mut met) = (point(8000.0), point(8000.0), vec![false; items.len()]);
            direction[number % 3] *= f32::from(number % 2 == 0);
            grid.along(start, direction, 1.0, |cell, reach| {
                members[cell].iter().for_each(|&item| met[item] = true);
                reach
            });
            for share in 0..=100 {
                let on_ray = DAabb::of_points([DVec3::from(start + direction * share as f32 / 100.0)]);
                assert!(items.iter().zip(&met).all(|(item, &met)| met || !item.intersects(on_ray)), "ray {number}");
            }
        }
    }

    #[test]
    fn large_items_are_not_copied_without_limit() {
        let items = vec![DAabb::POINT.grown(60_000.0); 1000];
        assert_eq!(UniformGrid::new(&items).1.concat().len(), items.len());
    }
}
