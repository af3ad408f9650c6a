//! Measures the light at texels: straight from the lamps, then from the sky and the lit surfaces around.

use glam::{Vec2, Vec3};

use super::chart::{Chart, Receiver, mean};
use super::lamp_list::LampList;
use super::lamps::{Lamp, ShadowTarget};
use super::rays::{Occluders, ShadowCache};
use super::sampling::{scramble, spread};
use super::settings::{BakeSettings, MIDDLE};
use crate::geometry::DAabb;
use crate::level::Level;
use crate::material::{Material, flags};
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;

/// Texels share out the directions of the bounce in squares of this side, and then pool what they found.
const TILE: usize = 3;
/// A surface sends back no more than this, so that a hot spot beside a lamp does not speckle the room.
const BRIGHTEST_BOUNCE: f32 = 192.0;
/// Walls nearer than this dim the ambient light.
const CORNER_REACH: f32 = 48.0;

pub struct Baker<'a> {
    pub settings: BakeSettings,
    pub level: &'a Level,
    pub tree: &'a Tree,
    pub surfaces: &'a [Surface],
    pub charts: &'a [Chart],
    pub occluders: &'a Occluders,
    pub lamps: &'a LampList,
    /// Each chart's light from the lamps, once that is known.
    pub direct: Vec<Direct>,
}

#[derive(Default)]
pub struct Direct {
    light: Vec<Vec3>,
    /// Kept for the bounce, if the light was measured there.
    middles: Option<Vec<Option<TexelCenter>>>,
}

/// Where a texel gathers bounced light.
#[derive(Clone, Copy)]
struct TexelCenter {
    spot: Vec3,
    normal: Vec3,
}

fn middles(receivers: &[Option<Receiver>]) -> Vec<Option<TexelCenter>> {
    let middle = |receiver: &Receiver| Some(TexelCenter { spot: receiver.spots[0], normal: receiver.normal? });
    receivers.iter().map(|receiver| middle(receiver.as_ref()?)).collect()
}

impl<'a> Baker<'a> {
    fn material(&self, surface: usize) -> &Material {
        &self.level.materials[self.surfaces[surface].material]
    }

    fn receivers(&self, surface: usize, offsets: &[Vec2]) -> Vec<Option<Receiver>> {
        self.charts[surface].receivers(&self.surfaces[surface], &self.level.models[0], self.occluders, offsets)
    }

    fn is_lit(&self, surface: usize) -> bool {
        self.material(surface).is_drawn() && !self.material(surface).has(flags::SKY)
    }

    /// A brush entity is in no leaf, since it moves, but it is lit where it starts.
    fn clusters_at(&self, surface: &Surface) -> Vec<usize> {
        if surface.model == 0 {
            return self.tree.clusters_of(&surface.leaves);
        }
        let lifted = surface.vertices.iter().map(|vertex| (vertex.position + vertex.normal).as_dvec3());
        self.tree.clusters_of(&self.tree.leaves_touching(&Vec::from_iter(lifted)))
    }

    /// Those that matter within `bounds`, which is in `clusters` if any are given.
    pub fn lamps_for(&self, bounds: DAabb, clusters: &[usize]) -> Vec<(&'a Lamp, ShadowCache<'a>)> {
        let (mins, maxs, least) = (bounds.mins.as_vec3(), bounds.maxs.as_vec3(), self.settings.faint / 64.0);
        let lamps = self.lamps.shining_into(clusters).filter(|lamp| lamp.most_within(mins, maxs) > least);
        lamps.map(|lamp| (lamp, ShadowCache::default())).collect()
    }

