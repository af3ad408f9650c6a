//! Casts rays at the surfaces that block light.

use glam::{Vec2, Vec3, Vec4};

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
struct Pack([Wide; 3]);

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

pub struct Blockers {
    tree: Bvh,
    packs: Vec<Pack>,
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
        let tree = Bvh::new(corners.iter().map(|corners| Bounds::of(corners.map(|corner| corner.as_dvec3()))));
        let pack = |leaf: &[u32]| {
            let lanes = [0, 1, 2, 3].map(|lane| corners[leaf[lane % leaf.len()] as usize]);
            let lanes = lanes.map(|[a, b, c]| [a, b - a, c - a]);
            Pack([0, 1, 2].map(|part| [0, 1, 2].map(|axis| lanes.map(|lane| lane[part][axis]).into())))
        };
        Self { packs: tree.leaves.iter().map(|leaf| pack(leaf)).collect(), tree, triangles }
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (start, direction, mut clear) = (widen(from), widen(to - from), true);
        self.tree.along(from, to - from, 1.0, |leaf, reach| {
            clear = self.packs[leaf].meet(&start, &direction, reach).0 == 0;
            if clear { reach } else { 0.0 }
        });
        clear
    }

    pub fn first_hit(&self, from: Vec3, toward: Vec3) -> Option<Hit> {
        let (start, direction, mut nearest) = (widen(from), widen(toward), None);
        self.tree.along(from, toward, 1e6, |leaf, mut reach| {
            let (mut lanes, [distances, u, v]) = self.packs[leaf].meet(&start, &direction, reach);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                if distances[lane] < reach {
                    reach = distances[lane];
                    nearest = Some((leaf, lane, reach, u[lane], v[lane]));
                }
                lanes &= lanes - 1;
            }
            reach
        });
        let (leaf, lane, distance, u, v) = nearest?;
        let leaf = &self.tree.leaves[leaf];
        let Triangle { surface, normal, lightmap_uvs: [a, b, c] } = self.triangles[leaf[lane % leaf.len()] as usize];
        Some(Hit {
            surface,
            distance,
            from_front: normal.dot(toward) < 0.0,
            lightmap_uv: a + (b - a) * u + (c - a) * v,
        })
    }
}

impl Pack {
    /// A bit for each triangle that the ray meets, then how far along the ray and along the two edges.
    #[inline(always)]
    fn meet(&self, start: &Wide, direction: &Wide, reach: f32) -> (u32, Wide) {
        let [corner, first, second] = &self.0;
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
