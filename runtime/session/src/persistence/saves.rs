//! The saves that scripts write and open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use brushfire_content::{Diagnostic, Provider, suggestion};
use brushfire_sim::Sim;

use super::writer::Writer;
use crate::stored::{Kind, Save};

/// For the maps of one mod.
const MOST_SAVES: usize = 64;
/// For a map that no mod provides.
const OTHER_MAPS: &str = "other maps";

#[derive(Default)]
pub struct ScriptSaves {
    /// Without one, they last as long as the match runner.
    pub folder: Option<PathBuf>,
    /// The one that was last written or opened, by a script or by the player.
    pub last: Option<Arc<Save>>,
    /// Those that have no folder to go in.
    unwritten: BTreeMap<String, Arc<Save>>,
}

impl ScriptSaves {
    /// It is in a folder named after the mod that has the map, so that no campaign overwrites another's, and no script
    /// one that the player made.
    fn path(&self, sim: &Sim, name: &str) -> Option<PathBuf> {
        let (catalog, world) = (sim.catalog(), sim.world());
        let of_world = catalog.definitions.world(world.settings().map.as_deref().unwrap_or_default());
        let file = of_world.map(|it| format!("maps/{}.xml", it.name)).or(world.level().map(|it| it.path.to_string()));
        let asset = file.and_then(|file| catalog.library.files.asset(&file).or(catalog.library.files.map_asset(&file)));
        let owner = if let Some(Provider::Mod(id)) = asset.map(|it| it.provider) { id } else { OTHER_MAPS.into() };
        Some(self.folder.as_ref()?.join(&*owner).join(format!("{name}.{}", Kind::Save.noun())))
    }

    /// Returns the file that it is on its way to, if any.
    pub fn write(&mut self, sim: &Sim, name: &str, save: Save, writer: &mut Writer) -> Result<Option<PathBuf>, String> {
        let (save, path) = (self.last.insert(Arc::new(save)).clone(), self.path(sim, name));
        let names = match path.as_deref().and_then(Path::parent) {
            Some(folder) => Kind::Save.list(folder),
            None => self.unwritten.keys().cloned().collect(),
        };
        if names.len() >= MOST_SAVES && !names.iter().any(|known| known == name) {
            return Err(format!("`{name}` is not kept: scripts can keep {MOST_SAVES} saves for the maps of one mod"));
        }
        match path.clone() {
            Some(path) => writer.write(path, move |path| save.write(path)),
            None => drop(self.unwritten.insert(name.into(), save)),
        }
        Ok(path)
    }

    /// The writer must have finished.
    pub fn read(&self, sim: &Sim, name: &str) -> Result<Arc<Save>, Diagnostic> {
        let Some(path) = self.path(sim, name) else {
            let hint = suggestion(name, self.unwritten.keys().map(String::as_str));
            let missing = || Diagnostic::error("world.load", format!("there is no save `{name}`{hint}"));
            return self.unwritten.get(name).cloned().ok_or_else(missing);
        };
        let save = Save::read(&path)?;
        save.made_with.require_mods(&path, &sim.catalog().library).map(|()| Arc::new(save))
    }
}
