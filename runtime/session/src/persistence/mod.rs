//! What a match keeps on the disk at its scripts' wish: their storage, and their saves.

mod saves;
mod storage;
mod writer;

use std::path::PathBuf;

use brushfire_content::{Diagnostic, Home, Library};
use brushfire_sim::world::storage::Storage;

pub use self::saves::ScriptSaves;
use self::storage::StorageFolder;
pub(crate) use self::writer::Writer;

/// By default it keeps nothing beyond the run.
#[derive(Default)]
pub struct Persistence {
    pub(crate) storage: Option<StorageFolder>,
    pub(crate) saves: ScriptSaves,
    pub(crate) writer: Writer,
}

impl Persistence {
    pub fn in_home(home: &Home) -> Self {
        let mut persistence = Self::of_storage(Some(home.storage()));
        persistence.saves.folder = Some(home.saves());
        persistence
    }

    /// With no saves on the disk.
    pub fn of_storage(folder: Option<PathBuf>) -> Self {
        Self { storage: folder.map(StorageFolder::new), ..Self::default() }
    }

    /// The storage of these mods, unless it keeps none. Files are read when a mod is first among them.
    pub(crate) fn read_storage(&mut self, library: &Library) -> Option<(Storage, Vec<Diagnostic>)> {
        let folder = self.storage.as_mut()?;
        let problems = folder.read(library);
        Some((folder.current.clone(), problems))
    }

    pub(crate) fn mirror(&mut self, storage: &Storage) {
        self.storage.iter_mut().for_each(|folder| folder.mirror(storage, &mut self.writer));
    }
}
