//! What the game is started with, and what it starts its matches from.

use std::path::PathBuf;

use brushfire_audio::AudioOutput;
use brushfire_content::{Message, Setup};
use brushfire_net::Joining;
use brushfire_session::{MatchSetup, PendingConnection, Reloader};
use brushfire_view::LoadedScripts;

/// What to start.
pub struct Launch {
    pub setup: Setup,
    /// With no map, a fitting one is picked.
    pub match_setup: MatchSetup,
    /// As many join as `<Game>` says, whatever the setup does.
    pub has_usual_bots: bool,
    pub purpose: Purpose,
    /// Where messages go.
    pub terminal: fn(Message),
}

pub enum Purpose {
    /// With hot reload, the player's settings, and sound sent there.
    Play(AudioOutput),
    /// The same, with the match waiting behind a title screen.
    Title(AudioOutput),
    /// The same, from a file. The match setup is not used.
    Open(AudioOutput, Opening),
    /// The same, on a server. The match setup is for when the player leaves it.
    Join(AudioOutput, Box<Joining>),
    /// With none of those, so that a picture is the same for everyone.
    Picture,
}

/// A file to start from.
#[derive(Clone)]
pub enum Opening {
    Save { path: PathBuf, needs_its_mods: bool },
    Replay(PathBuf),
}

pub struct Launcher {
    pub setup: Setup,
    /// The player's own last match. It starts once their mods load, unless there is a file to open.
    pub match_setup: MatchSetup,
    pub opening: Option<Opening>,
    pub reloader: Option<Reloader<Option<LoadedScripts>>>,
    pub connection: Option<PendingConnection>,
    /// The program was started to join a server, and that has not worked yet.
    pub must_join: bool,
    pub title: Title,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Title {
    Never,
    Showing,
    /// It comes back when the player leaves a server.
    Left,
}

impl Title {
    pub fn show(&mut self, is_showing: bool) {
        if *self != Self::Never {
            *self = if is_showing { Self::Showing } else { Self::Left };
        }
    }
}
