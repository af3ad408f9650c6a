//! One version of the mod: a folder, an archive, or a folder as git has it at some revision.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use brushfire_content::Library;
use brushfire_sim::Program;
use tempfile::TempDir;

use crate::options::{Common, usable};

pub struct Version {
    pub library: Arc<Library>,
    /// Holds what was taken from git.
    _folder: Option<TempDir>,
}

impl Version {
    pub fn open(common: &Common, name: &str) -> Result<Self> {
        let split =
            name.match_indices('@').map(|(at, _)| (&name[..at], &name[at + 1..])).find(|it| Path::new(it.0).is_dir());
        let (path, folder) = match split.filter(|_| !Path::new(name).exists()) {
            Some((folder, revision)) => {
                from_git(folder, revision).with_context(|| format!("cannot take {name} from git"))?
            }
            None => (PathBuf::from(name), None),
        };
        let (library, id) = common.library_around(&path)?;
        match usable(Program::build_around(library, |_| false)) {
            Ok((program, 0)) if id.is_some() => Ok(Self { library: program.library().clone(), _folder: folder }),
            _ => bail!("{name} cannot be compared until it loads"),
        }
    }
}

fn from_git(folder: &str, revision: &str) -> Result<(PathBuf, Option<TempDir>)> {
    let scratch = tempfile::tempdir()?;
    let archive = std::path::absolute(scratch.path())?.join("revision.zip");
    let mut git = Command::new("git");
    git.args(["-C", folder, "archive", "--format=zip", "--output"]).arg(&archive).args(["--end-of-options", revision]);
    let ran = git.output().context("git does not run")?;
    ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr).trim());
    let manifest =
        Command::new("git").args(["-C", folder, "cat-file", "-e", &format!("{revision}:./mod.xml")]).output()?;
    ensure!(manifest.status.success(), "that revision has no mod.xml in {folder}; was it committed?");
    Ok((archive, Some(scratch)))
}
