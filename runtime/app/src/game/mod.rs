//! The whole application but for its window. The other files here each handle one source of things to do.

mod console;
mod frame;
mod input;
mod loading;
mod mods;
mod online;
mod past;
mod requests;
mod saves;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use brushfire_audio::Audio;
use brushfire_content::Files;
use brushfire_devtools::DevTools;
use brushfire_render::{RenderError, RenderSettings, Renderer};
use brushfire_session::debugging::WhileHeld;
use brushfire_session::{LocalMatch, MatchFrame, RemoteMatch, Reports, Session};
use brushfire_sim::{ActorId, Data};
use brushfire_view::{LoadedScripts, Mods, PlayerView, Request, ServerList};

use crate::frame_clock::FrameClock;
use crate::launcher::{Launch, Launcher, Purpose, Title};
use crate::mod_loading::{LoadedMods, Loading};
use crate::preferences::Preferences;
use crate::questions::Questions;

pub struct Game {
    /// None while the player's own mods have not loaded.
    pub session: Option<Session<Option<LoadedScripts>>>,
    pub view: PlayerView,
    pub tools: DevTools,
    pub reports: Reports,
    pub(crate) preferences: Preferences,
    pub(crate) questions: Questions,
    /// The system has said that another window has the keyboard, which it never does without a window manager.
    pub(crate) unfocused: bool,
    launcher: Launcher,
    mods: Mods,
    servers: ServerList,
    saves: saves::Saves,
    /// From screens, waiting for the next frame.
    requests: Vec<Request>,
    /// From screens, waiting for the next tick.
    orders: Vec<(String, Data)>,
    clock: FrameClock,
    /// Escape let the pointer go, because no screen answered it.
    pointer_freed: bool,
    pub(crate) quitting: bool,
    /// The person at this machine, for the picture that is drawn while a debugger holds the game.
    player: Rc<Cell<Option<ActorId>>>,
    _held_view: WhileHeld,
}

impl Game {
    /// Mods with errors do not stop a game that can reload: it shows the errors, and loads once they are fixed.
    pub(crate) fn new(
        loading: Loading,
        open_renderer: impl FnOnce(Arc<Files>, RenderSettings) -> Result<Renderer, RenderError>,
    ) -> Result<Self> {
        let (Launch { setup, mut match_setup, has_usual_bots, purpose, terminal }, loaded) = loading.finish()?;
        let LoadedMods { reloader, library, built } = loaded;
        let home = setup.home.clone().context("a game needs a folder for its settings and mods")?;
        let title = if matches!(purpose, Purpose::Title(_)) { Title::Showing } else { Title::Never };
        let (sound, opening, joining) = match purpose {
            Purpose::Picture => (None, None, None),
            Purpose::Play(sound) | Purpose::Title(sound) => (Some(sound), None, None),
            Purpose::Open(sound, opening) => (Some(sound), Some(opening), None),
            Purpose::Join(sound, joining) => (Some(sound), None, Some(*joining)),
        };
        let must_join = joining.is_some();
        if has_usual_bots {
            match_setup.bots = library.game.bots.into();
        }
        let (mut reports, mut preferences, mut audio) = (Reports::new(terminal), Preferences::default(), None);
        if let Some(sound) = sound {
            preferences = Preferences::open(home.settings(), &mut reports);
            audio = Some(Audio::open(sound, library.files.clone())?);
        }
        let renderer = open_renderer(library.files.clone(), preferences.settings.for_renderer())?;
        let (mut view, player) = (PlayerView::new(library.clone(), renderer, audio)?, Rc::<Cell<_>>::default());
        let (servers, mut mods) = (ServerList::open(home.recent_servers()), Mods::new(home.clone(), library));
        mods.browser.examples_folder = mods::examples_folder(&setup.base);
        mods.standalone.clone_from(&setup.standalone);
        view.controls.lacks_tools = setup.standalone.as_ref().is_some_and(|game| !game.developer_keys);
        let saves = saves::Saves { list: brushfire_view::SaveList::new(home.saves()), unpictured: Vec::new() };
        let mut game = Self {
            saves,
            _held_view: crate::held::keep_drawing(view.renderer.clone(), home, player.clone()),
            player,
            session: None,
            view,
            tools: DevTools::default(),
            reports,
            preferences,
            questions: Questions::default(),
            unfocused: false,
            launcher: Launcher { setup, match_setup, opening, reloader, connection: None, must_join, title },
            mods,
            servers,
            requests: Vec::new(),
            orders: Vec::new(),
            clock: FrameClock::default(),
            pointer_freed: false,
            quitting: false,
        };
        built.map(|built| game.load_first(built)).transpose()?;
        joining.map(|joining| game.connect(joining, None)).transpose().map_err(|problem| anyhow!(problem))?;
        Ok(game)
    }

    pub fn is_loading(&self) -> bool {
        self.view.preload.is_holding() || self.joining_progress().is_some()
    }

    /// None while there is no match to show.
    pub fn frame(&self) -> Option<MatchFrame<'_>> {
        self.session.as_ref()?.frame()
    }

    pub(crate) fn local(&mut self) -> Option<&mut LocalMatch> {
        self.session.as_mut()?.local()
    }

    pub(crate) fn remote(&self) -> Option<&RemoteMatch<Option<LoadedScripts>>> {
        if let Some(Session::Remote(remote)) = &self.session { Some(remote) } else { None }
    }
}
