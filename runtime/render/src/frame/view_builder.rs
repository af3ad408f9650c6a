//! What the views of a frame share, and what the parts of one view do.

use std::ops::Range;
use std::sync::Arc;

use brushfire_content::{Diagnostic, same_name, suggestion};
use brushfire_formats::Aabb;
use brushfire_formats::shader::sort;
use bytemuck::Zeroable;
use glam::{Affine3A, Vec3, Vec4};

use super::shadows::ShadowPlan;
use super::view::{Rect, View};
use super::{Draw, DrawList, Geometry, Instance, LIGHTS_IN_A_DRAW, Region};
use crate::assets::NameTable;
use crate::cache::{Assets, MaterialKey};
use crate::decals::Decals;
use crate::geometry::{Triangles, height_above};
use crate::level::{Level, LightSample, PvsCuller};
use crate::material::{Material, Variant};
use crate::mod_shader::Traits;
use crate::{Light, Quality, Scene};

/// What the viewer holds has the depths above this.
pub const HELD_DEPTH: f32 = 0.75;
/// Shaders' clocks start over after this many seconds, before a float gets too coarse for smooth motion.
const CLOCK_PERIOD: f64 = 3600.0;

/// What a white light adds to a wall's own at its brightest. It about doubles a typical wall, as in Quake III.
const GLOW_STRENGTH: f32 = 0.6;

/// What every view of a frame is made from.
pub struct Shared<'a> {
    pub scene: &'a Scene,
    pub level: Option<&'a Level>,
    pub decals: &'a Decals,
    /// Those that cast shadows are first.
    pub lights: Vec<Light>,
    pub shadows: ShadowPlan,
    /// For each of the level's groups of lights, how much brighter it is than it starts.
    pub baked: Vec<f32>,
    pub quality: Quality,
    pub assets: &'a Assets,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What the player looks through, in which shaders can read the scene.
    Main,
    /// A portal's or a camera's.
    Other,
    /// Only the depth of what is solid.
    Shadow,
}

/// How far from the viewer's eyes something still counts as theirs, so that their own body is not in its way.
pub const ARMS_LENGTH: f32 = 56.0;

/// Adds one view's draws to the list.
pub struct ViewBuilder<'a> {
    pub shared: &'a Shared<'a>,
    pub purpose: Purpose,
    pub view: View,
    /// The view that decides what is left out.
    pub culler: Option<View>,
    pub depths: [f32; 2],
    pub visibility: &'a mut PvsCuller,
    pub list: &'a mut DrawList,
}

