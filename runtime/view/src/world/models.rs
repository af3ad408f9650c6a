//! Puts meshes into the scene: maps, plain models, and figures joined by their tags.

use std::sync::Arc;

use brushfire_formats::animation;
use brushfire_render::{
    BlobShadow, BrushInstance, Lighting, ModelId, ModelInstance, ModelPose, Renderer, Sprite, Transform, Visibility,
};
use brushfire_sim::natives::{self, Look};
use glam::{Quat, Vec3};

use super::animator;
use super::clips::{self, ClipPlayer, ClipRequest};
use super::context::{DrawContext, DrawParams, blend};
use super::figure::{Figure, Stance, starts_with};
use super::meshes::{Mesh, Skinned};

/// Degrees a second of a barrel while its holder attacks, and the seconds that it takes to run down.
const BARREL_SPEED: f32 = 900.0;
const BARREL_COAST: f32 = 0.4;
/// An attack that was asked for this recently is still going on.
const ATTACK_TIME: f32 = 0.15;
const SHADOW_REACH: f32 = 160.0;

/// A model as it was drawn.
type Part = (ModelId, ModelPose, Transform);

/// One file of a mesh component: its main one, or an `Extra`.
#[derive(Clone, Copy)]
struct MeshDraw<'a> {
    path: &'a Arc<str>,
    skin: Option<&'a Arc<str>>,
    spec: &'a natives::Mesh,
    params: &'a DrawParams<'a>,
    transform: Transform,
}

/// An actor as it was drawn, for whatever hangs from its tags.
#[derive(Clone, Copy)]
pub struct Rig {
    pub transform: Transform,
    pub visibility: Visibility,
    /// In the order that they are searched for a tag.
    parts: [Option<Part>; 3],
}

impl Rig {
    pub fn bare(params: &DrawParams) -> Self {
        Self { transform: params.transform, visibility: params.visibility, parts: [None; 3] }
    }

    pub fn tag(&self, renderer: &mut Renderer, name: &str) -> Option<Transform> {
        let mut parts = self.parts.iter().flatten();
        parts.find_map(|(model, pose, transform)| Some(transform.then(&renderer.tag(*model, name, pose)?)))
    }
}

/// What a model remembers from frame to frame.
#[derive(Default)]
pub struct AnimationState {
    figure: Option<Box<Figure>>,
    clip_player: Option<Box<ClipPlayer>>,
    extras: Vec<AnimationState>,
    barrel_angle: f32,
    barrel_speed: f32,
}

impl AnimationState {
    /// Call once a frame, however often the model is drawn.
    pub fn spin_barrel(&mut self, holder: &Stance, seconds: f32) {
        let attacking =
            holder.request.is_some_and(|(name, age)| starts_with(name, "TORSO_ATTACK") && age < ATTACK_TIME);
        self.barrel_speed = if attacking { BARREL_SPEED } else { self.barrel_speed * (-seconds / BARREL_COAST).exp() };
        self.barrel_angle = (self.barrel_angle + self.barrel_speed * seconds) % 360.0;
    }
}

