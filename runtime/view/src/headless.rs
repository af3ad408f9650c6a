//! Runs players' views apart from any game: for a mod's tests, or of a match that a debugger holds.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Home, Library};
use brushfire_render::{AssetCatalog, Image, RenderError, RenderSettings, Renderer};
use brushfire_session::testing::{Drawing, Unheard};
use brushfire_session::{FRAME, MatchFrame};
use brushfire_sim::{ActorId, Event};
use rustc_hash::FxHashMap;

use crate::gui::Gui;
use crate::screens::{Canvas, ScreenContext};
use crate::world::{CameraInput, WorldView};
use crate::{Controls, LoadedScripts, Mods, Scripts, Settings, Viewpoint};

const SIZE: [u32; 2] = [1280, 720];

struct View {
    world: WorldView,
    scripts: Scripts,
    gui: Gui,
    canvas: Canvas,
    settings: Settings,
}

pub struct HeadlessViews {
    /// In pixels.
    pub size: [u32; 2],
    /// Draws above the screens.
    pub overlay: Box<dyn Fn(&egui::Context)>,
    library: Arc<Library>,
    assets: AssetCatalog,
    controls: Controls,
    mods: Mods,
    views: FxHashMap<ActorId, View>,
    /// Opened for the first picture.
    renderer: Option<Renderer>,
}

impl HeadlessViews {
    /// The settings and the keys are the defaults, whatever the player has chosen.
    pub fn new(library: Arc<Library>, home: Home) -> Self {
        Self::with_assets(AssetCatalog::new(library.files.clone()), library, home)
    }

    /// For the renderer whose catalog that is to draw them.
    pub fn with_assets(assets: AssetCatalog, library: Arc<Library>, home: Home) -> Self {
        let (mut controls, mods, overlay) =
            (Controls::default(), Mods::new(home, library.clone()), Box::new(|_: &_| ()));
        controls.rebind(library.mods.iter().flat_map(|it| &it.actions), &Settings::default());
        Self { size: SIZE, overlay, assets, controls, mods, library, views: FxHashMap::default(), renderer: None }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub fn clear(&mut self) {
        self.views.clear();
    }

    /// Runs one frame of a player's view.
    pub fn draw(&mut self, frame: MatchFrame, player: ActorId, unheard: &Unheard) -> Result<Drawing, Diagnostic> {
        let View { world, scripts, gui, canvas, settings } = match self.views.entry(player) {
            Entry::Occupied(view) => view.into_mut(),
            Entry::Vacant(place) => {
                let (scripts, gui) = (LoadedScripts::load(self.library.clone()).start()?, Gui::default());
                let (world, canvas) = (WorldView::new(&self.library), Canvas::new(gui.context.clone(), &self.library));
                let mut settings = Settings::default();
                settings.language = "en".into();
                place.insert(View { world, scripts, gui, canvas, settings })
            }
        };
        if unheard.is_new_match {
            world.reset();
            scripts.behaviours.reset();
        }
        for (time, event) in &unheard.events {
            world.notice(&frame, event, (frame.time - time).max(0.0) as f32);
            scripts.behaviours.notice(event);
        }
        let angles = frame.sim.world().get(player).map(|live| live.actor.angles).unwrap_or_default();
        let input = CameraInput::new(settings, Viewpoint::FirstPerson, angles, self.size);
        world.begin(
            &frame,
            &self.assets,
            (world.scene.time + FRAME.as_secs_f64()).max(frame.time),
            FRAME.as_secs_f32(),
        );
        scripts.behaviours.compose(world, &frame, &self.assets, &input);
        let sounds = world.transient.sounds.handles.starting().cloned().collect();
        world.sound(&frame, None, FRAME.as_secs_f32(), false);

        let mut app = ScreenContext {
            frame: Some(frame),
            settings,
            controls: &self.controls,
            mods: &self.mods,
            servers: None,
            saves: None,
            connection: None,
            is_at_title: false,
            assets: &self.assets,
            canvas,
            world,
            time: frame.sim.world().time(),
            frame_rate: 60.0,
            requests: &mut Vec::new(),
        };
        for (_, event) in &unheard.events {
            if let Event::Emitted { name, data, .. } = event {
                scripts.screens.emit(&mut app, name, data);
            }
        }
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size.map(|side| side as f32).into()));
        gui.context.begin_pass(egui::RawInput { screen_rect, ..Default::default() });
        app.canvas.begin();
        scripts.screens.draw(&mut app);
        let texts = canvas.texts();
        canvas.end();
        (self.overlay)(&gui.context);
        gui.end_pass();
        let (pose, diagnostics) =
            (world.transient.camera.pose, [scripts.take_diagnostics(), world.meshes.warnings.take()].concat());
        Ok(Drawing {
            camera: (pose.position, pose.angles, pose.fov),
            texts,
            sounds,
            printed: scripts.take_printed(),
            diagnostics,
        })
    }

    /// The frame that [`Self::draw`] last ran for this player.
    pub fn show(&mut self, player: ActorId, renderer: &mut Renderer) -> Result<(), RenderError> {
        let View { world, gui, .. } = self.views.get_mut(&player).ok_or(RenderError::NoFrame)?;
        renderer.draw(&world.scene, |overlay| gui.paint(overlay)).map(drop)
    }

    /// Of the frame that [`Self::draw`] last ran for this player, with what went wrong in drawing it.
    pub fn picture(&mut self, player: ActorId) -> Result<(Image, Vec<Diagnostic>), RenderError> {
        let View { world, gui, .. } = self.views.get_mut(&player).ok_or(RenderError::NoFrame)?;
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::offscreen_for(&self.assets, self.size, RenderSettings::default())?),
        };
        renderer.clear_decals();
        world.transient.decals.iter().for_each(|decal| renderer.add_decal(*decal));
        renderer.draw(&world.scene, |overlay| gui.paint(overlay))?;
        Ok((renderer.read_pixels()?, renderer.take_diagnostics()))
    }
}
