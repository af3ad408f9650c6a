//! Sounds read from the file system, within a memory budget.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use brushfire_content::Files;
use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;

/// The sounds used longest ago are dropped to stay under this. A sound that is playing keeps its own samples.
const BUDGET_BYTES: usize = 128 << 20;
/// Anything longer, which in practice is music, is decoded as it plays.
const LONGEST_DECODED_FRAMES: usize = 1 << 20;
const SAMPLE_RATES: std::ops::RangeInclusive<f64> = 1_000.0..=384_000.0;

#[derive(Clone)]
pub(crate) enum Clip {
    Decoded(Box<StaticSoundData>),
    Streamed(Arc<[u8]>),
}

impl Clip {
    pub fn decode(bytes: Vec<u8>) -> Result<Self, String> {
        let bytes: Arc<[u8]> = repair_wav(bytes)?.into();
        let unreadable = |error: FromFileError| format!("it is not a readable WAV or Ogg Vorbis file ({error})");
        if StreamingSoundData::from_cursor(Cursor::new(bytes.clone())).map_err(unreadable)?.num_frames()
            > LONGEST_DECODED_FRAMES
        {
            return Ok(Self::Streamed(bytes));
        }
        Ok(Self::Decoded(Box::new(StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(unreadable)?)))
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Decoded(sound) => size_of_val(&*sound.frames),
            Self::Streamed(bytes) => bytes.len(),
        }
    }
}

/// Rebuilds a PCM WAV file around its samples alone. Old editors left wrong lengths and stray chunks in game sounds,
/// which Quake III never looks at and a strict decoder refuses. Other files come back as they are.
fn repair_wav(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if !bytes.starts_with(b"RIFF") {
        return Ok(bytes);
    }
    let (mut format, mut samples) = (None, None);
    let mut rest = bytes.get(12..).unwrap_or_default();
    while let Some((&[a, b, c, d, l0, l1, l2, l3], body)) = rest.split_first_chunk() {
        let length = (u32::from_le_bytes([l0, l1, l2, l3]) as usize).min(body.len());
        match &[a, b, c, d] {
            b"fmt " => format = format.or(body[..length].first_chunk::<16>()),
            b"data" => samples = samples.or(Some(&body[..length])),
            _ => {}
        }
        rest = body.get(length.next_multiple_of(2)..).unwrap_or_default();
    }
    let (Some(format), Some(samples)) = (format, samples) else {
        return Err("the WAV file is cut off before its samples".into());
    };
    let field = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
    let (encoding, channels, bits) = (field(0), field(2), field(14));
    let rate = u32::from(field(4)) | u32::from(field(6)) << 16;
    if !SAMPLE_RATES.contains(&f64::from(rate)) {
        return Err(format!("its rate of {rate} samples a second is not one that sound is recorded at"));
    }
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels; use one or two"));
    }
    if encoding != 1 || ![8, 16, 24, 32].contains(&bits) {
        return Ok(bytes);
    }
    let whole = samples.len() - samples.len() % usize::from(channels * bits / 8);
    Ok([&crate::output::wav_header(channels, bits, rate, whole as u32), &samples[..whole]].concat())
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
        let path = self.files.find_sound(name).ok_or("there is no such file")?;
        Clip::decode(self.files.read(&path).map_err(|error| error.to_string())?)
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
