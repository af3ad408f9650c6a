//! A small synthesiser. Whatever changes over a sound is a function of the seconds since its start.

use std::f32::consts::{PI, TAU};
use std::iter::Sum;
use std::ops::{Add, Mul};

use brushfire_formats::wav;

pub const RATE: usize = 22050;
/// Seconds over which a sound's ends are faded, so that it never clicks.
const FADE: f32 = 0.004;
/// Seconds of a loop's end that are blended into its start.
const OVERLAP: f32 = 0.25;

#[derive(Clone, Default)]
pub struct Sound(pub Vec<f32>);

pub fn samples(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

fn seconds(samples: usize) -> f32 {
    samples as f32 / RATE as f32
}

/// Goes from one frequency toward another, most of the way in `time`.
pub fn glide(from: f32, to: f32, time: f32) -> impl Fn(f32) -> f32 + Copy {
    move |now| to + (from - to) * (-2.0 * now / time).exp()
}

/// The frequency of a MIDI note number.
pub fn pitch(note: i32) -> f32 {
    440.0 * ((note - 69) as f32 / 12.0).exp2()
}

/// `wave` is given the phase and its step, in turns.
fn oscillator(length: f32, hertz: impl Fn(f32) -> f32, wave: impl Fn(f32, f32) -> f32) -> Sound {
    let mut phase = 0.0_f32;
    let sample = |index| {
        let step = hertz(seconds(index)) / RATE as f32;
        phase = (phase + step).fract();
        wave(phase, step)
    };
    Sound((0..samples(length)).map(sample).collect())
}

pub fn sine(length: f32, hertz: impl Fn(f32) -> f32) -> Sound {
    oscillator(length, hertz, |phase, _| (TAU * phase).sin())
}

/// Its edge is rounded over two samples, which keeps aliases down.
pub fn saw(length: f32, hertz: impl Fn(f32) -> f32) -> Sound {
    oscillator(length, hertz, |phase, step| {
        2.0 * phase - 1.0 + (1.0 - phase / step).max(0.0).powi(2) - (1.0 - (1.0 - phase) / step).max(0.0).powi(2)
    })
}

pub fn noise(length: f32, seed: u64) -> Sound {
    let mut random = fastrand::Rng::with_seed(seed);
    Sound((0..samples(length)).map(|_| f32::from(random.i16(..)) / 32768.0).collect())
}

/// Struck metal: partials that are out of tune, of which the high die first.
pub fn clang(length: f32, hertz: f32) -> Sound {
    let partial = |ratio: f32| sine(length, |_| hertz * ratio).decay(1.0 / ratio.sqrt()) * (0.5 / ratio.sqrt());
    [1.0, 1.59, 2.31, 3.17, 4.43].into_iter().filter(|ratio| hertz * ratio < 0.45 * RATE as f32).map(partial).sum()
}

impl Sound {
    pub fn shaped(mut self, gain: impl Fn(f32) -> f32) -> Self {
        self.0.iter_mut().enumerate().for_each(|(index, sample)| *sample *= gain(seconds(index)));
        self
    }

    /// Dies away to nothing over this share of its length.
    pub fn decay(self, share: f32) -> Self {
        let time = share * seconds(self.0.len());
        self.shaped(|now| (-3.0 * now / time).exp() * (1.0 - now / time).max(0.0))
    }

    /// Rises from nothing and falls back.
    pub fn swell(self) -> Self {
        let length = seconds(self.0.len());
        self.shaped(|now| (PI * (now / length).powf(0.6)).sin())
    }

    pub fn tremolo(self, hertz: f32, depth: f32) -> Self {
        self.shaped(|now| 1.0 - depth * (0.5 + 0.5 * (TAU * hertz * now).sin()))
    }

    /// A state-variable filter. `mix` is the share of what lies below, around and above the cutoff.
    fn filtered(mut self, cutoff: impl Fn(f32) -> f32, resonance: f32, mix: [f32; 3]) -> Self {
        let (mut first, mut second, damping) = (0.0, 0.0, 1.0 / resonance);
        for (index, sample) in self.0.iter_mut().enumerate() {
            let gain = (PI * (cutoff(seconds(index)) / RATE as f32).min(0.45)).tan();
            let band = (first + gain * (*sample - second)) / (1.0 + gain * (gain + damping));
            let low = second + gain * band;
            (first, second) = (2.0 * band - first, 2.0 * low - second);
            *sample = mix[0] * low + mix[1] * band + mix[2] * (*sample - damping * band - low);
        }
        self
    }

    pub fn low(self, cutoff: impl Fn(f32) -> f32) -> Self {
        self.filtered(cutoff, 0.9, [1.0, 0.0, 0.0])
    }

    pub fn band(self, middle: impl Fn(f32) -> f32, resonance: f32) -> Self {
        self.filtered(middle, resonance, [0.0, resonance.powf(-0.5), 0.0])
    }

    pub fn high(self, cutoff: f32) -> Self {
        self.filtered(|_| cutoff, 0.7, [0.0, 0.0, 1.0])
    }

    pub fn driven(self, gain: f32) -> Self {
        Self(self.0.into_iter().map(|sample| (sample * gain).tanh()).collect())
    }

    pub fn after(self, delay: f32) -> Self {
        Self([vec![0.0; samples(delay)], self.0].concat())
    }

    /// Adds `count` repeats, each quieter by `share`.
    pub fn echoed(self, delay: f32, share: f32, count: i32) -> Self {
        (0..=count).map(|repeat| self.clone().after(delay * repeat as f32) * share.powi(repeat)).sum()
    }

    /// Its end melts into its start, and it is shorter by that much.
    pub fn looped(mut self) -> Self {
        let tail = self.0.split_off(self.0.len() - samples(OVERLAP));
        for (index, (sample, old)) in self.0.iter_mut().zip(&tail).enumerate() {
            let share = index as f32 / tail.len() as f32;
            *sample = *sample * share + old * (1.0 - share);
        }
        self
    }

    /// Whatever rings on past `length` is heard from the start, as it would be in a loop.
    pub fn wrapped(self, length: f32) -> Self {
        self.0.chunks(samples(length)).map(|chunk| Self(chunk.to_vec())).sum()
    }

    pub fn faded(self) -> Self {
        let length = seconds(self.0.len() - 1);
        self.shaped(|now| (4.0 * now / FADE).min((length - now) / FADE).min(1.0))
    }

    /// A 16-bit mono file whose loudest sample is `peak`.
    pub fn wav(&self, peak: f32) -> Vec<u8> {
        let gain = peak * 32767.0 / self.0.iter().fold(0.0, |loudest: f32, sample| loudest.max(sample.abs()));
        let header = wav::header(&wav::pcm_format(1, 16, RATE as u32), 2 * self.0.len() as u32);
        let data = self.0.iter().flat_map(|sample| ((sample * gain).round() as i16).to_le_bytes());
        header.into_iter().chain(data).collect()
    }
}

impl Add for Sound {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        self.0.iter_mut().zip(other.0).for_each(|(sample, more)| *sample += more);
        self
    }
}

impl Mul<f32> for Sound {
    type Output = Self;

    fn mul(self, gain: f32) -> Self {
        self.shaped(|_| gain)
    }
}

impl Sum for Sound {
    fn sum<I: Iterator<Item = Self>>(sounds: I) -> Self {
        sounds.fold(Self::default(), Add::add)
    }
}
