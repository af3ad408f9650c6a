//! A replay's file: blocks that are appended as play goes on, each whole by itself.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::rc::Rc;

use brushfire_content::Diagnostic;
use brushfire_sim::{Command, MatchSettings, Sim, TICK_MICROS, limits};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::convert::StoredAs;
use super::file::inflate;
use super::{Changes, Kind, LARGEST, Moment, Provenance, types};
use crate::Intervention;

/// Ticks in a replay: four hours.
pub const MOST_TICKS: u64 = 4 * 3_600 * 1_000_000 / TICK_MICROS;
/// Console lines, jumps and reloads in a replay, each of which may cost far more than a tick.
pub const MOST_INTERVENTIONS: usize = 4_096;
/// Characters in a line of the console.
pub const LONGEST_LINE: usize = 4_096;

const MISFIT: &str = "the replay is damaged: its entries do not fit together";

/// One version of the mods.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edition {
    pub made_with: Provenance,
    /// Its [`Sim::fingerprint`].
    pub program: u64,
    /// From the edition before.
    pub files: Changes,
}

impl Edition {
    pub fn of(sim: &Sim, files: Changes) -> Self {
        Self { made_with: Provenance::of(&sim.catalog().library), program: sim.fingerprint(), files }
    }
}

/// Something that reached the logic from outside.
#[derive(Clone, Serialize, Deserialize)]
pub enum Entry {
    /// The world was replaced: by another map, a save or a rewind.
    Jump(Rc<Moment>),
    /// What the bits of the commands' actions mean from here on.
    Actions(Vec<String>),
    /// Lua or a mod's command, from the console.
    Line(String),
    Spawn {
        definition: String,
        position: Vec3,
        angles: Vec3,
    },
    /// The navigation graph was built for a tool.
    Navigation,
    /// The player's command for so many ticks. Its `turns` and `nudges` are how far the view lagged behind the
    /// player's, which still holds when changed code turns the player more often.
    Ticks {
        count: u32,
        #[serde(with = "StoredAs::<types::Command>")]
        command: Command,
    },
    Reload(Rc<Edition>),
    /// Of the state at this point.
    Hash(u64),
}

impl Entry {
    pub fn of(intervention: Intervention) -> Self {
        match intervention {
            Intervention::Line(line) => Self::Line(line),
            Intervention::Spawn { definition, position, angles } => Self::Spawn { definition, position, angles },
            Intervention::Navigation => Self::Navigation,
        }
    }

    pub fn into_intervention(self) -> Option<Intervention> {
        match self {
            Self::Line(line) => Some(Intervention::Line(line)),
            Self::Spawn { definition, position, angles } => Some(Intervention::Spawn { definition, position, angles }),
            Self::Navigation => Some(Intervention::Navigation),
            _ => None,
        }
    }

    pub fn ticks(&self) -> u64 {
        if let Self::Ticks { count, .. } = self { u64::from(*count) } else { 0 }
    }

    pub fn is_intervention(&self) -> bool {
        !matches!(self, Self::Actions(_) | Self::Ticks { .. } | Self::Hash(_))
    }
}

#[derive(Serialize, Deserialize)]
pub enum Block {
    /// The first, and no other.
    Start {
        edition: Edition,
        entries: Vec<Entry>,
    },
    Entries(Vec<Entry>),
    /// More files of the present edition, for the map of a jump.
    Files(Changes),
    /// The recording was stopped here.
    End,
}

/// How the file ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Whole,
    /// The game was killed, or the disk was full.
    Cut,
    /// A block fails its checksum, and the rest is passed over.
    Damaged,
}

pub struct Replay {
    /// At its end.
    pub made_with: Provenance,
    /// The [`Sim::fingerprint`] that it was recorded under; None if a reload changed that on the way.
    pub program: Option<u64>,
    /// Those that it starts with. Format 1 carries none.
    pub files: Option<Changes>,
    /// The first is a jump, and exactly one is a hash: the last that was recorded.
    pub entries: Rc<[Entry]>,
    pub end: End,
}

