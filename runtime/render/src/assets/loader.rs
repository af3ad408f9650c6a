//! Reads files for the assets, notes what each was made from, and warns of what is missing.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

use brushfire_content::{Asset, Diagnostic, is_mod_shader};
use brushfire_formats::bsp::Bsp;
use brushfire_formats::image;
use brushfire_formats::model::Model;
use brushfire_formats::shader::{self, BlendFunc, Shader, Stage};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sources::{Dependencies, DependencyKind, FileSnapshot};
use super::{AssetSources, builtin};
use crate::embedded::Embedded;
use crate::gpu::{Gpu, Mipmaps, Texture};
use crate::material::{Finish, FinishMap, Material, PassRole, PipelineCache, Reflectance};
use crate::mod_shader::ModShader;
use crate::{CAMERA_PREFIX, ModelId};

/// An image's path and stamp, and whether it has mipmaps.
type TextureKey = (String, Option<u64>, bool);

/// A texture lives as long as the materials that share it.
pub type Textures = Mutex<FxHashMap<TextureKey, Weak<Texture>>>;

/// Loads one asset.
pub struct Loader<'a> {
    pub gpu: &'a Gpu,
    pub sources: &'a AssetSources,
    pub pipelines: &'a PipelineCache,
    textures: &'a Textures,
    snapshot: FileSnapshot,
    /// The map that is being loaded, with its name. Its own shaders and images come before all others.
    map: Option<(String, Arc<Bsp>, Embedded)>,
    dependencies: FxHashSet<(DependencyKind, String)>,
}

impl<'a> Loader<'a> {
    pub fn new(gpu: &'a Gpu, sources: &'a AssetSources, pipelines: &'a PipelineCache, textures: &'a Textures) -> Self {
        Self {
            gpu,
            sources,
            pipelines,
            textures,
            snapshot: sources.snapshot(),
            map: None,
            dependencies: FxHashSet::default(),
        }
    }

    pub fn name(&self, number: u32) -> Arc<str> {
        self.sources.names.name(number)
    }

    pub fn into_dependencies(self) -> Dependencies {
        Dependencies::new(&self.snapshot, self.dependencies)
    }

    fn note(&mut self, kind: DependencyKind, name: &str) {
        self.dependencies.insert((kind, name.to_owned()));
    }

    pub fn warn(&mut self, path: &str, message: impl ToString) {
        let file = self.snapshot.files.origin(path).unwrap_or_else(|| path.to_owned());
        self.sources.report(Diagnostic::warning(file, message.to_string()));
    }

    /// `what` names the kind of file for the warning that there is none.
    fn find(&mut self, path: &str, what: &str) -> Option<Asset> {
        self.note(DependencyKind::File, path);
        let asset = self.snapshot.files.asset(path);
        if asset.is_none() {
            self.warn(path, format!("there is no such {what}"));
        }
        asset
    }

    pub fn read(&mut self, path: &str, what: &str) -> Option<Vec<u8>> {
        self.find(path, what)?.bytes().map_err(|why| self.warn(path, why)).ok()
    }

    pub fn model(&mut self, ModelId(path, clip_files): ModelId) -> Option<Model> {
        let (path, clip_files) = (&*self.name(path), clip_files.map(|list| self.name(list)));
        let clip_files = Vec::from_iter(clip_files.iter().flat_map(|list| list.lines()));
        clip_files.iter().for_each(|file| self.note(DependencyKind::File, file));
        let (asset, sought) = (self.find(path, "model")?, RefCell::new(Vec::new()));
        let model = self
            .snapshot
            .files
            .model_with_clips(&asset, &clip_files, &|name| sought.borrow_mut().push(name.to_owned()));
        self.dependencies
            .extend(sought.into_inner().into_iter().map(|name| (DependencyKind::Beside(path.to_owned()), name)));
        model.map_err(|why| self.warn(path, why)).ok()
    }

    pub fn map(&mut self, name: &str) -> Option<Arc<Bsp>> {
        self.note(DependencyKind::Map, name);
        let map = self.snapshot.files.map(name).map_err(|error| self.sources.report(error)).ok();
        // An archive that is named as a map brings its scripts with it.
        self.snapshot.scripts = self.sources.update(None).scripts;
        self.snapshot = self.snapshot.for_level(name);
        self.map = map.clone().map(|map| (name.to_owned(), map.clone(), Embedded::of(&map)));
        map
    }

    fn embedded_image(&self, name: &str) -> Option<&[u8]> {
        self.map.as_ref()?.1.extras.image(name)
    }

    pub fn find_image(&mut self, name: &str) -> Option<String> {
        self.note(DependencyKind::Image, name);
        let needs_no_file = builtin::exists(name) || self.embedded_image(name).is_some();
        if needs_no_file { Some(name.to_owned()) } else { self.snapshot.files.find_image(name) }
    }

