//! Everything that is loaded by name: kept within a budget, and loaded again when what it was made from changes.

mod builtin;
mod cache;
mod loader;
mod model;
mod names;
mod sky;

use std::sync::Arc;

use brushfire_formats::shader::{RgbGen, Texture};
use brushfire_formats::skin::Skin;
use cache::{Cache, Evict};
pub use loader::{Loader, Sources};
pub use model::{Finish, Model, Posed};
pub use names::Names;
pub use sky::SkyMesh;

use crate::gpu::{Gpu, Mesh};
use crate::level::Level;
use crate::material::{Material, Role, recipe};
use crate::terrain::TerrainMesh;
use crate::{Blend, MapId, MaterialId, ModelId, SkinId, Sky, Terrain, shapes};

/// What a material is made as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Surface(MaterialId),
    Water(MaterialId),
    Lines,
    Depth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    Box,
    Sphere,
    WaterSheet,
}

/// A skin's surfaces, and their materials.
pub type SkinMaterials = Vec<(String, MaterialId)>;

/// The assets on one device.
pub struct Assets {
    pub loader: Loader,
    levels: Cache<MapId, Level>,
    models: Cache<ModelId, Model>,
    skins: Cache<SkinId, SkinMaterials>,
    materials: Cache<Usage, Material>,
    skies: Cache<Sky, SkyMesh>,
    /// By the address of the heights, which the mesh keeps alive, and the bits of the tile length.
    terrains: Cache<(usize, u32), TerrainMesh>,
    primitives: Cache<Primitive, Mesh>,
}

impl Assets {
    pub fn new(gpu: Gpu, sources: Sources) -> Self {
        Self {
            loader: Loader::new(gpu, sources),
            levels: Cache::default(),
            models: Cache::default(),
            skins: Cache::default(),
            materials: Cache::default(),
            skies: Cache::default(),
            terrains: Cache::default(),
            primitives: Cache::default(),
        }
    }

    /// Forgets all that was on the old device.
    pub fn move_to(&mut self, gpu: Gpu) {
        *self = Self::new(gpu, self.loader.sources.clone());
    }

    pub fn level(&mut self, id: MapId) -> Option<Arc<Level>> {
        self.levels.get(id, &mut self.loader, |loader| Level::load(loader, &loader.name(id.0)))
    }

    pub fn model(&mut self, id: ModelId) -> Option<Arc<Model>> {
        self.models.get(id, &mut self.loader, |loader| Model::load(loader, &loader.name(id.0)))
    }

    pub fn skin(&mut self, id: SkinId) -> Option<Arc<SkinMaterials>> {
        self.skins.get(id, &mut self.loader, |loader| {
            let skin = Skin::parse(&brushfire_content::decode_leniently(&loader.read(&loader.name(id.0), "skin")?));
            let names = &mut loader.sources.names;
            Some(
                skin.surfaces
                    .into_iter()
                    .map(|(surface, name)| (surface, names.material(&name, Blend::Opaque)))
                    .collect(),
            )
        })
    }

    pub fn material(&mut self, usage: Usage) -> Arc<Material> {
        self.materials.make(usage, &mut self.loader, |loader| match usage {
            Usage::Surface(MaterialId(name, blend)) => {
                let name = loader.name(name);
                let Some(mut shader) = loader.script(&name) else {
                    let image = loader.image(&name);
                    // Held, so that the material does not decode it again.
                    let texture = loader.textures(&recipe::stage(image.clone(), RgbGen::Identity), true);
                    let has_transparency = texture.iter().any(|texture| texture.has_transparency);
                    return loader.material(&recipe::for_entity(image, blend, has_transparency), Role::Surface, &[]);
                };
                recipe::drop_lightmap(&mut shader, RgbGen::Diffuse);
                loader.material(&shader, Role::Surface, &[])
            }
            Usage::Water(MaterialId(name, _)) => {
                let name = loader.name(name);
                let image = match loader.script(&name) {
                    Some(shader) => shader.main_image().map_or(Texture::White, Texture::image),
                    None => loader.image(&name),
                };
                loader.material(&recipe::for_water(image), Role::Water, &[])
            }
            Usage::Depth => loader.material(&recipe::for_depth(), Role::Depth, &[]),
            Usage::Lines => loader.material(&recipe::for_lines(), Role::Lines, &[]),
        })
    }

    pub fn surface(&mut self, id: MaterialId) -> Arc<Material> {
        self.material(Usage::Surface(id))
    }

    pub fn finish(&mut self, finish: Finish) -> Arc<Material> {
        match finish {
            Finish::Named(id) => self.surface(id),
            Finish::Own(material) => material,
        }
    }

    pub fn sky(&mut self, sky: Sky) -> Arc<SkyMesh> {
        self.skies.make(sky, &mut self.loader, |loader| SkyMesh::load(loader, sky))
    }

    pub fn terrain(&mut self, terrain: &Terrain) -> Option<Arc<TerrainMesh>> {
        let key = (Arc::as_ptr(&terrain.heights).addr(), terrain.tile_length.to_bits());
        let is_whole = terrain.heights.is_whole();
        is_whole.then(|| self.terrains.make(key, &mut self.loader, |loader| TerrainMesh::new(&loader.gpu, terrain)))
    }

    pub fn primitive(&mut self, primitive: Primitive) -> Arc<Mesh> {
        self.primitives.make(primitive, &mut self.loader, |loader| {
            let triangles = match primitive {
                Primitive::Box => shapes::cube(),
                Primitive::Sphere => shapes::sphere(),
                Primitive::WaterSheet => shapes::sheet(),
            };
            Mesh::new(&loader.gpu, &triangles)
        })
    }

    fn caches(&mut self) -> ([&mut dyn Evict; 7], &mut Loader) {
        let Self { loader, levels, models, skins, materials, skies, terrains, primitives } = self;
        ([levels, models, skins, materials, skies, terrains, primitives], loader)
    }

    /// Marks what the sources no longer match, to be loaded again when it is next used.
    pub fn find_stale(&mut self) {
        let (caches, loader) = self.caches();
        caches.into_iter().for_each(|cache| cache.find_stale(&loader.sources));
    }

    /// Drops what has gone unused for longest until the rest fits `budget`, but nothing that this frame used.
    pub fn end_frame(&mut self, budget: usize) {
        let (mut caches, loader) = self.caches();
        while loader.gpu.asset_bytes() > budget
            && let Some(oldest) = caches.iter().filter_map(|cache| cache.oldest_use()).min()
            && oldest < loader.frame
        {
            caches.iter_mut().for_each(|cache| cache.drop_used_in(oldest));
        }
        loader.frame += 1;
    }
}
