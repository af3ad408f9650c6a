//! Renames that are undone unless all of them work.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempPath;

use crate::atomic_write::unfinished_file;

/// Dropping it undoes what it has done, unless it was committed.
#[derive(Default)]
pub struct Transaction {
    /// The renames that would undo it, in the order of what they undo.
    undo: Vec<(PathBuf, PathBuf)>,
    backups: Vec<TempPath>,
}

impl Transaction {
    /// A file at `to` is replaced in one step, so that a crash leaves either version whole.
    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let folder = to.parent().unwrap_or(Path::new("."));
        let undo = if to.is_file() {
            let backup = unfinished_file(folder)?.into_temp_path();
            fs::copy(to, &backup)?;
            let undo = (backup.to_path_buf(), to.to_owned());
            self.backups.push(backup);
            undo
        } else {
            fs::create_dir_all(folder)?;
            (to.to_owned(), from.to_owned())
        };
        fs::rename(from, to).map(|()| self.undo.push(undo))
    }

    pub fn commit(mut self) {
        self.undo.clear();
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // The error that led here is the one to report.
        self.undo.iter().rev().for_each(|(from, to)| _ = fs::rename(from, to));
    }
}
