//! Keeps what is slow to derive between runs. It only saves time, so a failure to read or write it is no error.

use std::path::{Path, PathBuf};

use crate::write_atomically;

/// The default one keeps nothing.
#[derive(Clone, Default)]
pub struct DiskCache(Option<PathBuf>);

impl DiskCache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self(folder)
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.folder()?.join(name)).ok()
    }

    pub fn put(&self, name: &str, bytes: &[u8]) {
        self.folder().map(|folder| write_atomically(&folder.join(name), bytes));
    }
}