    /// The image that stands in for a shader without a script, or else the placeholder.
    pub fn image(&mut self, name: &str) -> shader::Texture {
        if name == builtin::WHITE {
            return shader::Texture::White;
        }
        shader::Texture::image(self.find_image(name).unwrap_or_else(|| {
            // A shader that is there has an error of its own to show.
            if !(is_mod_shader(name) && self.snapshot.files.exists(name)) {
                self.sources.report(Diagnostic::warning(name.to_lowercase(), crate::NO_SUCH_MATERIAL));
            }
            builtin::PLACEHOLDER.to_owned()
        }))
    }

    pub fn has_script(&mut self, name: &str) -> bool {
        self.note(DependencyKind::Script, name);
        self.snapshot.scripts.text(name).is_some()
    }

    /// A shader's script, with its images' real paths. What it can do without a missing one, it does.
    pub fn script(&mut self, name: &str) -> Option<Shader> {
        self.note(DependencyKind::Script, name);
        let embedded = self.map.as_ref().and_then(|(file, _, own)| Some((own.shader(name)?, file.as_str().into())));
        let scripts = &self.snapshot.scripts;
        let (mut shader, file) = embedded.or_else(|| Some((scripts.shader(name)?, scripts.source(name)?.file)))?;
        shader.sort = Some(shader.draw_order());
        shader.stages.retain_mut(|stage| {
            let shader::Texture::Images { names, .. } = &mut stage.texture else { return true };
            names.retain_mut(|image| {
                let path = self.find_image(image);
                if path.is_none() {
                    let message = format!("the shader `{name}` is drawn without `{image}`: there is no such image");
                    self.sources.report(Diagnostic::warning(&file, message).at(stage.line, 0));
                }
                path.map(|path| *image = path).is_some()
            });
            if names.is_empty() && stage.blend == BlendFunc::REPLACE && stage.alpha_test.is_none() {
                // The later stages need something solid under them.
                (stage.texture, stage.rgb) = (shader::Texture::White, shader::RgbGen::Constant(glam::Vec3::splat(0.3)));
                return true;
            }
            !names.is_empty()
        });
        Some(shader)
    }

    /// Decodes images in parallel and hands each to `finish`. One that cannot be read is replaced by the placeholder.
    pub fn decode<T: Send>(&mut self, paths: &[&str], finish: impl Fn(usize, image::Image) -> T + Sync) -> Vec<T> {
        let (files, map) = (&self.snapshot.files, self.map.as_ref().map(|(_, map, _)| map));
        let decode = |path: &str| match map.and_then(|map| map.extras.image(path)) {
            _ if builtin::exists(path) => Ok(builtin::image(path)),
            Some(file) => image::decode(path, file).map_err(|why| why.to_string()),
            None => files.asset(path).ok_or("there is no such image")?.image(),
        };
        let results = paths.par_iter().with_max_len(1).enumerate().map(|(index, path)| match decode(path) {
            Ok(image) => (finish(index, image), None),
            Err(error) => (finish(index, builtin::image(builtin::PLACEHOLDER)), Some((path, error))),
        });
        let (finished, errors): (Vec<_>, Vec<_>) = results.unzip();
        errors.into_iter().flatten().for_each(|(path, error)| self.warn(path, error));
        finished
    }

