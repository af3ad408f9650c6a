//! Starting a match, and swapping in what the reloader has built.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use brushfire_content::{Diagnostic, Library};
use brushfire_render::Asset;
use brushfire_sim::{Built, Program, Sim};

use super::Game;
use crate::online::Order;
use crate::screens::{Screens, Unstarted};
use crate::session::{ONLY_THE_HOST, Plan, Session};
use crate::view::Viewpoint;

/// The world or map to open when none is named: the one that `base` carries.
const USUAL_MAP: &str = "arena";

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
        let screens = screens.start()?;
        // A screen that never worked, as in a mod just installed, must not hold up everyone else's edits.
        let errors = screens.take_errors();
        let worked = |error: &Diagnostic| self.screens.has_loaded(&error.file);
        let mut swapped = self.session.is_none() || !errors.iter().any(worked);
        diagnostics.extend(errors);
        if swapped {
            let failure = match &mut self.session {
                Some(session) => session.sim.reload(program).err(),
                None => {
                    self.adopt(&library);
                    self.open(program).err()
                }
            };
            swapped = failure.is_none();
            diagnostics.extend(failure);
        }
        if swapped {
            screens.inherit(&self.screens).map_err(|error| anyhow!("cannot reload the screens: {error}"))?;
            self.screens = screens;
            self.adopt(&library);
        }
        self.reports.reloaded(diagnostics, swapped);
        Ok(())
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
        let mut plan = self.plan.clone();
        if plan.settings.map.is_none() {
            let maps = self.library.files.map_names();
            let maps = maps.iter().map(String::as_str);
            let maps: Vec<_> = program.definitions().worlds().map(|world| world.name.as_str()).chain(maps).collect();
            let usual = maps.contains(&USUAL_MAP).then_some(USUAL_MAP);
            plan.settings.map = usual.or(maps.first().copied()).map(String::from);
        }
        // The map's images take longer than anything else, so they load while the logic starts.
        let files = &self.library.files;
        let level = plan.settings.map.as_ref().and_then(|name| files.find_map(name)).filter(|path| files.exists(path));
        let level = level.map(|path| Asset::Map(self.renderer.map(&path)));
        self.renderer.preload(level);
        self.session = Some(Session::new(Sim::start(program, &plan.settings)?, None));
        self.enter(plan);
        Ok(())
    }

    /// Starts another match under the mods that are running. On an error the old one goes on.
    pub fn start(&mut self, plan: Plan) -> Result<(), Diagnostic> {
        if let Some(online) = &self.online {
            let server = online.own_server.as_ref().ok_or_else(|| Diagnostic::error("a new match", ONLY_THE_HOST))?;
            server.order(Order::Start(plan));
            return Ok(());
        }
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
