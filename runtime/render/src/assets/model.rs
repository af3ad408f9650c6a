//! MD3 models. Every frame is uploaded as it is stored, and the vertex shader blends two of them.

use std::ops::Range;

use brushfire_formats::md3::{self, Md3};
use glam::{Mat3, Quat, Vec3};

use super::Loader;
use crate::geometry::{Bounds, Triangles, Vertex};
use crate::gpu::StaticBuffer;
use crate::{Blend, Frames, MaterialId, Transform};

/// Of a stored vertex, and of a pair of texture coordinates.
const STRIDE: usize = 8;

pub struct Model {
    md3: Md3,
    /// Of each frame. Those in the file are often wrong.
    bounds: Vec<Bounds>,
    pub surfaces: Vec<ModelSurface>,
    /// For each surface, its texture coordinates and then its frames.
    pub vertices: StaticBuffer,
    pub indices: StaticBuffer,
}

pub struct ModelSurface {
    pub name: String,
    pub material: MaterialId,
    pub indices: Range<u32>,
    first_byte: u64,
    frame_bytes: u64,
}

impl ModelSurface {
    /// Where the two frames and the texture coordinates start in the model's vertices.
    pub fn offsets(&self, frames: Frames) -> [u64; 3] {
        [frames.from + 1, frames.to + 1, 0].map(|block| self.first_byte + block as u64 * self.frame_bytes)
    }
}

impl Model {
    pub fn load(loader: &mut Loader, path: &str) -> Option<Self> {
        let mut md3 = Md3::parse(&loader.read(path, "model")?).map_err(|error| loader.warn(path, error)).ok()?;
        md3.surfaces.retain(|surface| !surface.triangles.is_empty());
        let (mut bytes, mut indices, mut surfaces) = (Vec::<u8>::new(), Vec::new(), Vec::new());
        for surface in &md3.surfaces {
            let shader = surface.shaders.first().filter(|name| !name.is_empty()).unwrap_or(&surface.name);
            let (first_byte, first_index) = (bytes.len() as u64, indices.len() as u32);
            bytes.extend(bytemuck::cast_slice::<_, u8>(&surface.uvs));
            bytes.extend(bytemuck::cast_slice::<_, u8>(&surface.vertices));
            indices.extend(surface.triangles.as_flattened());
            surfaces.push(ModelSurface {
                name: surface.name.clone(),
                material: loader.sources.names.material(shader, Blend::Opaque),
                indices: first_index..indices.len() as u32,
                first_byte,
                frame_bytes: (surface.uvs.len() * STRIDE) as u64,
            });
        }
        let bounds = |frame| Bounds::of(md3.surfaces.iter().flat_map(|it| it.frame(frame)).map(md3::Vertex::position));
        Some(Self {
            bounds: (0..md3.frames.len()).map(bounds).collect(),
            surfaces,
            vertices: StaticBuffer::new(&loader.gpu, wgpu::BufferUsages::VERTEX, &bytes),
            indices: StaticBuffer::new::<u32>(&loader.gpu, wgpu::BufferUsages::INDEX, &indices),
            md3,
        })
    }

    pub fn frame_count(&self) -> usize {
        self.bounds.len()
    }

    /// The other methods take only frames that have been through this.
    pub fn clamp(&self, frames: Frames) -> Frames {
        let last = self.frame_count() - 1;
        Frames { from: frames.from.min(last), to: frames.to.min(last), blend: frames.blend.clamp(0.0, 1.0) }
    }

    pub fn bounds(&self, frames: Frames) -> Bounds {
        match self.surfaces.is_empty() {
            true => Bounds::around(Vec3::ZERO, 0.0),
            false => self.bounds[frames.from].union(self.bounds[frames.to]),
        }
    }

    pub fn tag(&self, name: &str, frames: Frames) -> Option<Transform> {
        let (from, to) = (self.md3.tag(name, frames.from)?, self.md3.tag(name, frames.to)?);
        Some(Transform::new(
            from.origin.lerp(to.origin, frames.blend),
            rotation(from.axes).slerp(rotation(to.axes), frames.blend),
        ))
    }

    /// One surface, posed on the processor.
    pub fn pose(&self, surface: usize, frames: Frames) -> Triangles {
        let surface = &self.md3.surfaces[surface];
        let corners = surface.frame(frames.from).iter().zip(surface.frame(frames.to)).zip(&surface.uvs);
        let vertices =
            corners.map(|((a, b), &uv)| Vertex::new(a.position().lerp(b.position(), frames.blend), a.normal(), uv));
        Triangles { vertices: vertices.collect(), indices: surface.triangles.as_flattened().to_vec() }
    }
}

/// Exporters leave scale and skew in tags.
fn rotation(axes: Mat3) -> Quat {
    let forward = axes.x_axis.normalize_or(Vec3::X);
    let up = forward.cross(axes.y_axis).normalize_or(forward.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up)).normalize()
}
