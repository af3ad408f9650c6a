//! Models. Their vertices are uploaded once, and the vertex shader poses them.

mod jointed;
mod keyframed;
pub mod tags;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use brushfire_formats::Aabb;
use brushfire_formats::glb::Skeleton;
use brushfire_formats::model::Model as File;
use glam::Affine3A;

use super::Loader;
use crate::geometry::Triangles;
use crate::gpu::Mesh;
use crate::material::Material;
use crate::{MaterialId, ModelId, ModelPose, Transform};
use jointed::Jointed;
use keyframed::Keyframed;

pub struct Model {
    body: Body,
    pub surfaces: Vec<ModelSurface>,
    pub mesh: Mesh,
}

enum Body {
    Keyframed(Keyframed),
    Jointed(Jointed),
}

pub struct ModelSurface {
    /// As skins know it.
    pub name: String,
    pub material_ref: MaterialRef,
    pub indices: Range<u32>,
}

#[derive(Clone)]
pub enum MaterialRef {
    Named(MaterialId),
    /// Described by the model's own file.
    Own(Arc<Material>),
}

/// What a body adds to its model as it loads.
#[derive(Default)]
struct Parts {
    surfaces: Vec<ModelSurface>,
    vertices: Vec<u8>,
    indices: Vec<u32>,
}

impl Parts {
    fn add_surface(&mut self, name: String, material_ref: MaterialRef, indices: impl Iterator<Item = u32>) {
        let first = self.indices.len() as u32;
        self.indices.extend(indices);
        self.surfaces.push(ModelSurface { name, material_ref, indices: first..self.indices.len() as u32 });
    }
}

/// A model in one pose.
pub enum Posed<'a> {
    Keyframed(&'a Keyframed, crate::Frames),
    /// With the matrix of each bone.
    Jointed(&'a Jointed, Cow<'a, [Affine3A]>),
}

impl Model {
    pub fn load(loader: &mut Loader, id: ModelId) -> Option<Self> {
        let (file, path) = (loader.model(id)?, &loader.name(id.0));
        let mut parts = Parts::default();
        let body = match file {
            File::Md3(md3) => Body::Keyframed(Keyframed::load(loader, md3, &mut parts)),
            File::Glb(glb) => {
                glb.warnings.iter().for_each(|warning| loader.warn(path, warning));
                Body::Jointed(Jointed::load(loader, glb, &mut parts))
            }
        };
        Some(Self { body, surfaces: parts.surfaces, mesh: Mesh::of(loader.gpu, &parts.vertices, &parts.indices) })
    }

    pub fn frame_count(&self) -> usize {
        match &self.body {
            Body::Keyframed(body) => body.frame_count(),
            Body::Jointed(_) => 1,
        }
    }

    pub fn skeleton(&self) -> Option<&Arc<Skeleton>> {
        match &self.body {
            Body::Keyframed(_) => None,
            Body::Jointed(body) => Some(&body.skeleton),
        }
    }

    pub fn posed(&self, pose: &ModelPose) -> Posed<'_> {
        match &self.body {
            Body::Keyframed(body) => Posed::Keyframed(body, body.clamp(pose.frames)),
            Body::Jointed(body) => Posed::Jointed(body, body.matrices(pose)),
        }
    }

    pub fn tag(&self, name: &str, pose: &ModelPose) -> Option<Transform> {
        match &self.body {
            Body::Keyframed(body) => tags::of_md3(&body.md3, name, pose.frames),
            Body::Jointed(body) => tags::of_skeleton(&body.skeleton, name, pose),
        }
    }
}

impl Posed<'_> {
    pub fn bounds(&self) -> Aabb {
        let bounds = match self {
            Self::Keyframed(body, frames) => body.bounds(*frames),
            Self::Jointed(body, matrices) => body.bounds(matrices),
        };
        let is_usable = bounds != Aabb::EMPTY && bounds.half_size().is_finite();
        if is_usable { bounds } else { Aabb::POINT }
    }

    /// One surface, posed on the processor.
    pub fn triangles(&self, surface: usize) -> Triangles {
        match self {
            Self::Keyframed(body, frames) => body.triangles(surface, *frames),
            Self::Jointed(body, matrices) => body.triangles(surface, matrices),
        }
    }
}
