//! Finds a mod's mistakes without playing it: for `brushfire check`, for a game after each reload, and for editors.
//!
//! `lua` and `xml` read each file into [`Facts`]: the mistakes that are plain from that file alone, and a [`Reference`]
//! for each name in it. A [`Project`] holds those of all mods, and `rules` reports the names that nothing answers to.
//! All of it follows only what it is sure of, and says nothing about the rest.

mod environment;
mod examination;
mod facts;
mod live;
mod lua;
mod maps;
mod media;
mod models;
mod names;
mod project;
mod realms;
mod rules;
mod symbols;
#[cfg(test)]
mod tests;
mod xml;

pub use environment::Environment;
pub use examination::{Examination, Examiner};
pub use facts::{Facts, ModelScope, Reference, Role, Symbol, Usage};
pub use live::LiveChecker;
pub use maps::uncompiled_maps;
pub use project::Project;
pub use realms::{Realm, apis};
