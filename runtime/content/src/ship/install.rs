//! The installed mods.

use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::pack::{open_valid, write_archive};
use super::transaction::Transaction;
use super::{Digest, cannot};
use crate::atomic_write::unfinished_file;
use crate::mods::installed;
use crate::mods::package::Package;
use crate::mods::scanner::same_place;
use crate::{BASE, Diagnostic, Home, Location, Manifest, Severity, same_name, suggestion};

/// A folder or archive in the mods folder.
#[derive(Clone, Debug)]
pub struct Installed {
    pub path: PathBuf,
    /// Or why it cannot be read.
    pub manifest: Result<Manifest, Vec<Diagnostic>>,
    pub digest: Option<Digest>,
    pub enabled: bool,
}

impl Installed {
    /// What the user calls it: its id or, if it has no valid manifest, its file name.
    pub fn name(&self) -> String {
        let file_name = || self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.manifest.as_ref().map_or_else(|_| file_name(), |manifest| manifest.id.clone())
    }
}

/// Every installed mod, valid or not, by name.
pub fn list(home: &Home) -> Vec<Installed> {
    let disabled = installed::disabled(home).unwrap_or_default();
    let describe = |location: Location| {
        let package = Package::open(&location);
        let digest = package.as_ref().ok().and_then(|package| Digest::of(package).ok());
        let manifest = package.map_err(|problem| vec![problem]).and_then(|package| package.manifest.clone());
        let enabled = !manifest.as_ref().is_ok_and(|manifest| disabled.contains(&manifest.id));
        Some(Installed { path: location.path()?.to_owned(), manifest, digest, enabled })
    };
    let mut mods: Vec<Installed> = installed::locations_in(&home.mods()).into_iter().filter_map(describe).collect();
    mods.sort_by_cached_key(Installed::name);
    mods
}

#[derive(Clone, Debug)]
pub struct Installation {
    pub manifest: Manifest,
    pub digest: Digest,
    pub path: PathBuf,
    /// The copies that it took the place of, each with its path now: see [`remove`].
    pub replaced: Vec<Installed>,
}

/// Installs and enables the mod at `source`, a folder or an archive.
///
/// It becomes one archive, put in place by one rename, so an interruption leaves the earlier version whole.
pub fn install(home: &Home, source: &Path) -> Result<Installation, Vec<Diagnostic>> {
    Ok(install_all(home, &[source.to_owned()], &[])?.remove(0))
}

/// Installs all of these mods, or none. Those with an id in `left_off` stay switched off if they are.
pub fn install_all(home: &Home, sources: &[PathBuf], left_off: &[&str]) -> Result<Vec<Installation>, Vec<Diagnostic>> {
    let opened = sources.iter().map(|source| open_valid(source)).collect::<Result<Vec<_>, _>>()?;
    if let Some((_, manifest)) = opened.iter().find(|(_, manifest)| manifest.id == BASE) {
        let why = "`base` is part of Brushfire and cannot be installed; give this mod another id";
        return Err(vec![Diagnostic::new(Severity::Error, &manifest.source, why)]);
    }
    let install = || {
        installed::disabled(home)?;
        let present = list(home);
        // All that is slow comes before the first rename.
        let staged = opened.iter().map(|(package, manifest)| stage(home, package, manifest, &present));
        let (mut staged, mut transaction) = (staged.collect::<Result<Vec<_>, _>>()?, Transaction::default());
        staged.iter_mut().try_for_each(|it| it.put_in_place(home, &present, &mut transaction))?;
        let ids = opened.iter().map(|(_, manifest)| &*manifest.id).filter(|id| !left_off.contains(id));
        installed::set_disabled(home, &Vec::from_iter(ids), false)?;
        transaction.commit();
        Ok(staged.into_iter().map(|it| it.installation).collect())
    };
    install().map_err(|problem| vec![problem])
}

struct Staged {
    installation: Installation,
    /// None if the source is in the mods folder already.
    archive: Option<TempPath>,
}

