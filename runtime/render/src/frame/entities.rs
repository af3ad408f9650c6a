//! Models, boxes and spheres.

use brushfire_content::same_name;
use brushfire_formats::Aabb;
use glam::{Affine3A, Vec3, Vec4};

use super::Geometry;
use super::view_builder::{DrawState, HELD_DEPTH, Purpose, Shared, ViewBuilder};
use crate::assets::{MaterialRef, Model, NameTable, Posed};
use crate::cache::Primitive;
use crate::level::LightSample;
use crate::material::Variant;
use crate::shapes::prepare_facing;
use crate::{Lighting, ModelInstance, ModelPose, PrimitiveShape, ShapeInstance, Transform, Visibility};

/// The side of the box that stands in for a missing model.
const PLACEHOLDER_SIZE: f32 = 16.0;
/// Shells and other deformations reach outside a model's own bounds.
const CULLING_MARGIN: f32 = 8.0;

impl ViewBuilder<'_> {
    pub fn shows(&self, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Everywhere => true,
            Visibility::OnlyInMirrors => self.view.shows_viewer,
            Visibility::NotInMirrors | Visibility::FirstPerson => !self.view.is_through_portal,
        }
    }

    fn solid_state(
        &self,
        transform: &Transform,
        is_held: bool,
        bounds: &Aabb,
        lighting: Lighting,
        tint: Vec4,
    ) -> DrawState {
        // What is held lies inside its holder's own shadow, so it takes none.
        let shadowed = if is_held { 0 } else { self.shared.shadows.lights };
        let light_at = |point: Vec3| {
            let Shared { level, scene, baked, lights, .. } = self.shared;
            LightSample::at(point, *level, &scene.sun, baked).with(&lights[shadowed..], point)
        };
        let light = match lighting {
            _ if self.purpose == Purpose::Shadow => LightSample::UNLIT,
            Lighting::Here => light_at(transform.position),
            Lighting::At(point) => light_at(point),
            Lighting::Unlit => LightSample::UNLIT,
        };
        let projection = if is_held { self.shared.scene.first_person_projection() } else { Affine3A::IDENTITY };
        let mut state = self.state_at(&(projection * transform.affine()), bounds);
        state.illuminate(light, transform.rotation);
        state.tint(tint);
        // A light that casts shadows has to be worked out for each pixel.
        self.add_lights(&mut state, self.lights_on(bounds) & ((1 << shadowed) - 1));
        state.variant.set(Variant::REFLECTS, self.shared.quality.is_detailed() && self.shared.level.is_some());
        state
    }

    pub fn models(&mut self) {
        for instance in &self.shared.scene.models {
            if !self.shows(instance.visibility) {
                continue;
            }
            match self.shared.assets.model(instance.model) {
                Some(model) => self.model(&model, instance),
                None if instance.visibility == Visibility::FirstPerson => {}
                None => self.shape(&ShapeInstance {
                    shape: PrimitiveShape::Box,
                    transform: Transform { scale: Vec3::splat(PLACEHOLDER_SIZE), ..instance.transform },
                    material: Some(NameTable::PLACEHOLDER),
                    tint: Vec4::ONE,
                    lighting: Lighting::Unlit,
                }),
            }
        }
    }

    pub fn model(&mut self, model: &Model, instance: &ModelInstance) {
        let (posed, is_held) = (model.posed(&instance.pose), instance.visibility == Visibility::FirstPerson);
        let bounds = posed.bounds().transformed(&instance.transform.affine());
        let reach = bounds.grown(CULLING_MARGIN);
        // A mark shows through walls.
        let is_wanted = is_held || self.may_see(&reach) || instance.mark != 0.0 && self.in_view(&reach);
        // A lamp is not shaded by its own model.
        if !is_wanted || self.purpose == Purpose::Shadow && bounds.contains(self.view.eye) {
            return;
        }
        let mut state = self.solid_state(&instance.transform, is_held, &bounds, instance.lighting, instance.tint);
        (state.instance.time, state.instance.mark) = (self.clock(instance.time_origin), instance.mark);
        if is_held {
            state.region.depths = [HELD_DEPTH, 1.0];
        }
        let mut geometry = Geometry::from(&model.mesh);
        match &posed {
            Posed::Keyframed(_, frames) => state.instance.frame_blend = frames.blend,
            Posed::Jointed(_, matrices) => {
                let Some(offset) = self.list.add_bones(matrices) else { return };
                geometry.bones = Some(offset);
            }
        }
        let ModelPose { layers, shape_keys, .. } = &instance.pose;
        let weights = model.skeleton().map(|it| it.shape_weights(layers, shape_keys)).unwrap_or_default();
        let skin = instance.skin.and_then(|skin| self.shared.assets.skin(skin));
        for (index, surface) in model.surfaces.iter().enumerate() {
            if let Posed::Keyframed(body, frames) = posed {
                geometry.keyframes = Some(body.offsets(index, frames));
            }
            let from_skin =
                || skin.as_ref()?.iter().find(|(name, _)| *name == surface.name).map(|&(_, material)| material);
            let edit = instance.surfaces.iter().rfind(|(name, _)| same_name(name, &surface.name));
            if edit.is_some_and(|(_, material)| material.is_none()) {
                continue;
            }
            let shaped = if let Posed::Jointed(body, _) = posed { body.shaped(index, &weights) } else { None };
            let mesh = match shaped.and_then(|shaped| self.list.add_shaped(shaped)) {
                Some(indices) => (Geometry { bones: geometry.bones, ..Geometry::default() }, indices),
                None => (geometry.clone(), surface.indices.clone()),
            };
            let material_ref = edit
                .and_then(|(_, material)| *material)
                .or(instance.material)
                .or_else(from_skin)
                .map_or_else(|| surface.material_ref.clone(), MaterialRef::Named);
            for material_ref in std::iter::once(material_ref).chain(instance.shell.map(MaterialRef::Named)) {
                let material = self.shared.assets.material_ref(material_ref);
                self.list.stats.surfaces += 1;
                let (geometry, indices) = match material.facing {
                    Some(facing) => {
                        let mut quads = posed.triangles(index);
                        prepare_facing(&mut quads, facing);
                        (Geometry::default(), self.streamed(|stream| stream.append(quads.vertices, &quads.indices)))
                    }
                    None => mesh.clone(),
                };
                self.push_with(&material, (geometry, indices), &state, &instance.params);
            }
        }
    }

    pub fn shape(&mut self, shape: &ShapeInstance) {
        let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(0.5)).transformed(&shape.transform.affine());
        if self.may_see(&bounds) {
            let material = self.shared.assets.surface(shape.material.unwrap_or(NameTable::WHITE));
            let mesh = self.shared.assets.primitive(Primitive::Shape(shape.shape));
            let state = self.solid_state(&shape.transform, false, &bounds, shape.lighting, shape.tint);
            self.push(&material, (&*mesh).into(), 0..mesh.index_count, &state);
            self.list.stats.surfaces += 1;
        }
    }
}
