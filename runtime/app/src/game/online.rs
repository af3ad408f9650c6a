//! Playing on a server: connecting, taking on its mods, following its match, and coming back.

use std::time::Instant;

use anyhow::{Result, bail};
use brushfire_content::Diagnostic;
use brushfire_net::{Joining, Loaded, Progress};
use brushfire_session::{ConnectRequest, JoinStage, ListenServer, PendingConnection, Reloader, RemoteMatch, Session};
use brushfire_sim::Event;
use brushfire_view::{LoadedScripts, Preload, Viewpoint, screen_errors};

use super::Game;

impl Game {
    pub(super) fn start_connecting(&mut self, mut request: ConnectRequest) -> Result<(), String> {
        if self.remote().is_some() || self.launcher.connection.is_some() {
            return Err("leave this server first".into());
        }
        self.stop_watching();
        if let ConnectRequest::Host { match_setup, .. } = &mut request {
            // The server has files of its own, which know nothing of where a save's map was found.
            let map = &mut match_setup.settings.map;
            *map = map.as_ref().and_then(|name| self.view.library().files.redirected_map(name)).or(map.take());
        }
        let pending = PendingConnection::start(request, self.launcher.setup.clone(), screen_errors);
        self.launcher.connection = Some(pending.map_err(|error| error.to_string())?);
        Ok(())
    }

    pub(super) fn connect(&mut self, mut joining: Joining, server: Option<ListenServer>) -> Result<(), String> {
        server.iter().for_each(|server| self.reports.note(&format!("Listening on {}.", server.address)));
        if joining.name.is_empty() {
            joining.name.clone_from(&self.preferences.settings.name);
        }
        let (setup, own) = (&self.launcher.setup, self.view.library().clone());
        let remote = RemoteMatch::connect(joining, server, setup, own, LoadedScripts::of)?;
        self.drop_match();
        self.launcher.title.show(false);
        if remote.listen_server.is_none() {
            self.preferences.begin_visit();
        }
        self.session = Some(Session::Remote(remote.into()));
        Ok(())
    }

    /// Goes back to the player's own mods, and a match of their own.
    pub(super) fn leave_server(&mut self) {
        (self.launcher.connection, self.launcher.must_join) = (None, false);
        if self.remote().is_some() {
            self.drop_match();
            self.end_visit();
            self.launcher.title.show(true);
            self.launcher.reloader.iter().for_each(Reloader::rebuild);
        }
    }

    fn drop_match(&mut self) {
        self.finish_recording();
        (self.session, self.view.preload, self.view.viewpoint) = (None, Preload::default(), Viewpoint::FirstPerson);
        self.tools.closing = true;
        // The errors of mods that are no longer in play would stay on screen, with no save to clear them.
        self.view.scripts.take_diagnostics();
        self.reports.built(Vec::new(), true);
        self.reset_view();
    }

    /// Call once a frame.
    pub(super) fn poll_server(&mut self) -> Result<()> {
        if let Some(outcome) = self.launcher.connection.as_ref().and_then(PendingConnection::poll) {
            self.launcher.connection = None;
            if let Err(problem) = outcome.and_then(|(joining, server)| self.connect(joining, server)) {
                self.reports.refuse(&[Diagnostic::error("the network", problem)]);
            }
        }
        while let Some(Session::Remote(remote)) = &mut self.session {
            let address = remote.client.joining().address;
            let verb = if remote.stage == JoinStage::Playing { "Disconnected from" } else { "Cannot join" };
            let Some(polled) = remote.poll(&mut self.reports).transpose() else { break };
            match polled.and_then(|loaded| self.take_on_mods(*loaded).map_err(|problem| problem.to_string())) {
                Err(reason) if self.launcher.must_join => bail!("cannot join {address}: {reason}"),
                Err(reason) => {
                    self.leave_server();
                    self.reports.announce(&format!("{verb} {address}: {reason}."));
                }
                Ok(()) => {}
            }
        }
        self.continue_joining();
        Ok(())
    }

    fn take_on_mods(&mut self, loaded: Loaded<Option<LoadedScripts>>) -> Result<(), Diagnostic> {
        let Some(Session::Remote(remote)) = &mut self.session else { return Ok(()) };
        let (library, is_new_match) = (loaded.program.library().clone(), loaded.is_new_match);
        remote.adopt(loaded, &mut self.reports, |prepared| {
            let mut scripts = prepared.unwrap_or_else(|| LoadedScripts::load(library.clone())).start()?;
            if !is_new_match {
                scripts.inherit(&mut self.view.scripts)?;
            }
            self.view.scripts = scripts;
            Ok(self.view.scripts.events())
        })?;
        self.set_library(&library);
        Ok(())
    }

    fn continue_joining(&mut self) {
        if self.remote().is_some_and(|remote| remote.client.has_world() && remote.stage != JoinStage::Playing) {
            self.follow_server(true);
        }
        let Some(Session::Remote(remote)) = &mut self.session else { return };
        match remote.continue_joining(self.view.preload.left() == 0, &mut self.reports) {
            Some(JoinStage::AwaitingWorld) => self.reset_view(),
            Some(JoinStage::Preloading) => {
                remote.replica.iter().for_each(|sim| self.view.start_preloading(&sim.world()))
            }
            Some(JoinStage::Playing) => {
                (self.launcher.must_join, self.view.viewpoint) = (false, Viewpoint::FirstPerson);
                self.reset_view();
                self.remember_server();
            }
            Some(JoinStage::Entering(_)) | None => {}
        }
    }

    fn remember_server(&mut self) {
        let Some(remote) = self.remote().filter(|it| it.listen_server.is_none()) else { return };
        let map = self.frame().and_then(|frame| frame.sim.world().settings().map.clone()).unwrap_or_default();
        if let Err(problem) = self.servers.remember(&remote.client.joining().invite(), &map) {
            self.reports.note(&format!("This server is not remembered: {problem}"));
        }
    }

    /// The title and the share of a progress bar, while a server has no match to show and there are no assets to load.
    pub(super) fn joining_progress(&self) -> Option<(String, f32)> {
        let remote = self.remote().filter(|it| it.stage != JoinStage::Playing && self.view.preload.left() == 0);
        let Some(remote) = remote else { return Some((self.launcher.connection.as_ref()?.title.clone(), 0.0)) };
        Some(match remote.client.progress(Instant::now()) {
            Some(it @ Progress::Downloading { done, total }) => (it.to_string(), done as f32 / total.max(1) as f32),
            Some(progress) => (progress.to_string(), 0.0),
            None => ("Joining".into(), 1.0),
        })
    }

    /// Why a match that is on screen stands still.
    pub(super) fn server_status(&self) -> Option<String> {
        let progress = self.remote()?.client.progress(Instant::now());
        progress.filter(|it| matches!(it, Progress::Waiting(_) | Progress::Stopped)).map(|it| it.to_string())
    }

    /// Brings the replica up to this frame, and returns what has happened.
    pub(super) fn follow_server(&mut self, is_idle: bool) -> Vec<Event> {
        let Some(Session::Remote(remote)) = &mut self.session else { return Vec::new() };
        for (name, data) in self.orders.drain(..) {
            self.reports.diagnose(remote.client.order(name, data).err().map(|it| Diagnostic::error("world.order", it)));
        }
        remote.advance(|sim, player| self.view.controls.steer(&sim.world(), player, is_idle))
    }
}
