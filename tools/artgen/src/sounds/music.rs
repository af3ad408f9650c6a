//! Sixteen bars of driving synthesiser music that loop.

use super::synth::{Sound, glide, noise, pitch, saw, sine};
use super::{blast, thump};

/// Seconds in a sixteenth note, at 125 beats a minute.
const STEP: f32 = 0.12;
const BAR: f32 = 16.0 * STEP;
const BARS: usize = 16;
/// A chord for every two bars, as a bass note and three above it: Am, F, C, G, Am, F, Dm, E.
const CHORDS: [(i32, [i32; 3]); 8] = [
    (33, [57, 60, 64]),
    (29, [57, 60, 65]),
    (36, [55, 60, 64]),
    (31, [55, 59, 62]),
    (33, [57, 60, 64]),
    (29, [57, 60, 65]),
    (38, [57, 62, 65]),
    (28, [56, 59, 64]),
];
/// The tune of the second half: a note, and the steps that it lasts.
#[rustfmt::skip]
const TUNE: [(i32, usize); 18] = [
    (76, 6), (74, 6), (72, 4), (69, 12), (72, 4),
    (77, 6), (76, 6), (72, 4), (69, 16),
    (74, 6), (77, 6), (81, 4), (77, 12), (74, 4),
    (76, 12), (71, 4), (68, 8), (71, 8),
];

pub fn piece() -> Sound {
    let bars = |part: fn(usize) -> Sound| (0..BARS).map(|bar| part(bar).after(bar as f32 * BAR)).sum::<Sound>();
    // Everything else ducks under the kick drum.
    let pumped = (bars(bass) + bars(pad) + (bars(arpeggio) + tune()).echoed(3.0 * STEP, 0.4, 3))
        .shaped(|now| 1.0 - 0.6 * (-14.0 * (now % (4.0 * STEP))).exp() * (now % (4.0 * STEP) * 200.0).min(1.0));
    (bars(drums) + pumped).high(30.0).wrapped(BARS as f32 * BAR).driven(0.9)
}

/// One bar, with a sound at each `x`.
fn pattern(steps: &str, sound: impl Fn(usize) -> Sound) -> Sound {
    steps.match_indices('x').map(|(step, _)| sound(step).faded().after(step as f32 * STEP)).sum()
}

fn drums(bar: usize) -> Sound {
    let snare = |step| noise(0.22, step as u64).high(900.0).decay(1.0) * 0.5 + thump(0.12, 170.0) * 0.35;
    let hat = |step: usize| noise(if step % 4 == 2 { 0.12 } else { 0.04 }, step as u64).high(6500.0).decay(1.0) * 0.22;
    let crash =
        if bar.is_multiple_of(8) { blast(1.8, 40000.0, 1).high(3000.0).faded() * 0.25 } else { Sound::default() };
    pattern("x...x...x...x...", |_| thump(0.3, 48.0) * 0.95)
        + pattern(if bar % 8 == 7 { "....x.....x.xxxx" } else { "....x.......x..." }, snare)
        + pattern(if bar < 4 { "..x...x...x...x." } else { "x.xxx.xxx.xxx.xx" }, hat)
        + crash
}

fn bass(bar: usize) -> Sound {
    pattern("x.xx.xx.x.xx.xxx", |step| {
        let hertz = pitch(CHORDS[bar / 2].0 + if step % 8 == 6 { 12 } else { 0 });
        let growl = saw(STEP, |_| 2.0 * hertz).low(glide(1800.0, 250.0, 0.08));
        (growl + sine(STEP, |_| hertz) * 0.8).decay(4.0) * 0.35
    })
}

fn pad(bar: usize) -> Sound {
    let voice = |note| [0.996, 1.004].into_iter().map(move |detune| saw(1.3 * BAR, move |_| pitch(note) * detune));
    CHORDS[bar / 2].1.into_iter().flat_map(voice).sum::<Sound>().low(|_| 1100.0).swell() * 0.06
}

fn arpeggio(bar: usize) -> Sound {
    let brightness = 1200.0 + 450.0 * (bar % 8) as f32;
    pattern("xxxxxxxxxxxxxxxx", |step| {
        let note = CHORDS[bar / 2].1[step % 3] + if step % 5 == 3 { 12 } else { 0 };
        saw(0.2, |_| pitch(note)).low(glide(brightness, 500.0, 0.15)).decay(1.0) * 0.2
    })
}

fn tune() -> Sound {
    let mut start = BARS as f32 / 2.0 * BAR;
    let play = |(note, steps): (i32, usize)| {
        let length = steps as f32 * STEP;
        let wavering = move |detune: f32| saw(length, move |now| pitch(note) * (detune + 0.005 * (33.0 * now).sin()));
        start += length;
        (wavering(0.997) + wavering(1.003)).low(|_| 2600.0).decay(3.0).faded().after(start - length) * 0.15
    };
    TUNE.into_iter().map(play).sum()
}
