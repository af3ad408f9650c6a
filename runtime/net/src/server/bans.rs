//! Who may not join.

use std::collections::BTreeMap;
use std::path::PathBuf;

use brushfire_content::{Diagnostic, JsonFile};
use serde::{Deserialize, Serialize};

use crate::identity::Fingerprint;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bans {
    /// Each identity, with the name that it had.
    banned: BTreeMap<Fingerprint, String>,
    /// Without one, they last until the server stops.
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl JsonFile for Bans {
    const FORMAT: u32 = 1;
}

impl Bans {
    pub fn kept_at(file: PathBuf) -> Result<Self, Diagnostic> {
        Ok(Self { banned: Self::read(&file)?.unwrap_or_default().banned, file: Some(file) })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Fingerprint, &String)> {
        self.banned.iter()
    }

    pub fn has(&self, identity: Fingerprint) -> bool {
        self.banned.contains_key(&identity)
    }

    pub(super) fn add(&mut self, identity: Fingerprint, name: String) -> Result<(), Diagnostic> {
        self.change(|banned| _ = banned.insert(identity, name))
    }

    /// `who` is a name or an identity. Says whether anyone had it.
    pub fn lift(&mut self, who: &str) -> Result<bool, Diagnostic> {
        self.change(|banned| {
            banned
                .extract_if(.., |identity, name| name.eq_ignore_ascii_case(who) || who.parse() == Ok(*identity))
                .count()
                > 0
        })
    }

    /// Reads the file again first, since another server on this computer may have added to it.
    fn change<R>(&mut self, edit: impl FnOnce(&mut BTreeMap<Fingerprint, String>) -> R) -> Result<R, Diagnostic> {
        if let Some(file) = self.file.clone() {
            *self = Self::kept_at(file)?;
        }
        let result = edit(&mut self.banned);
        self.file.iter().try_for_each(|file| self.write(file)).map(|()| result)
    }
}
