//! Composes a frame out of views and passes.

use std::ops::Range;
use std::sync::{Arc, Weak};

use brushfire_formats::Aabb;
use brushfire_formats::bsp::Bsp;
use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::shadows::ShadowPlan;
use super::view::{Rect, View};
use super::view_builder::{ARMS_LENGTH, HELD_DEPTH, Purpose, Shared, ViewBuilder};
use super::{Draw, DrawList, Geometry, Instance, Pass, Region};
use crate::cache::{Assets, MaterialKey};
use crate::decals::Decals;
use crate::geometry::Vertex;
use crate::level::PvsCuller;
use crate::material::{Material, PassRole, Variant};
use crate::mod_shader::{Traits, builtin};
use crate::{Blend, Camera, Culling, Light, MOST_CAMERAS, MOST_POST_EFFECTS, RenderSettings, Scene};

/// Each portal's view has depths of its own, behind the main view's, so one pass draws them all without a stencil.
/// These are the limits between them. Depth is a float, so the tiny ranges are no less exact than the large one.
const PORTAL_DEPTHS: [f32; MOST_PORTALS + 1] = [0.0, 1.0 / 4096.0, 1.0 / 256.0, 1.0 / 16.0];
const MOST_PORTALS: usize = 3;
/// Each has a bit in a `u16`.
const MOST_LIGHTS: usize = 16;
const MOST_SHADOWED_LIGHTS: usize = 4;
/// The level is pictured anew for reflections once the camera has come this far.
const REFLECTION_STEP: f32 = 160.0;
const REFLECTION_FACE: u32 = 64;
const PANORAMAS_SIZE: [u32; 2] = [96, 4 * 48];

/// What is kept from frame to frame.
#[derive(Default)]
pub struct FrameBuilder {
    pub decals: Decals,
    /// The level that finishes reflect, and where it was pictured from.
    pub reflected: Option<(Weak<Bsp>, Vec3)>,
    frozen: Option<Camera>,
    /// For the main view, and then for each portal's.
    visibility: [PvsCuller; MOST_PORTALS + 1],
    of_cameras: [PvsCuller; MOST_CAMERAS],
    of_lights: [PvsCuller; MOST_SHADOWED_LIGHTS],
}

fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    (UVec2::from(size).as_vec2() * scale).round().as_uvec2().max(UVec2::ONE).into()
}

