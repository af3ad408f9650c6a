//! Casts rays at the surfaces that block light.

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::districts::Districts;
use crate::bvh::Bvh;
use crate::geometry::Bounds;
use crate::surfaces::Surface;

/// How far the triangles of a curve may stray from it. Texels are lit from further off their surface than this.
const CURVE_TOLERANCE: f32 = 0.5;
/// Triangles overlap by this share of their size, so that no ray slips between two.
const OVERLAP: f32 = 1e-4;

/// Four vectors, one to a lane.
type Wide = [Vec4; 3];

/// The triangles of one leaf of the tree, as a corner and two edges.
struct Pack {
    parts: [Wide; 3],
    /// Into [`Blockers::triangles`].
    triangles: [u32; 4],
}

/// The triangles in one district.
struct District {
    tree: Bvh,
    packs: Vec<Pack>,
}

struct Triangle {
    surface: usize,
    normal: Vec3,
    lightmap_uvs: [Vec2; 3],
}

pub struct Hit {
    pub surface: usize,
    pub distance: f32,
    pub from_front: bool,
    pub lightmap_uv: Vec2,
}

/// What blocked the last ray toward a lamp, and so is likely to block the next.
#[derive(Clone, Copy, Default)]
pub struct Suspect<'a>(Option<&'a Pack>);

pub struct Blockers {
    layout: Districts,
    districts: Vec<District>,
    triangles: Vec<Triangle>,
}

impl Blockers {
    pub fn new(surfaces: &[Surface]) -> Self {
        let (mut corners, mut triangles) = (Vec::new(), Vec::new());
        for (surface, casting) in surfaces.iter().enumerate().filter(|(_, surface)| surface.casts_shadow) {
            for vertices in casting.triangles(CURVE_TOLERANCE) {
                let [a, b, c] = vertices.map(|vertex| vertex.position);
                let (normal, lightmap_uvs) = ((c - a).cross(b - a), vertices.map(|vertex| vertex.lightmap_uv));
                if normal.length() > 1e-3 {
                    corners.push([a, b, c]);
                    triangles.push(Triangle { surface, normal, lightmap_uvs });
                }
            }
        }
        let boxes: Vec<Bounds> = corners.iter().map(|it| Bounds::of(it.map(|corner| corner.as_dvec3()))).collect();
        let district = |members: Vec<usize>| {
            let tree = Bvh::new(members.iter().map(|&triangle| boxes[triangle]));
            let lanes = |leaf: &[u32]| [0, 1, 2, 3].map(|lane| members[leaf[lane % leaf.len()] as usize]);
            District { packs: tree.leaves.iter().map(|leaf| Pack::new(lanes(leaf), &corners)).collect(), tree }
        };
        let (layout, members) = Districts::new(&boxes);
        Self { layout, districts: members.into_par_iter().map(district).collect(), triangles }
    }

    /// Visits the packs on a ray up to `reach` times its direction. `visit` returns the new reach; zero ends the walk.
    #[inline]
    fn along<'a>(&'a self, start: Vec3, direction: Vec3, reach: f32, mut visit: impl FnMut(&'a Pack, f32) -> f32) {
        self.layout.along(start, direction, reach, |district, reach| {
            let District { tree, packs } = &self.districts[district];
            tree.along(start, direction, reach, |leaf, reach| visit(&packs[leaf], reach))
        });
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.is_clear_of(&mut Suspect::default(), from, to)
    }

    /// The same answer, sooner if `suspect` is what blocked a ray like this one.
    pub fn is_clear_of<'a>(&'a self, suspect: &mut Suspect<'a>, from: Vec3, to: Vec3) -> bool {
        let (start, direction) = (widen(from), widen(to - from));
        let blocks = |pack: &Pack| pack.meet(&start, &direction, 1.0).0 != 0;
        if suspect.0.is_some_and(blocks) {
            return false;
        }
        suspect.0 = None;
        self.along(from, to - from, 1.0, |pack, reach| {
            suspect.0 = blocks(pack).then_some(pack);
            if suspect.0.is_none() { reach } else { 0.0 }
        });
        suspect.0.is_none()
    }

    pub fn first_hit(&self, from: Vec3, toward: Vec3) -> Option<Hit> {
        let (start, direction, mut nearest) = (widen(from), widen(toward), None);
        self.along(from, toward, 1e6, |pack, mut reach| {
            let (mut lanes, [distances, u, v]) = pack.meet(&start, &direction, reach);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                if distances[lane] < reach {
                    reach = distances[lane];
                    nearest = Some((pack.triangles[lane], reach, u[lane], v[lane]));
                }
                lanes &= lanes - 1;
            }
            reach
        });
        let (triangle, distance, u, v) = nearest?;
        let Triangle { surface, normal, lightmap_uvs: [a, b, c] } = self.triangles[triangle as usize];
        Some(Hit {
            surface,
            distance,
            from_front: normal.dot(toward) < 0.0,
            lightmap_uv: a + (b - a) * u + (c - a) * v,
        })
    }
}

impl Pack {
    fn new(triangles: [usize; 4], corners: &[[Vec3; 3]]) -> Self {
        let lanes = triangles.map(|triangle| corners[triangle]).map(|[a, b, c]| [a, b - a, c - a]);
        let parts = [0, 1, 2].map(|part| [0, 1, 2].map(|axis| lanes.map(|lane| lane[part][axis]).into()));
        Self { parts, triangles: triangles.map(|triangle| triangle as u32) }
    }

    /// A bit for each triangle that the ray meets, then how far along the ray and along the two edges.
    #[inline(always)]
    fn meet(&self, start: &Wide, direction: &Wide, reach: f32) -> (u32, Wide) {
        let [corner, first, second] = &self.parts;
        let offset = [start[0] - corner[0], start[1] - corner[1], start[2] - corner[2]];
        let (p, q) = (cross(direction, second), cross(&offset, first));
        let scale = dot(first, &p).recip();
        let (distance, u, v) = (dot(second, &q) * scale, dot(&offset, &p) * scale, dot(direction, &q) * scale);
        let inside = u.min(v).cmpge(Vec4::splat(-OVERLAP)) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
        ((inside & distance.cmpgt(Vec4::ZERO) & distance.cmplt(Vec4::splat(reach))).bitmask(), [distance, u, v])
    }
}

fn widen(vector: Vec3) -> Wide {
    vector.to_array().map(Vec4::splat)
}

#[inline]
fn dot(a: &Wide, b: &Wide) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn cross(a: &Wide, b: &Wide) -> Wide {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
