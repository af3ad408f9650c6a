//! One playing sound, whether decoded or streamed.

use std::time::Duration;

use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{PlaybackState, Region};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{Decibels, Easing, Panning, StartTime, Tween};

use crate::acoustics::LowPass;
use crate::cache::Clip;
use crate::decoder::Stream;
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
    /// With the track of its own that the filter is on.
    filter: Option<(LowPass, TrackHandle)>,
    pub mix: VoiceMix,
}

impl Voice {
    /// Only one that `is_filtered` can have a low-pass filter, now or later.
    pub fn start(bus: &mut TrackHandle, clip: &Clip, mix: VoiceMix, looping: bool, is_filtered: bool) -> Option<Self> {
        let mut filter = None;
        if is_filtered {
            let mut track =
                TrackBuilder::new().sound_capacity(1).sub_track_capacity(1).persist_until_sounds_finish(true);
            filter = Some((LowPass::add_to(&mut track, mix.low_pass), bus.add_sub_track(track).ok()?));
        }
        let (track, region) = (filter.as_mut().map_or(bus, |(_, own)| own), looping.then(|| Region::from(..)));
        let (volume, pan, rate) = (decibels(mix.gain), Panning(mix.pan), f64::from(mix.pitch));
        let handle = match clip {
            Clip::Decoded(sound) if sound.frames.is_empty() => return None,
            Clip::Decoded(sound) => Handle::Decoded(
                track.play(sound.volume(volume).panning(pan).playback_rate(rate).loop_region(region)).ok()?,
            ),
            Clip::Streamed(sound) => {
                let sound = StreamingSoundData::from_decoder(Stream::new(sound.clone()).ok()?);
                Handle::Streamed(
                    track.play(sound.volume(volume).panning(pan).playback_rate(rate).loop_region(region)).ok()?,
                )
            }
        };
        Some(Self { handle, filter, mix })
    }

    pub fn set(&mut self, mix: VoiceMix) {
        if mix != self.mix {
            self.mix = mix;
            either!(&mut self.handle, handle => {
                handle.set_volume(decibels(mix.gain), RAMP);
                handle.set_panning(Panning(mix.pan), RAMP);
                handle.set_playback_rate(f64::from(mix.pitch), RAMP);
            });
            self.filter.iter_mut().for_each(|(filter, _)| filter.set(mix.low_pass, RAMP));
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
