//! How finely light is measured at each quality.

use glam::{Vec2, Vec3};

use super::sampling::{lattice, on_hemisphere, on_sphere};
use crate::dialect::Dialect;
use crate::job::Quality;

pub const MIDDLE: &[Vec2] = &[Vec2::ZERO];

pub struct BakeSettings {
    pub texel_size: f64,
    /// Where in a texel its light is measured.
    pub offsets: &'static [Vec2],
    pub shadow_rays: usize,
    /// Lamps that give less than this share their shadow rays, a ray for each time that they add up to it.
    pub faint: f32,
    /// The ways in which a texel that faces +z looks for bounced light, and those in which a cell of the grid does.
    pub bounces: Vec<Vec3>,
    pub grid_bounces: Vec<Vec3>,
}

impl BakeSettings {
    pub fn of(quality: Quality, dialect: Dialect) -> Self {
        const ROTATED_SQUARE: [Vec2; 4] =
            [Vec2::new(-0.15, -0.45), Vec2::new(0.15, 0.45), Vec2::new(0.45, -0.15), Vec2::new(-0.45, 0.15)];
        let (texel_size, offsets, shadow_rays, faint, bounce_rays) = match quality {
            Quality::Quick => (32.0, MIDDLE, 1, 4.0, 27),
            // Quake's texels are twice as large, and its mappers place their lights for that.
            Quality::Full => (if dialect == Dialect::Quake3 { 8.0 } else { 16.0 }, &ROTATED_SQUARE[..], 16, 2.0, 216),
        };
        let choices = |count| (0..count).map(move |index| lattice(index, count));
        let bounces = choices(bounce_rays).map(on_hemisphere).collect();
        let grid_bounces = choices(bounce_rays / 3).map(on_sphere).collect();
        Self { texel_size, offsets, shadow_rays, faint, bounces, grid_bounces }
    }

    pub fn has_hard_shadows(&self) -> bool {
        self.shadow_rays == 1
    }
}
