//! What a texture's name means to the compiler: contents, flags, size, colour and light.

mod library;
mod of_model;
mod quake;
mod recipe;
mod script;
mod wads;

use std::fmt;
use std::sync::Arc;

use brushfire_formats::image::Image;
use glam::{DVec2, DVec3, Vec2, Vec3};

pub use self::library::{MaterialLibrary, TextureCache};

/// The map format's content flags.
pub mod contents {
    pub const SOLID: u32 = 0x1;
    pub const LIQUID: u32 = 0x38;
    pub const FOG: u32 = 0x40;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const ORIGIN: u32 = 0x100_0000;
    pub const DETAIL: u32 = 0x800_0000;
    pub const STRUCTURAL: u32 = 0x1000_0000;
    pub const TRANSLUCENT: u32 = 0x2000_0000;
}

/// The map format's surface flags.
pub mod flags {
    pub const SKY: u32 = 0x4;
    pub const NO_DRAW: u32 = brushfire_formats::bsp::SURFACE_NO_DRAW;
    pub const HINT: u32 = 0x100;
    pub const SKIP: u32 = 0x200;
    pub const NO_LIGHTMAP: u32 = 0x400;
    pub const NOT_SOLID: u32 = 0x4000;
}

#[derive(Clone, Copy, Debug)]
pub struct Sun {
    pub light: Vec3,
    pub toward: Vec3,
    /// The radius of its disc, in radians.
    pub spread: f32,
    /// How much the angle at which its light meets a surface counts, from 0 to 1.
    pub angle_scale: f32,
}

/// They print as their hash, so that what a map is made of has a short description to hash in turn.
#[derive(Clone)]
pub struct Bytes(pub Arc<[u8]>);

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}", xxhash_rust::xxh3::xxh3_64(&self.0))
    }
}

/// Where an image is solid.
#[derive(Clone, Debug)]
pub struct Cutout {
    width: usize,
    alphas: Bytes,
}

impl Cutout {
    /// `None` if it has no holes.
    fn of(image: &Image) -> Option<Self> {
        let alphas = || Bytes(image.pixels().iter().map(|pixel| pixel[3]).collect());
        image.has_transparency().then(|| Self { width: image.width as usize, alphas: alphas() })
    }

    pub fn is_solid_at(&self, uv: Vec2) -> bool {
        let (height, uv) = (self.alphas.0.len() / self.width, uv - uv.floor());
        let [x, y] =
            [(uv.x, self.width), (uv.y, height)].map(|(share, side)| ((share * side as f32) as usize).min(side - 1));
        self.alphas.0[y * self.width + x] >= 128
    }
}

/// What goes into the compiled map for a material, since no mod has it as a file.
#[derive(Clone, Debug, Default)]
pub struct Embedded {
    pub script: String,
    /// PNG files.
    pub images: Vec<(String, Bytes)>,
}

#[derive(Clone, Debug, Default)]
pub struct Material {
    pub name: String,
    /// Neither a script nor an image.
    pub missing: bool,
    pub contents: u32,
    pub flags: u32,
    /// The size of the image that the editor shows.
    pub pixels: DVec2,
    /// The share of light that it sends back.
    pub albedo: Vec3,
    /// What a surface gets from it, if it sees nothing else. In the units of a lightmap.
    pub glow: Vec3,
    /// How far a sky's glow carries under `_fast`, if it ends anywhere.
    pub glow_reach: Option<f32>,
    pub suns: Vec<Sun>,
    /// Its stages let what is behind show, whatever its contents say.
    pub see_through: bool,
    pub two_sided: bool,
    /// Its faces turn to the viewer, so they must stay whole quads.
    pub sprite: bool,
    /// Faces are cut to this size, so that their vertices can move.
    pub cell_size: Option<f64>,
    /// Light passes its holes.
    pub cutout: Option<Cutout>,
    pub smooth_angle: f32,
    /// Lays the texture on by these, whatever the editor shows.
    pub projection: Option<[DVec3; 2]>,
    /// A model's faces that have it are solid.
    pub clips_models: bool,
    /// A model's own vertex colours tint it, so the light must not replace them.
    pub is_painted: bool,
    /// The first directive of its script that the compiler does not follow.
    pub unsupported: Option<&'static str>,
    pub embedded: Embedded,
}

impl Material {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_drawn(&self) -> bool {
        !self.has(flags::NO_DRAW | flags::SKIP | flags::HINT)
    }

    pub fn blocks_light(&self) -> bool {
        !self.see_through && self.contents & (contents::TRANSLUCENT | contents::LIQUID | contents::FOG) == 0
    }

    /// Wholly, or but for its holes.
    pub fn casts_shadow(&self) -> bool {
        self.blocks_light() || self.cutout.is_some()
    }
}

/// A colour scaled until its strongest part is 1. Black stands for white.
pub fn hue(color: Vec3) -> Vec3 {
    if color.max_element() > 1e-6 { color.max(Vec3::ZERO) / color.max_element() } else { Vec3::ONE }
}
