//! How a surface takes light beyond its colour: its bumps, its shine and its crevices.

use std::sync::Arc;

use glam::Vec2;

use crate::gpu::Texture;

pub struct Finish {
    /// With what its red and green are multiplied by to point along the image's x and y.
    pub normal: Option<(FinishMap, Vec2)>,
    pub reflectance: Reflectance,
    /// With its strength.
    pub occlusion: Option<(FinishMap, f32)>,
}

pub enum Reflectance {
    /// glTF's. The map's blue multiplies `metallic`, and its green `roughness`.
    Metallic { map: Option<FinishMap>, metallic: f32, roughness: f32 },
    /// ioquake3's. The map has the colour of the highlights, and their gloss in alpha.
    Specular(Option<FinishMap>),
}

pub struct FinishMap {
    pub texture: Arc<Texture>,
    pub clamp: bool,
    /// It is laid on by the vertices' second coordinates.
    pub is_second: bool,
}

impl FinishMap {
    pub fn of(texture: Arc<Texture>) -> Self {
        Self { texture, clamp: false, is_second: false }
    }
}

impl Finish {
    /// The normal, reflectance and occlusion maps.
    pub fn maps(&self) -> [Option<&FinishMap>; 3] {
        let (Reflectance::Metallic { map, .. } | Reflectance::Specular(map)) = &self.reflectance;
        [self.normal.as_ref().map(|it| &it.0), map.as_ref(), self.occlusion.as_ref().map(|it| &it.0)]
    }
}