    /// The textures of these paths, with or without mipmaps. Those that are not loaded yet load in parallel.
    fn load<'s>(&mut self, wanted: impl Iterator<Item = (&'s String, bool)>) -> Vec<Arc<Texture>> {
        let stamp = |path: &str| {
            self.embedded_image(path).map(|it| FxBuildHasher.hash_one(it)).or_else(|| self.snapshot.files.stamp(path))
        };
        let keys: Vec<_> = wanted.map(|(path, mipmaps)| (path.clone(), stamp(path), mipmaps)).collect();
        let loaded = |key| Some((key, self.textures.lock().get(key)?.upgrade()?));
        let mut held: FxHashMap<&TextureKey, _> = keys.iter().filter_map(loaded).collect();
        let missing = Vec::from_iter(keys.iter().filter(|key| !held.contains_key(key)).collect::<FxHashSet<_>>());
        if !missing.is_empty() {
            let (paths, gpu): (Vec<_>, _) = (missing.iter().map(|key| key.0.as_str()).collect(), self.gpu);
            let fresh = self.decode(&paths, |index, image| {
                let mut texture =
                    Texture::new(gpu, &if missing[index].2 { Mipmaps::new(image) } else { Mipmaps::none(image) });
                texture.camera = paths[index].strip_prefix(CAMERA_PREFIX).map(str::to_owned);
                Arc::new(texture)
            });
            let mut textures = self.textures.lock();
            textures.retain(|_, texture| texture.strong_count() > 0);
            textures.extend(missing.iter().copied().cloned().zip(fresh.iter().map(Arc::downgrade)));
            held.extend(missing.into_iter().zip(fresh));
        }
        keys.iter().map(|key| held[key].clone()).collect()
    }

    /// A stage's frames.
    pub fn textures(&mut self, stage: &Stage, mipmaps: bool) -> Vec<Arc<Texture>> {
        self.load(paths(stage).iter().map(|path| (path, mipmaps)))
    }

    /// Loads all the images of some shaders at once. They stay loaded while the result is held.
    #[must_use]
    pub fn prefetch<'s>(&mut self, shaders: impl IntoIterator<Item = &'s Shader>) -> Vec<Arc<Texture>> {
        let images = |shader: &'s Shader| shader.stages.iter().flat_map(paths).map(|path| (path, !shader.no_mipmaps));
        self.load(shaders.into_iter().flat_map(images))
    }

    /// The shader's images are named by their real paths. `from_map` is the lightmap atlas, if a stage needs that, and
    /// then the array that a stage with no images draws from.
    pub fn material(&mut self, shader: &Shader, role: PassRole, from_map: &[&Arc<Texture>]) -> Material {
        self.finished_material(shader, role, None, from_map)
    }

    pub fn finished_material(
        &mut self,
        shader: &Shader,
        role: PassRole,
        finish: Option<&Finish>,
        from_map: &[&Arc<Texture>],
    ) -> Material {
        let images: Vec<_> = shader.stages.iter().flat_map(paths).collect();
        let textures: FxHashMap<_, _> = images.into_iter().zip(self.prefetch([shader])).collect();
        Material::new(self.gpu, self.pipelines, shader, role, finish, |stage| match stage.texture {
            shader::Texture::Lightmap => vec![from_map[0].clone()],
            _ if paths(stage).is_empty() => vec![from_map[1].clone()],
            _ => paths(stage).iter().map(|path| textures[path].clone()).collect(),
        })
    }

    /// The maps that lie beside a shader's first image under ioquake3's names, if the quality has them.
    pub fn finish_beside(&mut self, shader: &Shader) -> Option<Finish> {
        self.note(DependencyKind::Detail, "");
        let is_detailed = self.snapshot.quality.is_detailed();
        let (stem, _) = shader.stages.first().filter(|_| is_detailed).map(paths)?.first()?.rsplit_once('.')?;
        let [normal, specular] = ["n", "s"].map(|suffix| {
            let path = self.find_image(&format!("{stem}_{suffix}"))?;
            self.load([(&path, true)].into_iter()).pop().map(FinishMap::of)
        });
        // Their green is down the image.
        let (has_any, normal) = (normal.is_some() || specular.is_some(), normal.map(|map| (map, glam::Vec2::ONE)));
        has_any.then(|| Finish { normal, reflectance: Reflectance::Specular(specular), occlusion: None })
    }

    /// The mod's shader that a material's name means: its path, with or without `.wgsl`.
    pub fn mod_shader(&mut self, name: &str) -> Option<(String, Arc<ModShader>)> {
        let path = if is_mod_shader(name) { name.to_owned() } else { format!("{name}.wgsl") };
        self.note(DependencyKind::File, &path);
        let files = &self.snapshot.files;
        let shader = (path.starts_with('*') || files.exists(&path)).then(|| self.sources.mod_shaders.get(files, &path));
        shader.flatten().map(|shader| (path, shader))
    }

    /// `images` are for its textures, by name. It reads the image of its own name as its colour.
    pub fn mod_material(
        &mut self,
        (path, shader): (String, Arc<ModShader>),
        images: &[(&str, &str)],
        lightmap: Option<&Arc<Texture>>,
    ) -> Material {
        for (name, _) in images.iter().filter(|it| shader.textures.iter().all(|known| known != it.0)) {
            let hint = brushfire_content::suggestion(name, shader.textures.iter().map(String::as_str));
            self.sources.report(Diagnostic::warning(
                &shader.file,
                format!("it was given a texture `{name}`, and has none{hint}"),
            ));
        }
        let white = Arc::new(Texture::new(self.gpu, &Mipmaps::none(image::Image::from_fn(1, 1, |_, _| [u8::MAX; 4]))));
        let own = self.find_image(path.rsplit_once('.').map_or(&*path, |it| it.0)).map(shader::Texture::image);
        let named = shader.textures.iter().map(|name| match images.iter().find(|it| it.0 == name) {
            Some((_, image)) => Some(self.image(image)),
            None => {
                self.sources
                    .report(Diagnostic::warning(&shader.file, format!("its texture `{name}` was given no image")));
                None
            }
        });
        let mut textures = Vec::new();
        for image in Vec::from_iter([own].into_iter().chain(named)) {
            let stage = Stage { texture: image.unwrap_or_default(), ..Stage::default() };
            textures.push(self.textures(&stage, true).pop().unwrap_or_else(|| white.clone()));
        }
        textures.insert(1, lightmap.unwrap_or(&white).clone());
        Material::of_mod(self.gpu, self.pipelines, (path, shader), textures)
    }
}

fn paths(stage: &Stage) -> &[String] {
    match &stage.texture {
        shader::Texture::Images { names, .. } => names,
        _ => &[],
    }
}
