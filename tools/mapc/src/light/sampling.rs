//! Evenly spread points. They depend on nothing but their arguments, so a map always bakes to the same bytes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

/// The point `index` of a sequence in the unit square, of which any run is evenly spread (Roberts' R2).
pub fn spread(index: usize, start: Vec2) -> Vec2 {
    (start + Vec2::new(0.754_877_7, 0.569_840_3) * index as f32).fract()
}

/// One of `count` points of a Fibonacci lattice in the unit square.
pub fn lattice(index: usize, count: usize) -> Vec2 {
    Vec2::new((index as f32 * 0.618_034).fract(), (index as f32 + 0.5) / count as f32)
}

/// A point in the unit square that is the same wherever `position` is.
pub fn scramble(position: Vec3) -> Vec2 {
    let mix = |hash: u32, part: f32| (hash ^ part.round() as i32 as u32).wrapping_mul(0x9e37_79b1).rotate_left(15);
    let hash = position.to_array().into_iter().fold(0x85eb_ca6b, mix).wrapping_mul(0xc2b2_ae35);
    Vec2::new((hash >> 16) as f32, ((hash ^ hash >> 16) & 0xffff) as f32) / 65536.0
}

pub fn on_sphere(choice: Vec2) -> Vec3 {
    let z = 1.0 - 2.0 * choice.y;
    (Vec2::from_angle(choice.x * TAU) * (1.0 - z * z).sqrt()).extend(z)
}

/// Around +z, and denser toward it, as light counts on a surface.
pub fn on_hemisphere(choice: Vec2) -> Vec3 {
    (Vec2::from_angle(choice.x * TAU) * choice.y.sqrt()).extend((1.0 - choice.y).sqrt())
}
