//! The whole application but for its window: a match, the human view of it, the screens, and hot reload.

mod dialling;
mod hosting;
mod input;
mod loading;
mod net_tooling;
mod online;
#[cfg(test)]
mod online_tests;
mod question;
mod reports;
mod requests;
#[cfg(test)]
mod tests;
mod tooling;
#[cfg(test)]
mod trust_tests;
mod visit;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use brushfire_audio::{Audio, Output};
use brushfire_content::{Files, Library, Scanner, Setup};
use brushfire_net::Joining;
use brushfire_render::{RenderError, Renderer, Stats};
use brushfire_sim::{Built, Command, Data, Event, Program};
use glam::{Vec2, Vec3};

use self::dialling::Dialling;
pub use self::online::Errand;
use self::online::Online;
use self::question::Questions;
#[cfg(test)]
pub use self::question::SETTLING;
pub use self::reports::{Message, Reports};
use self::visit::Visit;
use crate::Reloader;
use crate::clock::LONGEST_FRAME;
use crate::controls::Controls;
use crate::gui::Gui;
use crate::mods::Mods;
use crate::notices;
use crate::screens::{Canvas, Connection, Desk, Request, Screens, Unstarted};
use crate::session::{Plan, Session};
use crate::settings::{Settings, SettingsFile};
use crate::tools::Tools;
use crate::view::{Aim, Preload, View, Viewpoint};

/// Seconds between writes of settings that keep changing, as under a dragged slider.
const SAVING_INTERVAL: f64 = 1.0;

/// What to start.
pub struct Launch {
    pub setup: Setup,
    /// With no map, a fitting one is picked.
    pub plan: Plan,
    pub purpose: Purpose,
    /// Where messages go.
    pub terminal: fn(Message),
}

pub enum Purpose {
    /// With hot reload, the player's settings, and sound sent there.
    Play(Output),
    /// The same, from a file. The plan is not used.
    Open(Output, Opening),
    /// The same, on a server. The plan is for when the player leaves it.
    Join(Output, Box<Joining>),
    /// With none of those, so that a picture is the same for everyone.
    Picture,
}

/// A file to start from.
#[derive(Clone)]
pub enum Opening {
    Save { path: PathBuf, needs_its_mods: bool },
    Replay(PathBuf),
}

enum FirstMatch {
    Own(Built),
    Server(Box<Joining>),
}

pub struct Game {
    /// None until the mods have loaded once.
    pub session: Option<Session>,
    pub view: View,
    pub viewpoint: Viewpoint,
    pub controls: Controls,
    pub settings: Settings,
    pub renderer: Renderer,
    pub gui: Gui,
    pub reports: Reports,
    pub tools: Tools,
    /// The system has said that another window has the keyboard, which it never does without a window manager.
    pub unfocused: bool,
    /// Of the last frame drawn.
    pub stats: Stats,
    /// The mods that are running, or else those that failed to.
    library: Arc<Library>,
    setup: Setup,
    online: Option<Online>,
    dialling: Option<Dialling>,
    /// Present while the screens are a stranger's.
    visit: Option<Visit>,
    questions: Questions,
    /// The match to start once the mods load, unless there is a file to open.
    plan: Plan,
    opening: Option<Opening>,
    screens: Screens,
    canvas: Canvas,
    mods: Mods,
    audio: Option<Audio>,
    reloader: Option<Reloader<Option<Unstarted>>>,
    settings_file: Option<SettingsFile>,
    preload: Preload,
    requests: Vec<Request>,
    /// From screens, waiting for the next tick.
    orders: Vec<(String, Data)>,
    /// Real seconds since the start.
    time: f64,
    frame_rate: FrameRate,
    /// Escape let the pointer go, because no screen answered it.
    pointer_freed: bool,
    quitting: bool,
}

#[derive(Default)]
struct FrameRate {
    shown: f32,
    frames: u32,
    elapsed: Duration,
}

impl FrameRate {
    fn count(&mut self, frame: Duration) {
        (self.frames, self.elapsed) = (self.frames + 1, self.elapsed + frame);
        let rate = self.frames as f32 / self.elapsed.as_secs_f32().max(1e-6);
        if self.elapsed >= Duration::from_millis(500) {
            *self = Self { shown: rate, ..Self::default() };
        }
    }
}

