//! Bakes lightmaps, vertex colours and the light grid.

mod atlas;
mod baker;
mod chart;
mod grid;
mod lamp_list;
mod lamps;
mod pooling;
mod rays;
mod sampling;
mod settings;
mod triangle;
mod uniform_grid;

use std::cmp::Reverse;

use brushfire_formats::bsp::{LIGHTMAP_SIZE, LightCell, LightGroup, LightPatch};
use glam::{Vec2, Vec3};

use self::baker::{Baker, SurfaceLight, add_bytes, to_bytes};
use self::chart::Chart;
pub use self::grid::GridLayout;
use self::lamp_list::LampList;
use self::rays::Occluders;
use self::settings::BakeSettings;
use crate::job::{Job, Problem};
use crate::level::Level;
use crate::material::{Material, flags};
use crate::surfaces::{Shape, Surface};
use crate::tree::Tree;
use crate::visibility::Visibility;

/// Texels grow until there are no more than this, which is about 128 pages.
const MOST_TEXELS: usize = 2_000_000;
/// How much coarser a surface is lit when only its vertices and its bounce need the result.
const VERTEX_LIT_SCALE: f64 = 4.0;

#[derive(Default)]
pub struct Lighting {
    pub pages: Vec<Vec<u8>>,
    pub grid: Vec<LightCell>,
    pub groups: Vec<LightGroup>,
}

pub fn is_unlit(level: &Level) -> bool {
    let lights = &level.lights;
    let gives_light = |it: &Material| it.glow != Vec3::ZERO || !it.suns.is_empty();
    lights.points.is_empty()
        && lights.suns.is_empty()
        && lights.ambient + lights.floor + lights.domes[0] + lights.domes[1] == Vec3::ZERO
        && !level.materials.iter().any(gives_light)
}

/// Also gives the surfaces their pages, lightmap coordinates and vertex colours.
pub fn bake(
    level: &Level,
    tree: &Tree,
    visibility: &Visibility,
    surfaces: &mut [Surface],
    job: &Job,
) -> Result<Lighting, Problem> {
    let settings = BakeSettings::of(job.quality, level.dialect);
    let charts = charts(level, surfaces, settings.texel_size);
    let occluders = Occluders::new(surfaces, &level.materials);
    let lamps = lamps::LampFinder { level, tree, occluders: &occluders }.lamps(surfaces);
    let lamps = LampList::new(lamps, tree, visibility, settings.has_hard_shadows(), job)?;
    let (occluders, lamps, direct) = (&occluders, &lamps, Vec::new());
    let mut baker = Baker { settings, level, tree, surfaces, charts: &charts, occluders, lamps, direct };
    baker.direct = job.each("direct light", charts.len(), |surface| baker.direct_light(surface))?;
    let mut light = job.each("bounced light", charts.len(), |surface| baker.all_light(surface))?;
    let group = |(name, starts_on): &(String, bool)| LightGroup {
        name: name.clone(),
        starts_on: *starts_on,
        ..LightGroup::default()
    };
    let mut groups = Vec::from_iter(level.lights.groups.iter().map(group));
    let mut grid = GridLayout::new(level).bake(&baker, &mut groups, job)?;

    if is_unlit(level) {
        const PLAIN: u8 = 48;
        light.iter_mut().for_each(|light| light.steady.fill(Vec3::splat(PLAIN.into())));
        grid.fill(LightCell { ambient: [PLAIN; 3], ..LightCell::default() });
    }
    for ((surface, chart), light) in surfaces.iter_mut().zip(&charts).zip(&light) {
        for vertex in surface.vertices.iter_mut().filter(|_| !level.materials[surface.material].is_painted) {
            let (at, on) = (chart.index(vertex.lightmap_uv), light.groups.iter().filter(|it| groups[it.0].starts_on));
            let lit = light.steady.get(at).map(|steady| steady + on.map(|(_, added)| added[at]).sum::<Vec3>());
            let [red, green, blue] = lit.map_or([64; 3], to_bytes);
            vertex.color = [red, green, blue, 255];
        }
    }
    Ok(Lighting { pages: pack(level, surfaces, &charts, &light, &mut groups), grid, groups })
}