/// Format 1, which was written in one piece.
#[derive(Deserialize)]
struct FirstFormat {
    made_with: Provenance,
    program: Option<u64>,
    entries: Vec<Entry>,
    hash: u64,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let read = Kind::Replay.open(path).and_then(|file| Self::unpack(BufReader::new(file)));
        read.map_err(|problem| Diagnostic::error(path.display(), problem))
    }

    pub(super) fn unpack(mut file: impl BufRead) -> Result<Self, String> {
        let replay = if Kind::Replay.read_version(&mut file)? == 1 {
            let FirstFormat { made_with, program, mut entries, hash } = Kind::Replay.unpack_body(file)?;
            entries.push(Entry::Hash(hash));
            Self { made_with, program, files: None, entries: entries.into(), end: End::Whole }
        } else {
            Self::of_blocks(file)?
        };
        replay.validate().map(|()| replay)
    }

    fn of_blocks(mut file: impl BufRead) -> Result<Self, String> {
        let (kind, mut room) = (Kind::Replay, LARGEST);
        let mut decode = |plain: Option<Vec<u8>>| {
            room = plain.as_ref().and_then(|plain| room.checked_sub(plain.len())).ok_or_else(|| kind.too_large())?;
            kind.decode::<Block>(&plain.unwrap_or_default())
        };
        let first = decode(inflate(&mut file, LARGEST).map_err(|error| kind.damaged(&error))?)?;
        let Block::Start { mut edition, mut entries } = first else { return Err(MISFIT.into()) };
        let (mut end, mut last_reload) = (End::Cut, None);
        while !file.fill_buf().map_err(|error| kind.damaged(&error))?.is_empty() {
            let block = match inflate(&mut file, LARGEST) {
                Ok(plain) => decode(plain)?,
                Err(error) => {
                    end = if error.kind() == io::ErrorKind::UnexpectedEof { End::Cut } else { End::Damaged };
                    break;
                }
            };
            end = if matches!(block, Block::End) { End::Whole } else { End::Cut };
            match block {
                Block::Start { .. } => return Err(MISFIT.into()),
                Block::Entries(more) => {
                    let reload = more.iter().rposition(|it| matches!(it, Entry::Reload(_)));
                    last_reload = reload.map(|place| entries.len() + place).or(last_reload);
                    entries.extend(more);
                }
                Block::Files(files) => match last_reload.map(|place| &mut entries[place]) {
                    Some(Entry::Reload(edition)) => Rc::make_mut(edition).files.include(files),
                    _ => edition.files.include(files),
                },
                Block::End => {}
            }
        }
        let last_hash = entries.iter().rposition(|it| matches!(it, Entry::Hash(_))).unwrap_or(0);
        entries.extract_if(..last_hash, |it| matches!(it, Entry::Hash(_))).for_each(drop);
        let Edition { mut made_with, program, files } = edition;
        let mut program = Some(program);
        for entry in &entries {
            if let Entry::Reload(later) = entry {
                made_with.clone_from(&later.made_with);
                program.take_if(|it| *it != later.program);
            }
        }
        Ok(Self { made_with, program, files: Some(files), entries: entries.into(), end })
    }

    /// Of the match that it starts in.
    pub fn settings(&self) -> Option<&MatchSettings> {
        if let Entry::Jump(start) = self.entries.first()? { Some(start.world.settings()) } else { None }
    }

    pub fn ticks(&self) -> u64 {
        self.entries.iter().map(Entry::ticks).sum()
    }

    fn validate(&self) -> Result<(), String> {
        let is_sound = |entry: &Entry| match entry {
            Entry::Actions(names) => names.len() <= limits::ACTIONS,
            Entry::Ticks { count, .. } => *count > 0,
            _ => true,
        };
        let hashes = self.entries.iter().filter(|it| matches!(it, Entry::Hash(_))).count();
        if self.settings().is_none() || hashes != 1 || !self.entries.iter().all(is_sound) {
            Err(MISFIT.into())
        } else if self.ticks() > MOST_TICKS {
            Err(format!("it lasts over {MOST_TICKS} ticks, which is the limit for a replay"))
        } else if self.entries.iter().filter(|it| it.is_intervention()).count() > MOST_INTERVENTIONS {
            Err(format!("it has over {MOST_INTERVENTIONS} console lines, jumps and reloads, which is the limit"))
        } else if self.entries.iter().any(|it| matches!(it, Entry::Line(code) if code.chars().count() > LONGEST_LINE)) {
            Err(format!("it has a console line of over {LONGEST_LINE} characters, which is the limit"))
        } else {
            Ok(())
        }
    }
}
