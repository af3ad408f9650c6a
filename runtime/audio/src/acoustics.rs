//! What the listener's surroundings do to the sounds of the world.

use std::time::Duration;

use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::track::TrackBuilder;
use kira::{Easing, Mix, StartTime, Tween};

const CHANGE: Tween =
    Tween { start_time: StartTime::Immediate, duration: Duration::from_millis(150), easing: Easing::Linear };
const HIGHEST_CUTOFF: f32 = 20_000.0;

/// The default leaves sounds as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Acoustics {
    /// How loud the echo is beside the sound, from 0 to 1.
    pub reverb: f32,
    /// From 0, a closet, to 1, a cathedral.
    pub size: f32,
    /// How much the walls dull the echo, from 0 to 1.
    pub damping: f32,
    /// In hertz.
    pub low_pass: Option<f32>,
}

/// A filter that can be switched off.
pub(crate) struct LowPass(FilterHandle);

impl LowPass {
    pub fn add_to(track: &mut TrackBuilder, hertz: Option<f32>) -> Self {
        let (cutoff, mix) = Self::settings(hertz);
        Self(track.add_effect(FilterBuilder::new().cutoff(cutoff).mix(mix)))
    }

    pub fn set(&mut self, hertz: Option<f32>, tween: Tween) {
        let (cutoff, mix) = Self::settings(hertz);
        self.0.set_cutoff(cutoff, tween);
        self.0.set_mix(mix, tween);
    }

    fn settings(hertz: Option<f32>) -> (f64, Mix) {
        (hertz.unwrap_or(HIGHEST_CUTOFF).into(), if hertz.is_some() { Mix::WET } else { Mix::DRY })
    }
}

pub(crate) struct RoomEffects {
    reverb: ReverbHandle,
    low_pass: LowPass,
    current: Acoustics,
}

impl RoomEffects {
    pub fn add_to(track: &mut TrackBuilder) -> Self {
        let reverb = track.add_effect(ReverbBuilder::new().mix(Mix::DRY));
        Self { reverb, low_pass: LowPass::add_to(track, None), current: Acoustics::default() }
    }

    pub fn set(&mut self, wanted: Acoustics) {
        if std::mem::replace(&mut self.current, wanted) != wanted {
            // kira takes the root of the mix for an amplitude.
            self.reverb.set_mix(Mix(wanted.reverb.clamp(0.0, 1.0).powi(2) / 2.0), CHANGE);
            self.reverb.set_feedback(f64::from(0.6 + 0.35 * wanted.size.clamp(0.0, 1.0)), CHANGE);
            self.reverb.set_damping(f64::from(wanted.damping.clamp(0.0, 0.95)), CHANGE);
            self.low_pass.set(wanted.low_pass, CHANGE);
        }
    }
}
