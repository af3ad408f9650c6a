//! The order of a frame.

use std::time::Duration;

use anyhow::Result;
use brushfire_net::Reach;
use brushfire_session::{LONGEST_FRAME, Session};
use brushfire_sim::journal::MarkKind;
use brushfire_sim::{Command, Event, Sim};
use brushfire_view::{Connection, ScreenContext, Screens, Viewpoint};
use glam::Vec2;

use super::Game;
use crate::launcher::Title;
use crate::notices;

/// Seconds between writes of settings that keep changing, as under a dragged slider.
const SAVING_INTERVAL: f64 = 1.0;

impl Game {
    /// Runs one frame, `elapsed` after the last, and gets its picture ready for the view to draw.
    pub fn update(&mut self, elapsed: Duration, mut gui_input: egui::RawInput) -> Result<egui::PlatformOutput> {
        let last_save = (self.clock.time / SAVING_INTERVAL).floor();
        self.clock.count(elapsed);
        self.poll_reloader()?;
        self.poll_server()?;
        self.serve_requests();
        if self.preferences.has_closed_menu(self.view.scripts.screens.is_modal()) && self.questions.showing().is_none()
        {
            self.offer_to_keep_settings(false);
        }
        self.view.apply_settings(&self.preferences.settings);
        if self.wants_pointer() {
            self.view.controls.release_all();
        }
        if (self.clock.time / SAVING_INTERVAL).floor() > last_save {
            self.reports.diagnose(self.preferences.save());
        }

        let (gui, is_remote) = (self.view.gui.context.clone(), self.remote().is_some());
        self.tools.pace(&mut gui_input);
        gui.begin_pass(gui_input);
        if let Some((title, done)) = self.joining_progress() {
            notices::progress(&gui, &title, done);
            notices::remark(&gui, "Escape gives up.");
        } else if let Some(done) =
            self.view.preload.hold(&mut self.view.renderer.borrow_mut(), self.view.audio.as_mut(), is_remote)
        {
            let map = self.frame().and_then(|frame| frame.sim.world().settings().map.clone());
            notices::progress(&gui, map.as_deref().unwrap_or("Loading"), done);
        } else if self.session.is_some() {
            self.player.set(self.frame().and_then(|frame| frame.player));
            self.leave_past_after(|game| game.play(elapsed));
            self.draw_screens();
            self.run_tools(&gui, elapsed);
            self.server_status().iter().for_each(|status| notices::status(&gui, status));
        } else if self.reports.errors().next().is_none() {
            notices::progress(&gui, "Loading your mods", 0.0);
        }
        self.collect_reports();
        self.show_notices(&gui, elapsed);
        Ok(self.view.gui.end_pass())
    }

    /// Advances the match, and has the view watch it.
    fn play(&mut self, elapsed: Duration) {
        // Whoever takes a picture is not playing.
        if self.launcher.reloader.is_some() || self.remote().is_some() {
            self.enforce_viewpoint();
        }
        let is_flying = matches!(self.view.viewpoint, Viewpoint::Free { .. });
        let seconds = elapsed.min(LONGEST_FRAME).as_secs_f32();
        if is_flying {
            self.view.viewpoint.fly(&self.view.controls.sample(&[]), Vec2::ZERO, seconds);
        }
        let (mut paused, controls) = (false, &mut self.view.controls);
        if let Some(Session::Local(local)) = &mut self.session {
            paused = self.view.scripts.screens.pauses() || self.questions.showing().is_some();
            let (player, is_steered) = (local.runner.player, local.timeline.progress().is_some());
            if !paused {
                let ticks = local.clock.advance(elapsed);
                local.run(ticks, |world| {
                    if is_steered {
                        controls.forget_angles();
                    }
                    let input = controls.steer(world, player, is_flying);
                    Command { input, orders: std::mem::take(&mut self.orders) }
                });
            }
            if local.timeline.progress().is_some() {
                controls.forget_angles();
            }
            paused |= local.clock.paused;
            self.handle_notices();
        } else {
            let events = self.follow_server(is_flying);
            self.dispatch(events);
        }
        if let Some(frame) = self.session.as_ref().and_then(Session::frame) {
            self.view.controls.follow(&frame.sim.world(), frame.player);
        }
        self.dispatch_events();
        // Another map is drawn only once its progress bar has shown.
        let is_holding = self.view.preload.is_holding();
        if !is_holding && let Some(frame) = self.session.as_ref().and_then(Session::frame) {
            self.view.compose(&frame, &self.preferences.settings, seconds, paused);
            self.picture_saves();
        }
    }

