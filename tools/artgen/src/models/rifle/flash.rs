//! The muzzle flash: a star across the muzzle, and three tongues along the shot.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};

use crate::images::canvas::{Canvas, clouds, ramp, rgb};
use crate::models::mesh::card;
use crate::models::rigid::{Material, Node, Rigid};

const LENGTH: f32 = 9.0;

pub fn model() -> Rigid {
    let star = Canvas::centred(96, |at| {
        let points = (3.0 * at.to_angle()).cos().abs().powi(6);
        let ragged = 0.85 + 0.5 * clouds(at / 2.0 + 0.5, 7.0, 2, 1);
        fire(ramp(0.55 + 0.4 * points, 0.0, at.length() * ragged))
    });
    let tongue = Canvas::new(128, 64, |at: Vec2| {
        let width = (PI * at.x.powf(0.65)).sin() * (0.55 + 0.6 * clouds(at, 6.0, 2, 2));
        fire(ramp(width.min(0.95), 0.0, (2.0 * at.y - 1.0).abs()) * ramp(1.0, 0.25, at.x) * ramp(0.0, 0.03, at.x))
    });
    let half = Vec3::X * LENGTH / 2.0;
    let surfaces =
        vec![(0, card(Vec3::X, Vec3::Y * 4.0, Vec3::Z * 4.0)), (1, card(half, half, Vec3::Z * 2.4).around(3))];
    let materials = [("star", star), ("tongue", tongue)].map(|(name, it)| Material::Flame { name, image: it.png() });
    Rigid { nodes: vec![Node { name: "flash", surfaces, ..Node::default() }], materials: materials.into(), clips: &[] }
}

/// Bright even where it is thin, because a blend would otherwise darken what is behind it.
fn fire(heat: f32) -> Vec4 {
    let color = rgb(0xff9028).lerp(rgb(0xffd868), ramp(0.1, 0.6, heat)).lerp(Vec3::ONE, ramp(0.55, 1.0, heat));
    color.extend(ramp(0.0, 0.6, heat))
}
