//! Shows the logic's actors, each with whatever it carries.

use std::sync::Arc;

use brushfire_physics::{Heightfield, Shape};
use brushfire_render::{Blend, Decal, Heights, Terrain, Transform, Visibility};
use brushfire_session::MatchFrame;
use brushfire_sim::natives::Marker;
use brushfire_sim::{ActorId, LiveActor, TICK_SECONDS, World, angles_of_rotation, rotation};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::context::{DrawContext, DrawParams, ShaderOverride};
use super::model_state::ModelState;
use super::models::Rig;
use super::particles::Emitter;
use super::sounds::{SoundScene, source_of};

/// What hangs from this tag of the viewer's model is also drawn before their eyes.
pub const HAND_TAG: &str = "tag_weapon";
/// Actors that hang from actors that hang from actors are drawn this many levels down.
const DEEPEST_ATTACHMENT: usize = 16;

/// How something that the viewer holds is drawn in first person.
#[derive(Clone, Debug)]
pub struct ViewModel {
    pub actor: ActorId,
    /// From the camera, along its axes.
    pub position: Vec3,
    pub angles: Vec3,
    /// Horizontal degrees at 4:3.
    pub fov: f32,
    pub mesh: Option<Arc<str>>,
    pub visible: bool,
}

/// What the view remembers of an actor from when it is first drawn or posed.
#[derive(Default)]
pub struct ActorVisuals {
    pub model: ModelState,
    first_person_mesh: Option<Arc<str>>,
    /// Cleared in the frame that finds it gone.
    id: Option<ActorId>,
    emitter: Emitter,
    teleports: u32,
    rig: Option<Rig>,
    first_person: Option<Rig>,
    terrain: Option<(Arc<Heightfield>, Arc<Heights>)>,
}

/// What one frame's actors are drawn from.
pub struct ActorContext<'a> {
    pub frame: &'a MatchFrame<'a>,
    pub world: &'a World,
    /// The actor whose eyes the camera is in.
    pub viewer: Option<ActorId>,
    /// The player's, straight from the mouse.
    pub aim: Vec3,
    pub view_models: &'a [ViewModel],
    pub sounds: &'a mut SoundScene,
    pub decals: &'a mut Vec<Decal>,
}

/// By [`MatchFrame::key`].
#[derive(Default)]
pub struct Actors(FxHashMap<ActorId, ActorVisuals>);

impl Actors {
    /// Moves the clips on. Returns the markers that they have passed, each with its actor's key.
    pub fn advance(&mut self, world: &World, seconds: f32) -> Vec<(ActorId, Marker)> {
        let mut heard = Vec::new();
        self.0.retain(|key, visuals| {
            let live = visuals.id.and_then(|id| world.get(id));
            // A predicted spawn that the server has taken over is drawn again under another id.
            if live.is_none() && visuals.id.take().is_none() {
                return false;
            }
            let markers = live.and_then(|live| live.archetype.look.mesh.as_ref()).map_or(&[][..], |it| &it.markers);
            let seconds = seconds * live.map_or(1.0, |live| world.time_scale(live));
            visuals.model.advance(seconds, markers, |marker| heard.push((*key, marker.clone())));
            true
        });
        heard.sort_by_key(|(key, _)| *key);
        heard
    }

    pub fn visuals(&mut self, frame: &MatchFrame, live: &LiveActor) -> &mut ActorVisuals {
        let visuals = self.0.entry(frame.key(live)).or_default();
        visuals.id = Some(live.id);
        visuals
    }

    /// What was last drawn in first person in place of the actor's own mesh.
    pub fn first_person_mesh(&self, key: ActorId) -> Option<&Arc<str>> {
        self.0.get(&key)?.first_person_mesh.as_ref()
    }

    pub fn draw(&mut self, context: &mut DrawContext, actor_context: &mut ActorContext) {
        for visuals in self.0.values_mut() {
            visuals.first_person = None;
            if visuals.rig.take().is_none() {
                visuals.emitter = Emitter::default();
            }
        }
        let world = actor_context.world;
        for live in world.shown() {
            let parent = live.actor.parent.as_ref().and_then(|parent| world.get(parent.actor));
            if parent.is_some_and(|parent| parent.archetype.look.shows()) {
                continue;
            }
            let carrier = world.carrier(live);
            let pose = actor_context.frame.pose(carrier);
            // A walker's angles are those of its eyes: its body stays upright.
            let turn = match carrier.actor.walker {
                Some(_) if actor_context.frame.player == Some(carrier.id) => rotation(Vec3::Y * actor_context.aim.y),
                Some(_) => rotation(Vec3::Y * angles_of_rotation(pose.rotation).y),
                None => pose.rotation,
            };
            let position = pose.position + parent.map_or(Vec3::ZERO, |it| world.position(it) - carrier.actor.position);
            let mut params = DrawParams::new(Transform::new(position, turn).then(&offset_of(live)), 0.0);
            if actor_context.viewer == Some(carrier.id) {
                params.visibility = Visibility::OnlyInMirrors;
            }
            self.draw_family(context, actor_context, live, (params, None), 0);
        }
    }

    /// How the actor was last drawn: first in the viewer's hands, if it is there, and then in the world.
    pub fn rigs(&self, key: ActorId) -> impl Iterator<Item = &Rig> {
        self.0.get(&key).into_iter().flat_map(|visuals| [&visuals.first_person, &visuals.rig]).flatten()
    }

