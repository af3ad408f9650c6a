//! How finely light is measured at each quality, and what the map asks for everywhere.

use brushfire_formats::entities::Entity;
use glam::{Vec2, Vec3};

use super::sampling::{lattice, on_hemisphere, on_sphere};
use crate::job::Quality;
use crate::material::hue;

pub const MIDDLE: &[Vec2] = &[Vec2::ZERO];

pub struct BakeSettings {
    pub texel_size: f64,
    /// Where in a texel its light is measured.
    pub offsets: &'static [Vec2],
    pub shadow_rays: usize,
    /// Lamps that give less than this share their shadow rays.
    pub faint: f32,
    /// The ways in which a texel that faces +z looks for bounced light, and those in which a cell of the grid does.
    pub bounces: Vec<Vec3>,
    pub grid_bounces: Vec<Vec3>,
    /// The light that `worldspawn` adds everywhere, and the least that it allows.
    pub ambient: Vec3,
    pub floor: Vec3,
}

impl BakeSettings {
    pub fn of(quality: Quality, world: &Entity) -> Self {
        const ROTATED_SQUARE: [Vec2; 4] =
            [Vec2::new(-0.15, -0.45), Vec2::new(0.15, 0.45), Vec2::new(0.45, -0.15), Vec2::new(-0.45, 0.15)];
        let (texel_size, offsets, shadow_rays, faint, bounce_rays) = match quality {
            Quality::Quick => (32.0, MIDDLE, 1, 2.0, 27),
            Quality::Full => (8.0, &ROTATED_SQUARE[..], 16, 0.25, 216),
        };
        let choices = |count| (0..count).map(move |index| lattice(index, count));
        let bounces = choices(bounce_rays).map(on_hemisphere).collect();
        let grid_bounces = choices(bounce_rays / 3).map(on_sphere).collect();
        let color = hue(world.vector("_color").unwrap_or(Vec3::ONE));
        let light = |key: &str| color * world.number(key).or(world.number(&key[1..])).unwrap_or(0.0).clamp(0.0, 255.0);
        let (ambient, floor) = (light("_ambient"), light("_minlight"));
        Self { texel_size, offsets, shadow_rays, faint, bounces, grid_bounces, ambient, floor }
    }

    pub fn has_hard_shadows(&self) -> bool {
        self.shadow_rays == 1
    }
}
