//! All that shows a match to one player, and takes their controls.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_audio::Audio;
use brushfire_content::{Diagnostic, Library};
use brushfire_render::{AssetCatalog, RenderError, Renderer, Stats};
use brushfire_session::{MatchFrame, Reports};
use brushfire_sim::{Event, World};
use glam::Vec3;

use crate::gui::Gui;
use crate::screens::Canvas;
use crate::world::{CameraInput, WorldView};
use crate::{Controls, LoadedScripts, Preload, Scripts, Settings, Viewpoint};

pub struct PlayerView {
    pub world: WorldView,
    pub viewpoint: Viewpoint,
    pub controls: Controls,
    pub scripts: Scripts,
    pub canvas: Canvas,
    pub gui: Gui,
    /// Shared with whatever draws while a debugger holds a script, and so never borrowed while one runs.
    pub renderer: Rc<RefCell<Renderer>>,
    pub audio: Option<Audio>,
    pub preload: Preload,
    /// Of the last frame drawn.
    pub stats: Stats,
    library: Arc<Library>,
}

impl PlayerView {
    pub fn new(library: Arc<Library>, renderer: Renderer, audio: Option<Audio>) -> Result<Self, Diagnostic> {
        let (world, scripts) = (WorldView::new(&library), LoadedScripts::load(library.clone()).start()?);
        let (gui, viewpoint, controls, preload, stats): (Gui, _, _, _, _) = Default::default();
        let (canvas, renderer) = (Canvas::new(gui.context.clone(), &library), Rc::new(RefCell::new(renderer)));
        Ok(Self { world, viewpoint, controls, scripts, canvas, gui, renderer, audio, preload, stats, library })
    }

    pub fn assets(&self) -> AssetCatalog {
        self.renderer.borrow().catalog()
    }

    pub fn size(&self) -> [u32; 2] {
        self.renderer.borrow().size()
    }

    /// The mods that are running, or else those that failed to.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// Takes its assets from there from now on.
    pub fn set_library(&mut self, library: Arc<Library>) {
        self.renderer.borrow_mut().set_files(library.files.clone());
        self.world.set_library(&library);
        self.canvas.set_library(&library);
        self.audio.iter_mut().for_each(|audio| audio.set_files(library.files.clone()));
        self.library = library;
    }

    pub fn apply_settings(&mut self, settings: &Settings) {
        self.renderer.borrow_mut().set_settings(settings.for_renderer());
        self.audio.iter_mut().for_each(|audio| audio.set_volume(settings.volume as f32, settings.music_volume as f32));
        self.controls.rebind(self.library.mods.iter().flat_map(|it| &it.actions), settings);
    }

    pub fn start_preloading(&mut self, world: &World) {
        self.preload = Preload::of(world, &self.assets(), &self.world.meshes);
    }

    /// Call after the world was replaced or restored, so that nothing of the old one lingers.
    pub fn reset(&mut self) {
        self.audio.iter_mut().for_each(Audio::stop_all);
        self.forget_time();
        self.controls.forget_angles();
        self.renderer.borrow_mut().clear_decals();
    }

    /// Drops the effects, animations and view scripts' states that are under way. Call when the match's time jumps.
    pub fn forget_time(&mut self) {
        self.world.reset();
        self.scripts.behaviours.reset();
    }

    /// Takes in an event for the next frame. The screens hear theirs apart from this.
    pub fn notice(&mut self, frame: &MatchFrame, event: &Event) {
        self.world.notice(frame, event, 0.0);
        self.scripts.behaviours.notice(event);
    }

    /// Makes the frame's scene, and plays its sounds. `seconds` is real time.
    pub fn compose(&mut self, frame: &MatchFrame, settings: &Settings, seconds: f32, paused: bool) {
        let angles = Vec3::new(self.controls.pitch, self.controls.yaw, 0.0);
        let (input, assets) = (CameraInput::new(settings, self.viewpoint, angles, self.size()), self.assets());
        self.world.begin(frame, &assets, frame.time, (frame.time - self.world.scene.time).clamp(0.0, 1.0) as f32);
        self.scripts.behaviours.compose(&mut self.world, frame, &assets, &input);
        self.world.transient.decals.drain(..).for_each(|decal| self.renderer.borrow_mut().add_decal(decal));
        self.world.sound(frame, self.audio.as_mut(), seconds, paused);
    }

    pub fn draw(&mut self) -> Result<(), RenderError> {
        self.stats = self.renderer.borrow_mut().draw(&self.world.scene, |overlay| self.gui.paint(overlay))?;
        self.preload.catch_up(&mut self.renderer.borrow_mut(), self.audio.as_mut());
        Ok(())
    }

    /// Passes on the problems of assets and scripts, and what the scripts have printed. Returns a script's new error.
    pub fn report(&mut self, reports: &mut Reports) -> Option<String> {
        reports.stand(self.renderer.borrow_mut().take_diagnostics());
        self.world.meshes.warnings.take().into_iter().for_each(|warning| reports.warn(warning));
        let of_scripts = self.scripts.take_diagnostics();
        let error = of_scripts.iter().find(|it| it.is_error()).map(|it| it.message.clone());
        reports.stand(of_scripts);
        reports.set_shader_errors(&self.renderer.borrow_mut().script_errors());
        self.scripts.take_printed().iter().for_each(|line| reports.print(line));
        self.audio
            .iter_mut()
            .flat_map(Audio::take_warnings)
            .for_each(|why| reports.warn(Diagnostic::warning("sound", why)));
        self.audio.iter_mut().flat_map(Audio::take_notes).for_each(|note| reports.note(&note));
        error
    }
}
