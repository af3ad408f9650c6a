//! MD3 models. Every frame is uploaded as it is stored, and the vertex shader blends two of them.

use brushfire_formats::Aabb;
use brushfire_formats::md3::{self, Md3};

use super::{Loader, MaterialRef, Parts};
use crate::geometry::{Triangles, Vertex};
use crate::{Blend, Frames};

/// Of a stored vertex, and of a pair of texture coordinates.
const STRIDE: usize = 8;

pub struct Keyframed {
    pub md3: Md3,
    /// Of each frame. Those in the file are often wrong.
    bounds: Vec<Aabb>,
    /// Where each surface starts in the model's vertices: its texture coordinates, and then its frames.
    starts: Vec<usize>,
}

impl Keyframed {
    pub(super) fn load(loader: &mut Loader, mut md3: Md3, parts: &mut Parts) -> Self {
        md3.surfaces.retain(|surface| !surface.triangles.is_empty());
        let mut starts = Vec::new();
        for surface in &md3.surfaces {
            starts.push(parts.vertices.len());
            parts.vertices.extend(bytemuck::cast_slice::<_, u8>(&surface.uvs));
            parts.vertices.extend(bytemuck::cast_slice::<_, u8>(&surface.vertices));
            let shader = surface.shaders.first().filter(|name| !name.is_empty()).unwrap_or(&surface.name);
            let material_ref = MaterialRef::Named(loader.sources.names.material(shader, Blend::Opaque));
            parts.add_surface(surface.name.clone(), material_ref, surface.triangles.iter().flatten().copied());
        }
        let bounds =
            |frame| Aabb::of_points(md3.surfaces.iter().flat_map(|it| it.frame(frame)).map(md3::Vertex::position));
        Self { bounds: (0..md3.frames.len()).map(bounds).collect(), starts, md3 }
    }

    pub fn frame_count(&self) -> usize {
        self.bounds.len()
    }

    /// The other methods take only frames that have been through this.
    pub fn clamp(&self, frames: Frames) -> Frames {
        let last = self.frame_count() - 1;
        Frames { from: frames.from.min(last), to: frames.to.min(last), blend: frames.blend.clamp(0.0, 1.0) }
    }

    /// Where a surface's two frames and its texture coordinates start in the model's vertices.
    pub fn offsets(&self, surface: usize, frames: Frames) -> [u64; 3] {
        let frame_bytes = self.md3.surfaces[surface].uvs.len() * STRIDE;
        [frames.from + 1, frames.to + 1, 0].map(|block| (self.starts[surface] + block * frame_bytes) as u64)
    }

    pub fn bounds(&self, frames: Frames) -> Aabb {
        self.bounds[frames.from].union(self.bounds[frames.to])
    }

    pub fn triangles(&self, surface: usize, frames: Frames) -> Triangles {
        let surface = &self.md3.surfaces[surface];
        let corners = surface.frame(frames.from).iter().zip(surface.frame(frames.to)).zip(&surface.uvs);
        let vertices =
            corners.map(|((a, b), &uv)| Vertex::new(a.position().lerp(b.position(), frames.blend), a.normal(), uv));
        Triangles { vertices: vertices.collect(), indices: surface.triangles.as_flattened().to_vec() }
    }
}
