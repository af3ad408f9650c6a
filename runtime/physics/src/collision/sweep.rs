use glam::Vec3;
use wide::f32x4;

use super::{Aabb, Contents, SurfaceFlags};
use crate::Id;

/// A sweep stops this far short of what it hits, so that rounding never leaves it inside.
pub const SURFACE_GAP: f32 = 0.125;

/// A box moved along a line. With [`Aabb::POINT`] it is a ray.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    pub from: Vec3,
    pub to: Vec3,
    pub bounds: Aabb,
    /// What stops it.
    pub mask: Contents,
}

impl Sweep {
    pub fn ray(from: Vec3, to: Vec3, mask: Contents) -> Self {
        Self { from, to, bounds: Aabb::POINT, mask }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The share of the way that was clear: 1 for a miss.
    pub fraction: f32,
    pub position: Vec3,
    /// Zero for a miss, and when `all_solid`.
    pub normal: Vec3,
    pub id: Option<Id>,
    pub contents: Contents,
    pub surface: SurfaceFlags,
    /// Its place among the shaders of the map that was hit.
    pub shader: Option<u16>,
    /// It began inside something. A sweep is free to leave what it begins in.
    pub start_solid: bool,
    /// It began inside something and would have ended there too, so it did not move.
    pub all_solid: bool,
}

impl Hit {
    pub const MISS: Self = Self {
        fraction: 1.0,
        position: Vec3::ZERO,
        normal: Vec3::ZERO,
        id: None,
        contents: Contents::empty(),
        surface: SurfaceFlags::empty(),
        shader: None,
        start_solid: false,
        all_solid: false,
    };

    pub fn is_blocked(&self) -> bool {
        self.fraction < 1.0
    }

    /// Keeps the earlier of this and a new stop.
    #[inline]
    pub(crate) fn stop(&mut self, fraction: f32, normal: Vec3, contents: Contents, shader: Option<u16>) {
        if fraction < self.fraction {
            *self = Self { fraction, normal, contents, shader, ..*self };
        }
    }

    pub(crate) fn begin_inside(&mut self, stays_inside: bool, contents: Contents) {
        self.start_solid = true;
        if stays_inside {
            *self = Self { fraction: 0.0, contents, start_solid: true, all_solid: true, ..Self::MISS };
        }
    }

    pub(crate) fn located(mut self, sweep: &Sweep) -> Self {
        self.position = if self.is_blocked() { sweep.from + (sweep.to - sweep.from) * self.fraction } else { sweep.to };
        self
    }
}

/// A sweep of a box about its centre, which makes the box's reach along a normal one dot product.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cast {
    pub start: Vec3,
    pub end: Vec3,
    pub half: Vec3,
    pub mask: Contents,
}

impl Cast {
    #[inline]
    pub fn new(sweep: &Sweep) -> Self {
        let (center, half) = (sweep.bounds.center(), sweep.bounds.half_size().abs());
        Self { start: sweep.from + center, end: sweep.to + center, half, mask: sweep.mask }
    }

    pub fn still(bounds: Aabb, mask: Contents) -> Self {
        Self { start: bounds.center(), end: bounds.center(), half: bounds.half_size().abs(), mask }
    }

    #[inline]
    pub fn relative_to(&self, origin: Vec3) -> Self {
        Self { start: self.start - origin, end: self.end - origin, ..*self }
    }

    #[inline]
    pub fn is_ray(&self) -> bool {
        self.half == Vec3::ZERO
    }

    #[inline]
    pub fn slab_test(&self) -> SlabTest {
        let (start, reach) = (lanes(self.start), lanes(self.half) + 2.0 * SURFACE_GAP);
        let way = lanes(self.end) - start;
        // A tiny stand-in for zero keeps the products finite.
        let inverse = way.abs().simd_lt(f32x4::splat(1e-12)).select(f32x4::splat(1e12), f32x4::ONE / way);
        SlabTest { ahead: start + reach, behind: start - reach, inverse }
    }
}

/// The spare lane repeats another, which changes no least or greatest.
#[inline(always)]
fn lanes(vector: Vec3) -> f32x4 {
    f32x4::from_array([vector.x, vector.y, vector.z, vector.z])
}

/// A cast made ready for many tests against bounding boxes. It errs toward a hit.
pub(crate) struct SlabTest {
    ahead: f32x4,
    behind: f32x4,
    inverse: f32x4,
}

impl SlabTest {
    /// Whether the cast may touch `bounds` no later than the fraction `limit`.
    #[inline(always)]
    pub fn reaches(&self, bounds: Aabb, limit: f32) -> bool {
        let low = (lanes(bounds.mins) - self.ahead) * self.inverse;
        let high = (lanes(bounds.maxs) - self.behind) * self.inverse;
        let (enter, leave) = (low.fast_min(high).fast_max(f32x4::ZERO), low.fast_max(high).fast_min(limit.into()));
        // Each axis must be entered before any is left.
        let [x, y, z, _] = leave.to_array();
        let leave = leave.fast_min(f32x4::from_array([y, z, x, x])).fast_min(f32x4::from_array([z, x, y, y]));
        enter.simd_le(leave).all()
    }

    /// When the cast enters each of four boxes, and a bit for each that it does by `limit`. The corners go by axis.
    #[inline(always)]
    pub fn entries(&self, mins: &[[f32; 4]; 3], maxs: &[[f32; 4]; 3], limit: f32) -> ([f32; 4], u32) {
        let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(limit));
        let [ahead, behind, inverse] = [self.ahead, self.behind, self.inverse].map(f32x4::to_array);
        for axis in 0..3 {
            let low = (f32x4::from_array(mins[axis]) - ahead[axis]) * inverse[axis];
            let high = (f32x4::from_array(maxs[axis]) - behind[axis]) * inverse[axis];
            (enter, leave) = (enter.fast_max(low.fast_min(high)), leave.fast_min(low.fast_max(high)));
        }
        (enter.to_array(), enter.simd_le(leave).to_bitmask())
    }
}
