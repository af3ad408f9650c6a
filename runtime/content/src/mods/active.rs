//! Tells a mod that the player took out of play from one that broke or went missing.

use std::fs;

use super::package::Location;
use super::{Library, Origin};
use crate::{Diagnostic, Home};

/// The mods that a match is running. Going on without one would lose its state, so only the player may decide that.
#[derive(Default)]
pub struct ActiveMods {
    mods: Vec<(String, Location, Origin)>,
    home: Option<Home>,
    /// How many mods had been uninstalled by then.
    removed: usize,
}

impl ActiveMods {
    pub fn of(library: &Library, home: Option<&Home>) -> Self {
        let mods = library.mods.iter().map(|it| (it.id.clone(), it.location.clone(), it.origin)).collect();
        Self { mods, home: home.cloned(), removed: count_removed(home) }
    }

    /// By its id, since an update may lie elsewhere.
    pub fn has(&self, id: &str) -> bool {
        self.mods.iter().any(|(known, ..)| known == id)
    }

    /// Why a match cannot go on with `library`. Empty if it can.
    pub fn reload_errors(&self, library: &Library) -> Vec<Diagnostic> {
        let mut reload_errors = Vec::new();
        for (id, location, origin) in &self.mods {
            let is_it = |it: &&super::LeftOut| it.id() == Some(id) || it.location.path() == location.path();
            let reasons = library.left_out.iter().filter(is_it).flat_map(|it| &it.diagnostics);
            let before = reload_errors.len();
            reload_errors.extend(reasons.filter(|it| it.is_error()).cloned());
            let is_taken_out = || {
                *origin == Origin::Installed
                    && (library.context.disabled.contains(id) || count_removed(self.home.as_ref()) > self.removed)
            };
            if reload_errors.len() == before && library.get(id).is_none() && !is_taken_out() {
                let message = format!(
                    "the mod `{id}` is no longer here, and runs on as it was; put it back, or start again without it"
                );
                reload_errors.push(Diagnostic::error(location, message));
            }
        }
        reload_errors
    }
}

fn count_removed(home: Option<&Home>) -> usize {
    home.and_then(|home| fs::read_dir(home.removed()).ok()).map_or(0, Iterator::count)
}
