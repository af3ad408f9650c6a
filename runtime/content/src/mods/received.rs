//! Mods as they pass from a server to its players. A received file's name is never a path on the player's disk.

use std::path::PathBuf;
use std::sync::Arc;

use super::order::Candidate;
use super::package::{Location, Package, Role};
use super::{BASE, Library, Mod, Origin, Surroundings};
use crate::files::Layer;
use crate::files::names::is_inert;
use crate::files::tree::Tree;
use crate::lua::OutlineCache;
use crate::{Asset, Diagnostic, Provider, printable};

pub struct ReceivedMod {
    pub id: String,
    pub files: Vec<ReceivedFile>,
}

pub struct ReceivedFile {
    /// From the mod's root.
    pub name: String,
    pub size: u64,
    /// Differs when the bytes do.
    pub stamp: u64,
    pub stored_at: PathBuf,
}

impl Mod {
    /// What it takes to play the mod, in path order: not its tests, notes or logs.
    pub fn files_for_players(&self) -> Vec<Asset> {
        let provider = Provider::Mod(self.id.as_str().into());
        let layer = Layer::new(self.package.tree.clone(), provider);
        let needed = self.package.shipped().into_iter().filter(|it| Role::of(it.0) != Role::Test && !is_inert(it.0));
        needed.map(|(path, entry)| layer.asset(path, entry)).collect()
    }
}

impl Library {
    /// The same content, under these mods in place of its own. With `from_here`, the server plays this library's very
    /// folders, so messages name them and the inspector edits them.
    pub fn with_received(&self, mods: Vec<ReceivedMod>, from_here: bool) -> Result<Self, Diagnostic> {
        let candidate = |ReceivedMod { id, files }| {
            let earlier = self.get(&id).map(|it| &it.package);
            let (location, root) = match earlier.filter(|_| from_here) {
                Some(own) => (own.location.clone(), own.tree.root.clone()),
                None => (Location::Embedded, PathBuf::from("<server>").join(printable(&id))),
            };
            let tree = Arc::new(Tree::of_received(root, files));
            let package = crate::workers::run(|| Package::read(&location, tree, earlier, &OutlineCache::default()))?;
            let manifest = package.manifest.clone().map_err(|mut problems| problems.remove(0))?;
            Ok(Candidate {
                origin: if manifest.id == BASE { Origin::Base } else { Origin::Requested },
                manifest,
                package,
            })
        };
        let candidates = mods.into_iter().map(candidate).collect::<Result<_, Diagnostic>>()?;
        let surroundings = Surroundings { diagnostics: Vec::new(), disabled: Vec::new(), ..self.surroundings.clone() };
        Ok(Self::assemble(candidates, Vec::new(), surroundings))
    }
}
