//! What assets are made from, and how to tell that it has changed. None of it is on a device.

use std::hash::BuildHasher;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Files};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Names;
use crate::ShaderIndex;

pub struct Sources {
    pub names: Names,
    edition: Mutex<Edition>,
    reports: Mutex<Reports>,
}

/// The files as they were at one moment, and the shader scripts among them.
#[derive(Clone)]
pub struct Edition {
    pub files: Arc<Files>,
    pub scripts: Arc<ShaderIndex>,
}

#[derive(Default)]
struct Reports {
    made: FxHashSet<Diagnostic>,
    unread: Vec<Diagnostic>,
}

impl Sources {
    pub fn new(files: Arc<Files>) -> Self {
        let edition = Mutex::new(Edition { files, scripts: Arc::default() });
        let sources = Self { names: Names::default(), edition, reports: Mutex::default() };
        sources.update(None);
        sources
    }

    pub fn edition(&self) -> Edition {
        self.edition.lock().clone()
    }

    /// Moves on to `files`, if there are newer ones, and reads the scripts that have come or changed.
    pub fn update(&self, files: Option<Arc<Files>>) -> Edition {
        let mut edition = self.edition.lock();
        let files = files.unwrap_or_else(|| edition.files.clone());
        *edition = Edition { scripts: Arc::new(edition.scripts.updated(&files)), files };
        edition.scripts.warnings().for_each(|warning| self.report(warning.clone()));
        edition.clone()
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

impl Edition {
    /// What the level at `mesh` is drawn with.
    pub fn for_level(&self, mesh: &str) -> Self {
        let edition = |files| Self { scripts: Arc::new(self.scripts.updated(&files)), files: Arc::new(files) };
        self.files.for_level(mesh).map_or_else(|| self.clone(), edition)
    }

    /// Changes when what `name` means does.
    fn version(&self, kind: &Kind, name: &str) -> u64 {
        let (files, hasher) = (&self.files, FxBuildHasher);
        match kind {
            Kind::File => hasher.hash_one(files.stamp(name)),
            Kind::Beside(model) => {
                hasher.hash_one(files.asset(model).and_then(|model| files.side_file(&model, name)).map(|it| it.stamp()))
            }
            Kind::Image => hasher.hash_one(files.find_image(name).map(|path| (files.stamp(&path), path))),
            Kind::Script => hasher.hash_one(self.scripts.text(name)),
            Kind::Map => {
                let on_disk = std::fs::metadata(name).ok().map(|file| (file.len(), file.modified().ok()));
                hasher.hash_one((files.stamp(name), on_disk, files.compiled_stamp(name)))
            }
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    File,
    /// A file that this model names.
    Beside(String),
    Image,
    Script,
    Map,
}

/// All that an asset looked up, whether or not it was there, each with its version then.
pub struct Inputs(Vec<(Kind, String, u64)>);

impl Inputs {
    pub fn new(edition: &Edition, sought: impl IntoIterator<Item = (Kind, String)>) -> Self {
        let versioned = |(kind, name): (Kind, String)| {
            let version = edition.version(&kind, &name);
            (kind, name, version)
        };
        Self(sought.into_iter().map(versioned).collect())
    }

    pub fn have_changed(&self, edition: &Edition) -> bool {
        let level = self.0.iter().find(|(kind, ..)| *kind == Kind::Map).map(|(_, mesh, _)| edition.for_level(mesh));
        let edition = level.as_ref().unwrap_or(edition);
        self.0.iter().any(|(kind, name, version)| edition.version(kind, name) != *version)
    }
}
