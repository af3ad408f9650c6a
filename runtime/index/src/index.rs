//! A list of mods to install from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};
use brushfire_content::{JsonFile, parse_versioned, ship};
use serde::{Deserialize, Serialize};

use crate::{Address, INDEX_BYTES, Release, Thumbnail, http};

#[derive(Serialize, Deserialize)]
pub(crate) struct IndexFile {
    pub mods: Vec<Release>,
}

impl JsonFile for IndexFile {
    const FORMAT: u32 = 1;
}

/// The folder that holds the mods.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Web(Address),
    Disk(PathBuf),
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Web(address) => address.fmt(out),
            Self::Disk(folder) => folder.display().fmt(out),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Index {
    pub source: Source,
    /// By id, each with the best version first.
    mods: BTreeMap<String, Vec<Release>>,
}

impl Index {
    pub(crate) fn new(source: Source, mut releases: Vec<Release>) -> Self {
        releases.sort_by(|one, other| other.rank().cmp(&one.rank()));
        let mut mods = BTreeMap::<_, Vec<_>>::new();
        releases.into_iter().for_each(|release| mods.entry(release.id.clone()).or_default().push(release));
        Self { source, mods }
    }

    pub fn fetch(address: &Address) -> Result<Self> {
        let (folder, file) = (address.as_index(), address.as_index().child("index.json"));
        Self::parse(folder, &http::get(&file, INDEX_BYTES)?)
    }

    pub fn parse(folder: Address, bytes: &[u8]) -> Result<Self> {
        let context = || format!("{folder} has no index that can be used");
        let IndexFile { mods } = parse_versioned("index.json", bytes).with_context(context)?;
        mods.iter().try_for_each(Release::validate).with_context(context)?;
        Ok(Self::new(Source::Web(folder), mods))
    }

    /// Of the mods in a folder, such as the examples. Whatever else it holds is passed over.
    pub fn of_folder(folder: &Path) -> Self {
        let release = |entry: fs::DirEntry| {
            let manifest = ship::summarize(&entry.path()).ok()?.manifest;
            let file = entry.file_name().into_string().ok()?;
            Some(Release { file, picture: manifest.picture.clone(), ..Release::of(&manifest) })
        };
        let releases = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(release).collect();
        Self::new(Source::Disk(folder.into()), releases)
    }

    /// How many mods it has.
    pub fn len(&self) -> usize {
        self.mods.len()
    }

    pub fn is_empty(&self) -> bool {
        self.mods.is_empty()
    }

    /// The best first.
    pub fn versions(&self, id: &str) -> &[Release] {
        self.mods.get(id).map_or(&[], Vec::as_slice)
    }

    /// The best version of each mod, by id.
    pub fn latest(&self) -> impl Iterator<Item = &Release> {
        self.mods.values().map(|all| all.iter().find(|it| it.is_playable()).unwrap_or(&all[0]))
    }

    /// None if it has none, or that cannot be had.
    pub fn picture(&self, release: &Release) -> Option<Thumbnail> {
        match (&self.source, release.picture.as_ref()?) {
            (Source::Web(folder), name) => http::get(&folder.child(name), Thumbnail::MOST_BYTES).ok().map(Thumbnail),
            (Source::Disk(folder), _) => {
                Thumbnail::of(ship::summarize(&folder.join(&release.file)).ok()?.picture.ok()??).ok()
            }
        }
    }
}
