//! A `.map` file as it is written: entities, with their brushes and patches.

mod layers;
mod parse;
mod projection;

use brushfire_formats::entities::Entity;
use brushfire_formats::patch::Grid;
use glam::DVec3;

pub use self::layers::drop_omitted_layers;
pub use self::parse::parse;
pub use self::projection::Projection;

#[derive(Debug, Default)]
pub struct SourceEntity {
    pub keys: Entity,
    pub key_lines: Vec<u32>,
    pub spans: brushfire_content::EntitySpans,
    pub brushes: Vec<SourceBrush>,
    pub patches: Vec<SourcePatch>,
    /// Of the text of its brushes and patches.
    pub shapes_digest: u64,
}

impl SourceEntity {
    /// That of the key, or else its own.
    pub fn line_of(&self, key: &str) -> u32 {
        self.keys.pairs.iter().rposition(|(name, _)| name == key).map_or(self.keys.line, |place| self.key_lines[place])
    }
}

#[derive(Debug)]
pub struct SourceBrush {
    pub line: u32,
    pub faces: Vec<SourceFace>,
}

#[derive(Debug)]
pub struct SourceFace {
    pub line: u32,
    /// On the face's plane, clockwise as seen from outside.
    pub points: [DVec3; 3],
    /// A shader's name, from `textures/` on.
    pub texture: String,
    pub projection: Projection,
    pub detail: bool,
}

#[derive(Debug)]
pub struct SourcePatch {
    pub line: u32,
    pub texture: String,
    pub controls: Grid,
}
