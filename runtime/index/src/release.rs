//! One version of a mod, as `index.json` lists it.

use std::fmt;

use anyhow::{Result, anyhow, ensure};
use brushfire_content::{API_VERSION, BASE, Manifest, Requirement, is_in_range, mod_id, quoted};
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

use crate::PACK_BYTES;

/// Its text is a stranger's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Release {
    pub id: String,
    pub version: Version,
    pub name: String,
    pub api: u32,
    pub author: String,
    pub description: String,
    pub license: String,
    pub homepage: Option<String>,
    pub requires: Vec<Dependency>,
    pub conflicts: Vec<Dependency>,
    /// The name of the pack, in the index's folder.
    pub file: String,
    pub size: u64,
    pub sha256: String,
    /// The name of a JPEG file in that folder.
    pub picture: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub id: String,
    /// None accepts every version.
    pub version: Option<VersionReq>,
    pub optional: bool,
}

impl Dependency {
    pub fn on(id: &str) -> Self {
        Self { id: id.into(), version: None, optional: false }
    }

    pub fn on_exactly(release: &Release) -> Self {
        Self { version: format!("={}", release.version).parse().ok(), ..Self::on(&release.id) }
    }

    pub fn accepts(&self, version: &Version) -> bool {
        self.version.as_ref().is_none_or(|range| is_in_range(version, range))
    }
}

impl fmt::Display for Dependency {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", self.id)?;
        self.version.iter().try_for_each(|range| write!(out, " {range}"))
    }
}

impl Release {
    /// With no file yet.
    pub fn of(manifest: &Manifest) -> Self {
        let Manifest { id, name, version, api, author, description, license, homepage, requires, conflicts, .. } =
            manifest.clone();
        let [requires, conflicts] = [requires, conflicts].map(|list| {
            let dependency =
                |Requirement { id, versions, optional, .. }| Dependency { id, version: versions, optional };
            list.into_iter().map(dependency).collect()
        });
        let (file, size, sha256, picture) = Default::default();
        Self {
            id,
            version,
            name,
            api,
            author,
            description,
            license,
            homepage,
            requires,
            conflicts,
            file,
            size,
            sha256,
            picture,
        }
    }

    /// Whether this Brushfire can run it.
    pub fn is_playable(&self) -> bool {
        self.api <= API_VERSION
    }

    /// The newer comes later, and a test build before every finished one.
    pub(crate) fn rank(&self) -> (bool, &Version) {
        (self.version.pre.is_empty(), &self.version)
    }

    /// Whether each word is in its id, name, author or description.
    pub fn mentions(&self, words: &[String]) -> bool {
        let text = [&*self.id, &self.name, &self.author, &self.description].join(" ").to_lowercase();
        words.iter().all(|word| text.contains(&word.to_lowercase()))
    }

    /// Whether a pack with this manifest is what was promised, in all that choosing it rested on.
    pub(crate) fn describes(&self, manifest: &Manifest) -> bool {
        let real = Self::of(manifest);
        (&self.id, &self.version, &self.requires, &self.conflicts)
            == (&real.id, &real.version, &real.requires, &real.conflicts)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for id in self.requires.iter().chain(&self.conflicts).map(|it| &it.id).chain([&self.id]) {
            ensure!(mod_id(id).map_err(|why| anyhow!(why))? == *id, "the id `{id}` is not in lower case");
        }
        ensure!(self.id != BASE, "`{BASE}` is part of Brushfire, and cannot be installed");
        for name in self.picture.iter().chain([&self.file]) {
            let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\']);
            ensure!(is_plain, "{self} has {}, which is not the name of a file beside the index", quoted(name));
        }
        ensure!(self.size <= PACK_BYTES, "{self} has {} bytes, and the limit is {PACK_BYTES}", self.size);
        Ok(())
    }
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` {:.64}", self.id, self.version.to_string())
    }
}
