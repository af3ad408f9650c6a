//! Saves and replays as files. `docs/formats.md` describes them, and what may change in them.

mod appender;
mod bundle;
mod convert;
mod file;
mod moment;
mod provenance;
mod replay;
#[cfg(test)]
mod tests;
mod types;

use std::path::Path;

use brushfire_content::Diagnostic;
use brushfire_sim::{ActorId, Sim};
use serde::{Deserialize, Serialize};

pub use self::appender::Appender;
pub use self::bundle::{Bundle, Changes};
pub use self::file::{Kind, LARGEST};
pub use self::moment::Moment;
pub use self::provenance::Provenance;
pub use self::replay::{Block, Edition, End, Entry, LONGEST_LINE, MOST_INTERVENTIONS, MOST_TICKS, Replay};

#[derive(Serialize, Deserialize)]
pub struct Save {
    pub made_with: Provenance,
    pub moment: Moment,
}

impl Save {
    pub fn of(sim: &Sim, player: Option<ActorId>) -> Self {
        Self { made_with: Provenance::of(&sim.catalog().library), moment: Moment::of(sim, player) }
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Kind::Save.read(path)
    }

    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        Kind::Save.write(path, self)
    }
}
