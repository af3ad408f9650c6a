//! Finds what each name stands for: a script, a texture in a WAD, an image, or a model's own material.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use brushfire_content::{Asset, AssetKind, Files, did_you_mean, limits};
use brushfire_formats::glb::{Glb, Surface};
use brushfire_formats::image::Image;
use brushfire_formats::name::shader_name;
use brushfire_formats::shader::ShaderScript;
use glam::{DVec2, Vec3, Vec4Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::quake::QuakeNames;
use super::recipe::Recipe;
use super::script::ImageInfo;
use super::wads::Wads;
use super::{Bytes, Cutout, Embedded, Material, of_model};
use crate::dialect::Dialect;
use crate::job::Problem;
use crate::source::SourceEntity;

/// The map format has 64 bytes for a name and its terminator.
const LONGEST_NAME: usize = 63;
/// Of the images that go into one map.
const MOST_EMBEDDED_BYTES: usize = 192 << 20;

impl ImageInfo {
    fn of(image: &Image) -> Self {
        let sum = |part: usize| image.pixels().iter().map(|pixel| u64::from(pixel[part])).sum::<u64>() as f32;
        let average = Vec3::from([0, 1, 2].map(sum)) / (255.0 * image.pixels().len().max(1) as f32);
        Self { pixels: DVec2::new(image.width.into(), image.height.into()), average, cutout: Cutout::of(image) }
    }
}

/// Remembers images between compiles, since decoding them takes longer than a small map does.
#[derive(Default)]
pub struct TextureCache(Mutex<FxHashMap<String, (u64, ImageInfo)>>);

impl TextureCache {
    fn get(&self, files: &Files, name: &str) -> Option<ImageInfo> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asset = files.asset(&files.find_image(name)?)?;
        if let Some((_, info)) = known().get(&asset.origin()).filter(|(stamp, _)| *stamp == asset.stamp()) {
            return Some(info.clone());
        }
        let info = ImageInfo::of(&asset.image().ok()?);
        known().insert(asset.origin(), (asset.stamp(), info.clone()));
        Some(info)
    }
}

pub struct MaterialLibrary<'a> {
    files: &'a Files,
    cache: &'a TextureCache,
    scripts: Vec<ShaderScript>,
    /// Into `scripts`, then into that script's definitions.
    definitions: FxHashMap<String, (usize, usize)>,
    materials: Vec<Material>,
    numbers: FxHashMap<String, usize>,
    embedded_bytes: usize,
    warnings: Vec<Problem>,
}

impl<'a> MaterialLibrary<'a> {
    pub fn new(files: &'a Files, cache: &'a TextureCache) -> Self {
        let read = |asset: Asset| Some((asset.shader_script()?, asset));
        let (scripts, assets): (Vec<_>, Vec<_>) = files.shader_scripts().into_par_iter().filter_map(read).unzip();
        let mut definitions = FxHashMap::default();
        for (number, (script, asset)) in scripts.iter().zip(&assets).enumerate() {
            for (index, it) in
                script.definitions.iter().enumerate().filter(|(_, it)| !files.hides_shader(asset, &it.name))
            {
                definitions.entry(it.name.clone()).or_insert((number, index));
            }
        }
        let (materials, numbers, warnings) = Default::default();
        Self { files, cache, scripts, definitions, materials, numbers, embedded_bytes: 0, warnings }
    }

