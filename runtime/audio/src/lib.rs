//! Plays the sounds that it is handed. Knows nothing of Lua or game rules.

mod cache;
mod mixer;
mod output;
mod spatial;
#[cfg(test)]
mod tests;
mod voice;

pub use mixer::{Audio, Loop, Sound};
pub use output::{OpenError, Output};
pub use spatial::Listener;
