//! Turns a scene into a sorted list of draws, and hands that to the device.

mod builder;
mod compositor;
mod effects;
mod entities;
mod outdoors;
mod shadows;
mod submit;
mod view;
mod view_builder;
mod world;

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use brushfire_formats::glb::{self, limits};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::Stats;
use crate::geometry::{Triangles, Vertex};
use crate::gpu::Mesh;
use crate::level::Level;
use crate::material::{Material, Variant};
pub use builder::FrameBuilder;
pub use compositor::{Compositor, Destination};
use view::Rect;

/// Of a scene's lights, those that one draw can take.
const LIGHTS_IN_A_DRAW: usize = 4;
/// The rows of bones' matrices that one draw can read, and that one frame can hold.
const BONE_ROWS: usize = 3 * (limits::BONES.most + 1);
const MOST_BONE_ROWS: usize = 3 << 20;
/// In one frame. Further models are drawn without their shape keys.
const MOST_SHAPED_VERTICES: usize = 1 << 20;
/// A multiple of every device's alignment for uniforms.
const UNIFORM_ALIGNMENT: usize = 256;

/// All that a draw's shaders know besides its material. "Local" is the space of its vertices, and an "offset" is from
/// the eye, along the world's axes.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    clip_from_local: Mat4,
    offset_from_local: Mat4,
    /// Local.
    eye: Vec3,
    time: f32,
    /// The view's, in local terms.
    left: Vec3,
    frame_blend: f32,
    up: Vec3,
    haze_start: f32,
    haze_color: Vec3,
    haze_scale: f32,
    fog_color: Vec3,
    fog_scale: f32,
    /// Gives an offset's depth in the fog volume.
    fog_plane: Vec4,
    tint: Vec4,
    ambient: Vec4,
    directed: Vec4,
    /// Local.
    light_direction: Vec4,
    ripple: Vec4,
    /// Each an offset with one over the radius squared, a colour with its place in the shadow atlas, and a beam.
    /// A mod's shader has no use for these, and has its `Params` here.
    lights: [[Vec4; 3]; LIGHTS_IN_A_DRAW],
    target_size: glam::Vec2,
    mark: f32,
    /// Brings the size to a multiple of every device's alignment for uniforms.
    padding: f32,
}

const _: () = assert!(size_of::<Instance>().is_multiple_of(UNIFORM_ALIGNMENT) && BONE_ROWS == 768);
// The mods' prelude reads it as rows of four numbers.
const _: () = assert!(offset_of!(Instance, time) == 8 * 16 + 12 && offset_of!(Instance, target_size) == 31 * 16);
const _: () = assert!(offset_of!(Instance, haze_color) == 11 * 16 && offset_of!(Instance, fog_color) == 12 * 16);
const _: () = assert!(offset_of!(Instance, lights) == crate::mod_shader::FIRST_PARAM_ROW * 16);

/// Where a draw's vertices and indices are. `None` is the frame's own.
#[derive(Clone, Default, PartialEq)]
pub struct Geometry {
    vertices: Option<wgpu::Buffer>,
    indices: Option<wgpu::Buffer>,
    /// Of a model's two frames and its texture coordinates, in `vertices`.
    keyframes: Option<[u64; 3]>,
    /// Of a model's first bone, in the frame's.
    bones: Option<u32>,
}

impl From<&Level> for Geometry {
    fn from(level: &Level) -> Self {
        Self { vertices: Some(level.vertices.buffer.clone()), ..Self::default() }
    }
}

impl From<&Mesh> for Geometry {
    fn from(mesh: &Mesh) -> Self {
        let [vertices, indices] = [&mesh.vertices, &mesh.indices].map(|it| Some(it.buffer.clone()));
        Self { vertices, indices, ..Self::default() }
    }
}

/// The pixels and the depths that a draw is confined to.
#[derive(Clone, Copy, PartialEq)]
pub struct Region {
    rect: Rect,
    depths: [f32; 2],
}

#[derive(Clone)]
pub struct Draw {
    material: Arc<Material>,
    geometry: Geometry,
    indices: Range<u32>,
    instance: u32,
    variant: Variant,
    region: Region,
    /// Whether its first image is known to be drawn no smaller than it is.
    is_magnified: bool,
    /// Its place in the draw order, and then its place among equals.
    order: [f32; 2],
}

