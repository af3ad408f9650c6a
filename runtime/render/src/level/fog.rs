//! A map's fog volumes.

use brushfire_formats::Aabb;
use brushfire_formats::bsp::{self, Bsp};
use glam::{Vec3, Vec4};

use crate::assets::Loader;

pub struct FogVolume {
    pub bounds: Aabb,
    pub color: Vec3,
    /// One over the distance at which it is opaque.
    pub density: f32,
    /// Gives a point's depth below the side through which the fog is seen.
    pub depth: Vec4,
}

impl FogVolume {
    pub fn new(loader: &mut Loader, bsp: &Bsp, fog: &bsp::Fog) -> Self {
        let plane = |side: usize| bsp.planes[bsp.brush_sides[side].plane];
        let mut bounds = Aabb { mins: Vec3::MIN, maxs: Vec3::MAX };
        for plane in fog.brush.into_iter().flat_map(|brush| bsp.brushes[brush].sides.clone()).map(plane) {
            bounds.maxs = Vec3::select(plane.normal.cmpeq(Vec3::ONE), Vec3::splat(plane.distance), bounds.maxs);
            bounds.mins = Vec3::select(plane.normal.cmpeq(Vec3::NEG_ONE), Vec3::splat(-plane.distance), bounds.mins);
        }
        let parameters = loader.script(&fog.shader).and_then(|shader| shader.fog);
        Self {
            bounds,
            color: parameters.map_or(Vec3::ZERO, |fog| fog.color),
            density: parameters.map_or(0.0, |fog| fog.opaque_distance.recip()),
            depth: fog.visible_side.map(plane).map_or(Vec4::W, |side| (-side.normal).extend(side.distance)),
        }
    }
}