impl Game {
    /// Mods with errors do not stop a game that can reload: it shows the errors, and loads once they are fixed.
    pub fn new(
        launch: Launch,
        open_renderer: impl FnOnce(Arc<Files>, brushfire_render::Settings) -> Result<Renderer, RenderError>,
    ) -> Result<Self> {
        let Launch { setup, plan, purpose, terminal } = launch;
        let home = setup.home.clone().context("a game needs a folder for its settings and mods")?;
        let mut reports = Reports::new(terminal);
        let (mut settings, mut settings_file, mut reloader, mut audio) = (Settings::default(), None, None, None);
        let opening = if let Purpose::Open(_, opening) = &purpose { Some(opening.clone()) } else { None };
        let (library, first) = match purpose {
            Purpose::Picture => {
                let built = Program::build_around(Scanner::new(setup.clone()).scan_at_once(), |_| true);
                (built.library.clone(), FirstMatch::Own(built))
            }
            Purpose::Play(_) | Purpose::Open(..) => {
                let (started, built) = Reloader::start(setup.clone(), loading::screens_for)?;
                reloader = Some(started);
                (built.library.clone(), FirstMatch::Own(built))
            }
            Purpose::Join(_, ref joining) => {
                let (started, library) = Reloader::start_unbuilt(setup.clone(), loading::screens_for)?;
                reloader = Some(started);
                (library, FirstMatch::Server(joining.clone()))
            }
        };
        if let Purpose::Play(output) | Purpose::Open(output, _) | Purpose::Join(output, _) = purpose {
            let (file, saved, warning) = SettingsFile::open(home.settings());
            reports.diagnose(warning);
            (settings, settings_file) = (saved, Some(file));
            match Audio::open(output, library.files.clone()) {
                Ok(opened) => audio = Some(opened),
                Err(error @ brushfire_audio::OpenError::Capture(..)) => return Err(error.into()),
                Err(error) => reports.note(&format!("Playing without sound: {error}.")),
            }
        }
        let gui = Gui::default();
        let mut game = Self {
            session: None,
            view: View::new(library.files.clone()),
            viewpoint: Viewpoint::default(),
            controls: Controls::default(),
            renderer: open_renderer(library.files.clone(), settings.for_renderer())?,
            settings,
            canvas: Canvas::new(gui.context.clone()),
            gui,
            reports,
            tools: Tools::default(),
            unfocused: false,
            stats: Stats::default(),
            screens: loading::screens(&library)?,
            mods: Mods::new(home, library.clone()),
            library,
            setup,
            online: None,
            dialling: None,
            visit: None,
            questions: Questions::default(),
            plan,
            opening,
            audio,
            reloader,
            settings_file,
            preload: Preload::default(),
            requests: Vec::new(),
            orders: Vec::new(),
            time: 0.0,
            frame_rate: FrameRate::default(),
            pointer_freed: false,
            quitting: false,
        };
        match first {
            FirstMatch::Own(built) => game.load_first(built)?,
            FirstMatch::Server(joining) => game.connect(*joining, None).map_err(|problem| anyhow!(problem))?,
        }
        game.online.iter_mut().for_each(|online| online.is_vital = true);
        Ok(game)
    }

    pub fn wants_to_quit(&self) -> bool {
        self.quitting
    }

    pub fn is_loading(&self) -> bool {
        self.preload.is_holding() || self.awaited().is_some()
    }

    pub fn skip_preloading(&mut self) {
        self.preload = Preload::default();
    }

    /// Runs one frame, `elapsed` after the last, and gets its picture ready for [`Self::draw`].
    pub fn update(&mut self, elapsed: Duration, mut gui_input: egui::RawInput) -> Result<egui::PlatformOutput> {
        let last_save = (self.time / SAVING_INTERVAL).floor();
        self.time += elapsed.as_secs_f64();
        self.frame_rate.count(elapsed);
        if let Some((built, screens)) = self.reloader.as_ref().and_then(Reloader::poll) {
            match &self.online {
                // The server's mods are in play, but their map's lighting may have been baked.
                Some(online) => online.client.rebuild(),
                None => self.reload(built, screens)?,
            }
        }
        self.heed_server()?;
        self.serve_requests();
        self.watch_menus();
        self.apply_settings();
        if (self.time / SAVING_INTERVAL).floor() > last_save {
            self.save_settings();
        }

        let gui = self.gui.context.clone();
        self.tools.pace(&mut gui_input);
        gui.begin_pass(gui_input);
        if let Some((title, done)) = self.awaited() {
            notices::progress(&gui, &title, done);
            notices::remark(&gui, "Escape gives up.");
        } else if let Some(done) = self.preload.hold(&mut self.renderer, self.audio.as_mut(), self.online.is_some()) {
            let map = self.session.as_ref().and_then(|session| session.sim.world().settings().map.clone());
            notices::progress(&gui, map.as_deref().unwrap_or("Loading"), done);
        } else if self.session.is_some() {
            self.play(elapsed);
            self.canvas.begin();
            self.with_screens(Screens::draw);
            // Nothing of a script's may frame the question as another.
            if self.questions.showing().is_some() {
                self.canvas.clear();
            }
            self.canvas.end();
            self.run_tools(&gui, elapsed);
            self.online.iter().filter_map(Online::status).for_each(|status| notices::status(&gui, &status));
        } else if self.reports.errors().next().is_none() {
            notices::progress(&gui, "Loading your mods", 0.0);
        }
        self.collect_reports();
        self.show_notices(&gui);
        Ok(self.gui.end_pass())
    }

    pub fn draw(&mut self) -> Result<(), RenderError> {
        self.stats = self.renderer.draw(&self.view.scene, |overlay| self.gui.paint(overlay))?;
        self.preload.catch_up(&mut self.renderer, self.audio.as_mut());
        Ok(())
    }

