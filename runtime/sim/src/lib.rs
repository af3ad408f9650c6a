//! The logic layer: actors, the tick, events, the Lua host and snapshots. No GPU, window, clock or socket.
//!
//! A [`Program`] is the mods' definitions and code. A [`Sim`] runs one over a [`World`] of plain data, which a
//! [`Snapshot`] copies out. Views read the world, take its [`Event`]s and send [`Command`]s.

mod api;
mod catalog;
mod command;
mod data;
pub mod entity_keys;
mod event;
mod form;
mod host;
pub mod limits;
pub mod natives;
mod orientation;
mod portrait;
mod program;
pub mod script;
mod sim;
mod snapshot;
pub mod testing;
mod world;

#[cfg(test)]
mod tests;

pub use catalog::Catalog;
pub use command::{Actions, Command, Input, Nudges};
pub use data::Data;
pub use event::{Cause, Effect, Event, Sound};
pub use form::{Component, Form};
pub use host::{Cost, TraceRecord};
pub use orientation::{angles_of, angles_of_rotation, rotation};
pub use portrait::{Audience, Detail, Portrait, Whereabouts};
pub use program::{Built, Program};
pub use sim::{Match, Members, Sim};
pub use snapshot::{PlayerSnapshot, Snapshot};
pub use world::{Actor, ActorId, Animation, Attachment, Camera, Level, Live, Pilot, Query, World};

/// The Lua API of the logic, as Luau definitions with a description on each entry.
pub const API_DEFINITIONS: &str = include_str!("../api.d.luau");

/// The length of a tick in microseconds, the unit that timers count in.
pub const TICK_MICROS: u64 = 8_000;
pub const TICK_SECONDS: f64 = TICK_MICROS as f64 / 1e6;
