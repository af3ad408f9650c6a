//! Starting a match of one's own, swapping in what the reloader has built, and keeping the view in step with both.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use brushfire_content::{Diagnostic, Library};
use brushfire_render::AssetId;
use brushfire_session::{
    LocalMatch, MatchSetup, Notice, Persistence, Reloader, Replay, Runner, ServerCommand, Session, default_map,
};
use brushfire_sim::{Build, Program};
use brushfire_view::{LoadedScripts, Viewpoint};

use super::Game;
use crate::Opening;

impl Game {
    pub(super) fn load_first(&mut self, Build { program, mut diagnostics, .. }: Build) -> Result<()> {
        let may_be_fixed = self.launcher.reloader.is_some() && diagnostics.iter().any(Diagnostic::is_error);
        // A replay that carries its mods plays whatever is wrong with the player's own.
        if let Some(Opening::Replay(path)) = self.launcher.opening.clone()
            && self.watch(&path)?
        {
            self.launcher.opening = None;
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
    pub(super) fn poll_reloader(&mut self) -> Result<()> {
        let findings = self.launcher.reloader.as_ref().and_then(Reloader::findings);
        // A host hears them from its server, and a guest plays other mods.
        findings.filter(|_| self.remote().is_none()).into_iter().for_each(|it| self.reports.checked(it));
        let Some((built, scripts)) = self.launcher.reloader.as_ref().and_then(Reloader::poll) else { return Ok(()) };
        let Build { program, library, mut diagnostics } = built;
        match (&mut self.session, program.zip(scripts)) {
            // The server's mods are in play, but their map's lighting may have been baked.
            (Some(Session::Remote(remote)), _) => remote.client.rebuild(),
            (_, None) => {
                self.mods.set_library(library);
                self.reports.reloaded(diagnostics, false);
            }
            (Some(Session::Local(local)), Some((program, _))) if local.timeline.own_mods().is_some() => {
                match (local.reload(program), local.timeline.own_mods()) {
                    (Ok(()), Some(_)) => {
                        self.reports.built(diagnostics, true);
                        self.reports.note("Your edit applies when the replay ends.");
                    }
                    (Ok(()), None) => self.reports.reloaded(diagnostics, true),
                    (Err(failure), _) => self.reports.reloaded([diagnostics, vec![failure]].concat(), false),
                }
                self.handle_notices();
            }
            (_, Some((program, scripts))) => {
                let swapped = self.reload(program, scripts, &mut diagnostics)?;
                self.reports.reloaded(diagnostics, swapped);
            }
        }
        Ok(())
    }

    /// Says whether it applied.
    fn reload(&mut self, program: Program, scripts: LoadedScripts, diagnostics: &mut Vec<Diagnostic>) -> Result<bool> {
        let (mut scripts, library, goes_on) = (scripts.start()?, program.library().clone(), self.session.is_some());
        // A screen that never worked, as in a mod just installed, must not hold up everyone else's edits.
        let errors = scripts.take_diagnostics();
        let breaks_a_screen = goes_on && errors.iter().any(|error| self.view.scripts.screens.has_loaded(&error.file));
        diagnostics.extend(errors);
        let outcome = match self.local() {
            _ if breaks_a_screen => return Ok(false),
            Some(local) => local.reload(program),
            None => {
                self.set_library(&library);
                self.open(program)
            }
        };
        if let Err(failure) = outcome {
            diagnostics.push(failure);
            return Ok(false);
        }
        // Otherwise they may be a server's, whose state is not to be trusted.
        if goes_on {
            scripts.inherit(&mut self.view.scripts)?;
        }
        self.view.scripts = scripts;
        self.set_library(&library);
        Ok(true)
    }

    pub(super) fn set_library(&mut self, library: &Arc<Library>) {
        if !Arc::ptr_eq(self.view.library(), library) {
            self.mods.set_library(library.clone());
            self.view.set_library(library.clone());
        }
    }

    /// Nothing is kept of a picture's match, or of the one behind the title screen.
    fn persistence(&self) -> Persistence {
        let is_played = self.launcher.reloader.is_some() && self.launcher.title != crate::launcher::Title::Showing;
        if is_played { Persistence::in_home(&self.mods.home) } else { Persistence::default() }
    }

    /// The match behind the title screen is about to give way to one that counts.
    pub(super) fn leave_title(&mut self) {
        if self.launcher.title == crate::launcher::Title::Showing {
            self.launcher.title.show(false);
            let persistence = self.persistence();
            if let Some(local) = self.local() {
                local.persist(persistence);
            }
        }
    }

    /// Starts the first match.
    fn open(&mut self, program: Program) -> Result<(), Diagnostic> {
        let local = match self.launcher.opening.clone() {
            Some(opening) => self.open_file(program, &opening)?,
            None => {
                let mut setup = self.launcher.match_setup.clone();
                let (map, files) = (&mut setup.settings.map, &program.library().files);
                *map = map.take().or_else(|| default_map(program.definitions(), program.library()));
                // The map's images take longer than anything else, so they load while the logic starts.
                let level = map.as_ref().and_then(|name| files.find_map(name)).filter(|path| files.exists(path));
                let level = level.map(|path| AssetId::Map(self.view.assets().map(&path)));
                self.view.renderer.borrow_mut().preload(level, &Default::default());
                LocalMatch::start_with(program, &setup, &self.preferences.settings.name, self.persistence())?
            }
        };
        (self.session, self.launcher.opening) = (Some(Session::Local(local.into())), None);
        self.handle_notices();
        Ok(())
    }

    fn open_file(&mut self, program: Program, opening: &Opening) -> Result<LocalMatch, Diagnostic> {
        let mut local = LocalMatch::new(Runner::empty(program)?);
        local.runner.sim.anticipate_navigation();
        local.persist(self.persistence());
        local.runner.people = vec![self.preferences.settings.name.clone()];
        match opening {
            Opening::Save { path, needs_its_mods } => {
                let done = self.describe_load(path, local.load(path, *needs_its_mods)?);
                self.reports.announce(&done);
            }
            Opening::Replay(path) => local.replay(path)?,
        }
        Ok(local)
    }

    /// Starts another match under the mods that are running. On an error the old one goes on.
    pub fn start(&mut self, setup: MatchSetup) -> Result<(), Diagnostic> {
        self.stop_watching();
        self.leave_title();
        match &mut self.session {
            Some(Session::Remote(remote)) => {
                let server = remote.own_server().map_err(|it| Diagnostic::error("a new match", it))?;
                server.send(ServerCommand::Start(setup));
            }
            Some(Session::Local(local)) => {
                local.runner.people = vec![self.preferences.settings.name.clone()];
                local.restart(&setup)?;
            }
            None => self.launcher.match_setup = setup,
        }
        self.handle_notices();
        Ok(())
    }

    /// Starts a replay on the mods that it carries. False if it is one that carries none.
    pub(super) fn watch(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        self.local().map(LocalMatch::stop_recording).transpose()?;
        self.handle_notices();
        let replay = Replay::read(path)?;
        if replay.files.is_none() {
            return Ok(false);
        }
        let own = self.local().and_then(|local| local.timeline.own_mods().cloned());
        let mut local = LocalMatch::watching(own.unwrap_or_else(|| self.view.library().clone()), path, replay)?;
        local.runner.people = vec![self.preferences.settings.name.clone()];
        self.local().into_iter().for_each(|earlier| local.clock.speed = earlier.clock.speed);
        self.launcher.title.show(false);
        local.persist(self.persistence());
        self.session = Some(Session::Local(local.into()));
        self.handle_notices();
        Ok(true)
    }

    /// Goes back to the player's own mods, if a replay's are in play.
    pub(super) fn stop_watching(&mut self) {
        if let Some(local) = self.local().filter(|it| it.timeline.own_mods().is_some()) {
            local.stop_playback();
            self.handle_notices();
        }
    }

    /// Writes the recording that is under way, if any, and what scripts have stored. Call before quitting.
    pub fn finish_recording(&mut self) {
        let failure = self.local().and_then(|local| local.stop_recording().err());
        self.reports.diagnose(failure);
        self.local().into_iter().for_each(|local| local.runner.finish_writing());
        self.handle_notices();
        self.collect_reports();
    }

    pub(super) fn handle_notices(&mut self) {
        for notice in self.local().map_or(Vec::new(), |local| std::mem::take(&mut local.timeline.notices)) {
            match notice {
                Notice::Started => {
                    self.view.viewpoint = Viewpoint::FirstPerson;
                    self.follow_world(true);
                }
                Notice::Jumped => {
                    self.leave_title();
                    // This frame's scene is still to be drawn.
                    let scene = self.view.world.scene.clone();
                    self.follow_world(false);
                    self.view.world.scene = scene;
                }
                Notice::ChangedMods => {
                    let failure = self.follow_mods().err();
                    self.reports.stand(failure);
                }
                Notice::Saved(path) => self.saves.unpictured.push(path),
                Notice::Note(note) => self.reports.announce(&note),
                Notice::Replayed(ending) => self.reports.announce(&ending.to_string()),
                Notice::Recorded(path) => self.reports.announce(&format!("Recorded {}.", path.display())),
                Notice::Failed(problem) => self.reports.refuse(&[problem]),
            }
        }
    }

    fn follow_world(&mut self, is_new_match: bool) {
        if let Some(world) = self.session.as_ref().and_then(Session::frame).map(|frame| frame.sim.world()) {
            let before = std::mem::replace(&mut self.launcher.match_setup, MatchSetup::of(&world));
            if is_new_match || before.settings.map != world.settings().map {
                self.view.start_preloading(&world);
            }
        }
        self.reset_view();
    }

    pub(crate) fn reset_view(&mut self) {
        self.view.reset();
        self.orders.clear();
    }

    /// Brings the screens and the assets in line with the logic, which has moved to a replay's mods or back.
    fn follow_mods(&mut self) -> Result<(), Diagnostic> {
        let Some(local) = self.local() else { return Ok(()) };
        let (library, is_replay) = (local.runner.sim.catalog().library.clone(), local.timeline.own_mods().is_some());
        let mut scripts = LoadedScripts::load(library.clone()).start()?;
        match (is_replay, self.preferences.is_visiting()) {
            (true, true) => scripts.inherit(&mut self.view.scripts)?,
            (true, false) => self.preferences.begin_visit(),
            (false, _) => self.end_visit(),
        }
        self.view.scripts = scripts;
        self.reports.forget_hooks();
        self.set_library(&library);
        Ok(())
    }
}
