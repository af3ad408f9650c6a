//! Turns a match's actors and events into a scene and sound.
//!
//! A frame is [`WorldView::begin`], [`WorldView::draw_actors`] and [`WorldView::finish`], with view scripts between.

mod actors;
mod animator;
mod camera;
mod clips;
mod context;
mod effects;
mod figure;
mod meshes;
mod model_state;
mod models;
mod particles;
mod preload;
mod preview;
mod sound_handles;
mod sounds;

use std::rc::Rc;

use brushfire_audio::Audio;
use brushfire_content::Library;
use brushfire_render::{AssetCatalog, Decal, MapId, Scene};
use brushfire_session::MatchFrame;
use brushfire_sim::natives::Marker;
use brushfire_sim::{ActorId, Event};
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

pub(crate) use actors::{HAND_TAG, ViewModel};
pub use camera::{CameraInput, Viewpoint};
pub(crate) use camera::{CameraPose, Crosshair, ViewCamera, widened};
pub(crate) use clips::{CROSSFADE, Ending, Playing};
use context::DrawContext;
pub(crate) use meshes::{Mesh, Meshes};
pub(crate) use model_state::ModelState;
pub(crate) use particles::{Emitter, Source, glow};
pub use preload::Preload;
pub use preview::{Previewer, Subject};
pub(crate) use sound_handles::HeldSound;
pub(crate) use sounds::playback;

pub struct WorldView {
    /// The last frame's. It may be added to before it is drawn.
    pub scene: Scene,
    pub(crate) meshes: Rc<Meshes>,
    pub(crate) transient: Transient,
}

/// Text over a point of the world.
pub(crate) struct Label {
    pub text: String,
    pub position: Vec3,
    /// In the units of the screens' canvas.
    pub size: f32,
    pub color: Vec4,
}

/// All that belongs to one stretch of a match, and is dropped when time jumps.
#[derive(Default)]
pub(crate) struct Transient {
    pub camera: ViewCamera,
    pub view_models: Vec<ViewModel>,
    pub actors: actors::Actors,
    pub effects: effects::Effects,
    pub particle_system: particles::ParticleSystem,
    ribbons: FxHashMap<(u64, u32), particles::Ribbon>,
    pub sounds: sounds::SoundScene,
    /// Until a renderer takes them.
    pub decals: Vec<Decal>,
    pub labels: Vec<Label>,
    /// The markers that clips have passed in this frame, each with its actor's key.
    pub markers: Vec<(ActorId, Marker)>,
    /// The map that brush models belong to.
    level: Option<MapId>,
    /// Of the match, since the last frame.
    pub seconds: f32,
}

impl WorldView {
    pub fn new(library: &Library) -> Self {
        Self {
            scene: Scene::default(),
            meshes: Meshes::new(library.files.clone()).into(),
            transient: Transient::default(),
        }
    }

    pub fn set_library(&mut self, library: &Library) {
        self.meshes = Meshes::new(library.files.clone()).into();
    }

    /// Forgets the effects and animations under way: for a new match, or one that was restored.
    pub(crate) fn reset(&mut self) {
        self.transient = Transient::default();
        self.scene.clear();
    }

    /// The share of this field of view that is showing, which the mouse slows by.
    pub fn zoom(&self, fov: f32) -> f32 {
        let camera = &self.transient.camera;
        if camera.player.is_some() { camera.pose.fov / fov } else { 1.0 }
    }

    pub fn is_first_person(&self) -> bool {
        self.transient.camera.viewer.is_some()
    }

    /// Takes in a sound or an effect of `late` seconds ago. Other events are the scripts'.
    pub(crate) fn notice(&mut self, frame: &MatchFrame, event: &Event, late: f32) {
        let (world, transient) = (frame.sim.world(), &mut self.transient);
        match event {
            Event::Sound(sound) => transient.sounds.of_event(&world, sound, frame.player, transient.camera.viewer),
            Event::Effect(effect) => transient.effects.start(&world, effect, late),
            _ => {}
        }
    }

    /// Empties [`Self::scene`] for the frame at this time, `seconds` after the last.
    pub(crate) fn begin(&mut self, frame: &MatchFrame, assets: &AssetCatalog, time: f64, seconds: f32) {
        let (world, transient) = (frame.sim.world(), &mut self.transient);
        // A world may draw its level from another file than it collides with, as the last frame will have shown.
        transient.level = self.scene.map.or_else(|| world.level().map(|level| assets.map(&level.path)));
        transient.markers = transient.actors.advance(&world, seconds);
        transient.labels.clear();
        (transient.seconds, transient.sounds.acoustics) = (seconds, Default::default());
        self.scene.clear();
        self.scene.time = time;
    }

    pub(crate) fn draw_actors(&mut self, frame: &MatchFrame, assets: &AssetCatalog) {
        self.draw(frame, assets, |context, actor_context, actors, _| actors.draw(context, actor_context));
    }

    /// Adds the effects, which may ride on the actors, and the particles and ribbons of both.
    pub(crate) fn finish(&mut self, frame: &MatchFrame, assets: &AssetCatalog) {
        self.draw(frame, assets, |context, actor_context, actors, effects| {
            effects.draw(context, actors, actor_context)
        });
        let (Transient { particle_system, ribbons, sounds, seconds, .. }, scene) =
            (&mut self.transient, &mut self.scene);
        particle_system.draw(scene, frame.sim.world().space(), *seconds, |sound, place| sounds.of_bounce(sound, place));
        ribbons.retain(|_, ribbon| ribbon.draw(scene));
    }

    fn draw(
        &mut self,
        frame: &MatchFrame,
        assets: &AssetCatalog,
        work: impl FnOnce(&mut DrawContext, &mut actors::ActorContext, &mut actors::Actors, &mut effects::Effects),
    ) {
        let (level, seconds) = (self.transient.level, self.transient.seconds);
        let Transient { camera, view_models, actors, effects, particle_system, ribbons, sounds, decals, .. } =
            &mut self.transient;
        let (scene, meshes, world) = (&mut self.scene, &*self.meshes, &*frame.sim.world());
        let mut context = DrawContext { assets, scene, meshes, particle_system, ribbons, level, seconds };
        let mut actor_context =
            actors::ActorContext { frame, world, viewer: camera.viewer, aim: camera.aim, view_models, sounds, decals };
        work(&mut context, &mut actor_context, actors, effects);
    }

    /// Plays what the frame has found to be heard. `seconds` is real time.
    pub(crate) fn sound(&mut self, frame: &MatchFrame, audio: Option<&mut Audio>, seconds: f32, paused: bool) {
        let ears = (&self.scene.camera, self.transient.camera.viewer);
        self.transient.sounds.play(audio, &frame.sim.world(), ears, seconds, paused);
    }
}
