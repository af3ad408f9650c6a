//! What the screens' hooks can read, and ask for.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use brushfire_luau::refuse;
use brushfire_render::AssetCatalog;
use brushfire_session::{ConnectRequest, MatchFrame, MatchSetup};
use brushfire_sim::Data;
use egui::Vec2;
use mlua::Result;

use super::Canvas;
use super::stack::LayerStack;
use crate::world::WorldView;
use crate::{Controls, Mods, Settings};

/// Requests of the application in one frame, and orders that wait for one tick.
pub const MOST_REQUESTS: usize = 64;

/// What a screen asks of the application.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Start(MatchSetup),
    /// Goes to the logic with the player's next command.
    Order(String, Data),
    EnableMod(String, bool),
    RemoveMod(String),
    InstallMod(PathBuf),
    Sound(Arc<str>, f32),
    Connect(ConnectRequest),
    Leave,
    Quit,
}

#[derive(Clone, Copy)]
pub struct Connection {
    pub address: SocketAddr,
    pub is_host: bool,
    pub round_trip: Duration,
}

/// All that screens can reach while their hooks run.
pub struct ScreenContext<'a> {
    pub frame: Option<MatchFrame<'a>>,
    pub settings: &'a mut Settings,
    pub controls: &'a Controls,
    pub mods: &'a Mods,
    pub connection: Option<Connection>,
    pub assets: &'a AssetCatalog,
    pub canvas: &'a mut Canvas,
    pub world: &'a WorldView,
    /// Real seconds since the start.
    pub time: f64,
    pub frame_rate: f32,
    pub requests: &'a mut Vec<Request>,
}

/// A row or column of widgets, in canvas units.
pub struct Slot {
    pub name: Arc<str>,
    pub at: Vec2,
    /// The point of each widget that is put on the line, as shares of its size.
    pub anchor: Vec2,
    /// A unit step along the row or column.
    pub direction: Vec2,
    pub gap: f32,
}

pub struct HookContext<'a, 'b> {
    pub app: &'a mut ScreenContext<'b>,
    pub stack: &'a LayerStack,
    /// Screens to show with that data, or to hide, once the running hooks return.
    pub changes: Vec<(usize, Option<Data>)>,
    /// Opened by the `draw` that is running.
    pub slots: Vec<Slot>,
}

impl HookContext<'_, '_> {
    pub fn request(&mut self, request: Request) -> Result<()> {
        brushfire_luau::debug::refuse_while_inspecting()?;
        if self.app.requests.len() >= MOST_REQUESTS {
            return refuse(format!("screens can make at most {MOST_REQUESTS} requests in a frame"));
        }
        self.app.requests.push(request);
        Ok(())
    }
}
