//! Puts meshes into the scene: maps, plain models, and figures joined by their tags.

use std::sync::Arc;

use brushfire_render::{
    AssetCatalog, BlobShadow, BrushInstance, Frames, Lighting, ModelId, ModelInstance, ModelPose, Scene, Sprite,
    Transform, Visibility,
};
use brushfire_sim::natives::{self, Look};
use glam::Vec3;

use super::animator;
use super::context::{DrawContext, DrawParams, blend};
use super::meshes::{Mesh, Skinned};
use super::model_state::ModelState;

const SHADOW_REACH: f32 = 160.0;

/// A model as it was drawn.
type Part = (ModelId, ModelPose, Transform);

/// One file of a mesh component: its main one, or an `Extra`.
#[derive(Clone, Copy)]
struct MeshDraw<'a> {
    mesh: &'a Mesh,
    spec: &'a natives::Mesh,
    params: &'a DrawParams<'a>,
    transform: Transform,
}

/// An actor as it was drawn, for whatever hangs from its tags.
#[derive(Clone)]
pub struct Rig {
    pub transform: Transform,
    pub visibility: Visibility,
    /// In the order that they are searched for a tag.
    parts: Vec<Part>,
}

impl Rig {
    pub fn tag(&self, assets: &AssetCatalog, name: &str) -> Option<Transform> {
        self.parts.iter().find_map(|(model, pose, transform)| Some(transform.then(&assets.tag(*model, name, pose)?)))
    }

    /// Where the tag seems to be, if it is drawn with the first person's own field of view.
    pub fn tag_in_world(&self, assets: &AssetCatalog, scene: &Scene, name: &str) -> Option<Transform> {
        let params = DrawParams { visibility: self.visibility, ..DrawParams::new(self.tag(assets, name)?, 0.0) };
        Some(params.in_world(scene).transform)
    }
}

