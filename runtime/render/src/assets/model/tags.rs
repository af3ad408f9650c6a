//! Where a model's tags are in a pose.

use brushfire_formats::glb::Skeleton;
use brushfire_formats::md3::Md3;
use glam::{Mat3, Quat, Vec3};

use crate::{Frames, ModelPose, Transform};

pub fn of_md3(md3: &Md3, name: &str, frames: Frames) -> Option<Transform> {
    let (from, to, blend) = (md3.tag(name, frames.from)?, md3.tag(name, frames.to)?, frames.blend.clamp(0.0, 1.0));
    Some(Transform::new(from.origin.lerp(to.origin, blend), rotation(from.axes).slerp(rotation(to.axes), blend)))
}

pub fn of_skeleton(skeleton: &Skeleton, name: &str, ModelPose { layers, edits, .. }: &ModelPose) -> Option<Transform> {
    let node = skeleton.node(name)?;
    let place = if edits.is_empty() { skeleton.place(node, layers) } else { skeleton.places(layers, edits)[node] };
    place.is_finite().then(|| Transform::new(place.translation.into(), rotation(place.matrix3.into())))
}

/// Exporters leave scale and skew in tags.
fn rotation(axes: Mat3) -> Quat {
    let forward = axes.x_axis.normalize_or(Vec3::X);
    let up = forward.cross(axes.y_axis).normalize_or(forward.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up)).normalize()
}
