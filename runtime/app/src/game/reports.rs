//! Tells the player and the terminal what went wrong, and keeps errors on screen until they are fixed.

use std::collections::VecDeque;

use brushfire_content::Diagnostic;

use crate::notices;

/// Seconds that a remark stays on screen.
const REMARK_TIME: f64 = 6.0;
const LINES_KEPT: usize = 1_000;
const NOT_RELOADED: &str = "Not reloaded: the last good version keeps running";

/// A line for the terminal.
#[derive(Clone, Debug)]
pub enum Message {
    /// By a script.
    Printed(String),
    Diagnostic(Diagnostic),
    /// By the application.
    Note(String),
}

pub struct Reports {
    terminal: fn(Message),
    /// The latest messages, oldest first.
    pub log: VecDeque<Message>,
    /// All that the last build found.
    of_files: Vec<Diagnostic>,
    /// Whether that build was turned down.
    rejected: bool,
    /// Of hooks, since the last reload.
    of_hooks: Vec<Diagnostic>,
    of_shaders: Vec<Diagnostic>,
    /// With the time that it was made.
    remark: Option<(String, f64)>,
}

impl Reports {
    pub fn new(terminal: fn(Message)) -> Self {
        Self {
            terminal,
            log: VecDeque::new(),
            of_files: Vec::new(),
            rejected: false,
            of_hooks: Vec::new(),
            of_shaders: Vec::new(),
            remark: None,
        }
    }

    fn send(&mut self, message: Message) {
        if self.log.len() == LINES_KEPT {
            self.log.pop_front();
        }
        self.log.push_back(message.clone());
        (self.terminal)(message);
    }

    pub fn print(&mut self, line: &str) {
        self.send(Message::Printed(line.into()));
    }

    pub fn note(&mut self, text: &str) {
        self.send(Message::Note(text.into()));
    }

    /// To the terminal alone.
    pub fn diagnose(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|it| self.send(Message::Diagnostic(it)));
    }

    /// To the terminal, and for a few seconds to the screen.
    pub fn announce(&mut self, text: &str, now: f64) {
        self.note(text);
        self.remark = Some((text.into(), now));
    }

    /// Says why something that the player asked for did not happen.
    pub fn refuse(&mut self, problems: &[Diagnostic], now: f64) {
        self.diagnose(problems.iter().cloned());
        self.remark = problems.first().map(|problem| (problem.to_string(), now));
    }

    /// The errors among these stay on screen until the next reload.
    pub fn stand(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.of_hooks.extend(diagnostic.is_error().then(|| diagnostic.clone()));
            self.send(Message::Diagnostic(diagnostic));
        }
    }

    /// Takes in what a build found. A warning that the last one had too is not said again.
    pub fn built(&mut self, diagnostics: Vec<Diagnostic>, swapped_in: bool) {
        let before = std::mem::take(&mut self.of_files);
        self.diagnose(diagnostics.iter().filter(|it| it.is_error() || !before.contains(it)).cloned());
        (self.of_files, self.rejected) = (diagnostics, !swapped_in);
        if swapped_in {
            self.of_hooks.clear();
        }
    }

    pub fn reloaded(&mut self, diagnostics: Vec<Diagnostic>, swapped_in: bool) {
        self.built(diagnostics, swapped_in);
        self.note(&format!("{}.", if swapped_in { "Reloaded" } else { NOT_RELOADED }));
    }

    pub fn set_shader_errors(&mut self, errors: &[Diagnostic]) {
        if self.of_shaders != errors {
            let before = std::mem::replace(&mut self.of_shaders, errors.to_vec());
            self.diagnose(errors.iter().filter(|it| !before.contains(it)).cloned());
        }
    }

    /// The errors that are on screen.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.of_files.iter().filter(|it| it.is_error()).chain(&self.of_hooks).chain(&self.of_shaders)
    }

    /// Call when other mods take over, whose hooks these were not.
    pub fn forget_hooks(&mut self) {
        self.of_hooks.clear();
    }

    /// `stranger` is the title for errors while the mods in play are not the player's to fix.
    pub(super) fn show(&mut self, gui: &egui::Context, is_running: bool, stranger: Option<&str>, now: f64) {
        let errors: Vec<_> = self.errors().collect();
        let title = match (is_running, self.rejected) {
            (false, _) => "The game will start once this is fixed and saved",
            (true, true) => NOT_RELOADED,
            (true, false) => "Fix this and save; the rest of the game goes on",
        };
        if !errors.is_empty() {
            notices::errors(gui, stranger.unwrap_or(title), &errors);
        }
        self.remark.take_if(|(_, made)| now - *made > REMARK_TIME);
        if let Some((text, _)) = &self.remark {
            notices::remark(gui, text);
        }
    }
}
