//! Mods that come from a server, or out of a replay. A received file's name is never a path on the player's disk.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::order::Candidate;
use super::package::{FileRole, Location, Package};
use super::{Library, Mod, Origin, ScanContext};
use crate::files::names::{has_extension, is_notes_or_log, split_extension};
use crate::files::tree::{FileSource, ReceivedFile, Tree, hash_of};
use crate::files::{Layer, MapCache};
use crate::{Asset, BASE, Diagnostic, Provider, normalize_path, printable};

pub struct ReceivedMod {
    pub id: String,
    pub files: Vec<ReceivedFile>,
}

/// A mod's id, and the files of it that a replay carries, by their paths from its root.
pub type RecordedMod<'a> = (&'a str, Vec<(&'a str, &'a Arc<[u8]>)>);

impl Mod {
    /// What it takes to play the mod, in path order: not its tests, notes or logs.
    pub fn files_for_players(&self) -> Vec<Asset> {
        files_for_players(&self.id, &self.package)
    }

    /// One of its XML or Lua files as it was loaded, whatever has become of it on disk. `path` is normalized.
    pub fn loaded_bytes(&self, path: &str) -> Option<&Arc<[u8]>> {
        self.package.text(path).map(|text| &text.bytes)
    }
}

fn files_for_players(id: &str, package: &Package) -> Vec<Asset> {
    let layer = Layer::new(package.tree.clone(), Provider::Mod(id.into()));
    let needed =
        package.shipped().into_iter().filter(|it| FileRole::of(it.0) != FileRole::Test && !is_notes_or_log(it.0));
    needed.map(|(path, entry)| layer.asset(path, entry)).collect()
}

/// What two files share if one takes the other's place. A level and its source count as one file.
fn identity(path: &str) -> String {
    if has_extension(path, &["bsp", "map"]) { format!("{}.bsp", split_extension(path).0) } else { path.into() }
}

impl Library {
    /// The same content, under these mods in place of its own. With `from_here`, the server plays this library's very
    /// folders, so messages name them and the inspector edits them.
    pub fn with_received(&self, mods: Vec<ReceivedMod>, from_here: bool) -> Result<Self, Diagnostic> {
        self.with_others(mods, (!from_here).then_some("<server>"), self.context.maps.clone())
    }

    /// The same content, under the mods of a replay. The assets that it does not carry come from the mods of the same
    /// ids here. `earlier` is what this gave for the replay's last version of them.
    pub fn with_recorded(&self, mods: Vec<RecordedMod>, earlier: Option<&Self>) -> Result<Self, Diagnostic> {
        let complete = |(id, carried): RecordedMod| {
            let known: FxHashSet<_> = carried.iter().filter_map(|it| Some(identity(&normalize_path(it.0)?))).collect();
            let carried = carried.into_iter().map(|(name, bytes)| {
                let (size, stamp, stored) = (bytes.len() as u64, hash_of(bytes), FileSource::Bytes(bytes.clone()));
                ReceivedFile { name: name.into(), size, stamp, stored }
            });
            let mut assets = self.package_of(id).map_or(Vec::new(), |package| files_for_players(id, &package));
            assets.retain(|it| FileRole::of(&it.path) == FileRole::Asset && !known.contains(&identity(&it.path)));
            let assets = assets.into_iter().map(|asset| {
                let (name, size, stamp) = (asset.spelling().into(), asset.size(), asset.stamp());
                ReceivedFile { name, size, stamp, stored: FileSource::Asset(asset.into()) }
            });
            ReceivedMod { id: id.into(), files: carried.chain(assets).collect() }
        };
        // Of its own, so that the replay's levels take the place of none of the player's.
        let fresh = || Arc::new(MapCache::new(self.context.maps.sources.compiler.clone()));
        let maps = earlier.map_or_else(fresh, |earlier| earlier.context.maps.clone());
        earlier.unwrap_or(self).with_others(mods.into_iter().map(complete).collect(), Some("<replay>"), maps)
    }

    /// A mod that an error keeps out of play still has its assets.
    fn package_of(&self, id: &str) -> Option<Arc<Package>> {
        let left_out = || self.left_out.iter().find(|it| it.id().is_some_and(|it| it == id));
        self.get(id).map(|it| it.package.clone()).or_else(|| Package::open(&left_out()?.location).ok())
    }

    /// `source` is what messages call the place that the mods came from, unless they are this library's own.
    fn with_others(
        &self,
        mods: Vec<ReceivedMod>,
        source: Option<&str>,
        maps: Arc<MapCache>,
    ) -> Result<Self, Diagnostic> {
        let candidate = |ReceivedMod { id, files }| {
            let earlier = self.get(&id).map(|it| &it.package);
            let (location, root) = match earlier.filter(|_| source.is_none()) {
                Some(own) => (own.location.clone(), own.tree.root.clone()),
                None => (Location::Embedded, PathBuf::from(source.unwrap_or("<server>")).join(printable(&id))),
            };
            let tree = Arc::new(Tree::of_received(root, files));
            let package = crate::workers::run(|| Package::read(&location, tree, earlier))?;
            let manifest = package.manifest.clone().map_err(|mut problems| problems.remove(0))?;
            let origin = if manifest.id == BASE { Origin::Base } else { Origin::Requested };
            Ok(Candidate { manifest, package, origin })
        };
        let candidates = mods.into_iter().map(candidate).collect::<Result<_, Diagnostic>>()?;
        let context = ScanContext { diagnostics: Vec::new(), disabled: Vec::new(), maps, ..self.context.clone() };
        Ok(Self::assemble(candidates, Vec::new(), context))
    }
}
