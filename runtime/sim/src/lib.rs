//! The logic layer: actors, the tick, events, the Lua host and snapshots. No GPU, window, clock or socket.
//!
//! A [`Program`] is the mods' definitions and code. A [`Sim`] runs one over a [`World`] of plain data, which a
//! [`Snapshot`] copies out. Views read the world, take its [`Event`]s and send [`Command`]s.
//!
//! Each layer uses only those before it: `catalog`, `world`, `host`, `systems`, `persistence`, `api`, `sim`, `replication`.

mod api;
mod catalog;
mod command;
mod component;
mod console;
mod definition_checks;
pub mod entity_keys;
mod event;
mod hash;
mod hit_table;
mod host;
mod inspection;
pub mod journal;
mod lag_compensation;
pub mod limits;
pub mod natives;
mod orientation;
mod persistence;
mod program;
mod properties;
mod replication;
mod requests;
mod salvage;
mod settings;
mod sim;
pub mod snapshot;
mod systems;
mod time_travel;
pub mod view_behaviours;
pub mod world;

#[cfg(test)]
mod tests;

pub use brushfire_luau::{ActorId, Data};

pub use api::{read_color, read_effect, save_name};
pub use catalog::{Anchor, Archetype, Catalog, SpawnArgs, commands};
pub use command::{Actions, Command, Input, Nudges};
pub use component::Component;
pub use console::Members;
pub use event::{Cause, Effect, Event, Sound, Tone};
pub use host::{Audience, Cost, TraceRecord};
pub use inspection::{Place, Watch};
pub use orientation::{angles_of, angles_of_rotation, rotation};
pub use program::{Build, HookNames, Program, StandbyVm};
pub use properties::props_table;
pub use replication::{ClientBot, Detail, Kinematics, Relation, ReplicatedActor};
pub use requests::{Requests, Transition};
pub use settings::MatchSettings;
pub use sim::Sim;
pub use snapshot::Snapshot;
pub use systems::placement::Placed;
use world::Query;
pub use world::{Actor, Animation, Attachment, Camera, Level, LiveActor, PlayerController, World};

/// The Lua API of the logic, as Luau definitions with a description on each entry.
pub const API_DEFINITIONS: &str = include_str!("../api.d.luau");

/// The length of a tick in microseconds, the unit that timers count in.
pub const TICK_MICROS: u64 = 8_000;
pub const TICK_SECONDS: f64 = TICK_MICROS as f64 / 1e6;
