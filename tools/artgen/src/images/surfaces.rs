//! What maps are built from. Each texture is a relief, lit from above, with four pixels to a map unit.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, clouds, inside, ramp, rgb, scatter};
use crate::output::Output;

const PIXELS_PER_UNIT: usize = 4;
const IVORY: Vec3 = rgb(0xdcd6ca);
const SLATE: Vec3 = rgb(0x4a5368);
const STONE: Vec3 = rgb(0xa6a8b2);
const DARK: Vec3 = rgb(0x272c3a);
const EMBER: Vec3 = rgb(0xd2502a);
const AMBER: Vec3 = rgb(0xff9226);
const CYAN: Vec3 = rgb(0x2cd4ff);

#[derive(Clone, Copy)]
struct Relief {
    color: Vec3,
    /// In map units.
    height: f32,
    glow: Vec3,
}

impl Relief {
    /// A raised plate, `depth` inside its edge, with a dark seam around it.
    fn plate(color: Vec3, depth: f32) -> Self {
        let color = color * (0.4 + 0.6 * ramp(0.1, 0.6, depth)) * (0.93 + 0.07 * ramp(0.0, 9.0, depth));
        Self { color, height: ramp(0.0, 1.4, depth), glow: Vec3::ZERO }
    }

    /// Sinks a shape of another colour into it.
    fn inlaid(self, color: Vec3, depth: f32) -> Self {
        let share = ramp(-0.2, 0.2, depth);
        Self { color: self.color.lerp(color, share), height: self.height - 0.5 * ramp(-0.5, 0.5, depth), ..self }
    }

    /// Sets a lamp into it: white at heart, with a halo.
    fn lit(self, color: Vec3, depth: f32) -> Self {
        let core = color.lerp(Vec3::ONE, 0.65 * ramp(0.3, 1.8, depth)) * ramp(-0.2, 0.2, depth);
        let halo = color * 0.4 * ramp(-5.0, 0.5, depth).powi(2);
        Self { glow: self.glow + core.max(halo), ..self.inlaid(DARK * 0.5, depth + 0.7) }
    }
}

/// A point's offset from the middle of its cell in a grid, and a tone near 1 for that cell.
fn tiled(at: Vec2, cell: Vec2) -> (Vec2, f32) {
    (at.rem_euclid(cell) - cell / 2.0, 0.94 + 0.1 * scatter((at / cell).floor().extend(3.0)))
}

