//! What assets are made from, and how to tell that it has changed. None of it is on a device.

use std::hash::BuildHasher;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Files};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::NameTable;
use crate::mod_shader::ModShaders;
use crate::{Quality, ShaderIndex};

pub struct AssetSources {
    pub names: NameTable,
    pub mod_shaders: ModShaders,
    snapshot: Mutex<FileSnapshot>,
    reports: Mutex<Reports>,
}

/// The files as they were at one moment, and the shader scripts among them.
#[derive(Clone)]
pub struct FileSnapshot {
    pub files: Arc<Files>,
    pub scripts: Arc<ShaderIndex>,
    pub quality: Quality,
}

#[derive(Default)]
struct Reports {
    made: FxHashSet<Diagnostic>,
    unread: Vec<Diagnostic>,
}

impl AssetSources {
    pub fn new(files: Arc<Files>) -> Self {
        let snapshot = Mutex::new(FileSnapshot { files, scripts: Arc::default(), quality: Quality::default() });
        let sources = Self {
            names: NameTable::default(),
            mod_shaders: ModShaders::default(),
            snapshot,
            reports: Mutex::default(),
        };
        sources.update(None);
        sources
    }

    pub fn snapshot(&self) -> FileSnapshot {
        self.snapshot.lock().clone()
    }

    /// Moves on to `files`, if there are newer ones, and reads the scripts that have come or changed.
    pub fn update(&self, files: Option<Arc<Files>>) -> FileSnapshot {
        let mut snapshot = self.snapshot.lock();
        let files = files.unwrap_or_else(|| snapshot.files.clone());
        *snapshot = FileSnapshot { scripts: Arc::new(snapshot.scripts.updated(&files)), files, ..*snapshot };
        snapshot.scripts.warnings().for_each(|warning| self.report(warning.clone()));
        snapshot.clone()
    }

    /// Says whether that is a change.
    pub fn set_quality(&self, quality: Quality) -> bool {
        std::mem::replace(&mut self.snapshot.lock().quality, quality) != quality
    }

    /// Says each thing once.
    pub fn report(&self, diagnostic: Diagnostic) {
        let mut reports = self.reports.lock();
        if reports.made.insert(diagnostic.clone()) {
            reports.unread.push(diagnostic);
        }
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.reports.lock().unread)
    }
}

impl FileSnapshot {
    /// What the level at `mesh` is drawn with.
    pub fn for_level(&self, mesh: &str) -> Self {
        let snapshot =
            |files| Self { scripts: Arc::new(self.scripts.updated(&files)), files: Arc::new(files), ..*self };
        self.files.for_level(mesh).map_or_else(|| self.clone(), snapshot)
    }

    /// Changes when what `name` means does.
    fn version(&self, kind: &DependencyKind, name: &str) -> u64 {
        let (files, hasher) = (&self.files, FxBuildHasher);
        match kind {
            DependencyKind::File => hasher.hash_one(files.stamp(name)),
            DependencyKind::Beside(model) => {
                hasher.hash_one(files.asset(model).and_then(|model| files.side_file(&model, name)).map(|it| it.stamp()))
            }
            DependencyKind::Image => hasher.hash_one(files.find_image(name).map(|path| (files.stamp(&path), path))),
            DependencyKind::Detail => self.quality.is_detailed().into(),
            DependencyKind::Script => hasher.hash_one(self.scripts.text(name)),
            DependencyKind::Map => {
                let on_disk = std::fs::metadata(name).ok().map(|file| (file.len(), file.modified().ok()));
                hasher.hash_one((files.stamp(name), on_disk, files.compiled_stamp(name)))
            }
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum DependencyKind {
    File,
    /// A file that this model names.
    Beside(String),
    Image,
    Script,
    /// Whether the quality has normal and specular maps.
    Detail,
    Map,
}

/// All that an asset looked up, whether or not it was there, each with its version then.
pub struct Dependencies(Vec<(DependencyKind, String, u64)>);

impl Dependencies {
    pub fn new(snapshot: &FileSnapshot, sought: impl IntoIterator<Item = (DependencyKind, String)>) -> Self {
        let versioned = |(kind, name): (DependencyKind, String)| {
            let version = snapshot.version(&kind, &name);
            (kind, name, version)
        };
        Self(sought.into_iter().map(versioned).collect())
    }

    pub fn have_changed(&self, snapshot: &FileSnapshot) -> bool {
        let level =
            self.0.iter().find(|(kind, ..)| *kind == DependencyKind::Map).map(|(_, mesh, _)| snapshot.for_level(mesh));
        let snapshot = level.as_ref().unwrap_or(snapshot);
        self.0.iter().any(|(kind, name, version)| snapshot.version(kind, name) != *version)
    }
}
