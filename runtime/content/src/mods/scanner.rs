//! Reads the disk into a [`Library`], doing again only what has changed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::order::{Candidate, drop_duplicates};
use super::package::{FileRole, Location, Package, Parsed, TextFile, list_archive, list_folder};
use super::{BaseLocation, LeftOut, Library, Origin, ScanContext, Setup, installed};
use crate::files::names::{has_extension, is_notes_or_log};
use crate::files::tree::{Entry, FileFilter, Tree, unreadable_file};
use crate::files::{Layer, MapCache};
use crate::{BASE, Diagnostic, Provider, Severity, lock};

/// How long a file that looks half written must stay so before it is believed.
const UNFINISHED_WAIT: Duration = Duration::from_millis(400);
/// How long the disk must be still after several files changed, in case more follow.
const BURST_WAIT: Duration = Duration::from_millis(50);
/// A disk that never goes still is taken as it is after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(10);

type Packages = FxHashMap<Location, Arc<Package>>;

/// Keeps listings, texts and parses from one scan to the next.
pub struct Scanner {
    setup: Setup,
    packages: Packages,
    archives: Archives,
    embedded: Option<Arc<Tree>>,
    maps: Arc<MapCache>,
    /// What the last scan returned, and the packages behind it.
    last: Option<(Arc<Library>, Packages)>,
    /// The texts that an editor holds, by their files. They count in place of what is on disk.
    pub unsaved: FxHashMap<PathBuf, Arc<str>>,
}

