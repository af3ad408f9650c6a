//! Pickups, machinery and the signals of a match. Every tune is in the music's key, A minor.

use super::synth::{Sound, clang, glide, noise, pitch, saw, sine};
use super::{blast, thump};
use crate::output::Output;

pub fn make(output: &mut Output) {
    items(output);
    machinery(output);
    output.sound("feedback/hit", 0.4, chime(&[81], 0.0, 0.1));
}

/// Bells, one every `gap` seconds.
fn chime(notes: &[i32], gap: f32, ring: f32) -> Sound {
    let bell = |hertz: f32| sine(ring, |_| hertz).decay(1.0) + sine(ring, |_| 2.0 * hertz).decay(0.5) * 0.4;
    notes.iter().enumerate().map(|(index, note)| bell(pitch(*note)).faded().after(gap * index as f32)).sum()
}

/// A chord that opens out, for the things that matter most.
fn fanfare(notes: [i32; 3]) -> Sound {
    let chord: Sound =
        notes.into_iter().map(|note| saw(0.8, |_| pitch(note)) + saw(0.8, |_| 1.006 * pitch(note))).sum();
    chord.low(glide(200.0, 4000.0, 0.6)).swell() * 0.3 + chime(&notes.map(|note| note + 24), 0.09, 0.4) * 0.5
}

fn items(output: &mut Output) {
    let latch = |hertz: f32| clang(0.12, hertz) + blast(0.05, 6000.0, 1);
    let sounds = [
        ("items/s_health", 0.3, chime(&[81, 88], 0.05, 0.18)),
        ("items/n_health", 0.4, chime(&[72, 76, 81], 0.06, 0.25)),
        ("items/l_health", 0.45, chime(&[69, 72, 76, 81], 0.06, 0.3)),
        ("items/m_health", 0.55, chime(&[57, 64, 69, 72, 76, 81, 88], 0.06, 0.4)),
        ("items/regen", 0.25, chime(&[64, 69], 0.08, 0.25)),
        ("items/holdable", 0.45, latch(500.0) + chime(&[76, 83], 0.08, 0.25)),
        ("items/use_medkit", 0.5, noise(0.4, 2).high(3000.0).swell() * 0.4 + chime(&[69, 76, 81], 0.1, 0.35)),
        ("items/wearoff", 0.4, chime(&[76, 69, 64], 0.09, 0.25)),
        ("items/respawn1", 0.3, sine(0.35, glide(220.0, 880.0, 0.3)).tremolo(30.0, 0.6).swell()),
        ("items/poweruprespawn", 0.6, fanfare([33, 40, 45]) + thump(0.6, 40.0)),
        ("items/quaddamage", 0.7, fanfare([45, 52, 57]).driven(2.0)),
        ("items/haste", 0.6, fanfare([57, 62, 64]).tremolo(16.0, 0.7)),
        ("items/regeneration", 0.6, fanfare([48, 55, 64])),
        ("items/protect", 0.6, fanfare([41, 48, 57]) + clang(0.6, 220.0)),
        ("items/flight", 0.6, fanfare([55, 62, 71])),
        ("items/invisibility", 0.5, fanfare([52, 59, 65]).tremolo(7.0, 0.8)),
        ("misc/w_pkup", 0.55, latch(420.0) + latch(640.0).after(0.12) + thump(0.15, 70.0).after(0.12)),
        ("misc/am_pkup", 0.4, latch(900.0).echoed(0.06, 0.8, 2)),
        ("misc/ar1_pkup", 0.35, clang(0.25, pitch(88))),
        ("misc/ar2_pkup", 0.55, latch(300.0) + thump(0.2, 65.0) + clang(0.5, pitch(69)).after(0.08)),
    ];
    sounds.into_iter().for_each(|(path, peak, sound)| output.sound(path, peak, sound));
}

fn machinery(output: &mut Output) {
    let motor = |hertz: f32| {
        saw(0.6, glide(hertz, 2.0 * hertz, 0.4)).low(|_| 800.0).swell() + noise(0.4, 3).high(2500.0).decay(1.0) * 0.4
    };
    let stop = |hertz: f32| thump(0.25, hertz) + clang(0.3, 3.0 * hertz) * 0.5 + blast(0.1, 2500.0, 4);
    let warp = |from: f32, to: f32| {
        let shimmer = sine(0.6, glide(from, to, 0.4)) + sine(0.6, glide(1.5 * from, 1.5 * to, 0.5));
        (shimmer.tremolo(28.0, 0.6) * 0.4 + noise(0.6, 5).band(glide(3.0 * from, 3.0 * to, 0.4), 4.0)).swell()
    };
    let spring = saw(0.5, glide(70.0, 420.0, 0.4)).band(glide(200.0, 2400.0, 0.4), 2.0).decay(1.0);
    let sounds = [
        ("movers/doors/dr1_strt", 0.45, motor(70.0)),
        ("movers/doors/dr1_end", 0.5, stop(60.0)),
        ("movers/plats/pt1_strt", 0.45, motor(48.0)),
        ("movers/plats/pt1_end", 0.5, stop(48.0)),
        ("movers/switches/butn2", 0.4, stop(150.0) + chime(&[76], 0.0, 0.2)),
        ("world/jumppad", 0.65, (spring * 1.5 + thump(0.3, 55.0)).driven(1.5)),
        ("world/telein", 0.5, warp(200.0, 1100.0)),
        ("world/teleout", 0.5, warp(1100.0, 160.0)),
        ("world/electro", 0.5, (saw(0.3, |_| 100.0) + noise(0.3, 6)).tremolo(37.0, 0.8).driven(3.0).decay(1.0)),
    ];
    sounds.into_iter().for_each(|(path, peak, sound)| output.sound(path, peak, sound));
    let roar = noise(2.25, 7).low(|_| 160.0).tremolo(1.5, 0.4) * 4.0 + noise(2.25, 8).band(|_| 1500.0, 1.0) * 0.06;
    output.sound_loop("world/furnace", 0.4, roar);
}
