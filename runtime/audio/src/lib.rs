//! Plays the sounds that it is handed. Knows nothing of Lua or game rules.

mod acoustics;
mod cache;
mod decoder;
mod device;
#[cfg(test)]
mod format_tests;
mod mixer;
mod output;
mod spatial;
#[cfg(test)]
mod tests;
mod voice;

pub use acoustics::Acoustics;
pub use decoder::verify;
pub use mixer::{Audio, Loop, OneShot};
pub use output::{AudioOutput, OpenError};
pub use spatial::{Listener, Playback};
