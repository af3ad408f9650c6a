//! Casts rays at the surfaces that block light.

use brushfire_formats::Bvh;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::uniform_grid::UniformGrid;
use crate::geometry::DAabb;
use crate::material::{Cutout, Material};
use crate::options::Shadows;
use crate::surfaces::Surface;

/// How far the triangles of a curve may stray from it. Texels are lit from further off their surface than this.
const CURVE_TOLERANCE: f32 = 0.5;
/// Triangles overlap by this share of their size, so that no ray slips between two.
const OVERLAP: f32 = 1e-4;

/// Further than any map reaches.
pub const FAR: f32 = 1e6;

/// Four vectors, one to a lane.
type Wide = [Vec4; 3];

/// The triangles of one leaf of the tree, as a corner and two edges.
struct TrianglePacket {
    parts: [Wide; 3],
    /// Into [`Occluders::triangles`].
    triangles: [u32; 4],
    /// A bit for each that some rays pass.
    doubtful: u32,
}

/// The triangles in one cell.
struct GridCell {
    tree: Bvh,
    packets: Vec<TrianglePacket>,
}

struct Triangle {
    surface: usize,
    normal: Vec3,
    lightmap_uvs: [Vec2; 3],
    /// Into [`Occluders::filters`], if some rays pass it.
    filter: Option<u32>,
}

struct Filter {
    /// With the triangle's texture coordinates.
    cutout: Option<(Cutout, [Vec2; 3])>,
    /// The one model whose light it blocks.
    only_for: Option<usize>,
}

pub struct RayHit {
    pub surface: usize,
    pub distance: f32,
    pub from_front: bool,
    pub lightmap_uv: Vec2,
}

/// What blocked the last ray toward a lamp, and so is likely to block the next.
#[derive(Clone, Copy, Default)]
pub struct ShadowCache<'a>(Option<&'a TrianglePacket>);

pub struct Occluders {
    layout: UniformGrid,
    cells: Vec<GridCell>,
    triangles: Vec<Triangle>,
    filters: Vec<Filter>,
}

impl Occluders {
    pub fn new(surfaces: &[Surface], materials: &[Material]) -> Self {
        let (mut corners, mut triangles, mut filters) = (Vec::new(), Vec::new(), Vec::new());
        for (surface, casting) in
            surfaces.iter().enumerate().filter(|(_, surface)| surface.options.casts != Shadows::None)
        {
            let (cutout, only_for) = (
                &materials[casting.material].cutout,
                (casting.options.casts == Shadows::OnItself).then_some(casting.model),
            );
            for vertices in casting.triangles(CURVE_TOLERANCE) {
                let [a, b, c] = vertices.map(|vertex| vertex.position);
                let (normal, lightmap_uvs) = ((c - a).cross(b - a), vertices.map(|vertex| vertex.lightmap_uv));
                if normal.length() > 1e-3 {
                    corners.push([a, b, c]);
                    let filter = (cutout.is_some() || only_for.is_some()).then(|| {
                        filters.push(Filter {
                            cutout: cutout.clone().map(|it| (it, vertices.map(|vertex| vertex.uv))),
                            only_for,
                        });
                        filters.len() as u32 - 1
                    });
                    triangles.push(Triangle { surface, normal, lightmap_uvs, filter });
                }
            }
        }
        let boxes: Vec<DAabb> = corners.iter().map(|it| DAabb::of_points(it.map(|corner| corner.as_dvec3()))).collect();
        let cell = |members: Vec<usize>| {
            let tree = Bvh::new(members.iter().map(|&triangle| boxes[triangle]));
            let lanes = |leaf: &[u32]| [0, 1, 2, 3].map(|lane| members[leaf[lane % leaf.len()] as usize]);
            let packets =
                tree.leaves.iter().map(|leaf| TrianglePacket::new(lanes(leaf), &corners, &triangles)).collect();
            GridCell { tree, packets }
        };
        let (layout, members) = UniformGrid::new(&boxes);
        Self { layout, cells: members.into_par_iter().map(cell).collect(), triangles, filters }
    }

