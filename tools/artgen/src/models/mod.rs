//! Models, with their skins and icons.

mod glb;
mod icon;
mod items;
mod md3;
mod mesh;
mod monsters;
mod objectives;
mod paint;
mod player;
mod poses;
mod rifle;
mod rigid;
mod robot;
mod weapons;

use self::md3::Frame;
use self::mesh::Mesh;
use crate::output::Output;

/// The shader of whatever is painted from the palette.
const PAINTED: &str = "models/brushfire/default";

pub fn make(output: &mut Output) {
    paint::make(output);
    weapons::make(output);
    items::make(output);
    player::make(output);
    rifle::make(output);
    robot::make(output);
    monsters::make(output);
    objectives::make(output);
}

impl Output {
    /// `path` is under `models/`, without the extension.
    fn model(&mut self, path: &str, frames: &[Frame]) {
        self.asset(&format!("models/{path}.md3"), md3::encode(frames));
    }

    fn still(&mut self, path: &str, surfaces: Vec<(&'static str, Mesh)>) {
        self.model(path, &[Frame { surfaces, tags: Vec::new() }]);
    }

    fn icon(&mut self, name: &str, mesh: &Mesh) {
        self.asset(&format!("icons/{name}.png"), icon::render_icon(mesh));
    }
}
