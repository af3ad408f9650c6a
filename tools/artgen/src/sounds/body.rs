//! The player: steps, water, and a robot's voice.

use super::synth::{Sound, clang, glide, noise, saw, sine};
use super::{blast, thump};
use crate::output::Output;

/// The two resonances that make a vowel.
type Vowel = (f32, f32);
const AH: Vowel = (750.0, 1200.0);
const UH: Vowel = (560.0, 1050.0);
const OO: Vowel = (330.0, 750.0);
const EH: Vowel = (580.0, 1800.0);

pub fn make(output: &mut Output) {
    let mut add = |path: &str, peak, sound| output.sound(&format!("player/{path}"), peak, sound);
    for number in 1..=4 {
        let tone = 1.0 + 0.07 * number as f32;
        let heel = || thump(0.1, 70.0 * tone) + blast(0.07, 3000.0 * tone, number).echoed(0.035, 0.5, 1);
        add(&format!("footsteps/step{number}"), 0.25, heel());
        add(&format!("footsteps/clank{number}"), 0.27, heel() + clang(0.16, 330.0 * tone) * 0.6);
        add(&format!("footsteps/splash{number}"), 0.25, splash(0.25, number));
    }
    add("land1", 0.5, thump(0.2, 55.0) + blast(0.15, 2500.0, 5) + clang(0.12, 260.0) * 0.3);
    add("watr_in", 0.5, splash(0.55, 6) + thump(0.2, 70.0) * 0.3);
    add("watr_out", 0.35, splash(0.4, 7));
    add("watr_un", 0.35, bubbles(0.45, 8) + noise(0.5, 8).low(|_| 300.0).swell());
    add("gurp1", 0.45, bubbles(0.4, 9));
    let scrap: Sound =
        (0..6).map(|piece| clang(0.2, 400.0 + 173.0 * (piece * 5 % 7) as f32).after(0.07 * piece as f32) * 0.3).sum();
    add("gibsplt1", 0.75, (blast(0.4, 6000.0, 10) + thump(0.25, 60.0)).driven(2.5) + scrap);

    let cries = [
        ("jump1", 0.35, cry(0.16, (115.0, 150.0), [UH, OO])),
        ("fall1", 0.6, cry(0.3, (130.0, 70.0), [UH, OO]) + thump(0.2, 50.0)),
        ("pain100_1", 0.5, cry(0.2, (150.0, 105.0), [UH, UH])),
        ("pain75_1", 0.55, cry(0.26, (175.0, 110.0), [EH, UH])),
        ("pain50_1", 0.6, cry(0.33, (200.0, 110.0), [AH, UH])),
        ("pain25_1", 0.65, cry(0.42, (240.0, 115.0), [AH, OO]).tremolo(22.0, 0.5)),
        ("death1", 0.7, cry(0.9, (230.0, 30.0), [AH, OO])),
        ("death2", 0.7, cry(0.8, (280.0, 35.0), [EH, OO]).tremolo(14.0, 0.9)),
        ("death3", 0.7, cry(0.8, (170.0, 25.0), [UH, AH]).tremolo(27.0, 0.7)),
        ("drown", 0.55, cry(0.8, (160.0, 50.0), [OO, OO]).tremolo(11.0, 0.9) + bubbles(0.7, 11)),
        ("gasp", 0.35, noise(0.35, 12).band(glide(900.0, 1700.0, 0.3), 4.0).swell()),
        ("falling1", 0.6, cry(1.1, (300.0, 140.0), [AH, AH])),
        ("taunt", 0.55, cry(0.15, (170.0, 130.0), [EH, AH]).echoed(0.19, 0.85, 2)),
    ];
    for (name, peak, sound) in cries {
        add(&format!("sarge/{name}"), peak, sound);
    }
}

/// A buzz through a mouth that moves between two vowels, with the ring of a metal throat.
fn cry(length: f32, (from, to): (f32, f32), [first, last]: [Vowel; 2]) -> Sound {
    let throat = saw(length, glide(from, to, length)) + noise(length, 13) * 0.15;
    let mouth =
        throat.clone().band(glide(first.0, last.0, length), 6.0) + throat.band(glide(first.1, last.1, length), 8.0);
    mouth.echoed(0.006, 0.6, 3).swell().driven(1.5)
}

fn bubbles(length: f32, seed: u64) -> Sound {
    let mut random = fastrand::Rng::with_seed(seed);
    let bubble = |_| {
        let hertz = f32::from(random.u16(250..800));
        sine(0.07, glide(hertz, 2.0 * hertz, 0.1)).decay(1.0).after(length * f32::from(random.u8(..)) / 256.0) * 0.4
    };
    (0..(length * 25.0) as usize).map(bubble).sum()
}

fn splash(length: f32, seed: u64) -> Sound {
    noise(length, seed).band(glide(1200.0, 3200.0, length), 1.2).swell().decay(1.0) * 2.0
        + bubbles(0.7 * length, seed) * 0.5
}
