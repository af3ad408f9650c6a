//! Decodes every file that a mod ships, whether or not anything names it.
//!
//! A file that cannot be used is an error if the mod's XML or Lua names it, and for a level or a `.glb`. Otherwise it
//! is a warning: it may be a leftover, and a script may as well put its name together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use brushfire_content::{
    Asset, AssetKind, AssetUse, Diagnostic, Library, MediaType, Mod, Provider, Severity, decode_leniently, decode_text,
    limits,
};
use brushfire_formats::FormatError;
use brushfire_formats::animation::Animations;
use brushfire_formats::bsp::Bsp;
use brushfire_formats::model::Model;
use brushfire_formats::shader::{ShaderScript, Texture};
use brushfire_formats::skin::Skin;
use brushfire_formats::text::Encoding;
use brushfire_render::ShaderIndex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// What came of reading each file, by its origin, for as long as nothing that it depends on changes.
#[derive(Default)]
pub(crate) struct ReportCache(Mutex<FxHashMap<String, (ReportKey, Report)>>);

/// The file's stamp, what it was read as, and the stamp of the other files that it may name.
type ReportKey = (u64, Option<MediaType>, u64);

pub(crate) fn check(reader: &Reader, subject: &Mod, uses: &[AssetUse]) -> Vec<Diagnostic> {
    let (Reader { library, shaders, .. }, shipped) = (reader, subject.all_files());
    let files = &*library.files;
    let mut named = BTreeMap::new();
    for used in uses.iter().filter(|used| media_type_of(used).is_some()) {
        let is_shader = used.kind == AssetKind::Texture && shaders.source(&used.path).is_some();
        if let Some(asset) = files.find(used.kind, &used.path).filter(|_| !is_shader)
            && (is_own(subject, &asset) || subject.owns(&used.source.file))
        {
            named.entry(asset.origin()).or_insert((asset, used));
        }
    }
    let stems = readable_stems(&shipped);
    let own = shipped.par_iter().map(|asset| {
        let media_type = named.get(&asset.origin()).and_then(|(_, used)| media_type_of(used));
        let is_needed = media_type.is_some() || subject.owns(&asset.origin()) && is_level_or_glb(&asset.path);
        let mut report = reader.read(asset, media_type, &stems);
        let severity = if is_needed { Severity::Error } else { Severity::Warning };
        let failure = report.failure.take().map(|why| Diagnostic::error(asset.origin(), why));
        report.diagnostics.extend(failure.map(|it| Diagnostic { severity, ..it }));
        report
    });
    // Another's file is not this mod's to mend, so the line that names it is told.
    let borrowed = named.par_iter().filter(|(_, (asset, _))| !is_own(subject, asset)).map(|(origin, (asset, used))| {
        let report = reader.read(asset, media_type_of(used), &stems);
        let warning = |why| library.diagnostic(Severity::Warning, &used.source, format!("{origin}: {why}"));
        Report { diagnostics: report.failure.iter().map(warning).collect(), ..report }
    });

    let reports: Vec<_> = own.chain(borrowed).collect();
    let mut diagnostics = Vec::from_iter(
        reports.into_iter().flat_map(|it| it.diagnostics.into_iter().take(limits::DIAGNOSTICS_PER_FILE)),
    );
    let origins = BTreeSet::from_iter(shipped.iter().map(Asset::origin));
    diagnostics.extend(shaders.warnings().filter(|it| origins.contains(&it.file)).cloned());
    diagnostics
}

fn is_own(subject: &Mod, asset: &Asset) -> bool {
    matches!(&asset.provider, Provider::Mod(id) if **id == subject.id)
}

fn media_type_of(used: &AssetUse) -> Option<MediaType> {
    let is_other = brushfire_content::is_mod_shader(&used.path) || brushfire_content::is_level(&used.path);
    MediaType::of_kind(used.kind).filter(|_| !is_other)
}

fn is_level_or_glb(path: &str) -> bool {
    path.ends_with(".glb") || path.ends_with(".bsp") && path.trim_start_matches("art/").starts_with("maps/")
}

fn readable_stems(files: &[Asset]) -> BTreeSet<&str> {
    let readable = files.iter().filter(|file| MediaType::of(&file.path).is_some_and(|it| it.reads(&file.path)));
    readable.filter_map(|file| Path::new(&file.path).file_stem()?.to_str()).collect()
}

/// What came of reading one file.
#[derive(Clone, Default)]
struct Report {
    file: String,
    /// Why it cannot be used at all.
    failure: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    fn warn(&mut self, line: u32, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(&self.file, message).at(line, 0));
    }

    fn warn_of(&mut self, problem: FormatError) {
        match problem {
            FormatError::Syntax { line, message } => self.warn(line, message),
            other => self.warn(0, other.to_string()),
        }
    }
}

pub(crate) struct Reader<'a> {
    pub library: &'a Library,
    pub shaders: &'a ShaderIndex,
    pub cache: &'a ReportCache,
    /// Changes when any file does that is not XML or Lua.
    pub assets_stamp: u64,
}

