//! Saves, replays and mods' storage as files. `docs/formats.md` describes them, and what may change in them.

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
use brushfire_sim::world::storage::Store;
use brushfire_sim::{ActorId, Sim};
use serde::{Deserialize, Serialize};

pub use self::appender::Appender;
pub use self::bundle::{Bundle, Changes};
use self::convert::StoredAs;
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
        let mut moment = Moment::of(sim, player);
        // Loading does not undo storage, and a save may be handed on.
        moment.world.header.storage.clear();
        Self { made_with: Provenance::of(&sim.catalog().library), moment }
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Kind::Save.read(path)
    }

    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        Kind::Save.write(path, self)
    }
}

/// What one mod keeps between runs.
#[derive(Default, Serialize, Deserialize)]
pub struct StoreFile {
    #[serde(with = "StoredAs::<types::Store>")]
    pub values: Store,
}

impl StoreFile {
    /// Empty if there is no file yet.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        if path.try_exists().is_ok_and(|exists| !exists) { Ok(Self::default()) } else { Kind::Storage.read(path) }
    }

    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        Kind::Storage.write(path, self)
    }
}
