//! The rifle's shape. Its origin is the top of the pistol grip.

use glam::{Vec2, Vec3, vec2, vec3};

use super::finish::{BRASS, DARK, GUNMETAL, ORANGE, Pieces, STEEL, TAN};
use crate::models::mesh::{Mesh, lathe, polygon};
use crate::models::paint::Hue;

/// The height of the barrel's axis.
const BORE: f32 = 2.0;
pub const MUZZLE: Vec3 = vec3(21.5, 0.0, BORE);
pub const PORT: Vec3 = vec3(4.2, -1.0, BORE);
pub const LENS: Vec3 = vec3(15.3, 1.7, 2.45);
pub const LAMP: Vec3 = vec3(15.3, 0.0, 0.55);
/// High enough for the rail and the stock to stay well below the line of sight.
pub const WINDOW: Vec3 = vec3(4.0, 0.0, 5.55);

pub fn body() -> Pieces {
    upper() + lower() + grip() + stock() + rail() + handguard() + barrel() + laser() + flashlight() + sight()
}

/// Built round a hollow, so that the bolt slides out of sight behind the ejection port.
fn upper() -> Pieces {
    let shell = GUNMETAL.slab(&[(-1.9, 1.2), (2.5, 1.2), (2.5, 2.6), (-1.9, 2.6)], 1.8, 0.08)
        + GUNMETAL.bar((5.8, 6.9), (1.2, 2.6), 1.8, 0.08)
        + GUNMETAL.slab(&[(-2.0, 2.45), (7.0, 2.45), (7.0, 3.05), (-1.5, 3.05)], 1.95, 0.2)
        + GUNMETAL.bar((-2.0, 7.0), (1.1, 1.58), 1.95, 0.1)
        + DARK.bar((2.4, 5.9), (1.5, 2.5), 0.8, 0.0);
    let left = GUNMETAL.bar((2.4, 5.9), (1.5, 2.5), 0.5, 0.0).at(0.0, 0.6, 0.0)
        + DARK.bar((2.7, 6.3), (1.88, 2.22), 0.1, 0.0).at(0.0, 0.87, 0.0)
        + TAN.slab(&[(-1.4, 1.72), (1.5, 1.72), (2.0, 2.3), (-1.4, 2.3)], 0.2, 0.05).at(0.0, 0.88, 0.0)
        + DARK
            .slab(&[(-1.0, 1.84), (-0.84, 1.84), (-0.6, 2.18), (-0.76, 2.18)], 0.04, 0.0)
            .at(0.0, 0.98, 0.0)
            .row(3, 0.4);
    let deflector = GUNMETAL.slab(&[(1.3, 0.0), (2.4, 0.0), (2.4, 0.5), (2.1, 0.5)], 0.8, 0.06).turned(Vec3::X, 90.0);
    let cover = DARK.bar((2.6, 5.7), (0.85, 1.5), 0.12, 0.04).at(0.0, -1.03, 0.0);
    shell + left + deflector.at(0.0, -0.85, BORE) + cover + STEEL.pin((6.35, 2.72), 0.11, 2.02)
}

