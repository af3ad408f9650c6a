//! The light that a map stores for the things that move through it.

use brushfire_formats::bsp::{Bsp, LightGridLayout};
use glam::{UVec3, Vec3};

use super::lightmaps::brighten;
use crate::{Light, Sun};

/// Quake III's models keep this share of the grid's ambient light, and gain a little so that none is ever black.
const AMBIENT_SHARE: f32 = 0.6;
const AMBIENT_FLOOR: f32 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightSample {
    pub ambient: Vec3,
    pub directed: Vec3,
    /// Toward the light.
    pub direction: Vec3,
}

impl LightSample {
    pub const UNLIT: Self = Self { ambient: Vec3::ONE, directed: Vec3::ZERO, direction: Vec3::Z };

    /// From the level's grid, or where there is none the sun. `changes` is as for [`Self::of_grid`].
    pub fn at(point: Vec3, level: Option<&super::Level>, sun: &Sun, changes: &[f32]) -> Self {
        let stored = level.and_then(|level| Some(Self::of_grid(&level.bsp, level.light_grid?, point, changes)));
        stored.unwrap_or_else(|| Self::of_sun(sun))
    }

    pub fn of_sun(sun: &Sun) -> Self {
        Self { ambient: sun.ambient, directed: sun.color, direction: sun.direction.normalize_or(Vec3::Z) }
    }

    /// Adds what dynamic lights give at `point`, falling off as they do on walls.
    pub fn with(mut self, lights: &[Light], point: Vec3) -> Self {
        let mut pull = self.direction * self.directed.length();
        for light in lights {
            let toward = light.position - point;
            let aimed = light.beam().dot((-toward.normalize_or_zero()).extend(1.0)).clamp(0.0, 1.0);
            let glow = light.color * aimed * (1.0 - toward.length_squared() / light.radius.powi(2)).max(0.0).powi(2);
            self.directed += glow;
            self.ambient += glow * 0.25;
            pull += toward.normalize_or_zero() * glow.length();
        }
        Self { direction: pull.normalize_or(self.direction), ..self }
    }

    /// Blends the eight cells around `point`, leaving out those inside walls, which are black. `changes` has
    /// how much brighter each group of lights is than it starts.
    pub fn of_grid(bsp: &Bsp, layout: LightGridLayout, point: Vec3, changes: &[f32]) -> Self {
        let counts = UVec3::from(layout.counts.map(|count| count as u32));
        let place = ((point - layout.origin) / layout.cell_size).max(Vec3::ZERO).min((counts - 1).as_vec3());
        let color =
            |[red, green, blue]: [u8; 3]| Vec3::from_slice(&brighten([red, green, blue, 0]).map(f32::from)) / 255.0;
        let (mut ambient, mut directed, mut direction, mut total) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, 0.0);
        for corner in (0..8).map(|bits| UVec3::new(bits, bits >> 1, bits >> 2) & 1) {
            let at = (place.as_uvec3() + corner).min(counts - 1);
            let index = (at.x + counts.x * (at.y + counts.y * at.z)) as usize;
            let mut cell = bsp.light_grid[index];
            if cell.ambient != [0; 3] || cell.directed != [0; 3] {
                for (group, &change) in
                    bsp.extras.light_groups.iter().zip(changes).filter(|(_, change)| **change != 0.0)
                {
                    let Ok(place) = group.cells.binary_search_by_key(&index, |it| it.cell) else { continue };
                    let added = group.cells[place].ambient.into_iter().chain(group.cells[place].directed);
                    for (part, added) in cell.ambient.iter_mut().chain(&mut cell.directed).zip(added) {
                        *part = (f32::from(*part) + f32::from(added) * change + 0.5) as u8;
                    }
                }
                let weight = (1.0 - (corner.as_vec3() - place.fract()).abs()).element_product();
                ambient += color(cell.ambient) * weight;
                directed += color(cell.directed) * weight;
                direction += cell.direction() * weight;
                total += weight;
            }
        }
        let scale = if total > 0.0 { total.recip() } else { 0.0 };
        Self {
            ambient: ambient * scale * AMBIENT_SHARE + AMBIENT_FLOOR,
            directed: directed * scale,
            direction: direction.normalize_or(Vec3::Z),
        }
    }
}
