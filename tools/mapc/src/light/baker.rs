//! Measures the light at texels: straight from the lamps, then from the sky and the lit surfaces around.

use glam::{Vec2, Vec3};

use super::chart::{Chart, Receiver, mean};
use super::lamp_list::LampList;
use super::lamps::{Lamp, ShadowTarget};
use super::pooling::Pooling;
use super::rays::{FAR, Occluders, ShadowCache};
use super::sampling::{scramble, spread};
use super::settings::{BakeSettings, MIDDLE};
use crate::geometry::DAabb;
use crate::level::Level;
use crate::light_keys::{Dirt, Layer};
use crate::material::{Material, flags};
use crate::surfaces::Surface;
use crate::tree::Tree;

/// A surface sends back no more than this, so that a hot spot beside a lamp does not speckle the room.
const BRIGHTEST_BOUNCE: f32 = 192.0;
/// Walls nearer than this dim the ambient light.
const CORNER_REACH: f32 = 48.0;
/// What gamma leaves as it is: the brightest of Quake's lightmaps.
const GAMMA_WHITE: f32 = 128.0;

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
    layers: Vec<(Layer, Vec<Vec3>)>,
    /// Kept for the bounce, if the light was measured at the texels' middles.
    middles: Option<(Vec<Option<Receiver>>, Pooling)>,
}

/// Of one surface, by texel. Both are empty if it is not lit.
#[derive(Default)]
pub struct SurfaceLight {
    pub steady: Vec<Vec3>,
    /// What each group that reaches it adds when it is on.
    pub groups: Vec<(usize, Vec<Vec3>)>,
}

/// A lamp, and what last blocked a ray toward it.
pub type Shining<'a> = (&'a Lamp, ShadowCache<'a>);

/// Whose light is measured.
#[derive(Clone, Copy)]
pub struct Subject {
    pub model: usize,
    pub receives_shadows: bool,
}

/// What a ray finds.
pub struct Seen {
    pub light: Vec3,
    /// From 0 for the open air to 1 for a wall right there.
    pub closeness: f32,
}

impl<'a> Baker<'a> {
    fn material(&self, surface: usize) -> &Material {
        &self.level.materials[self.surfaces[surface].material]
    }

    fn receivers(&self, index: usize, offsets: &[Vec2]) -> (Vec<Option<Receiver>>, Pooling) {
        let (chart, surface) = (&self.charts[index], &self.surfaces[index]);
        let receivers = chart.receivers(surface, &self.level.models[0], self.occluders, offsets);
        let pooling = Pooling::new(chart, surface, &receivers, self.occluders);
        (receivers, pooling)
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

    /// Those that matter within `bounds`, which is in `clusters` if any are given. They are ordered by their layers.
    pub fn lamps_for(&self, bounds: DAabb, clusters: &[usize]) -> Vec<Shining<'a>> {
        let (mins, maxs) = (bounds.mins.as_vec3(), bounds.maxs.as_vec3());
        let lamps = self.lamps.shining_into(clusters).filter(|lamp| lamp.reaches(mins, maxs));
        lamps.map(|lamp| (lamp, ShadowCache::default())).collect()
    }

