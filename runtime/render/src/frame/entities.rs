//! Models, boxes and spheres.

use brushfire_formats::Aabb;
use glam::{Vec3, Vec4};

use super::Geometry;
use super::painter::{HELD_DEPTH, Painter, Setting};
use crate::assets::{Finish, Model, Names, Posed};
use crate::cache::Primitive;
use crate::level::Illumination;
use crate::shapes::prepare_facing;
use crate::{Lighting, ModelInstance, Shape, ShapeInstance, Transform, Visibility};

/// The side of the box that stands in for a missing model.
const PLACEHOLDER_SIZE: f32 = 16.0;
/// Shells and other deformations reach outside a model's own bounds.
const CULLING_MARGIN: f32 = 8.0;

impl Painter<'_> {
    pub fn shows(&self, visibility: Visibility) -> bool {
        match visibility {
            Visibility::Everywhere => true,
            Visibility::OnlyInMirrors => self.view.is_through_portal,
            Visibility::NotInMirrors | Visibility::FirstPerson => !self.view.is_through_portal,
        }
    }

    fn solid_setting(&self, transform: &Transform, bounds: &Aabb, lighting: Lighting, tint: Vec4) -> Setting {
        let light_at = |point: Vec3| {
            let grid = self.level.and_then(|level| level.light_grid.as_ref());
            grid.map_or(Illumination::of_sun(&self.scene.sun), |grid| grid.sample(point)).with(self.lights, point)
        };
        let light = match lighting {
            Lighting::Here => light_at(transform.position),
            Lighting::At(point) => light_at(point),
            Lighting::Unlit => Illumination::UNLIT,
        };
        let mut setting = self.setting_at(&transform.affine(), bounds);
        setting.illuminate(light, transform.rotation);
        setting.tint(tint);
        setting
    }

    pub fn models(&mut self) {
        for instance in &self.scene.models {
            if !self.shows(instance.visibility) {
                continue;
            }
            match self.assets.model(instance.model) {
                Some(model) => self.model(&model, instance),
                None if instance.visibility == Visibility::FirstPerson => {}
                None => self.shape(&ShapeInstance {
                    shape: Shape::Box,
                    transform: Transform { scale: Vec3::splat(PLACEHOLDER_SIZE), ..instance.transform },
                    material: Some(Names::PLACEHOLDER),
                    tint: Vec4::ONE,
                    lighting: Lighting::Unlit,
                }),
            }
        }
    }

    fn model(&mut self, model: &Model, instance: &ModelInstance) {
        let (posed, is_held) = (model.posed(&instance.pose), instance.visibility == Visibility::FirstPerson);
        let bounds = posed.bounds().transformed(&instance.transform.affine());
        if !is_held && !self.may_see(&bounds.grown(CULLING_MARGIN)) {
            return;
        }
        let mut setting = self.solid_setting(&instance.transform, &bounds, instance.lighting, instance.tint);
        setting.instance.time = self.clock(instance.time_origin);
        if is_held {
            setting.region.depths = [HELD_DEPTH, 1.0];
        }
        let mut geometry = Geometry::from(&model.mesh);
        match &posed {
            Posed::Keyframed(_, frames) => setting.instance.frame_blend = frames.blend,
            Posed::Jointed(_, matrices) => {
                let Some(offset) = self.list.add_bones(matrices) else { return };
                geometry.bones = Some(offset);
            }
        }
        let skin = instance.skin.and_then(|skin| self.assets.skin(skin));
        for (index, surface) in model.surfaces.iter().enumerate() {
            if let Posed::Keyframed(body, frames) = posed {
                geometry.keyframes = Some(body.offsets(index, frames));
            }
            let from_skin =
                || skin.as_ref()?.iter().find(|(name, _)| *name == surface.name).map(|&(_, material)| material);
            let finish = instance.material.or_else(from_skin).map_or_else(|| surface.finish.clone(), Finish::Named);
            for finish in std::iter::once(finish).chain(instance.shell.map(Finish::Named)) {
                let material = self.assets.finish(finish);
                self.list.stats.surfaces += 1;
                let (geometry, indices) = match material.facing {
                    Some(facing) => {
                        let mut quads = posed.triangles(index);
                        prepare_facing(&mut quads, facing);
                        (Geometry::default(), self.streamed(|stream| stream.append(quads.vertices, &quads.indices)))
                    }
                    None => (geometry.clone(), surface.indices.clone()),
                };
                self.push(&material, geometry, indices, &setting);
            }
        }
    }

    pub fn shapes(&mut self) {
        self.scene.shapes.iter().for_each(|shape| self.shape(shape));
    }

    fn shape(&mut self, shape: &ShapeInstance) {
        let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(0.5)).transformed(&shape.transform.affine());
        if self.may_see(&bounds) {
            let material = self.assets.surface(shape.material.unwrap_or(Names::WHITE));
            let mesh =
                self.assets.primitive(if shape.shape == Shape::Box { Primitive::Box } else { Primitive::Sphere });
            let setting = self.solid_setting(&shape.transform, &bounds, shape.lighting, shape.tint);
            self.push(&material, (&*mesh).into(), 0..mesh.index_count, &setting);
            self.list.stats.surfaces += 1;
        }
    }
}
