//! The sounds of `examples/rifle`.

use super::synth::{Sound, clang, glide, noise, sine};
use super::{blast, one_shot, thump};
use crate::output::Output;

pub fn make(output: &mut Output) {
    let mut add = |name: &str, peak, sound| {
        output.files.insert(format!("examples/rifle/art/sound/rifle/{name}.wav"), one_shot(peak, sound));
    };
    // The crack is added after the drive, which would flatten it into the body.
    let crack = noise(0.035, 40).high(1800.0).decay(1.0);
    let body = (blast(0.17, 8000.0, 41) * 1.3 + thump(0.15, 68.0)).driven(3.0);
    let tail = noise(0.42, 42).low(glide(2400.0, 350.0, 0.3)).decay(1.0);
    add("shot", 0.85, crack * 1.3 + body + tail * 0.7 + click(1250.0, 43).after(0.05) * 0.15);

    add("magazine_out", 0.4, click(1500.0, 44) + scrape(0.16, (2200.0, 1100.0), 45).after(0.03));
    let seat = click(820.0, 46) + thump(0.09, 130.0) + click(1700.0, 47).after(0.025) * 0.6;
    add("magazine_in", 0.5, scrape(0.05, (1100.0, 2000.0), 48) + seat.after(0.035));
    // It slams 0.15 s after it is pulled, as in the `reload` clip.
    let slam = (click(950.0, 49) + clang(0.15, 620.0) * 0.6 + thump(0.08, 150.0)).driven(2.0);
    add("bolt", 0.55, click(1350.0, 50) * 0.5 + scrape(0.1, (1500.0, 3200.0), 51) + slam.after(0.15));

    let bounce = |(delay, hertz, gain)| clang(0.11, hertz).after(delay) * gain;
    let bounces = [(0.0, 3900.0, 1.0), (0.1, 4150.0, 0.6), (0.165, 3950.0, 0.4), (0.205, 4100.0, 0.2)];
    add("casing", 0.25, bounces.into_iter().map(bounce).sum());
    let partial = |length, hertz: f32| sine(length, |_| hertz).decay(1.0);
    add("headshot", 0.5, partial(0.35, 2093.0) + partial(0.25, 3136.0) * 0.5 + partial(0.1, 5780.0) * 0.3);
}

/// A catch that snaps.
fn click(hertz: f32, seed: u64) -> Sound {
    clang(0.05, hertz) + blast(0.03, 9000.0, seed)
}

/// One part sliding in another.
fn scrape(length: f32, (from, to): (f32, f32), seed: u64) -> Sound {
    noise(length, seed).band(glide(from, to, length), 3.0).tremolo(90.0, 0.4).swell() * 0.4
}
