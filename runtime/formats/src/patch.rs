//! Cuts Bezier patches into grids of flat cells, for drawing and for collision.

use glam::{Vec3, Vec4};

use crate::bsp::{Bsp, Surface, SurfaceKind, Vertex};

/// Each quadratic piece is cut into at most this many strips each way.
const MOST_STRIPS: usize = 16;

/// Points on a patch, row by row.
#[derive(Debug, Clone)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub vertices: Vec<Vertex>,
}

/// A grid that stays within about `tolerance` of the curve, or `None` if the surface is not a patch.
pub fn tessellate(bsp: &Bsp, surface: &Surface, tolerance: f32) -> Option<Grid> {
    let SurfaceKind::Patch { width, height } = surface.kind else { return None };
    Some(Grid { width, height, vertices: bsp.vertices[surface.vertices.clone()].to_vec() }.refine(tolerance))
}

impl Grid {
    /// Takes the vertices as control points and returns points on their curve.
    pub fn refine(&self, tolerance: f32) -> Grid {
        self.refine_and_transpose(tolerance).refine_and_transpose(tolerance)
    }

    /// The corners of each cell, clockwise as seen from the front.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 4]> + use<> {
        let width = self.width;
        let firsts = (0..self.height - 1).flat_map(move |row| row * width..(row + 1) * width - 1);
        firsts.map(move |first| [first, first + width, first + width + 1, first + 1])
    }

    /// Clockwise, like the rest of a map.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        self.cells().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    }

    /// Evaluates each row's curve. Every row is cut at the same places, so the result is still a grid.
    fn refine_and_transpose(&self, tolerance: f32) -> Grid {
        let rows = || self.vertices.chunks_exact(self.width);
        let mut vertices: Vec<Vertex> = rows().map(|row| row[0]).collect();
        for first in (0..self.width - 2).step_by(2) {
            let bulge = |row: &[Vertex]| {
                let [a, b, c] = [0, 1, 2].map(|step| row[first + step].position);
                (b * 2.0 - a - c).length() / 4.0
            };
            // Halving a parabola quarters its distance from its chords.
            let (mut error, mut strips) = (rows().map(bulge).fold(0.0, f32::max), 1);
            while error >= tolerance && strips < MOST_STRIPS {
                (error, strips) = (error / 4.0, strips * 2);
            }
            for strip in 1..=strips {
                vertices.extend(rows().map(|row| on_curve(&row[first..first + 3], strip as f32 / strips as f32)));
            }
        }
        Grid { width: self.height, height: vertices.len() / self.height, vertices }
    }
}

/// The ends are summed first, so neighbours that run along a shared edge in opposite directions get identical points.
fn on_curve(controls: &[Vertex], t: f32) -> Vertex {
    let weights = [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
    let blend = |field: fn(&Vertex) -> Vec4| {
        field(&controls[0]) * weights[0] + field(&controls[2]) * weights[2] + field(&controls[1]) * weights[1]
    };
    let uvs = blend(|it| Vec4::new(it.uv.x, it.uv.y, it.lightmap_uv.x, it.lightmap_uv.y));
    Vertex {
        position: blend(|it| it.position.extend(0.0)).truncate(),
        uv: [uvs.x, uvs.y].into(),
        lightmap_uv: [uvs.z, uvs.w].into(),
        normal: blend(|it| it.normal.extend(0.0)).truncate().normalize_or(Vec3::Z),
        color: blend(|it| it.color.map(f32::from).into()).to_array().map(|part| (part + 0.5) as u8),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ridge along y, whose curve peaks at half of `control_height`.
    fn ridge(control_height: f32) -> Grid {
        let position = |i: usize| Vec3::new((i % 3) as f32, (i / 3) as f32, f32::from(i % 3 == 1) * control_height);
        let vertices = (0..9).map(|i| Vertex { position: position(i), ..Default::default() }).collect();
        Grid { width: 3, height: 3, vertices }
    }

    #[test]
    fn only_the_curved_direction_is_cut() {
        for (control_height, width) in [(0.0, 2), (4.0, 3), (16.0, 5), (1e8, MOST_STRIPS + 1)] {
            let grid = ridge(control_height).refine(1.0);
            assert_eq!((grid.width, grid.height), (width, 2));
            assert_eq!(grid.triangles().count(), (width - 1) * 2);
        }
        assert_eq!(ridge(16.0).refine(1.0).vertices[2].position, Vec3::new(1.0, 0.0, 8.0));
    }
}
