//! The tools that look into the past of a local match: the timeline, `why`, and the replay of an error.

use std::time::{Duration, Instant};

use brushfire_content::Diagnostic;
use brushfire_devtools::{Selection, why};
use brushfire_session::debugging::Inquiry;
use brushfire_sim::Data;
use brushfire_sim::journal::MarkKind;
use brushfire_view::Viewpoint;

use super::Game;

/// What one frame spends on `why`.
const SEARCH_TIME: Duration = Duration::from_millis(60);

impl Game {
    /// The first step into the past frees the camera.
    pub(super) fn seek(&mut self, number: u64) -> Result<(), Diagnostic> {
        let was_in_past = self.is_in_past();
        self.local().map(|local| local.seek(number)).transpose()?;
        if !was_in_past && self.is_in_past() && !matches!(self.view.viewpoint, Viewpoint::Free { .. }) {
            self.view.viewpoint = Viewpoint::free_at(&self.view.world.scene.camera);
        }
        Ok(())
    }

    pub(super) fn is_in_past(&mut self) -> bool {
        self.local().is_some_and(|local| local.is_in_past())
    }

    /// Gives the player their own eyes back as the game goes on from the past, or gets back to the present.
    pub(super) fn leave_past_after<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (was_in_past, result) = (self.is_in_past(), work(self));
        if was_in_past && !self.is_in_past() {
            self.view.viewpoint = Viewpoint::FirstPerson;
        }
        result
    }

    pub(super) fn mark_death(&mut self, event: &str, data: &Data) {
        let Some(sim) = self.local().map(|local| &mut local.runner.sim) else { return };
        if sim.catalog().library.game.deaths.as_deref() == Some(event) {
            let target = if let Some(Data::Actor(id)) = data.field("target") { Some(*id) } else { None };
            let name = target.and_then(|id| Some(sim.world().get(id)?.describe()));
            sim.mark(MarkKind::Death, format!("{} died", name.as_deref().unwrap_or("Something")));
        }
    }

    pub(super) fn ask_why(&mut self, actor: Option<String>, value: &str) -> Result<(), String> {
        let (picker, inspected) = (self.picker(), self.tools.inspector.selection.as_ref().and_then(|it| it.actor));
        let local = self.local().ok_or("the past of a match on a server is only on the server")?;
        let (sim, player) = (&local.runner.sim, local.runner.player);
        let named = actor.map(|name| Selection::named(&name, &sim.world(), player, &picker)).transpose()?;
        let actor =
            named.map_or(inspected.or(player), |it| it.actor).ok_or("name a living actor: me, held or #SLOT")?;
        let inquiry = Inquiry::new(sim, why::watch(sim, actor, value)?);
        self.tools.inquiries.push_back(inquiry);
        self.tools.console.is_open |= self.tools.is_open();
        Ok(())
    }

    /// Call in each frame.
    pub(super) fn pursue_why(&mut self) {
        let began = Instant::now();
        while began.elapsed() < SEARCH_TIME
            && let Some(mut inquiry) = self.tools.inquiries.pop_front()
        {
            match inquiry.advance() {
                Ok(false) => self.tools.inquiries.push_front(inquiry),
                Ok(true) => {
                    let lines = self.frame().map(|frame| why::answer(&inquiry, frame.sim));
                    lines.iter().flatten().for_each(|line| self.reports.note(line));
                }
                Err(problem) => self.reports.diagnose([Diagnostic::error("why", problem)]),
            }
        }
    }
}