fn lower() -> Pieces {
    let frame = GUNMETAL.slab(&[(-1.8, 1.2), (-1.0, -0.05), (6.4, -0.05), (6.7, 1.2)], 1.6, 0.1)
        + GUNMETAL.slab(&[(3.15, 0.9), (3.15, -1.3), (6.35, -0.9), (6.35, 0.9)], 1.78, 0.1)
        + GUNMETAL.slab(&[(3.0, -1.15), (3.0, -1.55), (6.55, -1.1), (6.55, -0.7)], 1.98, 0.1)
        + DARK.slab(&[(3.7, 0.4), (3.7, -0.65), (5.8, -0.38), (5.8, 0.4)], 1.82, 0.0);
    let guard = GUNMETAL.slab(&[(0.3, -1.45), (0.3, -1.65), (2.5, -1.75), (2.5, -1.55)], 0.7, 0.05)
        + GUNMETAL.slab(&[(2.4, -1.55), (2.45, -1.75), (3.2, -1.4), (3.2, -1.18)], 0.68, 0.05);
    let trigger = STEEL.slab(&[(1.35, 0.0), (1.35, -0.7), (1.58, -0.65), (1.8, 0.0)], 0.3, 0.0)
        + STEEL.slab(&[(1.35, -0.7), (1.8, -1.25), (1.9, -1.18), (1.58, -0.65)], 0.3, 0.0);
    let selector = DARK.pin((0.0, 0.55), 0.28, 1.8)
        + ORANGE.slab(&[(-0.12, 0.42), (0.85, 0.3), (0.85, 0.48), (-0.08, 0.7)], 1.94, 0.04);
    let catch = DARK.bar((2.45, 2.95), (0.25, 1.0), 1.9, 0.06);
    frame + guard + trigger + selector + catch + STEEL.pin((-1.05, 0.8), 0.13, 1.7) + STEEL.pin((1.7, 0.6), 0.1, 1.68)
}

fn grip() -> Pieces {
    let groove = |index: usize| {
        let down = 0.5 * index as f32;
        DARK.slab(&[(-1.3, -1.15), (-0.1, -1.45), (-0.17, -1.66), (-1.37, -1.36)], 1.44, 0.0).at(
            -0.36 * down,
            0.0,
            -down,
        )
    };
    TAN.slab(&[(-1.15, 0.1), (0.9, 0.1), (-0.65, -4.3), (-2.7, -3.8)], 1.4, 0.3)
        + TAN.slab(&[(-1.95, 0.75), (-1.3, -0.6), (-0.5, -0.6), (-0.5, 0.2)], 1.3, 0.2)
        + DARK.slab(&[(-2.8, -3.7), (-0.45, -4.25), (-0.55, -4.55), (-2.85, -4.0)], 1.5, 0.1)
        + (0..5).map(groove).sum()
}

fn stock() -> Pieces {
    let tube = GUNMETAL.rod((-6.0, -1.9), 0.58, 12) + DARK.lathe(&[(-2.6, 0.58), (-2.5, 0.76), (-1.9, 0.76)], 12);
    tube.at(0.0, 0.0, 1.9)
        + TAN.slab(&[(-9.6, 1.0), (-4.6, 1.0), (-4.3, 2.2), (-5.1, 2.8), (-9.6, 2.8)], 1.65, 0.3)
        + TAN.slab(&[(-9.6, 1.2), (-9.4, -1.9), (-8.5, -1.9), (-8.5, 1.2)], 1.3, 0.15)
        + TAN.slab(&[(-8.7, -1.85), (-5.0, 1.1), (-6.1, 1.1), (-8.7, -1.0)], 1.0, 0.14)
        + DARK.slab(&[(-10.3, 2.75), (-10.1, -2.05), (-9.35, -2.05), (-9.55, 2.9)], 1.72, 0.22)
        + DARK.bar((-8.9, -5.7), (2.3, 2.95), 1.2, 0.14)
        + DARK.bar((-8.8, -8.1), (1.55, 1.85), 1.68, 0.0).row(3, 1.05)
        + STEEL.pin((-9.0, 0.3), 0.22, 1.38)
}

fn rail() -> Pieces {
    let section = [(-0.4, 3.18), (0.4, 3.18), (0.52, 3.3), (0.38, 3.46), (-0.38, 3.46), (-0.52, 3.3)];
    let tooth = GUNMETAL.slab(&section, 0.34, 0.0).map(Mesh::frontal);
    DARK.bar((-1.3, 16.4), (2.9, 3.27), 0.8, 0.0) + tooth.at(-1.1, 0.0, 0.0).row(29, 0.618)
}

