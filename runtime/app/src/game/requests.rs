//! Serves what the screens ask of the application, some of it only with the player's yes.

use brushfire_audio::{OneShot, Playback};
use brushfire_content::Diagnostic;
use brushfire_view::{MOST_REQUESTS, Request};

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
                Request::Mods(_) | Request::Connect(_) | Request::FindServers | Request::Save(_) | Request::Load(_)
                    if is_guest =>
                {
                    self.reports.announce(wait)
                }
                Request::Mods(request) => self.serve_mod_request(request),
                Request::FindServers => {
                    let problem = self.servers.start_looking().err();
                    problem
                        .into_iter()
                        .for_each(|why| self.reports.announce(&format!("Cannot look for games: {why}.")));
                }
                Request::Copy(invite) => {
                    self.view.gui.context.copy_text(invite.to_string());
                    self.reports.announce(&format!("Copied {invite}"));
                }
                Request::Connect(request) => self.ask(Question::Connect(request)),
                Request::Save(name) => {
                    let outcome = self.save(self.saves.list.unused_path(&name));
                    self.tell(outcome);
                }
                Request::Load(path) => {
                    let outcome = self.load(&path, true);
                    self.tell(outcome);
                    self.handle_notices();
                }
                Request::Leave if self.remote().is_some() => self.leave_server(),
                Request::Leave => {}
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
        self.servers.poll(self.view.scripts.screens.is_modal());
        match self.mods.take_outcome() {
            Some(Ok(done)) => self.reports.announce(&done),
            Some(Err(problems)) => self.reports.refuse(&problems),
            None => {}
        }
    }

    fn tell(&mut self, outcome: Result<String, Diagnostic>) {
        match outcome {
            Ok(done) => self.reports.announce(&done),
            Err(problem) => self.reports.refuse(&[problem]),
        }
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

    pub(super) fn ask(&mut self, question: Question) {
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
            Some(Question::ReadIndexes(all)) if yes => all.into_iter().for_each(|it| self.mods.browser.fetch(it)),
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
        let name = self.mods.standalone.as_ref().map_or("Brushfire", |game| &game.title);
        self.questions.showing().map_or(name.into(), |it| format!("{name} asks: {}", it.wording().title))
    }
}
