//! What waits for the player's own yes, whichever script or drop asked for it.

use brushfire_content::{Diagnostic, printable};
use brushfire_net::Hosting;

use super::{Errand, Game};
use crate::mods::Change;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Mods(Change),
    Network(Errand),
}

impl Question {
    /// The title, the explanation, and the word for yes.
    pub fn wording(&self) -> (&'static str, String, &'static str) {
        let about = |subject: &str, outcome: &str| format!("{}\n\n{outcome}", printable(subject));
        match self {
            Self::Mods(Change::Install(path)) => {
                let outcome =
                    "It will be switched on now. Its scripts can change the game, and nothing else on this computer.";
                ("Install this mod?", about(&path.to_string_lossy(), outcome), "Install")
            }
            Self::Mods(Change::Remove(id)) => {
                ("Remove this mod?", about(id, "Its files move to `removed` in Brushfire's folder."), "Remove")
            }
            Self::Network(Errand::Join { address, .. }) => {
                let outcome = "Its mods will be downloaded. Their scripts can change the game and its settings, and \
                    nothing else on this computer.";
                ("Join this server?", about(address, outcome), "Join")
            }
            Self::Network(Errand::Host { address, password, .. }) => {
                let address = address.clone().unwrap_or_else(|| Hosting::USUAL_ADDRESS.to_string());
                let who = if password.is_some() { "and has the password " } else { "" };
                let outcome =
                    format!("Whoever can reach this address {who}can join, and download the mods that are on.");
                ("Host a match?", about(&address, &outcome), "Host")
            }
        }
    }
}

impl Game {
    /// A question that is showing is never swapped for another under the player's hand.
    pub(super) fn ask(&mut self, question: Question) {
        if !(matches!(question, Question::Mods(_)) && self.mods.is_changing()) {
            self.question.get_or_insert(question);
        }
    }

    pub(super) fn answer(&mut self, yes: bool) {
        match self.question.take().filter(|_| yes) {
            Some(Question::Mods(change)) => self.mods.change(change),
            Some(Question::Network(errand)) => {
                if let Err(problem) = self.run_errand(errand) {
                    self.reports.refuse(&[Diagnostic::error("the network", problem)], self.time);
                }
            }
            None => {}
        }
    }
}
