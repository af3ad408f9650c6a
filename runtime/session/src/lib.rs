//! Runs matches, with no window.
//!
//! Every command drives the one [`Runner`]. A [`LocalMatch`] adds a clock and a timeline to it, for the person at this
//! machine; a [`DedicatedServer`] runs it in real time for clients; and [`testing`] hands it to a mod's tests. A
//! [`RemoteMatch`] follows a server instead. Views see either kind of [`Session`] as a [`MatchFrame`].

mod clock;
pub mod debugging;
mod frame;
mod intervention;
mod live_checks;
mod local;
mod persistence;
mod processor_time;
mod reloader;
mod remote;
mod reports;
mod runner;
mod server;
mod session;
mod stored;
pub mod testing;
#[cfg(test)]
mod tests;
mod timeline;
mod warnings;

pub use clock::{Clock, FRAME, LONGEST_FRAME, TICK};
pub use frame::{MatchFrame, Pose, SharedFrame};
pub use intervention::Intervention;
pub use local::{LocalMatch, run_replay};
pub use persistence::Persistence;
pub use processor_time::processor_time;
pub use reloader::{Reload, Reloader};
pub use remote::{ConnectRequest, HeadlessReport, JoinStage, PendingConnection, RemoteMatch, play_headless};
pub use reports::{Log, Reports};
pub use runner::{Change, MatchSetup, Runner, default_map};
pub use server::{DedicatedServer, ListenServer, ScreenCheck, ServerCommand, ServerEvent, TickStats, number_in};
pub use session::Session;
pub use stored::{End as ReplayEnd, Kind as StoredKind, LONGEST_LINE, Replay, Save, StoreFile};
pub use timeline::{Ending, Notice, Timeline};
pub use warnings::Warnings;