    /// Advances the match, and has the view watch it.
    fn play(&mut self, elapsed: Duration) {
        let paused = self.online.is_none() && (self.screens.pauses() || self.questions.showing().is_some());
        let flying = matches!(self.viewpoint, Viewpoint::Free { .. });
        let seconds = elapsed.min(LONGEST_FRAME).as_secs_f32();
        if flying {
            self.viewpoint.fly(&self.controls.sample(&[]), Vec2::ZERO, seconds);
        }
        if self.online.is_some() {
            let events = self.follow_server(flying);
            self.hand_out(events);
        } else if !paused {
            self.advance(elapsed, flying);
            self.heed_timeline();
        }
        if let Some(session) = &self.session {
            if session.timeline.progress().is_some() {
                self.controls.forget_angles();
            }
            self.controls.follow(&session.sim.world(), session.player);
        }
        self.hand_out_events();

        let Some(session) = &self.session else { return };
        let angles = Vec3::new(self.controls.pitch, self.controls.yaw, 0.0);
        let aim = Aim { viewpoint: self.viewpoint, angles, fov: self.settings.fov as f32 };
        self.view.compose(session, &aim, &mut self.renderer);
        self.view.sound(session, self.audio.as_mut(), seconds, paused || session.clock.paused);
    }

    fn advance(&mut self, elapsed: Duration, is_idle: bool) {
        let Some(session) = &mut self.session else { return };
        let (player, is_steered) = (session.player, session.timeline.progress().is_some());
        session.advance(elapsed, |world| {
            if is_steered {
                self.controls.forget_angles();
            }
            Command { input: self.controls.steer(world, player, is_idle), orders: std::mem::take(&mut self.orders) }
        });
    }

    fn hand_out_events(&mut self) {
        let events = self.session.as_mut().map_or(Vec::new(), |session| session.sim.take_events());
        self.hand_out(events);
    }

    fn hand_out(&mut self, events: Vec<Event>) {
        for event in events {
            match &event {
                Event::Emitted { name, data } => self.with_screens(|screens, desk| screens.emit(desk, name, data)),
                Event::Printed(line) => self.reports.print(line),
                Event::MapRequested(_) if self.session.iter().any(|it| it.timeline.is_replaying()) => {}
                Event::MapRequested(map) => {
                    let mut plan = self.plan.clone();
                    plan.settings.map = Some(map.clone());
                    self.requests.push(Request::Start(plan));
                }
                _ => self.session.iter().for_each(|session| self.view.notice(session, &event)),
            }
        }
    }

    fn with_screens<R>(&mut self, work: impl FnOnce(&Screens, &mut Desk) -> R) -> R {
        let mut desk = Desk {
            session: self.session.as_ref(),
            settings: &mut self.settings,
            controls: &self.controls,
            mods: &self.mods,
            connection: self.online.as_ref().map(|online| Connection {
                address: online.own_server.as_ref().map_or(online.client.joining().address, |server| server.address),
                is_host: online.own_server.is_some(),
                round_trip: online.client.meter.round_trip,
            }),
            pictures: &mut |name| self.renderer.picture(name),
            canvas: &mut self.canvas,
            camera: self.view.scene.camera,
            first_person: self.view.is_first_person(),
            time: self.time,
            frame_rate: self.frame_rate.shown,
            requests: &mut self.requests,
        };
        work(&self.screens, &mut desk)
    }

    fn apply_settings(&mut self) {
        self.renderer.set_settings(self.settings.for_renderer());
        if let Some(audio) = &mut self.audio {
            audio.set_volume(self.settings.volume as f32, self.settings.music_volume as f32);
        }
        self.controls.rebind(self.library.mods.iter().flat_map(|it| &it.actions), &self.settings);
        if self.wants_pointer() {
            self.controls.release_all();
        }
    }

    pub(crate) fn collect_reports(&mut self) {
        let reports = &mut self.reports;
        reports.stand(self.renderer.take_diagnostics().into_iter().chain(self.view.take_warnings()));
        reports.stand(self.screens.take_errors());
        reports.set_shader_errors(&self.renderer.script_errors());
        self.screens.take_printed().iter().for_each(|line| reports.print(line));
        self.audio
            .iter_mut()
            .flat_map(Audio::take_warnings)
            .for_each(|warning| reports.note(&format!("warning: {warning}")));
        if let Some(session) = &mut self.session {
            reports.stand(session.sim.take_diagnostics());
        }
    }

    fn show_notices(&mut self, gui: &egui::Context) {
        let stranger = self.visit.as_ref().and(self.session.as_ref()).map(|session| match session.remote {
            Some(_) => "The server's mods have a fault, which only its owner can fix",
            None => "This fault is in the replay's mods, or in your own, which wait until it ends",
        });
        self.reports.show(gui, self.session.is_some(), stranger, self.time);
        self.show_question(gui);
    }
}
