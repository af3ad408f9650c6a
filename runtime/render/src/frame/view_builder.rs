//! Composes a frame out of views, and keeps what the parts of one view share.

use std::ops::Range;
use std::sync::Arc;

use brushfire_formats::Aabb;
use brushfire_formats::shader::sort;
use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec4};

use super::view::{Rect, View};
use super::{Draw, DrawList, Geometry, Instance, LIGHTS_IN_A_DRAW, Region};
use crate::cache::Assets;
use crate::decals::Decals;
use crate::geometry::{Triangles, height_above};
use crate::level::{Level, LightSample, PvsCuller};
use crate::material::{Material, Variant};
use crate::{Camera, Culling, Light, Scene};

/// Each portal's view has depths of its own, behind the main view's, so one pass draws them all without a stencil.
/// These are the limits between them. Depth is a float, so the tiny ranges are no less exact than the large one.
const PORTAL_DEPTHS: [f32; MOST_PORTALS + 1] = [0.0, 1.0 / 4096.0, 1.0 / 256.0, 1.0 / 16.0];
const MOST_PORTALS: usize = 3;
/// Each has a bit in a `u16`.
const MOST_LIGHTS: usize = 16;
/// What the viewer holds has the depths above this.
pub const HELD_DEPTH: f32 = 0.75;
/// Shaders' clocks start over after this many seconds, before a float gets too coarse for smooth motion.
const CLOCK_PERIOD: f64 = 3600.0;

/// What a white light adds to a wall's own at its brightest. It about doubles a typical wall, as in Quake III.
const GLOW_STRENGTH: f32 = 0.6;

/// What is kept from frame to frame.
#[derive(Default)]
pub struct FrameBuilder {
    pub decals: Decals,
    frozen: Option<Camera>,
    /// For the main view, and then for each portal's.
    visibility: [PvsCuller; MOST_PORTALS + 1],
}

impl FrameBuilder {
    pub fn build(&mut self, scene: &Scene, size: [u32; 2], max_decals: usize, assets: &Assets, list: &mut DrawList) {
        let level = scene.map.and_then(|map| assets.level(map));
        let level = level.as_deref();
        self.decals.update(scene, level, max_decals);
        self.frozen = (scene.culling == Culling::Frozen).then(|| self.frozen.unwrap_or(scene.camera));
        list.clear();
        list.background = scene.fog.map_or(Vec3::ZERO, |fog| fog.color);
        list.stats.decals = self.decals.marks.len() as u32;

        let view = View::new(&scene.camera, size);
        let lights = &nearest_lights(scene, &view);
        let baked = &level.map(|level| level.lightmaps.changes(&level.bsp, &scene.baked_lights)).unwrap_or_default();
        let [visibility, portal_visibility @ ..] = &mut self.visibility;
        let culler =
            (scene.culling != Culling::Off).then(|| self.frozen.map_or(view, |camera| View::new(&camera, size)));
        let (decals, depths) = (&self.decals, [0.0, HELD_DEPTH]);
        let mut main =
            ViewBuilder { scene, level, decals, lights, baked, view, culler, depths, visibility, assets, list };
        let mut surfaces = main.visible_surfaces();
        let portals = main.open_portals(&mut surfaces, MOST_PORTALS);
        main.depths[0] = PORTAL_DEPTHS[portals.len()];

        for ((portal, visibility), depths) in portals.iter().zip(portal_visibility).zip(PORTAL_DEPTHS.windows(2)) {
            let (view, depths) = (portal.view, [depths[0], depths[1]]);
            let (list, culler) = (&mut *main.list, culler.map(|_| view));
            let mut beyond =
                ViewBuilder { scene, level, decals, lights, baked, view, culler, depths, visibility, assets, list };
            let seen = beyond.visible_surfaces();
            beyond.add_draws(&seen);
            // The surface's own depth now shields its view from the views that follow.
            main.walls(&portal.surfaces);
        }
        main.add_draws(&surfaces);
        if let Some(level) = level {
            list.changing_pages.sort_unstable();
            list.changing_pages.dedup();
            list.changing_pages.iter().for_each(|&page| level.lightmaps.refresh(&assets.gpu, &level.bsp, page, baked));
        }
    }
}

