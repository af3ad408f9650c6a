//! Shows the logic's actors, each with whatever it carries.

use std::sync::Arc;

use brushfire_physics::{Heightfield, Shape};
use brushfire_render::{Blend, Heights, Terrain, Transform, Visibility};
use brushfire_sim::{ActorId, Live, TICK_SECONDS, World, rotation};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::figure::Stance;
use super::hands::{HAND_TAG, Hands};
use super::meshes::Mesh;
use super::models::{Motion, Rig};
use super::particles::Emitter;
use super::soundtrack::Soundtrack;
use super::stage::{Showing, Stage};
use crate::session::Session;

/// Actors that hang from actors that hang from actors are drawn this many levels down.
const DEEPEST_ATTACHMENT: usize = 16;

/// What the view remembers of an actor for as long as it is shown.
#[derive(Default)]
struct Memory {
    motion: Motion,
    emitter: Emitter,
    teleports: u32,
    /// Set when it is drawn, and cleared for the next frame.
    rig: Option<Rig>,
    first_person: Option<Rig>,
    terrain: Option<(Arc<Heightfield>, Arc<Heights>)>,
}

/// What one frame's actors are drawn from.
pub struct Cast<'a> {
    pub session: &'a Session,
    pub world: &'a World,
    /// The actor whose eyes the camera is in.
    pub viewer: Option<ActorId>,
    pub soundtrack: &'a mut Soundtrack,
}

#[derive(Default)]
pub struct Actors {
    memories: FxHashMap<ActorId, Memory>,
    hands: Hands,
}

pub fn source_of(id: ActorId) -> u64 {
    u64::from(id.generation) << 32 | u64::from(id.slot)
}

impl Actors {
    pub fn draw(&mut self, stage: &mut Stage, cast: &mut Cast) {
        self.memories.retain(|_, memory| {
            memory.first_person = None;
            memory.rig.take().is_some()
        });
        let world = cast.world;
        for live in world.shown() {
            let parent = live.actor.parent.as_ref().and_then(|parent| world.get(parent.actor));
            if parent.is_some_and(|parent| parent.form.look.shows()) {
                continue;
            }
            let carrier = world.get(world.root(live.id)).unwrap_or(live);
            let pose = cast.session.pose(carrier);
            // A walker's angles are those of its eyes: its body stays upright.
            let turn =
                if carrier.actor.walker.is_some() { rotation(Vec3::Y * carrier.actor.angles.y) } else { pose.rotation };
            let mut showing = Showing::new(Transform::new(pose.position, turn), 0.0);
            showing.stance = stance(carrier, stage.scene.time);
            if cast.viewer == Some(carrier.id) {
                showing.visibility = Visibility::OnlyInMirrors;
                if live.id == carrier.id {
                    self.hands.walk(&showing.stance, stage.seconds);
                }
            }
            self.draw_family(stage, cast, live, showing, 0);
        }
    }

    /// How the actor was drawn in this frame: first in the viewer's hands, if it is there, and then in the world.
    pub fn rigs(&self, id: ActorId) -> impl Iterator<Item = Rig> {
        self.memories.get(&id).into_iter().flat_map(|memory| [memory.first_person, memory.rig]).flatten()
    }

    /// `showing` is what its carrier hands down.
    fn draw_family<'a>(
        &mut self,
        stage: &mut Stage,
        cast: &mut Cast<'a>,
        live: &'a Live,
        mut showing: Showing<'a>,
        depth: usize,
    ) {
        if !live.actor.visible || depth > DEEPEST_ATTACHMENT {
            return;
        }
        let (look, actor) = (&live.form.look, &live.actor);
        showing.transform.scale *= look.scale;
        showing.born = actor.born as f64 * TICK_SECONDS;
        showing.request = request(live, stage.scene.time);
        let memory = self.memories.entry(live.id).or_default();
        if std::mem::replace(&mut memory.teleports, actor.teleports) != actor.teleports {
            memory.emitter.lift();
        }
        if showing.held {
            memory.motion.spin_barrel(&showing.stance, stage.seconds);
        }
        let rig = stage.figure(look, &showing, &mut memory.motion);
        memory.rig = Some(rig);

        let parent = actor.parent.as_ref();
        if parent.is_some_and(|parent| Some(parent.actor) == cast.viewer && parent.tag.as_deref() == Some(HAND_TAG)) {
            let mesh = look
                .mesh
                .as_ref()
                .and_then(|it| Some(stage.meshes.get(stage.renderer, it.mesh.as_ref()?, it.skin.as_ref())));
            let hand = if let Some(Mesh::Model { hand, .. }) = mesh.as_deref() { *hand } else { None };
            let grip = self.hands.grip(stage.renderer, &stage.scene.camera, hand, &showing.stance);
            showing.transform = Transform { scale: look.scale, ..grip };
            let in_hand = Showing { visibility: Visibility::FirstPerson, ..showing };
            memory.first_person = Some(stage.figure(look, &in_hand, &mut memory.motion));
        }
        stage.surroundings(look, &showing, &mut memory.emitter, (source_of(live.id), actor.teleports));
        draw_terrain(stage, cast.world, live, memory);
        if let Some(audio) = &look.audio {
            let is_own = cast.viewer.is_some_and(|viewer| viewer == cast.world.root(live.id));
            cast.soundtrack.of_actor(audio, live, (!is_own).then_some(showing.transform.position));
        }

        let handed_down = Showing {
            lit_at: showing.lit_at.or(Some(rig.transform.position)),
            coat: look.mesh.as_ref().map_or(showing.coat, |mesh| showing.coat.under(mesh)),
            ..showing
        };
        let world = cast.world;
        for child in live.children.iter().filter_map(|id| world.get(*id)).filter(|child| child.form.look.shows()) {
            let tag = child.actor.parent.as_ref().and_then(|parent| parent.tag.as_deref());
            let transform = tag.and_then(|tag| rig.tag(stage.renderer, tag)).unwrap_or(rig.transform);
            self.draw_family(stage, cast, child, Showing { transform, held: tag.is_some(), ..handed_down }, depth + 1);
        }
    }
}

fn stance(live: &Live, now: f64) -> Stance<'_> {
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

fn request(live: &Live, now: f64) -> Option<(&str, f32)> {
    live.actor.animation.as_ref().map(|it| (&*it.name, (now - it.since as f64 * TICK_SECONDS).max(0.0) as f32))
}

/// The heights are the collider's own, so that what is seen is what is walked on.
fn draw_terrain(stage: &mut Stage, world: &World, live: &Live, memory: &mut Memory) {
    let Some(spec) = &live.form.look.terrain else { return };
    let Some(Shape::Terrain(field)) = world.space().get(live.id.slot).map(|collider| &collider.shape) else { return };
    memory.terrain.take_if(|(known, _)| !Arc::ptr_eq(known, field));
    let (_, heights) = memory.terrain.get_or_insert_with(|| {
        let (columns, rows, cell_size) = (field.columns(), field.rows(), field.cell_size());
        (field.clone(), Arc::new(Heights { columns, rows, cell_size, heights: field.heights().to_vec() }))
    });
    stage.scene.terrains.push(Terrain {
        heights: heights.clone(),
        position: live.actor.position,
        material: spec.texture.as_ref().map(|texture| stage.renderer.material(texture, Blend::Opaque)),
        tile_length: spec.texture_size,
        tint: Vec4::ONE,
    });
}
