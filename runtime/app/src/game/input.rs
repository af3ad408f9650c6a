//! Who gets a key: the application's own question, the tools, the screens from the top down, then the controls.

use std::time::Duration;

use glam::Vec2;

use super::Game;
use crate::controls::{Controls, FREE_CAMERA, FULLSCREEN, THIRD_PERSON, TOOL_ACTIONS};
use crate::screens::Input;
use crate::tools::instruction::NetInstruction;
use crate::tools::{Instruction, Overlay, Subject};
use crate::view::Viewpoint;

const SHORT_LAG: Duration = Duration::from_millis(80);
const LONG_LAG: Duration = Duration::from_millis(500);

impl Game {
    /// Whether the mouse is a pointer now, rather than steering.
    pub fn wants_pointer(&self) -> bool {
        self.pointer_freed
            || self.tools.is_open()
            || self.session.is_none()
            || self.awaited().is_some()
            || self.questions.showing().is_some()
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
        if self.questions.showing().is_some() {
            if let Input::Press { key, text, repeated: false } = input {
                self.answer_with(key, text);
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

    /// Says whether the tools took the input, which they do with all of it while a panel is open.
    fn tool_input(&mut self, input: Input) -> bool {
        let (is_typing, is_in_menu) = (self.tools.is_open(), self.screens.is_modal());
        let Input::Press { key, text, repeated } = input else { return is_typing };
        let is_text = key != "Backquote" && text.is_some_and(|text| !text.contains(char::is_control))
            || ["Home", "End", "Insert"].contains(&key);
        // The tools' actions are listed last, so a mod that wants one of their keys gets it.
        let action = self.controls.actions_of(key).next().filter(|name| TOOL_ACTIONS.iter().any(|it| it.0 == *name));
        let action = action.and_then(|action| action.strip_prefix("tool_"));
        // A menu may be waiting for a key to bind, so only the console opens over one.
        let action = action.filter(|action| is_typing || !is_in_menu || *action == "console");
        let action = action.filter(|_| !(is_text && (is_typing || is_in_menu)));
        let (lens, tools) = (self.lens(), &mut self.tools);
        let Some(session) = &mut self.session else { return false };
        match action {
            Some("step") if session.remote.is_none() => session.clock.step(1),
            _ if repeated => {}
            Some("console") => tools.toggle_console(),
            Some("inspector") if is_typing && tools.inspector.subject.is_some() => tools.closing = true,
            // At once, so that the very next key is the inspector's.
            Some("inspector") => Subject::named("", &session.sim.world(), session.player, &lens)
                .into_iter()
                .for_each(|it| tools.inspect(it)),
            Some("stats") => tools.toggle(Overlay::Stats),
            Some("ai") => {
                let changed: &[_] = match [Overlay::States, Overlay::Navigation].map(|overlay| tools.shows(overlay)) {
                    [false, false] => &[Overlay::States],
                    [true, true] => &[Overlay::States, Overlay::Navigation],
                    _ => &[Overlay::Navigation],
                };
                tools.queue.extend(changed.iter().copied().map(Instruction::Show));
            }
            Some("net") => tools.toggle(Overlay::Net),
            Some("short_lag") => tools.queue.push_back(Instruction::Net(NetInstruction::ToggleLag(SHORT_LAG))),
            Some("long_lag") => tools.queue.push_back(Instruction::Net(NetInstruction::ToggleLag(LONG_LAG))),
            Some(action) => tools.queue.extend(action.parse()),
            None => tools.closing |= is_typing && key == "Escape",
        }
        is_typing || action.is_some()
    }

    fn press(&mut self, key: &str) {
        if key == "Escape" || self.pointer_freed && key == "Mouse1" {
            self.pointer_freed = !self.pointer_freed;
            return;
        }
        for action in self.controls.actions_of(key).map(String::from).collect::<Vec<_>>() {
            match (&*action, self.viewpoint) {
                (FULLSCREEN, _) => self.toggle_fullscreen(),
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
