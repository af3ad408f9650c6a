//! The one palette that every model is painted from: a column for each paint, darkening downward.

use glam::{Vec2, Vec3};

use crate::images::canvas::{Canvas, rgb};
use crate::output::Output;

#[derive(Clone, Copy, PartialEq)]
pub enum Hue {
    Ivory,
    Steel,
    Slate,
    Black,
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Blue,
    Violet,
    /// Differs from skin to skin.
    Team,
}

const COLORS: [u32; 11] =
    [0xeee8dc, 0x8d97a8, 0x414a5e, 0x1b1e28, 0xf03434, 0xff7a1c, 0xffcc2e, 0x3fe868, 0x35dcff, 0x3a7bff, 0xc055ff];
const HUES: usize = 16;
const COLUMN: usize = 8;
/// Each skin's name, and its [`Hue::Team`].
pub const SKINS: [(&str, Hue); 3] = [("default", Hue::Orange), ("red", Hue::Red), ("blue", Hue::Blue)];
/// The share of a plain paint that shows in the dark, so that no model is lost in a shadow.
const SELF_LIT: f32 = 0.24;

#[derive(Clone, Copy)]
pub struct Paint {
    hue: Hue,
    pub glows: bool,
}

pub fn glow(hue: Hue) -> Paint {
    Paint { hue, glows: true }
}

impl From<Hue> for Paint {
    fn from(hue: Hue) -> Self {
        Self { hue, glows: false }
    }
}

impl Paint {
    /// `depth` runs from 0, the paint at its brightest, to 1.
    pub fn uv(self, depth: f32) -> Vec2 {
        let column = self.hue as usize + if self.glows { HUES } else { 0 };
        Vec2::new((column as f32 + 0.5) / (2 * HUES) as f32, (0.5 + depth * (COLUMN - 1) as f32) / COLUMN as f32)
    }

    pub fn color(self, depth: f32) -> Vec3 {
        shade(if self.hue == Hue::Team { SKINS[0].1 } else { self.hue } as usize, self.glows, depth)
    }
}

fn shade(hue: usize, glows: bool, depth: f32) -> Vec3 {
    let color = rgb(COLORS[hue]);
    if glows { color.lerp(Vec3::ONE, 0.4 * (1.0 - depth)) } else { color * (1.0 - 0.35 * depth) }
}

pub fn make(output: &mut Output) {
    for (skin, team) in SKINS {
        for (suffix, image) in ["", "_glow"].into_iter().zip(palettes(team)) {
            output.asset(&format!("models/brushfire/{skin}{suffix}.png"), image);
        }
        output.asset(&format!("models/brushfire/{skin}_s.png"), specular_map());
    }
}

/// Steel and slate are bare metal, and the rest is glossy paint.
fn specular_map() -> Vec<u8> {
    let shine = |at: Vec2| match (at.x * (2 * HUES) as f32) as usize {
        hue if hue == Hue::Steel as usize => Vec3::splat(0.6).extend(0.7),
        hue if hue == Hue::Slate as usize => Vec3::splat(0.42).extend(0.65),
        _ => Vec3::splat(0.28).extend(0.72),
    };
    Canvas::new(2 * HUES * COLUMN, COLUMN, shine).png()
}

/// As PNG files: what the light falls on, and what glows.
pub fn palettes(team: Hue) -> [Vec<u8>; 2] {
    [(0.9, 0.0), (SELF_LIT, 1.0)].map(|(plain, glowing)| {
        let image = Canvas::new(2 * HUES * COLUMN, COLUMN, |at| {
            let column = (at.x * (2 * HUES) as f32) as usize;
            let hue = Some(column % HUES).filter(|hue| *hue < COLORS.len()).unwrap_or(team as usize);
            let glows = column >= HUES;
            (shade(hue, glows, at.y) * if glows { glowing } else { plain }).extend(1.0)
        });
        image.png()
    })
}
