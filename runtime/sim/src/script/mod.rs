//! A Luau VM that is safe for strangers' scripts. The logic runs in one, and the screens in another.

mod arguments;
mod fault;
mod freeze;
mod meter;
mod modules;
mod plain;
mod sandbox;

pub use arguments::{Finite, Name, Vector, describe, options, refuse, take};
pub use fault::Fault;
pub use meter::{Watchdog, charge};
pub use plain::{props_table, to_data, to_data_leniently, value_to_lua};
pub(crate) use sandbox::spell;
pub use sandbox::{Realm, Sandbox};
