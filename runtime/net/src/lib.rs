//! Multiplayer: transport, replication and prediction. No GPU or window, and nothing of any game's rules.
//!
//! A [`Server`] serves a [`brushfire_sim::Sim`] that its caller runs. A [`Client`] keeps a replica, in which its player
//! is stepped ahead of the server, and everything else trails the server by a jitter buffer. Both are given the time.

mod client;
mod discovery;
pub mod fuzz;
mod identity;
mod invite;
pub mod limits;
mod password;
mod port_mapping;
mod rate_limiter;
mod server;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use client::{Client, ClientEvent, ClientFrame, Joining, Loaded, NetStats, Progress, SnapshotSample};
pub use discovery::{Discovery, Listing, NearbyGame};
pub use identity::{Fingerprint, SecretKey};
pub use invite::Invite;
pub use server::{Announcer, Bans, ClientInfo, Hosting, Port, Reach, Server};
pub use transport::{Conditions, resolve};
