//! What one edit does to files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use crate::files::tree::read_file;
use crate::{limits, write_atomically};

/// `None` is no file.
pub(super) struct FileChange {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// Changes that have been saved, and can be taken back.
pub struct Revision {
    pub(super) changes: Vec<FileChange>,
}

pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match read_file(path, limits::FILE_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| format!("cannot read {}: {error}", path.display())),
    }
}

fn write(path: &Path, bytes: Option<&[u8]>) -> Result<(), String> {
    let written = bytes.map_or_else(|| fs::remove_file(path), |bytes| write_atomically(path, bytes));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

impl Revision {
    /// Makes all of `changes`, or none.
    pub(super) fn save(mut changes: Vec<FileChange>) -> Result<Self, String> {
        changes.retain(|change| change.before != change.after);
        for FileChange { path, before, .. } in &changes {
            if read(path)? != *before {
                return Err(format!("{} has changed; try again", path.display()));
            }
        }
        for (done, FileChange { path, after, .. }) in changes.iter().enumerate() {
            if let Err(failure) = write(path, after.as_deref()) {
                changes[..done].iter().for_each(|it| drop(write(&it.path, it.before.as_deref())));
                return Err(failure);
            }
        }
        Ok(Self { changes })
    }

    /// The file that it is about. `None` if it changed nothing.
    pub fn file(&self) -> Option<&Path> {
        self.changes.last().map(|change| &*change.path)
    }

    /// Takes it back, and keeps whatever else has been saved in its files since.
    pub(super) fn revert(&self) -> Result<Self, String> {
        let reverse = |FileChange { path, before, after }: &FileChange| {
            let now = read(path)?;
            let wanted = match (before, after, &now) {
                _ if now == *after => Some(before.clone()),
                (Some(before), Some(after), Some(now)) => diffy::merge_bytes(after, before, now).ok().map(Some),
                _ => None,
            };
            let after = wanted.ok_or_else(|| format!("{} has been edited there since", path.display()))?;
            Ok(FileChange { path: path.clone(), before: now, after })
        };
        Self::save(self.changes.iter().rev().map(reverse).collect::<Result<_, String>>()?)
    }

    /// Makes one revision of this and `next`, unless something came between them.
    pub(super) fn absorb(&mut self, next: &mut Self) -> bool {
        let earlier = |change: &FileChange| self.changes.iter().position(|it| it.path == change.path);
        let places = Vec::from_iter(next.changes.iter().map(earlier));
        if next.changes.iter().zip(&places).any(|(it, at)| at.is_some_and(|at| self.changes[at].after != it.before)) {
            return false;
        }
        for (change, place) in mem::take(&mut next.changes).into_iter().zip(places) {
            match place {
                Some(at) => self.changes[at].after = change.after,
                None => self.changes.push(change),
            }
        }
        true
    }

    pub(super) fn bytes(&self) -> usize {
        self.changes.iter().flat_map(|it| [&it.before, &it.after]).flatten().map(Vec::len).sum()
    }
}
