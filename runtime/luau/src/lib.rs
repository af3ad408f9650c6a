//! A Luau VM that is safe for strangers' scripts. The logic runs in one, the screens in another, and the view scripts in a third.
//!
//! Every other crate forbids `unsafe`. Each use of it here says why it is sound, and none shows in the interface.

mod arguments;
mod copy;
mod data;
mod declare;
mod error;
mod fields;
mod function;
mod handle;
mod id;
pub mod limits;
mod maths;
pub mod memory;
mod memory_limit;
mod meter;
mod realm;
mod sandbox;
mod script_error;
mod standard;
mod table_layout;
mod tables;
mod transfer;

pub use arguments::{Finite, Name, Vector, insane, is_sane, short_text};
pub use arguments::{options, take, take_name, take_number, take_vector};
pub use copy::{Builder, Copier, Loss, spell, spell_line, to_data, to_data_leniently};
pub use data::Data;
pub use declare::{Declared, Validator, is_identifier, read_naming};
pub use error::{choose, describe, refuse, unknown};
pub use fields::{ActorFields, install_fields};
pub use function::{CallStyle, engine_function};
pub use id::ActorId;
pub use memory_limit::{as_engine, under_memory_limit};
pub use meter::{Watchdog, charge, metered, spend};
pub use realm::Realm;
pub use sandbox::{CallBatch, LoadProgress, RegistryRef, Sandbox, debug, label};
pub use script_error::ScriptError;
pub use table_layout::TableAddresses;
pub use tables::{is_untouched, shallow_copy};
pub use transfer::{OwnsVm, Transfer};
