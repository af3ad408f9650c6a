//! Shots, flights and impacts.

use super::synth::{clang, glide, noise, saw, sine};
use super::{blast, thump};
use crate::output::Output;

pub fn make(output: &mut Output) {
    let mut shot = |path: &str, peak, sound| output.sound(&format!("weapons/{path}"), peak, sound);
    for number in 1..=2 {
        let crack = blast(0.2, 9000.0, number) + thump(0.12, 85.0 + 6.0 * number as f32) + clang(0.08, 1400.0) * 0.2;
        shot(&format!("machinegun/machgf{number}b"), 0.6, crack.driven(2.5));
    }
    shot("machinegun/ric1", 0.4, sine(0.22, glide(3800.0, 1500.0, 0.2)).decay(1.0) * 0.3 + blast(0.06, 9000.0, 3));
    let pump = (clang(0.07, 800.0) + blast(0.06, 7000.0, 5)).echoed(0.14, 1.2, 1).after(0.48) * 0.25;
    shot("shotgun/sshotf1b", 0.85, (blast(0.6, 7000.0, 4) * 1.4 + thump(0.3, 55.0)).driven(3.0) + pump);
    let pop = thump(0.25, 95.0) + noise(0.25, 6).band(glide(900.0, 250.0, 0.1), 5.0).decay(1.0) * 2.0;
    shot("grenade/grenlf1a", 0.75, pop.driven(2.0) + clang(0.1, 700.0).after(0.3) * 0.15);
    shot("grenade/hgrenb1a", 0.5, clang(0.25, 620.0) + thump(0.06, 160.0));
    let whoosh = noise(0.75, 7).band(glide(2600.0, 400.0, 0.5), 1.5).decay(1.0);
    shot("rocket/rocklf1a", 0.8, (whoosh * 1.5 + thump(0.35, 50.0) + blast(0.15, 5000.0, 8)).driven(2.5));
    let rumble = noise(1.4, 9).low(|_| 140.0).decay(1.0) * 5.0;
    shot("rocket/rocklx1a", 0.9, (blast(1.2, 5000.0, 10) * 1.5 + thump(0.7, 38.0) + rumble).driven(2.5));
    shot("lightning/lg_hit", 0.5, noise(0.15, 11).high(1500.0).tremolo(70.0, 0.9).decay(1.0));
    let slug = saw(0.9, glide(2400.0, 70.0, 0.16)) + saw(0.9, glide(2460.0, 105.0, 0.22));
    let slug = slug.low(glide(9000.0, 500.0, 0.5)).decay(1.0) * 0.6 + blast(0.3, 10000.0, 12) + thump(0.3, 50.0);
    shot("railgun/railgf1a", 0.8, slug.driven(2.0) + clang(1.1, 1320.0) * 0.15);
    let pulse = saw(0.18, glide(1500.0, 220.0, 0.07)).band(glide(3500.0, 500.0, 0.1), 2.0).decay(1.0);
    shot("plasma/hyprbf1a", 0.55, (pulse + thump(0.1, 110.0) * 0.6).driven(2.0));
    let sizzle = noise(0.3, 13).band(glide(4500.0, 900.0, 0.2), 3.0).decay(1.0);
    shot("plasma/plasmx1a", 0.5, sizzle + thump(0.12, 140.0) * 0.6);
    let surge = (saw(0.6, glide(500.0, 55.0, 0.15)) + saw(0.6, glide(760.0, 57.0, 0.2))).low(glide(6000.0, 300.0, 0.4));
    shot("bfg/bfg_fire", 0.85, (surge.decay(1.0) + blast(0.4, 4000.0, 14)).driven(2.5));
    let grind = (saw(0.35, glide(420.0, 150.0, 0.2)) + noise(0.35, 15)).decay(1.0);
    shot("melee/fstatck", 0.75, (grind + clang(0.3, 380.0)).driven(3.0));
    let latch = (clang(0.07, 950.0) + blast(0.04, 6000.0, 16)).echoed(0.11, 1.3, 1);
    shot("change", 0.35, latch + saw(0.12, glide(200.0, 420.0, 0.1)).swell() * 0.1);
    shot("noammo", 0.35, clang(0.06, 1500.0) + blast(0.03, 8000.0, 17));

    // Each tone has a whole number of periods in the loop's second, so the blend at the seam cancels nothing.
    const LENGTH: f32 = 1.25;
    let mut hum = |path: &str, peak, sound| output.sound_loop(&format!("weapons/{path}"), peak, sound);
    let drone = |hertz: f32, cutoff: f32| (saw(LENGTH, |_| hertz) + saw(LENGTH, |_| hertz + 1.0) * 0.5).low(|_| cutoff);
    hum("melee/fsthum", 0.06, drone(60.0, 300.0));
    hum("melee/fstrun", 0.3, drone(190.0, 3000.0).tremolo(24.0, 0.5) + noise(LENGTH, 18).band(|_| 3200.0, 4.0) * 0.5);
    hum("railgun/rg_hum", 0.06, drone(82.0, 400.0).tremolo(3.0, 0.4));
    hum("bfg/bfg_hum", 0.1, drone(48.0, 350.0).tremolo(6.0, 0.6));
    let arcing = noise(LENGTH, 19).high(1200.0).tremolo(31.0, 0.9).tremolo(13.0, 0.6);
    hum("lightning/lg_hum", 0.45, (drone(100.0, 5000.0) * 0.4 + arcing).driven(2.5));
    hum("rocket/rockfly", 0.4, noise(LENGTH, 20).low(|_| 500.0) * 2.0 + noise(LENGTH, 21).band(|_| 1800.0, 2.0) * 0.3);
    hum("plasma/lasfly", 0.12, drone(330.0, 1500.0).tremolo(18.0, 0.7));
}
