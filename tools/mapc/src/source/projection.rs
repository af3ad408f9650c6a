//! The three ways in which editors say how a texture lies on a face.

use glam::{DVec2, DVec3, DVec4};

#[derive(Clone, Copy, Debug)]
pub enum Projection {
    /// Along the axis nearest to the normal, in pixels and degrees.
    Standard { shift: DVec2, rotation: f64, scale: DVec2 },
    /// Valve 220: two axes, each with its shift in pixels.
    Axes { axes: [DVec4; 2], scale: DVec2 },
    /// Brush primitives: from coordinates within the plane to repeats of the texture.
    Matrix([DVec3; 2]),
}

impl Projection {
    /// What to dot with (x, y, z, 1) for s and t, on a face with `normal` and a texture of `pixels`.
    pub fn rows(&self, normal: DVec3, pixels: DVec2) -> [DVec4; 2] {
        match *self {
            Self::Standard { shift, rotation, scale } => {
                // Editors break ties in this order, at exactly 45 degrees.
                let lean = normal.abs() + DVec3::new(1e-4, 0.0, 2e-4);
                let (right, up) =
                    [(DVec3::Y, DVec3::Z), (DVec3::X, DVec3::Z), (DVec3::X, DVec3::Y)][lean.max_position()];
                let (sin, cos) = rotation.to_radians().sin_cos();
                let axes = [(right * cos + up * sin).extend(shift.x), (right * sin - up * cos).extend(shift.y)];
                Self::Axes { axes, scale }.rows(normal, pixels)
            }
            Self::Axes { axes, scale } => [0, 1].map(|row| {
                let scale = if scale[row].abs() < 1e-6 { 1.0 } else { scale[row] };
                (axes[row].truncate() / scale).extend(axes[row].w) / pixels[row]
            }),
            Self::Matrix(rows) => {
                let right = DVec3::Z.cross(normal);
                let right = if right.length() < 1e-6 { DVec3::Y } else { right.normalize() };
                let down = right.cross(normal);
                rows.map(|row| (right * row.x + down * row.y).extend(row.z))
            }
        }
    }
}
