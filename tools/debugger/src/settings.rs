//! Where the user wants the game to stop. The adapter keeps this, and sends the game all of it after each change.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use brushfire_sim::Watch;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// After this long, a comparison of two texts settles for a rougher answer.
const DIFF_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// By [`file_key`].
    pub lines: BTreeMap<String, FileBreakpoints>,
    pub watches: Vec<(Watch, Breakpoint)>,
    pub stops_on_errors: bool,
    /// The first breakpoints are all there, so a game that has waited for them can start.
    pub is_complete: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { lines: BTreeMap::new(), watches: Vec::new(), stops_on_errors: true, is_complete: false }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileBreakpoints {
    /// What the lines were counted in, if the file could be read.
    pub text: Option<String>,
    pub lines: Vec<(u32, Breakpoint)>,
}

impl FileBreakpoints {
    /// At their lines in another version of the file, as runs in the past or until a save is taken up. Those on lines that
    /// it lacks are left out.
    pub fn placed_in(&self, running: &str) -> Vec<(u32, Breakpoint)> {
        let Some(text) = self.text.as_deref().filter(|text| !text.lines().eq(running.lines())) else {
            return self.lines.clone();
        };
        let [marked, running] = [text, running].map(|text| Vec::from_iter(text.lines().map(str::trim)));
        let diff = capture_diff_slices_deadline(Algorithm::Myers, &marked, &running, Some(Instant::now() + DIFF_TIME));
        let place = |index: usize| {
            let (tag, from, mut to) = diff.iter().map(|it| it.as_tag_tuple()).find(|it| it.1.contains(&index))?;
            to.nth(index - from.start).filter(|_| tag != DiffTag::Delete)
        };
        let moved =
            |(line, it): &(u32, Breakpoint)| Some((place(line.checked_sub(1)? as usize)? as u32 + 1, it.clone()));
        self.lines.iter().filter_map(moved).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub id: u64,
    pub condition: Option<String>,
    pub hits: Option<HitCondition>,
    /// With one, it prints that and does not stop.
    pub log_message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum HitCondition {
    Within(u64, u64),
    Every(u64),
}

impl HitCondition {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (operator, number) = text.trim().split_at(text.trim().find(|it: char| it.is_ascii_digit()).unwrap_or(0));
        Ok(match (operator.trim(), number.parse::<u64>()) {
            ("" | "=" | "==", Ok(count)) => Self::Within(count, count),
            (">=", Ok(count)) => Self::Within(count, u64::MAX),
            (">", Ok(count)) => Self::Within(count.saturating_add(1), u64::MAX),
            ("<=", Ok(count)) => Self::Within(0, count),
            ("<", Ok(count)) => Self::Within(0, count.saturating_sub(1)),
            ("%", Ok(count @ 1..)) => Self::Every(count),
            _ => return Err("write a hit count such as 5, >= 5, < 5 or % 5".into()),
        })
    }

    pub fn holds(self, hits: u64) -> bool {
        match self {
            Self::Within(least, most) => (least..=most).contains(&hits),
            Self::Every(count) => hits.is_multiple_of(count),
        }
    }
}

/// The same for every path to one file. A script that is in no file of its own keeps its name.
pub fn file_key(path: &str) -> String {
    std::fs::canonicalize(path).map_or_else(|_| path.into(), |path| path.to_string_lossy().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_breakpoint_stays_with_its_line_in_another_version() {
        let at = |line: u32| (line, Breakpoint { id: line.into(), condition: None, hits: None, log_message: None });
        let file =
            FileBreakpoints { text: Some("new\r\na\r\nedited\r\nc\r\n".into()), lines: [1, 2, 3, 4].map(at).into() };
        let placed = Vec::from_iter(file.placed_in("a\nb\nc\n").into_iter().map(|(line, it)| (it.id, line)));
        assert_eq!(placed, [(2, 1), (3, 2), (4, 3)]);
    }
}
