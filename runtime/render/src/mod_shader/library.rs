//! The shaders in use, each in its last good version.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Files, decode_text};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{CUBE, ModShader, Traits};

/// The names of the engine's own effects.
pub mod builtin {
    pub const COPY: &str = "*copy.wgsl";
    pub const SHRINK: &str = "*shrink.wgsl";
    pub const BLUR: &str = "*blur.wgsl";
    pub const PANORAMA: &str = "*panorama.wgsl";
}

#[derive(Default)]
struct Entry {
    /// `None` until it has been looked for.
    stamp: Option<Option<u64>>,
    good: Option<Arc<ModShader>>,
    error: Option<Diagnostic>,
}

#[derive(Default)]
pub struct ModShaders(Mutex<FxHashMap<String, Entry>>);

impl ModShaders {
    pub fn get(&self, files: &Files, path: &str) -> Option<Arc<ModShader>> {
        let mut entries = self.0.lock();
        let entry = entries.entry(path.to_owned()).or_default();
        entry.refresh(files, path);
        entry.good.clone()
    }

    /// Those that the files have now.
    pub fn errors(&self, files: &Files) -> Vec<Diagnostic> {
        let mut entries = self.0.lock();
        entries
            .iter_mut()
            .filter(|(_, entry)| entry.error.is_some())
            .for_each(|(path, entry)| entry.refresh(files, path));
        entries.values().filter_map(|entry| entry.error.clone()).collect()
    }
}

impl Entry {
    fn refresh(&mut self, files: &Files, path: &str) {
        let stamp = files.stamp(path);
        if self.stamp.replace(stamp) == Some(stamp) {
            return;
        }
        let own = |text: &str| Some(ModShader::with_traits(path, text, Traits::BUILT_IN));
        let compiled = match path {
            builtin::COPY => own(include_str!("builtin/copy.wgsl")),
            builtin::SHRINK => own(include_str!("builtin/shrink.wgsl")),
            builtin::BLUR => own(include_str!("builtin/blur.wgsl")),
            builtin::PANORAMA => own(&[include_str!("builtin/panorama.wgsl"), CUBE].concat()),
            _ => ModShader::read(files, path),
        };
        match compiled.transpose() {
            Ok(shader) => (self.good, self.error) = (shader.map(Arc::new), None),
            Err(error) => self.error = Some(error),
        }
    }
}

impl ModShader {
    /// `None` if there is no such file.
    pub fn read(files: &Files, path: &str) -> Option<Result<Self, Diagnostic>> {
        let asset = files.asset(path)?;
        let text = asset.bytes().and_then(|bytes| decode_text(&bytes));
        Some(
            text.map_err(|why| Diagnostic::error(asset.origin(), why))
                .and_then(|text| Self::compile(&asset.origin(), &text)),
        )
    }
}
