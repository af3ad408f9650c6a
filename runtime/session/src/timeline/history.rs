//! The last few seconds of play, kept for rewinding.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use brushfire_sim::journal::MOST_ACTORS;
use brushfire_sim::{ActorId, Sim, TICK_MICROS};

use super::tape::Tape;
use crate::stored::{Entry, Moment};

const SECOND: u64 = 1_000_000 / TICK_MICROS;
/// The ticks that a rewind goes back.
pub const REACH: u64 = 10 * SECOND;
/// Snapshots are spaced so that play lasts this many times as long as taking them does, but from a second to [`REACH`]
/// apart. A large world is thus copied seldom, and kept only twice.
const PLAY_PER_COPYING: u64 = 200;

#[derive(Default)]
pub struct History {
    /// Oldest first. Each starts with a snapshot.
    tapes: VecDeque<Tape>,
    /// Ticks on the last tape at which the next is due.
    spacing: u64,
}

impl History {
    /// The tape to add to, unless the world is too large to rewind.
    pub fn tape(&mut self, sim: &Sim, player: Option<ActorId>) -> Option<&mut Tape> {
        if sim.world().population() > MOST_ACTORS {
            self.tapes.clear();
        } else if self.tapes.back().is_none_or(|tape| tape.ticks >= self.spacing) {
            let began = Instant::now();
            self.tapes.push_back(Tape::from(Rc::new(Moment::of(sim, player))));
            let copying = began.elapsed().as_micros() as u64;
            self.spacing = (copying * PLAY_PER_COPYING / TICK_MICROS).clamp(SECOND, REACH);
        }
        while self.tapes.len() > 1 && self.tapes.iter().skip(1).map(|tape| tape.ticks).sum::<u64>() >= REACH {
            self.tapes.pop_front();
        }
        self.tapes.back_mut()
    }

    /// A tick went by that is not kept, so what follows needs a snapshot of its own.
    pub fn skip(&mut self) {
        self.spacing = 1;
    }

    /// The oldest snapshot, and all the input since.
    pub fn entries(&self) -> Option<Rc<[Entry]>> {
        let start = self.tapes.front().filter(|tape| tape.ticks > 0)?.entries.first();
        Some(start.into_iter().chain(self.tapes.iter().flat_map(|tape| &tape.entries[1..])).cloned().collect())
    }

    #[cfg(test)]
    pub fn snapshots(&self) -> usize {
        self.tapes.len()
    }
}
