//! How loud a sound is, and from which side it comes.

use glam::Vec3;

/// Within this distance a sound has its full volume; it then fades evenly to nothing. Maps place their speakers
/// with Quake III's figures in mind.
const FULL_VOLUME_DISTANCE: f32 = 80.0;
const SILENT_DISTANCE: f32 = 1330.0;
/// A sound straight to one side still reaches the other ear, which is easier on headphones.
const WIDEST_PAN: f32 = 0.85;
/// Nearer than this a sound closes in on the centre, so that it does not flip sides as it passes through the head.
const CENTRED_DISTANCE: f32 = 32.0;

/// The ears.
#[derive(Clone, Copy, Debug)]
pub struct Listener {
    pub position: Vec3,
    /// A unit vector out of the right ear.
    pub right: Vec3,
}

impl Default for Listener {
    fn default() -> Self {
        Self { position: Vec3::ZERO, right: Vec3::NEG_Y }
    }
}

/// Where and how a sound plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// `None` is heard the same everywhere.
    pub position: Option<Vec3>,
    pub volume: f32,
    /// A factor on its speed.
    pub pitch: f32,
    /// The distance at which it falls silent, if not the usual one.
    pub range: Option<f32>,
    /// In hertz.
    pub low_pass: Option<f32>,
}

impl Playback {
    pub fn new(position: Option<Vec3>, volume: f32) -> Self {
        Self { position, volume, pitch: 1.0, range: None, low_pass: None }
    }
}

/// A sound as it reaches the ears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VoiceMix {
    /// A factor on the amplitude.
    pub gain: f32,
    /// From -1, left, to 1, right.
    pub pan: f32,
    pub pitch: f32,
    pub low_pass: Option<f32>,
}

impl Listener {
    pub(crate) fn spatialize(&self, playback: &Playback, loudness: f32) -> VoiceMix {
        let Playback { position, volume, pitch, range, low_pass } = *playback;
        let centred = VoiceMix { gain: volume * loudness, pan: 0.0, pitch, low_pass };
        let Some(position) = position else { return centred };
        let offset = position - self.position;
        let distance = offset.length();
        if !distance.is_finite() {
            return VoiceMix { gain: 0.0, ..centred };
        }
        let range = range.unwrap_or(SILENT_DISTANCE);
        let falloff = (range - distance) / (range - FULL_VOLUME_DISTANCE.min(range / 2.0));
        let pan = WIDEST_PAN * offset.dot(self.right) / distance.max(CENTRED_DISTANCE);
        VoiceMix { gain: centred.gain * falloff.clamp(0.0, 1.0), pan, ..centred }
    }
}
