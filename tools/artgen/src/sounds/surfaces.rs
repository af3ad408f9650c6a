//! What a surface is made of, heard under a foot or a bullet.

use super::synth::{Sound, clang, glide, noise, sine};
use super::{blast, thump};
use crate::output::Output;

pub fn make(output: &mut Output) {
    for number in 1..=4 {
        let tone = 1.0 + 0.06 * number as f32;
        let board = knock(0.11, 165.0 * tone) + blast(0.04, 2600.0 * tone, 20 + number) * 0.7;
        output.sound(&format!("player/footsteps/wood{number}"), 0.27, board.echoed(0.04, 0.4, 1));
        let rustle = noise(0.17, 24 + number).band(glide(2600.0 * tone, 1300.0, 0.15), 0.8).tremolo(47.0 * tone, 0.5);
        let earth = thump(0.09, 52.0 * tone) * 0.4 + blast(0.1, 800.0, 28 + number) + rustle.swell().decay(1.0);
        output.sound(&format!("player/footsteps/soft{number}"), 0.18, earth);
    }

    let mut impact = |name: &str, peak, sound| output.sound(&format!("impacts/{name}"), peak, sound);
    impact("metal", 0.45, clang(0.24, 1180.0) + clang(0.12, 1930.0) * 0.5 + blast(0.04, 10000.0, 33));
    impact("wood", 0.45, (knock(0.13, 290.0) + blast(0.06, 6500.0, 34)).driven(2.0));
    impact("soft", 0.35, thump(0.1, 75.0) * 0.7 + blast(0.16, 1800.0, 35) * 1.5);
    let shard = |index: usize| {
        clang(0.09, 2900.0 + 310.0 * (index * 5 % 7) as f32).after(0.03 * index as f32) * 0.8_f32.powi(index as i32)
    };
    impact("glass", 0.4, noise(0.09, 36).high(3000.0).decay(1.0) + (0..7).map(shard).sum());
}

/// Struck wood: a few low partials that barely ring.
fn knock(length: f32, hertz: f32) -> Sound {
    let partial = |ratio: f32| sine(length, |_| hertz * ratio).decay(1.0 / ratio.sqrt()) * (0.6 / ratio.sqrt());
    [1.0, 1.83, 2.76, 4.9].into_iter().map(partial).sum()
}
