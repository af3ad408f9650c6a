//! Points and normals on a Bezier patch.

use brushfire_formats::bsp::Vertex;
use brushfire_formats::patch::Grid;
use glam::{Vec2, Vec3};

/// The position and the normal at `place`, which counts control points along a row and down the rows.
pub fn evaluate(controls: &[Vertex], width: usize, place: Vec2) -> (Vec3, Vec3) {
    let last = Vec2::new((width - 1) as f32, (controls.len() / width - 1) as f32);
    let first = ((place / 2.0).floor() * 2.0).clamp(Vec2::ZERO, last - 2.0);
    let point = |at: usize| controls[(first.y as usize + at / 3) * width + first.x as usize + at % 3].position;
    let blend = |across: [f32; 3], down: [f32; 3]| -> Vec3 {
        (0..9).map(|at| (point(at) - point(4)) * across[at % 3] * down[at / 3]).sum()
    };
    let value = |t: f32| [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
    let slope = |t: f32| [t - 1.0, 1.0 - 2.0 * t, t];
    let t = ((place - first) / 2.0).clamp(Vec2::ZERO, Vec2::ONE);
    // An edge may shrink to a point, as at the tip of a cone, so the normal is taken just inside.
    let inner = t.clamp(Vec2::splat(0.002), Vec2::splat(0.998));
    let normal = blend(slope(inner.x), value(inner.y)).cross(blend(value(inner.x), slope(inner.y)));
    (point(4) + blend(value(t.x), value(t.y)), normal.normalize_or(Vec3::Z))
}

pub fn with_normals(controls: &Grid) -> Vec<Vertex> {
    let Grid { width, vertices, .. } = controls;
    let normal = |index: usize| evaluate(vertices, *width, Vec2::new((index % width) as f32, (index / width) as f32)).1;
    vertices.iter().enumerate().map(|(index, &vertex)| Vertex { normal: normal(index), ..vertex }).collect()
}
