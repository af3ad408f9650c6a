//! What waits for the player's own yes, whichever script or drop asked for it.

use std::collections::VecDeque;

use brushfire_content::Diagnostic;
use brushfire_net::Hosting;

use super::{Errand, Game};
use crate::mods::Change;
use crate::notices::{self, Wording, one_line};
use crate::settings::SettingChange;

/// Seconds for which a question must have shown, with no key pressed, before it takes a yes. A script chooses when it
/// comes, and could otherwise catch a key or a click that was meant for the game.
pub const SETTLING: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Mods(Change),
    Network(Errand),
    /// Whether to store what a stranger's screens have changed.
    Keep {
        changes: Vec<SettingChange>,
        then_quit: bool,
    },
}

impl Question {
    pub fn wording(&self) -> Wording {
        let about = |title, subject: &str, outcome: &str, yes| Wording {
            title,
            detail: format!("{}\n\n{outcome}", one_line(subject, 300)),
            yes,
            no: "Cancel",
        };
        match self {
            Self::Mods(Change::Install(path)) => {
                let outcome = "It will be switched on now. Its scripts can change the game and its settings, and \
                    nothing else on this computer.";
                about("Install this mod?", &path.to_string_lossy(), outcome, "Install")
            }
            Self::Mods(Change::Remove(id)) => {
                about("Remove this mod?", id, "Its files move to `removed` in Brushfire's folder.", "Remove")
            }
            Self::Mods(Change::Switch(id, true)) => {
                about("Switch this mod on?", id, "It joins this match, and later ones.", "Switch on")
            }
            Self::Mods(Change::Switch(id, false)) => {
                about("Switch this mod off?", id, "It stays installed. Mods that need it stop too.", "Switch off")
            }
            Self::Network(Errand::Join { address, .. }) => {
                let outcome = "Its mods will be downloaded. Their scripts can change the game while you are there, and \
                    nothing else on this computer.";
                about("Join this server?", address, outcome, "Join")
            }
            Self::Network(Errand::Host { address, password, .. }) => {
                let address = address.clone().unwrap_or_else(|| Hosting::USUAL_ADDRESS.to_string());
                let who = if password.is_some() { "and has the password " } else { "" };
                let outcome =
                    format!("Whoever can reach this address {who}can join, and download the mods that are on.");
                about("Host a match?", &address, &outcome, "Host")
            }
            Self::Keep { changes, .. } => {
                let count =
                    if changes.len() == 1 { "this change".into() } else { format!("these {} changes", changes.len()) };
                let lines: String = changes.iter().map(|change| format!("\n{change}")).collect();
                let detail = format!("The screens of a server or a replay made {count}, for the visit only.\n{lines}");
                Wording { title: "Keep these settings?", detail, yes: "Keep", no: "Do not keep" }
            }
        }
    }
}

#[derive(Default)]
pub struct Questions {
    /// The first is showing.
    queue: VecDeque<Question>,
    /// Since when it has shown with no key pressed. None until it has been drawn.
    calm_since: Option<f64>,
}

impl Questions {
    pub fn showing(&self) -> Option<&Question> {
        self.queue.front()
    }

    fn takes_yes(&self, now: f64) -> bool {
        self.calm_since.is_some_and(|since| now - since >= SETTLING)
    }
}

impl Game {
    /// A question that is showing is never swapped for another under the player's hand, and scripts cannot pile them up.
    pub(super) fn ask(&mut self, question: Question) {
        let may_come = match question {
            Question::Keep { .. } => true,
            Question::Mods(_) if self.mods.is_changing() => false,
            _ => self.questions.queue.is_empty(),
        };
        if may_come {
            self.reports.note(&format!("Asking in the window: {}", question.wording().title));
            self.questions.queue.push_back(question);
        }
    }

    /// No script can write there, which tells the application's questions from any picture of one.
    pub fn window_title(&self) -> String {
        self.questions.showing().map_or("Brushfire".into(), |it| format!("Brushfire asks: {}", it.wording().title))
    }

    pub(super) fn show_question(&mut self, gui: &egui::Context) {
        let Some(wording) = self.questions.showing().map(Question::wording) else { return };
        self.questions.calm_since.get_or_insert(self.time);
        if let Some(answer) = notices::question(gui, &wording, self.questions.takes_yes(self.time)) {
            self.answer(answer);
        }
    }

    /// Not Enter, which may be the very key that led to the question.
    pub(super) fn answer_with(&mut self, key: &str, text: Option<&str>) {
        let takes_yes = self.questions.takes_yes(self.time);
        match (key, text) {
            (_, Some("y" | "Y")) | ("Y", _) if takes_yes => self.answer(true),
            ("Escape" | "N", _) => self.answer(false),
            ("Mouse1" | "Shift" | "WheelUp" | "WheelDown", _) if takes_yes => {}
            _ => self.questions.calm_since = None,
        }
    }

    fn answer(&mut self, yes: bool) {
        self.questions.calm_since = None;
        match self.questions.queue.pop_front() {
            Some(Question::Keep { changes, then_quit }) => {
                self.settle_changes(yes.then_some(&changes));
                self.quitting |= then_quit;
            }
            Some(Question::Mods(change)) if yes => self.mods.change(change),
            Some(Question::Network(errand)) if yes => {
                if let Err(problem) = self.run_errand(errand) {
                    self.reports.refuse(&[Diagnostic::error("the network", problem)], self.time);
                }
            }
            _ => {}
        }
    }
}
