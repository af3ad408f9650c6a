//! Measures the light at texels: straight from the lamps, then from the sky and the lit surfaces around.

use glam::{Vec2, Vec3};

use super::chart::{Chart, Receiver, mean};
use super::lamps::{Aim, Lamp};
use super::rays::Blockers;
use super::sampling::{lattice, on_hemisphere, scramble, spread};
use crate::geometry::Bounds;
use crate::job::Quality;
use crate::level::Level;
use crate::material::{Material, flags, hue};
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// Texels share out the directions of the bounce in squares of this side, and then pool what they found.
const TILE: usize = 3;
/// A surface sends back no more than this, so that a hot spot beside a lamp does not speckle the room.
const BRIGHTEST_BOUNCE: f32 = 192.0;
/// Walls nearer than this dim the ambient light.
const CORNER_REACH: f32 = 48.0;

pub struct Settings {
    pub texel_size: f64,
    /// Where in a texel its light is measured.
    pub offsets: &'static [Vec2],
    pub shadow_rays: usize,
    /// Lamps that give less than this share their shadow rays.
    pub faint: f32,
    pub bounce_rays: usize,
}

impl Settings {
    pub fn of(quality: Quality) -> Self {
        const ROTATED_SQUARE: [Vec2; 4] =
            [Vec2::new(-0.15, -0.45), Vec2::new(0.15, 0.45), Vec2::new(0.45, -0.15), Vec2::new(-0.45, 0.15)];
        match quality {
            Quality::Quick => {
                Self { texel_size: 32.0, offsets: &[Vec2::ZERO], shadow_rays: 1, faint: 2.0, bounce_rays: 27 }
            }
            Quality::Full => {
                Self { texel_size: 8.0, offsets: &ROTATED_SQUARE, shadow_rays: 16, faint: 0.25, bounce_rays: 216 }
            }
        }
    }
}

pub struct Baker<'a> {
    pub settings: Settings,
    pub level: &'a Level,
    pub tree: &'a Tree,
    pub surfaces: &'a [Surface],
    pub charts: &'a [Chart],
    pub blockers: &'a Blockers,
    pub lamps: &'a [Lamp],
    /// Each chart's light from the lamps, once that is known.
    pub direct: Vec<Vec<Vec3>>,
}

