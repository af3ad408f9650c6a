//! From a mod's folder to a player's machine: packing, installing, and managing what is installed.

mod audit;
mod deferred_errors;
mod install;
mod pack;
mod summary;
#[cfg(test)]
mod tests;
mod transaction;

pub use audit::{borrowed_assets, case_mismatches, invalid_names, misplaced_files};
pub use install::{Installation, Installed, install, install_all, list, remove, set_enabled};
pub use pack::{Digest, Packed, pack};
pub use summary::{Summary, picture_problem, summarize};
pub use transaction::Transaction;

use crate::Diagnostic;

fn cannot(verb: &str, path: &std::path::Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(path.display(), format!("cannot {verb} this: {error}"))
}
