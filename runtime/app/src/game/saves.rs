//! Saving and loading for the player, and the pictures that go with saves.

use std::path::{Path, PathBuf};

use brushfire_content::{Diagnostic, write_atomically};
use brushfire_formats::image::Image;
use brushfire_view::{SaveList, picture_path};

use super::Game;

const PICTURE_SIZE: [u32; 2] = [400, 300];

pub struct Saves {
    pub list: SaveList,
    /// Those whose pictures are still to be taken.
    pub unpictured: Vec<PathBuf>,
}

impl Game {
    pub(super) fn save(&mut self, path: PathBuf) -> Result<String, Diagnostic> {
        self.local().ok_or_else(on_a_server)?.save(&path)?;
        let done = format!("Saved {}.", self.describe_save(&path));
        self.saves.unpictured.push(path);
        Ok(done)
    }

    /// Returns what to tell the player.
    pub(super) fn load(&mut self, path: &Path, needs_its_mods: bool) -> Result<String, Diagnostic> {
        let remarks = self.local().ok_or_else(on_a_server)?.load(path, needs_its_mods)?;
        Ok(self.describe_load(path, remarks))
    }

    pub(super) fn describe_load(&self, path: &Path, remarks: Vec<String>) -> String {
        [vec![format!("Loaded {}.", self.describe_save(path))], remarks].concat().join(" ")
    }

    /// A modder wants to know where it is, and a player only what it is called.
    fn describe_save(&self, path: &Path) -> String {
        let name = path.file_stem().filter(|_| !self.view.controls.has_tools());
        name.map_or_else(|| path.display().to_string(), |name| name.display().to_string())
    }

    /// Call once the frame's scene is made. A save is whole without its picture, so a failure here is passed over.
    pub(super) fn picture_saves(&mut self) {
        if self.saves.unpictured.is_empty() {
            return;
        }
        let (paths, [width, height]) = (std::mem::take(&mut self.saves.unpictured), PICTURE_SIZE);
        let [across, down] = self.view.size().map(|side| side.max(1));
        let drawn_width = (height * across / down).clamp(width, 4 * width);
        let drawn = self.view.renderer.borrow_mut().draw_aside(&self.view.world.scene, [drawn_width, height]);
        let Ok(drawn) = drawn else { return };
        std::thread::spawn(move || {
            let middle = |x, y| {
                let [red, green, blue, _] = drawn.pixel(x + (drawn_width - width) / 2, y);
                [red, green, blue, u8::MAX]
            };
            let png = Image::from_fn(width, height, middle).to_png();
            paths.iter().for_each(|path| drop(write_atomically(&picture_path(path), &png)));
        });
    }
}

fn on_a_server() -> Diagnostic {
    Diagnostic::error("the save", "a match on a server cannot be saved or loaded")
}
