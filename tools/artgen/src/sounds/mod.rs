//! Sound effects and music.

mod body;
mod music;
mod rifle;
mod surfaces;
mod synth;
mod weapons;
mod world;

use self::synth::{Sound, glide, noise, sine};
use crate::output::Output;

/// Below this lie only rumble and offset, which would use up the level.
const LOWEST_HERTZ: f32 = 28.0;

pub fn make(output: &mut Output) {
    weapons::make(output);
    body::make(output);
    world::make(output);
    surfaces::make(output);
    rifle::make(output);
    output.asset("music/brushfire.wav", music::piece().wav(0.6));
}

impl Output {
    /// `path` is under `sound/`, without the extension.
    fn sound(&mut self, path: &str, peak: f32, sound: Sound) {
        self.asset(&format!("sound/{path}.wav"), one_shot(peak, sound));
    }

    fn sound_loop(&mut self, path: &str, peak: f32, sound: Sound) {
        self.asset(&format!("sound/{path}.wav"), sound.high(LOWEST_HERTZ).looped().wav(peak));
    }
}

/// The file of a sound that plays once.
fn one_shot(peak: f32, sound: Sound) -> Vec<u8> {
    sound.high(LOWEST_HERTZ).faded().wav(peak)
}

/// The low knock in any impact.
fn thump(length: f32, hertz: f32) -> Sound {
    sine(length, glide(3.0 * hertz, hertz, length / 6.0)).decay(1.0)
}

/// A burst of noise that dulls from `brightness` as it dies.
fn blast(length: f32, brightness: f32, seed: u64) -> Sound {
    noise(length, seed).low(glide(brightness, brightness / 20.0, length / 2.5)).decay(1.0)
}
