//! The files that a replay carries: all that decides what the logic and the screens do, and none that only show it.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_content::{Asset, BASE, Diagnostic, Library, Location, Provider};
use brushfire_sim::Sim;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// A larger map or heightmap would leave a recording too little room, and is not carried.
const LARGEST_GROUND: u64 = 32 << 20;

/// A mod's id, and a path from its root.
type Place = (String, String);

#[derive(Clone, Default)]
pub struct Bundle {
    mods: Vec<String>,
    files: BTreeMap<Place, Arc<[u8]>>,
    /// Each map that was in no mod, by the path that it was played by, with the name that it has among `base`'s files.
    maps: BTreeMap<String, String>,
}

/// From one bundle to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Changes {
    mods: Vec<String>,
    written: Vec<(Place, ByteBuf)>,
    removed: Vec<Place>,
    maps: BTreeMap<String, String>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }

    /// Takes in the files that `later` adds.
    pub fn include(&mut self, later: Self) {
        self.written.extend(later.written);
        self.maps = later.maps;
    }
}

impl Bundle {
    pub fn of(sim: &Sim) -> Self {
        let (library, mut bundle) = (&sim.catalog().library, Self::default());
        for each in &library.mods {
            bundle.mods.push(each.id.clone());
            for file in each.files_for_players() {
                // Shader scripts say what is solid in a map that is compiled from its source.
                let shader = || file.path.ends_with(".shader").then(|| file.read().ok().map(Arc::from))?;
                let bytes = each.loaded_bytes(&file.path).cloned().or_else(shader);
                bundle.files.extend(bytes.map(|bytes| ((each.id.clone(), file.spelling().into()), bytes)));
            }
        }
        bundle.add_ground(sim);
        bundle
    }

    /// Adds the maps and heightmaps that the world stands on, unless it has them already.
    pub fn add_ground(&mut self, sim: &Sim) {
        let (world, library) = (sim.world(), &sim.catalog().library);
        let meshes = world.actors().filter_map(|live| live.archetype.physics.as_ref()?.mesh.clone());
        let meshes: FxHashSet<_> = meshes.filter(|mesh| !mesh.starts_with('*')).collect();
        for mesh in meshes {
            match library.files.map_on_disk(&mesh) {
                Some(path) => self.add_outside_map(&mesh, &path),
                None => library.files.map_asset(&mesh).into_iter().for_each(|it| self.add_asset(library, &it)),
            }
        }
        let heightmaps = world.actors().filter_map(|live| live.archetype.look.terrain.as_ref()?.heightmap.clone());
        for asset in heightmaps.filter_map(|name| library.files.asset(&library.files.find_image(&name)?)) {
            self.add_asset(library, &asset);
        }
    }

    /// Content is never passed on, and nobody can edit the `base` that is inside the program.
    fn add_asset(&mut self, library: &Library, asset: &Asset) {
        let Provider::Mod(id) = &asset.provider else { return };
        let is_built_in = &**id == BASE && library.get(id).is_some_and(|it| it.location == Location::Embedded);
        let place = (id.to_string(), asset.spelling().to_owned());
        if !is_built_in && asset.size() <= LARGEST_GROUND && !self.files.contains_key(&place) {
            self.files.extend(asset.read().map(|bytes| (place, bytes.into())));
        }
    }

    fn add_outside_map(&mut self, mesh: &str, path: &std::path::Path) {
        if !self.maps.contains_key(mesh)
            && path.metadata().is_ok_and(|file| file.len() <= LARGEST_GROUND)
            && let (Some(name), Ok(bytes)) = (path.file_name(), std::fs::read(path))
        {
            let name = format!("recorded/{}/{}", self.maps.len(), name.display());
            self.files.insert((BASE.into(), name.clone()), bytes.into());
            self.maps.insert(mesh.into(), name);
        }
    }

    pub fn changes_since(&self, earlier: &Self) -> Changes {
        let written = self.files.iter().filter(|(place, bytes)| earlier.files.get(*place) != Some(bytes));
        Changes {
            mods: self.mods.clone(),
            written: written.map(|(place, bytes)| (place.clone(), bytes.to_vec().into())).collect(),
            removed: earlier.files.keys().filter(|place| !self.files.contains_key(*place)).cloned().collect(),
            maps: self.maps.clone(),
        }
    }

    pub fn apply(&mut self, Changes { mods, written, removed, maps }: &Changes) {
        removed.iter().for_each(|place| drop(self.files.remove(place)));
        self.files.extend(written.iter().map(|(place, bytes)| (place.clone(), bytes.as_slice().into())));
        (self.mods, self.maps) = (mods.clone(), maps.clone());
    }

    /// With the other assets from `own`. `earlier` is what this gave before the last changes.
    pub fn library(&self, own: &Library, earlier: Option<&Library>) -> Result<Arc<Library>, Diagnostic> {
        let (most_mods, most_files) = (brushfire_net::limits::MODS, 4 * brushfire_content::limits::FILES);
        if self.mods.len() > most_mods || self.files.len() > most_files {
            return Err(Diagnostic::error("the replay", format!("it has over {most_mods} mods or {most_files} files")));
        }
        let mut mods: BTreeMap<_, _> = self.mods.iter().map(|id| (id.as_str(), Vec::new())).collect();
        for ((id, name), bytes) in &self.files {
            mods.get_mut(id.as_str()).into_iter().for_each(|files| files.push((name.as_str(), bytes)));
        }
        let library = own.with_recorded(mods.into_iter().collect(), earlier)?;
        for (mesh, name) in self.maps.iter().filter(|(_, name)| library.files.exists(name)) {
            library.files.redirect_map(mesh, Some(name.clone()));
        }
        Ok(library.into())
    }
}
