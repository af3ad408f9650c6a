//! Convex solids as lists of planes.
//!
//! Sweeping a box is sweeping its centre against planes pushed out by the box. That is exact only if the list also has
//! bevels: planes that touch the solid along the axes, and along each edge crossed with each axis.

use glam::{DVec3, Quat, Vec3};

use super::sweep::Cast;
use super::{Aabb, Contents, Hit, SURFACE_GAP};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Side {
    pub normal: Vec3,
    pub distance: f32,
    pub shader: Option<u16>,
}

impl Side {
    #[inline]
    pub fn new(normal: Vec3, distance: f32) -> Self {
        Self { normal, distance, shader: None }
    }

    /// The plane with this normal that touches `points` and has them all behind it.
    #[inline]
    pub fn touching(normal: Vec3, points: &[Vec3]) -> Self {
        Self::new(normal, points.iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max))
    }

    pub fn rotated(self, rotation: Quat) -> Self {
        Self { normal: rotation * self.normal, ..self }
    }

    /// How far the box is in front at the start and at the end.
    #[inline]
    pub fn clearances(&self, cast: &Cast) -> (f32, f32) {
        let distance = self.distance + self.normal.abs().dot(cast.half);
        (self.normal.dot(cast.start) - distance, self.normal.dot(cast.end) - distance)
    }
}

#[inline]
pub(crate) fn box_sides(Aabb { mins, maxs }: Aabb) -> [Side; 6] {
    [
        Side::new(Vec3::NEG_X, -mins.x),
        Side::new(Vec3::X, maxs.x),
        Side::new(Vec3::NEG_Y, -mins.y),
        Side::new(Vec3::Y, maxs.y),
        Side::new(Vec3::NEG_Z, -mins.z),
        Side::new(Vec3::Z, maxs.z),
    ]
}

/// The normals that a bevel along `edge` may have.
pub(crate) fn bevel_normals(edge: Vec3) -> impl Iterator<Item = Vec3> {
    let direction = edge.normalize_or_zero();
    let normals = Vec3::AXES.into_iter().map(move |axis| direction.cross(axis));
    normals.filter(|normal| normal.length_squared() > 1e-6).map(Vec3::normalize).flat_map(|normal| [normal, -normal])
}

pub(crate) fn edges(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

pub(crate) enum Crossing {
    Clear,
    Enters { fraction: f32, side: Side },
    BeginsInside { stays: bool },
}

#[inline]
pub(crate) fn cross(cast: &Cast, sides: impl IntoIterator<Item = Side>) -> Crossing {
    let (mut enter, mut leave, mut entered) = (-1.0, 1.0f32, None);
    let mut ends_outside = false;
    for side in sides {
        let (before, after) = side.clearances(cast);
        if before > 0.0 {
            if after >= SURFACE_GAP || after >= before {
                return Crossing::Clear;
            }
            let fraction = ((before - SURFACE_GAP) / (before - after)).max(0.0);
            if fraction > enter {
                (enter, entered) = (fraction, Some(side));
            }
        } else if after > 0.0 {
            ends_outside = true;
            leave = leave.min((before + SURFACE_GAP) / (before - after));
        }
    }
    match entered {
        None => Crossing::BeginsInside { stays: !ends_outside },
        Some(side) if enter < leave => Crossing::Enters { fraction: enter, side },
        Some(_) => Crossing::Clear,
    }
}

#[inline]
pub(crate) fn cast_solid(cast: &Cast, sides: impl IntoIterator<Item = Side>, contents: Contents, hit: &mut Hit) {
    match cross(cast, sides) {
        Crossing::Clear => {}
        Crossing::Enters { fraction, side } => hit.stop(fraction, side.normal, contents, side.shader),
        Crossing::BeginsInside { stays } => hit.begin_inside(stays, contents),
    }
}

/// The corners of a solid, found by trimming a huge square on each side with all the others.
pub(crate) fn corners(sides: &[Side]) -> Vec<Vec3> {
    const HUGE: f64 = 1.0e6;
    // The work is quadratic. Before its bevels, a brush has the six sides of its bounds and at most 256 faces.
    const MOST_SIDES: usize = 6 + 256;
    let sides = &sides[..sides.len().min(MOST_SIDES)];
    let mut corners: Vec<Vec3> = Vec::new();
    for side in sides {
        let Some(normal) = side.normal.as_dvec3().try_normalize() else { continue };
        let (u, v) = normal.any_orthonormal_pair();
        let square = [u + v, u - v, -u - v, v - u].map(|corner| normal * f64::from(side.distance) + corner * HUGE);
        for corner in sides.iter().fold(square.to_vec(), trim) {
            if !corners.iter().any(|known| known.abs_diff_eq(corner.as_vec3(), 0.05)) {
                corners.push(corner.as_vec3());
            }
        }
    }
    corners
}

fn trim(polygon: Vec<DVec3>, side: &Side) -> Vec<DVec3> {
    const SLACK: f64 = 0.002;
    let height = |point: DVec3| point.dot(side.normal.as_dvec3()) - f64::from(side.distance) - SLACK;
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (index, &point) in polygon.iter().enumerate() {
        let next = polygon[(index + 1) % polygon.len()];
        let (here, there) = (height(point), height(next));
        if here <= 0.0 {
            kept.push(point);
        }
        if (here <= 0.0) != (there <= 0.0) {
            kept.push(point.lerp(next, here / (here - there)));
        }
    }
    kept
}
