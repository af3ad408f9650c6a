//! The problems that do not stop a mod, as its author is shown them while playing.

use std::time::Duration;

use brushfire_content::Diagnostic;
use rustc_hash::FxHashSet;

/// How long they show in full after a new one, before only their count does.
const READING_TIME: Duration = Duration::from_secs(20);
const MOST_FROM_PLAY: usize = 100;

#[derive(Default)]
pub struct Warnings {
    /// What `check` last found. `None` while no mod is the player's own, when nothing is shown.
    findings: Option<Vec<Diagnostic>>,
    /// Those that showed only in play, since the last reload.
    of_play: Vec<Diagnostic>,
    since_news: Duration,
}

/// `check` and the running game word the same mistake differently, and the game may not know its line.
fn is_same_mistake(one: &Diagnostic, other: &Diagnostic) -> bool {
    (one.file == other.file || one.line == 0)
        && one.subjects().next().is_some_and(|name| other.subjects().any(|it| it == name))
}

impl Warnings {
    /// Returns whether it is news.
    pub(crate) fn add(&mut self, warning: &Diagnostic) -> bool {
        let mut known = self.findings.iter().flatten().chain(self.of_play.iter().filter(|_| warning.line == 0));
        let is_news = !known.any(|found| is_same_mistake(warning, found));
        if is_news && self.of_play.len() < MOST_FROM_PLAY {
            self.of_play.push(warning.clone());
            self.since_news = Duration::ZERO;
        }
        is_news
    }

    /// Returns the new ones. One that has only moved to another line is not new.
    pub(crate) fn replace_findings(&mut self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let before = self.findings.take().unwrap_or_default();
        let known = FxHashSet::from_iter(before.iter().map(|it| (&it.file, &it.message, &it.excerpt)));
        let is_new = |it: &&Diagnostic| !known.contains(&(&it.file, &it.message, &it.excerpt));
        let news = Vec::from_iter(findings.iter().filter(is_new).cloned());
        self.of_play.retain(|warning| !findings.iter().any(|found| is_same_mistake(warning, found)));
        (self.findings, self.since_news) = (Some(findings), Duration::ZERO);
        news
    }

    pub(crate) fn forget_play(&mut self) {
        self.of_play.clear();
    }

    /// Those to show in a frame of this length, and whether they are still to be read.
    pub fn showing(&mut self, frame: Duration) -> (Vec<&Diagnostic>, bool) {
        self.since_news += frame;
        let all = self.findings.iter().flat_map(|findings| self.of_play.iter().chain(findings));
        (all.collect(), self.since_news < READING_TIME)
    }
}
