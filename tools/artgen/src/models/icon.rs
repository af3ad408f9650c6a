//! Icons are renders of the models, so the two always match.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::mesh::Mesh;
use crate::images::canvas::Canvas;

const SIDE: usize = 64;
const OVERSAMPLING: usize = 4;
const FINE: usize = SIDE * OVERSAMPLING;
/// In fine pixels. The dark outline keeps an icon readable over any scene.
const OUTLINE: f32 = 6.0;

/// A PNG of the mesh seen from its right side, filling the picture.
pub fn render_icon(mesh: &Mesh) -> Vec<u8> {
    let (low, high) = mesh.bounds();
    let (middle, size) = ((low + high) / 2.0, high - low);
    let scale = (FINE as f32 - 3.0 * OUTLINE) / size.x.max(size.z);
    let light = vec3(-0.3, -0.6, 0.74);
    let mut nearest: Vec<Option<(f32, Vec3)>> = vec![None; FINE * FINE];
    for triangle in &mesh.triangles {
        let corners = triangle.map(|index| mesh.vertices[index]);
        let [a, b, c] =
            corners.map(|it| vec2(it.position.x - middle.x, middle.z - it.position.z) * scale + FINE as f32 / 2.0);
        let area = (b - a).perp_dot(c - a);
        let colors = corners.map(|it| it.color * if it.glows { 1.0 } else { 0.75 + 0.55 * it.normal.dot(light) });
        let (from, to) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
        for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x as usize, y as usize))) {
            let at = vec2(x as f32, y as f32) + 0.5;
            let shares = Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at))) / area;
            let depth = shares.dot(corners.map(|it| it.position.y).into());
            let pixel = &mut nearest[y * FINE + x];
            if area > 0.0 && shares.min_element() >= 0.0 && pixel.is_none_or(|(known, _)| depth < known) {
                *pixel = Some((depth, colors[0] * shares.x + colors[1] * shares.y + colors[2] * shares.z));
            }
        }
    }
    let drawn = |at: Vec2| {
        let at = at.min(Vec2::splat(FINE as f32 - 1.0));
        nearest[at.y as usize * FINE + at.x as usize]
    };
    let offsets: Vec<_> = (0..12).map(|step| Vec2::from_angle((30.0 * step as f32).to_radians()) * OUTLINE).collect();
    let fine = Canvas::new(FINE, FINE, |at| match drawn(at * FINE as f32) {
        Some((_, color)) => color.extend(1.0),
        None if offsets.iter().any(|offset| drawn(at * FINE as f32 + offset).is_some()) => Vec4::W * 0.8,
        None => Vec4::ZERO,
    });
    fine.shrunk(OVERSAMPLING).png()
}
