//! The native components that dress a world without a map.

use std::sync::Arc;

use brushfire_content::{Kind, Value};
use glam::{Vec3, Vec4};

use super::{POSITIVE, TEXTURE, UNSET, between, number, text, vector, whole};

choices! { Material { Solid = "solid" / 0, Transparent = "transparent" / 1, } }

native! {
    /// Draws a sky behind everything.
    Sky = "SkyRenderComponent" {
        /// An image for a dome, or a shader with `skyParms`
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// The start of the names of a box's six images: `env/dusk` for `env/dusk_up.jpg` and the rest
        faces: Option<Arc<str>> = ("Box", Kind::Text, UNSET),
        /// Accepted and unused: nothing is behind a sky
        material: Material = ("Material.type", Material::kind(), text("solid")),
    }

    /// Solid ground from a heightfield, centred on the actor.
    Terrain = "TerrainComponent" {
        /// An image whose brightness is the height; a 16-bit PNG gives the smoothest. Without one, the ground is noise
        heightmap: Option<Arc<str>> = ("Heightmap", TEXTURE, UNSET),
        /// Picks the noise
        seed: u32 = ("Seed", whole(0.0, u32::MAX as f64), number(1.0)),
        /// Cells along each side of the noise
        cells: u32 = ("Cells", whole(2.0, 1024.0), number(128.0)),
        /// The width of a cell
        cell_size: f32 = ("CellSize", between(1.0, 4096.0), number(64.0)),
        /// From the lowest point, at the actor, to the highest
        height: f32 = ("Height", between(0.0, 65536.0), number(512.0)),
        /// How wide the broadest hills of the noise are
        hill_size: f32 = ("HillSize", between(1.0, 1e6), number(2048.0)),
        /// Laid over the ground
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// The width that one repeat of the texture covers
        texture_size: f32 = ("TextureSize", between(1.0, 1e6), number(256.0)),
    }

    /// Water to swim in, with a moving surface at the actor's height.
    Water = "WaterComponent" {
        /// Its extent about the actor in x and y, and its depth in z
        size: Vec3 = ("Size", Kind::Vector, vector(8192.0, 8192.0, 1024.0)),
        /// Laid over the surface
        texture: Option<Arc<str>> = ("Texture", TEXTURE, UNSET).alias("Texture.file"),
        /// Its tint, and in alpha how much it hides
        color: Vec4 = ("Color", Kind::Color, Value::Color(Vec4::new(0.15, 0.35, 0.45, 0.75))),
        /// From the mean level to a crest
        wave_height: f32 = ("WaveHeight", POSITIVE, number(4.0)),
    }

    /// Fades everything with its distance from the camera.
    Fog = "FogComponent" {
        /// What things fade to
        color: Vec4 = ("Color", Kind::Color, Value::Color(Vec4::new(0.6, 0.65, 0.7, 1.0))),
        /// Where it begins
        start: f32 = ("Start", POSITIVE, number(512.0)),
        /// Where nothing shows through
        end: f32 = ("End", POSITIVE, number(4096.0)),
    }
}
