//! Saves and replays as files. `docs/formats.md` describes them, and what may change in them.

mod file;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::rc::Rc;

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::{ActorId, Command, Match, Sim, Snapshot, TICK_MICROS, limits};
use serde::{Deserialize, Serialize};

pub use self::file::{Kind, LARGEST};

/// Ticks in a replay: four hours.
pub const MOST_TICKS: u64 = 4 * 3_600 * 1_000_000 / TICK_MICROS;
/// Console lines and jumps in a replay, each of which may cost far more than a tick.
pub const MOST_INTERVENTIONS: usize = 4_096;
/// Characters in a line of the console.
pub const LONGEST_LINE: usize = 4_096;

/// A world, and who in it is the person at the machine.
#[derive(Serialize, Deserialize)]
pub struct Moment {
    pub world: Snapshot,
    pub player: Option<ActorId>,
}

impl Moment {
    pub fn of(sim: &Sim, player: Option<ActorId>) -> Self {
        Self { world: sim.snapshot(), player }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ModName {
    id: String,
    version: String,
}

/// What a file was made with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    engine: String,
    /// In load order.
    mods: Vec<ModName>,
}

impl Provenance {
    pub fn of(library: &Library) -> Self {
        let mods = library.mods.iter().map(|it| ModName { id: it.id.clone(), version: it.version.to_string() });
        Self { engine: env!("CARGO_PKG_VERSION").into(), mods: mods.collect() }
    }

    /// Refuses the file at `path` if one of its mods is not in play.
    pub fn require_mods(&self, path: &Path, library: &Library) -> Result<(), Diagnostic> {
        let describe = |ModName { id, version }: &ModName| {
            let left_out = library.left_out.iter().find(|it| it.id() == Some(id));
            match left_out.map(|it| it.diagnostics.first()) {
                Some(Some(reason)) => format!("`{id}` {version} (left out: {})", reason.message),
                Some(None) => format!("`{id}` {version} (disabled)"),
                None => format!("`{id}` {version}"),
            }
        };
        let missing: Vec<_> = self.mods.iter().filter(|it| library.get(&it.id).is_none()).map(describe).collect();
        let message = match &missing[..] {
            [] => return Ok(()),
            [one] => format!("it needs the mod {one}, which is not in play; install or enable it, or pass --mod"),
            all => format!("it needs mods that are not in play: {}; install or enable them", all.join(", ")),
        };
        Err(Diagnostic::error(path.display(), message))
    }

    /// How the engine and the mods in play differ from these, as clauses.
    pub fn differences(&self, library: &Library) -> Vec<String> {
        let now = Self::of(library);
        let engine = (self.engine != now.engine).then(|| format!("Brushfire was {}", self.engine));
        let mods =
            now.mods.iter().filter_map(|ModName { id, version }| match self.mods.iter().find(|it| it.id == *id) {
                None => Some(format!("`{id}` was not in play")),
                Some(then) => (then.version != *version).then(|| format!("`{id}` was {}", then.version)),
            });
        engine.into_iter().chain(mods).collect()
    }
}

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

/// Something that reached the logic from outside.
#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    /// The world was replaced: by another map, a save or a rewind.
    Jump(Rc<Moment>),
    /// What the bits of the commands' actions mean from here on.
    Actions(Vec<String>),
    /// Lua from the console.
    Line(String),
    /// The player's command for so many ticks. Its `turns` is how far the view lagged behind the player's count, which
    /// still holds when changed code turns the player more often.
    Ticks { count: u32, command: Command },
}

impl Entry {
    pub fn ticks(&self) -> u64 {
        if let Self::Ticks { count, .. } = self { u64::from(*count) } else { 0 }
    }

    pub fn is_intervention(&self) -> bool {
        matches!(self, Self::Jump(_) | Self::Line(_))
    }

    /// Its bytes in a file, unpacked.
    pub fn size(&self) -> usize {
        rmp_serde::to_vec_named(self).map_or(0, |bytes| bytes.len())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub made_with: Provenance,
    /// The [`Sim::fingerprint`] that it was recorded under; None if a reload changed that on the way.
    pub program: Option<u64>,
    /// The first is a jump.
    pub entries: Rc<[Entry]>,
    /// Of the world after the last entry.
    pub hash: u64,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let replay: Self = Kind::Replay.read(path)?;
        replay.validate().map_err(|problem| Diagnostic::error(path.display(), problem))?;
        Ok(replay)
    }

    pub fn write(&self, path: &Path) -> Result<(), Diagnostic> {
        Kind::Replay.write(path, self)
    }

    /// Of the match that it starts in.
    pub fn settings(&self) -> Option<&Match> {
        if let Entry::Jump(start) = self.entries.first()? { Some(start.world.settings()) } else { None }
    }

    pub fn ticks(&self) -> u64 {
        self.entries.iter().map(Entry::ticks).sum()
    }

    fn validate(&self) -> Result<(), String> {
        let is_sound = |entry: &Entry| match entry {
            Entry::Jump(_) | Entry::Line(_) => true,
            Entry::Actions(names) => names.len() <= limits::ACTIONS,
            Entry::Ticks { count, .. } => *count > 0,
        };
        if self.settings().is_none() || !self.entries.iter().all(is_sound) {
            Err("the replay is damaged: its entries do not fit together".into())
        } else if self.ticks() > MOST_TICKS {
            Err(format!("it lasts over {MOST_TICKS} ticks, which is the limit for a replay"))
        } else if self.entries.iter().filter(|it| it.is_intervention()).count() > MOST_INTERVENTIONS {
            Err(format!("it has over {MOST_INTERVENTIONS} console lines and jumps, which is the limit for a replay"))
        } else if self.entries.iter().any(|it| matches!(it, Entry::Line(code) if code.chars().count() > LONGEST_LINE)) {
            Err(format!("it has a console line of over {LONGEST_LINE} characters, which is the limit"))
        } else {
            Ok(())
        }
    }
}
