//! glTF models. Each vertex hangs from up to four bones, whose matrices are all that a frame sends.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use brushfire_content::fold_name;
use brushfire_formats::Aabb;
use brushfire_formats::glb::{self, Glb, Skeleton};
use brushfire_formats::shader::{self, Stage};
use glam::Affine3A;
use rayon::prelude::*;

use super::{Loader, MaterialRef, Parts};
use crate::geometry::{Triangles, Vertex};
use crate::gpu::{Mipmaps, Texture};
use crate::material::{Finish, FinishMap, Material, PassRole, Reflectance, implicit};
use crate::{Blend, ModelPose};

pub struct Jointed {
    pub skeleton: Arc<Skeleton>,
    surfaces: Vec<glb::Surface>,
    at_rest: Vec<Affine3A>,
    /// Of the vertices that each bone pulls on, before it moves them.
    reaches: Vec<Aabb>,
}

impl Jointed {
    pub(super) fn load(loader: &mut Loader, glb: Glb, parts: &mut Parts) -> Self {
        let Glb { surfaces, images, skeleton, .. } = glb;
        let gpu = loader.gpu;
        let textures: Vec<_> =
            images.into_par_iter().map(|it| Arc::new(Texture::new(gpu, &Mipmaps::new(it)))).collect();
        let mut reaches = vec![Aabb::EMPTY; skeleton.bones.len()];
        for surface in &surfaces {
            let first = (parts.vertices.len() / size_of::<glb::Vertex>()) as u32;
            parts.vertices.extend(bytemuck::cast_slice::<_, u8>(&surface.vertices));
            let indices = surface.triangles.iter().flatten().map(|corner| first + corner);
            let material_ref = material_ref(loader, &surface.material, &textures);
            parts.add_surface(fold_name(&surface.material.name), material_ref, indices);
            let moved = surface.morphs.iter().flat_map(|morph| &morph.offsets).map(|&(index, offset, _)| {
                let vertex = surface.vertices[index as usize];
                glb::Vertex { position: vertex.position + offset, ..vertex }
            });
            for vertex in surface.vertices.iter().copied().chain(moved) {
                for (bone, _) in vertex.bones.into_iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0.0) {
                    let reach = &mut reaches[usize::from(bone)];
                    *reach = reach.union(Aabb::of_points([vertex.position]));
                }
            }
        }
        Self { at_rest: skeleton.matrices(&[], &[]), skeleton: Arc::new(skeleton), surfaces, reaches }
    }

    pub fn matrices(&self, ModelPose { layers, edits, .. }: &ModelPose) -> Cow<'_, [Affine3A]> {
        match layers.iter().any(|layer| layer.weight > 0.0) || !edits.is_empty() {
            true => self.skeleton.matrices(layers, edits).into(),
            false => self.at_rest.as_slice().into(),
        }
    }

    /// One surface's vertices and triangles, if shape keys of these weights move any.
    pub fn shaped(&self, surface: usize, weights: &[f32]) -> Option<(Vec<glb::Vertex>, &[[u32; 3]])> {
        let surface = &self.surfaces[surface];
        if let Cow::Owned(vertices) = surface.shaped(weights) { Some((vertices, &surface.triangles)) } else { None }
    }

    /// A vertex lies between the places that its bones would each take it to, so this holds it.
    pub fn bounds(&self, matrices: &[Affine3A]) -> Aabb {
        let used = self.reaches.iter().zip(matrices).filter(|(reach, _)| **reach != Aabb::EMPTY);
        used.fold(Aabb::EMPTY, |bounds, (reach, matrix)| bounds.union(reach.transformed(matrix)))
    }

    pub fn triangles(&self, surface: usize, matrices: &[Affine3A]) -> Triangles {
        let surface = &self.surfaces[surface];
        let vertices = surface.vertices.iter().map(|it| Vertex::new(it.posed(matrices), it.normal, it.uvs[0]));
        Triangles { vertices: vertices.collect(), indices: surface.triangles.as_flattened().to_vec() }
    }
}

fn material_ref(loader: &mut Loader, material: &glb::Material, textures: &[Arc<Texture>]) -> MaterialRef {
    let loader = RefCell::new(loader);
    let shader =
        material.shader(|it| loader.borrow_mut().has_script(it), |it| loader.borrow_mut().find_image(it).is_some());
    let loader = loader.into_inner();
    if let Some(shader) = shader {
        return MaterialRef::Named(loader.sources.names.material(shader, Blend::Opaque));
    }
    let frames = |stage: &Stage| {
        let sampling =
            if matches!(stage.rgb, shader::RgbGen::Painted { .. }) { material.image } else { material.glow_image };
        Vec::from_iter(sampling.map(|sampling| textures[sampling.image].clone()))
    };
    let shader = implicit::for_gltf(material);
    let finish = finish(material, textures);
    MaterialRef::Own(Arc::new(Material::new(
        loader.gpu,
        loader.pipelines,
        &shader,
        PassRole::Surface,
        finish.as_ref(),
        frames,
    )))
}

/// `None` for what is wholly matt and smooth, which light at its vertices shows as well.
fn finish(material: &glb::Material, textures: &[Arc<Texture>]) -> Option<Finish> {
    let map =
        |it: glb::Sampling| FinishMap { texture: textures[it.image].clone(), clamp: it.clamp, is_second: it.is_second };
    let glb::Material { metallic, roughness, .. } = *material;
    let finish = Finish {
        // glTF's green is up the image.
        normal: material.normal_image.map(|(it, scale)| (map(it), glam::Vec2::new(scale, -scale))),
        reflectance: Reflectance::Metallic { map: material.metal_image.map(map), metallic, roughness },
        occlusion: material.occlusion_image.map(|(it, strength)| (map(it), strength)),
    };
    (roughness < 1.0 || finish.maps().iter().any(Option::is_some)).then_some(finish)
}
