//! Sound files to samples, by Symphonia.
//!
//! `kira` has a decoder of its own, but it believes the length that a file states, which an MP3 only estimates and a
//! cut file gets wrong, and it gives up at one bad packet.

use std::io::Cursor;

use std::sync::Arc;

use brushfire_formats::{signature, wav};
use kira::Frame;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::default::{get_codecs, get_probe};

/// Three hours at 48 kHz. Silence packs so well that a small file could otherwise take days to decode.
const MOST_FRAMES: u64 = 1 << 29;
const ADVICE: &str = "save it as WAV, Ogg Vorbis, FLAC or MP3";

/// A file that can be played.
#[derive(Clone)]
pub(crate) struct Encoded {
    pub bytes: Arc<[u8]>,
    pub rate: u32,
    /// By its packets, whatever its header says.
    pub frames: usize,
}

impl Encoded {
    pub fn new(file: &[u8]) -> Result<Self, String> {
        let file = without_tags(file);
        let bytes: Arc<[u8]> = match signature::unsupported(file) {
            _ if wav::is_wav(file) => wav::repair(file)?.into(),
            Some(found) => return Err(format!("this is {found}, and cannot be played; {ADVICE}")),
            None => file.into(),
        };
        let mut decoder = Decoder::open(bytes.clone())?;
        // Symphonia 0.6 counts an MP3's delay and padding in a packet's duration, though the decoder drops them.
        let is_mp3 = decoder.codec.codec_params().codec == CODEC_ID_MP3;
        let dropped = |packet: &Packet| if is_mp3 { packet.trim_start.get() + packet.trim_end.get() } else { 0 };
        let durations =
            std::iter::from_fn(|| decoder.next_packet()).map(|it| it.dur.get().saturating_sub(dropped(&it)));
        match durations.fold(0, u64::saturating_add) {
            frames @ ..=MOST_FRAMES => Ok(Self { bytes, rate: decoder.rate, frames: frames as usize }),
            _ => Err(format!("this sound is longer than the limit of {MOST_FRAMES} samples; shorten it")),
        }
    }
}

/// An ID3 tag can hold a cover picture, in which the search for the first MP3 frame would lose its way.
fn without_tags(mut file: &[u8]) -> &[u8] {
    while let [b'I', b'D', b'3', _, _, _, a, b, c, d, rest @ ..] = file {
        let length = [a, b, c, d].into_iter().fold(0, |length, part| length << 7 | usize::from(*part));
        file = rest.get(length..).unwrap_or_default();
    }
    file
}

/// Decodes a whole file. It is an error if nothing of it can be played, and a warning if only a part can.
pub fn verify(file: &[u8]) -> Result<Option<String>, String> {
    let sound = Encoded::new(file)?;
    let mut decoder = Decoder::open(sound.bytes)?;
    let frames: usize = decoder.by_ref().map(|frames| frames.len()).sum();
    match (decoder.damage, frames) {
        (Some(why), 0) => Err(unreadable(&why)),
        (Some(why), _) => Ok(Some(format!("a part of this sound is cut off or damaged ({why}); save it again"))),
        (None, 0) => Ok(Some("this sound has no samples".into())),
        (None, _) => Ok(None),
    }
}

fn unreadable(error: &Error) -> String {
    format!("this is damaged, or no kind of sound that can be played ({error}); {ADVICE}")
}

/// Gives a file's frames, a packet at a time.
pub(crate) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// The first thing that went wrong.
    damage: Option<Error>,
}

impl Decoder {
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let reader = get_probe().probe(&Default::default(), source, Default::default(), Default::default());
        let reader = reader.map_err(|error| unreadable(&error))?;
        let track = reader.first_track_known_codec(TrackType::Audio);
        let audio = track.and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
        let (track, parameters) = audio.ok_or_else(|| format!("this file holds no sound; {ADVICE}"))?;
        let rate = parameters.sample_rate.unwrap_or_default();
        wav::check_layout(rate, parameters.channels.as_ref().map_or(0, |channels| channels.count()))?;
        let codec = get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(|it| unreadable(&it))?;
        Ok(Self { reader, codec, track, rate, damage: None })
    }

    fn next_packet(&mut self) -> Option<Packet> {
        loop {
            let packet = self.reader.next_packet().map_err(|error| _ = self.damage.get_or_insert(error)).ok()??;
            if packet.track_id == self.track {
                return Some(packet);
            }
        }
    }
}

impl Iterator for Decoder {
    type Item = Vec<Frame>;

    fn next(&mut self) -> Option<Vec<Frame>> {
        let packet = self.next_packet()?;
        let Ok(buffer) = self.codec.decode(&packet).map_err(|error| _ = self.damage.get_or_insert(error)) else {
            return Some(Vec::new());
        };
        let mut samples = Vec::<f32>::new();
        buffer.copy_to_vec_interleaved(&mut samples);
        // One NaN in a file of floats would silence the mixer's limiter for good.
        let sound = |sample: f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
        let frames = samples.chunks_exact(buffer.num_planes().max(1));
        Some(frames.map(|frame| Frame::new(sound(frame[0]), sound(frame[frame.len() - 1]))).collect())
    }
}

/// A sound that is decoded as it plays.
pub(crate) struct Stream {
    sound: Encoded,
    decoder: Decoder,
}

impl Stream {
    pub fn new(sound: Encoded) -> Result<Self, String> {
        Ok(Self { decoder: Decoder::open(sound.bytes.clone())?, sound })
    }
}

impl kira::sound::streaming::Decoder for Stream {
    type Error = String;

    fn sample_rate(&self) -> u32 {
        self.sound.rate
    }

    fn num_frames(&self) -> usize {
        self.sound.frames
    }

    /// Silence makes up for damaged packets, since `kira` asks until it has all the frames.
    fn decode(&mut self) -> Result<Vec<Frame>, String> {
        Ok(self.decoder.next().unwrap_or_else(|| vec![Frame::ZERO; 1024]))
    }

    /// Only a loop seeks, and to the start.
    fn seek(&mut self, _: usize) -> Result<usize, String> {
        self.decoder = Decoder::open(self.sound.bytes.clone())?;
        Ok(0)
    }
}
