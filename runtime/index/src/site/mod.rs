//! Turns a folder of packs into a site.

mod page;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use brushfire_content::ship::{self, Summary};
use brushfire_content::{BASE, is_archive, versioned_json, write_atomically};

use crate::index::IndexFile;
use crate::plan::measure;
use crate::release::Dependency;
use crate::resolve::{Goal, Present, resolve};
use crate::{Address, INDEX_BYTES, Index, Release, Source, Thumbnail, unusable};

pub struct Site {
    pub releases: Vec<Release>,
    /// Why some cannot be installed from it alone.
    pub warnings: Vec<String>,
}

/// Writes `index.json`, `index.html` and the pictures into `folder`, unless one of its packs cannot be used.
///
/// Without an `address`, the page finds out its own once it is open. `base` is the stock game, which every player has.
pub fn publish(folder: &Path, title: &str, address: Option<&Address>, base: &Release) -> Result<Site> {
    let (mut releases, mut files) = (BTreeMap::new(), Vec::new());
    for path in packs_in(folder)? {
        let (release, picture) = describe(&path).with_context(|| format!("cannot list {}", path.display()))?;
        files.extend(release.picture.clone().zip(picture.map(|it| it.0)));
        if let Some(twin) = releases.insert((release.id.clone(), release.version.clone()), release) {
            bail!("{} and {} are both {twin}; remove one, or give it another version", twin.file, path.display());
        }
    }
    let releases = Vec::from_iter(releases.into_values());
    let index = Index::new(Source::Disk(folder.into()), releases.clone());
    let list = versioned_json(&IndexFile { mods: releases.clone() });
    ensure!(list.len() as u64 <= INDEX_BYTES, "the index would pass its limit of {INDEX_BYTES} bytes");
    files.push(("index.html".into(), page::render(&index, title, address).into_bytes()));
    files.push(("index.json".into(), list.into_bytes()));
    for (name, bytes) in files {
        write_atomically(&folder.join(&name), &bytes).with_context(|| format!("cannot write {name}"))?;
    }
    let present = [Present { release: base, enabled: true, origin: None }];
    let warning = |release: &Release| {
        let need = Dependency::on_exactly(release);
        resolve(&present, vec![Goal { need, asker: None, index: Some(&index) }]).err().map(|why| why.to_string())
    };
    Ok(Site { warnings: index.latest().filter_map(warning).collect(), releases })
}

fn packs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot open the folder {}", folder.display()))?;
    let is_pack = |name: &str| is_archive(name) && !name.starts_with('.');
    let entries = entries.flatten().filter(|it| is_pack(&it.file_name().to_string_lossy()));
    let mut packs = Vec::from_iter(entries.map(|it| it.path()));
    ensure!(!packs.is_empty(), "{} holds no .pk3 or .zip; `brushfire pack MOD -o FILE` writes one", folder.display());
    packs.sort();
    Ok(packs)
}

fn describe(path: &Path) -> Result<(Release, Option<Thumbnail>)> {
    let Summary { manifest, picture, .. } = ship::summarize(path).map_err(unusable)?;
    ensure!(manifest.id != BASE, "`{BASE}` is part of Brushfire, and cannot be installed");
    let file = path.file_name().and_then(|name| name.to_str()).context("its name is not Unicode")?.to_owned();
    let ((size, sha256), thumbnail) = (measure(path)?, picture?.map(Thumbnail::of).transpose()?);
    let picture = thumbnail.as_ref().map(|_| format!("{file}.jpg"));
    let release = Release { file, size, sha256, picture, ..Release::of(&manifest) };
    release.validate().map(|()| (release, thumbnail))
}
