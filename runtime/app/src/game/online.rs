//! Playing on a server: connecting, taking on its mods, following its match, and coming back.

use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use brushfire_content::{Diagnostic, printable};
use brushfire_net::{Client, Joining, Loaded, News, Progress};
use brushfire_sim::{Event, Sim};

use super::dialling::Dialling;
use super::hosting::OwnServer;
use super::{Game, loading};
use crate::online::{ENTERING, ProgressLog, introduced};
use crate::screens::Unstarted;
use crate::session::{Plan, Remote, Session};
use crate::view::{Preload, Viewpoint};

/// A use of the network. One that a script asks for waits for the player's own yes.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    Join {
        address: String,
        password: Option<String>,
    },
    /// With no address, it listens on the usual one.
    Host {
        plan: Plan,
        address: Option<String>,
        password: Option<String>,
        most_players: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    AwaitingWorld,
    Preloading,
    Entering(Instant),
    Playing,
}

pub struct Online {
    /// Before the client, so that the others hear that the server has stopped, not that its owner has left.
    pub own_server: Option<OwnServer>,
    pub client: Client<Option<Unstarted>>,
    stage: Stage,
    log: ProgressLog,
    /// It is what the program was started for, and has not worked yet.
    pub is_vital: bool,
}

impl Online {
    /// The title and the share of a progress bar.
    fn progress(&self) -> (String, f32) {
        match self.client.progress() {
            Some(progress @ Progress::Downloading { done, total }) => {
                (progress.to_string(), done as f32 / total.max(1) as f32)
            }
            Some(progress) => (progress.to_string(), 0.0),
            None => ("Joining".into(), 1.0),
        }
    }

    /// Why a match that is on screen stands still.
    pub fn status(&self) -> Option<String> {
        self.client.progress().filter(|it| matches!(it, Progress::Waiting(_))).map(|it| it.to_string())
    }
}

impl Game {
    pub(super) fn run_errand(&mut self, mut errand: Errand) -> Result<(), String> {
        if self.online.is_some() || self.dialling.is_some() {
            return Err("leave this server first".into());
        }
        self.stop_watching();
        if let Errand::Host { plan, .. } = &mut errand {
            // The server has files of its own, which know nothing of where a save's map was found.
            let map = &mut plan.settings.map;
            *map = map.as_ref().and_then(|name| self.library.files.redirected_map(name)).or(map.take());
        }
        self.dialling = Some(Dialling::start(errand, self.setup.clone()).map_err(|error| error.to_string())?);
        Ok(())
    }

    fn finish_dialling(&mut self) {
        let Some(outcome) = self.dialling.as_ref().and_then(Dialling::poll) else { return };
        self.dialling = None;
        let connected = outcome.and_then(|(joining, own_server)| {
            own_server.iter().for_each(|server| self.reports.note(&format!("Listening on {}.", server.address)));
            self.connect(joining, own_server)
        });
        if let Err(problem) = connected {
            self.reports.refuse(&[Diagnostic::error("the network", problem)], self.time);
        }
    }

    pub(super) fn connect(&mut self, joining: Joining, own_server: Option<OwnServer>) -> Result<(), String> {
        let joining = Joining { is_host: own_server.is_some(), ..introduced(joining, &self.setup, &self.settings) };
        let client = Client::connect(joining, self.library.clone(), self.mods.home.downloads(), loading::screens_for)?;
        self.drop_match();
        if own_server.is_none() {
            self.begin_visit();
        }
        self.online = Some(Online {
            own_server,
            client,
            stage: Stage::AwaitingWorld,
            log: ProgressLog::default(),
            is_vital: false,
        });
        Ok(())
    }

    /// Goes back to the player's own mods, and a match of their own.
    pub(super) fn leave_server(&mut self) {
        self.dialling = None;
        if self.online.take().is_some() {
            self.drop_match();
            self.end_visit();
            self.reloader.iter().for_each(crate::Reloader::rebuild);
        }
    }

    fn drop_match(&mut self) {
        self.finish_recording();
        (self.session, self.preload, self.viewpoint) = (None, Preload::default(), Viewpoint::FirstPerson);
        self.tools.closing = true;
        // The errors of mods that are no longer in play would stay on screen, with no save to clear them.
        self.screens.take_errors();
        self.reports.built(Vec::new(), true);
        self.time_jumped();
    }

