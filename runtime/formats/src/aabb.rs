//! Bounding boxes, in single precision for the game and in double for the map compiler.

use glam::{Affine3A, DVec3, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

macro_rules! aabb {
    ($name:ident, $vector:ident, $scalar:ident) => {
        /// An axis-aligned box. Its faces belong to it.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            pub mins: $vector,
            pub maxs: $vector,
        }

        impl $name {
            pub const POINT: Self = Self { mins: $vector::ZERO, maxs: $vector::ZERO };
            /// Holds nothing, and leaves any box that it is united with as it was.
            pub const EMPTY: Self = Self { mins: $vector::MAX, maxs: $vector::MIN };

            #[inline]
            pub const fn new(mins: $vector, maxs: $vector) -> Self {
                Self { mins, maxs }
            }

            #[inline]
            pub fn around(center: $vector, half_size: $vector) -> Self {
                Self::new(center - half_size, center + half_size)
            }

            pub fn of_points(points: impl IntoIterator<Item = $vector>) -> Self {
                points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
            }

            pub fn is_empty(self) -> bool {
                self.mins.x > self.maxs.x
            }

            #[inline]
            pub fn center(self) -> $vector {
                (self.mins + self.maxs) * 0.5
            }

            #[inline]
            pub fn size(self) -> $vector {
                self.maxs - self.mins
            }

            #[inline]
            pub fn half_size(self) -> $vector {
                self.size() * 0.5
            }

            #[inline]
            pub fn translated(self, offset: $vector) -> Self {
                Self::new(self.mins + offset, self.maxs + offset)
            }

            #[inline]
            pub fn expanded(self, margin: $vector) -> Self {
                Self::new(self.mins - margin, self.maxs + margin)
            }

            #[inline]
            pub fn grown(self, margin: $scalar) -> Self {
                self.expanded($vector::splat(margin))
            }

            #[inline]
            pub fn distance_to(self, point: $vector) -> $scalar {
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
            pub fn contains(self, point: $vector) -> bool {
                self.encloses(Self::new(point, point))
            }

            #[inline]
            pub fn nearest_point(self, point: $vector) -> $vector {
                point.max(self.mins).min(self.maxs)
            }

            /// Half the surface area: how likely a ray is to meet it.
            #[inline]
            pub fn half_area(self) -> $scalar {
                let size = self.size();
                size.x * size.y + size.y * size.z + size.z * size.x
            }
        }
    };
}

aabb!(Aabb, Vec3, f32);
aabb!(DAabb, DVec3, f64);

impl From<Aabb> for DAabb {
    fn from(bounds: Aabb) -> Self {
        Self::new(bounds.mins.into(), bounds.maxs.into())
    }
}

impl Aabb {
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
}
