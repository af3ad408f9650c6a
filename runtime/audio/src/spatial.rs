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

/// A sound as it reaches the ears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VoiceMix {
    /// A factor on the amplitude.
    pub gain: f32,
    /// From -1, left, to 1, right.
    pub pan: f32,
}

impl Listener {
    pub(crate) fn spatialize(&self, position: Option<Vec3>, volume: f32) -> VoiceMix {
        let Some(position) = position else { return VoiceMix { gain: volume, pan: 0.0 } };
        let offset = position - self.position;
        let distance = offset.length();
        if !distance.is_finite() {
            return VoiceMix { gain: 0.0, pan: 0.0 };
        }
        let falloff = (SILENT_DISTANCE - distance) / (SILENT_DISTANCE - FULL_VOLUME_DISTANCE);
        let pan = WIDEST_PAN * offset.dot(self.right) / distance.max(CENTRED_DISTANCE);
        VoiceMix { gain: volume * falloff.clamp(0.0, 1.0), pan }
    }
}
