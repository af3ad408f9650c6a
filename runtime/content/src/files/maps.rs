//! Finding and parsing levels, once for the logic and the renderer alike.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use brushfire_formats::bsp::Bsp;
use rustc_hash::FxHashMap;

use super::Files;
use super::names::{is_archive, normalize_path, split_extension};
use super::sources::{MapCompiler, MapSources};
use super::tree::{Entry, Tree, read_file, unreadable_file};
use crate::{Diagnostic, limits, lock};

/// Enough for a world of several levels and the one before it.
const MAPS_KEPT: usize = 4;

/// What outlives a scan: parsed levels, and the archives that were named as maps.
pub(crate) struct MapCache {
    parsed: Mutex<Vec<Parsed>>,
    /// See [`Files::redirect_map`].
    redirections: Mutex<FxHashMap<String, String>>,
    pub sources: MapSources,
}

struct Parsed {
    origin: String,
    stamp: u64,
    bsp: Arc<Bsp>,
    archive: Option<Arc<Tree>>,
}

impl MapCache {
    pub fn new(compiler: Option<Arc<dyn MapCompiler>>) -> Self {
        Self { parsed: Mutex::default(), redirections: Mutex::default(), sources: MapSources::new(compiler) }
    }

    /// Archives named by a path on disk, which no scan would find.
    pub(super) fn archives(&self) -> Vec<Arc<Tree>> {
        lock(&self.parsed).iter().filter_map(|parsed| parsed.archive.clone()).collect()
    }
}

impl Files {
    /// Has the name of a level mean another path, or with `None` itself again, through later scans too. A save names
    /// its level as it was typed, in whichever folder that was. Returns the path that it was redirected to before.
    pub fn redirect_map(&self, mesh: &str, to: Option<String>) -> Option<String> {
        let mut redirections = lock(&self.maps.redirections);
        match to {
            Some(to) => redirections.insert(mesh.into(), to),
            None => redirections.remove(mesh),
        }
    }

    pub fn redirected_map(&self, mesh: &str) -> Option<String> {
        lock(&self.maps.redirections).get(mesh).cloned()
    }

    pub(super) fn map_path(&self, mesh: &str) -> String {
        self.redirected_map(mesh).unwrap_or_else(|| mesh.into())
    }

    /// The absolute path of a level that is read from the disk, rather than from a mod or the content.
    pub fn map_on_disk(&self, mesh: &str) -> Option<PathBuf> {
        let mesh = self.map_path(mesh);
        let disk = Path::new(&mesh);
        let is_from_disk = (disk.is_absolute() || self.level_file(&mesh).is_none()) && disk.is_file();
        is_from_disk.then(|| std::path::absolute(disk).ok())?
    }

    /// The level at `mesh`: a `.bsp`, a `.map`, or a `.pk3` that holds one, as an asset path or a path on disk.
    /// An archive's other files become readable too.
    pub fn map(&self, mesh: &str) -> Result<Arc<Bsp>, Diagnostic> {
        let mesh = &*self.map_path(mesh);
        if let Some(level) = self.compiled(mesh)? {
            return Ok(level);
        }
        let disk = Path::new(mesh);
        let asset = if disk.is_absolute() && disk.exists() { None } else { self.asset(mesh) };
        let (origin, stamp) = match (&asset, disk.metadata()) {
            (Some(asset), _) => (asset.origin(), asset.stamp()),
            (None, Ok(metadata)) => (mesh.to_owned(), Entry::on_disk(String::new(), &metadata).stamp),
            (None, Err(_)) => {
                let hint = self.nearest(mesh).map(|nearest| format!("; did you mean `{nearest}`?"));
                return Err(Diagnostic::error(mesh, format!("there is no such map{}", hint.unwrap_or_default())));
            }
        };
        // Held while parsing, so that two threads after the same level parse it once.
        let mut cache = lock(&self.maps.parsed);
        if let Some(parsed) = cache.iter().find(|parsed| parsed.origin == origin && parsed.stamp == stamp) {
            parsed.archive.iter().for_each(|archive| self.mount(archive.clone()));
            return Ok(parsed.bsp.clone());
        }
        let (file, bytes, archive) = if is_archive(mesh) {
            let archive = Arc::new(match &asset {
                Some(asset) => asset.tree.nested(&asset.entry)?,
                None => Tree::of_archive_file(disk)?,
            });
            let level = level_in(&archive, mesh)?;
            let (file, bytes) = (archive.describe(&level.name), archive.read(level)?);
            // The scan has mounted the archives inside mods, and drops them when their mod goes.
            let in_mod = asset.is_some_and(|asset| matches!(asset.provider, super::Provider::Mod(_)));
            (file, bytes, (!in_mod).then_some(archive))
        } else if let Some(asset) = asset {
            (origin.clone(), asset.tree.read(&asset.entry)?, None)
        } else {
            (origin.clone(), read_file(disk, limits::FILE_BYTES).map_err(|error| unreadable_file(mesh, &error))?, None)
        };
        let bsp = Arc::new(Bsp::parse(&bytes).map_err(|error| Diagnostic::error(file, error.to_string()))?);
        archive.iter().for_each(|archive| self.mount(archive.clone()));
        cache.retain(|parsed| parsed.origin != origin);
        if cache.len() == MAPS_KEPT {
            cache.remove(0);
        }
        cache.push(Parsed { origin, stamp, bsp: bsp.clone(), archive });
        Ok(bsp)
    }
}

/// An archive's only level, or the one named like the archive.
fn level_in<'a>(archive: &'a Tree, mesh: &str) -> Result<&'a Entry, Diagnostic> {
    let stem = |path: &str| normalize_path(split_extension(path.rsplit(['/', '\\']).next().unwrap_or(path)).0);
    let levels: Vec<_> = archive.sorted().into_iter().filter(|(path, _)| path.ends_with(".bsp")).collect();
    let problem = match levels[..] {
        [(_, only)] => return Ok(only),
        [] => "this archive holds no .bsp".to_owned(),
        _ => match levels.iter().find(|(path, _)| stem(path) == stem(mesh)) {
            Some((_, namesake)) => return Ok(namesake),
            None => {
                let names: Vec<&str> = levels.iter().map(|(path, _)| *path).collect();
                format!("this archive holds several maps, and none is named like it: {}", names.join(", "))
            }
        },
    };
    Err(Diagnostic::error(archive.root.display(), problem))
}
