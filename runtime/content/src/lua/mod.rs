//! Facts about Lua scripts that need no VM.

mod api;
mod foreign;
mod lint;
mod outline;
mod scopes;
mod syntax;

pub use api::{Api, Entry, EntryKind};
pub use foreign::lacking_library;
pub use lint::{Environment, Findings, lint};
pub use outline::{LazyOutline, OuterWrite, Outline};
pub use syntax::SyntaxError;
pub(crate) use syntax::is_keyword;