    /// As [`TrianglePacket::meet`], for a ray from a surface of `model`, less the triangles that let it pass.
    #[inline(always)]
    fn meet(&self, packet: &TrianglePacket, ray: &[Wide; 2], reach: f32, model: usize) -> (u32, Wide) {
        let (mut lanes, found @ [_, u, v]) = packet.meet(&ray[0], &ray[1], reach);
        if lanes & packet.doubtful != 0 {
            for lane in 0..4 {
                let filter =
                    self.triangles[packet.triangles[lane] as usize].filter.filter(|_| lanes & (1 << lane) != 0);
                let passes = |Filter { cutout, only_for }: &Filter| {
                    let is_hole = |(cutout, [a, b, c]): &(Cutout, [Vec2; 3])| {
                        !cutout.is_solid_at(a + (b - a) * u[lane] + (c - a) * v[lane])
                    };
                    only_for.is_some_and(|own| own != model) || cutout.as_ref().is_some_and(is_hole)
                };
                lanes &= !(u32::from(filter.is_some_and(|it| passes(&self.filters[it as usize]))) << lane);
            }
        }
        (lanes, found)
    }

    /// Visits the packets on a ray up to `reach` times its direction. `visit` returns the new reach; zero ends the walk.
    #[inline]
    fn along<'a>(
        &'a self,
        start: Vec3,
        direction: Vec3,
        reach: f32,
        mut visit: impl FnMut(&'a TrianglePacket, f32) -> f32,
    ) {
        self.layout.along(start, direction, reach, |cell, reach| {
            let GridCell { tree, packets } = &self.cells[cell];
            tree.along(start, direction, reach, |leaf, reach| visit(&packets[leaf], reach))
        });
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.is_clear_of(&mut ShadowCache::default(), from, to, 0)
    }

    /// The same answer, sooner if `last_occluder` is what blocked a ray like this one. It starts on `model`.
    pub fn is_clear_of<'a>(&'a self, last_occluder: &mut ShadowCache<'a>, from: Vec3, to: Vec3, model: usize) -> bool {
        let ray = [from, to - from].map(widen);
        let blocks = |packet: &TrianglePacket| self.meet(packet, &ray, 1.0, model).0 != 0;
        if last_occluder.0.is_some_and(blocks) {
            return false;
        }
        last_occluder.0 = None;
        self.along(from, to - from, 1.0, |packet, reach| {
            last_occluder.0 = blocks(packet).then_some(packet);
            if last_occluder.0.is_none() { reach } else { 0.0 }
        });
        last_occluder.0.is_none()
    }

    pub fn first_hit(&self, from: Vec3, toward: Vec3, reach: f32, model: usize) -> Option<RayHit> {
        let (ray, mut nearest) = ([from, toward].map(widen), None);
        self.along(from, toward, reach, |packet, mut reach| {
            let (mut lanes, [distances, u, v]) = self.meet(packet, &ray, reach, model);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                if distances[lane] < reach {
                    reach = distances[lane];
                    nearest = Some((packet.triangles[lane], reach, u[lane], v[lane]));
                }
                lanes &= lanes - 1;
            }
            reach
        });
        let (triangle, distance, u, v) = nearest?;
        let Triangle { surface, normal, lightmap_uvs: [a, b, c], .. } = self.triangles[triangle as usize];
        let lightmap_uv = a + (b - a) * u + (c - a) * v;
        Some(RayHit { surface, distance, from_front: normal.dot(toward) < 0.0, lightmap_uv })
    }
}

impl TrianglePacket {
    fn new(triangles: [usize; 4], corners: &[[Vec3; 3]], all: &[Triangle]) -> Self {
        let lanes = triangles.map(|triangle| corners[triangle]).map(|[a, b, c]| [a, b - a, c - a]);
        let parts = [0, 1, 2].map(|part| [0, 1, 2].map(|axis| lanes.map(|lane| lane[part][axis]).into()));
        let doubtful = (0..4).map(|lane| u32::from(all[triangles[lane]].filter.is_some()) << lane).sum();
        Self { parts, triangles: triangles.map(|triangle| triangle as u32), doubtful }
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
