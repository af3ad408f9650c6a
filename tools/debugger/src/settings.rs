//! Where the user wants the game to stop. The adapter keeps this, and sends the game all of it after each change.

use std::collections::BTreeMap;

use brushfire_sim::Watch;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// By [`file_key`].
    pub lines: BTreeMap<String, Vec<(u32, Breakpoint)>>,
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
