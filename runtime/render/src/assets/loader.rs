//! Reads files for the assets, notes what each was made from, and warns of what is missing.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use brushfire_content::{Asset, Diagnostic};
use brushfire_formats::bsp::Bsp;
use brushfire_formats::image;
use brushfire_formats::model::Model;
use brushfire_formats::shader::{self, BlendFunc, Shader, Stage};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::{Edition, Inputs, Kind};
use super::{Sources, builtin};
use crate::gpu::{Gpu, Mipmaps, Texture};
use crate::material::{Material, Programs, Role};

/// An image's path and stamp, and whether it has mipmaps.
type TextureKey = (String, Option<u64>, bool);

/// A texture lives as long as the materials that share it.
pub type Textures = Mutex<FxHashMap<TextureKey, Weak<Texture>>>;

/// Loads one asset.
pub struct Loader<'a> {
    pub gpu: &'a Gpu,
    pub sources: &'a Sources,
    pub programs: &'a Programs,
    textures: &'a Textures,
    edition: Edition,
    inputs: FxHashSet<(Kind, String)>,
}

impl<'a> Loader<'a> {
    pub fn new(gpu: &'a Gpu, sources: &'a Sources, programs: &'a Programs, textures: &'a Textures) -> Self {
        Self { gpu, sources, programs, textures, edition: sources.edition(), inputs: FxHashSet::default() }
    }

    pub fn name(&self, number: u32) -> Arc<str> {
        self.sources.names.name(number)
    }

    pub fn into_inputs(self) -> Inputs {
        Inputs::new(&self.edition, self.inputs)
    }

    fn note(&mut self, kind: Kind, name: &str) {
        self.inputs.insert((kind, name.to_owned()));
    }

    pub fn warn(&mut self, path: &str, message: impl ToString) {
        let file = self.edition.files.origin(path).unwrap_or_else(|| path.to_owned());
        self.sources.report(Diagnostic::warning(file, message.to_string()));
    }

    /// `what` names the kind of file for the warning that there is none.
    fn find(&mut self, path: &str, what: &str) -> Option<Asset> {
        self.note(Kind::File, path);
        let asset = self.edition.files.asset(path);
        if asset.is_none() {
            self.warn(path, format!("there is no such {what}"));
        }
        asset
    }

    pub fn read(&mut self, path: &str, what: &str) -> Option<Vec<u8>> {
        self.find(path, what)?.bytes().map_err(|why| self.warn(path, why)).ok()
    }

    pub fn model(&mut self, path: &str) -> Option<Model> {
        let (asset, sought) = (self.find(path, "model")?, RefCell::new(Vec::new()));
        let model = self.edition.files.model(&asset, &|name| sought.borrow_mut().push(name.to_owned()));
        self.inputs.extend(sought.into_inner().into_iter().map(|name| (Kind::Beside(path.to_owned()), name)));
        model.map_err(|why| self.warn(path, why)).ok()
    }

    pub fn map(&mut self, name: &str) -> Option<Arc<Bsp>> {
        self.note(Kind::Map, name);
        let map = self.edition.files.map(name).map_err(|error| self.sources.report(error)).ok();
        // An archive that is named as a map brings its scripts with it.
        self.edition.scripts = self.sources.update(None).scripts;
        self.edition = self.edition.for_level(name);
        map
    }

    pub fn find_image(&mut self, name: &str) -> Option<String> {
        self.note(Kind::Image, name);
        if builtin::exists(name) { Some(name.to_owned()) } else { self.edition.files.find_image(name) }
    }

    /// The image that stands in for a shader without a script, or else the placeholder.
    pub fn image(&mut self, name: &str) -> shader::Texture {
        if name == builtin::WHITE {
            return shader::Texture::White;
        }
        shader::Texture::image(self.find_image(name).unwrap_or_else(|| {
            self.sources.report(Diagnostic::warning(name.to_lowercase(), crate::NO_SUCH_MATERIAL));
            builtin::PLACEHOLDER.to_owned()
        }))
    }

    pub fn has_script(&mut self, name: &str) -> bool {
        self.note(Kind::Script, name);
        self.edition.scripts.text(name).is_some()
    }

    /// A shader's script, with its images' real paths. What it can do without a missing one, it does.
    pub fn script(&mut self, name: &str) -> Option<Shader> {
        self.note(Kind::Script, name);
        let (mut shader, source) = (self.edition.scripts.shader(name)?, self.edition.scripts.source(name)?);
        shader.sort = Some(shader.draw_order());
        shader.stages.retain_mut(|stage| {
            let shader::Texture::Images { names, .. } = &mut stage.texture else { return true };
            names.retain_mut(|image| {
                let path = self.find_image(image);
                if path.is_none() {
                    let message = format!("the shader `{name}` is drawn without `{image}`: there is no such image");
                    self.sources.report(Diagnostic::warning(&source.file, message).at(stage.line, 0));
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
        let files = &self.edition.files;
        let decode = |path: &str| match builtin::exists(path) {
            true => Ok(builtin::image(path)),
            false => files.asset(path).ok_or("there is no such image")?.image(),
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
        let keys: Vec<_> =
            wanted.map(|(path, mipmaps)| (path.clone(), self.edition.files.stamp(path), mipmaps)).collect();
        let loaded = |key| Some((key, self.textures.lock().get(key)?.upgrade()?));
        let mut held: FxHashMap<&TextureKey, _> = keys.iter().filter_map(loaded).collect();
        let missing = Vec::from_iter(keys.iter().filter(|key| !held.contains_key(key)).collect::<FxHashSet<_>>());
        if !missing.is_empty() {
            let (paths, gpu): (Vec<_>, _) = (missing.iter().map(|key| key.0.as_str()).collect(), self.gpu);
            let fresh = self.decode(&paths, |index, image| {
                Arc::new(Texture::new(gpu, &if missing[index].2 { Mipmaps::new(image) } else { Mipmaps::none(image) }))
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
    pub fn material(&mut self, shader: &Shader, role: Role, from_map: &[&Arc<Texture>]) -> Material {
        let images: Vec<_> = shader.stages.iter().flat_map(paths).collect();
        let textures: FxHashMap<_, _> = images.into_iter().zip(self.prefetch([shader])).collect();
        Material::new(self.gpu, self.programs, shader, role, |stage| match stage.texture {
            shader::Texture::Lightmap => vec![from_map[0].clone()],
            _ if paths(stage).is_empty() => vec![from_map[1].clone()],
            _ => paths(stage).iter().map(|path| textures[path].clone()).collect(),
        })
    }
}

fn paths(stage: &Stage) -> &[String] {
    match &stage.texture {
        shader::Texture::Images { names, .. } => names,
        _ => &[],
    }
}
