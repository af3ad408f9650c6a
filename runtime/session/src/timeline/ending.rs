//! How playing a replay turned out.

use std::fmt;

use brushfire_sim::Sim;

use crate::stored::{End, Replay};

/// The state's hash beside the recording's last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub hash: u64,
    pub recorded_hash: u64,
    /// After how many ticks. In a file that is not whole, a few more may follow.
    pub ticks: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub ticks: u64,
    pub comparison: Comparison,
    /// What was different when it was recorded, as clauses.
    pub differences: Vec<String>,
    pub end: End,
}

impl Ending {
    /// `carried` says that it ran on its own scripts and XML, whatever their edits.
    pub(crate) fn of(replay: &Replay, comparison: Comparison, sim: &Sim, carried: bool) -> Self {
        let mut differences = replay.made_with.differences(&sim.catalog().library);
        match replay.program {
            _ if carried => {}
            None => differences.push("the mods were edited during the recording".into()),
            Some(program) if program != sim.fingerprint() => differences.push("the scripts or XML have changed".into()),
            Some(_) => {}
        }
        Self { ticks: replay.ticks(), comparison, differences, end: replay.end }
    }

    pub fn is_as_recorded(&self) -> bool {
        self.comparison.hash == self.comparison.recorded_hash
    }

    /// For a file that is not whole.
    pub fn note(&self) -> Option<String> {
        let what = match self.end {
            End::Whole => return None,
            End::Cut => "The recording was cut short, as by a crash or a full disk",
            End::Damaged => "The replay is damaged from a point on",
        };
        Some(format!("{what}; the {} ticks before that were played.", self.ticks))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Comparison { hash, recorded_hash, ticks } = self.comparison;
        self.note().iter().try_for_each(|note| write!(out, "{note} "))?;
        let when = if ticks == self.ticks { String::new() } else { format!(" at tick {ticks}") };
        write!(out, "The replay ended after {} ticks with hash {hash:016x}{when}, ", self.ticks)?;
        if self.is_as_recorded() {
            return out.write_str("as recorded.");
        }
        let causes = match self.differences.is_empty() {
            true => "the scripts and XML are the same, so suspect the map or the engine's build".into(),
            false => self.differences.join("; "),
        };
        write!(out, "not the recorded {recorded_hash:016x}: {causes}.")
    }
}
