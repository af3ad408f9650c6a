//! All that shows a match to one player, and takes their controls.

use std::sync::Arc;

use brushfire_audio::Audio;
use brushfire_content::{Diagnostic, Library};
use brushfire_render::{RenderError, Renderer, Stats};
use brushfire_session::{MatchFrame, Reports};
use brushfire_sim::World;
use glam::Vec3;

use crate::gui::Gui;
use crate::screens::Canvas;
use crate::world::{CameraInput, WorldView};
use crate::{Controls, LoadedScreens, Preload, Screens, Settings, Viewpoint};

pub struct PlayerView {
    pub world: WorldView,
    pub viewpoint: Viewpoint,
    pub controls: Controls,
    pub screens: Screens,
    pub canvas: Canvas,
    pub gui: Gui,
    pub renderer: Renderer,
    pub audio: Option<Audio>,
    pub preload: Preload,
    /// Of the last frame drawn.
    pub stats: Stats,
    library: Arc<Library>,
}

impl PlayerView {
    pub fn new(library: Arc<Library>, renderer: Renderer, audio: Option<Audio>) -> Result<Self, Diagnostic> {
        let (world, screens) = (WorldView::new(&library), LoadedScreens::load(library.clone()).start()?);
        let (gui, viewpoint, controls, preload, stats): (Gui, _, _, _, _) = Default::default();
        let canvas = Canvas::new(gui.context.clone());
        Ok(Self { world, viewpoint, controls, screens, canvas, gui, renderer, audio, preload, stats, library })
    }

    /// The mods that are running, or else those that failed to.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// Takes its assets from there from now on.
    pub fn set_library(&mut self, library: Arc<Library>) {
        self.renderer.set_files(library.files.clone());
        self.world.set_library(&library);
        self.canvas.forget_pictures();
        self.audio.iter_mut().for_each(|audio| audio.set_files(library.files.clone()));
        self.library = library;
    }

    pub fn apply_settings(&mut self, settings: &Settings) {
        self.renderer.set_settings(settings.for_renderer());
        self.audio.iter_mut().for_each(|audio| audio.set_volume(settings.volume as f32, settings.music_volume as f32));
        self.controls.rebind(self.library.mods.iter().flat_map(|it| &it.actions), settings);
    }

    pub fn start_preloading(&mut self, world: &World) {
        self.preload = Preload::of(world, &mut self.renderer, &mut self.world.meshes);
    }

    /// Call after the world was replaced or restored, so that nothing of the old one lingers.
    pub fn reset(&mut self) {
        self.audio.iter_mut().for_each(Audio::stop_all);
        self.world.reset();
        self.controls.forget_angles();
        self.renderer.clear_decals();
    }

    /// Makes the frame's scene, and plays its sounds. `seconds` is real time.
    pub fn compose(&mut self, frame: &MatchFrame, settings: &Settings, seconds: f32, paused: bool) {
        let angles = Vec3::new(self.controls.pitch, self.controls.yaw, 0.0);
        let input = CameraInput { viewpoint: self.viewpoint, angles, fov: settings.fov as f32 };
        self.world.compose(frame, &input, &mut self.renderer);
        self.world.sound(frame, self.audio.as_mut(), seconds, paused);
    }

    pub fn draw(&mut self) -> Result<(), RenderError> {
        self.stats = self.renderer.draw(&self.world.scene, |overlay| self.gui.paint(overlay))?;
        self.preload.catch_up(&mut self.renderer, self.audio.as_mut());
        Ok(())
    }

    /// Passes on the problems of assets and screens, and what the screens have printed.
    pub fn report(&mut self, reports: &mut Reports) {
        reports.stand(self.renderer.take_diagnostics());
        self.world.meshes.warnings.drain(..).for_each(|warning| reports.warn(warning));
        reports.stand(self.screens.take_errors());
        reports.set_shader_errors(&self.renderer.script_errors());
        self.screens.take_printed().iter().for_each(|line| reports.print(line));
        self.audio
            .iter_mut()
            .flat_map(Audio::take_warnings)
            .for_each(|why| reports.warn(Diagnostic::warning("sound", why)));
    }
}
