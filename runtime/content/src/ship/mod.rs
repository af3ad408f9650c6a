//! From a mod's folder to a player's machine: packing, installing, and managing what is installed.

mod install;
mod pack;
mod portability;
#[cfg(test)]
mod tests;

pub use install::{Installation, Installed, install, list, remove, set_enabled};
pub use pack::{Digest, Packed, pack};
pub use portability::{borrowed_assets, case_slips, refused_names};

use crate::Diagnostic;

fn cannot(verb: &str, path: &std::path::Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(path.display(), format!("cannot {verb} this: {error}"))
}
