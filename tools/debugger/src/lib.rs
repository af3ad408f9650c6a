//! The debugger, in two halves that speak the Debug Adapter Protocol to each other over loopback.
//!
//! The [`adapter`] is what an editor starts. It launches a game or finds one, keeps the breakpoints, and passes the rest
//! on. Inside the game, [`game`] stops its scripts, shows their values and goes back in time.

pub mod adapter;
mod discovery;
pub mod fuzz;
pub mod game;
mod protocol;
mod settings;
