//! Writes a file so that a crash leaves either the old one or the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// How the name of a file that is being written starts and ends. The leading dot hides it from scans.
const UNFINISHED: (&str, &str) = (".brushfire-", ".partial");
/// Such a file that has not grown for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Replaces the file at `path` whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_file(path, |file| file.write_all(bytes))
}

/// Has `fill` write a temporary file, which takes the place of `path` only if that succeeds.
pub(crate) fn replace_file<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut fs::File) -> Result<(), E>,
) -> Result<(), E> {
    // Renaming over a link would cut it, and leave the file that it names unchanged.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it exists, and is not a file").into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary = unfinished_file(folder)?;
    fill(temporary.as_file_mut())?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file().sync_all()?;
    // Not `persist`, which on Windows cannot replace a file that is open, as an installed mod is while it is played.
    fs::rename(temporary.path(), &path)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// A new file in `folder` that no scan sees, and that goes away unless it is renamed.
pub(crate) fn unfinished_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(folder)?;
    remove_abandoned(folder);
    // Opened by hand to get an ordinary file's permissions.
    tempfile::Builder::new()
        .prefix(UNFINISHED.0)
        .suffix(UNFINISHED.1)
        .make_in(folder, |path| fs::File::create_new(path))
}

fn remove_abandoned(folder: &Path) {
    let is_unfinished = |name: &str| name.starts_with(UNFINISHED.0) && name.ends_with(UNFINISHED.1);
    let age = |item: &fs::DirEntry| item.metadata().ok()?.modified().ok()?.elapsed().ok();
    for item in fs::read_dir(folder).into_iter().flatten().flatten() {
        if item.file_name().to_str().is_some_and(is_unfinished) && age(&item) > Some(ABANDONED_AFTER) {
            // One that cannot be removed is no reason to refuse the write.
            let _ = fs::remove_file(item.path());
        }
    }
}
