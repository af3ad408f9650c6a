//! The level's part of a view: its walls, portals, skies and inline models.

use brushfire_formats::Aabb;
use brushfire_formats::shader::sort;
use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::view::{Rect, View};
use super::view_builder::Purpose;
use super::view_builder::ViewBuilder;
use crate::cache::MaterialKey;
use crate::geometry::height_above;
use crate::level::{Level, Shading, Surface};

/// A flat surface's vertices stray from its plane by rounding, so it is kept until the eye is this far behind it.
const BACKFACE_MARGIN: f32 = 8.0;

/// A wall's area over the square of its distance, from which its depth is worth laying down first.
const LEAST_OCCLUDER: f32 = 0.004;

/// A portal that is in sight.
pub struct VisiblePortal {
    pub view: View,
    pub surfaces: Vec<usize>,
}

impl ViewBuilder<'_> {
    /// Nearest first.
    pub fn visible_surfaces(&mut self) -> Vec<usize> {
        let Some(level) = self.shared.level else { return Vec::new() };
        let Some(culler) = self.culler else { return level.bsp.models[0].surfaces.clone().collect() };
        let is_in_sight = |surface: &Surface| {
            surface.drawn_side.is_none_or(|side| height_above(side, culler.eye) > -BACKFACE_MARGIN)
                && culler.sees(&surface.bounds)
        };
        let mut visible = self.visibility.walk(&level.bsp, culler.pvs_origin, |bounds| culler.sees(bounds));
        visible.retain(|&index| level.surfaces[index].as_ref().is_some_and(is_in_sight));
        visible
    }

    /// Takes the surfaces of the nearest portals out of `surfaces`.
    pub fn open_portals(&self, surfaces: &mut Vec<usize>, most: usize) -> Vec<VisiblePortal> {
        let Some(level) = self.shared.level.filter(|level| !level.portals.is_empty()) else { return Vec::new() };
        let (eye, mut found) = (self.view.eye, Vec::<(usize, Aabb, Vec<usize>)>::new());
        for (index, surface) in surfaces.iter().filter_map(|&index| Some((index, level.surfaces[index].as_ref()?))) {
            let Some(number) = surface.portal else { continue };
            let Shading::Material { portal_range, .. } = &level.shadings[surface.shading] else { continue };
            let portal = &level.portals[number];
            let in_range =
                portal.is_mirror() || portal_range.is_none_or(|range| surface.bounds.distance_to(eye) < range);
            if in_range && height_above(portal.plane, eye) > 0.0 && !self.view.cover(&surface.bounds).is_empty() {
                match found.iter_mut().find(|(other, ..)| *other == number) {
                    Some((_, bounds, members)) => {
                        *bounds = bounds.union(surface.bounds);
                        members.push(index);
                    }
                    None => found.push((number, surface.bounds, vec![index])),
                }
            }
        }
        found.sort_by(|a, b| a.1.distance_to(eye).total_cmp(&b.1.distance_to(eye)));
        let portals = found.into_iter().take(most).map(|(number, bounds, members)| {
            surfaces.retain(|index| !members.contains(index));
            let portal_view = level.portals[number].portal_view(bounds.center(), self.clock(0.0));
            VisiblePortal { view: self.view.through(&portal_view, self.view.cover(&bounds)), surfaces: members }
        });
        portals.collect()
    }

    pub fn walls(&mut self, surfaces: &[usize]) {
        if let Some(level) = self.shared.level {
            self.batches(level, surfaces.iter().copied(), None);
        }
    }

    /// Lays down the depth of the walls that look large, so that nothing behind them is shaded whatever the order. For a
    /// shadow, it is that of all the solid ones.
    pub fn occluders(&mut self, surfaces: &[usize]) {
        let is_shadow = self.purpose == Purpose::Shadow;
        let (Some(level), eye) = (self.shared.level, self.view.eye) else { return };
        let indices = self.streamed(|stream| {
            for surface in surfaces.iter().filter_map(|&index| level.surfaces[index].as_ref()) {
                let looks_large = surface.occluding_area > LEAST_OCCLUDER * surface.bounds.distance_to(eye).powi(2);
                if looks_large || is_shadow && surface.blocks_light {
                    stream.indices.extend_from_slice(level.indices(surface));
                }
            }
        });
        let (material, state) = (self.shared.assets.material(MaterialKey::Depth), self.state(&Affine3A::IDENTITY));
        self.push(&material, level.into(), indices, &state);
    }

    pub fn brush_models(&mut self) {
        for instance in &self.shared.scene.brush_models {
            let Some(level) = self.shared.assets.level(instance.map) else { continue };
            let Some(model) = level.bsp.models.get(instance.model) else { continue };
            let transform = instance.transform.affine();
            let bounds = Aabb { mins: model.mins, maxs: model.maxs }.transformed(&transform);
            if self.may_see(&bounds) {
                self.batches(&level, model.surfaces.clone(), Some((transform, bounds)));
            }
        }
    }

    /// One draw for each material, fog volume and set of lights. `placement` is an inline model's.
    fn batches(&mut self, level: &Level, surfaces: impl Iterator<Item = usize>, placement: Option<(Affine3A, Aabb)>) {
        let (mut batches, mut numbers) = (Vec::new(), FxHashMap::default());
        let is_own = self.shared.level.is_some_and(|own| std::ptr::eq(own, level));
        for (index, surface) in surfaces.filter_map(|index| Some((index, level.surfaces[index].as_ref()?))) {
            let Shading::Material { material, .. } = &level.shadings[surface.shading] else { continue };
            let (bounds, fog) = match &placement {
                Some((transform, _)) => (surface.bounds.transformed(transform), None),
                None => (surface.bounds, surface.fog),
            };
            self.list.changing_pages.extend(surface.changing_page.filter(|_| is_own));
            let key = (surface.shading, fog, if material.takes_light { self.lights_on(&bounds) } else { 0 });
            let number = *numbers.entry(key).or_insert_with(|| {
                batches.push((key, material, Vec::new()));
                batches.len() - 1
            });
            batches[number].2.push((index, surface));
        }
        // Blended surfaces keep one order wherever the eye is, so that overlapping ones do not swap as it moves.
        batches.sort_by_key(|((shading, ..), material, _)| (material.order > sort::OPAQUE).then_some(*shading));
        let base = match &placement {
            Some((transform, bounds)) => self.state_at(transform, bounds),
            None => self.state(&Affine3A::IDENTITY),
        };
        for ((_, fog, lights), material, mut members) in batches {
            if material.order > sort::OPAQUE {
                members.sort_unstable_by_key(|&(index, _)| index);
            }
            let mut state = base;
            self.add_fog(&mut state, fog);
            self.add_lights(&mut state, lights);
            let indices = self.streamed(|stream| {
                members.iter().for_each(|(_, surface)| stream.indices.extend_from_slice(level.indices(surface)));
            });
            self.push(material, level.into(), indices, &state);
            self.list.stats.surfaces += members.len() as u32;
        }
    }

    /// The scene's sky fills the view. A map's own is confined to the part that its surfaces cover.
    pub fn skies(&mut self, surfaces: &[usize]) {
        if let Some(sky) = self.shared.scene.sky {
            let sky = self.shared.assets.sky(sky);
            return self.sky(&sky, self.view.rect);
        }
        let Some(level) = self.shared.level else { return };
        let mut covers = vec![Rect::EMPTY; level.shadings.len()];
        for surface in surfaces.iter().filter_map(|&index| level.surfaces[index].as_ref()) {
            if matches!(level.shadings[surface.shading], Shading::Sky(_)) {
                let cover = self.view.cover(&surface.bounds);
                if !cover.is_empty() {
                    covers[surface.shading] = covers[surface.shading].union(cover);
                }
            }
        }
        for (shading, cover) in level.shadings.iter().zip(covers).filter(|(_, cover)| !cover.is_empty()) {
            if let Shading::Sky(sky) = shading {
                self.sky(sky, cover);
            }
        }
    }
}
