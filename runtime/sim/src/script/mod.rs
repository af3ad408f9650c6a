//! A Luau VM that is safe for strangers' scripts. The logic runs in one, and the screens in another.

mod arguments;
mod calls;
mod fault;
mod freeze;
mod handle;
mod meter;
mod modules;
mod parcel;
mod plain;
mod prefetch;
mod properties;
mod sandbox;
mod standard;

pub use arguments::{Finite, Name, Vector, describe, options, refuse, take};
pub(crate) use arguments::{NOT_UTF8, short_text, take_name, take_number, take_vector};
pub(crate) use calls::Series;
pub use fault::Fault;
pub(crate) use handle::HANDLE_TAG;
pub(crate) use meter::spend;
pub use meter::{Watchdog, charge, metered};
pub use parcel::Parcel;
pub(crate) use plain::{Builder, Copier, Loss};
pub use plain::{to_data, to_data_leniently};
pub(crate) use prefetch::{TablePlace, prefetch};
pub use properties::props_table;
pub use sandbox::{Realm, Sandbox};
pub(crate) use sandbox::{spell, spell_line};
