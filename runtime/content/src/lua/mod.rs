//! Facts about Lua scripts that need no VM.

mod api;
mod lint;
mod outline;
mod scopes;
mod syntax;

pub use api::{Api, Entry, EntryKind};
pub use lint::{Environment, Findings, lint, syntax_error_column};
pub use outline::{LazyOutline, OuterWrite, Outline};
