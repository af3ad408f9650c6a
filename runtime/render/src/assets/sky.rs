//! Skies: a mesh around the eye, on which a box's image and the cloud layers over it are one pass.

use std::ops::Range;
use std::sync::Arc;

use brushfire_formats::shader::{Cull, RgbGen, SKY_SIDES, Shader, Stage, TcGen, Texture};
use glam::{Vec2, Vec3};

use super::Loader;
use crate::geometry::{Triangles, Vertex};
use crate::gpu::Mesh;
use crate::material::{Material, PassRole, implicit};
use crate::{MaterialId, Sky, shapes};

/// Along each edge of a side.
const CELLS: u32 = 8;
/// Clouds lie on a sphere whose middle is this far below the eye.
const PLANET_RADIUS: f32 = 4096.0;

pub struct SkyMesh {
    pub mesh: Mesh,
    pub parts: Vec<SkyPart>,
}

pub struct SkyPart {
    pub material: Arc<Material>,
    pub indices: Range<u32>,
    /// The texels across its first image, if that is the side of a box.
    pub side_size: Option<u32>,
}

impl SkyMesh {
    pub fn load(loader: &mut Loader, sky: Sky) -> Self {
        let (Sky::Dome(MaterialId(name, _)) | Sky::Box(MaterialId(name, _))) = sky;
        let name = loader.name(name);
        match (loader.script(&name), sky) {
            (Some(shader), _) if shader.sky.is_some() => Self::of_shader(loader, &shader),
            (script, Sky::Dome(_)) => {
                let image = |loader: &mut Loader| vec![implicit::stage(loader.image(&name), RgbGen::Identity)];
                let stages = script.map_or_else(|| image(loader), |shader| shader.stages);
                let mesh = Mesh::new(loader.gpu, &shapes::dome());
                let material = loader.material(&over(black(), &stages), PassRole::Sky, &[]);
                let part = SkyPart { material: Arc::new(material), indices: 0..mesh.index_count, side_size: None };
                Self { parts: vec![part], mesh }
            }
            (_, Sky::Box(_)) => {
                let sides = SKY_SIDES.map(|(side, ..)| match loader.find_image(&format!("{name}_{side}")) {
                    Some(path) => Some(Texture::image(path)),
                    None => Some(loader.image(&name)),
                });
                Self::of_sides(loader, sides, &[], 1.0)
            }
        }
    }

    pub fn of_shader(loader: &mut Loader, shader: &Shader) -> Self {
        let far_box = shader.sky.as_ref().and_then(|sky| sky.far_box.as_ref());
        let sides = SKY_SIDES.map(|(side, ..)| {
            let start = far_box?;
            // Half-Life's have no `_` before the side.
            loader
                .find_image(&format!("{start}_{side}"))
                .or_else(|| loader.find_image(&format!("{start}{side}")))
                .map(Texture::image)
        });
        Self::of_sides(loader, sides, &shader.stages, shader.sky.as_ref().map_or(1.0, |sky| sky.cloud_height))
    }

    fn of_sides(loader: &mut Loader, images: [Option<Texture>; 6], clouds: &[Stage], cloud_height: f32) -> Self {
        let (mut triangles, mut parts) = (Triangles::default(), Vec::<(Shader, Range<u32>)>::new());
        for ((_, middle, right, up), image) in SKY_SIDES.into_iter().zip(images) {
            let first = triangles.indices.len() as u32;
            triangles.grid(CELLS, CELLS, |uv| {
                let direction = middle + right * (uv.x * 2.0 - 1.0) - up * (uv.y * 2.0 - 1.0);
                Vertex { lightmap_uv: uv, ..Vertex::new(direction, -middle, cloud_uv(direction, cloud_height)) }
            });
            let side =
                |image| Stage { clamp: true, tc_gen: TcGen::Lightmap, ..implicit::stage(image, RgbGen::Identity) };
            let shader = over(image.map_or_else(black, side), if middle == Vec3::NEG_Z { &[] } else { clouds });
            match parts.last_mut() {
                Some((last, indices)) if *last == shader => indices.end = triangles.indices.len() as u32,
                _ => parts.push((shader, first..triangles.indices.len() as u32)),
            }
        }
        let _held = loader.prefetch(parts.iter().map(|(shader, _)| shader));
        let parts = parts.into_iter().map(|(shader, indices)| {
            let material = Arc::new(loader.material(&shader, PassRole::Sky, &[]));
            let is_side = shader.stages[0].tc_gen == TcGen::Lightmap;
            SkyPart { side_size: material.passes[0].first_image_size().filter(|_| is_side), material, indices }
        });
        Self { parts: parts.collect(), mesh: Mesh::new(loader.gpu, &triangles) }
    }
}

fn black() -> Stage {
    implicit::stage(Texture::White, RgbGen::Constant(Vec3::ZERO))
}

fn over(background: Stage, layers: &[Stage]) -> Shader {
    let mut shader = Shader { cull: Cull::DrawBoth, ..implicit::of_stages([&[background], layers].concat()) };
    implicit::drop_lightmap(&mut shader, RgbGen::Identity);
    crate::material::simplify(&mut shader.stages);
    shader
}

fn cloud_uv(direction: Vec3, height: f32) -> Vec2 {
    let direction = direction.normalize();
    let rise = direction.z * PLANET_RADIUS;
    let distance = (rise * rise + height * (2.0 * PLANET_RADIUS + height)).sqrt() - rise;
    let outward = (direction * distance + Vec3::Z * PLANET_RADIUS).normalize();
    Vec2::new(outward.x.acos(), outward.y.acos())
}
