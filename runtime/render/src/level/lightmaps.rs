//! A map's lightmaps, in one atlas.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_formats::bsp::{Bsp, LIGHTMAP_SIZE, Surface, SurfaceKind};
use brushfire_formats::image::Image;
use glam::{UVec2, Vec2, Vec3};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::assets::Loader;
use crate::gpu::{Gpu, Mipmaps, Texture};

/// Maps store a quarter of their light, to leave room above white.
const OVERBRIGHT: u32 = 4;
/// The atlas's longest side. Pages that do not fit are lit by their vertices.
const LARGEST_ATLAS: u32 = 8192;

/// A colour that overflows is scaled down as a whole, so that it keeps its hue.
pub fn brighten(stored: [u8; 4]) -> [u8; 4] {
    brighten_by(OVERBRIGHT, stored)
}

fn brighten_by(factor: u32, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let brightest = u32::from(red.max(green).max(blue));
    let scale = |part: u8| match brightest * factor {
        0..=255 => (u32::from(part) * factor) as u8,
        _ => (u32::from(part) * 255 / brightest) as u8,
    };
    [scale(red), scale(green), scale(blue), alpha]
}

/// An overbright map's atlas holds half of the light, and its shaders double that.
fn factor_of(bsp: &Bsp) -> u32 {
    if bsp.extras.is_overbright { OVERBRIGHT / 2 } else { OVERBRIGHT }
}

/// A page that groups of lights reach.
#[derive(Default)]
struct ChangingPage {
    /// Each group, with the places of its patches there.
    groups: BTreeMap<usize, Vec<usize>>,
    /// Their changes as the atlas has them now. Empty at first, when there are none.
    shown: Mutex<Vec<f32>>,
}

pub struct Lightmaps {
    pub atlas: Arc<Texture>,
    /// Each page's corner and size in the atlas.
    places: Vec<[Vec2; 2]>,
    changing: FxHashMap<usize, ChangingPage>,
    /// The groups of lights, by name.
    groups: FxHashMap<String, usize>,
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
                place.iter_mut().zip(row).for_each(|(texel, &stored)| *texel = brighten_by(factor_of(bsp), stored));
            }
            places.push([corner, size(page)].map(|it| it.as_vec2() / Vec2::new(width as f32, height as f32)));
        }
        let atlas = Mipmaps::none(Image { width, height, rgba: pixels.into_flattened() });
        let (mut changing, mut groups) = (FxHashMap::<_, ChangingPage>::default(), FxHashMap::default());
        for (number, group) in bsp.extras.light_groups.iter().enumerate() {
            groups.insert(group.name.clone(), number);
            for (index, patch) in group.patches.iter().enumerate().filter(|(_, patch)| patch.page < places.len()) {
                changing.entry(patch.page).or_default().groups.entry(number).or_default().push(index);
            }
        }
        Self { atlas: Arc::new(Texture::new(loader.gpu, &atlas)), places, changing, groups }
    }

    /// For each of the map's groups of lights, how much brighter `levels` make it than it starts.
    pub fn changes(&self, bsp: &Bsp, levels: &[(Arc<str>, f32)]) -> Vec<f32> {
        let mut changes = vec![0.0; bsp.extras.light_groups.len()];
        for (&group, level) in levels.iter().filter_map(|(name, level)| Some((self.groups.get(&**name)?, level))) {
            changes[group] = level - f32::from(bsp.extras.light_groups[group].starts_on);
        }
        changes
    }

    pub fn changing_page(&self, surface: &Surface) -> Option<usize> {
        usize::try_from(surface.lightmap).ok().filter(|page| self.changing.contains_key(page))
    }

    /// Mixes a changing page anew, unless the atlas has it so already. That costs no pixel anything.
    pub fn refresh(&self, gpu: &Gpu, bsp: &Bsp, page: usize, changes: &[f32]) {
        let ChangingPage { groups, shown } = &self.changing[&page];
        let (wanted, mut shown) = (Vec::from_iter(groups.keys().map(|&group| changes[group])), shown.lock());
        shown.resize(wanted.len(), 0.0);
        if *shown == wanted {
            return;
        }
        let as_floats = |texel: [u8; 3]| Vec3::from(texel.map(f32::from));
        let mut light = Vec::from_iter(bsp.lightmaps[page].as_chunks().0.iter().copied().map(as_floats));
        for ((&group, patches), &change) in groups.iter().zip(&wanted).filter(|(_, change)| **change != 0.0) {
            let texels = patches.iter().flat_map(|&patch| bsp.extras.light_groups[group].patches[patch].placed());
            texels.for_each(|(at, added)| light[at] += as_floats(added) * change);
        }
        let texel =
            |light: Vec3| brighten_by(factor_of(bsp), (light + 0.5).extend(255.0).to_array().map(|part| part as u8));
        let side = LIGHTMAP_SIZE as u32;
        let image = Image { width: side, height: side, rgba: light.into_iter().flat_map(texel).collect() };
        let atlas = self.atlas.view.texture();
        self.atlas.write(
            gpu,
            (self.places[page][0] * Vec2::new(atlas.width() as f32, atlas.height() as f32)).round().as_uvec2(),
            &image,
        );
        *shown = wanted;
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
