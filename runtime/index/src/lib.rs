//! Indexes of mods: folders of packs on any static web host. Brushfire runs no service of its own.
//!
//! [`publish`] writes one. An [`Index`] reads one, a [`Planner`] picks the versions that work together, and a [`Plan`]
//! downloads and installs all of them or none.

mod address;
mod http;
mod index;
mod origins;
mod picture;
mod plan;
mod planner;
mod release;
mod resolve;
mod site;
#[cfg(test)]
mod tests;

pub use address::Address;
pub use index::{Index, Source};
pub use origins::Origins;
pub use picture::Thumbnail;
pub use plan::{Plan, Progress, Step, size_in_words};
pub use planner::Planner;
pub use release::Release;
pub use site::{Site, publish};

/// One `index.json`.
const INDEX_BYTES: u64 = 16 << 20;
/// One packed mod. It is what a mod may hold once unpacked.
const PACK_BYTES: u64 = brushfire_content::limits::MOD_BYTES;

/// The problems of a mod's files, as one error.
fn unusable(problems: Vec<brushfire_content::Diagnostic>) -> anyhow::Error {
    anyhow::anyhow!(Vec::from_iter(problems.iter().map(ToString::to_string)).join("\n"))
}
