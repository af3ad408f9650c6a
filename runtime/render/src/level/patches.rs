//! Curved surfaces, cut into triangles that leave no cracks between neighbours.

use brushfire_formats::bsp::{Bsp, Vertex};
use brushfire_formats::patch::{self, Grid};
use rustc_hash::{FxHashMap, FxHashSet};

/// How far the triangles may stray from the curve, in units.
const TOLERANCE: f32 = 1.0;
/// The most steps of one patch's edge that a single step of its neighbour's can span.
const LONGEST_STEP: usize = 16;

/// A straight step along a patch's edge, by its ends in eighths of a unit.
type Step = [[i32; 3]; 2];

fn step(grid: &Grid, ends: [usize; 2]) -> Step {
    let mut ends = ends.map(|end| (grid.vertices[end].position * 8.0).round().as_ivec3().to_array());
    ends.sort_unstable();
    ends
}

fn edges(grid: &Grid) -> [Vec<usize>; 4] {
    let (width, count) = (grid.width, grid.vertices.len());
    let column = |first: usize| (first..count).step_by(width).collect();
    [(0..width).collect(), (count - width..count).collect(), column(0), column(width - 1)]
}

/// The vertices and indices of each patch, by the number of its surface.
pub fn tessellate(bsp: &Bsp) -> FxHashMap<usize, (Vec<Vertex>, Vec<u32>)> {
    let surfaces = bsp.surfaces.iter().enumerate();
    let grids: Vec<_> = surfaces.filter_map(|(at, it)| Some((at, patch::tessellate(bsp, it, TOLERANCE)?))).collect();
    let mut steps = FxHashSet::default();
    for (_, grid) in &grids {
        steps.extend(edges(grid).iter().flat_map(|edge| edge.windows(2)).map(|pair| step(grid, [pair[0], pair[1]])));
    }
    grids.into_iter().map(|(at, grid)| (at, stitch(grid, &steps))).collect()
}

/// Where a neighbour takes one step and this patch several, the vertices in between are merged into an end.
fn stitch(grid: Grid, steps: &FxHashSet<Step>) -> (Vec<Vertex>, Vec<u32>) {
    let mut merged: Vec<_> = (0..grid.vertices.len()).collect();
    for edge in edges(&grid) {
        let position = |at: usize| grid.vertices[edge[at]].position;
        let mut start = 0;
        while start + 1 < edge.len() {
            // A step that cuts across a tight bend, as another patch's straight side may, is not the same edge.
            let follows = |end: usize| {
                let chord = position(start).distance(position(end));
                let arc: f32 = (start..end).map(|at| position(at).distance(position(at + 1))).sum();
                chord > 0.0 && (arc * arc - chord * chord).max(0.0).sqrt() < 4.0 * TOLERANCE
            };
            let mut ends = (start + 2..edge.len().min(start + LONGEST_STEP + 1)).rev();
            let end = ends.find(|&end| steps.contains(&step(&grid, [edge[start], edge[end]])) && follows(end));
            let end = end.unwrap_or(start + 1);
            (start + 1..end).for_each(|at| merged[edge[at]] = edge[if at - start <= end - at { start } else { end }]);
            start = end;
        }
    }
    let triangles = grid.triangles().map(|corners| corners.map(|corner| merged[corner] as u32));
    (grid.vertices, triangles.filter(|[a, b, c]| a != b && b != c && a != c).flatten().collect())
}

#[cfg(test)]
mod tests {
    use brushfire_formats::bsp::{Surface, SurfaceKind};
    use glam::Vec3;

    use super::*;

    #[test]
    fn neighbours_that_bend_by_different_amounts_share_their_edge() {
        let mut bsp = Bsp::default();
        for (side, far_bulge) in [(-64.0, 3.0), (64.0, 200.0)] {
            let first = bsp.vertices.len();
            for (y, bulge) in [(0.0, 3.0), (side, 3.0), (side * 2.0, far_bulge)] {
                let row = [Vec3::new(0.0, y, 0.0), Vec3::new(64.0, y, bulge), Vec3::new(128.0, y, 0.0)];
                bsp.vertices.extend(row.map(|position| Vertex { position, ..Vertex::default() }));
            }
            let kind = SurfaceKind::Patch { width: 3, height: 3 };
            bsp.surfaces.push(Surface { kind, vertices: first..first + 9, ..crate::tests::map::surface() });
        }
        let patches = tessellate(&bsp);
        let seam = |(vertices, indices): &(Vec<Vertex>, Vec<u32>)| {
            let used = indices.iter().map(|&index| vertices[index as usize].position).filter(|point| point.y == 0.0);
            used.map(|point| point.x as i32).collect::<std::collections::BTreeSet<_>>()
        };
        assert!(patches[&1].0.len() > 4 * patches[&0].0.len());
        assert_eq!([seam(&patches[&0]), seam(&patches[&1])], [[0, 64, 128].into(), [0, 64, 128].into()]);
    }
}
