//! Meshes that are made by formula, and the preparation of quads that turn to the viewer.

use std::f32::consts::{PI, SQRT_2, TAU};

use brushfire_formats::shader::Deform;
use glam::{Vec2, Vec3};

use crate::geometry::{Triangles, Vertex};

pub fn cube() -> Triangles {
    let mut cube = Triangles::default();
    for normal in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.z == 0.0 { Vec3::Z } else { Vec3::Y };
        let right = up.cross(normal);
        cube.grid(1, 1, |uv| Vertex::new(normal * 0.5 + right * (uv.x - 0.5) - up * (uv.y - 0.5), normal, uv));
    }
    cube
}

pub fn sphere() -> Triangles {
    let mut sphere = Triangles::default();
    sphere.grid(24, 12, |uv| Vertex::new(on_globe(uv) * 0.5, on_globe(uv), uv));
    sphere
}

/// A sphere to be seen from inside.
pub fn dome() -> Triangles {
    /// Keeps a repeating image's bottom row out of the zenith, and its top row out of the nadir.
    const MARGIN: f32 = 0.004;
    let mut dome = Triangles::default();
    dome.grid(48, 24, |uv| {
        let direction = on_globe(Vec2::new(1.0 - uv.x, uv.y));
        Vertex::new(direction, -direction, Vec2::new(uv.x, uv.y.clamp(MARGIN, 1.0 - MARGIN)))
    });
    dome
}

fn on_globe(uv: Vec2) -> Vec3 {
    (Vec2::from_angle(uv.x * TAU) * (uv.y * PI).sin()).extend((uv.y * PI).cos())
}

/// A level unit square, finely divided.
pub fn sheet() -> Triangles {
    let mut sheet = Triangles::default();
    sheet.grid(48, 48, |uv| Vertex::new(Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0), Vec3::Z, uv));
    sheet
}

/// The corners of a picture, clockwise from its top left.
pub const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Rewrites each four vertices and six indices as the vertex shader's `face_viewer` functions want them.
pub fn prepare_facing(triangles: &mut Triangles, facing: Deform) {
    let quads = triangles.vertices.as_chunks_mut().0.iter_mut().zip(triangles.indices.as_chunks_mut().0);
    for (first, (quad, indices)) in (0..).step_by(4).zip(quads) {
        if facing == Deform::Sprite {
            collapse_to_middle(quad);
            *indices = [0, 1, 2, 0, 2, 3].map(|corner| first + corner);
        } else if indices.iter().all(|index| (first..first + 4).contains(index)) {
            collapse_to_axis(quad, indices.map(|index| (index - first) as usize));
        }
    }
}

fn collapse_to_middle(quad: &mut [Vertex; 4]) {
    let middle = quad.iter().map(|corner| corner.position).sum::<Vec3>() / 4.0;
    let half_side = quad[0].position.distance(middle) / SQRT_2;
    let first = quad[0];
    *quad = CORNERS.map(|uv| Vertex {
        position: middle,
        normal: ((1.0 - uv * 2.0) * half_side).extend(0.0),
        uv,
        lightmap_uv: uv,
        ..first
    });
}

fn collapse_to_axis(quad: &mut [Vertex; 4], indices: [usize; 6]) {
    let positions = quad.map(|corner| corner.position);
    let length = |[a, b]: [usize; 2]| positions[a].distance(positions[b]);
    let pairings = [[[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]]];
    let span = |ends: &[[usize; 2]; 2]| length(ends[0]) + length(ends[1]);
    let ends = pairings.into_iter().min_by(|a, b| span(a).total_cmp(&span(b))).unwrap_or(pairings[0]);
    let middles = ends.map(|[a, b]| positions[a].midpoint(positions[b]));
    let axis = (middles[1] - middles[0]).normalize_or_zero();
    // Each corner keeps the side that it has for a viewer who faces the quad's front.
    let [a, b, c] = [0, 1, 2].map(|corner| positions[indices[corner]]);
    let across = axis.cross((b - a).cross(c - a));
    for (end, middle) in ends.into_iter().zip(middles) {
        for corner in end {
            let side = (positions[corner] - middle).dot(across).signum();
            (quad[corner].position, quad[corner].normal) = (middle, axis * side * length(end) / 2.0);
        }
    }
}
