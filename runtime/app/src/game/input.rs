//! Who gets a key: the application's own question, the tools, the screens from the top down, then the controls.

use glam::Vec2;

use super::Game;
use crate::controls::{Controls, FREE_CAMERA, FULLSCREEN, THIRD_PERSON};
use crate::screens::Input;
use crate::view::Viewpoint;

impl Game {
    /// Whether the mouse is a pointer now, rather than steering.
    pub fn wants_pointer(&self) -> bool {
        self.pointer_freed
            || self.tools.is_open()
            || self.session.is_none()
            || self.awaited().is_some()
            || self.question().is_some()
            || self.screens.is_modal()
    }

    /// The mouse moved by this many counts.
    pub fn look(&mut self, counts: Vec2) {
        let turn = Controls::turn_of(counts, &self.settings);
        match self.viewpoint {
            Viewpoint::Free { .. } => self.viewpoint.fly(&Default::default(), turn, 0.0),
            _ => self.controls.turn(turn * self.view.zoom().min(1.0)),
        }
    }

    /// The pointer is at this pixel.
    pub fn point(&mut self, x: f32, y: f32) {
        // The system also reports a pointer that has only been let go, which must not move a menu's selection.
        let pointer = egui::vec2(x, y);
        if std::mem::replace(&mut self.canvas.pointer_pixels, pointer) != pointer && self.wants_pointer() {
            self.input(Input::Move);
        }
    }

    pub fn input(&mut self, input: Input) {
        if let Input::Release { key } = input {
            self.controls.release(key);
        }
        if self.question().is_some() {
            // Not Enter, which may be the very key that led to the question.
            if let Input::Press { key, text, repeated: false } = input {
                match (key, text) {
                    (_, Some("y" | "Y")) | ("Y", _) => self.answer(true),
                    ("Escape" | "N", _) => self.answer(false),
                    _ => {}
                }
            }
            return;
        }
        if self.awaited().is_some() {
            if let Input::Press { key: "Escape", .. } = input {
                self.leave_server();
            }
            return;
        }
        if self.tool_input(input) {
            return;
        }
        let consumed = self.session.is_some()
            && !self.is_loading()
            && self.with_screens(|screens, desk| screens.input(desk, input));
        match input {
            Input::Press { key, repeated: false, .. } if !consumed => self.press(key),
            _ => {}
        }
    }

    fn press(&mut self, key: &str) {
        if key == "Escape" || self.pointer_freed && key == "Mouse1" {
            self.pointer_freed = !self.pointer_freed;
            return;
        }
        for action in self.controls.actions_of(key) {
            match (action, self.viewpoint) {
                (FULLSCREEN, _) => self.settings.fullscreen = !self.settings.fullscreen,
                (THIRD_PERSON, Viewpoint::ThirdPerson) | (FREE_CAMERA, Viewpoint::Free { .. }) => {
                    self.viewpoint = Viewpoint::FirstPerson
                }
                (THIRD_PERSON, _) => self.viewpoint = Viewpoint::ThirdPerson,
                (FREE_CAMERA, _) => self.viewpoint = Viewpoint::free_at(&self.view.scene.camera),
                _ => {}
            }
        }
        self.controls.press(key);
    }
}
