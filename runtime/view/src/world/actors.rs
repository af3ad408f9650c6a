//! Shows the logic's actors, each with whatever it carries.

use std::sync::Arc;

use brushfire_physics::{Heightfield, Shape};
use brushfire_render::{Blend, Heights, Terrain, Transform, Visibility};
use brushfire_session::MatchFrame;
use brushfire_sim::{ActorId, LiveActor, TICK_SECONDS, World, rotation};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::context::{DrawContext, DrawParams};
use super::figure::Stance;
use super::meshes::Mesh;
use super::models::{AnimationState, Rig};
use super::particles::Emitter;
use super::sounds::{SoundScene, source_of};
use super::view_model::{HAND_TAG, ViewModel};

/// Actors that hang from actors that hang from actors are drawn this many levels down.
const DEEPEST_ATTACHMENT: usize = 16;

/// What the view remembers of an actor for as long as it is shown.
#[derive(Default)]
struct ActorVisuals {
    animation: AnimationState,
    emitter: Emitter,
    teleports: u32,
    /// Set when it is drawn, and cleared for the next frame.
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
    pub sounds: &'a mut SoundScene,
}

#[derive(Default)]
pub struct Actors {
    visuals: FxHashMap<ActorId, ActorVisuals>,
    view_model: ViewModel,
}

impl Actors {
    pub fn draw(&mut self, context: &mut DrawContext, actor_context: &mut ActorContext) {
        self.visuals.retain(|_, visuals| {
            visuals.first_person = None;
            visuals.rig.take().is_some()
        });
        let world = actor_context.world;
        for live in world.shown() {
            let parent = live.actor.parent.as_ref().and_then(|parent| world.get(parent.actor));
            if parent.is_some_and(|parent| parent.archetype.look.shows()) {
                continue;
            }
            let carrier = world.get(world.root(live.id)).unwrap_or(live);
            let pose = actor_context.frame.pose(carrier);
            // A walker's angles are those of its eyes: its body stays upright.
            let turn =
                if carrier.actor.walker.is_some() { rotation(Vec3::Y * carrier.actor.angles.y) } else { pose.rotation };
            let mut params = DrawParams::new(Transform::new(pose.position, turn), 0.0);
            params.stance = stance(carrier, context.scene.time);
            if actor_context.viewer == Some(carrier.id) {
                params.visibility = Visibility::OnlyInMirrors;
                if live.id == carrier.id {
                    self.view_model.walk(&params.stance, context.seconds);
                }
            }
            self.draw_family(context, actor_context, live, params, 0);
        }
    }

    /// How the actor was drawn in this frame: first in the viewer's hands, if it is there, and then in the world.
    pub fn rigs(&self, id: ActorId) -> impl Iterator<Item = Rig> {
        self.visuals.get(&id).into_iter().flat_map(|visuals| [visuals.first_person, visuals.rig]).flatten()
    }

    /// `params` is what its carrier hands down.
    fn draw_family<'a>(
        &mut self,
        context: &mut DrawContext,
        actor_context: &mut ActorContext<'a>,
        live: &'a LiveActor,
        mut params: DrawParams<'a>,
        depth: usize,
    ) {
        if !live.actor.visible || depth > DEEPEST_ATTACHMENT {
            return;
        }
        let (look, actor) = (&live.archetype.look, &live.actor);
        params.transform.scale *= look.scale;
        params.born = actor.born as f64 * TICK_SECONDS;
        params.request = request(live, context.scene.time);
        let visuals = self.visuals.entry(live.id).or_default();
        if std::mem::replace(&mut visuals.teleports, actor.teleports) != actor.teleports {
            visuals.emitter.lift();
        }
        if params.held {
            visuals.animation.spin_barrel(&params.stance, context.seconds);
        }
        let rig = context.figure(look, &params, &mut visuals.animation);
        visuals.rig = Some(rig);

        let holder = actor.parent.as_ref().filter(|parent| parent.tag.as_deref() == Some(HAND_TAG));
        if holder.is_some_and(|holder| Some(holder.actor) == actor_context.viewer) {
            let named = look.mesh.as_ref().and_then(|it| Some((it.mesh.as_ref()?, it.skin.as_ref())));
            let mesh = named.map(|(path, skin)| context.meshes.get(context.renderer, path, skin));
            let hand = if let Some(Mesh::Model { hand, .. }) = mesh.as_deref() { *hand } else { None };
            let grip = self.view_model.grip(context.renderer, &context.scene.camera, hand, &params.stance);
            params.transform = Transform { scale: look.scale, ..grip };
            let in_hand = DrawParams { visibility: Visibility::FirstPerson, ..params };
            visuals.first_person = Some(context.figure(look, &in_hand, &mut visuals.animation));
        }
        context.surroundings(look, &params, &mut visuals.emitter, (source_of(live.id), actor.teleports));
        draw_terrain(context, actor_context.world, live, visuals);
        if let Some(audio) = &look.audio {
            let is_own = actor_context.viewer.is_some_and(|viewer| viewer == actor_context.world.root(live.id));
            actor_context.sounds.of_actor(audio, live, (!is_own).then_some(params.transform.position));
        }

        let handed_down = DrawParams {
            lit_at: params.lit_at.or(Some(rig.transform.position)),
            shaders: look.mesh.as_ref().map_or(params.shaders, |mesh| params.shaders.under(mesh)),
            ..params
        };
        let world = actor_context.world;
        for child in live.children.iter().filter_map(|id| world.get(*id)).filter(|child| child.archetype.look.shows()) {
            let tag = child.actor.parent.as_ref().and_then(|parent| parent.tag.as_deref());
            let transform = tag.and_then(|tag| rig.tag(context.renderer, tag));
            tag.filter(|_| transform.is_none()).inspect(|tag| context.meshes.warn_of_missing_tag(look, tag));
            let transform = transform.unwrap_or(rig.transform);
            let params = DrawParams { transform, held: tag.is_some(), ..handed_down };
            self.draw_family(context, actor_context, child, params, depth + 1);
        }
    }
}

fn stance(live: &LiveActor, now: f64) -> Stance<'_> {
    let (actor, walker) = (&live.actor, live.actor.walker.as_deref());
    Stance {
        velocity: actor.velocity,
        angles: actor.angles,
        on_ground: walker.is_none() || live.on_ground(),
        crouched: walker.is_some_and(|walker| walker.crouched),
        swimming: walker.is_some_and(|walker| walker.water_level > 1),
        request: request(live, now),
    }
}

fn request(live: &LiveActor, now: f64) -> Option<(&str, f32)> {
    live.actor.animation.as_ref().map(|it| (&*it.name, (now - it.since as f64 * TICK_SECONDS).max(0.0) as f32))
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
        material: spec.texture.as_ref().map(|texture| context.renderer.material(texture, Blend::Opaque)),
        tile_length: spec.texture_size,
        tint: Vec4::ONE,
    });
}
