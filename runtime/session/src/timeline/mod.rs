//! Time that can be gone back over: the history for a rewind, a recording, and the playback of either.

mod ending;
mod history;
mod recording;
mod replay_mods;
mod tape;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};

pub use self::ending::{Comparison, Ending};
pub use self::history::{History, REACH};
pub use self::recording::Recording;
pub use self::replay_mods::{ReplayMods, build};
pub use self::tape::{Playback, Tape};
use crate::Runner;
use crate::debugging::MatchPast;
use crate::stored::Entry;

/// What the application should act on, or tell the player.
#[derive(Debug, PartialEq)]
pub enum Notice {
    /// Another match has started.
    Started,
    /// The world was replaced by an earlier or a saved one.
    Jumped,
    /// The logic has taken up a version of a replay's mods, or the player's own again.
    ChangedMods,
    Note(String),
    Replayed(Ending),
    Recorded(PathBuf),
    /// By a script.
    Saved(PathBuf),
    Failed(Diagnostic),
}

#[derive(Default)]
pub struct Timeline {
    /// The player is in a tool, a menu or another window. Such time does not count for a rewind, or editing a file
    /// would push the moment of interest out of reach.
    pub away: bool,
    pub notices: Vec<Notice>,
    pub(crate) history: History,
    pub(crate) recording: Option<Recording>,
    pub(crate) playback: Option<Playback>,
    pub(crate) replay_mods: Option<ReplayMods>,
    pub(crate) has_replays_storage: bool,
    /// The last rewind's entries, which another repeats, and for how many more ticks of standing still.
    pub(crate) last_rewind: Option<(Rc<[Entry]>, u64)>,
    /// What led up to the last failure of a script.
    pub(crate) failure: Option<MatchPast>,
}

impl Timeline {
    /// Call when the world has been replaced by another than the one that is playing.
    pub(crate) fn start_afresh(&mut self) {
        (self.playback, self.last_rewind) = (None, None);
        self.jumped();
    }

    pub(crate) fn jumped(&mut self) {
        self.history = History::default();
        self.recording.iter_mut().for_each(|recording| recording.jumped = true);
    }

    /// Call before anything reaches the logic, with what adds it to a tape.
    pub(crate) fn write(&mut self, Runner { sim, player, .. }: &Runner, for_rewinding: bool, add: impl Fn(&mut Tape)) {
        match for_rewinding {
            true => self.history.tape(sim, *player).into_iter().for_each(&add),
            false => self.history.skip(),
        }
        self.recording.iter_mut().for_each(|recording| add(recording.tape(sim, *player)));
    }

    /// The ticks played and left, while earlier input is steering the player.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.playback.as_ref().map(|it| (it.reader.played, it.reader.length - it.reader.played))
    }

    /// Whether a file is playing, which holds any change of map itself.
    pub fn is_replaying(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| playback.replay.is_some())
    }

    pub fn has_failure(&self) -> bool {
        self.failure.is_some()
    }

    pub fn recorded_ticks(&self) -> Option<u64> {
        self.recording.as_ref().map(Recording::ticks)
    }

    /// The player's own mods, while the logic runs those that a replay carries.
    pub fn own_mods(&self) -> Option<&Arc<Library>> {
        self.replay_mods.as_ref().map(|mods| &mods.own)
    }
}