/// An octagonal tube whose slots are real holes, over a dark liner.
fn handguard() -> Pieces {
    let edge = TAN.bar((7.4, 16.0), (0.95, 1.12), 0.28, 0.0).map(|it| it.pair(0.325));
    let face = edge + TAN.bar((7.4, 8.0), (0.95, 1.12), 0.37, 0.0).row(5, 2.0);
    let faces: Pieces = (1..8).map(|index| face.clone().turned(Vec3::X, 45.0 * index as f32)).sum();
    let collar = |back: f32, front: f32| {
        let section = polygon(8, 1.3);
        TAN.slab(&section, front - back, 0.09).map(Mesh::frontal).at((back + front) / 2.0, 0.0, 0.0)
    };
    let top = TAN.bar((7.4, 16.0), (0.9, 1.12), 0.93, 0.0);
    let stop = DARK.slab(&[(11.6, -1.0), (14.4, -1.0), (14.3, -2.2), (13.7, -2.2)], 0.85, 0.14);
    (faces + top + collar(7.0, 7.6) + collar(15.9, 16.6) + DARK.rod((7.0, 16.65), 0.9, 8) + stop).at(0.0, 0.0, BORE)
}

fn barrel() -> Pieces {
    let tip = MUZZLE.x;
    let tube = GUNMETAL.lathe(&[(16.6, 0.52), (17.3, 0.52), (17.45, 0.36), (19.3, 0.36)], 12)
        + ORANGE.rod((19.0, 19.2), 0.46, 12);
    let brake = GUNMETAL.lathe(&[(19.2, 0.0), (19.2, 0.48), (19.35, 0.58), (19.8, 0.58), (19.8, 0.0)], 12)
        + GUNMETAL.rod((20.35, 20.55), 0.56, 12)
        + GUNMETAL.lathe(&[(21.1, 0.0), (21.1, 0.58), (tip - 0.12, 0.58), (tip, 0.44), (tip, 0.24)], 12)
        + DARK.lathe(&[(19.8, 0.3), (21.1, 0.3), (tip, 0.24), (tip - 0.1, 0.0)], 12)
        + GUNMETAL.bar((19.7, 21.2), (0.34, 0.56), 0.56, 0.05).map(|it| it.around(2));
    (tube + brake).at(0.0, 0.0, BORE)
}

/// On the left, where it shows in first person and stays out of the sight.
fn laser() -> Pieces {
    let case = GUNMETAL.bar((-3.0, -0.3), (-0.75, 0.42), 1.0, 0.14)
        + DARK.bar((-2.6, -0.7), (-0.7, -0.1), 0.6, 0.0).at(0.0, -0.6, 0.0)
        + DARK.bar((-2.6, -1.2), (-0.5, 0.15), 0.1, 0.03).at(0.0, 0.5, 0.0)
        + ORANGE.bar((-2.5, -1.9), (0.35, 0.52), 0.5, 0.05)
        + STEEL.rod((0.4, 0.56), 0.2, 8).map(Mesh::upright).at(-1.0, 0.0, 0.0)
        + DARK.rod((-3.25, -2.9), 0.32, 10).at(0.0, 0.0, -0.18);
    let lens = DARK.rod((-0.4, -0.04), 0.33, 10) + ORANGE.rod((-0.1, 0.0), 0.2, 10);
    (case + lens).at(LENS.x, LENS.y, LENS.z)
}

/// Under the handguard.
fn flashlight() -> Pieces {
    let body = DARK.lathe(&[(-3.4, 0.0), (-3.4, 0.4), (-1.0, 0.4), (-0.7, 0.55), (0.0, 0.55), (0.0, 0.0)], 14);
    (body + STEEL.rod((-0.1, 0.02), 0.45, 14)).at(LAMP.x, LAMP.y, LAMP.z)
}