fn stage(home: &Home, package: &Package, manifest: &Manifest, present: &[Installed]) -> Result<Staged, Diagnostic> {
    let mut replaced = Vec::from_iter(present.iter().filter(|each| each.name() == manifest.id).cloned());
    let already_there = replaced.iter().position(|each| same_place(&Location::of(&each.path), &package.location));
    let (path, archive) = match already_there {
        Some(position) => (replaced.remove(position).path, None),
        None => {
            let file = unfinished_file(&home.mods()).map_err(|error| cannot("write", &home.mods(), error))?;
            let archive = file.into_temp_path();
            write_archive(package, manifest.clone(), &archive, &[])
                .map_err(|error| blaming(error, &archive, &home.mods().join(format!("{}.pk3", manifest.id))))?;
            (PathBuf::new(), Some(archive))
        }
    };
    let installation = Installation { manifest: manifest.clone(), digest: Digest::of(package)?, path, replaced };
    Ok(Staged { installation, archive })
}

/// A temporary file's name means nothing to the reader.
fn blaming(problem: Diagnostic, temporary: &Path, real: &Path) -> Diagnostic {
    if Path::new(&problem.file) == temporary { Diagnostic::error(real.display(), problem.message) } else { problem }
}

impl Staged {
    fn put_in_place(
        &mut self,
        home: &Home,
        present: &[Installed],
        changes: &mut Transaction,
    ) -> Result<(), Diagnostic> {
        let Installation { manifest, path, replaced, .. } = &mut self.installation;
        if let Some(archive) = &self.archive {
            let is_spare = |it: &Installed| it.manifest.as_ref().ok().is_none_or(|other| other.id == manifest.id);
            let is_free = |path: &Path| {
                !path.exists() || path.is_file() && present.iter().any(|it| it.path == path && is_spare(it))
            };
            *path = numbered(&home.mods(), &manifest.id, ".pk3", is_free);
            changes.rename(archive, path).map_err(|error| cannot("write", path, error))?;
        }
        for earlier in replaced.iter_mut().filter(|earlier| earlier.path != *path) {
            earlier.path = move_to_removed(home, &earlier.path, changes)?;
        }
        Ok(())
    }
}

/// Switches an installed mod on or off.
pub fn set_enabled(home: &Home, name: &str, enabled: bool) -> Result<(), Diagnostic> {
    match &named(home, name)?[0].manifest {
        Ok(manifest) => installed::set_disabled(home, &[&manifest.id], !enabled),
        Err(problems) => Err(problems[0].clone()),
    }
}

/// Uninstalls every copy of a mod, and returns where they went. They are moved to `removed/` in the home folder
/// rather than deleted, since one may be its author's only copy.
pub fn remove(home: &Home, name: &str) -> Result<Vec<PathBuf>, Diagnostic> {
    let (copies, mut changes) = (named(home, name)?, Transaction::default());
    let moved = copies.iter().map(|copy| move_to_removed(home, &copy.path, &mut changes)).collect::<Result<_, _>>()?;
    installed::set_disabled(home, &[&copies[0].name()], false)?;
    changes.commit();
    Ok(moved)
}

/// At least one.
fn named(home: &Home, name: &str) -> Result<Vec<Installed>, Diagnostic> {
    let (copies, others): (Vec<_>, Vec<_>) = list(home).into_iter().partition(|each| same_name(&each.name(), name));
    if copies.is_empty() {
        let names: Vec<String> = others.iter().map(Installed::name).collect();
        let hint = suggestion(name, names.iter().map(String::as_str));
        return Err(Diagnostic::error(home.mods().display(), format!("no mod named `{name}` is installed{hint}")));
    }
    Ok(copies)
}

fn move_to_removed(home: &Home, path: &Path, changes: &mut Transaction) -> Result<PathBuf, Diagnostic> {
    let folder = home.removed();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.split_at(name.rfind('.').filter(|_| path.is_file()).unwrap_or(name.len()));
    let target = numbered(&folder, stem, extension, |path| path.symlink_metadata().is_err());
    changes.rename(path, &target).map_err(|error| cannot("remove", path, error))?;
    Ok(target)
}

/// The first free one of `stem`, `stem-2`, `stem-3` and so on.
fn numbered(folder: &Path, stem: &str, extension: &str, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let mut path = folder.join(format!("{stem}{extension}"));
    let mut number = 1;
    while !is_free(&path) {
        number += 1;
        path = folder.join(format!("{stem}-{number}{extension}"));
    }
    path
}