/// Some of a list's draws, and the size of what they go into.
#[derive(Clone, Default)]
struct Pass {
    draws: Range<usize>,
    size: [u32; 2],
}

/// A frame's passes, in the order that they run.
#[derive(Default)]
struct Passes {
    shadows: Option<Pass>,
    /// Six views of the level, and the effect that makes them into what finishes reflect.
    reflections: Option<[Pass; 2]>,
    cameras: Vec<(Arc<str>, Pass)>,
    /// Distances and marks.
    geometry: Option<Pass>,
    scene: Pass,
    /// The first of the scene's draws that reads those before it.
    first_reader: Option<usize>,
    /// The steps that make `scene_blur`, if any shader reads that.
    blur: Option<[Pass; 3]>,
    effects: Vec<Pass>,
    /// Brings the scene to the target, if its last pass does not.
    copy: Option<Pass>,
}

#[derive(Default)]
pub struct DrawList {
    passes: Passes,
    draws: Vec<Draw>,
    instances: Vec<Instance>,
    /// The vertices of what is made anew each frame, and the indices of that and of the visible walls.
    stream: Triangles,
    bone_rows: Vec<Vec4>,
    /// The vertices of the surfaces that shape keys move. Their indices are in `stream`.
    shaped: Vec<glb::Vertex>,
    /// The lightmap pages in sight whose light can change.
    changing_pages: Vec<usize>,
    background: Vec3,
    pub stats: Stats,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.passes = Passes::default();
        self.draws.clear();
        self.instances.clear();
        self.stream.clear();
        self.bone_rows.clear();
        self.shaped.clear();
        self.changing_pages.clear();
        (self.background, self.stats) = (Vec3::ZERO, Stats::default());
    }

    /// Each that it draws with, once.
    pub fn mod_shaders(&self) -> Vec<Arc<crate::ModShader>> {
        let mut found = Vec::<Arc<_>>::new();
        for (path, shader) in self.draws.iter().filter_map(|draw| draw.material.custom.as_ref()) {
            if !path.starts_with('*') && !found.iter().any(|known| Arc::ptr_eq(known, shader)) {
                found.push(shader.clone());
            }
        }
        found
    }

    /// Returns their offset in bytes, or `None` if the frame is full.
    fn add_bones(&mut self, matrices: &[Affine3A]) -> Option<u32> {
        let first = self.bone_rows.len().next_multiple_of(UNIFORM_ALIGNMENT / size_of::<Vec4>());
        (first < MOST_BONE_ROWS).then(|| {
            self.bone_rows.resize(first, Vec4::ZERO);
            self.bone_rows.extend(matrices.iter().flat_map(|&it| [0, 1, 2].map(|row| Mat4::from(it).row(row))));
            (first * size_of::<Vec4>()) as u32
        })
    }

    /// Returns the indices, or `None` if the frame is full.
    fn add_shaped(&mut self, (vertices, triangles): (Vec<glb::Vertex>, &[[u32; 3]])) -> Option<Range<u32>> {
        let (first_vertex, first) = (self.shaped.len(), self.stream.indices.len() as u32);
        (first_vertex < MOST_SHAPED_VERTICES).then(|| {
            self.shaped.extend(vertices);
            self.stream.indices.extend(triangles.as_flattened().iter().map(|corner| first_vertex as u32 + corner));
            first..self.stream.indices.len() as u32
        })
    }

    /// One draw that covers no pixel.
    pub fn warm_up(material: Arc<Material>, variant: Variant) -> Self {
        let mut list = Self { instances: vec![Instance::zeroed()], ..Self::default() };
        list.stream.fan([Vertex::default(); 3]);
        let keyframes = variant.contains(Variant::KEYFRAMES).then_some([0; 3]);
        let bones = variant.contains(Variant::JOINTED).then(|| list.add_bones(&[Affine3A::ZERO])).flatten();
        list.passes.scene = Pass { draws: 0..1, size: [1; 2] };
        list.draws.push(Draw {
            material,
            geometry: Geometry { keyframes, bones, ..Geometry::default() },
            indices: 0..3,
            instance: 0,
            variant,
            region: Region { rect: Rect::WHOLE, depths: [0.0, 1.0] },
            is_magnified: false,
            order: [0.0; 2],
        });
        list
    }
}