impl DrawContext<'_> {
    /// Draws the mesh and the billboard, which are the parts that can differ between a mirror and the first person.
    pub fn figure(&mut self, look: &Look, params: &DrawParams, animation: &mut AnimationState) -> Rig {
        if let Some(spec) = &look.billboard
            && let Some(texture) =
                spec.textures.get(animator::picture(&spec.animator, self.age(params), spec.textures.len()))
        {
            let transform = self.animated(&spec.animator, params);
            let size = spec.size.truncate() * transform.scale.truncate() * (1.0 + (spec.grow - 1.0) * params.spent);
            let position = transform.position + params.transform.rotation * Vec3::X * spec.lift;
            self.scene.sprites.push(Sprite {
                color: params.faded(spec.color, spec.fade),
                time_origin: params.born,
                visibility: params.visibility,
                ..Sprite::new(self.renderer.material(texture, blend(spec.material)), position, size)
            });
        }
        look.mesh.as_ref().map_or(Rig::bare(params), |spec| self.mesh(spec, params, animation))
    }

    fn mesh(&mut self, spec: &natives::Mesh, params: &DrawParams, animation: &mut AnimationState) -> Rig {
        let transform = self.animated(&spec.animator, params);
        let mut rig = Rig { transform, ..Rig::bare(params) };
        if let Some(path) = &spec.mesh {
            rig.parts = self.parts(MeshDraw { path, skin: spec.skin.as_ref(), spec, params, transform }, animation);
        }
        animation.extras.resize_with(spec.extra.len(), AnimationState::default);
        for (path, animation) in spec.extra.iter().zip(&mut animation.extras) {
            self.parts(MeshDraw { path, skin: None, spec, params, transform }, animation);
        }
        if spec.shadow && params.visibility != Visibility::FirstPerson {
            let info = rig.parts[0].and_then(|(model, ..)| self.renderer.model_info(model));
            let width = info.map_or(32.0, |info| (info.maxs - info.mins).truncate().max_element());
            let radius = (0.7 * width).clamp(8.0, 24.0) * transform.scale.x.abs();
            let opacity = 0.6 * spec.color.w;
            self.scene.shadows.push(BlobShadow { position: transform.position, radius, reach: SHADOW_REACH, opacity });
        }
        rig
    }

    fn pose(&mut self, draw: MeshDraw, model: ModelId, animation: &mut AnimationState) -> ModelPose {
        let MeshDraw { path, spec, params, .. } = draw;
        let Some(skeleton) = self.renderer.skeleton(model) else { return ModelPose::default() };
        let resting = spec.clip.as_deref().filter(|name| !name.is_empty());
        // An `Extra` model joins in with whichever clips it has.
        if spec.mesh.as_ref() == Some(path) {
            let requested = params.request.map(|(name, _)| name).filter(|name| !clips::is_stock(name));
            for name in resting.into_iter().chain(requested).filter(|name| skeleton.clip(name).is_none()) {
                self.meshes.warn_of_missing(path, "clip", name, skeleton.clips.iter().map(|clip| &*clip.name));
            }
        }
        if skeleton.clips.is_empty() {
            return ModelPose::default();
        }
        let request = ClipRequest { resting, request: params.request, stance: &params.stance, age: self.age(params) };
        let layers = animation.clip_player.get_or_insert_default().pose(&skeleton, &request);
        ModelPose { layers, ..ModelPose::default() }
    }

    fn parts(&mut self, draw: MeshDraw, animation: &mut AnimationState) -> [Option<Part>; 3] {
        let MeshDraw { path, skin, spec, params, transform } = draw;
        let mesh = self.meshes.get(self.renderer, path, skin);
        let mut material =
            |name: Option<&Arc<str>>| name.map(|name| self.renderer.material(name, blend(spec.material)));
        let shaders = params.shaders.under(spec);
        let (material, shell) = (material(shaders.shader), material(shaders.shell));
        let lighting = Lighting::At(params.lit_at.unwrap_or(transform.position));
        let add = |context: &mut Self, part: &Skinned, pose, transform| {
            context.scene.models.push(ModelInstance {
                pose,
                skin: part.skin,
                material,
                shell,
                tint: spec.color * params.tint,
                time_origin: params.born,
                lighting,
                visibility: params.visibility,
                ..ModelInstance::new(part.model, transform)
            });
            Some((part.model, pose, transform))
        };
        let attach = |context: &mut Self, part: &Skinned, pose, parent: Option<Part>, tag, turn| {
            let (model, parent_pose, transform) = parent?;
            let joint = transform.then(&context.renderer.tag(model, tag, &parent_pose)?);
            add(context, part, pose, joint.then(&Transform::new(Vec3::ZERO, turn)))
        };
        match &*mesh {
            Mesh::Map(map) if self.scene.map.is_none() && transform == Transform::default() => {
                self.scene.map = Some(*map)
            }
            Mesh::Map(map) => self.scene.brush_models.push(BrushInstance { map: *map, model: 0, transform }),
            Mesh::Brush(model) => {
                self.scene.brush_models.extend(self.level.map(|map| BrushInstance { map, model: *model, transform }));
            }
            Mesh::Model { body, barrel, .. } => {
                let pose = self.pose(draw, body.model, animation);
                let body = add(self, body, pose, transform);
                let spin = Quat::from_rotation_x(animation.barrel_angle.to_radians());
                let barrel = barrel.and_then(|it| attach(self, &it, ModelPose::default(), body, "tag_barrel", spin));
                return [body, barrel, None];
            }
            Mesh::Figure { legs, torso, head, animations } => {
                if let Some((name, _)) = params.request.filter(|(name, _)| animations.get(name).is_none()) {
                    self.meshes.warn_of_missing(path, "clip", name, animation::NAMES);
                }
                let pose = animation.figure.get_or_insert_default().pose(animations, &params.stance, self.seconds);
                let legs = add(self, legs, pose.legs.0.into(), Transform { rotation: pose.legs.1, ..transform });
                let torso = attach(self, torso, pose.torso.0.into(), legs, "tag_torso", pose.torso.1);
                let head = attach(self, head, ModelPose::default(), torso, "tag_head", pose.head);
                return [torso, legs, head];
            }
        }
        [None; 3]
    }
}