    /// Adds those of every brush and patch. `sources` starts with `worldspawn`, and `map` is its file.
    pub fn add_faces(&mut self, sources: &[SourceEntity], map: &Path, dialect: Dialect) -> Result<(), Problem> {
        let (mut uses, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for source in sources {
            let faces = source.brushes.iter().flat_map(|brush| &brush.faces).map(|face| (&face.texture, face.line));
            let all = faces.chain(source.patches.iter().map(|patch| (&patch.texture, patch.line)));
            uses.extend(all.filter(|(name, _)| seen.insert(*name)));
        }
        let wads = &Wads::load(&sources[0], map, self.files, &mut self.warnings)?;
        let names = QuakeNames { files: self.files, wads, world: &sources[0].keys, dialect };
        // In batches, so that a map past the limit is refused before all of its images are in memory.
        for batch in uses.chunks(32) {
            let material = |&(name, _): &(&String, u32)| {
                let recipe = if self.has_script(name) { None } else { names.recipe(name)? };
                Ok(recipe.map_or_else(|| self.named(name), |recipe| self.made_up(name, recipe)))
            };
            let materials: Vec<Result<_, Problem>> = batch.par_iter().map(material).collect();
            for (material, &(name, line)) in materials.into_iter().zip(batch) {
                let material = material?;
                if material.missing && !wads.is_incomplete && wads.names().next().is_some() {
                    let bare = name.trim_start_matches("textures/").replace('#', "*");
                    let hint = did_you_mean(&bare, wads.names()).map(|nearest| format!("; did you mean `{nearest}`?"));
                    self.warn(line, format!("no WAD of this map has the texture `{bare}`{}", hint.unwrap_or_default()));
                } else if material.missing && !wads.is_incomplete {
                    self.warn(line, self.files.explain_missing(AssetKind::Texture, name));
                }
                self.add(name, material, line)?;
            }
        }
        Ok(())
    }

    /// Of a name that [`Self::add_faces`] met.
    pub fn number(&self, name: &str) -> usize {
        self.numbers[name]
    }

    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The shader or the image that a model's surface asks for, if it is not drawn in its own colours.
    pub fn shader_of<'s>(&self, surface: &'s Surface) -> Option<&'s str> {
        surface.material.shader(|name| self.has_script(name), |name| self.files.find_image(name).is_some())
    }

    /// Of a shader or an image that a model at `line` is drawn with.
    pub fn of_shader(&mut self, name: &str, line: u32) -> Result<usize, Problem> {
        let name = shader_name(name);
        if let Some(&number) = self.numbers.get(&name) {
            return Ok(number);
        }
        let mut material = self.named(&name);
        if material.missing {
            self.warn(line, self.files.explain_missing(AssetKind::Texture, &name));
        }
        if name.len() > LONGEST_NAME {
            // It is drawn from a copy of its script, or from one that names its image.
            let definition = self.definitions.get(&name).map(|&(script, at)| (&self.scripts[script], at));
            let body = definition.and_then(|(script, at)| script.source(&script.definitions[at]).split_once('{'));
            let plain = format!("{{\nmap \"{name}\"\n}}\n{{\nmap $lightmap\nblendFunc filter\n}}\n}}");
            material.name = short_name(&name);
            material.embedded.script = format!("{} {{\n{}\n", material.name, body.map_or(&*plain, |(_, body)| body));
        }
        self.add(&name, material, line)
    }

    /// Of the surface of this number in the model at `path`.
    pub fn of_surface(&mut self, path: &str, model: &Glb, index: usize, line: u32) -> Result<usize, Problem> {
        let (surface, prefix) = (&model.surfaces[index], short_name(path));
        // `hit.surface` is this name, so it keeps that of the material.
        let label: String = surface.material.name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        let name = format!("{prefix}/{index}/{}", label.to_ascii_lowercase());
        if let Some(&number) = self.numbers.get(&name) {
            return Ok(number);
        }
        let is_painted = surface.vertices.iter().any(|vertex| vertex.color[..3] != [u8::MAX; 3]);
        let mut material = self.made_up(&name, of_model::recipe(&prefix, model, surface, is_painted));
        material.is_painted = is_painted;
        material.albedo =
            surface.material.color.xyz() * if surface.material.image.is_some() { material.albedo } else { Vec3::ONE };
        self.add(&name, material, line)
    }

    pub fn finish(self, warnings: &mut Vec<Problem>) -> Vec<Material> {
        warnings.extend(self.warnings);
        self.materials
    }

    fn warn(&mut self, line: u32, message: String) {
        if self.warnings.len() < limits::DIAGNOSTICS_PER_FILE {
            self.warnings.push(Problem::new(line, message));
        }
    }

    fn add(&mut self, name: &str, material: Material, line: u32) -> Result<usize, Problem> {
        if let Some(directive) =
            material.unsupported.filter(|&it| self.materials.iter().all(|known| known.unsupported != Some(it)))
        {
            self.warn(
                line,
                format!("`{directive}`, as in the shader `{name}`, has no effect on how the map is compiled"),
            );
        }
        self.embedded_bytes += material.embedded.images.iter().map(|(_, file)| file.0.len()).sum::<usize>();
        if self.embedded_bytes > MOST_EMBEDDED_BYTES {
            let most = MOST_EMBEDDED_BYTES >> 20;
            return Err(Problem::new(line, format!("the images from the map's WADs and models take over {most} MiB")));
        }
        self.numbers.insert(name.to_owned(), self.materials.len());
        self.materials.push(material);
        Ok(self.materials.len() - 1)
    }

    fn has_script(&self, name: &str) -> bool {
        self.definitions.contains_key(&shader_name(name))
    }

    fn named(&self, name: &str) -> Material {
        let script = self.definitions.get(&shader_name(name)).map(|&(script, at)| {
            let (script, definition) = (&self.scripts[script], &self.scripts[script].definitions[at]);
            (script.source(definition), script.shader(definition).0)
        });
        let material = Material::new(name, script, |image| self.cache.get(self.files, image));
        Material { missing: material.missing && !self.files.exists(&format!("{name}.wgsl")), ..material }
    }

    fn made_up(&self, name: &str, Recipe { body, images, is_missing }: Recipe) -> Material {
        let text = body.map(|body| format!("\"{}\"\n{{\n{body}}}\n", shader_name(name))).unwrap_or_default();
        // A name with a comment's marks in it spoils its own script, and must not spoil those of the rest.
        let script = ShaderScript::parse(&text).ok().filter(|script| script.definitions.len() == 1);
        let shader = script.as_ref().map(|script| (&*text, script.shader(&script.definitions[0]).0));
        let own = |wanted: &str| images.iter().find(|(name, _)| name == wanted).map(|(_, image)| ImageInfo::of(image));
        let material = Material::new(name, shader, |image| own(image).or_else(|| self.cache.get(self.files, image)));
        let images = images.iter().map(|(name, image)| (name.clone(), Bytes(image.to_png().into()))).collect();
        let script = if script.is_some() { text } else { String::new() };
        Material { embedded: Embedded { script, images }, missing: is_missing, ..material }
    }
}

fn short_name(path: &str) -> String {
    format!("embedded/{:08x}", xxhash_rust::xxh3::xxh3_64(path.as_bytes()) as u32)
}
