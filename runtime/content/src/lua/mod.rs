//! Facts about Lua scripts that need no VM.

mod api;
mod cache;
mod lint;
mod outline;
mod scopes;
mod syntax;

pub use api::{Api, Entry, EntryKind};
pub(crate) use cache::OutlineCache;
pub use lint::{Environment, Findings, lint, syntax_error_column};
pub use outline::{LazyOutline, OuterWrite, Outline};