impl Reader<'_> {
    /// `named_as` is what the mod takes the file for, whatever its extension. `stems` are the names, with no folder or
    /// extension, of the mod's files in formats that can be read.
    fn read(&self, asset: &Asset, named_as: Option<MediaType>, stems: &BTreeSet<&str>) -> Report {
        let stands_alone = [MediaType::Image, MediaType::Sound].iter().any(|it| it.reads(&asset.path));
        let key = (asset.stamp(), named_as, if stands_alone { 0 } else { self.assets_stamp });
        let cache = || self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache().get(&asset.origin()).filter(|(known, _)| *known == key).map(|(_, report)| report.clone());
        known.unwrap_or_else(|| {
            let report = self.decode(asset, named_as, stems);
            cache().insert(asset.origin(), (key, report.clone()));
            report
        })
    }

    fn decode(&self, asset: &Asset, named_as: Option<MediaType>, stems: &BTreeSet<&str>) -> Report {
        let mut report = Report { file: asset.origin(), ..Report::default() };
        let name = asset.path.rsplit('/').next().unwrap_or_default();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        // Packs of art come in several formats at once.
        let is_spare = |media_type: &MediaType| !media_type.reads(&asset.path) && stems.contains(stem);
        let outcome = match (named_as.or(MediaType::of(&asset.path).filter(|it| !is_spare(it))), extension) {
            (Some(MediaType::Image), _) => asset.image().map(drop),
            (Some(MediaType::Sound), _) => sound(asset, &mut report),
            (Some(MediaType::Model), _) => self.model(asset, &mut report),
            (None, "bsp") => self.level(asset, &mut report),
            (None, "skin") => self.skin(asset, &mut report),
            (None, "shader") => self.shader_script(asset, &mut report),
            (None, "cfg") if stem == "animation" => animations(asset, &mut report),
            (None, "xml" | "lua") => encoding(asset, &mut report),
            (None, _) => asset.bytes().map(drop),
        };
        Report { failure: outcome.err(), ..report }
    }

    fn require_material(&self, name: &str, line: u32, report: &mut Report) {
        if !self.shaders.resolves(&self.library.files, name) {
            report.warn(line, self.library.files.explain_missing(AssetKind::Texture, name));
        }
    }

    fn model(&self, asset: &Asset, report: &mut Report) -> Result<(), String> {
        if let Model::Glb(model) = self.library.files.model(asset, &|_| {})? {
            model.warnings.into_iter().for_each(|warning| report.warn(0, warning));
        }
        Ok(())
    }

    fn level(&self, asset: &Asset, report: &mut Report) -> Result<(), String> {
        let cure = "compile the map again, with `brushfire compile` or for Quake III";
        let level = Bsp::parse(&asset.bytes()?).map_err(|why| format!("{why}; {cure}"))?;
        let missing = self.shaders.missing_textures(&self.library.files, &level);
        missing.iter().take(limits::DIAGNOSTICS_PER_FILE).for_each(|name| self.require_material(name, 0, report));
        Ok(())
    }

    fn skin(&self, asset: &Asset, report: &mut Report) -> Result<(), String> {
        let Skin { surfaces, problems } = Skin::parse(&decode_text(&asset.bytes()?)?);
        problems.into_iter().for_each(|problem| report.warn_of(problem));
        let materials = BTreeSet::from_iter(surfaces.iter().map(|(_, material)| material));
        materials.iter().take(limits::DIAGNOSTICS_PER_FILE).for_each(|name| self.require_material(name, 0, report));
        Ok(())
    }

    /// The [`ShaderIndex`] has found its slips of syntax.
    fn shader_script(&self, asset: &Asset, report: &mut Report) -> Result<(), String> {
        if Path::new(asset.path.trim_start_matches("art/")).parent() != Some(Path::new("scripts")) {
            return Err("this file is never loaded; shader scripts go directly in scripts/".into());
        }
        let Ok(script) = ShaderScript::parse(&decode_leniently(&asset.bytes()?)) else { return Ok(()) };
        let stages = script.definitions.iter().flat_map(|definition| script.shader(definition).0.stages);
        let images = stages.flat_map(|stage| match stage.texture {
            Texture::Images { names, .. } => names.into_iter().map(|name| (stage.line, name)).collect(),
            _ => Vec::new(),
        });
        let missing =
            images.filter(|(_, name)| !name.starts_with('*') && self.library.files.find_image(name).is_none());
        for (line, name) in missing.take(limits::DIAGNOSTICS_PER_FILE) {
            report.warn(line, format!("this stage is drawn without `{name}`: there is no such image"));
        }
        Ok(())
    }
}

fn sound(asset: &Asset, report: &mut Report) -> Result<(), String> {
    brushfire_audio::verify(&asset.bytes()?)?.into_iter().for_each(|warning| report.warn(0, warning));
    Ok(())
}

fn animations(asset: &Asset, report: &mut Report) -> Result<(), String> {
    Animations::parse(&decode_text(&asset.bytes()?)?).err().into_iter().for_each(|problem| report.warn_of(problem));
    Ok(())
}

/// A guess from a few words can be wrong, and is sure to be where two encodings are mixed. Plain Windows-1252, which
/// is also what the guess comes to when it has little to go on, is too usual to mention.
fn encoding(asset: &Asset, report: &mut Report) -> Result<(), String> {
    // Loading the mod has said why it cannot be read.
    let Ok(bytes) = asset.bytes() else { return Ok(()) };
    let (encoding, parts) = (Encoding::of(&bytes), || bytes.utf8_chunks().map(|chunk| chunk.valid()));
    if encoding.is_guessed() && (encoding.name() != "windows-1252" || parts().any(|part| !part.is_ascii())) {
        let line = parts().next().unwrap_or_default().matches('\n').count() as u32 + 1;
        let message = format!("this line is not UTF-8, so the file is read as {}; save it as UTF-8", encoding.name());
        report.warn(line, message);
    }
    Ok(())
}