/// The scope's tube and mount.
fn sight() -> Pieces {
    let tube = GUNMETAL
        .lathe(&[(-1.0, 0.78), (-1.0, 0.86), (-0.93, 0.93), (-0.5, 0.93), (-0.44, 0.9), (0.5, 0.92)], 28)
        + TAN.lathe(&[(0.5, 0.92), (0.56, 1.0), (1.0, 1.0), (1.0, 0.92)], 28)
        + DARK.lathe(&[(1.0, 0.92), (-1.0, 0.78)], 28)
        + ORANGE.lathe(&[(-0.8, 0.93), (-0.8, 0.945), (-0.68, 0.945), (-0.68, 0.93)], 28);
    let turret = DARK.rod((0.88, 1.18), 0.28, 10).map(Mesh::upright);
    let mount = GUNMETAL.slab(&[(-1.4, -1.9), (-0.8, -1.9), (-0.2, -1.0), (-0.8, -1.0)], 0.7, 0.07)
        + GUNMETAL.slab(&[(0.6, -1.9), (1.2, -1.9), (0.8, -1.0), (0.2, -1.0)], 0.7, 0.07)
        + GUNMETAL.bar((-0.9, 0.9), (-1.2, -0.88), 0.8, 0.06)
        + DARK.bar((-1.6, 1.4), (-2.37, -1.82), 1.3, 0.1)
        + STEEL.pin((-0.9, -2.1), 0.16, 1.5).row(2, 1.6);
    (tube + turret.clone() + turret.turned(Vec3::X, 90.0) + mount).at(WINDOW.x, WINDOW.y, WINDOW.z)
}

/// The eyepiece, with coordinates that run right and down as its user sees it.
pub fn lens() -> Mesh {
    const RADIUS: f32 = 0.8;
    let mut disc = lathe(&[(-0.9, 0.0), (-0.9, RADIUS)], 28, Hue::Black);
    for vertex in &mut disc.vertices {
        vertex.uv = 0.5 - vec2(vertex.position.y, vertex.position.z) / (2.0 * RADIUS);
    }
    disc.at(WINDOW.x, WINDOW.y, WINDOW.z)
}

/// Straight inside the well, then bent about a point ahead of it.
pub fn magazine() -> Pieces {
    const PIVOT: Vec2 = vec2(16.25, -0.9);
    const RADIUS: f32 = 11.5;
    // A stretch of the bend, between two angles in radians, that reaches `half` to each side of its middle.
    let stretch = |from: f32, to: f32, half: f32| {
        [(from, half), (from, -half), (to, -half), (to, half)]
            .map(|(angle, out)| <(f32, f32)>::from(PIVOT - Vec2::from_angle(angle) * (RADIUS + out)))
    };
    let panel = |index: usize| {
        let (from, to) = (0.09 * index as f32, 0.09 * (index + 1) as f32);
        TAN.slab(&stretch(from, to, 1.3), 1.1, 0.0) + TAN.slab(&stretch(from + 0.008, to - 0.008, 1.12), 1.34, 0.1)
    };
    let round = BRASS.lathe(&[(3.7, 0.0), (3.7, 0.21), (4.9, 0.2), (5.1, 0.13), (5.5, 0.12), (5.9, 0.0)], 6);
    TAN.bar((3.45, 6.05), (-0.9, 0.7), 1.1, 0.0)
        + round.at(0.0, 0.0, 0.82)
        + (0..5).map(panel).sum()
        + ORANGE.slab(&stretch(0.45, 0.465, 1.33), 1.3, 0.0)
        + DARK.slab(&stretch(0.465, 0.5, 1.45), 1.5, 0.1)
}

/// The carrier in the port, and its handle on the left, where a shot can be seen to move it.
pub fn bolt() -> Pieces {
    let carrier = STEEL.bar((2.3, 5.85), (1.6, 2.45), 0.5, 0.12).at(0.0, -0.55, 0.0)
        + DARK.bar((4.4, 4.55), (1.8, 2.25), 0.1, 0.0).at(0.0, -0.77, 0.0).row(3, 0.35);
    let handle = STEEL.rod((0.85, 1.4), 0.14, 8)
        + ORANGE.lathe(&[(1.3, 0.0), (1.3, 0.2), (1.4, 0.27), (1.75, 0.27), (1.85, 0.18), (1.85, 0.0)], 10);
    carrier + handle.map(Mesh::frontal).at(5.9, 0.0, 2.05)
}
