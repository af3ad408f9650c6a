//! `brushfire lsp`: a language server for the mod that holds each opened file.
//!
//! Each mod has a thread that examines it, with the editor's unsaved texts, whenever one of them or the disk changes.
//! Requests never wait for that. They read the one file that they are about, and look its names up in the last result.

mod analysis;
mod completion;
mod cursor;
mod diagnostics;
mod document;
pub mod fuzz;
mod hover;
mod navigation;
mod server;
mod sources;
mod workspace;

pub use server::serve_language;
