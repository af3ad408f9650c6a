//! What the inspector and the world editor have saved.

use std::path::Path;

use brushfire_content::{History, Library, Revision};
use egui::{Context, Key, Modifiers};

use crate::Instruction;

#[derive(Default)]
pub struct Edits {
    pub(crate) history: History,
    /// How the last one went.
    pub outcome: Option<Result<String, String>>,
}

impl Edits {
    /// Takes in a description of an edit, and its revision. Returns what to tell the user, as do the others.
    pub fn record(
        &mut self,
        library: &Library,
        saved: Result<(String, Revision), String>,
        gesture: Option<u64>,
    ) -> Result<String, String> {
        let outcome = saved.map(|(description, revision)| {
            let told = match revision.file() {
                Some(file) => format!("{description}: saved in {}", short_path(file, library)),
                None => format!("{description}: nothing changed"),
            };
            self.history.record(description, revision, gesture);
            told
        });
        self.outcome.insert(outcome).clone()
    }

    pub fn undo(&mut self) -> Result<String, String> {
        self.outcome.insert(self.history.undo().map(|step| format!("Undone: {step}"))).clone()
    }

    pub fn redo(&mut self) -> Result<String, String> {
        self.outcome.insert(self.history.redo().map(|step| format!("Redone: {step}"))).clone()
    }
}

/// Call before any field is shown, or that would take these keys for its own text.
pub(crate) fn keys(gui: &Context) -> Option<Instruction> {
    let keys = [
        (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, Instruction::Redo),
        (Modifiers::COMMAND, Key::Y, Instruction::Redo),
        (Modifiers::COMMAND, Key::Z, Instruction::Undo),
    ];
    keys.into_iter().find(|it| gui.input_mut(|input| input.consume_key(it.0, it.1))).map(|it| it.2)
}

/// As `mod/maps/file.xml`, without the folders above its mod.
fn short_path(file: &Path, library: &Library) -> String {
    let within =
        library.mods.iter().rev().find_map(|it| Some(Path::new(&it.id).join(file.strip_prefix(it.folder()?).ok()?)));
    within.as_deref().unwrap_or(file).display().to_string()
}