    /// Call once a frame.
    pub(super) fn heed_server(&mut self) -> Result<()> {
        self.finish_dialling();
        while let Some(online) = &mut self.online {
            online.log.follow(online.client.progress(), &mut self.reports);
            let words = online.own_server.iter().flat_map(|server| server.words.try_iter());
            words.for_each(|word| word.tell(&mut self.reports));
            let (address, is_vital) = (online.client.joining().address, online.is_vital);
            let verb = if online.stage == Stage::Playing { "Disconnected from" } else { "Cannot join" };
            let reason = match online.client.poll() {
                Some(News::Loaded(loaded)) => self.take_on_mods(*loaded).err().map(|problem| format!("{problem:#}")),
                Some(News::Ended(reason)) => Some(reason),
                None => break,
            };
            match reason {
                Some(reason) if is_vital => bail!("cannot join {address}: {reason}"),
                Some(reason) => {
                    self.leave_server();
                    self.reports.announce(&format!("{verb} {address}: {reason}."), self.time);
                }
                None => {}
            }
        }
        self.move_toward_play();
        Ok(())
    }

    fn take_on_mods(&mut self, loaded: Loaded<Option<Unstarted>>) -> Result<()> {
        let Loaded { program, prepared, settings, is_new_match, notes, .. } = loaded;
        let library = program.library().clone();
        if !is_new_match && library.fingerprint == self.library.fingerprint {
            return Ok(());
        }
        let screens = prepared.ok_or_else(|| anyhow!("the server's screens were not loaded"))?.start()?;
        let sim = Sim::replica(program, &settings, self.session.as_ref().map(|session| &session.sim))?;
        if !is_new_match {
            screens.inherit(&self.screens).map_err(|error| anyhow!("cannot reload the screens: {error}"))?;
        }
        self.screens = screens;
        self.adopt(&library);
        let Some(online) = &mut self.online else { return Ok(()) };
        notes.iter().filter(|_| online.own_server.is_none()).for_each(|note| self.reports.note(&printable(note)));
        online.client.watch(self.screens.events());
        match self.session.as_mut().filter(|_| !is_new_match) {
            Some(session) => session.sim = sim,
            None => {
                let own_server = online.own_server.as_ref().map(|server| server.orders.clone());
                self.session = Some(Session::of_server(sim, Remote { own_server, ..Remote::default() }));
                online.stage = Stage::AwaitingWorld;
            }
        }
        // A host has heard it from the server.
        if !is_new_match && online.own_server.is_none() {
            self.reports.reloaded(Vec::new(), true);
        }
        Ok(())
    }

    fn move_toward_play(&mut self) {
        let Some((stage, has_world)) = self.online.as_ref().map(|it| (it.stage, it.client.has_world())) else { return };
        if has_world && stage != Stage::Playing {
            self.follow_server(true);
        }
        let (Some(online), Some(session)) = (&mut self.online, &self.session) else { return };
        match stage {
            Stage::AwaitingWorld if !has_world => {}
            _ if !has_world => {
                online.stage = Stage::AwaitingWorld;
                self.time_jumped();
            }
            Stage::AwaitingWorld => {
                self.preload = self.view.preload(&session.sim.world(), &mut self.renderer);
                online.stage = Stage::Preloading;
            }
            Stage::Preloading if self.preload.left() == 0 => {
                online.client.enter();
                online.stage = Stage::Entering(Instant::now());
            }
            Stage::Entering(since) if session.player.is_some() || since.elapsed() > ENTERING => {
                (online.stage, online.is_vital) = (Stage::Playing, false);
                self.reports.note(&format!("Joined {}.", online.client.joining().address));
                self.viewpoint = Viewpoint::FirstPerson;
                self.time_jumped();
                self.renderer.clear_decals();
            }
            _ => {}
        }
    }

    /// The title and the share of a progress bar, while a server has no match to show and there are no assets to load.
    pub(super) fn awaited(&self) -> Option<(String, f32)> {
        let online = self.online.as_ref().filter(|it| it.stage != Stage::Playing && self.preload.left() == 0);
        online.map(Online::progress).or_else(|| Some((self.dialling.as_ref()?.title().into(), 0.0)))
    }

    /// Brings the replica up to this frame, and returns what has happened.
    pub(super) fn follow_server(&mut self, is_idle: bool) -> Vec<Event> {
        let (Some(online), Some(session), controls) = (&mut self.online, &mut self.session, &mut self.controls) else {
            return Vec::new();
        };
        for (name, data) in self.orders.drain(..) {
            self.reports.diagnose(online.client.order(name, data).err().map(|it| Diagnostic::error("world.order", it)));
        }
        let shown =
            online.client.advance(&mut session.sim, |sim, player| controls.steer(&sim.world(), player, is_idle));
        let Some((shown, remote)) = shown.zip(session.remote.as_mut()) else { return Vec::new() };
        (session.player, remote.time, remote.offset) = (shown.player, shown.time, shown.offset);
        shown.events
    }
}
