//! What modes and campaigns put in a map: flags, keys and a cart.

use glam::Vec3;

use super::PAINTED;
use super::mesh::{ball, bar, ring, rod, slab};
use super::paint::Hue::*;
use super::paint::glow;
use crate::output::Output;

pub fn make(output: &mut Output) {
    for (name, hue) in [("red", Red), ("blue", Blue)] {
        let pole = rod((-15.0, 58.0), 1.3, Steel).upright() + ball(3.0, glow(hue)).at(0.0, 0.0, 60.0);
        let cloth = slab(&[(-1.0, 26.0), (-1.0, 56.0), (-38.0, 50.0), (-38.0, 32.0)], 1.5, glow(hue));
        let badge = slab(&[(-9.0, 41.0), (-17.0, 49.0), (-25.0, 41.0), (-17.0, 33.0)], 2.2, Ivory);
        output.still(&format!("brushfire/flag_{name}"), vec![(PAINTED, pole + cloth + badge)]);
    }
    for (name, hue) in [("gold", Yellow), ("silver", Ivory)] {
        let bow = ring(6.0, 2.5, hue).at(0.0, 0.0, 9.0) + ball(2.5, glow(hue)).at(0.0, 0.0, 9.0);
        let teeth = bar((-1.2, 1.2), (-14.0, -11.5), 7.0, hue) + bar((-1.2, 1.2), (-9.0, -7.0), 7.0, hue);
        let key = bow + rod((-14.0, 4.0), 1.5, hue).upright() + teeth.at(0.0, 3.5, 0.0);
        output.icon(&format!("key_{name}"), &key.clone().turned(Vec3::X, 30.0));
        output.still(&format!("brushfire/key_{name}"), vec![(PAINTED, key)]);
    }
    let wheel = (rod((-4.0, 4.0), 9.0, Black) + rod((-4.5, 4.5), 4.0, Steel)).turned(Vec3::Z, 90.0);
    let wheels = wheel.at(-20.0, 0.0, -15.0).row(2, 40.0).pair(27.0);
    let deck =
        bar((-31.0, 31.0), (-14.0, 0.0), 44.0, Orange) + bar((28.0, 32.0), (-9.0, -4.0), 8.0, glow(Yellow)).pair(14.0);
    let tiller =
        rod((0.0, 30.0), 1.5, Steel).upright().at(24.0, 0.0, 0.0) + bar((22.5, 25.5), (29.0, 32.0), 26.0, Black);
    output.still("brushfire/cart", vec![(PAINTED, wheels + deck + tiller)]);
}