impl DrawContext<'_> {
    /// Draws the mesh and the billboard, which are the parts that can differ between a mirror and the first person.
    pub fn figure(&mut self, look: &Look, params: &DrawParams, state: &mut ModelState) -> Rig {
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
                ..Sprite::new(self.assets.material(texture, blend(spec.material)), position, size)
            });
        }
        match &look.mesh {
            Some(spec) => self.mesh(spec, params, state),
            None => Rig { transform: params.transform, visibility: params.visibility, parts: Vec::new() },
        }
    }

    fn mesh(&mut self, spec: &natives::Mesh, params: &DrawParams, state: &mut ModelState) -> Rig {
        let (mut transform, first_model) = (self.animated(&spec.animator, params), self.scene.models.len());
        transform.rotation *= state.edits.turn;
        let mut rig = Rig { transform, visibility: params.visibility, parts: Vec::new() };
        if let Some(path) = params.mesh.or(spec.mesh.as_ref()) {
            let mesh = self.meshes.get(self.assets, path, Some(spec).filter(|_| params.mesh.is_none()));
            if params.mesh.is_none() {
                self.rest(path, &mesh, spec, params, state);
            }
            rig.parts = self.parts(MeshDraw { mesh: &mesh, spec, params, transform }, state);
        }
        for path in &spec.extra {
            self.parts(MeshDraw { mesh: &self.meshes.get(self.assets, path, None), spec, params, transform }, state);
        }
        if spec.shadow && params.visibility != Visibility::FirstPerson {
            let info = rig.parts.first().and_then(|(model, ..)| self.assets.model_info(*model));
            let width = info.map_or(32.0, |info| (info.maxs - info.mins).truncate().max_element());
            let radius = (0.7 * width).clamp(8.0, 24.0) * transform.scale.x.abs();
            let opacity = 0.6 * spec.color.w;
            self.scene.shadows.push(BlobShadow {
                position: transform.position,
                radius,
                reach: SHADOW_REACH,
                opacity,
                models: [first_model, self.scene.models.len()],
            });
        }
        rig
    }

    /// Keeps a glTF model's `Clip` playing.
    fn rest(&self, path: &Arc<str>, mesh: &Mesh, spec: &natives::Mesh, params: &DrawParams, state: &mut ModelState) {
        let is_new = !std::mem::replace(&mut state.has_been_drawn, true);
        let is_gltf = || mesh.parts().next().and_then(|model| self.assets.skeleton(model)).is_some();
        let clip = spec.clip.as_ref().filter(|_| is_gltf()).map(|name| (name, mesh.clip_length(self.assets, name)));
        if let Some((name, None)) = clip {
            self.meshes.warn_of_missing(path, "clip", name, mesh.clip_names(self.assets).iter().map(String::as_str));
        }
        // An `Extra` model may have what the main one lacks.
        state.clips.rest(clip.map(|(name, length)| (name, length.unwrap_or(0.0))), is_new.then(|| self.age(params)));
    }

    fn pose(&self, model: ModelId, state: &ModelState) -> ModelPose {
        let Some(skeleton) = self.assets.skeleton(model) else { return Frames::at(state.edits.frame).into() };
        ModelPose {
            layers: state.clips.layers(&skeleton),
            edits: state.edits.of_bones(&skeleton),
            shape_keys: state.edits.shape_keys.clone(),
            ..ModelPose::default()
        }
    }

    fn parts(&mut self, MeshDraw { mesh, spec, params, transform }: MeshDraw, state: &mut ModelState) -> Vec<Part> {
        let (shaders, edits) = (params.shaders.under(spec), &state.edits);
        let images =
            Vec::from_iter(shaders.params.iter().filter_map(|it| Some((it.name.clone(), it.texture.clone()?))));
        let material =
            |name: Option<&Arc<str>>| name.map(|name| self.assets.shader(name, &images, blend(spec.material)));
        let numbers = shaders.params.iter().filter(|it| it.texture.is_none()).map(|it| (it.name.clone(), it.value));
        let (material, shell) = (edits.material.or_else(|| material(shaders.shader)), material(shaders.shell));
        let lighting = Lighting::At(params.lit_at.unwrap_or(transform.position));
        let add = |context: &mut Self, part: &Skinned, pose: ModelPose, transform| {
            context.scene.models.push(ModelInstance {
                pose: pose.clone(),
                skin: part.skin,
                material,
                surfaces: edits.surfaces.clone(),
                shell,
                tint: spec.color * params.tint,
                time_origin: params.born,
                lighting,
                visibility: params.visibility,
                params: numbers.clone().chain(edits.params.iter().cloned()).collect(),
                mark: edits.mark.unwrap_or(shaders.mark),
                ..ModelInstance::new(part.model, transform)
            });
            Some((part.model, pose, transform))
        };
        let attach = |context: &mut Self, part: &Skinned, pose, parent: &Option<Part>, tag| {
            let (model, parent_pose, transform) = parent.as_ref()?;
            let joint = transform.then(&context.assets.tag(*model, tag, parent_pose)?);
            add(context, part, pose, joint.then(&Transform::new(Vec3::ZERO, edits.joint(tag)?)))
        };
        match mesh {
            Mesh::Map(map) if self.scene.map.is_none() && transform == Transform::default() => {
                self.scene.map = Some(*map)
            }
            Mesh::Map(map) => self.scene.brush_models.push(BrushInstance { map: *map, model: 0, transform }),
            Mesh::Brush(model) => {
                self.scene.brush_models.extend(self.level.map(|map| BrushInstance { map, model: *model, transform }));
            }
            Mesh::Model { body, barrel, .. } => {
                let pose = self.pose(body.model, state);
                let body = add(self, body, pose, transform);
                let barrel = barrel.and_then(|it| attach(self, &it, ModelPose::default(), &body, "tag_barrel"));
                return [body, barrel].into_iter().flatten().collect();
            }
            Mesh::Figure { legs, torso, head, animations } => {
                let [legs_frames, torso_frames] = state.figure.frames(animations, &state.clips);
                let legs = add(self, legs, legs_frames.into(), transform);
                let torso = attach(self, torso, torso_frames.into(), &legs, "tag_torso");
                let head = attach(self, head, ModelPose::default(), &torso, "tag_head");
                return [torso, legs, head].into_iter().flatten().collect();
            }
        }
        Vec::new()
    }
}
