//! What one player sees and hears: the camera, models, effects, sound and the Lua screens. It opens no window.
//!
//! A [`PlayerView`] holds all of that. It reads a match through a [`brushfire_session::MatchFrame`], and never changes it.

mod controls;
mod gui;
mod mods;
mod player_view;
mod screens;
mod settings;
pub mod theme;
mod world;

pub use controls::{Controls, FREE_CAMERA, FULLSCREEN, THIRD_PERSON, TOOL_ACTIONS, key_matches};
pub use mods::{ModChange, Mods};
pub use player_view::PlayerView;
pub use screens::{API_DEFINITIONS as SCREENS_API_DEFINITIONS, MOST_REQUESTS};
pub use screens::{Connection, HeadlessScreens, InputEvent, LoadedScreens, Request, ScreenContext, Screens};
pub use screens::{check_screens, screen_errors, screen_subscriptions};
pub use settings::{SettingChange, Settings};
pub use world::{Preload, Viewpoint};