pub fn make(output: &mut Output) {
    relief(output, "wall", (128, 128), |at| panels(at, IVORY));
    relief(output, "wall_ember", (128, 128), |at| panels(at, EMBER));
    relief(output, "wall_slate", (128, 128), |at| panels(at, SLATE * 1.35));
    relief(output, "plain", (64, 64), |_| Relief::plate(IVORY, 9.0));
    relief(output, "metal", (64, 64), |_| Relief::plate(SLATE * 0.9, 9.0));
    relief(output, "ribs", (64, 64), |at| Relief::plate(SLATE, 8.0 - (at.x.rem_euclid(16.0) - 8.0).abs()));
    relief(output, "floor", (128, 128), |at| {
        let (within, tone) = tiled(at, Vec2::splat(64.0));
        let depth = inside(within, Vec2::splat(32.0), 9.0);
        if depth > 0.0 { Relief::plate(STONE * tone, depth) } else { Relief::plate(SLATE, -depth) }
    });
    relief(output, "deck", (64, 64), |at| {
        let within = at - 32.0;
        let tread = inside(tiled(at, vec2(64.0, 8.0)).0, vec2(22.0, 0.9), 0.6).min(24.0 - within.y.abs());
        Relief::plate(STONE * 0.8, inside(within, Vec2::splat(32.0), 0.0)).inlaid(SLATE * 1.2, tread)
    });
    relief(output, "hazard", (32, 16), |at| {
        let stripe = 4.0 - ((at.x + at.y).rem_euclid(16.0) - 8.0).abs();
        Relief::plate(rgb(0xf0b428), 8.0 - (at.y - 8.0).abs()).inlaid(DARK, stripe)
    });
    for (name, color) in [("amber", AMBER), ("cyan", CYAN)] {
        relief(output, &format!("band_{name}"), (64, 16), |at| {
            Relief::plate(SLATE * 0.8, 8.0 - (at.y - 8.0).abs()).lit(color, 1.7 - (at.y - 8.0).abs())
        });
        relief(output, &format!("lamp_{name}"), (32, 16), |at| {
            Relief::plate(DARK, 9.0).lit(color, inside(at - vec2(16.0, 8.0), vec2(14.0, 5.5), 2.0))
        });
    }
    relief(output, "banner", (64, 128), |at| {
        let within = at - vec2(32.0, 64.0);
        let edge = inside(within, vec2(32.0, 64.0), 0.0);
        let field = Relief::plate(EMBER, edge).inlaid(IVORY, 0.6 - (edge - 4.0).abs());
        let chevrons = (1.5 - ((within.y + within.x.abs() * 0.6).rem_euclid(9.0) - 4.5).abs()).min(edge - 14.0);
        let chevrons = chevrons.min(13.5 - (within.y + within.x.abs() * 0.6 - 40.5).abs());
        field.inlaid(DARK, chevrons).lit(AMBER, 20.0 * flame((within + vec2(0.0, 12.0)) / 20.0))
    });
    relief(output, "pad", (96, 96), |at| {
        let radius = (at - 48.0).length();
        let rings = [8.0, 20.0, 32.0].map(|ring| 1.6 - (radius - ring).abs()).into_iter().fold(f32::MIN, f32::max);
        Relief::plate(IVORY, 9.0).inlaid(DARK, 39.0 - radius).lit(CYAN, rings)
    });
    relief(output, "door", (64, 128), |at| {
        let within = at - vec2(32.0, 64.0);
        let leaf = Relief::plate(SLATE * 1.3, inside(within, vec2(32.0, 64.0), 0.0));
        leaf.inlaid(EMBER, inside(within, vec2(24.0, 54.0), 10.0)).lit(AMBER, inside(within, vec2(2.0, 34.0), 1.0))
    });
    relief(output, "crate", (64, 64), |at| {
        let within = at - 32.0;
        let panel = inside(within, Vec2::splat(25.0), 8.0);
        let brace = ((within.x.abs() - within.y.abs()).abs() - 4.0).min(panel);
        let frame = Relief::plate(SLATE, inside(within, Vec2::splat(32.0), 0.0));
        frame.inlaid(IVORY, panel).inlaid(rgb(0xe8822a), brace).inlaid(DARK, inside(within, Vec2::splat(6.0), 4.0))
    });
    relief(output, "target", (64, 64), |at| {
        let radius = (at - 32.0).length();
        let rings = (2.5 - (radius.rem_euclid(10.0) - 5.0).abs()).min(29.0 - radius);
        Relief::plate(IVORY, inside(at - 32.0, Vec2::splat(32.0), 0.0)).inlaid(EMBER, rings).inlaid(DARK, 2.5 - radius)
    });
    liquids(output);
    tools(output);
}

/// Courses of long and short plates, with a few fittings.
fn panels(at: Vec2, color: Vec3) -> Relief {
    let shifted = vec2((at.x + if at.y < 64.0 { 0.0 } else { 64.0 }).rem_euclid(128.0), at.y);
    let (within, tone) = tiled(shifted, vec2(128.0, 64.0));
    let plate = Relief::plate(color * tone, inside(within, vec2(64.0, 32.0), 3.0));
    let bolts = 1.0 - (within.abs() - vec2(57.0, 25.0)).length();
    let slots = inside(tiled(within, vec2(4.0, 64.0)).0.with_y(within.y - 22.0), vec2(0.7, 3.0), 0.4);
    plate.inlaid(color * 0.55, bolts.max(slots.min(8.0 - (within.x - 40.0).abs())))
}

/// How far a point is inside the project's emblem: a flame within a flame, from y = -1.6 to 1.
fn flame(at: Vec2) -> f32 {
    let drop = |at: Vec2| {
        let risen = (-at.y).max(0.0) / 1.7;
        let swayed = at.x - 0.3 * risen * (5.0 * risen).sin();
        if at.y > 0.0 { 1.0 - at.length() } else { (1.0 - risen.powf(1.6) - swayed.abs()) * 0.8 }
    };
    drop(at).min(-0.5 * drop(vec2(-at.x, at.y - 0.55) / 0.5))
}

