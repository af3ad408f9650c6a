//! From a mod's folder to a player's machine: packing, installing, and managing what is installed.

mod audit;
mod install;
mod lenient;
mod pack;
#[cfg(test)]
mod tests;

pub use audit::{borrowed_assets, case_slips, misplaced_files, refused_names};
pub use install::{Installation, Installed, install, list, remove, set_enabled};
pub use pack::{Digest, Packed, pack};

use crate::Diagnostic;

fn cannot(verb: &str, path: &std::path::Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(path.display(), format!("cannot {verb} this: {error}"))
}
