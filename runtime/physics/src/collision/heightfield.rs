//! Terrain: a grid of heights, solid beneath.

use std::hash::Hasher;

use glam::{Vec2, Vec3};
use rustc_hash::FxHasher;

use super::convex::{self, Side, box_sides};
use super::static_tree::{ANYTHING, Item, StaticTree};
use super::sweep::{Cast, SlabTest};
use super::{Aabb, Contents, Hit};

/// The side, in cells, of the squares that the tree holds.
const BLOCK: usize = 2;
/// How far the solid reaches below the lowest point.
const THICKNESS: f32 = 256.0;

/// Centred on its position in x and y. Each cell is two triangles, split from its lowest x and y to its highest.
#[derive(Clone)]
pub struct Heightfield {
    columns: usize,
    rows: usize,
    heights: Vec<f32>,
    cell_size: f32,
    bounds: Aabb,
    tree: StaticTree,
    fingerprint: u64,
}

impl std::fmt::Debug for Heightfield {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Heightfield({} by {})", self.columns, self.rows)
    }
}

impl Heightfield {
    /// The most points along a side.
    pub const LARGEST: usize = 2049;

    /// `heights` run along x, row by row. The counts are of points, and are clamped to 2..=[`Self::LARGEST`]; heights
    /// that are missing or not finite are zero.
    pub fn new(columns: usize, rows: usize, mut heights: Vec<f32>, cell_size: f32) -> Self {
        let [columns, rows] = [columns, rows].map(|count| count.clamp(2, Self::LARGEST));
        let cell_size = cell_size.max(0.01);
        heights.resize(columns * rows, 0.0);
        heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = 0.0);
        let (low, high) = heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let half = Vec2::new((columns - 1) as f32, (rows - 1) as f32) * cell_size / 2.0;
        let bounds = Aabb::new((-half).extend(low - THICKNESS), half.extend(high));
        let mut hasher = FxHasher::default();
        heights.iter().chain(&[cell_size, half.x]).for_each(|number| hasher.write_u32(number.to_bits()));
        let (tree, fingerprint) = (StaticTree::new(Vec::new()), hasher.finish());
        let mut field = Self { columns, rows, heights, cell_size, bounds, tree, fingerprint };
        let firsts = (0..rows - 1).step_by(BLOCK).flat_map(|y| (0..columns - 1).step_by(BLOCK).map(move |x| (x, y)));
        let blocks = firsts.map(|(x, y)| y * columns + x).map(|first| Item {
            index: first as u32,
            bounds: field.pieces_in(first).fold(Aabb::EMPTY, |all, it| all.union(field.column(&field.triangle(it)))),
            contents: Contents::SOLID,
        });
        field.tree = StaticTree::new(blocks.collect());
        field
    }

    /// Rolling hills between 0 and `height`, of which the broadest are about `hill_size` across.
    pub fn from_noise(seed: u64, columns: usize, rows: usize, cell_size: f32, height: f32, hill_size: f32) -> Self {
        const OCTAVES: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
        let [columns, rows] = [columns, rows].map(|count| count.clamp(2, Self::LARGEST));
        let weights: f32 = OCTAVES.iter().map(|octave| octave.recip()).sum();
        let heights = (0..columns * rows).map(|index| {
            let point = Vec2::new((index % columns) as f32, (index / columns) as f32) * cell_size / hill_size.max(0.01);
            let octaves = OCTAVES.iter().map(|&it| noise(seed.wrapping_mul(16) ^ it as u64, point * it) / it);
            octaves.sum::<f32>() / weights * height
        });
        Self::new(columns, rows, heights.collect(), cell_size)
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Equal for equal terrain.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// A grid point, relative to the terrain's position.
    pub fn point(&self, column: usize, row: usize) -> Vec3 {
        let place = self.bounds.mins.truncate() + Vec2::new(column as f32, row as f32) * self.cell_size;
        place.extend(self.heights[row * self.columns + column])
    }

    /// A piece is twice the index of its cell's first point, plus one for the half toward y.
    pub(crate) fn triangle(&self, piece: usize) -> [Vec3; 3] {
        let (column, row, toward_y) = (piece / 2 % self.columns, piece / 2 / self.columns, piece % 2);
        [self.point(column, row), self.point(column + 1 - toward_y, row + toward_y), self.point(column + 1, row + 1)]
    }

    fn pieces_in(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        let (columns, column, row) = (self.columns, block % self.columns, block / self.columns);
        let across = column * 2..(column + BLOCK).min(columns - 1) * 2;
        (row..(row + BLOCK).min(self.rows - 1)).flat_map(move |y| across.clone().map(move |x| y * columns * 2 + x))
    }

    /// The bounds of the solid beneath a triangle.
    fn column(&self, &[a, b, c]: &[Vec3; 3]) -> Aabb {
        Aabb::new(a.with_z(self.bounds.mins.z), c.with_z(a.z.max(b.z).max(c.z)))
    }

    /// Calls `visit` with each piece that the cast may reach by the fraction `limit`. It returns the new limit.
    pub(crate) fn walk(&self, slab_test: &SlabTest, mut limit: f32, mut visit: impl FnMut(usize, &[Vec3; 3]) -> f32) {
        self.tree.walk(slab_test, ANYTHING, limit, |block| {
            for piece in self.pieces_in(block) {
                let triangle = self.triangle(piece);
                if slab_test.reaches(self.column(&triangle), limit) {
                    limit = limit.min(visit(piece, &triangle));
                }
            }
            limit
        });
    }

    pub(crate) fn cast(&self, cast: &Cast, contents: Contents, limit: f32, hit: &mut Hit) {
        // The halves of a cell overlap by this much, so that no ray slips between them.
        const OVERLAP: f32 = 0.01;
        self.walk(&cast.slab_test(), limit, |piece, triangle @ &[a, b, c]| {
            let turn = if piece % 2 == 0 { 1.0 } else { -1.0 };
            let top = Side::touching(((b - a).cross(c - a) * turn).normalize_or(Vec3::Z), triangle);
            let mut diagonal = Side::touching(Vec3::new(-turn, turn, 0.0) * std::f32::consts::FRAC_1_SQRT_2, triangle);
            diagonal.distance += OVERLAP;
            let faces = [top, diagonal].into_iter().chain(box_sides(self.column(triangle)));
            let normals = convex::edges(triangle).flat_map(|(from, to)| convex::bevel_normals(to - from));
            let bevels = normals.filter(|normal| normal.z > 0.0).map(|normal| Side::touching(normal, triangle));
            let before = hit.fraction;
            convex::cast_solid(cast, faces.chain(bevels), contents, hit);
            // The walls between triangles are not real: a sweep that grazes one has met the ground.
            let point = cast.start.lerp(cast.end, hit.fraction);
            let depth = top.distance + top.normal.abs().dot(cast.half) - top.normal.dot(point);
            if hit.fraction < before && !hit.all_solid && depth < 0.0 && top.normal.dot(cast.end - cast.start) < 0.0 {
                hit.normal = top.normal;
            }
            hit.fraction
        });
    }
}

/// Smooth value noise in 0..1.
fn noise(seed: u64, point: Vec2) -> f32 {
    let lattice = |dx: u64, dy: u64| {
        let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for part in [(point.x as u64).wrapping_add(dx), (point.y as u64).wrapping_add(dy), 0] {
            bits = (bits ^ (bits >> 31) ^ part).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        }
        (bits >> 40) as f32 / (1 << 24) as f32
    };
    let ease = point.fract().map(|t| t * t * (3.0 - 2.0 * t));
    let along = |dy| lattice(0, dy) + (lattice(1, dy) - lattice(0, dy)) * ease.x;
    along(0) + (along(1) - along(0)) * ease.y
}
