//! Where `base` comes from, and `brushfire base`, which writes out the copy that the binary carries.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::ensure;
use brushfire_content::{BASE, BaseLocation, Manifest, Scanner, Setup};

use crate::{Verdict, output};

const EMBEDDED_BASE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/base.rs"));

/// `BRUSHFIRE_BASE`, or else the folder that a release archive or an exported game has, or else the embedded copy.
pub fn locate() -> BaseLocation {
    let chosen = env::var_os("BRUSHFIRE_BASE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let exported = brushfire_content::Standalone::current().ok().flatten().map(|game| game.folder.join("base"));
    let beside = exported.or_else(|| Some(env::current_exe().ok()?.with_file_name("base")));
    match chosen.or(beside.filter(|it| it.join("mod.xml").is_file())) {
        Some(folder) => BaseLocation::Folder(folder),
        None => BaseLocation::Embedded(EMBEDDED_BASE.iter().map(|(name, bytes)| (name.to_string(), *bytes)).collect()),
    }
}

pub fn run(folder: &Path) -> Verdict {
    let is_free = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} is already there, and is not an empty folder", folder.display());
    for (name, bytes) in EMBEDDED_BASE {
        output::file(&folder.join(name), bytes)?;
    }
    let advice = "To play that copy, and edit it live, set BRUSHFIRE_BASE to it.";
    output::remark(format_args!("Wrote `base` to {}. {advice}", folder.display()));
    Ok(true)
}

/// None if the stock game cannot be read.
pub fn manifest() -> Option<Manifest> {
    let library = Scanner::new(Setup::new(locate())).scan_at_once();
    library.get(BASE).map(|it| it.manifest.clone())
}