    /// `params` is what its carrier hands down, and `in_hand` its place if that carrier is drawn in first person.
    fn draw_family<'a>(
        &mut self,
        context: &mut DrawContext,
        actor_context: &mut ActorContext<'a>,
        live: &'a LiveActor,
        (mut params, mut in_hand): (DrawParams<'a>, Option<Transform>),
        depth: usize,
    ) {
        if !live.actor.visible || depth > DEEPEST_ATTACHMENT {
            return;
        }
        let (look, actor, key) = (&live.archetype.look, &live.actor, actor_context.frame.key(live));
        params.transform.scale *= look.scale;
        params.born = actor.born as f64 * TICK_SECONDS;
        let visuals = self.visuals(actor_context.frame, live);
        if std::mem::replace(&mut visuals.teleports, actor.teleports) != actor.teleports {
            visuals.emitter.lift();
        }
        let (shadows, mark) = (context.scene.shadows.len(), visuals.model.edits.mark);
        let rig = context.figure(look, &params, &mut visuals.model);
        let own_shadow = shadows..context.scene.shadows.len();

        let view_model = actor_context.view_models.iter().find(|it| it.actor == live.id);
        if let Some(ViewModel { position, angles, mesh, visible, .. }) = view_model {
            let eye = Transform::new(context.scene.camera.position, context.scene.camera.rotation);
            in_hand = visible.then(|| eye.then(&Transform::new(*position, rotation(*angles))).then(&offset_of(live)));
            visuals.first_person_mesh =
                mesh.clone().filter(|it| look.mesh.as_ref().is_some_and(|own| own.mesh.as_ref() != Some(it)));
        }
        let mesh = visuals.first_person_mesh.clone();
        let in_hand = in_hand.map(|it| DrawParams {
            transform: Transform { scale: it.scale * look.scale, ..it },
            visibility: Visibility::FirstPerson,
            mesh: mesh.as_ref(),
            ..params
        });
        let first_person = in_hand.map(|params| context.figure(look, &params, &mut visuals.model));
        let source = in_hand.unwrap_or(params).in_world(context.scene);
        context.surroundings(look, &source, &mut visuals.emitter, (source_of(key), actor.teleports));
        draw_terrain(context, actor_context.world, live, visuals);
        if let Some(audio) = &look.audio {
            let is_own = actor_context.viewer.is_some_and(|viewer| viewer == actor_context.world.root(live.id));
            actor_context.sounds.of_actor(audio, live, key, (!is_own).then_some(source.transform.position));
        }

        let shaders = look.mesh.as_ref().map_or(params.shaders, |mesh| params.shaders.under(mesh));
        let handed_down = DrawParams {
            lit_at: params.lit_at.or(Some(rig.transform.position)),
            shaders: ShaderOverride { mark: mark.unwrap_or(shaders.mark), ..shaders },
            ..params
        };
        let world = actor_context.world;
        let children = live.children.iter().filter_map(|id| world.get(*id));
        for child in children.filter(|child| child.actor.visible && child.archetype.look.shows()) {
            let tag = child.actor.parent.as_ref().and_then(|parent| parent.tag.as_deref());
            let place = |rig: &Rig| {
                let transform = tag.and_then(|tag| rig.tag(context.assets, tag));
                tag.filter(|_| transform.is_none()).inspect(|tag| context.meshes.warn_of_missing_tag(look, tag));
                transform.unwrap_or(rig.transform).then(&offset_of(child))
            };
            let params = DrawParams { transform: place(&rig), held: tag.is_some(), ..handed_down };
            let in_hand = first_person.as_ref().map(place);
            self.draw_family(context, actor_context, child, (params, in_hand), depth + 1);
        }
        // What it carries is in its shadow too.
        context.scene.shadows[own_shadow].iter_mut().for_each(|it| it.models[1] = context.scene.models.len());
        let visuals = self.visuals(actor_context.frame, live);
        (visuals.rig, visuals.first_person) = (Some(rig), first_person);
    }
}

/// From whatever it hangs from.
fn offset_of(live: &LiveActor) -> Transform {
    live.actor.parent.as_ref().map_or(Transform::default(), |it| Transform::new(it.offset, rotation(it.angles)))
}

/// The heights are the collider's own, so that what is seen is what is walked on.
fn draw_terrain(context: &mut DrawContext, world: &World, live: &LiveActor, visuals: &mut ActorVisuals) {
    let Some(spec) = &live.archetype.look.terrain else { return };
    let Some(Shape::Terrain(field)) = world.space().get(live.id.slot).map(|collider| &collider.shape) else { return };
    visuals.terrain.take_if(|(known, _)| !Arc::ptr_eq(known, field));
    let (_, heights) = visuals.terrain.get_or_insert_with(|| {
        let (columns, rows, cell_size) = (field.columns(), field.rows(), field.cell_size());
        (field.clone(), Arc::new(Heights { columns, rows, cell_size, heights: field.heights().to_vec() }))
    });
    context.scene.terrains.push(Terrain {
        heights: heights.clone(),
        position: live.actor.position,
        material: spec.texture.as_ref().map(|texture| context.assets.material(texture, Blend::Opaque)),
        tile_length: spec.texture_size,
        tint: Vec4::ONE,
    });
}
