//! Who gets a key: the application's own question, the tools, the screens from the top down, then the controls.

use std::time::Duration;

use brushfire_content::one_line;
use brushfire_devtools::{Instruction, NetInstruction, Overlay, Selection};
use brushfire_session::Session;
use brushfire_view::{Controls, FREE_CAMERA, FULLSCREEN, InputEvent, THIRD_PERSON, TOOL_ACTIONS, Viewpoint, menu_key};
use glam::Vec2;

use super::Game;

/// In characters.
const LONGEST_PASTE: usize = 1_000;
const SHORT_LAG: Duration = Duration::from_millis(80);
const LONG_LAG: Duration = Duration::from_millis(500);

impl Game {
    /// Whether the mouse is a pointer now, rather than steering.
    pub fn wants_pointer(&self) -> bool {
        self.pointer_freed
            || self.tools.is_open()
            || self.session.is_none()
            || self.joining_progress().is_some()
            || self.remote().is_some_and(|it| {
                it.client.progress(std::time::Instant::now()) == Some(brushfire_net::Progress::Stopped)
            })
            || self.questions.showing().is_some()
            || self.view.scripts.screens.is_modal()
    }

    /// The mouse moved by this many counts.
    pub fn look(&mut self, counts: Vec2) {
        self.turn(Controls::turn_of(counts, &self.preferences.settings));
    }

    /// By degrees of yaw and pitch.
    pub(crate) fn turn(&mut self, turn: Vec2) {
        match self.view.viewpoint {
            Viewpoint::Free { .. } => self.view.viewpoint.fly(&Default::default(), turn, 0.0),
            _ => self.view.controls.turn(turn * self.view.world.zoom(self.preferences.settings.fov as f32).min(1.0)),
        }
    }

    /// The pointer is at this pixel.
    pub fn point(&mut self, x: f32, y: f32) {
        // The system also reports a pointer that has only been let go, which must not move a menu's selection.
        let pointer = egui::vec2(x, y);
        if std::mem::replace(&mut self.view.canvas.pointer_pixels, pointer) != pointer && self.wants_pointer() {
            self.input(InputEvent::Move);
        }
    }

    pub fn input(&mut self, input: InputEvent) {
        if let InputEvent::Release { key } = input {
            self.view.controls.release(key);
        }
        if self.questions.showing().is_some() {
            if let InputEvent::Press { key, text, repeated: false } = input
                && let Some(answer) = self.questions.press(key, text, self.clock.time)
            {
                self.answer(answer);
            }
            return;
        }
        if self.joining_progress().is_some() {
            if matches!(input, InputEvent::Press { key, .. } if menu_key(key, true) == "Escape") {
                self.leave_server();
            }
            return;
        }
        if self.tool_input(input) {
            return;
        }
        let has_screens = self.session.is_some() && !self.is_loading();
        let consumed = has_screens && self.with_screens(|screens, app| screens.input(app, input));
        if !consumed && let InputEvent::Press { key, repeated: false, .. } = input {
            self.press(key);
        }
    }

    /// The tools' own fields take their pastes from egui.
    pub fn paste(&mut self, text: &str) {
        if self.view.scripts.screens.is_modal() && !self.tools.is_open() {
            let line = one_line(text.trim(), LONGEST_PASTE);
            self.input(InputEvent::Press { key: "Paste", text: Some(&line), repeated: false });
        }
    }

    /// Says whether the tools took the input, which they do with all of it while a panel is open.
    fn tool_input(&mut self, input: InputEvent) -> bool {
        let (is_typing, is_in_menu) = (self.tools.is_open(), self.view.scripts.screens.is_modal());
        let editor = &mut self.tools.editor;
        match input {
            InputEvent::Press { key: "Mouse2", .. } if editor.is_open => editor.is_flying = true,
            InputEvent::Release { key: "Mouse2" } => editor.is_flying = false,
            _ => {}
        }
        let InputEvent::Press { key, text, repeated } = input else { return is_typing };
        // The console's own key types only Lua's `~`.
        let is_text = text.is_some_and(|text| text == "~" || key != "Backquote" && !text.contains(char::is_control))
            || ["Home", "End", "Insert"].contains(&key);
        // The tools' actions are listed last, so a mod that wants one of their keys gets it.
        let action = self.view.controls.actions_of(key).next();
        let action = TOOL_ACTIONS.iter().find(|it| Some(it.0) == action).and_then(|it| it.0.strip_prefix("tool_"));
        // A menu may be waiting for a key to bind, so only the console opens over one.
        let action = action.filter(|action| is_typing || !is_in_menu || *action == "console");
        let has_field = self.tools.has_typing_panel() || self.view.gui.context.text_edit_focused();
        let action = action.filter(|_| !(is_text && (is_typing && has_field || is_in_menu)));
        if key == "Escape" && !repeated && self.tools.editor.is_open && !self.tools.has_typing_panel() {
            if !has_field && !self.tools.editor.step_back() {
                self.set_editing(false);
            }
            return true;
        }
        if let Some(local) = self.session.as_mut().and_then(Session::local).filter(|_| action == Some("step")) {
            local.clock.step(1);
            return true;
        }
        let (picker, tools) = (self.picker(), &mut self.tools);
        let Some(frame) = self.session.as_ref().and_then(Session::frame) else { return false };
        match action {
            _ if repeated => {}
            Some("console") => tools.toggle_console(),
            Some("inspector") if is_typing && tools.inspector.selection.is_some() => tools.closing = true,
            // At once, so that the very next key is the inspector's.
            Some("inspector") => {
                let selected = tools.editor.active(frame.sim).filter(|_| tools.editor.is_open);
                let name = selected.map(|id| id.to_string()).unwrap_or_default();
                Selection::named(&name, &frame.sim.world(), frame.player, &picker)
                    .into_iter()
                    .for_each(|it| tools.inspect(it));
            }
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
        for action in self.view.controls.actions_of(key).map(String::from).collect::<Vec<_>>() {
            match (&*action, self.view.viewpoint) {
                (FULLSCREEN, _) => self.preferences.toggle_fullscreen(),
                (THIRD_PERSON, Viewpoint::ThirdPerson) | (FREE_CAMERA, Viewpoint::Free { .. }) => {
                    self.view.viewpoint = Viewpoint::FirstPerson
                }
                (THIRD_PERSON, _) => self.view.viewpoint = Viewpoint::ThirdPerson,
                (FREE_CAMERA, _) => self.view.viewpoint = Viewpoint::free_at(&self.view.world.scene.camera),
                _ => {}
            }
        }
        self.view.controls.press(key);
    }
}
