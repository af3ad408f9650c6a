//! Downloads mods, checks them, and installs all of them or none.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, fs, io};

use anyhow::{Context, Result, ensure};
use brushfire_content::Home;
use brushfire_content::ship::{self, Digest, Installation};
use ring::digest;
use semver::Version;
use tempfile::TempDir;

use crate::{Address, Origins, Release, Source, http, unusable};

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub release: Release,
    pub source: Source,
    pub replaces: Option<Version>,
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {:.64}", self.release.id, self.release.version.to_string())?;
        self.replaces.iter().try_for_each(|old| write!(out, " in place of {old}"))?;
        match &self.source {
            Source::Web(index) => write!(out, ", {}, from {index}", size_in_words(self.release.size)),
            Source::Disk(_) => Ok(()),
        }
    }
}

/// In bytes, for another thread to draw.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    /// What has arrived, and what there is in all.
    pub fn bytes(&self) -> (u64, u64) {
        let done = self.done.load(Relaxed);
        (done, self.total.load(Relaxed).max(done))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// What a mod requires comes before it.
    pub steps: Vec<Step>,
    /// The ids of installed mods that are needed, and switched off now.
    pub switched_on: Vec<String>,
}

impl Plan {
    /// A folder for downloads, which goes when it is dropped.
    pub fn scratch_folder(home: &Home) -> Result<TempDir> {
        let folder =
            fs::create_dir_all(home.cache()).and_then(|()| TempDir::with_prefix_in("installing-", home.cache()));
        folder.with_context(|| format!("cannot write in {}", home.cache().display()))
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.switched_on.is_empty()
    }

    /// Changes nothing until every download has been checked.
    pub fn carry_out(&self, home: &Home, progress: &Progress) -> Result<Vec<Installation>> {
        let scratch = Self::scratch_folder(home)?;
        let total = self.steps.iter().map(|it| it.release.size).sum::<u64>();
        progress.total.store(progress.done.load(Relaxed) + total, Relaxed);
        let fetched = self.steps.iter().map(|step| step.fetch(scratch.path(), progress)).collect::<Result<Vec<_>>>()?;

        // Written first: a record of a build that is not installed does no harm, and an install without one would.
        let before = Origins::change(home, |origins| {
            let before = origins.clone();
            for (step, (_, digest)) in self.steps.iter().zip(&fetched) {
                origins.set(*digest, if let Source::Web(index) = &step.source { Some(index) } else { None });
            }
            before
        })?;
        let files = Vec::from_iter(fetched.into_iter().map(|(file, _)| file));
        let updated = self.steps.iter().filter(|it| it.replaces.is_some()).map(|it| &*it.release.id);
        let installed = ship::install_all(home, &files, &Vec::from_iter(updated)).map_err(unusable);
        let installed = installed.inspect_err(|_| _ = Origins::change(home, |origins| *origins = before))?;
        self.switched_on.iter().try_for_each(|id| ship::set_enabled(home, id, true))?;
        Ok(installed)
    }
}

impl Step {
    fn fetch(&self, scratch: &Path, progress: &Progress) -> Result<(PathBuf, Digest)> {
        let release = &self.release;
        let file = match &self.source {
            Source::Disk(folder) => folder.join(&release.file),
            Source::Web(index) => {
                let (address, file) = (index.child(&release.file), scratch.join(format!("{}.pk3", release.id)));
                download_pack(&address, release.size, &file, progress)?;
                let (size, sha256) = measure(&file)?;
                ensure!(size == release.size, "{address} was cut short, at {size} of {} bytes", release.size);
                ensure!(
                    sha256.eq_ignore_ascii_case(&release.sha256),
                    "{address} does not have the SHA-256 that the index lists: it was altered, or the index is out of date"
                );
                file
            }
        };
        let summary = ship::summarize(&file).map_err(unusable).with_context(|| format!("{release} cannot be used"))?;
        ensure!(release.describes(&summary.manifest), "the pack of {release} holds another mod than the index lists");
        Ok((file, summary.digest))
    }
}

pub(crate) fn download_pack(address: &Address, limit: u64, path: &Path, progress: &Progress) -> Result<()> {
    let mut file = fs::File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let before = progress.done.load(Relaxed);
    http::download(address, limit, &mut file, |done, total| {
        progress.done.store(before + done, Relaxed);
        progress.total.fetch_max(before + total.unwrap_or(0), Relaxed);
    })
}

/// A file's size and SHA-256.
pub(crate) fn measure(path: &Path) -> Result<(u64, String)> {
    struct Hasher(digest::Context);

    impl io::Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut hasher = Hasher(digest::Context::new(&digest::SHA256));
    let size = fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher));
    Ok((size.with_context(|| format!("cannot read {}", path.display()))?, hex::encode(hasher.0.finish())))
}

pub fn size_in_words(bytes: u64) -> String {
    if bytes < 1_000_000 { format!("{} kB", bytes.div_ceil(1_000)) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}