impl FrameBuilder {
    pub fn build(
        &mut self,
        scene: &Scene,
        target: [u32; 2],
        settings: &RenderSettings,
        assets: &Assets,
        list: &mut DrawList,
    ) {
        let level = scene.map.and_then(|map| assets.level(map));
        let (level, quality) = (level.as_deref(), assets.sources.snapshot().quality);
        let largest = assets.gpu.device.limits().max_texture_dimension_2d;
        let size = scaled(target, settings.scale).map(|side| side.min(largest));
        self.decals.update(scene, level, settings.max_decals);
        self.frozen = (scene.culling == Culling::Frozen).then(|| self.frozen.unwrap_or(scene.camera));
        list.clear();
        list.background = scene.fog.map_or(Vec3::ZERO, |fog| fog.color);
        list.stats.decals = self.decals.marks.len() as u32;

        let view = View::new(&scene.camera, size);
        let mut lights = nearest_lights(scene, &view);
        let shadows = ShadowPlan::new(scene, (level, assets), &mut lights, &view, quality);
        let baked = level.map(|level| level.lightmaps.changes(&level.bsp, &scene.baked_lights)).unwrap_or_default();
        let shared = &Shared { scene, level, decals: &self.decals, lights, shadows, baked, quality, assets };
        let culler =
            (scene.culling != Culling::Off).then(|| self.frozen.map_or(view, |camera| View::new(&camera, size)));

        let own_draws = add_scene(shared, view, culler, &mut self.visibility, list);
        add_cameras(shared, size, &mut self.of_cameras, list);
        let reflects = list.draws.iter().any(|it| it.variant.contains(Variant::REFLECTS) && it.material.has_finish);
        if let Some(level) = level.filter(|_| reflects) {
            let is_near = |(bsp, place): &(Weak<Bsp>, Vec3)| {
                bsp.as_ptr() == Arc::as_ptr(&level.bsp) && place.distance(view.eye) < REFLECTION_STEP
            };
            if !self.reflected.as_ref().is_some_and(is_near) {
                self.reflected = Some((Arc::downgrade(&level.bsp), view.eye));
                add_reflections(shared, view.eye, &mut self.visibility[0], list);
            }
        }
        add_shadows(shared, &view, &mut self.of_lights, list);
        add_effects(shared, own_draws, target, list);
        if let Some(level) = level {
            list.changing_pages.sort_unstable();
            list.changing_pages.dedup();
            list.changing_pages
                .iter()
                .for_each(|&page| level.lightmaps.refresh(&assets.gpu, &level.bsp, page, &shared.baked));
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

/// The draws that `fill` adds.
fn pass(list: &mut DrawList, size: [u32; 2], fill: impl FnOnce(&mut DrawList)) -> Pass {
    let first = list.draws.len();
    fill(list);
    Pass { draws: first..list.draws.len(), size }
}

/// Returns the draws of the main view itself, which follow those of the map's portals.
fn add_scene(
    shared: &Shared,
    view: View,
    culler: Option<View>,
    visibility: &mut [PvsCuller; MOST_PORTALS + 1],
    list: &mut DrawList,
) -> Range<usize> {
    let [visibility, portal_visibility @ ..] = visibility;
    let mut main = ViewBuilder { culler, ..ViewBuilder::new(shared, Purpose::Main, view, visibility, list) };
    let mut surfaces = main.visible_surfaces();
    let portals = main.open_portals(&mut surfaces, MOST_PORTALS);
    main.depths = [PORTAL_DEPTHS[portals.len()], HELD_DEPTH];
    for ((portal, visibility), depths) in portals.iter().zip(portal_visibility).zip(PORTAL_DEPTHS.windows(2)) {
        let mut beyond = ViewBuilder::new(shared, Purpose::Other, portal.view, visibility, main.list);
        (beyond.culler, beyond.depths) = (culler.map(|_| portal.view), [depths[0], depths[1]]);
        let seen = beyond.visible_surfaces();
        beyond.add_draws(&seen);
        // The surface's own depth now shields its view from the views that follow.
        main.walls(&portal.surfaces);
    }
    let first = main.list.draws.len();
    main.add_draws(&surfaces);
    list.passes.scene = Pass { draws: 0..list.draws.len(), size: view.size };
    first..list.draws.len()
}

fn add_cameras(shared: &Shared, picture: [u32; 2], visibility: &mut [PvsCuller], list: &mut DrawList) {
    let (cameras, area) = (&shared.scene.cameras, |[width, height]: [u32; 2]| width as f32 * height as f32);
    let wanted: f32 = cameras.iter().take(MOST_CAMERAS).map(|it| area(it.size.unwrap_or(picture))).sum();
    let scale = (shared.quality.camera_budget() * area(picture) / wanted).sqrt().min(1.0);
    for (camera, visibility) in cameras.iter().zip(visibility) {
        let mut view = View::new(&camera.camera, scaled(camera.size.unwrap_or(picture), scale));
        (view.is_through_portal, view.shows_viewer) =
            (true, view.eye.distance(shared.scene.camera.position) > ARMS_LENGTH);
        let view = camera.clip.map_or(view, |(point, normal)| view.clipped(point, normal));
        let pass = pass(list, view.size, |list| {
            let mut builder = ViewBuilder::new(shared, Purpose::Other, view, visibility, list);
            let seen = builder.visible_surfaces();
            builder.add_draws(&seen);
        });
        list.passes.cameras.push((camera.name.clone(), pass));
    }
}

fn add_reflections(shared: &Shared, eye: Vec3, visibility: &mut PvsCuller, list: &mut DrawList) {
    // A passing flash would stay in the picture.
    let (lights, shadows, baked) = (Vec::new(), ShadowPlan::default(), shared.baked.clone());
    let (shared, size) = (&Shared { lights, shadows, baked, ..*shared }, [6 * REFLECTION_FACE, REFLECTION_FACE]);
    let faces = pass(list, size, |list| {
        for face in 0..6 {
            let (tile, first) = (Rect::cell(Vec2::new(face as f32, 0.0), 1.0, Vec2::new(6.0, 1.0)), list.draws.len());
            let mut builder =
                ViewBuilder::new(shared, Purpose::Other, View::of_cube(eye, face, tile, size), visibility, list);
            let seen = builder.visible_surfaces();
            builder.add_level(&seen);
            builder.sort_from(first);
        }
    });
    list.passes.reflections = Some([faces, built_in_effect(shared, builtin::PANORAMA, &[], PANORAMAS_SIZE, list)]);
}

fn add_shadows(shared: &Shared, main: &View, visibility: &mut [PvsCuller], list: &mut DrawList) {
    let (plan, scene) = (&shared.shadows, shared.scene);
    let fill = |list: &mut DrawList| {
        for (row, light) in shared.lights[..plan.lights].iter().enumerate() {
            let has_other_views = list.stats.views > 1;
            for (mut view, _) in plan.views(row, light).into_iter().filter(|it| has_other_views || main.sees(&it.1)) {
                view.shows_viewer = light.position.distance(main.eye) > ARMS_LENGTH;
                let mut builder = ViewBuilder::new(shared, Purpose::Shadow, view, &mut visibility[row], list);
                let seen = builder.visible_surfaces();
                builder.occluders(&seen);
                builder.brush_models();
                builder.terrains();
                builder.models();
                scene.shapes.iter().for_each(|shape| builder.shape(shape));
            }
        }
        for actor in &plan.actors {
            let [first, end] = scene.shadows[actor.index].models;
            let mut builder = ViewBuilder {
                culler: None,
                ..ViewBuilder::new(shared, Purpose::Shadow, actor.view, &mut visibility[0], list)
            };
            for instance in &scene.models[first..end] {
                if let Some(model) = shared.assets.model(instance.model).filter(|_| builder.shows(instance.visibility))
                {
                    builder.model(&model, instance);
                }
            }
        }
    };
    list.passes.shadows = (!plan.is_empty()).then(|| pass(list, plan.size, fill));
}

/// Adds the post effects, and whatever the frame's shaders read.
fn add_effects(shared: &Shared, own_draws: Range<usize>, target: [u32; 2], list: &mut DrawList) {
    let size = list.passes.scene.size;
    for effect in shared.scene.post_effects.iter().take(MOST_POST_EFFECTS) {
        let material = shared.assets.surface(effect.shader);
        if !material.traits().contains(Traits::EFFECT) {
            shared.complain(&material, "this has a `surface`, but is used as a post effect");
        } else if material.custom.as_ref().is_some_and(|(_, shader)| !shader.is_off()) {
            let pass = add_effect(shared, material, &effect.params, size, list);
            list.passes.effects.push(pass);
        }
    }
    let traits: Traits = list.draws.iter().map(|draw| draw.material.traits()).collect();
    list.passes.first_reader =
        own_draws.clone().find(|&at| list.draws[at].material.traits().contains(Traits::READS_COLOR));
    if traits.contains(Traits::READS_GEOMETRY) {
        add_geometry(shared.assets, own_draws, size, list);
    } else if list.draws[own_draws.clone()].iter().any(|draw| draw.variant.contains(Variant::SOFT)) {
        add_geometry(shared.assets, own_draws, scaled(size, 0.5), list);
    }
    if traits.contains(Traits::READS_BLUR) {
        let shrink = built_in_effect(shared, builtin::SHRINK, &[], scaled(size, 0.25), list);
        let [across, down] = [Vec4::X, Vec4::Y]
            .map(|step| built_in_effect(shared, builtin::BLUR, &[("step".into(), step)], scaled(size, 0.125), list));
        list.passes.blur = Some([shrink, across, down]);
    }
    if size != target || !list.passes.effects.is_empty() || list.passes.first_reader.is_some() {
        list.passes.copy = Some(built_in_effect(shared, builtin::COPY, &[], target, list));
    }
}

/// Draws the main view's solid and marked things again, as distances and marks.
fn add_geometry(assets: &Assets, draws: Range<usize>, size: [u32; 2], list: &mut DrawList) {
    let depth = assets.material(MaterialKey::Depth);
    let fill = |list: &mut DrawList| {
        for role in [PassRole::Distance, PassRole::Mark] {
            let material = assets.material(MaterialKey::Plain(role));
            for at in draws.clone() {
                let draw = &list.draws[at];
                let is_marked = list.instances[draw.instance as usize].mark != 0.0;
                if is_marked
                    || role == PassRole::Distance && draw.material.is_solid && !Arc::ptr_eq(&draw.material, &depth)
                {
                    list.draws.push(Draw {
                        material: material.clone(),
                        variant: draw.variant & Variant::OF_VERTICES,
                        ..draw.clone()
                    });
                }
            }
        }
    };
    list.passes.geometry = Some(pass(list, size, fill));
}

fn built_in_effect(
    shared: &Shared,
    name: &str,
    params: &[(Arc<str>, Vec4)],
    size: [u32; 2],
    list: &mut DrawList,
) -> Pass {
    let material = shared.assets.surface(shared.assets.sources.names.material(name, Blend::Opaque));
    add_effect(shared, material, params, size, list)
}

/// One triangle over the whole target.
fn add_effect(
    shared: &Shared,
    material: Arc<Material>,
    params: &[(Arc<str>, Vec4)],
    size: [u32; 2],
    list: &mut DrawList,
) -> Pass {
    let (time, target_size) = (super::view_builder::clock(shared.scene, 0.0), UVec2::from(size).as_vec2());
    let mut instance = Instance { clip_from_local: Mat4::IDENTITY, time, target_size, ..Instance::zeroed() };
    shared.set_params(&mut instance, &material, params);
    let first = list.stream.indices.len() as u32;
    list.stream.fan(
        [[-1.0, -1.0], [-1.0, 3.0], [3.0, -1.0]].map(|it| Vertex::new(Vec2::from(it).extend(0.5), Vec3::Z, Vec2::ZERO)),
    );
    let draw = Draw {
        material,
        geometry: Geometry::default(),
        indices: first..first + 3,
        instance: list.instances.len() as u32,
        variant: Variant::empty(),
        region: Region { rect: Rect::WHOLE, depths: [0.0, 1.0] },
        is_magnified: false,
        order: [0.0; 2],
    };
    list.instances.push(instance);
    pass(list, size, |list| list.draws.push(draw))
}
