//! What a console or a tool does to a match between two ticks.

use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub enum Intervention {
    /// Lua, or a mod's command.
    Line(String),
    Spawn {
        definition: String,
        position: Vec3,
        angles: Vec3,
    },
    /// Builds the navigation graph, if no script has needed it yet.
    Navigation,
}
