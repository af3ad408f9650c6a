//! Serves what the screens ask of the application, and asks the player where their own yes is needed.

use brushfire_audio::Sound;
use brushfire_content::Diagnostic;

use super::{Errand, Game};
use crate::mods::Change;
use crate::screens::Request;

impl Game {
    pub(super) fn serve_requests(&mut self) {
        let (mut last_start, is_guest) = (None, self.online.as_ref().is_some_and(|it| it.own_server.is_none()));
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Start(plan) => last_start = Some(plan),
                Request::Order(name, data) if self.orders.len() < crate::screens::MOST_REQUESTS => {
                    self.orders.push((name, data))
                }
                Request::Order(..) => {}
                // The screens are the server's, and the mods are the player's.
                Request::EnableMod(..) | Request::RemoveMod(_) | Request::InstallMod(_) | Request::Network(_)
                    if is_guest =>
                {
                    self.reports.announce("Leave the server first.", self.time)
                }
                Request::Network(errand) if self.question().is_none() => self.errand = Some(errand),
                Request::Network(_) => {}
                Request::Leave => self.leave_server(),
                Request::EnableMod(id, enabled) => {
                    if let Err(problem) = self.mods.set_enabled(&id, enabled) {
                        self.reports.refuse(&[problem], self.time);
                    }
                }
                Request::RemoveMod(id) => self.ask(Change::Remove(id)),
                Request::InstallMod(path) => self.offer_mod(&path),
                Request::Sound(file, volume) => {
                    let sound = Sound { file: &file, position: None, source: None, volume };
                    self.audio.iter_mut().for_each(|audio| audio.play(sound));
                }
                Request::Quit => self.quitting = true,
            }
        }
        if let Some(Err(problem)) = last_start.map(|plan| self.start(plan)) {
            self.reports.refuse(&[problem], self.time);
        }
        match self.mods.take_outcome() {
            Some(Ok(done)) => self.reports.announce(&done, self.time),
            Some(Err(problems)) => self.reports.refuse(&problems, self.time),
            None => {}
        }
    }

    /// Asks the player whether to install the mod at `path`.
    pub fn offer_mod(&mut self, path: &std::path::Path) {
        self.ask(Change::Install(path.into()));
    }

    /// A question that is showing is never swapped for another under the player's hand.
    fn ask(&mut self, change: Change) {
        if self.errand.is_none() {
            self.mods.ask(change);
        }
    }

    /// What waits for the player's own yes: the question, its explanation, and the word for yes.
    pub(super) fn question(&self) -> Option<(&'static str, String, &'static str)> {
        self.errand.as_ref().map(Errand::question).or(self.mods.question.as_ref().map(Change::question))
    }

    pub(super) fn answer(&mut self, yes: bool) {
        self.mods.answer(yes);
        if let Some(Err(problem)) = self.errand.take().filter(|_| yes).map(|errand| self.run_errand(errand)) {
            self.reports.refuse(&[Diagnostic::error("the network", problem)], self.time);
        }
    }
}
