//! Turns a match's actors and events into a scene and sound.

mod actors;
mod animator;
mod camera;
mod clips;
mod context;
mod effects;
mod figure;
mod meshes;
mod models;
mod particles;
mod preload;
mod sounds;
mod view_model;

use brushfire_audio::Audio;
use brushfire_content::Library;
use brushfire_render::{Renderer, Scene};
use brushfire_session::MatchFrame;
use brushfire_sim::{ActorId, Event};
use rustc_hash::FxHashMap;

pub use camera::{CameraInput, Viewpoint};
use context::DrawContext;
use meshes::Meshes;
pub use preload::Preload;

pub struct WorldView {
    /// The last frame's. It may be added to before it is drawn.
    pub scene: Scene,
    pub(crate) meshes: Meshes,
    transient: Transient,
}

/// All that belongs to one stretch of a match, and is dropped when time jumps.
#[derive(Default)]
struct Transient {
    camera_controller: camera::CameraController,
    /// The actor whose eyes the camera is in.
    viewer: Option<ActorId>,
    actors: actors::Actors,
    effects: effects::Effects,
    particle_system: particles::ParticleSystem,
    ribbons: FxHashMap<(u64, u32), particles::Ribbon>,
    sounds: sounds::SoundScene,
}

impl WorldView {
    pub fn new(library: &Library) -> Self {
        Self { scene: Scene::default(), meshes: Meshes::new(library.files.clone()), transient: Transient::default() }
    }

    pub fn set_library(&mut self, library: &Library) {
        self.meshes = Meshes::new(library.files.clone());
    }

    /// Forgets the effects and animations under way: for a new match, or one that was restored.
    pub fn reset(&mut self) {
        self.transient = Transient::default();
        self.scene.clear();
    }

    /// The share of the player's field of view that is showing, which the mouse slows by.
    pub fn zoom(&self) -> f32 {
        self.transient.camera_controller.zoom()
    }

    pub fn is_first_person(&self) -> bool {
        self.transient.viewer.is_some()
    }

    /// Takes in a sound or an effect. Other events are not the view's.
    pub fn notice(&mut self, frame: &MatchFrame, event: &Event) {
        let (world, transient) = (frame.sim.world(), &mut self.transient);
        match event {
            Event::Sound(sound) => transient.sounds.of_event(&world, sound, frame.player, transient.viewer),
            Event::Effect(effect) => transient.effects.start(&world, effect),
            _ => {}
        }
    }

    /// Fills [`Self::scene`] with the match as it is now.
    pub fn compose(&mut self, frame: &MatchFrame, aim: &CameraInput, renderer: &mut Renderer) {
        let (world, now) = (frame.sim.world(), frame.time);
        let Transient { camera_controller, viewer, actors, effects, particle_system, ribbons, sounds } =
            &mut self.transient;
        let scene = &mut self.scene;
        let seconds = (now - scene.time).clamp(0.0, 1.0) as f32;
        let [width, height] = renderer.size();
        // A world may draw its level from another file than it collides with, as the last frame will have shown.
        let level = scene.map.or_else(|| world.level().map(|level| renderer.map(&level.path)));
        scene.clear();
        scene.time = now;
        (scene.camera, *viewer) = camera_controller.update(frame, aim, width as f32 / height.max(1) as f32, seconds);

        let meshes = &mut self.meshes;
        let mut context = DrawContext { renderer, scene, meshes, particle_system, ribbons, level, seconds };
        let mut actor_context = actors::ActorContext { frame, world: &world, viewer: *viewer, sounds };
        actors.draw(&mut context, &mut actor_context);
        effects.draw(&mut context, actors, &mut actor_context);
        particle_system.draw(scene, seconds);
        ribbons.retain(|_, ribbon| ribbon.draw(scene));
    }

    /// Plays what [`Self::compose`] found to be heard. `seconds` is real time.
    pub fn sound(&mut self, frame: &MatchFrame, audio: Option<&mut Audio>, seconds: f32, paused: bool) {
        self.transient.sounds.play(audio, &frame.sim.world(), &self.scene.camera, seconds, paused);
    }
}
