//! A dusk sky, with a ringed planet.

use brushfire_formats::shader::SKY_SIDES;
use glam::{Vec2, Vec3, vec2, vec3};

use super::canvas::{Canvas, clouds, ramp, rgb, scatter};
use crate::output::Output;

const SIDE: usize = 768;
/// It agrees with the `q3map_sun` of the sky's shader.
const SUN: Vec3 = vec3(-0.4096, 0.7094, 0.5736);
const PLANET: Vec3 = vec3(0.88, 0.16, 0.447);
/// As the sine of the angle that it spans.
const PLANET_RADIUS: f32 = 0.19;

pub fn make(output: &mut Output) {
    for (name, middle, right, up) in SKY_SIDES {
        let side = Canvas::centred(SIDE, |at| color((middle + right * at.x - up * at.y).normalize()).extend(1.0));
        output.asset(&format!("env/brushfire/dusk_{name}.jpg"), side.jpeg());
    }
}

fn color(toward: Vec3) -> Vec3 {
    let (height, sunward) = (toward.z, toward.dot(SUN));
    let air = rgb(0xffa860)
        .lerp(rgb(0xd8607a), ramp(0.02, 0.25, height))
        .lerp(rgb(0x54408e), ramp(0.12, 0.5, height))
        .lerp(rgb(0x141c4a), ramp(0.35, 0.95, height))
        .lerp(rgb(0x2a2244), ramp(0.0, -0.3, height));
    let glare = rgb(0xff9a48) * 0.55 * sunward.max(0.0).powi(14) + rgb(0xfff0d0) * ramp(0.9975, 0.9988, sunward);
    let (planet, cover) = planet(toward);
    let sky = air * (1.0 - 0.35 * cover) + planet + glare + star(toward) * (1.0 - cover) * ramp(0.3, 0.8, height);
    if height <= 0.0 {
        return sky;
    }
    let overhead = toward.truncate() / (height + 0.18) * vec2(0.16, 0.07);
    let density = |offset: Vec2| ramp(0.52, 0.72, clouds(overhead + offset, 6.0, 5, 7));
    let thickness = density(Vec2::ZERO);
    let lit = (0.55 + 1.4 * (thickness - density(SUN.truncate() * 0.008))).clamp(0.0, 1.0);
    let cloud = rgb(0x6a4080).lerp(rgb(0xffb08a), lit) + 0.5 * glare;
    sky.lerp(cloud, 0.8 * thickness * ramp(0.0, 0.1, height) * ramp(0.75, 0.25, height))
}

fn star(toward: Vec3) -> f32 {
    let at = toward * 90.0;
    ramp(0.96, 1.0, scatter(at.floor())) * ramp(0.35, 0.05, (at.fract_gl() - 0.5).length())
}

/// The light of the planet and its rings, and how much they hide.
fn planet(toward: Vec3) -> (Vec3, f32) {
    let middle = PLANET.normalize();
    if toward.dot(middle) < 0.8 {
        return (Vec3::ZERO, 0.0);
    }
    let left = Vec3::Z.cross(middle).normalize();
    let flat = vec2(toward.dot(left), toward.dot(middle.cross(left))) / PLANET_RADIUS;
    let at = Vec2::from_angle(0.35).rotate(flat);
    let cover = ramp(1.0, 0.985, at.length());
    let bulge = (1.0 - at.length_squared()).max(0.0).sqrt();
    let bands = clouds(vec2(0.02 * at.x, 0.3 * (at.y + 0.25 * bulge)), 12.0, 3, 9);
    let day = ramp(-0.25, 0.8, at.extend(bulge).dot(vec3(0.7, 0.55, 0.45)));
    let globe = rgb(0xc06a50).lerp(rgb(0xf0dcb0), ramp(0.25, 0.75, bands)) * 0.8 * day * cover;
    let orbit = (at / vec2(1.0, 0.25)).length();
    let grooves = 0.3 + clouds(vec2(0.3 * orbit, 0.0), 24.0, 2, 5);
    let seen = if at.y > 0.0 { 1.0 - cover } else { 1.0 };
    let rings = (ramp(1.3, 1.36, orbit) * ramp(2.15, 2.05, orbit) * grooves * seen * 0.75).min(1.0);
    (globe.lerp(rgb(0xc8b090), rings), cover.max(rings))
}
