//! The player's indexes, and which mod came from which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use brushfire_content::ship::Digest;
use brushfire_content::{Diagnostic, Home, JsonFile};
use serde::{Deserialize, Serialize};

use crate::Address;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origins {
    /// Each with the digests of the builds that were installed from it. A mod that is then replaced by hand has another
    /// digest, and so is no longer that index's to update.
    indexes: BTreeMap<Address, BTreeSet<String>>,
}

impl JsonFile for Origins {
    const FORMAT: u32 = 1;
}

impl Origins {
    pub fn load(home: &Home) -> Result<Self, Diagnostic> {
        Self::read(&home.indexes()).map(Option::unwrap_or_default)
    }

    /// Reads the file, edits it and writes it back, with no other thread in between.
    pub fn change<R>(home: &Home, edit: impl FnOnce(&mut Self) -> R) -> Result<R, Diagnostic> {
        static EDITING: Mutex<()> = Mutex::new(());
        let _editing = EDITING.lock();
        let mut origins = Self::load(home)?;
        let (before, result) = (origins.clone(), edit(&mut origins));
        if origins != before {
            origins.write(&home.indexes())?;
        }
        Ok(result)
    }

    pub fn indexes(&self) -> impl Iterator<Item = &Address> {
        self.indexes.keys()
    }

    pub fn remember(&mut self, index: &Address) {
        self.indexes.entry(index.as_index()).or_default();
    }

    /// Its mods stay, as if installed by hand. Says whether it was known.
    pub fn forget(&mut self, index: &Address) -> bool {
        self.indexes.remove(&index.as_index()).is_some()
    }

    pub fn of(&self, build: Digest) -> Option<&Address> {
        self.indexes.iter().find(|(_, builds)| builds.contains(&build.to_string())).map(|(index, _)| index)
    }

    pub(crate) fn set(&mut self, build: Digest, index: Option<&Address>) {
        self.indexes.values_mut().for_each(|builds| _ = builds.remove(&build.to_string()));
        index
            .into_iter()
            .for_each(|index| _ = self.indexes.entry(index.clone()).or_default().insert(build.to_string()));
    }
}
