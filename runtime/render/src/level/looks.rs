//! A map's materials. Most walls are just an image and their light: all of those whose images are of one size share a
//! texture array, and so a material and a draw call.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_formats::bsp::{Bsp, SURFACE_NO_DRAW, SurfaceKind};
use brushfire_formats::shader::{self, AlphaGen, RgbGen, Shader, Stage, sort};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lightmaps::Lightmaps;
use crate::assets::{Loader, SkyMesh};
use crate::gpu::{Mipmaps, Texture};
use crate::material::{Material, Role, recipe, simplify};

/// Every device has 256 layers, and GL may need a spare.
const MOST_LAYERS: usize = 255;

pub enum Look {
    Material {
        material: Arc<Material>,
        /// From farther than this, the surface hides the view through it.
        portal_range: Option<f32>,
    },
    Sky(Arc<SkyMesh>),
}

#[derive(Clone, Copy, Default)]
pub struct Assignment {
    pub look: usize,
    pub layer: usize,
}

/// The looks, and each drawn surface's.
pub fn load(loader: &mut Loader, bsp: &Bsp, lightmaps: &Lightmaps) -> (Vec<Look>, Vec<Option<Assignment>>) {
    let (mut shaders, mut numbers) = (Vec::new(), FxHashMap::default());
    let shader_of_surface = bsp.surfaces.iter().map(|surface| {
        let (named, has_lightmap) = (&bsp.shaders[surface.shader], lightmaps.lights(surface));
        (surface.kind != SurfaceKind::Flare && named.surface_flags & SURFACE_NO_DRAW == 0).then(|| {
            *numbers.entry((&named.name, has_lightmap)).or_insert_with(|| {
                shaders.push(resolve(loader, &named.name, has_lightmap));
                shaders.len() - 1
            })
        })
    });
    let shader_of_surface: Vec<_> = shader_of_surface.collect();

    let (mut looks, mut assignments) = (Vec::new(), vec![Assignment::default(); shaders.len()]);
    let plain: Vec<_> = shaders.iter().map(as_plain).collect();
    let places = load_arrays(loader, plain.iter().flatten().map(|&(path, _)| path).collect());
    let scripted = shaders.iter().zip(&plain).filter(|(shader, plain)| plain.is_none() && shader.sky.is_none());
    let _held = loader.prefetch(scripted.map(|(shader, _)| shader));
    let mut shared = FxHashMap::default();
    for ((shader, plain), assignment) in shaders.iter().zip(&plain).zip(&mut assignments) {
        assignment.look = looks.len();
        if let &Some((path, has_lightmap)) = plain {
            let (array, layer) = &places[path];
            let look = *shared.entry((Arc::as_ptr(array), has_lightmap)).or_insert_with(|| {
                let material = Material::new(&loader.gpu, &mut loader.pipelines, shader, Role::Layered, |stage| {
                    vec![if stage.texture == shader::Texture::Lightmap { &lightmaps.atlas } else { array }.clone()]
                });
                looks.push(Look::Material { material: Arc::new(material), portal_range: None });
                looks.len() - 1
            });
            *assignment = Assignment { look, layer: *layer };
        } else if shader.sky.is_some() {
            looks.push(Look::Sky(Arc::new(SkyMesh::of_shader(loader, shader))));
        } else {
            let range = |stage: &Stage| if let AlphaGen::Portal(range) = stage.alpha { Some(range) } else { None };
            let material = Arc::new(loader.material(shader, Role::Surface, Some(&lightmaps.atlas)));
            looks.push(Look::Material { material, portal_range: shader.stages.iter().find_map(range) });
        }
    }
    (looks, shader_of_surface.into_iter().map(|shader| Some(assignments[shader?])).collect())
}

fn resolve(loader: &mut Loader, name: &str, has_lightmap: bool) -> Shader {
    let Some(mut shader) = loader.script(name) else { return recipe::for_level(loader.image(name), has_lightmap) };
    if !has_lightmap {
        recipe::drop_lightmap(&mut shader, RgbGen::Identity);
    }
    // The light grid is for things that move. A wall's vertices hold the same light.
    shader.stages.iter_mut().filter(|stage| stage.rgb == RgbGen::Diffuse).for_each(|stage| stage.rgb = RgbGen::Vertex);
    simplify(&mut shader.stages);
    shader
}

/// The image and whether there is a lightmap, if the shader draws just what that image would without a script.
fn as_plain(shader: &Shader) -> Option<(&str, bool)> {
    let (path, has_lightmap) = (shader.main_image()?, shader.stages.len() > 1);
    let stages = shader.stages.iter().map(|stage| Stage { line: 0, ..stage.clone() }).collect();
    let bare = Shader { stages, sort: shader.sort.filter(|&order| order != sort::OPAQUE), ..shader.clone() };
    (bare == recipe::for_level(shader::Texture::image(path), has_lightmap)).then_some((path, has_lightmap))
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
        (by_size.values().flat_map(|group| group.chunks(MOST_LAYERS)).collect(), &loader.gpu);
    let places = groups.into_par_iter().flat_map_iter(|group| {
        let array = Arc::new(Texture::array(gpu, &group.iter().map(|&(_, image)| image).collect::<Vec<_>>()));
        group.iter().enumerate().map(move |(layer, &(path, _))| (path, (array.clone(), layer)))
    });
    places.collect()
}
