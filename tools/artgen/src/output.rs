//! The files that a run makes, by their paths in the checkout.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

#[derive(Default)]
pub struct Output {
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Output {
    /// `path` is the one that the game knows the asset by.
    pub fn asset(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert(format!("art/{path}"), bytes.into());
    }

    pub fn size(&self) -> usize {
        self.files.values().map(Vec::len).sum()
    }

    /// Writes the files that differ, so that a running game reloads no others, and counts them.
    pub fn save(&self, root: &Path) -> Result<usize, String> {
        let mut changed = 0;
        for (name, bytes) in &self.files {
            let path = root.join(name);
            if fs::read(&path).ok().as_ref() != Some(bytes) {
                replace(&path, bytes).map_err(|error| format!("{name}: {error}"))?;
                changed += 1;
            }
        }
        Ok(changed)
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_file_name(".artgen.tmp");
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&draft, bytes)?;
    fs::rename(draft, path)
}