impl Scanner {
    pub fn new(setup: Setup) -> Self {
        let embedded = match &setup.base {
            BaseLocation::Embedded(files) => Some(Arc::new(Tree::of_embedded(files))),
            BaseLocation::Folder(_) => None,
        };
        let maps = Arc::new(MapCache::new(setup.compiler.clone()));
        let (packages, archives, last, unsaved) = Default::default();
        Self { setup, packages, archives, embedded, maps, last, unsaved }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Whether it is time to scan for a reason that no [`crate::Watcher`] sees: a map's bake has finished, or a map
    /// source outside every mod has been saved.
    pub fn maps_changed(&self) -> bool {
        self.maps.sources.poll()
    }

    /// What is on disk now. Problems are in the library's diagnostics. If nothing has changed, it is the same `Arc`.
    ///
    /// An ordinary save is returned at once. If a file has been emptied, cut short, broken, deleted or cannot be read,
    /// or several have changed, this first waits a moment for whoever is writing them to finish.
    pub fn scan(&mut self) -> Arc<Library> {
        let start = Instant::now();
        let (mut library, mut still_since) = (self.read(None), start);
        while still_since.elapsed() < self.settle_time() && start.elapsed() < LONGEST_WAIT {
            thread::sleep(RETRY);
            let again = self.read(None);
            if again.fingerprint != library.fingerprint {
                (library, still_since) = (again, Instant::now());
            }
        }
        self.accept(library.into())
    }

    /// As [`Scanner::scan`], for a caller that knows nothing is being written.
    pub fn scan_at_once(&mut self) -> Arc<Library> {
        let library = self.read(None);
        self.accept(library.into())
    }

    /// What is on disk now, unless [`Scanner::scan`] would wait. It does not count as a scan unless it is accepted.
    /// If it is told where changes are, it takes the mods that are elsewhere to be as they were.
    pub fn try_scan(&mut self, changed: Option<&[PathBuf]>) -> Option<Arc<Library>> {
        let library = self.read(changed);
        self.settle_time().is_zero().then(|| library.into())
    }

    /// Takes what was last read as what later scans compare with.
    pub fn accept(&mut self, library: Arc<Library>) -> Arc<Library> {
        let same = self.last.take().map(|(last, _)| last).filter(|last| last.fingerprint == library.fingerprint);
        let library = same.unwrap_or(library);
        self.last = Some((library.clone(), self.packages.clone()));
        library
    }

    /// How long the disk must be still before the change since the last scan counts as whole.
    fn settle_time(&self) -> Duration {
        let Some((_, before)) = &self.last else { return Duration::ZERO };
        let mut changes = 0;
        for (location, then) in before {
            let Some(now) = self.packages.get(location) else { return UNFINISHED_WAIT };
            if then.fingerprint == now.fingerprint {
                continue;
            } else if then.tree.entries.keys().any(|path| !now.tree.entries.contains_key(path)) {
                return UNFINISHED_WAIT;
            }
            for (path, entry) in now.tree.entries.iter().filter(|(path, _)| !is_notes_or_log(path)) {
                let earlier = then.tree.entries.get(path);
                let (changed, unfinished) = match (then.text(path), now.text(path)) {
                    (Some(before), Some(after)) if before.hash == after.hash => (false, false),
                    (before, Some(after)) => {
                        (true, FileRole::of(path) != FileRole::Test && looks_unfinished(before, after))
                    }
                    _ => (earlier.is_none_or(|earlier| earlier.stamp != entry.stamp), entry.size == 0),
                };
                if changed && unfinished {
                    return UNFINISHED_WAIT;
                }
                changes += usize::from(changed);
            }
        }
        let arrived = self.packages.keys().any(|location| !before.contains_key(location));
        if changes > 1 || arrived { BURST_WAIT } else { Duration::ZERO }
    }

    fn read(&mut self, changed: Option<&[PathBuf]>) -> Library {
        let places = self.places();
        let open = |(location, origin): &(Location, Origin)| {
            let is_elsewhere = |changed: &[PathBuf]| {
                !changed.iter().any(|it| location.path().is_some_and(|path| path.starts_with(it)))
            };
            if let Some(known) = self.packages.get(location).filter(|_| changed.is_some_and(is_elsewhere)) {
                return Ok(known.clone());
            }
            let tree = match (location, &self.embedded) {
                (Location::Embedded, Some(tree)) => tree.clone(),
                (Location::Folder(folder), _) if *origin == Origin::Base => {
                    Tree::of_folder(folder, FileFilter::Base)?.into()
                }
                (Location::Folder(folder), _) => list_folder(folder)?.into(),
                _ => self.archives.open(location.path().unwrap_or(Path::new("")), true)?,
            };
            Package::read(location, tree, self.packages.get(location))
        };
        let (packages, (content, mut diagnostics)): (Vec<_>, _) =
            crate::workers::run(|| rayon::join(|| places.par_iter().map(open).collect(), || self.content()));
        if changed.is_none() {
            self.archives.forget_unused();
        }
        self.packages = packages.iter().flatten().map(|package| (package.location.clone(), package.clone())).collect();

        let disabled = self.setup.home.as_ref().map_or(Ok(Vec::new()), installed::disabled).unwrap_or_else(|problem| {
            diagnostics.push(Diagnostic { severity: Severity::Warning, ..problem });
            Vec::new()
        });
        let (mut candidates, mut left_out) = (Vec::new(), Vec::new());
        for ((location, origin), package) in places.into_iter().zip(packages) {
            let package = package.map(|package| package.with_unsaved(&self.unsaved));
            let read =
                package.map_err(|problem| vec![problem]).and_then(|package| Ok((package.manifest.clone()?, package)));
            match read.map(|(manifest, package)| Candidate { manifest, package, origin }) {
                Ok(Candidate { manifest, .. }) if origin == Origin::Installed && disabled.contains(&manifest.id) => {}
                Ok(candidate) if origin == Origin::Installed && candidate.manifest.id == BASE => {
                    let why = "an installed mod cannot take the place of `base`; give it another id";
                    let error = Diagnostic::new(Severity::Error, &candidate.manifest.source, why);
                    left_out.push(candidate.left_out(vec![error]));
                }
                Ok(candidate) => candidates.push(candidate),
                // No game runs without base, so its faults are everyone's.
                Err(problems) if origin == Origin::Base => diagnostics.extend(problems),
                Err(diagnostics) => left_out.push(LeftOut { manifest: None, location, origin, diagnostics }),
            }
        }
        diagnostics.extend(drop_duplicates(&mut candidates));
        let (maps, cache) =
            (self.maps.clone(), crate::DiskCache::new(self.setup.home.as_ref().map(crate::Home::cache)));
        Library::assemble(candidates, left_out, ScanContext { content, diagnostics, disabled, maps, cache })
    }

    /// Every place that may hold a mod, each once.
    fn places(&self) -> Vec<(Location, Origin)> {
        let base = match &self.setup.base {
            BaseLocation::Folder(folder) => Location::Folder(folder.clone()),
            BaseLocation::Embedded(_) => Location::Embedded,
        };
        let requested = self.setup.mods.iter().map(|path| (Location::of(path), Origin::Requested));
        let installed = self.setup.home.iter().flat_map(|home| installed::locations_in(&home.mods()));
        let mut places: Vec<_> = std::iter::once((base, Origin::Base)).chain(requested).collect();
        places.extend(installed.map(|location| (location, Origin::Installed)));
        let mut seen = rustc_hash::FxHashSet::default();
        places.retain(|(location, _)| seen.insert(real_path(location)));
        places
    }

    /// The layers of the content folders, lowest first: each one's pk3s in name order, then its loose files.
    fn content(&self) -> (Vec<Layer>, Vec<Diagnostic>) {
        let (mut layers, mut diagnostics) = (Vec::new(), Vec::new());
        for (index, folder) in self.setup.content.iter().enumerate() {
            let is_fallback = self.setup.content_is_fallback;
            let layer = |tree| Layer { is_fallback, ..Layer::new(tree, Provider::Content(index)) };
            let top = if folder.is_file() {
                self.archives.open(folder, false)
            } else {
                Tree::of_folder(folder, FileFilter::Content).map(Arc::new)
            };
            let Ok(top) = top.map_err(|problem| diagnostics.push(problem)) else { continue };
            let mut pk3s: Vec<_> =
                top.entries.iter().filter(|(path, _)| has_extension(path, &["pk3"]) && !path.contains('/')).collect();
            pk3s.retain(|_| folder.is_dir());
            pk3s.sort_unstable_by_key(|(path, _)| *path);
            let open = |entry: &Entry| self.archives.open(&folder.join(&entry.name), false);
            for opened in pk3s.par_iter().map(|(_, entry)| open(entry)).collect::<Vec<_>>() {
                match opened {
                    Ok(tree) => layers.push(layer(tree)),
                    Err(problem) => diagnostics.push(Diagnostic { severity: Severity::Warning, ..problem }),
                }
            }
            layers.push(layer(top));
        }
        (layers, diagnostics)
    }
}

fn real_path(location: &Location) -> Option<PathBuf> {
    location.path().map(|path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
}

pub(crate) fn same_place(a: &Location, b: &Location) -> bool {
    real_path(a) == real_path(b)
}

/// Whether an editor may be only part of the way through writing `after`.
fn looks_unfinished(before: Option<&Arc<TextFile>>, after: &TextFile) -> bool {
    let (old, new) = (before.map_or("", |before| before.text.trim_end()), after.text.trim_end());
    match &after.parsed {
        // Half of a script can be a valid script; half of an XML file never is.
        Parsed::Lua(outline) => {
            let shorter = new.len() < old.len();
            outline.error.is_some()
                || new.is_empty()
                || (shorter && (old.starts_with(new) || new.len() < old.len() / 5 * 4))
        }
        Parsed::Xml(_) => false,
        Parsed::Malformed(_) | Parsed::Unreadable(_) => true,
    }
}

/// Listings of archives, kept while their files do not change.
#[derive(Default)]
struct Archives(Mutex<FxHashMap<(PathBuf, bool), Listing>>);

struct Listing {
    stamp: u64,
    tree: Arc<Tree>,
    used: bool,
}

impl Archives {
    /// With `as_mod`, the listing starts at the archive's `mod.xml`.
    fn open(&self, path: &Path, as_mod: bool) -> Result<Arc<Tree>, Diagnostic> {
        let metadata = fs::metadata(path).map_err(|error| unreadable_file(path.display(), &error))?;
        let (key, stamp) = ((path.to_owned(), as_mod), Entry::on_disk(String::new(), &metadata).stamp);
        if let Some(listing) = lock(&self.0).get_mut(&key).filter(|listing| listing.stamp == stamp) {
            listing.used = true;
            return Ok(listing.tree.clone());
        }
        let tree = Tree::of_archive_file(path)?;
        let mut tree = if as_mod { list_archive(tree)? } else { tree };
        // The same files in a rewritten archive lie at other offsets, so whoever holds the old listing must drop it.
        tree.signature ^= stamp;
        let tree = Arc::new(tree);
        lock(&self.0).insert(key, Listing { stamp, tree: tree.clone(), used: true });
        Ok(tree)
    }

    fn forget_unused(&mut self) {
        lock(&self.0).retain(|_, listing| std::mem::take(&mut listing.used));
    }
}
