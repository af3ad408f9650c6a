//! Mirrors the world's storage in a folder, with a file for each mod.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::world::storage::{Storage, Store};

use super::writer::Writer;
use crate::stored::{Kind, StoreFile};

/// What this match has last read from a file, or written to it.
type Written = Arc<Mutex<Arc<Store>>>;

pub struct StorageFolder {
    path: PathBuf,
    /// As it was last read, or handed to the writer.
    pub current: Storage,
    /// By mod. None if the file cannot be read, and so must be left alone.
    written: BTreeMap<Arc<str>, Option<Written>>,
}

impl StorageFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, current: Storage::new(), written: BTreeMap::new() }
    }

    fn file(&self, id: &str) -> PathBuf {
        self.path.join(format!("{id}.{}", Kind::Storage.noun()))
    }

    /// Reads the files of those mods that are new to it.
    pub fn read(&mut self, library: &Library) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for id in library.mods.iter().map(|it| Arc::<str>::from(it.id.as_str())) {
            if self.written.contains_key(&id) {
                continue;
            }
            let store = StoreFile::read(&self.file(&id)).map(|file| Arc::new(file.values)).map_err(|mut problem| {
                problem.message += &format!("; until the file is mended or moved away, `{id}` keeps nothing");
                problems.push(problem);
            });
            self.current.extend(store.iter().filter(|it| ***it != Store::default()).map(|it| (id.clone(), it.clone())));
            self.written.insert(id, store.ok().map(|store| Arc::new(Mutex::new(store))));
        }
        problems
    }

    /// Writes only the keys that this match has changed, since another game may be using the same file.
    pub fn mirror(&mut self, storage: &Storage, writer: &mut Writer) {
        for (id, written) in self.written.iter().filter_map(|(id, written)| Some((id, written.as_ref()?))) {
            let now = storage.get(id);
            if now.map(Arc::as_ptr) == self.current.get(id).map(Arc::as_ptr) {
                continue;
            }
            let (now, written) = (now.cloned().unwrap_or_default(), written.clone());
            writer.write(self.file(id), move |path| {
                let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
                if *written != now {
                    let mut file = StoreFile::read(path)?;
                    file.values.apply(&written, &now);
                    file.write(path)?;
                    *written = now;
                }
                Ok(())
            });
        }
        if !storage.values().map(Arc::as_ptr).eq(self.current.values().map(Arc::as_ptr)) {
            self.current.clone_from(storage);
        }
    }
}
