//! The application: the window, its devices, and the player's settings.
//!
//! A [`Game`] ties a session, a player's view and the modder's tools together. It runs the same in a window ([`play`])
//! as without one ([`take_picture`]).

mod echo;
mod frame_clock;
mod game;
mod gamepad;
mod held;
mod keys;
mod launcher;
mod mod_loading;
mod mouse;
mod notices;
mod open_window;
mod pacing;
mod picture;
mod preferences;
mod questions;
mod settings_file;
#[cfg(test)]
mod tests;
mod window;

pub use game::Game;
pub use launcher::{Launch, Opening, Purpose};
pub use picture::{FrameCosts, Framing, Picture, take_picture};
pub use settings_file::SettingsFile;
pub use window::play;
