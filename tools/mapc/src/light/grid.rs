//! The light grid, which lights whatever moves through the map.

use brushfire_formats::bsp::{GroupCell, LightCell, LightGroup, pack_direction};
use glam::{DVec3, Vec3};
use smallvec::smallvec;

use super::baker::{Baker, Subject, add_bytes, to_bytes};
use super::chart::{Receiver, mean};
use super::sampling::scramble;
use crate::geometry::DAabb;
use crate::job::{Job, Problem};
use crate::level::Level;

const USUAL_CELL: DVec3 = DVec3::new(64.0, 64.0, 128.0);
/// Cells grow until there are no more than this.
const MOST_CELLS: f64 = 131_072.0;
/// Cells are lit in blocks of this side.
const BLOCK: usize = 8;

/// A group, and the ambient and directed light that it adds to a cell.
type Added = (usize, [[u8; 3]; 2]);

/// Engines work the layout out again from the level's bounds and `gridsize`, so this must follow their rule.
pub struct GridLayout {
    pub cell: DVec3,
    first: DVec3,
    counts: DVec3,
}

impl GridLayout {
    pub fn new(level: &Level) -> Self {
        let asked = level.entities[0].vector("gridsize").filter(|size| size.min_element() >= 8.0);
        let (bounds, mut cell) = (level.models[0].stored_bounds(), asked.map_or(USUAL_CELL, |it| it.round().into()));
        loop {
            let first = (bounds.mins / cell).ceil();
            let counts = (bounds.maxs / cell).floor() - first + 1.0;
            if counts.element_product() <= MOST_CELLS {
                return Self { cell, first, counts };
            }
            cell = (cell * 1.25).round();
        }
    }

    /// Also gives `groups` their cells.
    pub fn bake(&self, baker: &Baker, groups: &mut [LightGroup], job: &Job) -> Result<Vec<LightCell>, Problem> {
        let [width, depth, height] = self.counts.to_array().map(|count| count as usize);
        let place = |index: usize| [index % width, index / width % depth, index / width / depth];
        // Cells that are lit one after another are near each other, so their rays meet what is still in the cache.
        let mut order = Vec::from_iter(0..width * depth * height);
        order.sort_by_cached_key(|&index| place(index).map(|along| along / BLOCK));
        let lit = job.each("light grid", order.len(), |turn| {
            let place = DVec3::from(place(order[turn]).map(|along| along as f64));
            self.cell_at(baker, (self.first + place) * self.cell).unwrap_or_default()
        })?;
        let mut cells = vec![LightCell::default(); order.len()];
        for (index, (mut cell, added)) in order.into_iter().zip(lit) {
            for (group, [ambient, directed]) in added {
                groups[group].cells.push(GroupCell { cell: index, ambient, directed });
                if groups[group].starts_on {
                    add_bytes(&mut cell.ambient, ambient);
                    add_bytes(&mut cell.directed, directed);
                }
            }
            cells[index] = cell;
        }
        groups.iter_mut().for_each(|group| group.cells.sort_by_key(|it| it.cell));
        Ok(cells)
    }

    /// `None` inside a wall. A cell whose own point is just inside one is lit from nearby.
    fn cell_at(&self, baker: &Baker, center: DVec3) -> Option<(LightCell, Vec<Added>)> {
        let corner = |bits: u32| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 0.2 } else { -0.2 }));
        let mut points = [center].into_iter().chain((0..8).map(|bits| center + corner(bits) * self.cell));
        let (point, cluster) = points.find_map(|point| {
            let cluster = baker.tree.cluster_at(point)?;
            (!baker.level.models[0].brushes_at(point, 1.0).any(|brush| brush.opaque)).then_some((point, cluster))
        })?;
        let (mut lamps, point) = (baker.lamps_for(DAabb::of_points([point]), &[cluster]), point.as_vec3());
        let (receiver, mut arrivals) = (Receiver { spots: smallvec![point], normal: None }, Vec::new());
        let subject = Subject { model: 0, receives_shadows: true };
        // No cell pools with another, so the faint lamps are sampled more finely than on a wall.
        let sampling = (baker.settings.faint / 2.0, scramble(point).x);
        for lamps in lamps.chunk_by_mut(|a, b| a.0.layer == b.0.layer) {
            baker.shine(lamps, (&receiver, subject), sampling, |lamp, strength, _| {
                arrivals.push((lamp.layer.group, lamp.toward(point).0, lamp.color * strength));
            });
        }
        let pull: Vec3 = arrivals.iter().map(|(_, toward, light)| toward * light.element_sum().max(0.0)).sum();
        let direction = pull.normalize_or(Vec3::Z);
        let sum = |arrivals: &[(Option<usize>, Vec3, Vec3)]| {
            arrivals.iter().fold([Vec3::ZERO; 2], |[ambient, directed], &(_, toward, light)| {
                let aligned = toward.dot(direction).max(0.0);
                // A quarter is what a sphere gets of a lamp, on average. Some of the main light fills in the shade, too.
                [ambient + light * (0.25 - 0.125 * aligned), directed + light * aligned]
            })
        };
        let (steady, changing) = arrivals.split_at(arrivals.partition_point(|it| it.0.is_none()));
        let added = changing.chunk_by(|a, b| a.0 == b.0).filter_map(|it| Some((it[0].0?, sum(it).map(to_bytes))));

        let ways = if baker.has_indirect() { &baker.settings.grid_bounces[..] } else { &[] };
        let around = mean(ways.iter().map(|&toward| baker.seen(point, toward, 0).light)).unwrap_or_default();
        let [ambient, directed] = sum(steady);
        let cell = LightCell {
            // Black would mean a wall.
            ambient: to_bytes(baker.graded((ambient + around).max(baker.level.lights.floor)).max(Vec3::ONE)),
            directed: to_bytes(baker.graded(directed)),
            angles: pack_direction(direction),
        };
        Some((cell, added.collect()))
    }
}
