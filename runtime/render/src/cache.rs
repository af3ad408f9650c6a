//! Everything that is loaded by name: kept within a budget, and loaded again when what it was made from changes.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use brushfire_content::{AssetCache, Evict, Files, decode_leniently};
use brushfire_formats::shader::{RgbGen, Texture};
use brushfire_formats::skin::Skin;

use crate::assets::{AssetSources, Dependencies, Loader, MaterialRef, Model, SkyMesh, Textures};
use crate::gpu::{Gpu, Mesh};
use crate::level::Level;
use crate::material::{Material, PassRole, PipelineCache, implicit};
use crate::terrain::TerrainMesh;
use crate::{Blend, MapId, MaterialId, ModelId, PrimitiveShape, SkinId, Sky, Terrain, shapes};

type Cache<K, T> = AssetCache<K, T, Dependencies>;

/// What a material is made as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MaterialKey {
    Surface(MaterialId),
    Water(MaterialId),
    Lines,
    Depth,
    /// For one of the roles that need no image.
    Plain(PassRole),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    Shape(PrimitiveShape),
    WaterSheet,
}

/// A skin's surfaces, and their materials.
pub type SkinMaterials = Vec<(String, MaterialId)>;

/// The assets on one device. Any thread may ask for them.
pub struct Assets {
    pub gpu: Gpu,
    pub sources: Arc<AssetSources>,
    pub pipelines: PipelineCache,
    textures: Textures,
    frame: AtomicU64,
    caches: Caches,
}

#[derive(Default)]
struct Caches {
    levels: Cache<MapId, Level>,
    models: Cache<ModelId, Model>,
    skins: Cache<SkinId, SkinMaterials>,
    materials: Cache<MaterialKey, Material>,
    skies: Cache<Sky, SkyMesh>,
    /// By the address of the heights, which the mesh keeps alive, and the bits of the tile length.
    terrains: Cache<(usize, u32), TerrainMesh>,
    primitives: Cache<Primitive, Mesh>,
}

impl Assets {
    pub fn new(gpu: Gpu, sources: Arc<AssetSources>) -> Self {
        let (textures, frame, caches) = Default::default();
        Self { pipelines: PipelineCache::new(&gpu), gpu, sources, textures, frame, caches }
    }

    fn get<K: Copy + Eq + Hash, T>(
        &self,
        cache: &Cache<K, T>,
        key: K,
        load: impl FnOnce(&mut Loader) -> Option<T>,
    ) -> Option<Arc<T>> {
        cache.get(&key, self.frame.load(Ordering::Relaxed), || {
            let mut loader = Loader::new(&self.gpu, &self.sources, &self.pipelines, &self.textures);
            (load(&mut loader), loader.into_dependencies())
        })
    }

    /// For assets that have a placeholder.
    fn make<K: Copy + Eq + Hash, T>(&self, cache: &Cache<K, T>, key: K, load: impl FnOnce(&mut Loader) -> T) -> Arc<T> {
        self.get(cache, key, |loader| Some(load(loader))).expect("loading cannot fail")
    }

    pub fn level(&self, id: MapId) -> Option<Arc<Level>> {
        self.get(&self.caches.levels, id, |loader| Level::load(loader, &loader.name(id.0)))
    }

    pub fn model(&self, id: ModelId) -> Option<Arc<Model>> {
        self.get(&self.caches.models, id, |loader| Model::load(loader, id))
    }

    pub fn skin(&self, id: SkinId) -> Option<Arc<SkinMaterials>> {
        self.get(&self.caches.skins, id, |loader| {
            let path = loader.name(id.0);
            let Skin { surfaces, problems } = Skin::parse(&decode_leniently(&loader.read(&path, "skin")?));
            problems.iter().for_each(|problem| loader.warn(&path, problem));
            let material = |name: String| loader.sources.names.material(&name, Blend::Opaque);
            Some(surfaces.into_iter().map(|(surface, name)| (surface, material(name))).collect())
        })
    }

