//! Runs the screens with no window and no GPU, for a mod's tests to read what they say.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Home, Library};
use brushfire_render::{Camera, Image};
use brushfire_session::MatchFrame;
use brushfire_session::testing::Drawing;
use brushfire_sim::{Data, LiveActor, rotation};
use glam::Vec3;

use super::{Canvas, LoadedScreens, ScreenContext, Screens};
use crate::gui::Gui;
use crate::{Controls, Mods, Settings};

const WINDOW: egui::Vec2 = egui::vec2(1280.0, 720.0);

pub struct HeadlessScreens {
    screens: Screens,
    gui: Gui,
    canvas: Canvas,
    settings: Settings,
    controls: Controls,
    mods: Mods,
}

impl HeadlessScreens {
    /// The settings and the keys are the defaults, whatever the player has chosen.
    pub fn new(library: Arc<Library>, home: Home) -> Result<Self, Diagnostic> {
        let screens = LoadedScreens::load(library.clone()).start()?;
        let (gui, settings, mut controls) = (Gui::default(), Settings::default(), Controls::default());
        controls.rebind(library.mods.iter().flat_map(|it| &it.actions), &settings);
        let canvas = Canvas::new(gui.context.clone());
        Ok(Self { screens, gui, canvas, settings, controls, mods: Mods::new(home, library) })
    }

    pub fn draw(&mut self, frame: MatchFrame, events: &[(Arc<str>, Data)]) -> Drawing {
        let (world, library) = (frame.sim.world(), &frame.sim.catalog().library);
        let (camera, time) = (frame.player.and_then(|id| world.get(id)).map(view_of).unwrap_or_default(), world.time());
        let mut app = ScreenContext {
            frame: Some(frame),
            settings: &mut self.settings,
            controls: &self.controls,
            mods: &self.mods,
            connection: None,
            // Nobody looks at the pixels.
            pictures: &mut |name| library.files.find_image(name).map(|_| Image::from_fn(1, 1, |_, _| [255; 4])),
            canvas: &mut self.canvas,
            camera,
            first_person: true,
            time,
            frame_rate: 60.0,
            requests: &mut Vec::new(),
        };
        events.iter().for_each(|(name, data)| self.screens.emit(&mut app, name, data));
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, WINDOW));
        self.gui.context.begin_pass(egui::RawInput { screen_rect, ..Default::default() });
        app.canvas.begin();
        self.screens.draw(&mut app);
        let texts = self.canvas.texts();
        self.canvas.end();
        self.gui.end_pass();
        Drawing { texts, printed: self.screens.take_printed(), diagnostics: self.screens.take_errors() }
    }
}

fn view_of(live: &LiveActor) -> Camera {
    let position = live.actor.position + Vec3::Z * live.eye_height();
    Camera { position, rotation: rotation(live.actor.angles), fov: Camera::widen(90.0, WINDOW.x / WINDOW.y) }
}
