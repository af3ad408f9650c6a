//! Quake's angles: (pitch, yaw, roll) in degrees, where positive pitch looks down.

use glam::{EulerRot, Quat, Vec3};

pub fn rotation(angles: Vec3) -> Quat {
    if angles == Vec3::ZERO {
        return Quat::IDENTITY;
    }
    Quat::from_euler(EulerRot::ZYX, angles.y.to_radians(), angles.x.to_radians(), angles.z.to_radians())
}

pub fn angles_of_rotation(rotation: Quat) -> Vec3 {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::ZYX);
    Vec3::new(pitch.to_degrees(), yaw.to_degrees(), roll.to_degrees())
}

/// The angles that face along `direction`.
pub fn angles_of(direction: Vec3) -> Vec3 {
    let pitch = libm::atan2f(-direction.z, direction.truncate().length());
    Vec3::new(pitch.to_degrees(), libm::atan2f(direction.y, direction.x).to_degrees(), 0.0)
}

/// XML's `YawPitchRoll` gives the turn about each axis: x is roll, y pitch and z yaw.
pub(crate) fn angles_of_axes(turns: Vec3) -> Vec3 {
    Vec3::new(turns.y, turns.z, turns.x)
}
