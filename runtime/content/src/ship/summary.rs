//! What a listing shows of a mod.

use std::path::Path;

use brushfire_formats::image::{self, Image};

use super::Digest;
use super::pack::open_valid;
use crate::mods::package::Package;
use crate::{Diagnostic, Manifest, Mod, Severity, normalize_path, quoted, suggestion};

pub struct Summary {
    pub manifest: Manifest,
    pub digest: Digest,
    pub picture: Result<Option<Image>, Diagnostic>,
}

/// Of the folder or archive at `source`, if its manifest and files have no errors.
pub fn summarize(source: &Path) -> Result<Summary, Vec<Diagnostic>> {
    let (package, manifest) = open_valid(source)?;
    let digest = Digest::of(&package).map_err(|problem| vec![problem])?;
    Ok(Summary { picture: picture(&package, &manifest), manifest, digest })
}

/// Why the manifest's `picture` cannot be shown.
pub fn picture_problem(subject: &Mod) -> Option<Diagnostic> {
    picture(&subject.package, &subject.manifest).err()
}

fn picture(package: &Package, manifest: &Manifest) -> Result<Option<Image>, Diagnostic> {
    let (Some(path), entries) = (&manifest.picture, &package.tree.entries) else { return Ok(None) };
    let problem =
        |why| Diagnostic::new(Severity::Error, &manifest.source, format!("the picture {} {why}", quoted(path)));
    let missing = || problem(format!("is not in this mod{}", suggestion(path, entries.keys().map(String::as_str))));
    let entry = normalize_path(path).and_then(|path| entries.get(&path)).ok_or_else(missing)?;
    image::decode(path, &package.tree.read(entry)?).map(Some).map_err(|why| problem(format!("cannot be used: {why}")))
}