pub fn clock(scene: &Scene, origin: f64) -> f32 {
    ((scene.time - origin).max(0.0) % CLOCK_PERIOD) as f32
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

impl<'a> ViewBuilder<'a> {
    pub fn new(
        shared: &'a Shared,
        purpose: Purpose,
        view: View,
        visibility: &'a mut PvsCuller,
        list: &'a mut DrawList,
    ) -> Self {
        Self { shared, purpose, view, culler: Some(view), depths: [0.0, 1.0], visibility, list }
    }

    pub fn add_level(&mut self, surfaces: &[usize]) {
        self.occluders(surfaces);
        self.walls(surfaces);
        self.skies(surfaces);
    }

    pub fn add_draws(&mut self, surfaces: &[usize]) {
        let first = self.list.draws.len();
        self.add_level(surfaces);
        self.brush_models();
        self.terrains();
        self.models();
        self.shared.scene.shapes.iter().for_each(|shape| self.shape(shape));
        self.waters();
        self.effects();
        self.sort_from(first);
    }

    pub fn sort_from(&mut self, first: usize) {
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
        self.in_view(bounds) && !(self.culler.is_some() && self.shared.level.is_some_and(behind_walls))
    }

    pub fn clock(&self, origin: f64) -> f32 {
        clock(self.shared.scene, origin)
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
            target_size: glam::UVec2::from(view.size).as_vec2(),
            ..Instance::zeroed()
        };
        let mut variant = Variant::empty();
        variant.set(Variant::MIRRORED, view.is_mirrored() != (transform.matrix3.determinant() < 0.0));
        if let Some(fog) = self.shared.scene.fog {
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
        self.shared.level?.fogs.iter().position(|fog| fog.bounds.intersects(*bounds))
    }

    pub fn add_fog(&self, state: &mut DrawState, fog: Option<usize>) {
        if let Some(fog) = self.shared.level.zip(fog).map(|(level, fog)| &level.fogs[fog]) {
            (state.instance.fog_color, state.instance.fog_scale) = (fog.color, fog.density);
            state.instance.fog_plane = fog.depth.with_w(height_above(fog.depth, self.view.eye));
            state.variant |= Variant::FOG;
        }
    }

    /// A bit for each of the first few lights that reach `bounds`.
    pub fn lights_on(&self, bounds: &Aabb) -> u16 {
        let near = self
            .shared
            .lights
            .iter()
            .enumerate()
            .filter(|(_, light)| bounds.distance_to(light.position) < light.radius);
        near.take(LIGHTS_IN_A_DRAW).map(|(index, _)| 1 << index).sum()
    }

    pub fn add_lights(&self, state: &mut DrawState, bits: u16) {
        let lights = self.shared.lights.iter().enumerate().filter(|(index, _)| bits & (1 << index) != 0);
        for (place, (slot, (index, light))) in state.instance.lights.iter_mut().zip(lights).enumerate() {
            let (offset, glow) = (light.position - self.view.eye, light.color * GLOW_STRENGTH);
            let code = self.shared.shadows.code(index, light);
            *slot = [offset.extend(light.radius.powi(-2)), glow.extend(code), light.beam()];
            if index < self.shared.shadows.lights {
                state.variant |= if place == 0 { Variant::SHADOWED } else { Variant::MUCH_SHADOWED };
                let lone = if code < 0.0 { Variant::LONE_SPOT } else { Variant::LONE_POINT };
                state.variant.set(lone, bits.count_ones() == 1);
            }
            state.variant |= Variant::LIT;
        }
    }

    pub fn push(&mut self, material: &Arc<Material>, geometry: Geometry, indices: Range<u32>, state: &DrawState) {
        self.push_with(material, (geometry, indices), state, &[]);
    }

    /// `params` are for a mod's shader.
    pub fn push_with(
        &mut self,
        material: &Arc<Material>,
        (geometry, indices): (Geometry, Range<u32>),
        state: &DrawState,
        params: &[(Arc<str>, Vec4)],
    ) {
        let reads_scene = material.traits().intersects(Traits::READS_COLOR | Traits::READS_GEOMETRY);
        if indices.is_empty() || self.purpose != Purpose::Main && reads_scene {
            return;
        }
        let (mut material, mut instance, mut variant) = (material.clone(), state.instance, state.variant);
        if self.purpose == Purpose::Shadow {
            if !material.is_solid || variant.contains(Variant::FADED) {
                return;
            }
            (material, variant) = (self.shared.assets.material(MaterialKey::Depth), variant & Variant::OF_VERTICES);
        } else if material.traits().contains(Traits::EFFECT) {
            return self.shared.complain(&material, "this has an `effect`, but is used on a surface");
        } else if material.custom.as_ref().is_some_and(|(_, shader)| shader.is_off()) {
            material = self.shared.assets.surface(NameTable::PLACEHOLDER);
        }
        self.shared.set_params(&mut instance, &material, params);
        if self.list.instances.last() != Some(&instance) {
            self.list.instances.push(instance);
        }
        let mut order = state.order.unwrap_or(material.order);
        if variant.contains(Variant::FADED) {
            order = order.max(sort::BLENDED);
        }
        // What hides is drawn nearest first, so that the depth test saves pixels; what blends, farthest first.
        let among_equals = match state.distance {
            Some(distance) if order <= sort::OPAQUE => -1.0 / (1.0 + distance),
            Some(distance) => 1.0 / (1.0 + distance),
            None => 0.0,
        };
        variant.set(Variant::KEYFRAMES, geometry.keyframes.is_some());
        variant.set(Variant::JOINTED, geometry.bones.is_some());
        let (instance, region) = (self.list.instances.len() as u32 - 1, state.region);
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

impl Shared<'_> {
    /// Does nothing unless the material is a mod's shader.
    pub fn set_params(&self, instance: &mut Instance, material: &Material, own: &[(Arc<str>, Vec4)]) {
        let Some((path, shader)) = &material.custom else { return };
        let of_scene = self.scene.shader_params.iter().filter(|it| same_name(&it.0, path)).flat_map(|it| &it.1);
        instance.lights = Zeroable::zeroed();
        for (name, value) in of_scene.chain(own) {
            match shader.params.iter().position(|known| **known == **name) {
                Some(at) => instance.lights.as_flattened_mut()[at] = *value,
                None => {
                    let hint = suggestion(name, shader.params.iter().map(String::as_str));
                    self.complain(material, &format!("it was given `{name}`, which is not in its `Params`{hint}"));
                }
            }
        }
    }

    pub fn complain(&self, material: &Material, message: &str) {
        material.custom.iter().for_each(|(_, it)| self.assets.sources.report(Diagnostic::warning(&it.file, message)));
    }
}
