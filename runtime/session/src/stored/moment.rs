//! One instant of a match, and finding its map again from another working folder.

use std::path::{Path, PathBuf};

use brushfire_content::{Library, Mod, is_level};
use brushfire_sim::{ActorId, Sim, Snapshot};
use serde::{Deserialize, Serialize};

use super::convert::StoredAs;
use super::types;

/// A world, and who in it is the person at the machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct Moment {
    #[serde(with = "StoredAs::<types::Snapshot>")]
    pub world: Snapshot,
    #[serde(with = "StoredAs::<Option<types::ActorId>>")]
    pub player: Option<ActorId>,
    /// The absolute path of a map that is in no mod or content. The snapshot has it as it was typed.
    #[serde(default)]
    pub map_file: Option<String>,
}

impl Moment {
    pub fn of(sim: &Sim, player: Option<ActorId>) -> Self {
        let map_file = sim.world().level().and_then(|level| sim.catalog().library.files.map_on_disk(&level.path));
        Self { world: sim.snapshot(), player, map_file: map_file.and_then(|path| path.to_str().map(String::from)) }
    }

    /// The name of its map and what that has to be redirected to, if here it means another file or none. `stored_at`
    /// is the file that this came from.
    pub fn moved_map(&self, library: &Library, stored_at: &Path) -> Option<(&str, String)> {
        let (files, name) = (&library.files, self.world.settings().map.as_deref().filter(|it| is_level(it))?);
        let mesh = files.find_map(name)?;
        let on_disk = files.map_on_disk(&mesh);
        let found = match self.map_file.as_deref().map(Path::new).filter(|file| file.is_file()) {
            Some(file) if on_disk.as_deref() == Some(file) => return None,
            Some(file) => file.into(),
            None if on_disk.is_some() || files.map_asset(&mesh).is_some() => return None,
            None => search(Path::new(name), library, stored_at)?,
        };
        Some((name, found.to_str()?.into()))
    }
}

/// Looks for a map whose file has moved, or was never noted: by as much of its path as can be found in or above the
/// working folder, that of the save and those of the mods, and then by its name among the mods' maps.
fn search(name: &Path, library: &Library, stored_at: &Path) -> Option<PathBuf> {
    let places = [Path::new("."), stored_at].into_iter().chain(library.mods.iter().filter_map(Mod::folder));
    let places: Vec<_> = places.filter_map(|place| place.canonicalize().ok()).collect();
    let steps: Vec<_> = name.components().collect();
    let mut endings = (0..steps.len()).map(|first| PathBuf::from_iter(&steps[first..]));
    let near = |ending: PathBuf| {
        places.iter().flat_map(|place| place.ancestors()).map(|folder| folder.join(&ending)).find(|it| it.is_file())
    };
    let mounted =
        || library.files.find_map(name.file_stem()?.to_str()?).filter(|it| library.files.map_asset(it).is_some());
    endings.find_map(near).or_else(|| mounted().map(PathBuf::from))
}