    /// Calls `arrive` with each lamp that reaches `receiver`, how much of its light does, and whether that was sampled.
    ///
    /// Faint lamps add up until they are worth a ray, and the last of them stands for all. `phase`, from 0 to 1,
    /// decides which that is, so receivers that pool their light can each try others.
    pub fn shine(
        &self,
        lamps: &mut [Shining<'a>],
        (receiver, subject): (&Receiver, Subject),
        (faint, phase): (f32, f32),
        mut arrive: impl FnMut(&Lamp, f32, bool),
    ) {
        let center = mean(receiver.spots.iter().copied()).unwrap_or_default();
        let (start, mut owed) = (scramble(center), phase * faint);
        for (number, (lamp, last_occluder)) in lamps.iter_mut().enumerate() {
            let strength = lamp.strength(center, receiver.normal);
            if strength <= 0.0 {
                continue;
            }
            // It passes from one kind to the other by degrees, or a ring would show where it does.
            let sharp = if lamp.layer.is_minimum { strength } else { (2.0 * (strength - faint)).clamp(0.0, strength) };
            owed += strength - sharp;
            let sampled = (owed / faint).floor() * faint;
            owed -= sampled;
            if sharp + sampled <= 0.0 {
                continue;
            }
            let wanted = ((2.0 * sharp) as usize).clamp(1, self.settings.shadow_rays);
            let (mut cast, mut clear) = (0, 0);
            // A texel whose first rays agree is not at the edge of a shadow.
            while cast < wanted && (cast != 4 || clear % 4 != 0) {
                let from = receiver.spots[(number + cast) % receiver.spots.len()];
                let choice = (!self.settings.has_hard_shadows()).then(|| spread(cast, start));
                clear += usize::from(match lamp.aim(from, choice) {
                    _ if !subject.receives_shadows => true,
                    ShadowTarget::Point(to) => self.occluders.is_clear_of(last_occluder, from, to, subject.model),
                    ShadowTarget::Sky(toward) => (self.occluders.first_hit(from, toward, FAR, subject.model))
                        .is_none_or(|hit| self.material(hit.surface).has(flags::SKY)),
                });
                cast += 1;
            }
            for (part, is_sampled) in [(sharp, false), (sampled, true)].into_iter().filter(|it| it.0 > 0.0 && clear > 0)
            {
                arrive(lamp, part * clear as f32 / cast as f32, is_sampled);
            }
        }
    }

    pub fn direct_light(&self, index: usize) -> Direct {
        if !self.is_lit(index) {
            return Direct::default();
        }
        let (surface, chart) = (&self.surfaces[index], &self.charts[index]);
        let subject = Subject { model: surface.model, receives_shadows: surface.options.receives_shadows };
        let mut lamps = self.lamps_for(surface.bounds(), &self.clusters_at(surface));
        let (receivers, pooling) = self.receivers(index, self.settings.offsets);
        let jitter = scramble(surface.bounds().center().as_vec3()).x;
        let layer = |lamps: &mut [Shining<'a>]| {
            let (layer, mut is_sampled_anywhere) = (lamps[0].0.layer, false);
            let measure = |(at, receiver): (usize, &Option<Receiver>)| {
                let ((turn, turns), mut sums) = (pooling.turn(at), [Vec3::ZERO; 2]);
                let sampling = (self.settings.faint, (turn as f32 + jitter) / turns as f32);
                self.shine(lamps, (receiver.as_ref()?, subject), sampling, |lamp, strength, is_sampled| {
                    let (sum, light) = (&mut sums[usize::from(is_sampled)], lamp.color * strength);
                    *sum = if layer.is_minimum { sum.max(light) } else { *sum + light };
                    is_sampled_anywhere |= is_sampled;
                });
                Some(sums)
            };
            let measured = Vec::from_iter(receivers.iter().enumerate().map(measure));
            let mut texels = Vec::from_iter(measured.iter().map(|sums| Some(sums.as_ref()?[1])));
            if is_sampled_anywhere {
                pooling.pool(&mut texels);
            }
            texels.iter_mut().zip(&measured).for_each(|(texel, sums)| *texel = texel.zip(*sums).map(|(a, b)| a + b[0]));
            texels.iter().flatten().any(|texel| *texel != Vec3::ZERO).then(|| (layer, chart.fill_gaps(texels)))
        };
        let layers = lamps.chunk_by_mut(|a, b| a.0.layer == b.0.layer).filter_map(layer).collect();
        Direct { layers, middles: (self.settings.offsets == MIDDLE).then_some((receivers, pooling)) }
    }

    /// Whether a ray can find anything that matters.
    pub fn has_indirect(&self) -> bool {
        let lights = &self.level.lights;
        lights.bounce > 0.0
            || lights.ambient + lights.domes[0] + lights.domes[1] != Vec3::ZERO
            || self.level.materials.iter().any(|it| it.glow != Vec3::ZERO)
    }

    /// What comes back along a ray from a surface of `model`. A map that leaks has the sky where it has nothing.
    pub fn seen(&self, from: Vec3, toward: Vec3, model: usize) -> Seen {
        let lights = &self.level.lights;
        // Quake's tools spread their dome evenly by height, which crowds it toward the pole.
        let dome = || lights.domes[usize::from(toward.z < 0.0)] * (0.6 + 0.7 * toward.z.powi(4));
        let Some(hit) = self.occluders.first_hit(from, toward, FAR, model) else {
            return Seen { light: lights.ambient + dome(), closeness: 0.0 };
        };
        let (material, ambient) =
            (self.material(hit.surface), lights.ambient * (0.4 + 0.6 * (hit.distance / CORNER_REACH).min(1.0)));
        if material.has(flags::SKY) {
            let share = material.glow_reach.filter(|_| lights.is_fast).map_or(1.0, |reach| 1.5 - hit.distance / reach);
            return Seen { light: ambient + material.glow * share.clamp(0.0, 1.0) + dome(), closeness: 0.0 };
        }
        let texel = self.charts[hit.surface].index(hit.lightmap_uv);
        let layers =
            self.direct[hit.surface].layers.iter().take_while(|(layer, _)| hit.from_front && layer.group.is_none());
        let lit = layers.map(|(_, texels)| texels[texel]).sum::<Vec3>().max(Vec3::ZERO);
        let albedo = Vec3::splat(0.5).lerp(material.albedo, lights.bounce_color) * lights.bounce;
        Seen {
            light: ambient + limited(lit, BRIGHTEST_BOUNCE) * albedo,
            closeness: (1.0 - hit.distance / lights.dirt.depth).max(0.0),
        }
    }

    /// For each texel, the light from the sky and the surfaces around, and the share of light that dirt leaves.
    fn surroundings(&self, index: usize, is_dirty: bool) -> (Vec<Vec3>, Vec<f32>) {
        let (chart, count) = (&self.charts[index], self.charts[index].width * self.charts[index].height);
        if !is_dirty && !self.has_indirect() {
            return (vec![Vec3::ZERO; count], vec![1.0; count]);
        }
        let measured = self.direct[index].middles.is_none().then(|| self.receivers(index, MIDDLE));
        let (receivers, pooling) =
            measured.as_ref().or(self.direct[index].middles.as_ref()).expect("one of them is there");
        let gather = |(at, receiver): (usize, &Option<Receiver>)| {
            let (spot, normal) = receiver.as_ref().and_then(|it| Some((it.spots[0], it.normal?)))?;
            let ((right, up), (turn, turns)) = (normal.any_orthonormal_pair(), pooling.turn(at));
            let (mut light, mut dirt) = (Vec3::ZERO, Vec3::ZERO);
            for way in self.settings.bounces.iter().skip(turn).step_by(turns) {
                let seen = self.seen(spot, right * way.x + up * way.y + normal * way.z, self.surfaces[index].model);
                // Dirt counts each angle from the normal alike, and these rays crowd between the two ends.
                let weight = (way.z * way.truncate().length()).max(0.2).recip();
                (light, dirt) = (light + seen.light, dirt + Vec3::new(seen.closeness * weight, weight, 1.0));
            }
            Some((light / dirt.z, dirt))
        };
        let (mut light, mut dirt): (Vec<_>, Vec<_>) =
            receivers.iter().enumerate().map(gather).map(Option::unzip).unzip();
        pooling.pool(&mut light);
        if !is_dirty {
            return (chart.fill_gaps(light), vec![1.0; count]);
        }
        pooling.pool(&mut dirt);
        let Dirt { scale, gain, .. } = self.level.lights.dirt;
        let left = |sums: Vec3| 1.0 - ((sums.x / sums.y.max(1e-6)).powf(gain) * scale).min(1.0);
        (chart.fill_gaps(light), chart.fill_gaps(dirt).into_iter().map(left).collect())
    }

    /// Direct, bounced and ambient.
    pub fn all_light(&self, index: usize) -> SurfaceLight {
        if !self.is_lit(index) {
            return SurfaceLight::default();
        }
        let (lights, layers, options) = (&self.level.lights, &self.direct[index].layers, self.surfaces[index].options);
        let Dirt { on_indirect, on_floor, .. } = lights.dirt;
        let is_dirty =
            options.takes_dirt && (on_indirect || on_floor || layers.iter().any(|(layer, _)| layer.takes_dirt));
        let (mut steady, left) = self.surroundings(index, is_dirty);
        let dirtied = |light: Vec3, at: usize, takes_dirt: bool| if takes_dirt { light * left[at] } else { light };
        let mut least =
            Vec::from_iter((0..left.len()).map(|at| dirtied(lights.floor.max(options.least_light), at, on_floor)));
        steady.iter_mut().enumerate().for_each(|(at, light)| *light = dirtied(*light, at, on_indirect));
        let mut groups = Vec::<(usize, Vec<Vec3>)>::new();
        for (layer, texels) in layers {
            if let Some(group) = layer.group.filter(|&group| groups.last().is_none_or(|last| last.0 != group)) {
                groups.push((group, vec![Vec3::ZERO; left.len()]));
            }
            let sums = match groups.last_mut() {
                Some((_, sums)) => sums,
                None if layer.is_minimum => &mut least,
                None => &mut steady,
            };
            for (at, (sum, &light)) in sums.iter_mut().zip(texels).enumerate() {
                let light = dirtied(light, at, layer.takes_dirt);
                *sum = if layer.is_minimum { sum.max(light) } else { *sum + light };
            }
        }
        steady.iter_mut().zip(least).for_each(|(light, least)| *light = light.max(least));
        for (_, added) in &mut groups {
            added
                .iter_mut()
                .zip(&steady)
                .for_each(|(added, &under)| *added = self.graded(under + *added) - self.graded(under));
        }
        groups.retain(|(_, added)| added.iter().any(|light| light.max_element() >= 0.5));
        SurfaceLight { steady: steady.into_iter().map(|light| self.graded(light)).collect(), groups }
    }

    pub fn graded(&self, light: Vec3) -> Vec3 {
        match self.level.lights.gamma {
            1.0 => light,
            gamma => (light.max(Vec3::ZERO) / GAMMA_WHITE).powf(gamma.recip()) * GAMMA_WHITE,
        }
    }
}

/// Scaled down as a whole, which keeps its hue.
pub fn limited(light: Vec3, most: f32) -> Vec3 {
    light * (most / light.max_element().max(most))
}

pub fn to_bytes(light: Vec3) -> [u8; 3] {
    limited(light, 255.0).to_array().map(|part| (part + 0.5) as u8)
}

/// Adds a group's light to what is stored, in the way that the renderer takes it off again.
pub fn add_bytes(stored: &mut [u8], added: [u8; 3]) {
    stored.iter_mut().zip(added).for_each(|(stored, added)| *stored = stored.saturating_add(added));
}
