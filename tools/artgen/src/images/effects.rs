//! Sprites, beams and marks. They lie under `gfx/brushfire`, where no other game's files mix with them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec2};

use super::canvas::{Canvas, clouds, ramp, rgb};
use crate::output::Output;

pub fn make(output: &mut Output) {
    let mut add = |name: &str, canvas: Canvas| output.asset(&format!("gfx/brushfire/{name}.png"), canvas.png());
    let billow = |at: Vec2, seed| clouds(at / 2.0 + 0.5, 5.0, 3, seed);
    // A ragged disc: 1 in the middle, and 0 before the edge.
    let blot = |at: Vec2, seed| ramp(0.95, 0.1, at.length() * (0.95 + 0.7 * billow(at, seed)));

    for (name, color) in [("warm", 0xff8a20), ("cold", 0x4a80ff), ("green", 0x30ff58)] {
        let flash = |at: Vec2| {
            let points = (3.5 * at.to_angle()).cos().abs().powi(5);
            hot(rgb(color), ramp(0.55 + 0.45 * points, 0.0, at.length()))
        };
        add(&format!("flash_{name}"), Canvas::centred(96, flash));
    }
    for (name, color) in [("fire", 0xff5a10), ("fire_green", 0x20e840)] {
        add(name, Canvas::centred(128, |at| hot(rgb(color), blot(at, 1).sqrt() * (0.45 + 0.8 * billow(at, 2)))));
    }
    add("shock", Canvas::centred(96, |at| white(ramp(0.6, 0.92, at.length()).powi(3) * ramp(0.98, 0.92, at.length()))));
    add("plasma", Canvas::centred(64, |at| hot(rgb(0x3438ff), ramp(1.0, -0.1, at.length()).powf(1.5))));
    add("smoke", Canvas::centred(64, |at| Vec3::splat(0.65 + 0.35 * billow(at, 4)).extend(blot(at, 3))));
    let embers = |at| hot(rgb(0xff4a14), ramp(0.5, 0.85, billow(at, 5) + 0.3 * blot(at, 6)) * blot(at, 6));
    add("embers", Canvas::centred(64, embers));
    add("bubble", Canvas::centred(32, |at| white(ramp(0.4, 0.85, at.length()) * ramp(1.0, 0.85, at.length()))));
    add("scorch", Canvas::centred(96, |at| Vec3::splat(0.03).extend(0.85 * blot(at, 7).sqrt())));
    let hole = |at: Vec2| Vec3::splat(0.04).extend(ramp(0.45, 0.3, at.length()).max(0.6 * blot(at, 8)));
    add("hole", Canvas::centred(32, hole));
    add("sear", Canvas::centred(64, |at| Vec3::splat(ramp(0.5, 1.0, blot(at, 9))).extend(0.8 * blot(at, 9).sqrt())));
    add("rail", Canvas::new(8, 32, |at| white((PI * at.y).sin().powi(3))));
    let lightning = |at: Vec2| {
        let arc = |seed| ramp(0.14, 0.0, (at.y - 0.15 - 0.7 * clouds(at.with_y(0.0), 7.0, 4, seed)).abs()).powi(2);
        hot(rgb(0x4a90ff), arc(1).max(0.7 * arc(2)) + 0.25 * (PI * at.y).sin().powi(2))
    };
    add("lightning", Canvas::new(256, 64, lightning));
    let energy = |at| 0.2 + 0.8 * (1.0 - (2.0 * clouds(at, 3.0, 2, 6) - 1.0).abs()).powi(8);
    add("energy", Canvas::new(64, 64, |at| Vec3::splat(energy(at)).extend(1.0)));
    // What a polished surface mirrors: a soft lamp overhead, and a bright rim.
    let sheen = |at: Vec2| ramp(0.6, 0.0, at.distance(vec2(0.2, -0.6))) + 0.25 * ramp(0.7, 1.0, at.length());
    add("sheen", Canvas::centred(64, |at| Vec3::splat(sheen(at)).extend(1.0)));
}

fn white(alpha: f32) -> Vec4 {
    Vec3::ONE.extend(alpha)
}

/// A glow that burns to white as `heat` nears 1.
fn hot(color: Vec3, heat: f32) -> Vec4 {
    (color * (1.0 + 1.2 * heat)).min(Vec3::ONE).lerp(Vec3::ONE, ramp(0.65, 1.1, heat)).extend(ramp(0.0, 0.7, heat))
}
