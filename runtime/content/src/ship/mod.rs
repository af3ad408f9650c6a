//! From a mod's folder to a player's machine: packing, installing, and managing what is installed.

mod audit;
mod deferred_errors;
mod install;
mod pack;
#[cfg(test)]
mod tests;

pub use audit::{borrowed_assets, case_mismatches, invalid_names, misplaced_files};
pub use install::{Installation, Installed, install, list, remove, set_enabled};
pub use pack::{Digest, Packed, pack};

use crate::Diagnostic;

fn cannot(verb: &str, path: &std::path::Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(path.display(), format!("cannot {verb} this: {error}"))
}
