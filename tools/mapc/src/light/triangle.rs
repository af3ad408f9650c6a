//! Where a texel falls on a triangle.

use brushfire_formats::bsp::Vertex;
use glam::{Vec2, Vec3};

/// The weights of the corners at the triangle's nearest point to `place` on the lightmap, and the distance to that.
pub fn nearest(corners: &[Vertex; 3], place: Vec2) -> (Vec3, f32) {
    let [a, b, c] = corners.map(|corner| corner.lightmap_uv - place);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
        return (weights, 0.0);
    }
    let on_edge = |(from, to): (usize, usize)| {
        let (start, along) = ([a, b, c][from], [a, b, c][to] - [a, b, c][from]);
        let share = (-start.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        (Vec3::AXES[from].lerp(Vec3::AXES[to], share), (start + along * share).length())
    };
    let [first, others @ ..] = [(0, 1), (1, 2), (2, 0)].map(on_edge);
    others.into_iter().fold(first, |best, other| if other.1 < best.1 { other } else { best })
}

pub fn blend(corners: &[Vertex; 3], weights: Vec3, field: impl Fn(&Vertex) -> Vec3) -> Vec3 {
    corners.iter().zip(weights.to_array()).map(|(corner, weight)| field(corner) * weight).sum()
}
