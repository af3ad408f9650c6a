//! A replay in the making.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use brushfire_content::Diagnostic;
use brushfire_sim::{ActorId, Sim, TICK_MICROS};

use super::tape::Tape;
use crate::stored::{Appender, Block, Bundle, Edition, Entry, LARGEST, MOST_INTERVENTIONS, MOST_TICKS, Moment};

/// The most that a crash loses, in real time and in ticks.
const BLOCK_TIME: Duration = Duration::from_millis(500);
const BLOCK_TICKS: u64 = BLOCK_TIME.as_micros() as u64 / TICK_MICROS;
/// Hashes are spaced so that play lasts this many times as long as working them out does.
const PLAY_PER_HASHING: u64 = 200;
/// With less room than this it ends, while its last block and hash still fit.
const LEAST_ROOM: usize = 64 << 10;

pub struct Recording {
    file: Appender,
    /// Its entries are those that are in no block yet.
    tape: Tape,
    bundle: Bundle,
    /// The world has been replaced since the last entry.
    pub jumped: bool,
    /// In the blocks so far.
    interventions: usize,
    /// When the last block was made, and the tape's ticks then.
    last_block: (Instant, u64),
    /// The tape's ticks from which a block ends with a hash.
    hash_due: u64,
    /// A block was too large. Nothing may follow the gap that it leaves.
    has_overflowed: bool,
}

impl Recording {
    pub fn start(path: PathBuf, sim: &Sim, player: Option<ActorId>) -> Result<Self, Diagnostic> {
        let (mut file, bundle, moment) = (Appender::create(path)?, Bundle::of(sim), Rc::new(Moment::of(sim, player)));
        let entries = vec![Entry::Jump(moment.clone()), Entry::Hash(moment.world.hash())];
        file.append(&Block::Start { edition: Edition::of(sim, bundle.changes_since(&Bundle::default())), entries })?;
        let (tape, jumped, hash_due, has_overflowed) = Default::default();
        let last_block = (Instant::now(), 0);
        Ok(Self { file, tape, bundle, jumped, interventions: 1, last_block, hash_due, has_overflowed })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn ticks(&self) -> u64 {
        self.tape.ticks
    }

    /// Call before anything reaches the logic.
    pub fn tape(&mut self, sim: &Sim, player: Option<ActorId>) -> &mut Tape {
        if std::mem::take(&mut self.jumped) {
            self.flush();
            let before = self.bundle.clone();
            self.bundle.add_ground(sim);
            let files = self.bundle.changes_since(&before);
            if !files.is_empty() {
                self.append(&Block::Files(files));
            }
            self.add_alone(Entry::Jump(Rc::new(Moment::of(sim, player))));
        }
        &mut self.tape
    }

    /// Call after a reload.
    pub fn note_reload(&mut self, sim: &Sim) {
        let before = std::mem::replace(&mut self.bundle, Bundle::of(sim));
        self.add_alone(Entry::Reload(Rc::new(Edition::of(sim, self.bundle.changes_since(&before)))));
    }

    /// An entry that may be too large gets a block of its own, so that it takes no play with it.
    fn add_alone(&mut self, entry: Entry) {
        self.flush();
        self.tape.entries.push(entry);
        self.flush();
    }

    fn flush(&mut self) {
        let entries = std::mem::take(&mut self.tape.entries);
        self.interventions += entries.iter().filter(|it| it.is_intervention()).count();
        self.last_block = (Instant::now(), self.tape.ticks);
        if !entries.is_empty() {
            self.append(&Block::Entries(entries));
        }
    }

    fn append(&mut self, block: &Block) {
        self.has_overflowed = self.has_overflowed || self.file.append(block).is_err();
    }

    /// Hands the disk what is due. Returns a failure to write, which the recording outlasts.
    pub fn keep_up(&mut self, sim: &Sim) -> Option<Diagnostic> {
        let (then, ticks) = self.last_block;
        if !self.tape.entries.is_empty() && (then.elapsed() >= BLOCK_TIME || self.tape.ticks >= ticks + BLOCK_TICKS) {
            if self.tape.ticks >= self.hash_due && !self.jumped {
                let began = Instant::now();
                self.tape.entries.push(Entry::Hash(sim.hash()));
                self.hash_due = self.tape.ticks + began.elapsed().as_micros() as u64 * PLAY_PER_HASHING / TICK_MICROS;
            }
            self.flush();
        }
        self.file.take_failure()
    }

    /// The limit that it has reached, if it has to end now. There is room for a jump and one more intervention.
    pub fn limit_reached(&self) -> Option<String> {
        let interventions = self.interventions + self.tape.entries.iter().filter(|it| it.is_intervention()).count();
        if self.has_overflowed || self.file.room < LEAST_ROOM {
            Some(format!("{} MiB", LARGEST >> 20))
        } else if self.tape.ticks >= MOST_TICKS {
            Some(format!("{} hours", MOST_TICKS * TICK_MICROS / 3_600_000_000))
        } else {
            (interventions + 2 >= MOST_INTERVENTIONS).then(|| format!("{MOST_INTERVENTIONS} lines, jumps and reloads"))
        }
    }

    /// Waits until all is on the disk. After an error it can go on.
    pub fn finish(&mut self, sim: &Sim, player: Option<ActorId>) -> Result<(), Diagnostic> {
        self.tape(sim, player).entries.push(Entry::Hash(sim.hash()));
        self.flush();
        self.file.append(&Block::End)?;
        self.file.sync()
    }
}
