//! The editor's buttons and its keys.

use brushfire_content::History;
use brushfire_view::theme::{ACCENT, ALARM, FAINT, TEXT};
use egui::{Button, Context, DragValue, Key, Label, Modifiers, Ui};
use glam::Vec3;

use super::edits::LevelEdit;
use super::gizmo::{Snapping, Tool};
use crate::style::code;

pub enum EditorRequest {
    Edit(LevelEdit),
    Undo,
    Redo,
}

const TOOLS: [(Tool, &str, Key); 3] =
    [(Tool::Move, "Move", Key::W), (Tool::Turn, "Turn", Key::E), (Tool::Scale, "Scale", Key::R)];
/// How far from its original a copy is put, before it is rounded up to the grid.
const COPY_OFFSET: f32 = 32.0;
const HINT: &str = "Click selects, Shift adds. Hold the right button to fly.";

/// Each with its name, its key, and the fewest selected actors that it is for.
fn actions(snapping: Snapping) -> [(LevelEdit, &'static str, Modifiers, Key, usize); 3] {
    let offset = (COPY_OFFSET / snapping.units).ceil() * snapping.units;
    [
        (LevelEdit::Duplicate(Vec3::new(offset, offset, 0.0)), "Duplicate", Modifiers::COMMAND, Key::D, 1),
        (LevelEdit::Delete, "Delete", Modifiers::NONE, Key::Delete, 1),
        (LevelEdit::Link, "Link", Modifiers::NONE, Key::L, 2),
    ]
}

pub fn keys(gui: &Context, tool: &mut Tool, snapping: &mut Snapping) -> Option<EditorRequest> {
    let pressed = |modifiers, key| gui.input_mut(|input| input.consume_key(modifiers, key));
    TOOLS.iter().filter(|it| pressed(Modifiers::NONE, it.2)).for_each(|it| *tool = it.0);
    snapping.is_on ^= pressed(Modifiers::NONE, Key::G);
    actions(*snapping).into_iter().find(|it| pressed(it.2, it.3)).map(|it| EditorRequest::Edit(it.0))
}

pub struct Toolbar<'a> {
    pub tool: &'a mut Tool,
    pub snapping: &'a mut Snapping,
    pub selected: usize,
    pub history: &'a History,
    /// How the last edit went.
    pub outcome: Option<&'a Result<String, String>>,
}

impl Toolbar<'_> {
    pub fn show(self, ui: &mut Ui) -> Option<EditorRequest> {
        let (Self { tool, snapping, selected, history, outcome }, mut asked) = (self, None);
        ui.horizontal(|ui| {
            for (it, name, key) in TOOLS {
                ui.selectable_value(tool, it, code(name, TEXT)).on_hover_text(key.name());
            }
            let steps = [
                ("Undo", "Ctrl+Z", history.can_undo(), EditorRequest::Undo),
                ("Redo", "Ctrl+Y", history.can_redo(), EditorRequest::Redo),
            ];
            for (name, keys, can, request) in steps {
                if ui.add_enabled(can, Button::new(code(name, TEXT))).on_hover_text(keys).clicked() {
                    asked = Some(request);
                }
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut snapping.is_on, code("Snap", TEXT)).on_hover_text("G");
            ui.add(DragValue::new(&mut snapping.units).range(1..=256).fixed_decimals(0)).on_hover_text("Units");
            ui.add(DragValue::new(&mut snapping.degrees).range(1..=90).fixed_decimals(0).suffix("°"));
            ui.add(DragValue::new(&mut snapping.scale).range(0.01..=1.0).speed(0.01).prefix("×"));
        });
        ui.horizontal(|ui| {
            for (edit, name, modifiers, key, fewest) in actions(*snapping) {
                let keys = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, key));
                if ui.add_enabled(selected >= fewest, Button::new(code(name, TEXT))).on_hover_text(keys).clicked() {
                    asked = Some(EditorRequest::Edit(edit));
                }
            }
        });
        // Always as tall, so that the palette under it keeps still.
        ui.allocate_ui(egui::vec2(ui.available_width(), 60.0), |ui| {
            ui.set_min_height(60.0);
            ui.add(Label::new(match outcome {
                Some(Ok(done)) => code(done, ACCENT),
                Some(Err(problem)) => code(problem, ALARM),
                None => code(HINT, FAINT),
            }));
        });
        asked
    }
}
