//! A `.map` file as it is written: entities, with their brushes and patches.

mod parse;
mod projection;

use brushfire_formats::entities::Entity;
use brushfire_formats::patch::Grid;
use glam::DVec3;

pub use self::parse::parse;
pub use self::projection::Projection;

#[derive(Debug, Default)]
pub struct SourceEntity {
    pub keys: Entity,
    pub key_lines: Vec<u32>,
    pub brushes: Vec<SourceBrush>,
    pub patches: Vec<SourcePatch>,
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
