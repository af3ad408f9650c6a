//! Heightfields, split in a quadtree for culling.

use std::ops::Range;
use std::sync::Arc;

use brushfire_formats::Aabb;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::{Triangles, Vertex};
use crate::gpu::{Gpu, Mesh};
use crate::{Heights, Terrain};

/// The side of a leaf, in cells.
const LEAF_CELLS: u32 = 16;

impl Heights {
    pub(crate) fn is_whole(&self) -> bool {
        self.columns.min(self.rows) >= 2 && self.columns.checked_mul(self.rows) == Some(self.heights.len())
    }

    fn cells(&self) -> UVec2 {
        UVec2::new(self.columns as u32, self.rows as u32) - 1
    }

    fn index(&self, at: UVec2) -> u32 {
        at.y * self.columns as u32 + at.x
    }

    fn point(&self, at: UVec2) -> Vec3 {
        ((at.as_vec2() - self.cells().as_vec2() / 2.0) * self.cell_size).extend(self.heights[self.index(at) as usize])
    }

    fn normal(&self, at: UVec2) -> Vec3 {
        let across = |step: UVec2| self.point((at + step).min(self.cells())) - self.point(at.saturating_sub(step));
        across(UVec2::X).cross(across(UVec2::Y)).normalize_or(Vec3::Z)
    }
}

/// The corners of the triangles of a block of cells.
fn triangles(cells: Range<UVec2>) -> impl Iterator<Item = [UVec2; 3]> {
    let columns = cells.start.x..cells.end.x;
    let cells = (cells.start.y..cells.end.y).flat_map(move |y| columns.clone().map(move |x| UVec2::new(x, y)));
    cells.flat_map(|at| [[at, at + UVec2::Y, at + 1], [at, at + 1, at + UVec2::X]])
}

impl Terrain {
    /// The triangles that lie over or under `bounds`.
    pub(crate) fn triangles_near(&self, bounds: Aabb) -> impl Iterator<Item = [Vec3; 3]> {
        let heights = &*self.heights;
        let cell = |point: Vec3| (point - self.position).xy() / heights.cell_size + heights.cells().as_vec2() / 2.0;
        let clamp = |cell: Vec2| cell.as_uvec2().min(heights.cells());
        let cells = heights.is_whole().then(|| clamp(cell(bounds.mins))..clamp(cell(bounds.maxs).ceil()));
        cells.into_iter().flat_map(triangles).map(|corners| corners.map(|at| heights.point(at) + self.position))
    }
}

pub struct TerrainMesh {
    pub mesh: Mesh,
    pub root: TerrainNode,
    _heights: Arc<Heights>,
}

pub struct TerrainNode {
    pub bounds: Aabb,
    /// Its children's lie one after another, so that visible neighbours are one draw.
    pub indices: Range<u32>,
    pub children: Vec<TerrainNode>,
}

impl TerrainMesh {
    pub fn new(gpu: &Gpu, terrain: &Terrain) -> Self {
        let heights = &*terrain.heights;
        let points = (0..heights.rows as u32).flat_map(|y| (0..heights.columns as u32).map(move |x| UVec2::new(x, y)));
        let tiling = Vec2::new(1.0, -1.0) / terrain.tile_length.max(1.0);
        let vertices =
            points.map(|at| Vertex::new(heights.point(at), heights.normal(at), heights.point(at).xy() * tiling));
        let mut mesh = Triangles { vertices: vertices.collect(), indices: Vec::new() };
        let root = TerrainNode::new(heights, UVec2::ZERO..heights.cells(), &mut mesh.indices);
        Self { mesh: Mesh::new(gpu, &mesh), root, _heights: terrain.heights.clone() }
    }
}

impl TerrainNode {
    fn new(heights: &Heights, cells: Range<UVec2>, indices: &mut Vec<u32>) -> Self {
        let (first, Range { start, end }) = (indices.len() as u32, cells.clone());
        if (end - start).max_element() <= LEAF_CELLS {
            indices.extend(triangles(cells.clone()).flatten().map(|at| heights.index(at)));
            let bounds = Aabb::of_points(triangles(cells).flatten().map(|at| heights.point(at)));
            return Self { bounds, indices: first..indices.len() as u32, children: Vec::new() };
        }
        let middle = (start + end) / 2;
        let quarters = [(start.x, middle.x), (middle.x, end.x)].into_iter().flat_map(|(left, right)| {
            [(start.y, middle.y), (middle.y, end.y)].map(|(near, far)| UVec2::new(left, near)..UVec2::new(right, far))
        });
        let quarters = quarters.filter(|cells| cells.start.cmplt(cells.end).all());
        let children: Vec<_> = quarters.map(|cells| Self::new(heights, cells, indices)).collect();
        let bounds = children.iter().fold(Aabb::EMPTY, |bounds, child| bounds.union(child.bounds));
        Self { bounds, indices: first..indices.len() as u32, children }
    }
}
