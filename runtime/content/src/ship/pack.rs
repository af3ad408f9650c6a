//! Archives that depend on nothing but a mod's names and bytes.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::deferred_errors::DeferredErrors;
use super::{audit, cannot};
use crate::atomic_write::replace_file;
use crate::files::names::{has_extension, normalize_path};
use crate::mods::package::Package;
use crate::{Diagnostic, Location, Manifest, Mod};

/// Tells two builds of a mod apart, whatever their version says. A folder and its archive have the same one.
/// It guards against mix-ups, not against forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub u64);

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Digest {
    pub(super) fn of(package: &Package) -> Result<Self, Diagnostic> {
        let mut hasher = Xxh3Default::new();
        // Packing compiles a map's source, which must not make the archive another mod than its folder.
        let has_source = |stem: &str| package.tree.entries.contains_key(&format!("{stem}.map"));
        for (path, entry) in package.shipped() {
            if path.strip_suffix(".bsp").is_some_and(has_source) {
                continue;
            }
            hasher.update(path.as_bytes());
            hasher.update(&[0]);
            hasher.update(&entry.size.to_le_bytes());
            hasher.update(&package.tree.checksum(entry)?.to_le_bytes());
        }
        Ok(Self(hasher.digest()))
    }
}

impl Mod {
    /// Reads every file of a folder; an archive lists its checksums.
    pub fn digest(&self) -> Result<Digest, Diagnostic> {
        Digest::of(&self.package)
    }
}

#[derive(Clone, Debug)]
pub struct Packed {
    pub manifest: Manifest,
    pub digest: Digest,
    pub files: usize,
}

/// Writes the mod at `source`, a folder or an archive, to `output`. On failure `output` is as it was.
///
/// `made` has files to ship in addition, or in place of those of the same path.
///
/// This refuses what is wrong with the files themselves. Checking their meaning needs the Lua host.
pub fn pack(source: &Path, output: &Path, made: &[(String, Vec<u8>)]) -> Result<Packed, Vec<Diagnostic>> {
    let (package, manifest) = open_valid(source)?;
    let refused = audit::invalid_names_in(&package);
    if !refused.is_empty() {
        return Err(refused);
    } else if !crate::is_archive(&output.to_string_lossy()) {
        return Err(vec![Diagnostic::error(output.display(), "a packed mod's name must end in .pk3 or .zip")]);
    }
    let real = |path: &Path| std::fs::canonicalize(path).ok();
    let mut own_files =
        package.shipped().into_iter().filter_map(|(_, entry)| real(&package.tree.root.join(&entry.name)));
    if real(output).is_some_and(|existing| own_files.any(|file| file == existing)) {
        let message = "this is one of the mod's own files; write the archive elsewhere";
        return Err(vec![Diagnostic::error(output.display(), message)]);
    }
    write_archive(&package, manifest, output, made).map_err(|problem| vec![problem])
}

/// The mod at `source`, if its manifest and files have no errors.
pub(super) fn open_valid(source: &Path) -> Result<(Arc<Package>, Manifest), Vec<Diagnostic>> {
    let package = Package::open(&Location::of(source)).map_err(|problem| vec![problem])?;
    let manifest = package.manifest.clone()?;
    let errors: Vec<Diagnostic> = package.diagnostics.iter().filter(|found| found.is_error()).cloned().collect();
    if errors.is_empty() { Ok((package, manifest)) } else { Err(errors) }
}

pub(super) fn write_archive(
    package: &Package,
    manifest: Manifest,
    output: &Path,
    made: &[(String, Vec<u8>)],
) -> Result<Packed, Diagnostic> {
    let (mut entries, digest) = (package.shipped(), Digest::of(package)?);
    entries.retain(|(path, _)| made.iter().all(|(name, _)| normalize_path(name).as_deref() != Some(path)));
    let options =
        SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).system(System::Unix).unix_permissions(0o644);
    let written = replace_file(output, |file| {
        let mut archive = ZipWriter::new(BufWriter::new(DeferredErrors::new(file)));
        for (_, entry) in &entries {
            let compressed =
                has_extension(&entry.name, &["jpg", "jpeg", "png", "webp", "ogg", "flac", "mp3", "pk3", "zip"]);
            let method = if compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            archive.start_file(&entry.name, options.compression_method(method))?;
            archive.write_all(&package.tree.read(entry).map_err(io::Error::other)?)?;
        }
        for (name, bytes) in made {
            archive.start_file(name, options.compression_method(CompressionMethod::Deflated))?;
            archive.write_all(bytes)?;
        }
        archive.finish()?.into_inner()?.finish()
    });
    written.map_err(|error| error.downcast().unwrap_or_else(|error| cannot("write", output, error)))?;
    Ok(Packed { manifest, digest, files: entries.len() + made.len() })
}
