//! Facts about Lua scripts that their syntax alone gives.

mod outline;
mod scopes;
mod syntax;

pub use outline::{LazyOutline, OuterWrite, Outline};