fn nearest_lights(scene: &Scene, view: &View) -> Vec<Light> {
    let mut lights: Vec<_> = scene.lights.iter().copied().filter(|light| light.radius > 0.0).collect();
    let remoteness = |light: &Light| {
        let is_unseen = !view.sees(&Aabb::around(light.position, Vec3::splat(light.radius)));
        light.position.distance(view.eye) / light.radius + if is_unseen { 1e6 } else { 0.0 }
    };
    lights.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    lights.truncate(MOST_LIGHTS);
    lights
}

/// Adds one view's draws to the list.
pub struct ViewBuilder<'a> {
    pub scene: &'a Scene,
    pub level: Option<&'a Level>,
    pub decals: &'a Decals,
    pub lights: &'a [Light],
    /// For each of the level's groups of lights, how much brighter it is than it starts.
    pub baked: &'a [f32],
    pub view: View,
    /// The view that decides what is left out.
    pub culler: Option<View>,
    pub depths: [f32; 2],
    pub visibility: &'a mut PvsCuller,
    pub assets: &'a Assets,
    pub list: &'a mut DrawList,
}

/// The circumstances of some draws.
#[derive(Clone, Copy)]
pub struct DrawState {
    pub instance: Instance,
    pub variant: Variant,
    pub region: Region,
    /// From the eye, for sorting. The level's own surfaces have none, and keep the order in which they are added.
    pub distance: Option<f32>,
    /// Overrides the material's.
    pub order: Option<f32>,
    pub is_magnified: bool,
}

impl DrawState {
    pub fn illuminate(&mut self, light: LightSample, rotation: glam::Quat) {
        self.instance.ambient = light.ambient.extend(0.0);
        self.instance.directed = light.directed.extend(0.0);
        self.instance.light_direction = (rotation.inverse() * light.direction).extend(0.0);
    }

    pub fn tint(&mut self, tint: Vec4) {
        self.instance.tint = tint;
        self.variant.set(Variant::TINTED, tint != Vec4::ONE);
        self.variant.set(Variant::FADED, tint.w < 1.0);
    }
}

