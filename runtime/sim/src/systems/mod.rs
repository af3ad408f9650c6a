//! What the engine does to a world: the tick, and filling it with actors. Each calls hooks through the host.

pub mod autopilot;
mod crowd;
pub mod dormancy;
pub mod entities;
mod gates;
mod migration;
pub mod motion;
pub mod navigation;
pub mod placement;
pub mod players;
mod pursuit;
pub mod spawning;
pub mod tick;
pub mod timers;
mod triggers;
