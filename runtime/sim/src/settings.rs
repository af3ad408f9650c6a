//! All that decides how a match starts.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchSettings {
    /// The name of a world or map, or a path. None is empty space.
    pub map: Option<String>,
    /// An id, or the last part of one. None is the mods' default.
    pub mode: Option<String>,
    pub mutators: Vec<String>,
    /// Whether the mutators that are on by default join those.
    pub default_mutators: bool,
    /// Whether the map's entities are spawned.
    pub entities: bool,
    pub seed: u64,
}

impl Default for MatchSettings {
    fn default() -> Self {
        Self { map: None, mode: None, mutators: Vec::new(), default_mutators: true, entities: true, seed: 0 }
    }
}
