//! The folder of installed mods, and the list of those that are switched off.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::package::Location;
use crate::files::names::{is_archive, is_junk};
use crate::files::tree::{read_file, unreadable_file};
use crate::xml::{Document, Report};
use crate::{Diagnostic, Home, decode_text, limits, mod_id, write_atomically};

const FORMAT: &str = "1";

/// The folders and archives directly in `folder`, in name order.
pub(crate) fn locations_in(folder: &Path) -> Vec<Location> {
    let items = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> =
        items.filter(|item| !is_junk(&item.file_name().to_string_lossy())).map(|item| item.path()).collect();
    paths.retain(|path| path.is_dir() || is_archive(&path.to_string_lossy()));
    paths.sort();
    paths.iter().map(|path| Location::of(path)).collect()
}

/// It lies among the mods so that a running game notices a change.
fn list_file(home: &Home) -> PathBuf {
    home.mods().join("disabled.xml")
}

/// The ids of the installed mods that are switched off.
pub(crate) fn disabled(home: &Home) -> Result<Vec<String>, Diagnostic> {
    let file = list_file(home);
    let bytes = match read_file(&file, limits::TEXT_FILE_BYTES) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        read => read.map_err(|error| unreadable_file(file.display(), &error))?,
    };
    let text = decode_text(&bytes).map_err(|why| Diagnostic::error(file.display(), why))?;
    let document = Document::parse(file.display().to_string().into(), text.into())?;
    let mut report = Report::new(&document);
    report.required(&document.root, "format", |format| match format {
        FORMAT => Ok(()),
        _ => Err("this list was written by a newer Brushfire".into()),
    });
    let ids = document.root.children.iter().filter_map(|child| report.required(child, "id", mod_id)).collect();
    report.diagnostics.into_iter().next().map_or(Ok(ids), Err)
}

/// Switches mods on or off. `changed` has valid mod ids.
pub(crate) fn set_disabled(home: &Home, changed: &[&str], off: bool) -> Result<(), Diagnostic> {
    let mut ids = disabled(home)?;
    if changed.iter().all(|id| ids.iter().any(|known| known == id) == off) {
        return Ok(());
    }
    ids.retain(|known| !changed.contains(&&**known));
    ids.extend(changed.iter().filter(|_| off).map(|id| id.to_string()));
    ids.sort();
    let lines: String = ids.iter().map(|id| format!("  <Mod id=\"{id}\"/>\n")).collect();
    let (file, text) = (list_file(home), format!("<Disabled format=\"{FORMAT}\">\n{lines}</Disabled>\n"));
    write_atomically(&file, text.as_bytes())
        .map_err(|error| Diagnostic::error(file.display(), format!("cannot write this file: {error}")))
}
