//! What any map is furnished with.

use glam::{IVec2, Vec3};

use super::curves::Curve;
use super::materials::*;
use super::source::{Map, Point, Span};

/// A colour of light, with the trim and the lamp that seem to give it.
#[derive(Clone, Copy)]
pub struct Accent {
    pub color: &'static str,
    pub band: Material,
    pub lamp: Material,
}

pub const AMBER: Accent = Accent { color: "1 0.56 0.22", band: AMBER_BAND, lamp: AMBER_LAMP };
pub const CYAN: Accent = Accent { color: "0.25 0.75 1", band: CYAN_BAND, lamp: CYAN_LAMP };
pub const WARM_WHITE: &str = "1 0.86 0.7";

impl Map {
    pub fn light(&mut self, at: Point, strength: i32, color: &str) {
        self.entity("light", at, &[("light", &strength.to_string()), ("_color", color)]);
    }

    /// `z` is the floor's.
    pub fn item(&mut self, class: &str, (x, y, z): Point) {
        self.entity(class, (x, y, z + 24), &[]);
    }

    /// `z` is the floor's.
    pub fn standing(&mut self, class: &str, (x, y, z): Point, yaw: i32) {
        self.entity(class, (x, y, z + 25), &[("angle", &self.yaw(yaw))]);
    }

    /// Set into a ceiling at `z`.
    pub fn ceiling_lamp(&mut self, (x, y, z): Point, strength: i32, accent: Accent) {
        self.block((x - 12, x + 12), (y - 32, y + 32), (z - 4, z), faces(CAULK, METAL, accent.lamp));
        self.light((x, y, z - 56), strength, accent.color);
    }

    /// Throws a player in an arc that peaks at `apex`.
    pub fn jump_pad(&mut self, (x, y, z): Point, apex: Point) {
        let target = self.name("apex");
        self.drum((x, y), 48, (z, z + 8), faces(PAD, METAL, CAULK));
        self.brush_entity("trigger_push", &[("target", &target)], |map| map.drum((x, y), 36, (z + 8, z + 24), TRIGGER));
        self.entity("target_position", apex, &[("targetname", &target)]);
        self.light((x, y, z + 56), 30, CYAN.color);
    }

    pub fn column(&mut self, middle: (i32, i32), (low, high): Span) {
        self.taper(middle, (36, 24), (low, low + 16), METAL);
        self.drum(middle, 24, (low + 16, high), PLAIN);
    }

    /// A round arch with a glowing underside, between two points, in a wall that ends at `top`.
    pub fn arch(&mut self, from: (i32, i32), to: (i32, i32), top: i32, accent: Accent) {
        self.arch_in(WALL, from, to, top, accent);
    }

    /// An arched way through a wall that is 32 thick from `x`.
    pub fn gateway(&mut self, x: i32, y: i32, (low, high): Span, accent: Accent) {
        const RADIUS: i32 = 96;
        self.room((x, x + 32), (y - RADIUS, y + RADIUS), (low, high), faces(DECK, CAULK, CAULK));
        self.arch_in(METAL, (x + 16, y - RADIUS), (x + 16, y + RADIUS), high, accent);
        for side in [1, -1] {
            let jamb = (y + (RADIUS - 12) * side, y + (RADIUS + 8) * side);
            self.block((x - 6, x + 38), jamb, (low, high - RADIUS - 12), PLAIN);
        }
    }

    fn arch_in(&mut self, wall: Material, from: (i32, i32), to: (i32, i32), top: i32, accent: Accent) {
        let (middle, span) =
            ((IVec2::from(from) + IVec2::from(to)) / 2, (IVec2::from(to) - IVec2::from(from)).as_vec2());
        let radius = span.length() / 2.0;
        let curve =
            Curve::new((middle.x, middle.y, top - radius as i32 - 12), span.normalize().extend(0.0), Vec3::Z, 4);
        self.hoop(curve, (radius - 8.0, radius + 6.0), 40.0, [accent.band, EMBER, METAL]);
        self.spandrels(curve, radius, 32.0, top as f32, wall);
    }

    /// It stands against a wall at `x` that faces -x.
    pub fn buttress(&mut self, x: i32, y: i32, (low, high): Span, accent: Accent) {
        let profile = [(x, low), (x - 32, low), (x - 32, high - 48), (x, high)];
        self.solid(profile.into_iter().flat_map(|(x, z)| [(x, y - 28, z), (x, y + 28, z)]), RIBS);
        self.panel((x - 34, x - 32), (y - 8, y + 8), (low + 32, high - 80), accent.band, METAL);
    }

    /// It hangs from `top` on a wall at `x` that faces -x.
    pub fn banner(&mut self, x: i32, y: i32, top: i32) {
        self.panel((x - 4, x), (y - 52, y + 52), (top - 208, top), BANNER, METAL);
    }

    /// It stands against a wall at `x` that faces -x.
    pub fn ladder(&mut self, x: i32, y: i32, (low, high): Span) {
        for side in [-22, 18] {
            self.block((x - 6, x), (y + side, y + side + 4), (low, high), HAZARD);
        }
        for z in (low + 12..high).step_by(16) {
            self.block((x - 5, x - 2), (y - 18, y + 18), (z, z + 3), METAL);
        }
        self.block((x - 8, x), (y - 24, y + 24), (low, high), LADDER);
    }

    /// A yard under the sky, with walls up to `top`.
    pub fn yard(&mut self, x: Span, y: Span, top: i32, wall: Material) {
        self.room(x, y, (0, 64), faces(FLOOR, RIBS, CAULK));
        self.room(x, y, (64, top), wall);
        self.room(x, y, (top, top + 256), SKY);
    }

    pub fn hall(&mut self, x: Span, y: Span, top: i32, wall: Material) {
        self.room(x, y, (0, 64), faces(FLOOR, RIBS, CAULK));
        self.room(x, y, (64, top), faces(CAULK, wall, PLAIN));
    }

    /// A crate that is part of the level.
    pub fn cargo(&mut self, (x, y, z): Point, side: i32) {
        self.block((x, x + side), (y, y + side), (z, z + side), CRATE);
    }
}
