//! Multiplayer: transport, replication and prediction. No GPU or window, and nothing of any game's rules.
//!
//! A [`Server`] runs the one true [`brushfire_sim::Sim`]. A [`Client`] keeps a replica of it in which its own player
//! is stepped ahead of the server, and everything else trails the server by a jitter buffer.

mod client;
pub mod fuzz;
pub mod limits;
mod password;
mod server;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use client::{Client, Column, Joining, Loaded, Meter, News, Progress, Shown};
pub use server::{Attendance, Hosting, Report, Server};
pub use transport::{Conditions, resolve};

/// Where a server listens, and where a client looks for one, unless they are told another.
const DEFAULT_PORT: u16 = 27_970;
