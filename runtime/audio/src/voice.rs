//! One playing sound, whether decoded or streamed.

use std::time::Duration;

use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{PlaybackState, Region};
use kira::{AudioManager, Decibels, Easing, Panning, StartTime, Tween};

use crate::cache::Clip;
use crate::decoder::Stream;
use crate::output::Sink;
use crate::spatial::VoiceMix;

/// Changes take this long, so that they do not click.
const RAMP: Tween =
    Tween { start_time: StartTime::Immediate, duration: Duration::from_millis(20), easing: Easing::Linear };

enum Handle {
    Decoded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<String>),
}

/// kira's two kinds of handle have the same methods, but no trait in common.
macro_rules! either {
    ($handle:expr, $name:ident => $call:expr) => {
        match $handle {
            Handle::Decoded($name) => $call,
            Handle::Streamed($name) => $call,
        }
    };
}

/// Stops when it is dropped.
pub(crate) struct Voice {
    handle: Handle,
    pub mix: VoiceMix,
}

impl Voice {
    pub fn start(manager: &mut AudioManager<Sink>, clip: &Clip, mix: VoiceMix, looping: bool) -> Option<Self> {
        let region = looping.then(|| Region::from(..));
        let (volume, pan) = (decibels(mix.gain), Panning(mix.pan));
        let handle = match clip {
            Clip::Decoded(sound) if sound.frames.is_empty() => return None,
            Clip::Decoded(sound) => {
                Handle::Decoded(manager.play(sound.volume(volume).panning(pan).loop_region(region)).ok()?)
            }
            Clip::Streamed(sound) => {
                let sound = StreamingSoundData::from_decoder(Stream::new(sound.clone()).ok()?);
                Handle::Streamed(manager.play(sound.volume(volume).panning(pan).loop_region(region)).ok()?)
            }
        };
        Some(Self { handle, mix })
    }

    pub fn set(&mut self, mix: VoiceMix) {
        if mix != self.mix {
            self.mix = mix;
            either!(&mut self.handle, handle => {
                handle.set_volume(decibels(mix.gain), RAMP);
                handle.set_panning(Panning(mix.pan), RAMP);
            });
        }
    }

    pub fn is_finished(&self) -> bool {
        either!(&self.handle, handle => handle.state() == PlaybackState::Stopped)
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        either!(&mut self.handle, handle => handle.stop(RAMP));
    }
}

fn decibels(gain: f32) -> Decibels {
    if gain > 0.0 { Decibels((20.0 * gain.log10()).clamp(Decibels::SILENCE.0, 12.0)) } else { Decibels::SILENCE }
}
