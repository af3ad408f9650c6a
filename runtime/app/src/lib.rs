//! The application layer and the views: window, input, screens and console.
//!
//! A [`Session`] is a match with its clock. A [`Game`] adds the human view of it, the Lua screens and hot reload, and
//! runs the same in a window ([`play`]) as without one ([`take_picture`]).

mod clock;
mod controls;
mod echo;
mod game;
mod gui;
mod keys;
mod mods;
mod notices;
mod online;
mod picture;
mod reloader;
mod screens;
mod session;
mod settings;
mod stored;
#[cfg(test)]
mod testing;
mod timeline;
mod tools;
mod view;
mod window;

pub use brushfire_audio::Output as SoundOutput;
pub use game::{Game, Launch, Message, Opening, Purpose, Reports};
pub use online::{Dedicated, Order, Pace, Visit, play_headless};
pub use picture::{Framing, take_picture};
pub use reloader::{Reload, Reloader};
pub use screens::{API_DEFINITIONS as SCREENS_API_DEFINITIONS, Rehearsal, check_screens};
pub use session::{Plan, Session};
pub use settings::{Settings, SettingsFile};
pub use stored::{End as ReplayEnd, Kind as StoredKind, Replay, Save};
pub use timeline::{Ending, run_replay};
pub use tools::Instruction;
pub use window::play;
