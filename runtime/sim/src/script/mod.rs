//! A Luau VM that is safe for strangers' scripts. The logic runs in one, and the screens in another.

mod arguments;
mod calls;
mod fault;
mod freeze;
mod meter;
mod modules;
mod parcel;
mod plain;
mod prefetch;
mod sandbox;

pub use arguments::{Finite, Name, Vector, describe, options, refuse, take};
pub(crate) use calls::Series;
pub use fault::Fault;
pub use meter::{Watchdog, charge, metered};
pub use parcel::Parcel;
pub use plain::{props_table, to_data, to_data_leniently, value_to_lua};
pub(crate) use prefetch::{TablePlace, prefetch};
pub use sandbox::{Realm, Sandbox};
pub(crate) use sandbox::{spell, spell_line};