    /// Calls `arrive` with each lamp that reaches `receiver`, and with how much of its light does.
    pub fn shine(
        &self,
        lamps: &mut [(&Lamp, ShadowCache<'a>)],
        receiver: &Receiver,
        mut arrive: impl FnMut(&Lamp, f32),
    ) {
        let BakeSettings { shadow_rays, faint, .. } = self.settings;
        let center = mean(receiver.spots.iter().copied()).unwrap_or_default();
        let start = scramble(center);
        let mut owed = start.x * faint;
        for (number, (lamp, last_occluder)) in lamps.iter_mut().enumerate() {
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
                let choice = (!self.settings.has_hard_shadows()).then(|| spread(cast, start));
                clear += usize::from(match lamp.aim(from, choice) {
                    ShadowTarget::Point(to) => self.occluders.is_clear_of(last_occluder, from, to),
                    ShadowTarget::Sky(toward) => (self.occluders.first_hit(from, toward))
                        .is_some_and(|hit| self.material(hit.surface).has(flags::SKY)),
                });
                cast += 1;
            }
            if clear > 0 {
                arrive(lamp, strength * clear as f32 / cast as f32);
            }
        }
    }

    pub fn direct_light(&self, surface: usize) -> Direct {
        if !self.is_lit(surface) {
            return Direct::default();
        }
        let mut lamps = self.lamps_for(self.surfaces[surface].bounds(), &self.clusters_at(&self.surfaces[surface]));
        let mut light = |receiver: &Receiver| {
            let mut sum = Vec3::ZERO;
            self.shine(&mut lamps, receiver, |lamp, strength| sum += lamp.color * strength);
            sum
        };
        let receivers = self.receivers(surface, self.settings.offsets);
        let texels = receivers.iter().map(|receiver| receiver.as_ref().map(&mut light));
        Direct {
            light: self.charts[surface].fill_gaps(texels.collect()),
            middles: (self.settings.offsets == MIDDLE).then(|| middles(&receivers)),
        }
    }

    /// The light that comes back along a ray.
    pub fn seen(&self, from: Vec3, toward: Vec3) -> Vec3 {
        let ambient = self.settings.ambient;
        let Some(hit) = self.occluders.first_hit(from, toward) else { return ambient };
        let (material, direct) = (self.material(hit.surface), &self.direct[hit.surface].light);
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
        let (chart, floor) = (&self.charts[surface], self.settings.floor);
        let Chart { width, height, .. } = *chart;
        let (across, down) = (TILE.min(width), TILE.min(height));
        let direct = &self.direct[surface];
        let receivers = direct.middles.clone().unwrap_or_else(|| middles(&self.receivers(surface, MIDDLE)));
        let gather = |index: usize| {
            let TexelCenter { spot, normal } = receivers[index]?;
            let (right, up) = normal.any_orthonormal_pair();
            let turn = index % width % across + index / width % down * across;
            let share = self.settings.bounces.iter().skip(turn).step_by(across * down);
            mean(share.map(|it| self.seen(spot, right * it.x + up * it.y + normal * it.z)))
        };
        let mut bounced: Vec<Option<Vec3>> = (0..receivers.len()).map(gather).collect();

        // A wall may stand on a face that is exposed in several pieces, and nothing is pooled across it.
        let divided = matches!(&self.surfaces[surface].shape, Shape::Face(face) if face.exposed.len() > 1);
        let joined = |a: usize, b: usize| match (&receivers[a], &receivers[b]) {
            (Some(a), Some(b)) => !divided || self.occluders.is_clear(a.spot, b.spot),
            _ => false,
        };
        let by_row = Vec::from_iter(0..width * height);
        let by_column = Vec::from_iter((0..width).flat_map(|x| (x..width * height).step_by(width)));
        let lines = by_row.chunks(width).chain(by_column.chunks(height));
        let runs: Vec<&[usize]> = lines.flat_map(|line| line.chunk_by(|&a, &b| joined(a, b))).collect();
        // The first pass gives each texel every direction, and the second smooths what banding is left.
        let mut values = Vec::new();
        for run in runs.iter().chain(&runs) {
            values.splice(.., run.iter().map(|&index| bounced[index]));
            let window = TILE.min(run.len());
            for (place, &index) in run.iter().enumerate() {
                let first = place.saturating_sub(TILE / 2).min(run.len() - window);
                bounced[index] = mean(values[first..first + window].iter().flatten().copied());
            }
        }
        let bounced = chart.fill_gaps(bounced).into_iter();
        bounced.zip(&direct.light).map(|(bounced, &direct)| (bounced + direct).max(floor)).collect()
    }
}

/// Scaled down as a whole, which keeps its hue.
pub fn limited(light: Vec3, most: f32) -> Vec3 {
    light * (most / light.max_element().max(most))
}

pub fn to_bytes(light: Vec3) -> [u8; 3] {
    limited(light, 255.0).to_array().map(|part| (part + 0.5) as u8)
}
