//! The files of servers' mods, each named by its hash, apart from the player's own mods.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use rustc_hash::FxHashSet;

use crate::wire::messages::{Blob, Hash};

pub struct Cache {
    folder: PathBuf,
    /// Found whole since this was opened.
    verified: FxHashSet<Blob>,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, verified: FxHashSet::default() }
    }

    pub fn path(&self, hash: Hash) -> PathBuf {
        self.folder.join(hash.to_string())
    }

    /// A file counts only if it still has its hash, so one that a crash cut short is fetched again.
    pub fn has(&mut self, blob: Blob) -> bool {
        let path = self.path(blob.hash);
        if !fs::metadata(&path).is_ok_and(|file| file.len() == blob.size) {
            return false;
        } else if !self.verified.contains(&blob) && fs::read(&path).is_ok_and(|bytes| Blob::of(&bytes) == blob) {
            // Its time decides only what is evicted first.
            let _ = fs::File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
            self.verified.insert(blob);
        }
        self.verified.contains(&blob)
    }

    /// `bytes` have been checked against `blob`.
    pub fn store(&mut self, blob: Blob, bytes: &[u8]) -> Result<(), String> {
        // Another client may be storing the same file.
        let (path, partial) = (self.path(blob.hash), self.folder.join(format!("partial-{:x}", fastrand::u64(..))));
        let stored = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&partial, bytes));
        stored.and_then(|()| fs::rename(&partial, &path)).map_err(|error| {
            let _ = fs::remove_file(&partial);
            format!("cannot write {}: {error}", path.display())
        })?;
        self.verified.insert(blob);
        Ok(())
    }

    /// Removes the least recently used of the files that are not `needed`, until the others come to `max` bytes.
    pub fn trim(&self, needed: &[Blob], max: u64) -> io::Result<()> {
        let needed: FxHashSet<_> = needed.iter().map(|blob| self.path(blob.hash)).collect();
        let mut others = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten().filter(|entry| !needed.contains(&entry.path())) {
            others.extend(entry.metadata().and_then(|file| Ok((file.modified()?, file.len(), entry.path()))));
        }
        others.sort();
        let mut kept = 0;
        for (_, size, path) in others.iter().rev() {
            kept += size;
            if kept > max {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_damaged_file_does_not_count_and_the_least_recently_used_go_first() {
        let folder = tempfile::tempdir().unwrap();
        let mut cache = Cache::new(folder.path().into());
        let blobs = [b"needed", b"oldest", b"middle", b"newest"].map(|bytes| (Blob::of(bytes), bytes));
        for (seconds, (blob, bytes)) in blobs.iter().enumerate() {
            cache.store(*blob, *bytes).unwrap();
            let file = fs::File::options().append(true).open(cache.path(blob.hash)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000 * seconds as u64)).unwrap();
        }
        cache.trim(&[blobs[0].0], 12).unwrap();
        fs::write(cache.path(blobs[3].0.hash), b"broken").unwrap();
        let mut cache = Cache::new(folder.path().into());
        assert_eq!(blobs.map(|(blob, _)| cache.has(blob)), [true, false, true, false]);
    }
}