impl ViewBuilder<'_> {
    fn add_draws(&mut self, surfaces: &[usize]) {
        let first = self.list.draws.len();
        self.occluders(surfaces);
        self.walls(surfaces);
        self.skies(surfaces);
        self.brush_models();
        self.terrains();
        self.models();
        self.scene.shapes.iter().for_each(|shape| self.shape(shape));
        self.waters();
        self.effects();
        let by_order = |a: &Draw, b: &Draw| a.order[0].total_cmp(&b.order[0]).then(a.order[1].total_cmp(&b.order[1]));
        self.list.draws[first..].sort_by(by_order);
        self.list.stats.views += 1;
    }

    pub fn in_view(&self, bounds: &Aabb) -> bool {
        self.culler.is_none_or(|culler| culler.sees(bounds))
    }

    /// Also asks the map's visibility data.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let behind_walls = |level: &Level| !self.visibility.may_see(&level.bsp, *bounds);
        self.in_view(bounds) && !(self.culler.is_some() && self.level.is_some_and(behind_walls))
    }

    pub fn clock(&self, origin: f64) -> f32 {
        ((self.scene.time - origin).max(0.0) % CLOCK_PERIOD) as f32
    }

    /// Unlit, untinted and in no fog volume.
    pub fn state(&self, transform: &Affine3A) -> DrawState {
        let (view, inverse) = (&self.view, transform.inverse());
        let offset_from_local = view.offset_from(transform);
        let toward = |axis: Vec3| inverse.transform_vector3(axis).normalize_or_zero();
        let mut instance = Instance {
            clip_from_local: view.clip_from_offset * offset_from_local,
            offset_from_local,
            eye: inverse.transform_point3(view.eye),
            time: self.clock(0.0),
            left: toward(view.axes.y_axis),
            up: toward(view.axes.z_axis),
            tint: Vec4::ONE,
            ambient: Vec4::ONE,
            ..Instance::zeroed()
        };
        let mut variant = Variant::empty();
        variant.set(Variant::MIRRORED, view.is_mirrored() != (transform.matrix3.determinant() < 0.0));
        if let Some(fog) = self.scene.fog {
            (instance.haze_color, instance.haze_start) = (fog.color, fog.start);
            instance.haze_scale = (fog.end - fog.start).max(1.0).recip();
            variant |= Variant::HAZE;
        }
        let region = self.region(view.rect);
        DrawState { instance, variant, region, distance: None, order: None, is_magnified: false }
    }

    /// The same for something that moves: in whatever fog volume it touches, and sorted by its distance.
    pub fn state_at(&self, transform: &Affine3A, bounds: &Aabb) -> DrawState {
        let mut state = self.state(transform);
        state.distance = Some(bounds.center().distance(self.view.eye));
        self.add_fog(&mut state, self.fog_at(bounds));
        state
    }

    pub fn region(&self, rect: Rect) -> Region {
        Region { rect, depths: self.depths }
    }

    /// The fog volume that something with these bounds is in.
    pub fn fog_at(&self, bounds: &Aabb) -> Option<usize> {
        self.level?.fogs.iter().position(|fog| fog.bounds.intersects(*bounds))
    }

    pub fn add_fog(&self, state: &mut DrawState, fog: Option<usize>) {
        if let Some(fog) = self.level.zip(fog).map(|(level, fog)| &level.fogs[fog]) {
            (state.instance.fog_color, state.instance.fog_scale) = (fog.color, fog.density);
            state.instance.fog_plane = fog.depth.with_w(height_above(fog.depth, self.view.eye));
            state.variant |= Variant::FOG;
        }
    }

    /// A bit for each of the first few lights that reach `bounds`.
    pub fn lights_on(&self, bounds: &Aabb) -> u16 {
        let near =
            self.lights.iter().enumerate().filter(|(_, light)| bounds.distance_to(light.position) < light.radius);
        near.take(LIGHTS_IN_A_DRAW).map(|(index, _)| 1 << index).sum()
    }

    pub fn add_lights(&self, state: &mut DrawState, bits: u16) {
        let lights = self.lights.iter().enumerate().filter(|(index, _)| bits & (1 << index) != 0);
        for (slot, (_, light)) in state.instance.lights.iter_mut().zip(lights) {
            let (offset, glow) = (light.position - self.view.eye, light.color * GLOW_STRENGTH);
            *slot = [offset.extend(light.radius.powi(-2)), glow.extend(0.0), light.beam()];
            state.variant |= Variant::LIT;
        }
    }

    pub fn push(&mut self, material: &Arc<Material>, geometry: Geometry, indices: Range<u32>, state: &DrawState) {
        if indices.is_empty() {
            return;
        }
        if self.list.instances.last() != Some(&state.instance) {
            self.list.instances.push(state.instance);
        }
        let mut order = state.order.unwrap_or(material.order);
        if state.variant.contains(Variant::FADED) {
            order = order.max(sort::BLENDED);
        }
        // What hides is drawn nearest first, so that the depth test saves pixels; what blends, farthest first.
        let among_equals = match state.distance {
            Some(distance) if order <= sort::OPAQUE => -1.0 / (1.0 + distance),
            Some(distance) => 1.0 / (1.0 + distance),
            None => 0.0,
        };
        let mut variant = state.variant;
        variant.set(Variant::KEYFRAMES, geometry.keyframes.is_some());
        variant.set(Variant::JOINTED, geometry.bones.is_some());
        let (material, instance, region) = (material.clone(), self.list.instances.len() as u32 - 1, state.region);
        let (is_magnified, order) = (state.is_magnified, [order, among_equals]);
        self.list.draws.push(Draw { material, geometry, indices, instance, variant, region, is_magnified, order });
    }

    /// The indices that `fill` adds to the frame's stream.
    pub fn streamed(&mut self, fill: impl FnOnce(&mut Triangles)) -> Range<u32> {
        let first = self.list.stream.indices.len() as u32;
        fill(&mut self.list.stream);
        first..self.list.stream.indices.len() as u32
    }
}
