//! Puts meshes into the scene: maps, plain models, and figures joined by their tags.

use std::sync::Arc;

use brushfire_render::Visibility;
use brushfire_render::{BlobShadow, BrushInstance, Lighting, ModelId, ModelInstance, Pose, Renderer, Transform};
use brushfire_sim::natives;
use glam::{Quat, Vec3};

use super::clips::{self, Direction, Performer};
use super::figure::{Figure, Stance, starts_with};
use super::meshes::{Mesh, Skinned};
use super::stage::{Showing, Stage, blend};

/// Degrees a second of a barrel while its holder attacks, and the seconds that it takes to run down.
const BARREL_SPEED: f32 = 900.0;
const BARREL_COAST: f32 = 0.4;
/// An attack that was asked for this recently is still going on.
const ATTACK_TIME: f32 = 0.15;
const SHADOW_REACH: f32 = 160.0;

/// An actor as it was drawn, for whatever hangs from its tags.
#[derive(Clone, Copy)]
pub struct Rig {
    pub transform: Transform,
    pub visibility: Visibility,
    /// In the order that they are searched for a tag.
    parts: [Option<(ModelId, Pose, Transform)>; 3],
}

impl Rig {
    pub fn bare(showing: &Showing) -> Self {
        Self { transform: showing.transform, visibility: showing.visibility, parts: [None; 3] }
    }

    pub fn tag(&self, renderer: &mut Renderer, name: &str) -> Option<Transform> {
        let mut parts = self.parts.iter().flatten();
        parts.find_map(|(model, pose, transform)| Some(transform.then(&renderer.tag(*model, name, pose)?)))
    }
}

/// What a model remembers from frame to frame.
#[derive(Default)]
pub struct Motion {
    figure: Option<Box<Figure>>,
    performer: Option<Box<Performer>>,
    extras: Vec<Motion>,
    barrel_angle: f32,
    barrel_speed: f32,
}

impl Motion {
    /// Call once a frame, however often the model is drawn.
    pub fn spin_barrel(&mut self, holder: &Stance, seconds: f32) {
        let attacking =
            holder.request.is_some_and(|(name, age)| starts_with(name, "TORSO_ATTACK") && age < ATTACK_TIME);
        self.barrel_speed = if attacking { BARREL_SPEED } else { self.barrel_speed * (-seconds / BARREL_COAST).exp() };
        self.barrel_angle = (self.barrel_angle + self.barrel_speed * seconds) % 360.0;
    }
}

impl Stage<'_> {
    pub fn mesh(&mut self, spec: &natives::Mesh, showing: &Showing, motion: &mut Motion) -> Rig {
        let transform = self.animated(&spec.animator, showing);
        let mut rig = Rig { transform, ..Rig::bare(showing) };
        if let Some(path) = &spec.mesh {
            rig.parts = self.parts(path, spec.skin.as_ref(), spec, showing, transform, motion);
        }
        motion.extras.resize_with(spec.extra.len(), Motion::default);
        for (path, motion) in spec.extra.iter().zip(&mut motion.extras) {
            self.parts(path, None, spec, showing, transform, motion);
        }
        if spec.shadow && showing.visibility != Visibility::FirstPerson {
            let info = rig.parts[0].and_then(|(model, ..)| self.renderer.model_info(model));
            let width = info.map_or(32.0, |info| (info.maxs - info.mins).truncate().max_element());
            let radius = (0.7 * width).clamp(8.0, 24.0) * transform.scale.x.abs();
            let opacity = 0.6 * spec.color.w;
            self.scene.shadows.push(BlobShadow { position: transform.position, radius, reach: SHADOW_REACH, opacity });
        }
        rig
    }

    fn pose(
        &mut self,
        path: &Arc<str>,
        model: ModelId,
        spec: &natives::Mesh,
        showing: &Showing,
        motion: &mut Motion,
    ) -> Pose {
        let Some(skeleton) = self.renderer.skeleton(model) else { return Pose::default() };
        let resting = spec.clip.as_deref().filter(|name| !name.is_empty());
        // An `Extra` model joins in with whichever clips it has.
        if spec.mesh.as_ref() == Some(path) {
            let requested = showing.request.map(|(name, _)| name).filter(|name| !clips::is_stock(name));
            for name in resting.into_iter().chain(requested).filter(|name| skeleton.clip(name).is_none()) {
                self.meshes.warn_of_missing_clip(path, &skeleton, name);
            }
        }
        if skeleton.clips.is_empty() {
            return Pose::default();
        }
        let direction =
            Direction { resting, request: showing.request, stance: &showing.stance, age: self.age(showing) };
        Pose { layers: motion.performer.get_or_insert_default().pose(&skeleton, &direction), ..Pose::default() }
    }

    fn parts(
        &mut self,
        path: &Arc<str>,
        skin: Option<&Arc<str>>,
        spec: &natives::Mesh,
        showing: &Showing,
        transform: Transform,
        motion: &mut Motion,
    ) -> [Option<(ModelId, Pose, Transform)>; 3] {
        let mesh = self.meshes.get(self.renderer, path, skin);
        let mut material =
            |name: Option<&Arc<str>>| name.map(|name| self.renderer.material(name, blend(spec.material)));
        let coat = showing.coat.under(spec);
        let (material, shell) = (material(coat.shader), material(coat.shell));
        let lighting = Lighting::At(showing.lit_at.unwrap_or(transform.position));
        let add = |stage: &mut Self, part: &Skinned, pose, transform| {
            stage.scene.models.push(ModelInstance {
                pose,
                skin: part.skin,
                material,
                shell,
                tint: spec.color * showing.tint,
                time_origin: showing.born,
                lighting,
                visibility: showing.visibility,
                ..ModelInstance::new(part.model, transform)
            });
            Some((part.model, pose, transform))
        };
        let joined = |stage: &mut Self, to: Option<(ModelId, Pose, Transform)>, tag, turn| {
            let (model, pose, transform) = to?;
            Some(transform.then(&stage.renderer.tag(model, tag, &pose)?).then(&Transform::new(Vec3::ZERO, turn)))
        };
        match &*mesh {
            Mesh::Map(map) if self.scene.map.is_none() && transform == Transform::default() => {
                self.scene.map = Some(*map);
                [None; 3]
            }
            Mesh::Map(map) => {
                self.scene.brush_models.push(BrushInstance { map: *map, model: 0, transform });
                [None; 3]
            }
            Mesh::Brush(model) => {
                self.scene.brush_models.extend(self.level.map(|map| BrushInstance { map, model: *model, transform }));
                [None; 3]
            }
            Mesh::Model { body, barrel, .. } => {
                let pose = self.pose(path, body.model, spec, showing, motion);
                let body = add(self, body, pose, transform);
                let spin = Quat::from_rotation_x(motion.barrel_angle.to_radians());
                let barrel = barrel.and_then(|barrel| {
                    let transform = joined(self, body, "tag_barrel", spin)?;
                    add(self, &barrel, Pose::default(), transform)
                });
                [body, barrel, None]
            }
            Mesh::Figure { legs, torso, head, animations } => {
                let posture = motion.figure.get_or_insert_default().pose(animations, &showing.stance, self.seconds);
                let legs = add(self, legs, posture.legs.0.into(), Transform { rotation: posture.legs.1, ..transform });
                let torso = joined(self, legs, "tag_torso", posture.torso.1)
                    .and_then(|transform| add(self, torso, posture.torso.0.into(), transform));
                let head = joined(self, torso, "tag_head", posture.head)
                    .and_then(|transform| add(self, head, Pose::default(), transform));
                [torso, legs, head]
            }
        }
    }
}
