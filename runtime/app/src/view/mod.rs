//! The human view: it watches the logic and turns it into pictures and sound. Nothing here changes the world.

mod actors;
mod animator;
mod camera;
#[cfg(test)]
mod clip_tests;
mod clips;
mod effects;
mod figure;
mod hands;
mod meshes;
mod models;
mod particles;
mod preload;
mod soundtrack;
mod stage;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use brushfire_audio::Audio;
use brushfire_content::{Diagnostic, Files};
use brushfire_render::{Renderer, Scene};
use brushfire_sim::{ActorId, Event, World};
use rustc_hash::FxHashMap;

pub use camera::{Aim, Viewpoint};
pub use preload::Preload;

use crate::session::Session;

pub struct View {
    /// The last frame's. It may be added to before it is drawn.
    pub scene: Scene,
    meshes: meshes::Meshes,
    passing: Passing,
}

/// All that belongs to one stretch of a match, and is dropped when time jumps.
#[derive(Default)]
struct Passing {
    director: camera::Director,
    /// The actor whose eyes the camera is in.
    viewer: Option<ActorId>,
    actors: actors::Actors,
    effects: effects::Effects,
    cloud: particles::Cloud,
    ribbons: FxHashMap<(u64, u32), particles::Ribbon>,
    soundtrack: soundtrack::Soundtrack,
}

impl View {
    pub fn new(files: Arc<Files>) -> Self {
        Self { scene: Scene::default(), meshes: meshes::Meshes::new(files), passing: Passing::default() }
    }

    pub fn set_files(&mut self, files: Arc<Files>) {
        self.meshes = meshes::Meshes::new(files);
    }

    /// Forgets the effects and animations under way: for a new match, or one that was restored.
    pub fn reset(&mut self) {
        self.passing = Passing::default();
        self.scene.clear();
    }

    pub fn preload(&mut self, world: &World, renderer: &mut Renderer) -> Preload {
        Preload::of(world, renderer, &mut self.meshes)
    }

    /// The share of the player's field of view that is showing, which the mouse slows by.
    pub fn zoom(&self) -> f32 {
        self.passing.director.zoom()
    }

    pub fn is_first_person(&self) -> bool {
        self.passing.viewer.is_some()
    }

    /// Takes in a sound or an effect. Other events are not the view's.
    pub fn notice(&mut self, session: &Session, event: &Event) {
        let (world, passing) = (session.sim.world(), &mut self.passing);
        match event {
            Event::Sound(sound) => passing.soundtrack.of_event(&world, sound, session.player, passing.viewer),
            Event::Effect(effect) => passing.effects.start(&world, effect),
            _ => {}
        }
    }

    /// Fills [`Self::scene`] with the match as it is now.
    pub fn compose(&mut self, session: &Session, aim: &Aim, renderer: &mut Renderer) {
        let (world, now) = (session.sim.world(), session.time());
        let Passing { director, viewer, actors, effects, cloud, ribbons, soundtrack } = &mut self.passing;
        let scene = &mut self.scene;
        let seconds = (now - scene.time).clamp(0.0, 1.0) as f32;
        let [width, height] = renderer.size();
        // A world may draw its level from another file than it collides with, as the last frame will have shown.
        let level = scene.map.or_else(|| world.level().map(|level| renderer.map(&level.path)));
        scene.clear();
        scene.time = now;
        (scene.camera, *viewer) = director.shoot(session, aim, width as f32 / height.max(1) as f32, seconds);

        let mut stage = stage::Stage { renderer, scene, meshes: &mut self.meshes, cloud, ribbons, level, seconds };
        let mut cast = actors::Cast { session, world: &world, viewer: *viewer, soundtrack };
        actors.draw(&mut stage, &mut cast);
        effects.draw(&mut stage, actors, &mut cast);
        cloud.draw(scene, seconds);
        ribbons.retain(|_, ribbon| ribbon.draw(scene));
    }

    /// Plays what [`Self::compose`] found to be heard. `seconds` is real time.
    pub fn sound(&mut self, session: &Session, audio: Option<&mut Audio>, seconds: f32, paused: bool) {
        self.passing.soundtrack.play(audio, &session.sim.world(), &self.scene.camera, seconds, paused);
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.meshes.warnings)
    }
}
