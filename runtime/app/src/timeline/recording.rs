//! A replay in the making, and how playing one turned out.

use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

use brushfire_content::Diagnostic;
use brushfire_sim::{ActorId, Sim};

use super::tape::Tape;
use crate::stored::{Entry, LARGEST, MOST_INTERVENTIONS, MOST_TICKS, Moment, Provenance, Replay};

pub struct Recording {
    pub path: PathBuf,
    tape: Tape,
    program: Option<u64>,
    /// The world has been replaced since the last entry.
    pub jumped: bool,
    /// The entries that `bytes` and `interventions` cover.
    measured: usize,
    bytes: usize,
    interventions: usize,
}

impl Recording {
    /// Writes the file at once, so that a place that cannot be written is refused before there is play to lose.
    pub fn start(path: PathBuf, sim: &Sim, player: Option<ActorId>) -> Result<Self, Diagnostic> {
        let (tape, program) = (Tape::default(), Some(sim.fingerprint()));
        let mut recording = Self { path, tape, program, jumped: true, measured: 0, bytes: 0, interventions: 0 };
        recording.write(sim, player)?;
        Ok(recording)
    }

    pub fn tape(&mut self, sim: &Sim, player: Option<ActorId>) -> &mut Tape {
        self.program.take_if(|program| *program != sim.fingerprint());
        if std::mem::take(&mut self.jumped) {
            self.tape.entries.push(Entry::Jump(Rc::new(Moment::of(sim, player))));
        }
        &mut self.tape
    }

    pub fn ticks(&self) -> u64 {
        self.tape.ticks
    }

    /// Whether it has to end now to stay within a replay's limits, with room left for one more jump.
    pub fn is_full(&mut self) -> bool {
        for entry in &self.tape.entries[std::mem::replace(&mut self.measured, self.tape.entries.len())..] {
            self.bytes += entry.size();
            self.interventions += usize::from(entry.is_intervention());
        }
        self.bytes > LARGEST / 2 || self.tape.ticks >= MOST_TICKS || self.interventions + 2 >= MOST_INTERVENTIONS
    }

    /// Writes all that there is so far.
    pub fn write(&mut self, sim: &Sim, player: Option<ActorId>) -> Result<(), Diagnostic> {
        let entries = self.tape(sim, player).entries.as_slice().into();
        let made_with = Provenance::of(&sim.catalog().library);
        Replay { made_with, program: self.program, entries, hash: sim.hash() }.write(&self.path)
    }
}

/// The end of a replay, beside the end of its recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub ticks: u64,
    pub hash: u64,
    pub recorded_hash: u64,
    /// What was different when it was recorded, as clauses.
    pub differences: Vec<String>,
}

impl Ending {
    pub fn of(replay: &Replay, sim: &Sim) -> Self {
        let mut differences = replay.made_with.differences(&sim.catalog().library);
        match replay.program {
            None => differences.push("the mods were edited during the recording".into()),
            Some(program) if program != sim.fingerprint() => differences.push("the scripts or XML have changed".into()),
            Some(_) => {}
        }
        Self { ticks: replay.ticks(), hash: sim.hash(), recorded_hash: replay.hash, differences }
    }

    pub fn is_as_recorded(&self) -> bool {
        self.hash == self.recorded_hash
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "The replay ended after {} ticks with hash {:016x}, ", self.ticks, self.hash)?;
        if self.is_as_recorded() {
            return out.write_str("as recorded.");
        }
        let causes = match self.differences.is_empty() {
            true => "the scripts and XML are the same, so suspect the map or the engine's build".into(),
            false => self.differences.join("; "),
        };
        write!(out, "not the recorded {:016x}: {causes}.", self.recorded_hash)
    }
}
