//! What one player sees and hears: the camera, models, effects, sound, view scripts and screens. It opens no window.
//!
//! A [`PlayerView`] holds all of that. It reads a match through a [`brushfire_session::MatchFrame`], and never changes it.

mod api_tables;
mod behaviours;
mod controls;
mod fonts;
mod gui;
mod headless;
mod mod_browser;
mod mods;
mod player_view;
mod reading;
mod save_list;
mod screens;
mod scripts;
mod server_list;
mod settings;
pub mod theme;
mod world;

pub use behaviours::API_DEFINITIONS as VIEW_API_DEFINITIONS;
pub use controls::{Controls, FREE_CAMERA, FULLSCREEN, THIRD_PERSON, TOOL_ACTIONS, key_matches, menu_key};
pub use fonts::{ModFonts, font_problems};
pub use headless::HeadlessViews;
pub use mods::{ModChange, Mods};
pub use player_view::PlayerView;
pub use save_list::{SaveList, picture_path};
pub use screens::{API_DEFINITIONS as SCREENS_API_DEFINITIONS, MOST_REQUESTS};
pub use screens::{Connection, InputEvent, ModRequest, Request, ScreenContext, Screens};
pub use scripts::{LoadedScripts, Scripts, check_screens, screen_errors, subscriptions};
pub use server_list::ServerList;
pub use settings::{SettingChange, Settings};
pub use world::{Preload, Previewer, Subject, Viewpoint};
