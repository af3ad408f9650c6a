//! Sounds read from the file system, within a memory budget.

use std::sync::Arc;

use brushfire_content::{Allocation, AssetCache, AssetKind, Evict, Files, MemoryUsage};
use kira::sound::static_sound::StaticSoundData;

use crate::decoder::{Decoder, Encoded};

/// The sounds used longest ago are dropped to stay under this. A sound that is playing keeps its own samples.
const BUDGET_BYTES: usize = 128 << 20;
/// Anything longer, which in practice is music, is decoded as it plays.
const LONGEST_DECODED_FRAMES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) enum Clip {
    Decoded(Box<StaticSoundData>),
    Streamed(Encoded),
}

impl Clip {
    pub fn decode(file: &[u8]) -> Result<Self, String> {
        let sound = Encoded::new(file)?;
        if sound.frames > LONGEST_DECODED_FRAMES {
            return Ok(Self::Streamed(sound));
        }
        let frames = Decoder::open(sound.bytes)?.flatten().take(LONGEST_DECODED_FRAMES).collect();
        let sound = StaticSoundData { sample_rate: sound.rate, frames, settings: Default::default(), slice: None };
        Ok(Self::Decoded(Box::new(sound)))
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Decoded(sound) => size_of_val(&*sound.frames),
            Self::Streamed(sound) => sound.bytes.len(),
        }
    }
}

struct Entry {
    /// `None` for a sound that failed, which replaces the last good one and is reported only once.
    clip: Option<Clip>,
    _allocation: Allocation,
}

pub(crate) struct SoundCache {
    files: Arc<Files>,
    /// Stamped with the name that was asked for, and the stamp of the file that it meant.
    entries: AssetCache<String, Entry, (String, Option<u64>)>,
    uses: u64,
    pub memory: MemoryUsage,
    pub budget: usize,
    pub warnings: Vec<String>,
}

impl SoundCache {
    pub fn new(files: Arc<Files>) -> Self {
        let (entries, memory, warnings) = Default::default();
        Self { files, entries, uses: 0, memory, budget: BUDGET_BYTES, warnings }
    }

    pub fn get(&mut self, name: &str) -> Option<Clip> {
        self.uses += 1;
        let entry = self.entries.get(name, self.uses, || {
            let warn = |why| self.warnings.push(format!("cannot play `{name}`: {why}"));
            let clip = load(&self.files, name).map_err(warn).ok();
            let bytes = size_of::<Entry>() + 2 * name.len() + clip.as_ref().map_or(0, Clip::bytes);
            let entry = Entry { clip, _allocation: self.memory.allocate(bytes) };
            (Some(entry), (name.to_owned(), stamp(&self.files, name)))
        });
        self.memory.evict(&[&self.entries], self.budget, self.uses);
        entry?.clip.clone()
    }

    /// Moves to newer files, and returns the names of the sounds that differ in them.
    pub fn set_files(&mut self, files: Arc<Files>) -> Vec<String> {
        let mut changed = Vec::new();
        self.entries
            .invalidate(&mut |(name, old)| (*old != stamp(&files, name)).then(|| changed.push(name.clone())).is_some());
        self.files = files;
        changed
    }
}

fn load(files: &Files, name: &str) -> Result<Clip, String> {
    Clip::decode(&files.find(AssetKind::Sound, name).ok_or("there is no such file")?.bytes()?)
}

fn stamp(files: &Files, name: &str) -> Option<u64> {
    files.find(AssetKind::Sound, name).map(|asset| asset.stamp())
}
