//! What the screens' hooks can read, and ask for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use brushfire_index::Address;
use brushfire_luau::refuse;
use brushfire_net::{Invite, Reach};
use brushfire_render::AssetCatalog;
use brushfire_session::{ConnectRequest, MatchFrame, MatchSetup};
use brushfire_sim::{ActorId, Data};
use egui::Vec2;
use mlua::Result;
use rustc_hash::FxHashMap;

use super::Canvas;
use super::stack::LayerStack;
use crate::world::WorldView;
use crate::{Controls, Mods, ServerList, Settings};

/// Requests of the application in one frame, and orders that wait for one tick.
pub const MOST_REQUESTS: usize = 64;

/// What a screen asks of the application.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Start(MatchSetup),
    /// Goes to the logic with the player's next command.
    Order(String, Data),
    Mods(ModRequest),
    Sound(Arc<str>, f32),
    Connect(ConnectRequest),
    FindServers,
    Copy(Invite),
    /// Under this name, or one like it that is free.
    Save(String),
    Load(PathBuf),
    Leave,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ModRequest {
    Enable(String, bool),
    Remove(String),
    Install(PathBuf),
    Download(Address),
    /// With no address, all of the player's indexes.
    ReadIndex(Option<Address>),
    ForgetIndex(Address),
    Fetch {
        id: String,
        source: String,
    },
    Update,
}

#[derive(Clone)]
pub struct Connection {
    /// For a host, the one that works on the local network.
    pub invite: Invite,
    /// Only a host has one.
    pub reach: Option<Reach>,
    pub round_trip: Duration,
}

/// All that screens can reach while their hooks run.
pub struct ScreenContext<'a> {
    pub frame: Option<MatchFrame<'a>>,
    pub settings: &'a mut Settings,
    pub controls: &'a Controls,
    pub mods: &'a Mods,
    /// None for a stranger's screens, which must not learn where else the player goes, or what indexes they use.
    pub servers: Option<&'a ServerList>,
    /// None for a stranger's too.
    pub saves: Option<&'a crate::SaveList>,
    pub connection: Option<Connection>,
    pub is_at_title: bool,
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
    /// The hook answers a key or a click.
    pub is_press: bool,
    /// Those that have been copied out of the logic. Many widgets ask for the same few.
    pub states: FxHashMap<(ActorId, Arc<str>), Option<Data>>,
}

impl HookContext<'_, '_> {
    /// For what only the player's own hand may set off.
    pub fn request_on_press(&mut self, request: Request) -> Result<()> {
        if self.is_press { self.request(request) } else { refuse("this works only in an `input` hook, for a press") }
    }

    pub fn request(&mut self, request: Request) -> Result<()> {
        brushfire_luau::debug::refuse_while_inspecting()?;
        if self.app.requests.len() >= MOST_REQUESTS {
            return refuse(format!("screens can make at most {MOST_REQUESTS} requests in a frame"));
        }
        self.app.requests.push(request);
        Ok(())
    }
}
