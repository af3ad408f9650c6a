//! Which script defines each shader. It needs no GPU.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Files, Provider, Severity, Source, decode_leniently, decode_text, did_you_mean};
use brushfire_formats::FormatError;
use brushfire_formats::bsp::Bsp;
use brushfire_formats::image::Image;
use brushfire_formats::name::shader_name;
use brushfire_formats::shader::{Definition, Problem, Shader, ShaderScript};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::embedded::Embedded;

#[derive(Default)]
pub struct ShaderIndex {
    /// In precedence order.
    scripts: Vec<Arc<ScriptFile>>,
    /// Into `scripts`, then into that script's definitions.
    names: FxHashMap<String, (usize, usize)>,
    errors: Vec<Diagnostic>,
}

struct ScriptFile {
    origin: Arc<str>,
    stamp: u64,
    /// The last version that had no errors, if there was one.
    script: Option<ShaderScript>,
    problems: Vec<Diagnostic>,
}

impl ShaderIndex {
    pub fn new(files: &Files) -> Self {
        Self::default().updated(files)
    }

    /// Reads only the scripts that have changed. One that has gained errors keeps its earlier definitions.
    pub(crate) fn updated(&self, files: &Files) -> Self {
        let known: FxHashMap<&str, _> = self.scripts.iter().map(|file| (&*file.origin, file)).collect();
        let assets = files.shader_scripts();
        let scripts: Vec<_> = (assets.par_iter())
            .map(|asset| match known.get(asset.origin().as_str()) {
                Some(&file) if file.stamp == asset.stamp() => file.clone(),
                earlier => Arc::new(ScriptFile::read(asset, earlier.and_then(|file| file.script.as_ref()))),
            })
            .collect();
        let mut names = FxHashMap::default();
        for (file_index, file) in scripts.iter().enumerate() {
            for (index, definition) in file.script.iter().flat_map(|script| &script.definitions).enumerate() {
                if !files.hides_shader(&assets[file_index], &definition.name) {
                    names.entry(definition.name.clone()).or_insert((file_index, index));
                }
            }
        }
        let problems = scripts.iter().flat_map(|file| &file.problems);
        Self { errors: problems.filter(|it| it.is_error()).cloned().collect(), scripts, names }
    }

    /// The slips in scripts that someone may be working on, which are those outside archives.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// What is skipped without being a slip, or in a mod that is packed. The content's archives are taken as they are.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.scripts.iter().flat_map(|file| &file.problems).filter(|it| !it.is_error())
    }

    /// Where a shader is defined.
    pub fn source(&self, name: &str) -> Option<Source> {
        self.find(name).map(|(file, _, definition)| Source { file: file.clone(), line: definition.line, column: 0 })
    }

    /// Whether `name` is a shader or an image.
    pub fn resolves(&self, files: &Files, name: &str) -> bool {
        let is_mods = || files.exists(&format!("{}.wgsl", name.trim_end_matches(".wgsl")));
        self.find(name).is_some()
            || files.find_image(name).is_some()
            || name.starts_with(crate::CAMERA_PREFIX)
            || is_mods()
    }

    /// The names that a map's drawn surfaces use and that are neither, in lower case and in order.
    pub fn missing_textures(&self, files: &Files, map: &Bsp) -> Vec<String> {
        let names = map.drawn_shaders().map(|shader| shader.name.to_lowercase());
        let own = Embedded::of(map);
        let is_own = |name: &str| map.extras.image(name).is_some() || own.shader(name).is_some();
        let mut missing: Vec<_> = names.filter(|name| !self.resolves(files, name) && !is_own(name)).collect();
        missing.sort();
        missing.dedup();
        missing
    }

    /// An image, or the one that best stands for a shader.
    pub fn picture(&self, files: &Files, name: &str) -> Option<Image> {
        let shader = self.shader(name);
        let path = files.find_image(shader.as_ref().and_then(Shader::main_image).unwrap_or(name))?;
        files.asset(&path)?.image().ok()
    }

    pub(crate) fn shader(&self, name: &str) -> Option<Shader> {
        self.find(name).map(|(_, script, definition)| script.shader(definition).0)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.find(name).map(|(_, script, definition)| script.source(definition))
    }

    fn find(&self, name: &str) -> Option<(&Arc<str>, &ShaderScript, &Definition)> {
        let &(file, index) = self.names.get(&shader_name(name))?;
        let file = &self.scripts[file];
        file.script.as_ref().map(|script| (&file.origin, script, &script.definitions[index]))
    }
}

impl ScriptFile {
    fn read(asset: &brushfire_content::Asset, earlier: Option<&ShaderScript>) -> Self {
        let origin: Arc<str> = asset.origin().into();
        let bytes = asset.bytes();
        let text = bytes.as_deref().map(decode_leniently);
        // If it is not text at all, that is the better explanation.
        let cause = |error| bytes.iter().find_map(|bytes| decode_text(bytes).err()).map_or(error, FormatError::new);
        let script = text.as_deref().map_err(|why| FormatError::new(*why)).and_then(ShaderScript::parse).map_err(cause);
        let is_loose = std::path::Path::new(&*origin).is_file();
        let found = match &script {
            _ if !is_loose && !matches!(asset.provider, Provider::Mod(_)) => Vec::new(),
            Ok(script) => script.definitions.iter().flat_map(|it| script.shader(it).1).map(explain).collect(),
            Err(FormatError::Syntax { line, message }) => vec![(Severity::Error, *line, message.clone())],
            Err(other) => vec![(Severity::Error, 0, other.to_string())],
        };
        let locate = |(severity, line, message)| {
            let place = Source { file: origin.clone(), line, column: 0 };
            let severity = if is_loose { severity } else { Severity::Warning };
            Diagnostic::new(severity, &place, message).quoting(text.as_deref().unwrap_or_default())
        };
        let problems: Vec<_> = found.into_iter().take(MOST_PROBLEMS).map(locate).collect();
        let script = earlier.filter(|_| problems.iter().any(Diagnostic::is_error)).cloned().or(script.ok());
        Self { origin, stamp: asset.stamp(), script, problems }
    }
}

/// From one file. More would only bury the first.
const MOST_PROBLEMS: usize = 20;

/// A word that is nothing like a known one is probably meant for another engine, and is only a warning.
fn explain(Problem { line, message, unknown }: Problem) -> (Severity, u32, String) {
    match unknown.map(|(word, known)| did_you_mean(&word, known)) {
        Some(Some(nearest)) => (Severity::Error, line, format!("{message}; did you mean `{nearest}`?")),
        Some(None) => (Severity::Warning, line, format!("{message}, so the line is skipped")),
        None => (Severity::Error, line, message),
    }
}
