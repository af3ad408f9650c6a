//! Links Luau into whatever uses this crate, in place of the copy that mlua would build.

use link_cplusplus as _;

pub const VERSION: &str = env!("LUAU_VERSION");
