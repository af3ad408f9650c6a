//! Earlier input that is steering the player: a replay's, or a rewind's.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::ending::Comparison;
use super::tape::Reader;
use crate::stored::{Entry, Replay};

pub struct Playback {
    pub reader: Reader,
    /// With its file. None for a rewind.
    pub replay: Option<(Replay, PathBuf)>,
    /// The player has let go of what they held when it began, so that the next key takes over.
    pub hands_off: bool,
    pub comparison: Comparison,
}

impl Playback {
    pub fn of_rewind(entries: Rc<[Entry]>) -> Self {
        Self { reader: Reader::new(entries), replay: None, hands_off: false, comparison: Comparison::default() }
    }

    pub fn of_replay(replay: Replay, path: &Path) -> Self {
        let entries = replay.entries.clone();
        Self { replay: Some((replay, path.into())), ..Self::of_rewind(entries) }
    }
}
