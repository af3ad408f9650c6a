//! Quake III maps (IBSP 46).
//!
//! After [`Bsp::parse`] every index and range below is within the list that it refers to, every number is finite, the
//! nodes form a tree, and there is at least one node, leaf and model.

mod extras;
mod read;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::{Vec2, Vec3};

pub use self::extras::{Extras, GroupCell, LightGroup, LightPatch};
use crate::FormatError;
use crate::entities::Entity;

/// The side of a lightmap page, in texels.
pub const LIGHTMAP_SIZE: usize = 128;
/// The surface flag of faces that are never drawn.
pub const SURFACE_NO_DRAW: u32 = 0x80;

#[derive(Debug, Clone, Default)]
pub struct Bsp {
    pub entities: Vec<Entity>,
    pub shaders: Vec<Shader>,
    pub planes: Vec<Plane>,
    /// The first is the root.
    pub nodes: Vec<Node>,
    pub leafs: Vec<Leaf>,
    /// Indices into `surfaces`.
    pub leaf_surfaces: Vec<u32>,
    /// Indices into `brushes`.
    pub leaf_brushes: Vec<u32>,
    /// The first is the level; `"model" "*3"` on an entity is the fourth.
    pub models: Vec<Model>,
    pub brushes: Vec<Brush>,
    pub brush_sides: Vec<BrushSide>,
    pub vertices: Vec<Vertex>,
    /// Triangles, wound clockwise, counted from the first vertex of the surface that uses them.
    pub indices: Vec<u32>,
    pub fogs: Vec<Fog>,
    pub surfaces: Vec<Surface>,
    /// Pages of `LIGHTMAP_SIZE` squared RGB texels.
    pub lightmaps: Vec<Vec<u8>>,
    /// As stored. It is only usable if [`Bsp::light_grid_layout`] returns a layout.
    pub light_grid: Vec<LightCell>,
    pub vis: Vis,
    pub extras: Extras,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shader {
    /// As the map spells it.
    pub name: String,
    pub surface_flags: u32,
    pub contents: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    /// Positive in front.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Child {
    Node(usize),
    Leaf(usize),
}

#[derive(Debug, Clone)]
pub struct Node {
    pub plane: usize,
    /// In front of the plane, then behind it.
    pub children: [Child; 2],
    pub mins: Vec3,
    pub maxs: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Leaf {
    /// Negative inside walls and outside the map. It may exceed `vis.clusters`: ask [`Bsp::cluster_sees`].
    pub cluster: i32,
    pub area: i32,
    pub mins: Vec3,
    pub maxs: Vec3,
    /// Into `leaf_surfaces`.
    pub surfaces: Range<usize>,
    /// Into `leaf_brushes`.
    pub brushes: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub mins: Vec3,
    pub maxs: Vec3,
    pub surfaces: Range<usize>,
    pub brushes: Range<usize>,
}

/// A convex solid: the points behind all of its sides.
#[derive(Debug, Clone, Default)]
pub struct Brush {
    pub sides: Range<usize>,
    pub shader: usize,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct BrushSide {
    pub plane: usize,
    pub shader: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    pub lightmap_uv: Vec2,
    pub normal: Vec3,
    pub color: [u8; 4],
}

#[derive(Debug, Clone)]
pub struct Fog {
    pub shader: String,
    /// `None` for a fog that fills the map.
    pub brush: Option<usize>,
    /// The side through which it is seen, as an index into `brush_sides`.
    pub visible_side: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SurfaceKind {
    Planar,
    /// The vertices are control points, row by row. Both sizes are at least 3.
    Patch {
        width: usize,
        height: usize,
    },
    Mesh,
    Flare,
}

#[derive(Debug, Clone)]
pub struct Surface {
    pub kind: SurfaceKind,
    pub shader: usize,
    pub fog: Option<usize>,
    pub vertices: Range<usize>,
    /// Whole triangles. Empty for patches and flares.
    pub indices: Range<usize>,
    /// -1 is unlit and -3 lit by vertex colours. A page past the end of `lightmaps` is kept beside the map.
    pub lightmap: i32,
    /// Where a flare is.
    pub origin: Vec3,
    /// A flare's colour.
    pub color: Vec3,
    /// Of a planar surface or a flare.
    pub normal: Vec3,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LightCell {
    pub ambient: [u8; 3],
    pub directed: [u8; 3],
    /// The angle from straight up, then the angle around z, in 256ths of a turn.
    pub angles: [u8; 2],
}

impl LightCell {
    /// Toward the light.
    pub fn direction(&self) -> Vec3 {
        unpack_direction(self.angles)
    }
}

/// A unit vector as [`LightCell::angles`] and MD3 normals store it.
pub fn pack_direction(direction: Vec3) -> [u8; 2] {
    let angles = [direction.z.clamp(-1.0, 1.0).acos(), direction.y.atan2(direction.x)];
    angles.map(|angle| (angle * 256.0 / std::f32::consts::TAU).round() as i32 as u8)
}

pub(crate) fn unpack_direction(angles: [u8; 2]) -> Vec3 {
    let [(rise, z), (y, x)] = angles.map(|angle| (f32::from(angle) * (std::f32::consts::TAU / 256.0)).sin_cos());
    Vec3::new(x * rise, y * rise, z)
}

/// Cell (x, y, z) is at `origin + cell_size * (x, y, z)`, and is stored with x changing fastest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LightGridLayout {
    pub origin: Vec3,
    pub cell_size: Vec3,
    pub counts: [usize; 3],
}

/// Which clusters of leaves may see each other. A map need not have any.
#[derive(Debug, Clone, Default)]
pub struct Vis {
    pub clusters: usize,
    pub row_bytes: usize,
    pub bits: Vec<u8>,
}

impl Bsp {
    pub fn parse(file: &[u8]) -> Result<Self, FormatError> {
        read::read(file)
    }

