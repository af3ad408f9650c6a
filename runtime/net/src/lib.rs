//! Multiplayer: transport, replication and prediction. No GPU or window, and nothing of any game's rules.
//!
//! A [`Server`] serves a [`brushfire_sim::Sim`] that its caller runs. A [`Client`] keeps a replica, in which its player
//! is stepped ahead of the server, and everything else trails the server by a jitter buffer. Both are given the time.

mod client;
pub mod fuzz;
pub mod limits;
mod password;
mod rate_limiter;
mod server;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use client::{Client, ClientEvent, ClientFrame, Joining, Loaded, NetStats, Progress, SnapshotSample};
pub use server::{Announcer, ClientInfo, Hosting, Server};
pub use transport::{Conditions, resolve};