/// Writes `NAME.jpg`, its normal and specular maps, and `NAME_glow.jpg` if any of it glows. `size` is in map units.
fn relief(output: &mut Output, name: &str, size: (usize, usize), shape: impl Fn(Vec2) -> Relief) {
    let units = vec2(size.0 as f32, size.1 as f32);
    let picture = |paint: &dyn Fn(Vec2) -> Vec3| {
        Canvas::new(size.0 * PIXELS_PER_UNIT, size.1 * PIXELS_PER_UNIT, |at| paint(at).extend(1.0)).jpeg()
    };
    let glows = std::cell::Cell::new(false);
    let lit = picture(&|at| {
        let (here, step) = (shape(at * units), vec2(0.1, 0.2));
        let slope = shape((at * units + step).rem_euclid(units)).height - here.height;
        let wear = 0.93 + 0.1 * clouds(at, 4.0, 5, 1) + 0.03 * scatter((at * 1024.0).extend(0.0));
        glows.set(glows.get() || here.glow != Vec3::ZERO);
        here.color * wear * (1.0 + 1.3 * slope) + 0.3 * here.glow
    });
    output.asset(&format!("textures/brushfire/{name}.jpg"), lit);
    let normals = picture(&|at| {
        let height = |step: Vec2| shape((at * units + step * 0.2).rem_euclid(units)).height;
        let slope = vec2(height(Vec2::X) - height(-Vec2::X), height(Vec2::Y) - height(-Vec2::Y)) / 0.4;
        0.5 + 0.5 * (-slope).extend(1.0).normalize()
    });
    output.asset(&format!("textures/brushfire/{name}_n.jpg"), normals);
    // The darker plates are bare metal, and the lighter ones are painted.
    let shine = Canvas::new(size.0 / 2, size.1 / 2, |at| {
        let metal = ramp(0.7, 0.35, shape(at * units).color.max_element());
        Vec3::splat(0.24 + 0.12 * metal).extend(0.5 + 0.1 * metal + 0.25 * clouds(at, 4.0, 3, 1))
    });
    output.asset(&format!("textures/brushfire/{name}_s.png"), shine.png());
    if glows.get() {
        output.asset(&format!("textures/brushfire/{name}_glow.jpg"), picture(&|at| shape(at * units).glow));
    }
}

fn liquids(output: &mut Output) {
    let veins = |at: Vec2, seed| 1.0 - (2.0 * clouds(at, 4.0, 3, seed) - 1.0).abs();
    let water = Canvas::new(256, 256, |at| {
        rgb(0x0b6a90).lerp(rgb(0x8cf0ff), 0.5 * veins(at, 2).powi(12) + 0.25 * veins(at, 3).powi(6)).extend(1.0)
    });
    let lava = Canvas::new(256, 256, |at| {
        let heat = veins(at, 4).powi(4);
        rgb(0x901404).lerp(rgb(0xff6a10), ramp(0.05, 0.6, heat)).lerp(rgb(0xffe070), ramp(0.6, 1.0, heat)).extend(1.0)
    });
    let portal = Canvas::centred(256, |at| {
        let arms = 0.5 + 0.5 * (3.0 * at.to_angle() + 1.8 * TAU * at.length()).sin();
        (rgb(0x3060ff).lerp(CYAN, arms) * (0.25 + 0.6 * arms * arms) + ramp(0.45, 0.0, at.length())).extend(1.0)
    });
    for (name, picture) in [("water", water), ("lava", lava), ("portal", portal)] {
        output.asset(&format!("textures/brushfire/{name}.jpg"), picture.jpeg());
    }
}

/// Only a map editor shows these.
fn tools(output: &mut Output) {
    let colors = [
        ("caulk", 0xe070b0),
        ("clip", 0xd03030),
        ("weapclip", 0x903060),
        ("ladder", 0x40a0c0),
        ("trigger", 0xe0a020),
        ("hint", 0xc0e020),
        ("skip", 0x708030),
        ("origin", 0x30b060),
        ("nodraw", 0x7080a0),
    ];
    for (name, color) in colors {
        let checks = Canvas::centred(64, |at| (rgb(color) * if at.x * at.y > 0.0 { 1.0 } else { 0.8 }).extend(1.0));
        output.asset(&format!("textures/common/{name}.png"), checks.png());
    }
}