fn has_lightmap(level: &Level, surface: &Surface) -> bool {
    let material = &level.materials[surface.material];
    material.is_drawn() && !material.has(flags::SKY | flags::NO_LIGHTMAP)
}

fn charts(level: &Level, surfaces: &mut [Surface], mut texel_size: f64) -> Vec<Chart> {
    let mut before = f64::MAX;
    loop {
        let mut texels = 0;
        let chart = |surface: &mut Surface| {
            let mapped = has_lightmap(level, surface);
            let scale = if mapped || matches!(surface.shape, Shape::Mesh(_)) { 1.0 } else { VERTEX_LIT_SCALE };
            let chart = Chart::new(surface, texel_size * surface.options.texel_scale * scale);
            texels += if mapped { chart.width * chart.height } else { 0 };
            chart
        };
        let charts = surfaces.iter_mut().map(chart).collect();
        // Every small face has a few texels however large they are.
        if texels <= MOST_TEXELS || texels as f64 > 0.8 * std::mem::replace(&mut before, texels as f64) {
            return charts;
        }
        texel_size *= 1.5;
    }
}

/// Puts the charts on shelves, tallest first, and moves the surfaces' lightmap coordinates to their places.
/// Those whose light can change have pages of their own, so that the renderer has few to make again.
fn pack(
    level: &Level,
    surfaces: &mut [Surface],
    charts: &[Chart],
    light: &[SurfaceLight],
    groups: &mut [LightGroup],
) -> Vec<Vec<u8>> {
    struct Shelf {
        page: usize,
        top: usize,
        used: usize,
    }
    let mut order: Vec<usize> = (0..surfaces.len()).filter(|&index| has_lightmap(level, &surfaces[index])).collect();
    order.sort_by_key(|&index| (light[index].groups.is_empty(), Reverse((charts[index].height, charts[index].width))));
    let (mut pages, mut heights, mut shelves) = (Vec::new(), Vec::<usize>::new(), Vec::<Shelf>::new());
    // For each width, the shelves before this one are too full for it.
    let mut first_with_room = [0; LIGHTMAP_SIZE + 1];
    let (first_steady, mut first_page) = (order.partition_point(|&index| !light[index].groups.is_empty()), 0);
    for (turn, index) in order.into_iter().enumerate() {
        if turn == first_steady {
            (first_with_room, first_page) = ([shelves.len(); _], pages.len());
        }
        let Chart { width, height, .. } = charts[index];
        let has_room = |&shelf: &usize| shelves[shelf].used + width <= LIGHTMAP_SIZE;
        let shelf = (first_with_room[width]..shelves.len()).find(has_room).unwrap_or_else(|| {
            let page =
                (first_page..pages.len()).find(|&page| heights[page] + height <= LIGHTMAP_SIZE).unwrap_or_else(|| {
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
        for (at, &texel) in light[index].steady.iter().enumerate() {
            let first = ((top + at / width) * LIGHTMAP_SIZE + left + at % width) * 3;
            pages[page][first..first + 3].copy_from_slice(&to_bytes(texel));
        }
        for (group, added) in &light[index].groups {
            let texels = added.iter().map(|&texel| to_bytes(texel)).collect();
            let patch = LightPatch { page, left: left as u8, top: top as u8, width: width as u8, texels };
            for (at, texel) in patch.placed().filter(|_| groups[*group].starts_on) {
                add_bytes(&mut pages[page][3 * at..3 * at + 3], texel);
            }
            groups[*group].patches.push(patch);
        }
        surfaces[index].lightmap = Some(page);
        for vertex in &mut surfaces[index].vertices {
            vertex.lightmap_uv = (vertex.lightmap_uv + Vec2::new(left as f32, top as f32) + 0.5) / LIGHTMAP_SIZE as f32;
        }
    }
    pages
}