    fn enforce_viewpoint(&mut self) {
        let is_replay = self.local().is_some_and(|local| local.timeline.progress().is_some() || local.is_in_past());
        let is_editing = self.tools.editor.is_open && self.local().is_some();
        if !is_replay
            && !is_editing
            && self.frame().is_some_and(|frame| !self.view.viewpoint.is_allowed(&frame.sim.world()))
        {
            self.view.viewpoint = Viewpoint::FirstPerson;
            self.reports.announce("The rules of this match do not allow that camera.");
        }
    }

    pub(super) fn dispatch_events(&mut self) {
        let events = self.session.as_mut().and_then(Session::sim_mut).map_or(Vec::new(), Sim::take_events);
        self.dispatch(events);
    }

    fn dispatch(&mut self, events: Vec<Event>) {
        let player = self.frame().and_then(|frame| frame.player);
        for event in events.into_iter().filter(|event| event.is_for(player)) {
            self.session.iter().flat_map(Session::frame).for_each(|frame| self.view.notice(&frame, &event));
            match &event {
                Event::Emitted { name, data, .. } => {
                    self.mark_death(name, data);
                    self.with_screens(|screens, app| screens.emit(app, name, data));
                }
                Event::Printed(line) => self.reports.print(line),
                Event::Sound(_) | Event::Effect(_) => {}
            }
        }
    }

    fn draw_screens(&mut self) {
        self.view.canvas.begin();
        if !self.tools.editor.is_open {
            self.with_screens(Screens::draw);
        }
        // Nothing of a script's may frame the question as another.
        if self.questions.showing().is_some() {
            self.view.canvas.clear();
        }
        self.view.canvas.end();
    }

    pub(crate) fn with_screens<R>(&mut self, work: impl FnOnce(&Screens, &mut ScreenContext) -> R) -> R {
        let connection = self.remote().map(|remote| {
            let reach = remote.listen_server.as_ref().map(|server| &server.reach);
            Connection {
                invite: reach.map_or_else(|| remote.client.joining().invite(), Reach::local_invite),
                reach: reach.cloned(),
                round_trip: remote.client.stats.round_trip,
            }
        });
        let is_visiting = self.preferences.is_visiting();
        let mut context = ScreenContext {
            frame: self.session.as_ref().and_then(Session::frame),
            settings: &mut self.preferences.settings,
            controls: &self.view.controls,
            mods: &self.mods,
            servers: (!is_visiting).then_some(&self.servers),
            saves: (!is_visiting).then_some(&self.saves.list),
            connection,
            is_at_title: self.launcher.title == Title::Showing && !is_visiting,
            assets: &self.view.assets(),
            canvas: &mut self.view.canvas,
            world: &self.view.world,
            time: self.clock.time,
            frame_rate: self.clock.rate,
            requests: &mut self.requests,
        };
        work(&self.view.scripts.screens, &mut context)
    }

    pub(crate) fn collect_reports(&mut self) {
        if let Some(error) = self.view.report(&mut self.reports)
            && let Some(local) = self.local()
        {
            local.runner.sim.mark(MarkKind::Error, error);
            local.note_failure();
        }
        self.reports.stand(self.session.iter_mut().flat_map(Session::sim_mut).flat_map(Sim::take_diagnostics));
    }

    fn show_notices(&mut self, gui: &egui::Context, elapsed: Duration) {
        let title = match (self.frame().is_some(), self.preferences.is_visiting(), self.remote()) {
            (true, true, Some(_)) => "The server's mods have a fault, which only its owner can fix",
            (true, true, None) => "This fault is in the replay's mods, or in your own, which wait until it ends",
            (is_running, ..) => self.reports.errors_title(is_running),
        };
        let can_report =
            self.reports.has_failed_hooks() && self.local().is_some_and(|local| local.timeline.has_failure());
        let key = self.view.controls.first_key_of("tool_report").filter(|_| can_report);
        let offer = key.map(|key| format!("{key} saves a replay that ends here, for the mod's author."));
        let errors: Vec<_> = self.reports.errors().collect();
        if !errors.is_empty() {
            notices::errors(gui, title, &errors, offer.as_deref());
        } else {
            let (warnings, is_unread) = self.reports.warnings().showing(elapsed);
            notices::warnings(gui, &warnings, is_unread);
        }
        self.mods.downloaded().into_iter().for_each(|done| notices::download(gui, done));
        self.reports.remark(elapsed).into_iter().for_each(|remark| notices::remark(gui, remark));
        if let Some(answer) = self.questions.show(gui, self.clock.time) {
            self.answer(answer);
        }
    }
}
