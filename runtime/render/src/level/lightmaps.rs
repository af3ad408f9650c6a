//! A map's lightmaps, in one atlas.

use std::sync::Arc;

use brushfire_formats::bsp::{Bsp, LIGHTMAP_SIZE, Surface, SurfaceKind};
use brushfire_formats::image::Image;
use glam::{UVec2, Vec2};

use crate::assets::Loader;
use crate::gpu::{Mipmaps, Texture};

/// Maps store a quarter of their light, to leave room above white.
const OVERBRIGHT: u32 = 4;
/// The atlas's longest side. Pages that do not fit are lit by their vertices.
const LARGEST_ATLAS: u32 = 8192;

/// A colour that overflows is scaled down as a whole, so that it keeps its hue.
pub fn brighten([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let brightest = u32::from(red.max(green).max(blue));
    let scale = |part: u8| match brightest * OVERBRIGHT {
        0..=255 => (u32::from(part) * OVERBRIGHT) as u8,
        _ => (u32::from(part) * 255 / brightest) as u8,
    };
    [scale(red), scale(green), scale(blue), alpha]
}

pub struct Lightmaps {
    pub atlas: Arc<Texture>,
    /// Each page's corner and size in the atlas.
    places: Vec<[Vec2; 2]>,
}

impl Lightmaps {
    pub fn load(loader: &mut Loader, bsp: &Bsp, map_name: &str) -> Self {
        let side = LIGHTMAP_SIZE as u32;
        let mut pages: Vec<_> = bsp.lightmaps.iter().map(|page| Image::from_rgb(side, side, page)).collect();
        let wanted = bsp.surfaces.iter().filter_map(|surface| usize::try_from(surface.lightmap).ok()).max();
        let stem = std::path::Path::new(map_name).file_stem().unwrap_or_default().to_string_lossy();
        let beside = (pages.len()..wanted.map_or(0, |last| last + 1))
            .map_while(|page| loader.find_image(&format!("maps/{stem}/lm_{page:04}.tga")));
        let beside: Vec<_> = beside.collect();
        pages.extend(loader.decode(&beside.iter().map(String::as_str).collect::<Vec<_>>(), |_, image| image));

        let size = |page: &Image| UVec2::new(page.width, page.height);
        let cell = pages.iter().map(size).fold(UVec2::ONE, UVec2::max);
        let most = UVec2::splat(LARGEST_ATLAS.min(loader.gpu.device.limits().max_texture_dimension_2d)) / cell;
        pages.truncate(most.element_product() as usize);
        let columns = (pages.len() as u32).isqrt().next_power_of_two().min(most.x).max(1);
        let rows = (pages.len() as u32).div_ceil(columns).max(1);
        let UVec2 { x: width, y: height } = cell * UVec2::new(columns, rows);
        let (mut pixels, mut places) = (vec![[0; 4]; (width * height) as usize], Vec::new());
        for (index, page) in (0..).zip(&pages) {
            let corner = UVec2::new(index % columns, index / columns) * cell;
            for (y, row) in (corner.y..).zip(page.pixels().chunks(page.width as usize)) {
                let place = &mut pixels[(y * width + corner.x) as usize..];
                place.iter_mut().zip(row).for_each(|(texel, &stored)| *texel = brighten(stored));
            }
            places.push([corner, size(page)].map(|it| it.as_vec2() / Vec2::new(width as f32, height as f32)));
        }
        let atlas = Mipmaps::none(Image { width, height, rgba: pixels.into_flattened() });
        Self { atlas: Arc::new(Texture::new(loader.gpu, &atlas)), places }
    }

    fn page(&self, surface: &Surface) -> Option<&[Vec2; 2]> {
        self.places.get(usize::try_from(surface.lightmap).ok()?).filter(|_| surface.kind != SurfaceKind::Flare)
    }

    pub fn lights(&self, surface: &Surface) -> bool {
        self.page(surface).is_some()
    }

    /// From a page's coordinates to the atlas's.
    pub fn place(&self, surface: &Surface, uv: Vec2) -> Vec2 {
        self.page(surface).map_or(uv, |&[corner, size]| corner + uv * size)
    }
}
