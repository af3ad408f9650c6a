//! A map's materials. Most walls differ only in their first image. Those images go into one texture array for each
//! size, so that such walls share a material and a draw call.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_formats::bsp::{Bsp, SURFACE_NO_DRAW, SurfaceKind};
use brushfire_formats::shader::{self, AlphaGen, RgbGen, Shader, Stage, sort};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lightmaps::Lightmaps;
use crate::assets::{Loader, SkyMesh};
use crate::gpu::{Mipmaps, Texture};
use crate::material::{Material, PassRole, implicit, lit_stage, simplify};

/// Every device has 256 layers, and GL may need a spare.
const MOST_LAYERS: usize = 255;

pub enum Shading {
    Material {
        material: Arc<Material>,
        /// From farther than this, the surface hides the view through it.
        portal_range: Option<f32>,
    },
    Sky(Arc<SkyMesh>),
}

#[derive(Clone, Copy, Default)]
pub struct SurfaceShading {
    pub shading: usize,
    pub layer: usize,
}

/// The shadings, and each drawn surface's.
pub fn load(loader: &mut Loader, bsp: &Bsp, lightmaps: &Lightmaps) -> (Vec<Shading>, Vec<Option<SurfaceShading>>) {
    let (mut shaders, mut customs, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    let shader_of_surface = bsp.surfaces.iter().map(|surface| {
        let (named, has_lightmap) = (&bsp.shaders[surface.shader], lightmaps.lights(surface));
        (surface.kind != SurfaceKind::Flare && named.surface_flags & SURFACE_NO_DRAW == 0).then(|| {
            *numbers.entry((&named.name, has_lightmap)).or_insert_with(|| {
                let custom = loader.mod_shader(&named.name);
                let mut shader =
                    if custom.is_some() { Shader::default() } else { resolve(loader, &named.name, has_lightmap) };
                customs.push(custom.map(|it| loader.mod_material(it, &[], has_lightmap.then_some(&lightmaps.atlas))));
                let of_light = shader.stages.iter_mut().filter(|stage| stage.texture == shader::Texture::Lightmap);
                of_light.for_each(|stage| stage.doubled = bsp.extras.is_overbright);
                shaders.push(shader);
                shaders.len() - 1
            })
        })
    });
    let shader_of_surface: Vec<_> = shader_of_surface.collect();

    let (mut shadings, mut assignments) = (Vec::new(), vec![SurfaceShading::default(); shaders.len()]);
    let takes_finish = |it: &Shader| lit_stage(&it.stages).is_some();
    let finishes =
        Vec::from_iter(shaders.iter().map(|it| takes_finish(it).then(|| loader.finish_beside(it)).flatten()));
    let layer = |(shader, finish): (_, &Option<_>)| finish.is_none().then(|| take_first_image(shader)).flatten();
    let layers: Vec<_> = shaders.iter_mut().zip(&finishes).map(layer).collect();
    let places = load_arrays(loader, layers.iter().flatten().map(String::as_str).collect());
    let _held = loader.prefetch(shaders.iter().filter(|shader| shader.sky.is_none()));
    let mut shared = Vec::new();
    for (index, (custom, assignment)) in customs.into_iter().zip(&mut assignments).enumerate() {
        let (shader, layer, finish) = (&shaders[index], &layers[index], finishes[index].as_ref());
        assignment.shading = shadings.len();
        if let Some(material) = custom {
            shadings.push(Shading::Material { material: Arc::new(material), portal_range: None });
        } else if let Some((array, layer)) = layer.as_deref().map(|path| &places[path]) {
            assignment.layer = *layer;
            let key = (Arc::as_ptr(array), shader);
            if let Some(&(_, shading)) = shared.iter().find(|(other, _)| *other == key) {
                assignment.shading = shading;
            } else {
                shared.push((key, assignment.shading));
                let material = Arc::new(loader.material(shader, PassRole::Layered, &[&lightmaps.atlas, array]));
                shadings.push(Shading::Material { material, portal_range: None });
            }
        } else if shader.sky.is_some() {
            shadings.push(Shading::Sky(Arc::new(SkyMesh::of_shader(loader, shader))));
        } else {
            let range = |stage: &Stage| if let AlphaGen::Portal(range) = stage.alpha { Some(range) } else { None };
            let material = Arc::new(loader.finished_material(shader, PassRole::Surface, finish, &[&lightmaps.atlas]));
            shadings.push(Shading::Material { material, portal_range: shader.stages.iter().find_map(range) });
        }
    }
    (shadings, shader_of_surface.into_iter().map(|shader| Some(assignments[shader?])).collect())
}

fn resolve(loader: &mut Loader, name: &str, has_lightmap: bool) -> Shader {
    let Some(mut shader) = loader.script(name) else { return implicit::for_level(loader.image(name), has_lightmap) };
    if !has_lightmap {
        implicit::drop_lightmap(&mut shader, RgbGen::Identity);
    }
    // The light grid is for things that move. A wall's vertices hold the same light.
    shader.stages.iter_mut().filter(|stage| stage.rgb == RgbGen::Diffuse).for_each(|stage| stage.rgb = RgbGen::Vertex);
    simplify(&mut shader.stages);
    shader
}

/// If the shader can draw from an array, takes out its first image, and whatever else only tells it from its like.
fn take_first_image(shader: &mut Shader) -> Option<String> {
    if shader.draw_order() != sort::OPAQUE || shader.no_mipmaps || shader.sky.is_some() {
        return None;
    }
    let path = match &mut shader.stages.first_mut()?.texture {
        shader::Texture::Images { names, .. } if names.len() == 1 && !names[0].starts_with(crate::CAMERA_PREFIX) => {
            names.pop()
        }
        _ => return None,
    };
    shader.sort = Some(sort::OPAQUE);
    shader.stages.iter_mut().for_each(|stage| stage.line = 0);
    path
}

/// Each image's array and layer.
fn load_arrays<'a>(loader: &mut Loader, mut paths: Vec<&'a str>) -> FxHashMap<&'a str, (Arc<Texture>, usize)> {
    paths.sort_unstable();
    paths.dedup();
    let images = loader.decode(&paths, |_, image| Mipmaps::new(image));
    let mut by_size = BTreeMap::<_, Vec<_>>::new();
    for (&path, image) in paths.iter().zip(&images) {
        by_size.entry(image.size()).or_default().push((path, image));
    }
    let (groups, gpu): (Vec<_>, _) =
        (by_size.values().flat_map(|group| group.chunks(MOST_LAYERS)).collect(), loader.gpu);
    let places = groups.into_par_iter().flat_map_iter(|group| {
        let array = Arc::new(Texture::array(gpu, &group.iter().map(|&(_, image)| image).collect::<Vec<_>>()));
        group.iter().enumerate().map(move |(layer, &(path, _))| (path, (array.clone(), layer)))
    });
    places.collect()
}
