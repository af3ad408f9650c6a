//! Writes what was changed in the running game back to the files that it came from.

mod definition;
mod draft;
mod history;
mod level;
mod map_file;
mod property;
mod revision;
mod site;
mod splice;
#[cfg(test)]
mod tests;

pub use self::definition::{PropertyEdit, write_back};
pub use self::history::History;
pub use self::level::{LevelEditor, NewValue};
pub use self::revision::Revision;
use crate::{Library, Mod, Origin};

impl Library {
    /// The mods that the user is working on: the folders named with `--mod`, or else `base` if it is a checkout.
    pub fn own_mods(&self) -> Vec<&Mod> {
        let folders = |origin| {
            self.mods.iter().filter(|each| each.origin == origin && each.folder().is_some()).collect::<Vec<_>>()
        };
        Some(folders(Origin::Requested)).filter(|own| !own.is_empty()).unwrap_or_else(|| folders(Origin::Base))
    }

    /// Where an edit goes that has no file of the user's yet.
    fn last_own_mod(&self) -> Result<&Mod, String> {
        let advice = "no mod of yours is in play to save this in; start one with `brushfire new`, and play with --mod";
        self.own_mods().pop().ok_or_else(|| advice.into())
    }
}
