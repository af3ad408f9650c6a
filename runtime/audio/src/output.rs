//! Where the mix goes: a sound device or a WAV file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use brushfire_formats::wav;
use kira::backend::{Backend, Renderer};

use crate::device::Device;

const CAPTURE_RATE: u32 = 44_100;
const BYTES_A_FRAME: u32 = 4;
const HEADER_BYTES: u32 = 44;

#[derive(Clone, Debug, Default)]
pub enum AudioOutput {
    /// The system's default sound device.
    #[default]
    Device,
    /// A 16-bit stereo WAV file, which grows by the time passed to [`crate::Audio::update`].
    Capture(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write the sound capture {}: {}", .0.display(), .1)]
pub struct OpenError(PathBuf, io::Error);

pub(crate) enum Sink {
    /// None until the mixer starts.
    Device(Option<Device>),
    Capture(Box<Capture>),
}

impl Backend for Sink {
    type Settings = AudioOutput;
    type Error = OpenError;

    /// A device sets its own rate when it opens.
    fn setup(output: AudioOutput, _: usize) -> Result<(Self, u32), OpenError> {
        let sink = match output {
            AudioOutput::Device => Self::Device(None),
            AudioOutput::Capture(path) => {
                Self::Capture(Capture::create(&path).map_err(|it| OpenError(path, it))?.into())
            }
        };
        Ok((sink, CAPTURE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), OpenError> {
        match self {
            Self::Device(device) => *device = Some(Device::start(renderer)),
            Self::Capture(capture) => capture.renderer = Some(renderer),
        }
        Ok(())
    }
}

pub(crate) struct Capture {
    file: File,
    renderer: Option<Renderer>,
    seconds: f64,
    frames: u32,
}

impl Capture {
    fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create(path)?;
        file.write_all(&header(0))?;
        Ok(Self { file, renderer: None, seconds: 0.0, frames: 0 })
    }

    /// Mixes `seconds` more. The header is brought up to date each time, so the file is whole however the game ends.
    pub fn advance(&mut self, seconds: f32) -> io::Result<()> {
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        self.seconds += f64::from(seconds);
        let most_frames = (u32::MAX - HEADER_BYTES) / BYTES_A_FRAME;
        let frames = ((self.seconds * f64::from(CAPTURE_RATE)) as u32).clamp(self.frames, most_frames);
        let mut samples = vec![0.0; (frames - self.frames) as usize * 2];
        self.frames = frames;
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        let bytes: Vec<u8> = samples.iter().flat_map(|s| ((s * f32::from(i16::MAX)) as i16).to_le_bytes()).collect();
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(&bytes)?;
        self.file.rewind()?;
        self.file.write_all(&header(frames * BYTES_A_FRAME))
    }
}

fn header(sample_bytes: u32) -> Vec<u8> {
    wav::header(&wav::pcm_format(2, 16, CAPTURE_RATE), sample_bytes)
}
