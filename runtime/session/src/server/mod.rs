//! A server with its console and hot reload: in a process of its own, or on a thread of a player's.

mod console;
mod dedicated;
mod listen;
mod served_map;
mod tick_stats;

#[cfg(test)]
pub use self::console::COMMANDS;
pub use self::console::number_in;
pub use self::dedicated::{DedicatedServer, ScreenCheck, ServerCommand, ServerEvent, content_names};
pub use self::listen::ListenServer;
pub use self::tick_stats::TickStats;
