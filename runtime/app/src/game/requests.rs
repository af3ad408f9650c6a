//! Serves what the screens ask of the application.

use brushfire_audio::Sound;
use brushfire_content::Diagnostic;

use super::Game;
use super::question::Question;
use crate::mods::Change;
use crate::screens::Request;

impl Game {
    pub(super) fn serve_requests(&mut self) {
        let (mut last_start, is_guest) = (None, self.visit.is_some());
        let wait = if self.online.is_some() { "Leave the server first." } else { "Stop the replay first." };
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Start(plan) => last_start = Some(plan),
                Request::Order(name, data) if self.orders.len() < crate::screens::MOST_REQUESTS => {
                    self.orders.push((name, data))
                }
                Request::Order(..) => {}
                // The screens are a stranger's, and the mods are the player's.
                Request::EnableMod(..) | Request::RemoveMod(_) | Request::InstallMod(_) | Request::Network(_)
                    if is_guest =>
                {
                    self.reports.announce(wait, self.time)
                }
                Request::Network(errand) => self.ask(Question::Network(errand)),
                Request::Leave if self.online.is_some() => self.leave_server(),
                Request::Leave => {}
                Request::EnableMod(id, on) => match self.mods.is_enabled(&id) {
                    Some(is_on) if is_on == on => {}
                    Some(_) => self.ask(Question::Mods(Change::Switch(id, on))),
                    None => {
                        let problem = Diagnostic::error("app.enable_mod", format!("no mod `{id:.80}` is installed"));
                        self.reports.refuse(&[problem], self.time);
                    }
                },
                Request::RemoveMod(id) => self.ask(Question::Mods(Change::Remove(id))),
                Request::InstallMod(path) => self.offer_mod(&path),
                Request::Sound(file, volume) => {
                    let sound = Sound { file: &file, position: None, source: None, volume };
                    self.audio.iter_mut().for_each(|audio| audio.play(sound));
                }
                // From a menu, so someone is there to be asked.
                Request::Quit if self.screens.is_modal() && self.questions.showing().is_none() => {
                    self.quitting |= !self.offer_to_keep(true);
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
        self.ask(Question::Mods(Change::Install(path.into())));
    }
}
