//! Tells the player and the terminal what went wrong, and keeps errors on screen until they are fixed.

use std::collections::VecDeque;
use std::time::Duration;

use brushfire_content::{Diagnostic, Message};

use crate::warnings::Warnings;

/// How long a remark stays on screen.
const REMARK_TIME: Duration = Duration::from_secs(6);
const LINES_KEPT: usize = 1_000;
const NOT_RELOADED: &str = "Not reloaded: the last good version keeps running";

/// The latest messages, oldest first.
pub type Log = VecDeque<Message>;

pub struct Reports {
    terminal: fn(Message),
    pub log: Log,
    /// All that the last build found.
    of_files: Vec<Diagnostic>,
    /// Whether that build was turned down.
    rejected: bool,
    /// Of hooks, since the last reload.
    of_hooks: Vec<Diagnostic>,
    of_shaders: Vec<Diagnostic>,
    warnings: Warnings,
    /// With the time for which it has shown.
    remark: Option<(String, Duration)>,
}

impl Reports {
    pub fn new(terminal: fn(Message)) -> Self {
        let (log, of_files, rejected, of_hooks, of_shaders, warnings, remark) = Default::default();
        Self { terminal, log, of_files, rejected, of_hooks, of_shaders, warnings, remark }
    }

    pub(crate) fn send(&mut self, message: Message) {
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
    pub fn announce(&mut self, text: &str) {
        self.note(text);
        self.remark = Some((text.into(), Duration::ZERO));
    }

    /// Says why something that the player asked for did not happen.
    pub fn refuse(&mut self, problems: &[Diagnostic]) {
        self.diagnose(problems.iter().cloned());
        self.remark = problems.first().map(|problem| (problem.to_string(), Duration::ZERO));
    }

    /// The errors among these stay on screen until the next reload. So do a modder's warnings, unless they are about a map.
    pub fn stand(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            let is_in_text = [".lua", ".xml"].iter().any(|end| diagnostic.file.to_lowercase().ends_with(end));
            if !diagnostic.is_error() && is_in_text {
                self.warn(diagnostic);
                continue;
            }
            self.of_hooks.extend(diagnostic.is_error().then(|| diagnostic.clone()));
            self.send(Message::Diagnostic(diagnostic));
        }
    }

    /// To the terminal, and for a modder to the screen, unless `check` has said as much.
    pub fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.add(&warning) {
            self.send(Message::Diagnostic(warning));
        }
    }

    /// Takes in what `check` finds in the modder's own mods. What it found the last time is not said again.
    pub fn checked(&mut self, findings: Vec<Diagnostic>) {
        let mut news = self.warnings.replace_findings(findings);
        news.retain(|found| !self.of_files.contains(found));
        self.diagnose(news);
    }

    pub fn warnings(&mut self) -> &mut Warnings {
        &mut self.warnings
    }

    /// Takes in what a build found. A warning that the last one had too is not said again.
    pub fn built(&mut self, diagnostics: Vec<Diagnostic>, swapped_in: bool) {
        let before = std::mem::take(&mut self.of_files);
        self.diagnose(diagnostics.iter().filter(|it| it.is_error() || !before.contains(it)).cloned());
        (self.of_files, self.rejected) = (diagnostics, !swapped_in);
        if swapped_in {
            self.forget_hooks();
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

    pub fn has_failed_hooks(&self) -> bool {
        !self.of_hooks.is_empty()
    }

    /// Call when other mods take over, whose hooks these were not.
    pub fn forget_hooks(&mut self) {
        self.of_hooks.clear();
        self.warnings.forget_play();
    }

    /// What to write above them.
    pub fn errors_title(&self, is_running: bool) -> &'static str {
        match (is_running, self.rejected) {
            (false, _) => "The game will start once this is fixed and saved",
            (true, true) => NOT_RELOADED,
            (true, false) => "Fix this and save; the rest of the game goes on",
        }
    }

    /// The one to show in a frame of this length.
    pub fn remark(&mut self, frame: Duration) -> Option<&str> {
        let (text, shown) = self.remark.as_mut().filter(|(_, shown)| *shown < REMARK_TIME)?;
        *shown += frame;
        Some(text)
    }
}
