//! Facts about Lua scripts that need no VM.

mod api;
pub mod foreign;
mod outline;
pub mod syntax;

pub use api::{Api, ApiEntry, ApiEntryKind};
pub use foreign::unsupported_library;
pub use outline::{LazyOutline, OuterWrite, Outline};
pub use syntax::SyntaxError;
pub(crate) use syntax::is_keyword;