impl Baker<'_> {
    fn material(&self, surface: usize) -> &Material {
        &self.level.materials[self.surfaces[surface].material]
    }

    /// The light that `worldspawn` adds everywhere, and the least that it allows.
    pub fn ambient_and_floor(&self) -> (Vec3, Vec3) {
        let world = &self.level.entities[0];
        let color = hue(world.vector("_color").unwrap_or(Vec3::ONE));
        let light = |key: &str| color * world.number(key).or(world.number(&key[1..])).unwrap_or(0.0).clamp(0.0, 255.0);
        (light("_ambient"), light("_minlight"))
    }

    fn receivers(&self, surface: usize, offsets: &[Vec2]) -> Vec<Option<Receiver>> {
        self.charts[surface].receivers(&self.surfaces[surface], &self.level.models[0], self.blockers, offsets)
    }

    fn is_lit(&self, surface: usize) -> bool {
        self.material(surface).is_drawn() && !self.material(surface).has(flags::SKY)
    }

    /// Those that matter within `bounds`, which is in `clusters` if any are given.
    pub fn lamps_for(&self, bounds: Bounds, clusters: &[usize]) -> Vec<&Lamp> {
        let matters = |lamp: &&Lamp| {
            lamp.most_within(bounds.mins.as_vec3(), bounds.maxs.as_vec3()) > self.settings.faint / 64.0
                && (clusters.is_empty() || lamp.reaches.as_ref().is_none_or(|it| clusters.iter().any(|&at| it[at])))
        };
        self.lamps.iter().filter(matters).collect()
    }

    /// Calls `arrive` with each lamp that reaches `receiver`, and with how much of its light does.
    pub fn shine(&self, lamps: &[&Lamp], receiver: &Receiver, mut arrive: impl FnMut(&Lamp, f32)) {
        let Settings { shadow_rays, faint, .. } = self.settings;
        let center = mean(receiver.spots.iter().copied()).unwrap_or_default();
        let start = scramble(center);
        let mut owed = start.x * faint;
        for (number, lamp) in lamps.iter().enumerate() {
            let mut strength = lamp.strength(center, receiver.normal);
            if strength <= 0.0 {
                continue;
            } else if strength < faint {
                // Faint lamps add up until they are worth a ray, and the last of them stands for all.
                owed += strength;
                if owed < faint {
                    continue;
                }
                (owed, strength) = (owed - faint, faint);
            }
            let wanted = ((strength / faint) as usize).clamp(1, shadow_rays);
            let (mut cast, mut clear) = (0, 0);
            // A texel whose first rays agree is not at the edge of a shadow.
            while cast < wanted && (cast != 4 || clear % 4 != 0) {
                let from = receiver.spots[(number + cast) % receiver.spots.len()];
                clear += usize::from(match lamp.aim(from, (shadow_rays > 1).then(|| spread(cast, start))) {
                    Aim::Point(to) => self.blockers.is_clear(from, to),
                    Aim::Sky(toward) => (self.blockers.first_hit(from, toward))
                        .is_some_and(|hit| self.material(hit.surface).has(flags::SKY)),
                });
                cast += 1;
            }
            if clear > 0 {
                arrive(lamp, strength * clear as f32 / cast as f32);
            }
        }
    }

    pub fn direct_light(&self, surface: usize) -> Vec<Vec3> {
        if !self.is_lit(surface) {
            return Vec::new();
        }
        let leaves = self.surfaces[surface].leaves.iter();
        let clusters: Vec<usize> = leaves.filter_map(|&leaf| self.tree.leaves[leaf].cluster).collect();
        let lamps = self.lamps_for(self.surfaces[surface].bounds(), &clusters);
        let light = |receiver: Receiver| {
            let mut sum = Vec3::ZERO;
            self.shine(&lamps, &receiver, |lamp, strength| sum += lamp.color * strength);
            sum
        };
        let texels = self.receivers(surface, self.settings.offsets).into_iter().map(|it| it.map(light));
        self.charts[surface].fill_gaps(texels.collect())
    }

    /// The light that comes back along a ray.
    pub fn seen(&self, from: Vec3, toward: Vec3, ambient: Vec3) -> Vec3 {
        let Some(hit) = self.blockers.first_hit(from, toward) else { return ambient };
        let (material, direct) = (self.material(hit.surface), &self.direct[hit.surface]);
        let sent = if material.has(flags::SKY) {
            material.glow
        } else if hit.from_front && !direct.is_empty() {
            limited(direct[self.charts[hit.surface].index(hit.lightmap_uv)], BRIGHTEST_BOUNCE) * material.albedo
        } else {
            Vec3::ZERO
        };
        sent + ambient * (0.4 + 0.6 * (hit.distance / CORNER_REACH).min(1.0))
    }

    /// Direct, bounced and ambient.
    pub fn all_light(&self, surface: usize) -> Vec<Vec3> {
        if !self.is_lit(surface) {
            return Vec::new();
        }
        let (chart, (ambient, floor)) = (&self.charts[surface], self.ambient_and_floor());
        let (width, height, rays) = (chart.width, chart.height, self.settings.bounce_rays);
        let (across, down) = (TILE.min(width), TILE.min(height));
        let directions: Vec<Vec3> = (0..rays).map(|index| on_hemisphere(lattice(index, rays))).collect();
        let receivers = self.receivers(surface, &[Vec2::ZERO]);
        let gather = |index: usize| {
            let Receiver { spots, normal } = receivers[index].as_ref()?;
            let (normal, (right, up)) = ((*normal)?, (*normal)?.any_orthonormal_pair());
            let turn = index % width % across + index / width % down * across;
            let share = directions.iter().skip(turn).step_by(across * down);
            mean(share.map(|it| self.seen(spots[0], right * it.x + up * it.y + normal * it.z, ambient)))
        };
        let mut bounced: Vec<Option<Vec3>> = (0..receivers.len()).map(gather).collect();

        // A wall may stand on a face that is exposed in several pieces, and nothing is pooled across it.
        let divided = matches!(&self.surfaces[surface].shape, Shape::Face(face) if face.exposed.len() > 1);
        let joined = |a: usize, b: usize| match (&receivers[a], &receivers[b]) {
            (Some(a), Some(b)) => !divided || self.blockers.is_clear(a.spots[0], b.spots[0]),
            _ => false,
        };
        let rows = (0..height).map(|y| Vec::from_iter(y * width..(y + 1) * width));
        let lines: Vec<_> = rows.chain((0..width).map(|x| (x..width * height).step_by(width).collect())).collect();
        let runs: Vec<&[usize]> = lines.iter().flat_map(|line| line.chunk_by(|&a, &b| joined(a, b))).collect();
        // The first pass gives each texel every direction, and the second smooths what banding is left.
        for run in runs.iter().chain(&runs) {
            let (values, window) = (Vec::from_iter(run.iter().map(|&index| bounced[index])), TILE.min(run.len()));
            for (place, &index) in run.iter().enumerate() {
                let first = place.saturating_sub(TILE / 2).min(run.len() - window);
                bounced[index] = mean(values[first..first + window].iter().flatten().copied());
            }
        }
        let bounced = chart.fill_gaps(bounced).into_iter();
        bounced.zip(&self.direct[surface]).map(|(bounced, &direct)| (bounced + direct).max(floor)).collect()
    }
}

/// Scaled down as a whole, which keeps its hue.
pub fn limited(light: Vec3, most: f32) -> Vec3 {
    light * (most / light.max_element().max(most))
}

pub fn to_bytes(light: Vec3) -> [u8; 3] {
    limited(light, 255.0).to_array().map(|part| (part + 0.5) as u8)
}
