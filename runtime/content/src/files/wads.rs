//! Finds the texture archives that a map's `wad` key names, by paths that are seldom right on another machine.

use std::path::{Path, PathBuf};

use super::names::normalize_path;
use super::tree::read_file;
use super::{Asset, Files};
use crate::{fold_name, limits, same_name};

/// Where a WAD may be, from the map's folder and from the one above it.
const NEARBY_FOLDERS: [&str; 5] = ["", "wads", "textures", "gfx", "maps"];

pub enum WadFile {
    Asset(Asset),
    Disk(PathBuf),
}

impl WadFile {
    pub fn origin(&self) -> String {
        match self {
            Self::Asset(asset) => asset.origin(),
            Self::Disk(path) => path.display().to_string(),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        match self {
            Self::Asset(asset) => asset.bytes(),
            Self::Disk(path) => read_file(path, limits::FILE_BYTES).map_err(|why| why.to_string()),
        }
    }
}

impl Files {
    /// A mod's or the content's file of that name comes first, since players will have that one too. Then, if `map`
    /// is a file on this disk, the path as it is written, and the file's name near the map.
    pub fn find_wad(&self, written: &str, map: &Path) -> Option<WadFile> {
        let written = written.replace('\\', "/");
        let name = written.rsplit('/').next()?;
        let (folded, mut namesakes) = (fold_name(&*written), self.list("", "wad"));
        namesakes.retain(|path| path.rsplit('/').next().is_some_and(|own| same_name(own, name)));
        let shared_steps =
            |path: &&String| path.rsplit('/').zip(folded.rsplit('/')).take_while(|(a, b)| a == b).count();
        if let Some(asset) = namesakes.iter().max_by_key(shared_steps).and_then(|path| self.asset(path)) {
            return Some(WadFile::Asset(asset));
        }
        let map = map.canonicalize().ok()?;
        // Windows would log in to whichever machine a network path names.
        let as_written = map.parent().filter(|_| !written.starts_with("//")).map(|folder| folder.join(&written));
        let folders = map.ancestors().skip(1).take(2).flat_map(|top| NEARBY_FOLDERS.map(|it| top.join(it)));
        let mut nearby =
            folders.filter_map(|folder| folder.read_dir().ok()).flat_map(|it| it.take(limits::FILES)).flatten();
        let is_it =
            |file: &std::fs::DirEntry| normalize_path(&file.file_name().to_string_lossy()) == normalize_path(name);
        as_written
            .filter(|path| path.is_file())
            .or_else(|| nearby.find(is_it).map(|file| file.path()))
            .map(WadFile::Disk)
    }
}
