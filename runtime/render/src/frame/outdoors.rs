//! Skies, terrain and water.

use std::f32::consts::TAU;
use std::ops::Range;

use brushfire_formats::Aabb;
use brushfire_formats::shader::sort;
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::view::Rect;
use super::view_builder::ViewBuilder;
use crate::assets::{NameTable, SkyMesh};
use crate::cache::{MaterialKey, Primitive};
use crate::level::LightSample;
use crate::terrain::TerrainNode;

/// After everything solid, so that only the pixels that show the sky pay for it.
const SKY_ORDER: f32 = sort::OPAQUE + 0.5;
/// The depth of a sky's mesh at a distance of 1. It is that of a wall millions of units away.
const SKY_DEPTH: f32 = 1e-6;

impl ViewBuilder<'_> {
    pub fn sky(&mut self, sky: &SkyMesh, rect: Rect) {
        let mut state = self.state(&Affine3A::from_translation(self.view.eye));
        let clip = &mut state.instance.clip_from_local;
        (clip.x_axis.z, clip.y_axis.z, clip.z_axis.z, clip.w_axis.z) = (0.0, 0.0, 0.0, SKY_DEPTH);
        (state.region, state.order) = (self.region(rect), Some(SKY_ORDER));
        for part in &sky.parts {
            state.is_magnified = part.side_size.is_some_and(|texels| texels as f32 <= self.view.resolution);
            self.push(&part.material, (&sky.mesh).into(), part.indices.clone(), &state);
        }
    }

    pub fn terrains(&mut self) {
        for terrain in &self.shared.scene.terrains {
            let Some(mesh) = self.shared.assets.terrain(terrain) else { continue };
            let material = self.shared.assets.surface(terrain.material.unwrap_or(NameTable::WHITE));
            let transform = Affine3A::from_translation(terrain.position);
            let mut runs = Vec::new();
            self.visible_blocks(&mesh.root, &transform, &mut runs);
            let mut base = self.state(&transform);
            base.illuminate(LightSample::of_sun(&self.shared.scene.sun), Quat::IDENTITY);
            base.tint(terrain.tint);
            for (indices, lights) in runs {
                let mut state = base;
                self.add_lights(&mut state, lights);
                self.push(&material, (&mesh.mesh).into(), indices, &state);
            }
        }
    }

    /// Runs of indices, nearest first, each with the lights that reach it.
    fn visible_blocks(&mut self, block: &TerrainNode, transform: &Affine3A, runs: &mut Vec<(Range<u32>, u16)>) {
        let bounds = block.bounds.transformed(transform);
        if !self.in_view(&bounds) {
            return;
        }
        if block.children.is_empty() {
            let (lights, indices) = (self.lights_on(&bounds), &block.indices);
            match runs.last_mut().filter(|(_, others)| *others == lights) {
                Some((run, _)) if run.end == indices.start => run.end = indices.end,
                Some((run, _)) if run.start == indices.end => run.start = indices.start,
                _ => runs.push((indices.clone(), lights)),
            }
            self.list.stats.surfaces += 1;
        }
        let eye = self.view.eye - Vec3::from(transform.translation);
        let mut children: Vec<_> = block.children.iter().collect();
        children.sort_by(|a, b| a.bounds.distance_to(eye).total_cmp(&b.bounds.distance_to(eye)));
        children.into_iter().for_each(|child| self.visible_blocks(child, transform, runs));
    }

    pub fn waters(&mut self) {
        for water in &self.shared.scene.waters {
            let reach = (water.size.abs() / 2.0).extend(water.wave_height.abs());
            if !self.in_view(&Aabb::around(water.center, reach)) {
                continue;
            }
            let material = self.shared.assets.material(MaterialKey::Water(water.material.unwrap_or(NameTable::WHITE)));
            let mesh = self.shared.assets.primitive(Primitive::WaterSheet);
            let transform =
                Affine3A::from_scale_rotation_translation(water.size.extend(1.0), Quat::IDENTITY, water.center);
            let mut state = self.state(&transform);
            state.illuminate(LightSample::of_sun(&self.shared.scene.sun), Quat::IDENTITY);
            let wavenumber = TAU / water.wave_length.max(1.0);
            state.instance.ripple = Vec4::new(water.wave_height, wavenumber, wavenumber * water.wave_speed, 0.0);
            state.instance.tint = water.color;
            self.push(&material, (&*mesh).into(), 0..mesh.index_count, &state);
            self.list.stats.surfaces += 1;
        }
    }
}
