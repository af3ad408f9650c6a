//! Bakes lightmaps, vertex colours and the light grid.

mod baker;
mod chart;
mod grid;
mod lamp_list;
mod lamps;
mod rays;
mod sampling;
mod settings;
mod uniform_grid;

use std::cmp::Reverse;

use brushfire_formats::bsp::{LIGHTMAP_SIZE, LightCell};
use glam::{DVec3, Vec2, Vec3};

use self::baker::{Baker, to_bytes};
use self::chart::Chart;
use self::lamp_list::LampList;
use self::rays::Occluders;
use self::settings::BakeSettings;
use crate::job::{Job, Problem};
use crate::level::Level;
use crate::material::flags;
use crate::surfaces::Surface;
use crate::tree::Tree;
use crate::visibility::Visibility;

/// Texels grow until there are no more than this, which is about 128 pages.
const MOST_TEXELS: usize = 2_000_000;
/// How much coarser a surface is lit when only its vertices and its bounce need the result.
const VERTEX_LIT_SCALE: f64 = 4.0;

pub struct Lighting {
    pub pages: Vec<Vec<u8>>,
    pub grid: Vec<LightCell>,
    pub grid_cell: DVec3,
}

/// Also gives the surfaces their pages, lightmap coordinates and vertex colours.
pub fn bake(
    level: &Level,
    tree: &Tree,
    visibility: &Visibility,
    surfaces: &mut [Surface],
    job: &Job,
    warnings: &mut Vec<Problem>,
) -> Result<Lighting, Problem> {
    let settings = BakeSettings::of(job.quality, &level.entities[0]);
    let charts = charts(level, surfaces, settings.texel_size);
    let occluders = Occluders::new(surfaces);
    let lamps = lamps::LampFinder { level, tree, occluders: &occluders, warnings }.lamps(surfaces);
    let lamps = LampList::new(lamps, tree, visibility, settings.has_hard_shadows(), job)?;
    let (occluders, lamps, direct) = (&occluders, &lamps, Vec::new());
    let mut baker = Baker { settings, level, tree, surfaces, charts: &charts, occluders, lamps, direct };
    baker.direct = job.each("direct light", charts.len(), |surface| baker.direct_light(surface))?;
    let mut light = job.each("bounced light", charts.len(), |surface| baker.all_light(surface))?;
    let layout = grid::GridLayout::new(level);
    let mut grid = layout.bake(&baker, job)?;

    let glowing_sky = |surface: &Surface| level.materials[surface.material].glow != Vec3::ZERO;
    let BakeSettings { ambient, floor, .. } = baker.settings;
    if lamps.is_empty() && ambient.max(floor) == Vec3::ZERO && !surfaces.iter().any(glowing_sky) {
        const PLAIN: u8 = 48;
        warnings.push(Problem::new(level.entities[0].line, "nothing gives light, so the map is lit evenly"));
        light.iter_mut().for_each(|texels| texels.fill(Vec3::splat(PLAIN.into())));
        grid.fill(LightCell { ambient: [PLAIN; 3], ..LightCell::default() });
    }
    for ((surface, chart), texels) in surfaces.iter_mut().zip(&charts).zip(&light) {
        for vertex in &mut surface.vertices {
            let [red, green, blue] = texels.get(chart.index(vertex.lightmap_uv)).map_or([64; 3], |&it| to_bytes(it));
            vertex.color = [red, green, blue, 255];
        }
    }
    Ok(Lighting { pages: pack(level, surfaces, &charts, &light), grid, grid_cell: layout.cell })
}

fn has_lightmap(level: &Level, surface: &Surface) -> bool {
    let material = &level.materials[surface.material];
    material.is_drawn() && !material.has(flags::SKY | flags::NO_LIGHTMAP)
}

fn charts(level: &Level, surfaces: &mut [Surface], mut texel_size: f64) -> Vec<Chart> {
    loop {
        let mut texels = 0;
        let chart = |surface: &mut Surface| {
            let mapped = has_lightmap(level, surface);
            let chart =
                Chart::new(surface, texel_size * surface.texel_scale * if mapped { 1.0 } else { VERTEX_LIT_SCALE });
            texels += if mapped { chart.width * chart.height } else { 0 };
            chart
        };
        let charts = surfaces.iter_mut().map(chart).collect();
        if texels <= MOST_TEXELS || texel_size > 1024.0 {
            return charts;
        }
        texel_size *= 1.5;
    }
}

/// Puts the charts on shelves, tallest first, and moves the surfaces' lightmap coordinates to their places.
fn pack(level: &Level, surfaces: &mut [Surface], charts: &[Chart], light: &[Vec<Vec3>]) -> Vec<Vec<u8>> {
    struct Shelf {
        page: usize,
        top: usize,
        used: usize,
    }
    let mut order: Vec<usize> = (0..surfaces.len()).filter(|&index| has_lightmap(level, &surfaces[index])).collect();
    order.sort_by_key(|&index| Reverse((charts[index].height, charts[index].width)));
    let (mut pages, mut heights, mut shelves) = (Vec::new(), Vec::<usize>::new(), Vec::<Shelf>::new());
    // For each width, the shelves before this one are too full for it.
    let mut first_with_room = [0; LIGHTMAP_SIZE + 1];
    for index in order {
        let Chart { width, height, .. } = charts[index];
        let has_room = |&shelf: &usize| shelves[shelf].used + width <= LIGHTMAP_SIZE;
        let shelf = (first_with_room[width]..shelves.len()).find(has_room).unwrap_or_else(|| {
            let page = heights.iter().position(|used| used + height <= LIGHTMAP_SIZE).unwrap_or_else(|| {
                pages.push(vec![0; LIGHTMAP_SIZE * LIGHTMAP_SIZE * 3]);
                heights.push(0);
                heights.len() - 1
            });
            shelves.push(Shelf { page, top: heights[page], used: 0 });
            heights[page] += height;
            shelves.len() - 1
        });
        let Shelf { page, top, used: left } = shelves[shelf];
        shelves[shelf].used += width;
        first_with_room[width] = shelf;
        for (at, &texel) in light[index].iter().enumerate() {
            let first = ((top + at / width) * LIGHTMAP_SIZE + left + at % width) * 3;
            pages[page][first..first + 3].copy_from_slice(&to_bytes(texel));
        }
        surfaces[index].lightmap = Some(page);
        for vertex in &mut surfaces[index].vertices {
            vertex.lightmap_uv = (vertex.lightmap_uv + Vec2::new(left as f32, top as f32) + 0.5) / LIGHTMAP_SIZE as f32;
        }
    }
    pages
}
