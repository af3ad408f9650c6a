//! What waits for the player's own yes, whichever script or drop asked for it.

use std::collections::VecDeque;

use brushfire_content::one_line;
use brushfire_index::Address;
use brushfire_net::Hosting;
use brushfire_session::ConnectRequest;
use brushfire_view::{ModChange, SettingChange};

use crate::notices::{self, Wording};

/// Seconds for which a question must have shown, with no key pressed, before it takes a yes. A script chooses when it
/// comes, and could otherwise catch a key or a click that was meant for the game.
pub const SETTLING: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Mods(ModChange),
    ReadIndexes(Vec<Address>),
    Connect(ConnectRequest),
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
        let listing = |title, lines: Vec<String>, outcome: &str, yes| {
            let lines = Vec::from_iter(lines.iter().map(|line| one_line(line, 300))).join("\n");
            Wording { title, detail: format!("{lines}\n\n{outcome}"), yes, no: "Cancel" }
        };
        let powers = "scripts can change the game and its settings, and nothing else on this computer.";
        match self {
            Self::Mods(ModChange::Install(path)) => {
                let outcome = format!("It will be switched on now. Its {powers}");
                about("Install this mod?", &path.to_string_lossy(), &outcome, "Install")
            }
            Self::Mods(ModChange::Download(address)) => {
                let outcome = format!("It will be downloaded with what it requires, and switched on. Its {powers}");
                about("Install this mod?", address.as_str(), &outcome, "Install")
            }
            Self::Mods(ModChange::Fetch(plan)) => {
                let switched = plan.switched_on.iter().map(|id| format!("{id}, which you have switched off"));
                let lines = Vec::from_iter(plan.steps.iter().map(ToString::to_string).chain(switched));
                let title = if lines.len() == 1 { "Install this mod?" } else { "Install these mods?" };
                listing(title, lines, &format!("What is new will be switched on now. A mod's {powers}"), "Install")
            }
            Self::Mods(ModChange::ForgetIndex(address)) => {
                about("Forget this index?", address.as_str(), "Its mods stay, and get no more updates.", "Forget")
            }
            Self::ReadIndexes(all) => {
                let outcome =
                    "Brushfire will fetch the list of mods and their pictures from there, and install nothing.";
                listing("Look for mods?", all.iter().map(ToString::to_string).collect(), outcome, "Look")
            }
            Self::Mods(ModChange::Remove(id)) => {
                about("Remove this mod?", id, "Its files move to `removed` in Brushfire's folder.", "Remove")
            }
            Self::Mods(ModChange::Switch(id, true)) => {
                about("Switch this mod on?", id, "It joins this match, and later ones.", "Switch on")
            }
            Self::Mods(ModChange::Switch(id, false)) => {
                about("Switch this mod off?", id, "It stays installed. Mods that need it stop too.", "Switch off")
            }
            Self::Connect(ConnectRequest::Join { address, .. }) => {
                let outcome = "Its mods will be downloaded. Their scripts can change the game while you are there, and \
                    nothing else on this computer.";
                about("Join this server?", address, outcome, "Join")
            }
            Self::Connect(ConnectRequest::Host { address, password, opens_port, .. }) => {
                let everywhere = format!("Port {} of this computer", Hosting::DEFAULT_ADDRESS.port());
                let address = address.clone().unwrap_or(everywhere);
                let router = match opens_port {
                    true => " Your router will be asked to let in the whole internet, until the match ends.",
                    false => "",
                };
                let who = if password.is_some() { "and has the password " } else { "" };
                let outcome =
                    format!("Whoever can reach this address {who}can join, and download the mods that are on.{router}");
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

    /// A question that is showing is never swapped for another under the player's hand, and scripts cannot pile them
    /// up. Says whether it will be asked.
    pub fn ask(&mut self, question: Question) -> bool {
        let may_come = self.queue.is_empty() || matches!(question, Question::Keep { .. });
        self.queue.extend(may_come.then_some(question));
        may_come
    }

    /// Returns the answer if one was clicked.
    pub fn show(&mut self, gui: &egui::Context, now: f64) -> Option<bool> {
        let wording = self.showing()?.wording();
        self.calm_since.get_or_insert(now);
        notices::question(gui, &wording, self.takes_yes(now))
    }

    /// Returns the answer that a key gives. Enter gives none: it may be the very key that led to the question.
    pub fn press(&mut self, key: &str, text: Option<&str>, now: f64) -> Option<bool> {
        match (key, text, self.takes_yes(now)) {
            (_, Some("y" | "Y"), true) | ("Y" | "PadY", _, true) => return Some(true),
            ("Escape" | "N" | "PadB" | "PadStart", ..) => return Some(false),
            ("Mouse1" | "Shift" | "WheelUp" | "WheelDown", _, true) => {}
            _ => self.calm_since = None,
        }
        None
    }

    /// Takes away the one that has been answered.
    pub fn close(&mut self) -> Option<Question> {
        self.calm_since = None;
        self.queue.pop_front()
    }

    fn takes_yes(&self, now: f64) -> bool {
        self.calm_since.is_some_and(|since| now - since >= SETTLING)
    }
}
