//! Draws an actor or a model that is not in the world: as a picture by itself, or as a ghost where it would go.

use std::rc::Rc;

use brushfire_physics::Aabb;
use brushfire_render::{AssetCatalog, Camera, MapId, ModelInstance, Scene, Transform};
use brushfire_sim::natives::Look;
use glam::{Vec3, Vec4};

use super::context::{DrawContext, DrawParams};
use super::{Emitter, Meshes, ModelState, WorldView};

const PORTRAIT_FOV: f32 = 30.0;
/// As pitch and yaw: from in front, a little to one side and above.
const PORTRAIT_ANGLES: [f32; 2] = [20.0, 215.0];

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Actor(&'a Look),
    /// By its path.
    Model(&'a str),
}

pub struct Previewer {
    meshes: Rc<Meshes>,
    assets: AssetCatalog,
    level: Option<MapId>,
}

impl WorldView {
    pub fn previewer(&self, assets: AssetCatalog) -> Previewer {
        Previewer { meshes: self.meshes.clone(), assets, level: self.transient.level }
    }
}

impl Previewer {
    /// An actor's own scale is not added to the transform's.
    pub fn draw(&self, scene: &mut Scene, subject: Subject, transform: Transform, tint: Vec4) {
        let drawn = self.alone(subject, transform, tint);
        scene.models.extend(drawn.models);
        scene.brush_models.extend(drawn.brush_models);
        scene.shapes.extend(drawn.shapes);
        scene.sprites.extend(drawn.sprites);
    }

    /// Around its origin. `None` if it has no model, shape or billboard.
    pub fn bounds(&self, subject: Subject, transform: Transform) -> Option<Aabb> {
        self.bounds_of(&self.alone(subject, transform, Vec4::ONE))
    }

    pub fn portrait(&self, subject: Subject) -> Option<Scene> {
        let mut scene = self.alone(subject, Transform::default(), Vec4::ONE);
        let bounds = self.bounds_of(&scene)?;
        let distance = bounds.half_size().length().max(4.0) / (PORTRAIT_FOV / 2.0).to_radians().tan();
        scene.camera = Camera::from_angles(Vec3::ZERO, PORTRAIT_ANGLES[0], PORTRAIT_ANGLES[1], PORTRAIT_FOV);
        scene.camera.position = bounds.center() - scene.camera.rotation * Vec3::X * distance;
        (scene.sun.direction, scene.sun.ambient) = (Vec3::new(0.6, 0.2, 0.77), Vec3::splat(0.5));
        (scene.map, scene.sky, scene.fog) = (None, None, None);
        Some(scene)
    }

    fn alone(&self, subject: Subject, transform: Transform, tint: Vec4) -> Scene {
        let mut scene = Scene::default();
        match subject {
            Subject::Model(path) => {
                scene.models.push(ModelInstance { tint, ..ModelInstance::new(self.assets.model(path), transform) });
            }
            Subject::Actor(look) => {
                let mut context = DrawContext {
                    assets: &self.assets,
                    scene: &mut scene,
                    meshes: &self.meshes,
                    particle_system: &mut Default::default(),
                    ribbons: &mut Default::default(),
                    level: self.level,
                    seconds: 0.0,
                };
                let params = DrawParams { tint, held: true, ..DrawParams::new(transform, 0.0) };
                context.figure(look, &params, &mut ModelState::default());
                context.surroundings(look, &params, &mut Emitter::default(), (0, 0));
            }
        }
        scene
    }

    fn bounds_of(&self, scene: &Scene) -> Option<Aabb> {
        let models = scene
            .models
            .iter()
            .filter_map(|it| self.assets.model_info(it.model).map(|info| (it.transform, info.mins, info.maxs)));
        let shapes = scene.shapes.iter().map(|it| (it.transform, Vec3::splat(-0.5), Vec3::splat(0.5)));
        let sprites = scene.sprites.iter().map(|it| {
            let half = Vec3::splat(it.size.max_element() / 2.0);
            (Transform::at(it.position), -half, half)
        });
        let placed = |(transform, mins, maxs): (Transform, _, _)| Aabb { mins, maxs }.transformed(&transform.affine());
        models.chain(shapes).chain(sprites).map(placed).reduce(Aabb::union)
    }
}