    /// The index of the leaf that holds `point`.
    pub fn leaf_at(&self, point: Vec3) -> usize {
        let mut node = &self.nodes[0];
        loop {
            match node.children[usize::from(self.planes[node.plane].distance_to(point) < 0.0)] {
                Child::Node(index) => node = &self.nodes[index],
                Child::Leaf(index) => return index,
            }
        }
    }

    /// The indices of the leaves that a box touches.
    pub fn leaves_touching(&self, mins: Vec3, maxs: Vec3) -> impl Iterator<Item = usize> {
        let (center, half, mut pending) = (mins.midpoint(maxs), (maxs - mins) / 2.0, vec![Child::Node(0)]);
        std::iter::from_fn(move || {
            loop {
                let node = match pending.pop()? {
                    Child::Leaf(leaf) => return Some(leaf),
                    Child::Node(index) => &self.nodes[index],
                };
                let plane = self.planes[node.plane];
                let (distance, reach) = (plane.distance_to(center), plane.normal.abs().dot(half));
                let sides = node.children.into_iter().zip([distance >= -reach, distance <= reach]);
                pending.extend(sides.filter(|(_, is_touched)| *is_touched).map(|(child, _)| child));
            }
        })
    }

    /// Whether cluster `to` may be seen from `from`. Without data, or from inside a wall, everything may be.
    pub fn cluster_sees(&self, from: i32, to: i32) -> bool {
        let Ok(to) = usize::try_from(to) else { return false };
        match usize::try_from(from) {
            Ok(from) if from.max(to) < self.vis.clusters => {
                self.vis.bits[from * self.vis.row_bytes + to / 8] & (1 << (to % 8)) != 0
            }
            _ => true,
        }
    }

    pub fn worldspawn(&self) -> Option<&Entity> {
        self.entities.first()
    }

    /// `None` if the stored cells do not fill the level's bounds exactly, as when the map was never lit.
    pub fn light_grid_layout(&self) -> Option<LightGridLayout> {
        let asked = self.worldspawn().and_then(|world| world.vector("gridsize"));
        let cell_size = asked.filter(|size| size.min_element() > 0.0).unwrap_or(Vec3::new(64.0, 64.0, 128.0));
        let first = (self.models[0].mins / cell_size).ceil();
        let counts = ((self.models[0].maxs / cell_size).floor() - first + 1.0).to_array().map(|count| count as usize);
        let cells = counts.iter().try_fold(1usize, |cells, &count| cells.checked_mul(count))?;
        let layout = LightGridLayout { origin: first * cell_size, cell_size, counts };
        (cells > 0 && cells == self.light_grid.len()).then_some(layout)
    }

    /// The shaders that some drawn surface uses, each once.
    pub fn drawn_shaders(&self) -> impl Iterator<Item = &Shader> {
        let mut used = vec![false; self.shaders.len()];
        for surface in self.surfaces.iter().filter(|surface| surface.kind != SurfaceKind::Flare) {
            used[surface.shader] = true;
        }
        let shaders = self.shaders.iter().zip(used);
        shaders.filter_map(|(shader, used)| (used && shader.surface_flags & SURFACE_NO_DRAW == 0).then_some(shader))
    }

    /// How many there are of each kind of record, as stored, by name.
    pub fn counts(&self) -> [(&'static str, usize); 18] {
        let surfaces = |wanted: fn(SurfaceKind) -> bool| self.surfaces.iter().filter(|it| wanted(it.kind)).count();
        [
            ("shaders", self.shaders.len()),
            ("planes", self.planes.len()),
            ("nodes", self.nodes.len()),
            ("leafs", self.leafs.len()),
            ("models", self.models.len()),
            ("brushes", self.brushes.len()),
            ("brush_sides", self.brush_sides.len()),
            ("vertices", self.vertices.len()),
            ("indices", self.indices.len()),
            ("surfaces", self.surfaces.len()),
            ("lightmaps", self.lightmaps.len()),
            ("fogs", self.fogs.len()),
            ("planar", surfaces(|kind| kind == SurfaceKind::Planar)),
            ("patch", surfaces(|kind| matches!(kind, SurfaceKind::Patch { .. }))),
            ("mesh", surfaces(|kind| kind == SurfaceKind::Mesh)),
            ("flare", surfaces(|kind| kind == SurfaceKind::Flare)),
            ("clusters", self.vis.clusters),
            ("entities", self.entities.len()),
        ]
    }
}
