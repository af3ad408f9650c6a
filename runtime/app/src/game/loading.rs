//! Starting a match, and swapping in what the reloader has built.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use brushfire_content::{Diagnostic, Library};
use brushfire_render::Asset;
use brushfire_sim::{Built, Match, Program, Sim};

use super::{Game, Opening};
use crate::online::Order;
use crate::screens::{Screens, Unstarted};
use crate::session::{ONLY_THE_HOST, Plan, Session, usual_map};
use crate::stored::Replay;
use crate::view::Viewpoint;

pub fn screens(library: &Arc<Library>) -> Result<Screens> {
    Unstarted::load(library.clone()).start()
}

/// Runs on the reloader's worker.
pub fn screens_for(built: &Built) -> Option<Unstarted> {
    built.program.is_some().then(|| Unstarted::load(built.library.clone()))
}

impl Game {
    pub(super) fn load_first(&mut self, Built { program, mut diagnostics, .. }: Built) -> Result<()> {
        let may_be_fixed = self.reloader.is_some() && diagnostics.iter().any(Diagnostic::is_error);
        // A replay that carries its mods plays whatever is wrong with the player's own.
        if let Some(Opening::Replay(path)) = self.opening.clone()
            && self.watch(&path)?
        {
            self.opening = None;
            self.reports.built(diagnostics, true);
            return Ok(());
        }
        let failure = program.and_then(|program| self.open(program).err());
        if self.session.is_none() && !may_be_fixed {
            self.reports.diagnose(diagnostics);
            return failure.map_or_else(|| bail!("the game cannot load"), |problem| Err(problem.into()));
        }
        diagnostics.extend(failure);
        self.reports.built(diagnostics, true);
        Ok(())
    }

    /// All of a build applies, screens and assets included, or none of it does.
    pub(super) fn reload(
        &mut self,
        Built { program, library, mut diagnostics }: Built,
        screens: Option<Unstarted>,
    ) -> Result<()> {
        let Some((program, screens)) = program.zip(screens) else {
            self.mods.set_library(library);
            self.reports.reloaded(diagnostics, false);
            return Ok(());
        };
        if let Some(session) = self.session.as_mut().filter(|it| it.timeline.own_mods().is_some()) {
            let failure = session.reload(program).err();
            match (failure, session.timeline.own_mods()) {
                (None, Some(_)) => {
                    self.reports.built(diagnostics, true);
                    self.reports.note("Your edit applies when the replay ends.");
                }
                (None, None) => self.reports.reloaded(diagnostics, true),
                (failure, _) => self.reports.reloaded(diagnostics.into_iter().chain(failure).collect(), false),
            }
            self.heed_timeline();
            return Ok(());
        }
        let (screens, goes_on) = (screens.start()?, self.session.is_some());
        // A screen that never worked, as in a mod just installed, must not hold up everyone else's edits.
        let errors = screens.take_errors();
        let worked = |error: &Diagnostic| self.screens.has_loaded(&error.file);
        let mut swapped = self.session.is_none() || !errors.iter().any(worked);
        diagnostics.extend(errors);
        if swapped {
            let failure = match &mut self.session {
                Some(session) => session.reload(program).err(),
                None => {
                    self.adopt(&library);
                    self.open(program).err()
                }
            };
            swapped = failure.is_none();
            diagnostics.extend(failure);
        }
        if swapped {
            // Otherwise they may be a server's, whose state is not to be trusted.
            if goes_on {
                screens.inherit(&self.screens).map_err(|error| anyhow!("cannot reload the screens: {error}"))?;
            }
            self.screens = screens;
            self.adopt(&library);
        }
        self.reports.reloaded(diagnostics, swapped);
        Ok(())
    }

    /// Starts a replay on the mods that it carries. False if it is one that carries none.
    pub(super) fn watch(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        self.session.iter_mut().try_for_each(|session| session.stop_recording().map(drop))?;
        self.heed_timeline();
        let replay = Replay::read(path)?;
        if replay.files.is_none() {
            return Ok(false);
        }
        let own = self.session.as_ref().and_then(|it| it.timeline.own_mods()).unwrap_or(&self.library);
        let mut session = Session::watching(own.clone(), path, replay)?;
        session.clock.speed = self.session.as_ref().map_or(session.clock.speed, |earlier| earlier.clock.speed);
        self.session = Some(session);
        self.heed_timeline();
        Ok(true)
    }

