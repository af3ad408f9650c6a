//! Lays a model's islands side by side on one chart.

use brushfire_formats::bsp::{LIGHTMAP_SIZE, Vertex};
use glam::{USizeVec2, Vec2, Vec3};
use smallvec::SmallVec;

use super::triangle;
use crate::islands::Islands;

/// How far off a model light is measured.
const LIFT: f32 = 0.5;
/// A texel further than this from its island is never blended into it.
const REACH: f32 = 1.5;

pub struct Atlas {
    pub size: USizeVec2,
    /// Each island's first and last texel. Its edges lie on their middles, so no two islands blend.
    places: Vec<[USizeVec2; 2]>,
}

impl Atlas {
    /// Also sets the vertices' lightmap coordinates. Texels grow until all the islands fit a page.
    pub fn new(mesh: &Islands, vertices: &mut [Vertex], mut texel_size: f32) -> Self {
        let flat = |vertex: &Vertex, [across, down]: [Vec3; 2]| {
            Vec2::new(vertex.position.dot(across), vertex.position.dot(down))
        };
        let bounds = Vec::from_iter(mesh.islands.iter().map(|island| {
            let points = vertices[island.vertices.clone()].iter().map(|vertex| flat(vertex, island.axes));
            points.fold([Vec2::MAX, Vec2::MIN], |[least, most], point| [least.min(point), most.max(point)])
        }));
        let atlas = loop {
            let steps =
                bounds.iter().map(|[least, most]| ((most - least) / texel_size).ceil().max(Vec2::ONE).as_usizevec2());
            let atlas = Self::shelved(&Vec::from_iter(steps));
            if atlas.size.max_element() <= LIGHTMAP_SIZE {
                break atlas;
            }
            texel_size *= 1.25;
        };
        for ((island, [least, most]), [first, last]) in mesh.islands.iter().zip(bounds).zip(&atlas.places) {
            for vertex in &mut vertices[island.vertices.clone()] {
                let share = (flat(vertex, island.axes) - least) / (most - least).max(Vec2::splat(1e-6));
                vertex.lightmap_uv = first.as_vec2() + (last - first).as_vec2() * share;
            }
        }
        atlas
    }

    /// `steps` is from each island's first texel to its last.
    fn shelved(steps: &[USizeVec2]) -> Self {
        let area: usize = steps.iter().map(|it| (it + 1).element_product()).sum();
        let width = steps.iter().map(|it| it.x + 1).fold(area.isqrt() + 2, usize::max);
        let mut order = Vec::from_iter(0..steps.len());
        order.sort_by_key(|&island| std::cmp::Reverse(steps[island].y));
        let (mut atlas, mut next) =
            (Self { size: USizeVec2::ONE, places: vec![Default::default(); steps.len()] }, USizeVec2::ZERO);
        for island in order {
            if next.x + steps[island].x >= width {
                next = USizeVec2::new(0, atlas.size.y);
            }
            atlas.places[island] = [next, next + steps[island]];
            atlas.size = atlas.size.max(next + steps[island] + 1);
            next.x += steps[island].x + 1;
        }
        atlas
    }

    /// For each texel, the island that it belongs to.
    pub fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.size.element_product()];
        for (island, [first, last]) in self.places.iter().enumerate() {
            (first.y..=last.y).for_each(|y| owners[y * self.size.x..][first.x..=last.x].fill(Some(island)));
        }
        owners
    }

    /// For each texel: a spot just off the model for each of `offsets` that is near it, and the normal there.
    pub fn spots(&self, mesh: &Islands, vertices: &[Vertex], offsets: &[Vec2]) -> Vec<(SmallVec<[Vec3; 4]>, Vec3)> {
        let mut nearest = vec![(REACH, Vec3::ZERO, Vec3::ZERO); self.size.element_product() * offsets.len()];
        for (island, &[first, last]) in mesh.islands.iter().zip(&self.places) {
            for corners in mesh.triangles[island.triangles.clone()].iter().map(|it| it.map(|corner| vertices[corner])) {
                let [a, b, c] = corners;
                let front = (c.position - a.position).cross(b.position - a.position).normalize_or_zero();
                let middle = (a.position + b.position + c.position) / 3.0;
                let least = (a.lightmap_uv.min(b.lightmap_uv).min(c.lightmap_uv) - 1.0).as_usizevec2().max(first);
                let most = (a.lightmap_uv.max(b.lightmap_uv).max(c.lightmap_uv) + 2.0).as_usizevec2().min(last);
                for texel in (least.y..=most.y).flat_map(|y| (least.x..=most.x).map(move |x| USizeVec2::new(x, y))) {
                    for (best, offset) in
                        nearest[(texel.y * self.size.x + texel.x) * offsets.len()..].iter_mut().zip(offsets)
                    {
                        let (weights, distance) = triangle::nearest(&corners, texel.as_vec2() + offset);
                        if distance < best.0 {
                            // Not on the very edge, which another part of the model may stand on.
                            let point = triangle::blend(&corners, weights, |it| it.position).move_towards(middle, LIFT);
                            let normal = triangle::blend(&corners, weights, |it| it.normal).normalize_or(front);
                            *best =
                                (distance, point + front * LIFT, if normal.dot(front) > 0.1 { normal } else { front });
                        }
                    }
                }
            }
        }
        let of_texel = |found: &[(f32, Vec3, Vec3)]| {
            let found = || found.iter().filter(|it| it.0 < REACH);
            (found().map(|it| it.1).collect(), found().map(|it| it.2).sum::<Vec3>().normalize_or(Vec3::Z))
        };
        nearest.chunks(offsets.len()).map(of_texel).collect()
    }
}