    pub fn material(&self, usage: MaterialKey) -> Arc<Material> {
        self.make(&self.caches.materials, usage, |loader| match usage {
            MaterialKey::Surface(MaterialId(name, blend)) => {
                let name = loader.name(name);
                let (name, images) = name.split_once('\n').unwrap_or((&name, ""));
                if let Some(shader) = loader.mod_shader(name) {
                    return loader.mod_material(
                        shader,
                        &Vec::from_iter(images.lines().filter_map(|it| it.split_once('='))),
                        None,
                    );
                }
                let Some(mut shader) = loader.script(name) else {
                    let image = loader.image(name);
                    // Held, so that the material does not decode it again.
                    let texture = loader.textures(&implicit::stage(image.clone(), RgbGen::Identity), true);
                    let has_transparency = texture.iter().any(|texture| texture.has_transparency);
                    let shader = implicit::for_entity(image, blend, has_transparency);
                    let finish = loader.finish_beside(&shader);
                    return loader.finished_material(&shader, PassRole::Surface, finish.as_ref(), &[]);
                };
                implicit::drop_lightmap(&mut shader, RgbGen::Diffuse);
                let finish = loader.finish_beside(&shader);
                loader.finished_material(&shader, PassRole::Surface, finish.as_ref(), &[])
            }
            MaterialKey::Water(MaterialId(name, _)) => {
                let name = loader.name(name);
                let image = match loader.script(&name) {
                    Some(shader) => shader.main_image().map_or(Texture::White, Texture::image),
                    None => loader.image(&name),
                };
                loader.material(&implicit::for_water(image), PassRole::Water, &[])
            }
            MaterialKey::Depth => loader.material(&implicit::for_depth(), PassRole::Depth, &[]),
            MaterialKey::Plain(role) => loader.material(&implicit::for_role(role), role, &[]),
            MaterialKey::Lines => loader.material(&implicit::for_lines(), PassRole::Lines, &[]),
        })
    }

    pub fn surface(&self, id: MaterialId) -> Arc<Material> {
        self.material(MaterialKey::Surface(id))
    }

    pub fn material_ref(&self, material_ref: MaterialRef) -> Arc<Material> {
        match material_ref {
            MaterialRef::Named(id) => self.surface(id),
            MaterialRef::Own(material) => material,
        }
    }

    pub fn sky(&self, sky: Sky) -> Arc<SkyMesh> {
        self.make(&self.caches.skies, sky, |loader| SkyMesh::load(loader, sky))
    }

    pub fn terrain(&self, terrain: &Terrain) -> Option<Arc<TerrainMesh>> {
        let key = (Arc::as_ptr(&terrain.heights).addr(), terrain.tile_length.to_bits());
        let is_whole = terrain.heights.is_whole();
        is_whole.then(|| self.make(&self.caches.terrains, key, |loader| TerrainMesh::new(loader.gpu, terrain)))
    }

    pub fn primitive(&self, primitive: Primitive) -> Arc<Mesh> {
        self.make(&self.caches.primitives, primitive, |loader| {
            let triangles = match primitive {
                Primitive::Shape(PrimitiveShape::Box) => shapes::cube(),
                Primitive::Shape(PrimitiveShape::Sphere) => shapes::sphere(),
                Primitive::WaterSheet => shapes::sheet(),
            };
            Mesh::new(loader.gpu, &triangles)
        })
    }

    fn caches(&self) -> [&dyn Evict<Dependencies>; 7] {
        let Caches { levels, models, skins, materials, skies, terrains, primitives } = &self.caches;
        [levels, models, skins, materials, skies, terrains, primitives]
    }

    /// Marks what `files` no longer match, to be loaded again when it is next used.
    pub fn set_files(&self, files: Arc<Files>) {
        let snapshot = self.sources.update(Some(files));
        self.caches().iter().for_each(|cache| cache.invalidate(&mut |it| it.have_changed(&snapshot)));
    }

    pub fn set_quality(&self, quality: crate::Quality) {
        if self.sources.set_quality(quality) {
            self.set_files(self.sources.snapshot().files);
        }
    }

    /// Drops what has gone unused for longest until the rest fits `budget`, but nothing that this frame used.
    pub fn end_frame(&self, budget: usize) {
        self.gpu.memory.evict(&self.caches(), budget, self.frame.fetch_add(1, Ordering::Relaxed));
    }
}
