//! Serves what the screens ask of the application, some of it only with the player's yes.

use brushfire_audio::{OneShot, Playback};
use brushfire_content::Diagnostic;
use brushfire_view::{MOST_REQUESTS, ModChange, Request};

use super::Game;
use crate::questions::Question;

impl Game {
    pub(super) fn serve_requests(&mut self) {
        let (mut last_start, is_guest) = (None, self.preferences.is_visiting());
        let wait = if self.remote().is_some() { "Leave the server first." } else { "Stop the replay first." };
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Start(setup) => last_start = Some(setup),
                Request::Order(name, data) if self.orders.len() < MOST_REQUESTS => self.orders.push((name, data)),
                Request::Order(..) => {}
                // The screens are a stranger's, and the mods are the player's.
                Request::EnableMod(..) | Request::RemoveMod(_) | Request::InstallMod(_) | Request::Connect(_)
                    if is_guest =>
                {
                    self.reports.announce(wait)
                }
                Request::Connect(request) => self.ask(Question::Connect(request)),
                Request::Leave if self.remote().is_some() => self.leave_server(),
                Request::Leave => {}
                Request::EnableMod(id, on) => match self.mods.is_enabled(&id) {
                    Some(is_on) if is_on == on => {}
                    Some(_) => self.ask(Question::Mods(ModChange::Switch(id, on))),
                    None => {
                        let problem = Diagnostic::error("app.enable_mod", format!("no mod `{id:.80}` is installed"));
                        self.reports.refuse(&[problem]);
                    }
                },
                Request::RemoveMod(id) => self.ask(Question::Mods(ModChange::Remove(id))),
                Request::InstallMod(path) => self.offer_mod(&path),
                Request::Sound(file, volume) => {
                    let sound = OneShot { is_interface: true, ..OneShot::new(&file, Playback::new(None, volume)) };
                    self.view.audio.iter_mut().for_each(|audio| audio.play(sound));
                }
                // From a menu, so someone is there to be asked.
                Request::Quit if self.view.scripts.screens.is_modal() && self.questions.showing().is_none() => {
                    self.quitting |= !self.offer_to_keep_settings(true);
                }
                Request::Quit => self.quitting = true,
            }
        }
        if let Some(Err(problem)) = last_start.map(|setup| self.start(setup)) {
            self.reports.refuse(&[problem]);
        }
        match self.mods.take_outcome() {
            Some(Ok(done)) => self.reports.announce(&done),
            Some(Err(problems)) => self.reports.refuse(&problems),
            None => {}
        }
    }

    /// Asks the player whether to install the mod at `path`.
    pub fn offer_mod(&mut self, path: &std::path::Path) {
        self.ask(Question::Mods(ModChange::Install(path.into())));
    }

    /// Says whether a visit had changed anything to ask about.
    pub(super) fn offer_to_keep_settings(&mut self, then_quit: bool) -> bool {
        let changes = self.preferences.take_changes();
        let has_changes = !changes.is_empty();
        if has_changes {
            self.ask(Question::Keep { changes, then_quit });
        }
        has_changes
    }

    /// Call once a stranger's screens can no longer run.
    pub(super) fn end_visit(&mut self) {
        if self.preferences.is_visiting() {
            self.offer_to_keep_settings(false);
            self.preferences.end_visit();
            // What they asked for last must not pass for the wish of the player's own screens.
            self.requests.clear();
        }
    }

    fn ask(&mut self, question: Question) {
        let title = question.wording().title;
        let is_busy = matches!(question, Question::Mods(_)) && self.mods.is_changing();
        if !is_busy && self.questions.ask(question) {
            self.reports.note(&format!("Asking in the window: {title}"));
        }
    }

    pub(super) fn answer(&mut self, yes: bool) {
        match self.questions.close() {
            Some(Question::Keep { changes, then_quit }) => {
                if !yes {
                    self.preferences.decline();
                } else if let Err(problem) = self.preferences.keep(&changes) {
                    self.reports.refuse(&[Diagnostic::error("the settings", problem)]);
                }
                self.quitting |= then_quit;
            }
            Some(Question::Mods(change)) if yes => self.mods.change(change),
            Some(Question::Connect(request)) if yes => {
                if let Err(problem) = self.start_connecting(request) {
                    self.reports.refuse(&[Diagnostic::error("the network", problem)]);
                }
            }
            _ => {}
        }
    }

    /// No script can write there, which tells the application's questions from any picture of one.
    pub fn window_title(&self) -> String {
        self.questions.showing().map_or("Brushfire".into(), |it| format!("Brushfire asks: {}", it.wording().title))
    }
}
