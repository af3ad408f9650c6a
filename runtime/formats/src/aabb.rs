use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// An axis-aligned box. Its faces belong to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub mins: Vec3,
    pub maxs: Vec3,
}

impl Aabb {
    pub const POINT: Self = Self { mins: Vec3::ZERO, maxs: Vec3::ZERO };
    /// Holds nothing, and leaves any box that it is united with as it was.
    pub const EMPTY: Self = Self { mins: Vec3::MAX, maxs: Vec3::MIN };

    #[inline]
    pub const fn new(mins: Vec3, maxs: Vec3) -> Self {
        Self { mins, maxs }
    }

    #[inline]
    pub fn around(center: Vec3, half_size: Vec3) -> Self {
        Self::new(center - half_size, center + half_size)
    }

    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
    }

    #[inline]
    pub fn center(self) -> Vec3 {
        (self.mins + self.maxs) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec3 {
        self.maxs - self.mins
    }

    #[inline]
    pub fn half_size(self) -> Vec3 {
        self.size() * 0.5
    }

    #[inline]
    pub fn translated(self, offset: Vec3) -> Self {
        Self::new(self.mins + offset, self.maxs + offset)
    }

    #[inline]
    pub fn expanded(self, margin: Vec3) -> Self {
        Self::new(self.mins - margin, self.maxs + margin)
    }

    /// The bounds of this box once it is turned about the origin.
    pub fn rotated(self, rotation: Quat) -> Self {
        if rotation == Quat::IDENTITY {
            return self;
        }
        let axes = Mat3::from_quat(rotation);
        Self::around(axes * self.center(), axes.abs() * self.half_size())
    }

    #[inline]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self::around(transform.transform_point3(self.center()), transform.matrix3.abs() * self.half_size())
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        self.expanded(Vec3::splat(margin))
    }

    #[inline]
    pub fn distance_to(self, point: Vec3) -> f32 {
        self.nearest_point(point).distance(point)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.mins.min(other.mins), self.maxs.max(other.maxs))
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self.mins.cmple(other.maxs) & other.mins.cmple(self.maxs)).all()
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        (self.mins.cmple(other.mins) & other.maxs.cmple(self.maxs)).all()
    }

    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        self.encloses(Self::new(point, point))
    }

    #[inline]
    pub fn nearest_point(self, point: Vec3) -> Vec3 {
        point.max(self.mins).min(self.maxs)
    }

    /// Half the surface area: how likely a ray is to meet it.
    #[inline]
    pub fn half_area(self) -> f32 {
        let size = self.size();
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}
