//! Sounds read from the file system, within a memory budget.

use std::collections::HashMap;
use std::sync::Arc;

use brushfire_content::{AssetKind, Files};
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
    /// `None` for a sound that failed, so that it is reported and tried only once.
    clip: Option<Clip>,
    stamp: Option<u64>,
    last_use: u64,
}

impl Entry {
    fn bytes(&self, name: &str) -> usize {
        size_of::<Self>() + name.len() + self.clip.as_ref().map_or(0, Clip::bytes)
    }
}

pub(crate) struct Cache {
    files: Arc<Files>,
    entries: HashMap<String, Entry>,
    uses: u64,
    pub bytes: usize,
    pub budget: usize,
    pub warnings: Vec<String>,
}

impl Cache {
    pub fn new(files: Arc<Files>) -> Self {
        Self { files, entries: HashMap::new(), uses: 0, bytes: 0, budget: BUDGET_BYTES, warnings: Vec::new() }
    }

    pub fn get(&mut self, name: &str) -> Option<Clip> {
        self.uses += 1;
        if let Some(entry) = self.entries.get_mut(name) {
            entry.last_use = self.uses;
            return entry.clip.clone();
        }
        let clip = self.load(name).map_err(|why| self.warnings.push(format!("cannot play {name}: {why}"))).ok();
        let entry = Entry { clip: clip.clone(), stamp: stamp(&self.files, name), last_use: self.uses };
        self.make_room(entry.bytes(name));
        self.bytes += entry.bytes(name);
        self.entries.insert(name.to_owned(), entry);
        clip
    }

    /// Moves to a newer picture of the files, and returns the names of the sounds that differ in it.
    pub fn set_files(&mut self, files: Arc<Files>) -> Vec<String> {
        self.files = files;
        let changed = self.entries.extract_if(|name, entry| entry.stamp != stamp(&self.files, name));
        changed.inspect(|(name, entry)| self.bytes -= entry.bytes(name)).map(|(name, _)| name).collect()
    }

    fn load(&self, name: &str) -> Result<Clip, String> {
        Clip::decode(&self.files.find(AssetKind::Sound, name).ok_or("there is no such file")?.bytes()?)
    }

    fn make_room(&mut self, needed: usize) {
        while self.bytes + needed > self.budget {
            let Some((name, entry)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_use) else { return };
            self.bytes -= entry.bytes(name);
            self.entries.remove(&name.clone());
        }
    }
}

fn stamp(files: &Files, name: &str) -> Option<u64> {
    files.stamp(&files.find_sound(name)?)
}
