//! The shaders that maps are built from, and how each lies on a face.

use glam::{Vec2, vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It repeats across the world, so that neighbouring faces line up.
    Tiled,
    /// It repeats along a face's length, and spans its width once.
    Strip,
    /// It covers a face once.
    Whole,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    /// Under `textures/`.
    pub name: &'static str,
    /// In map units.
    pub size: Vec2,
    pub fit: Fit,
}

const fn material(name: &'static str, width: f32, height: f32, fit: Fit) -> Material {
    Material { name, size: vec2(width, height), fit }
}

const fn tiled(name: &'static str, side: f32) -> Material {
    material(name, side, side, Fit::Tiled)
}

pub const WALL: Material = tiled("brushfire/wall", 128.0);
pub const EMBER: Material = tiled("brushfire/wall_ember", 128.0);
pub const SLATE: Material = tiled("brushfire/wall_slate", 128.0);
pub const PLAIN: Material = tiled("brushfire/plain", 64.0);
pub const METAL: Material = tiled("brushfire/metal", 64.0);
pub const RIBS: Material = tiled("brushfire/ribs", 64.0);
pub const FLOOR: Material = tiled("brushfire/floor", 128.0);
pub const DECK: Material = tiled("brushfire/deck", 64.0);
pub const WATER: Material = tiled("brushfire/water", 64.0);
pub const LAVA: Material = tiled("brushfire/lava", 64.0);
pub const FLAME: Material = tiled("brushfire/flame", 64.0);
pub const SKY: Material = tiled("brushfire/sky", 64.0);
pub const HAZARD: Material = material("brushfire/hazard", 32.0, 16.0, Fit::Strip);
pub const AMBER_BAND: Material = material("brushfire/band_amber", 64.0, 16.0, Fit::Strip);
pub const CYAN_BAND: Material = material("brushfire/band_cyan", 64.0, 16.0, Fit::Strip);
pub const AMBER_LAMP: Material = material("brushfire/lamp_amber", 32.0, 16.0, Fit::Whole);
pub const CYAN_LAMP: Material = material("brushfire/lamp_cyan", 32.0, 16.0, Fit::Whole);
pub const BANNER: Material = material("brushfire/banner", 64.0, 128.0, Fit::Whole);
pub const PAD: Material = material("brushfire/pad", 96.0, 96.0, Fit::Whole);
pub const DOOR: Material = material("brushfire/door", 64.0, 128.0, Fit::Whole);
pub const CRATE: Material = material("brushfire/crate", 64.0, 64.0, Fit::Whole);
pub const TARGET: Material = material("brushfire/target", 64.0, 64.0, Fit::Whole);
pub const PORTAL: Material = material("brushfire/portal", 64.0, 64.0, Fit::Whole);
pub const CAULK: Material = tiled("common/caulk", 16.0);
pub const CLIP: Material = tiled("common/clip", 16.0);
pub const LADDER: Material = tiled("common/ladder", 16.0);
pub const TRIGGER: Material = tiled("common/trigger", 16.0);
pub const ORIGIN: Material = tiled("common/origin", 16.0);

/// The materials of a brush or a room, by the way that each surface faces.
#[derive(Clone, Copy)]
pub struct FaceMaterials {
    pub up: Material,
    pub sideways: Material,
    pub down: Material,
}

pub const fn faces(up: Material, sideways: Material, down: Material) -> FaceMaterials {
    FaceMaterials { up, sideways, down }
}

impl From<Material> for FaceMaterials {
    fn from(material: Material) -> Self {
        faces(material, material, material)
    }
}

impl FaceMaterials {
    /// `rise` is the z of the surface's normal.
    pub fn facing(&self, rise: f32) -> Material {
        match rise {
            0.7.. => self.up,
            ..-0.7 => self.down,
            _ => self.sideways,
        }
    }
}