    /// Brings the screens and the assets in line with the logic, which has moved to a replay's mods or back.
    pub(super) fn follow_mods(&mut self) -> Result<()> {
        let Some(session) = &self.session else { return Ok(()) };
        let (library, is_replay) = (session.sim.catalog().library.clone(), session.timeline.own_mods().is_some());
        let screens = screens(&library)?;
        match (is_replay, &self.visit) {
            (true, Some(_)) => screens.inherit(&self.screens).map_err(|error| anyhow!("{error}"))?,
            (true, None) => self.begin_visit(),
            (false, _) => self.end_visit(),
        }
        self.screens = screens;
        self.reports.forget_hooks();
        self.adopt(&library);
        Ok(())
    }

    /// Goes back to the player's own mods, if a replay's are in play.
    pub(super) fn stop_watching(&mut self) {
        if let Some(session) = self.session.as_mut().filter(|it| it.timeline.own_mods().is_some()) {
            session.stop_playback();
            self.heed_timeline();
        }
    }

    pub(super) fn adopt(&mut self, library: &Arc<Library>) {
        if Arc::ptr_eq(&self.library, library) {
            return;
        }
        self.library = library.clone();
        self.mods.set_library(library.clone());
        self.renderer.set_files(library.files.clone());
        self.view.set_files(library.files.clone());
        self.canvas.forget_pictures();
        if let Some(audio) = &mut self.audio {
            audio.set_files(library.files.clone());
        }
    }

    /// Starts the first match.
    fn open(&mut self, program: Program) -> Result<(), Diagnostic> {
        if let Some(opening) = self.opening.clone() {
            return self.open_file(program, &opening);
        }
        let mut plan = self.plan.clone();
        plan.settings.map = plan.settings.map.or_else(|| usual_map(program.definitions(), program.library()));
        // The map's images take longer than anything else, so they load while the logic starts.
        let files = &self.library.files;
        let level = plan.settings.map.as_ref().and_then(|name| files.find_map(name)).filter(|path| files.exists(path));
        let level = level.map(|path| Asset::Map(self.renderer.map(&path)));
        self.renderer.preload(level);
        let mut sim = Sim::start(program, &plan.settings)?;
        sim.anticipate_navigation();
        self.session = Some(Session::new(sim, None));
        self.enter(plan);
        Ok(())
    }

    fn open_file(&mut self, program: Program, opening: &Opening) -> Result<(), Diagnostic> {
        let mut session = Session::new(Sim::start(program, &Match::default())?, None);
        session.sim.take_events();
        session.sim.anticipate_navigation();
        match opening {
            Opening::Save { path, needs_its_mods } => {
                self.reports.announce(&super::tooling::load(&mut session, path, *needs_its_mods)?, self.time);
            }
            Opening::Replay(path) => session.replay(path)?,
        }
        (self.session, self.opening) = (Some(session), None);
        self.heed_timeline();
        Ok(())
    }

    /// Starts another match under the mods that are running. On an error the old one goes on.
    pub fn start(&mut self, plan: Plan) -> Result<(), Diagnostic> {
        if let Some(online) = &self.online {
            let server = online.own_server.as_ref().ok_or_else(|| Diagnostic::error("a new match", ONLY_THE_HOST))?;
            server.order(Order::Start(plan));
            return Ok(());
        }
        self.stop_watching();
        if let Some(session) = &mut self.session {
            session.sim.restart(&plan.settings)?;
        }
        self.enter(plan);
        Ok(())
    }

    /// Seats the players in a match that has just started, and has its assets loaded.
    fn enter(&mut self, plan: Plan) {
        if let Some(session) = &mut self.session {
            self.reports.stand(session.seat(&self.settings.name, plan.bots).err());
            self.preload = self.view.preload(&session.sim.world(), &mut self.renderer);
        }
        self.plan = plan;
        self.viewpoint = Viewpoint::FirstPerson;
        self.time_jumped();
        self.renderer.clear_decals();
    }

    /// Call after the world was replaced or restored, so that nothing of the old one lingers in the view.
    pub fn time_jumped(&mut self) {
        self.session.iter_mut().for_each(Session::forget_poses);
        self.audio.iter_mut().for_each(brushfire_audio::Audio::stop_all);
        self.view.reset();
        self.controls.forget_angles();
        self.orders.clear();
    }
}
