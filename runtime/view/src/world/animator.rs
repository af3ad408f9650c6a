//! Where an `Animator` has moved a picture to, a given time after its actor spawned.

use std::f32::consts::TAU;

use brushfire_render::Transform;
use brushfire_sim::natives::Animator;
use brushfire_sim::rotation;
use glam::Vec3;

/// How far through its `time` it is, from 0 to 1. One that removes its actor ends; the others repeat.
fn phase(animator: &Animator, age: f64) -> f32 {
    let cycles = age / f64::from(animator.time).max(1e-3);
    if animator.remove { cycles.min(1.0) as f32 } else { cycles.fract() as f32 }
}

pub fn animate(animator: &Animator, mut transform: Transform, age: f64, eye: Vec3) -> Transform {
    let phase = phase(animator, age);
    if animator.follow_camera {
        transform.position += eye;
    }
    if animator.circle {
        let (sin, cos) = (phase * TAU).sin_cos();
        transform.position += Vec3::new(cos, sin, 0.0) * animator.radius;
    }
    if animator.straight {
        transform.position += match animator.destination {
            Some(destination) => destination * phase,
            None => Vec3::Z * animator.bob * (phase * TAU).sin(),
        };
    }
    if animator.spline {
        transform.position += along_spline(&animator.points, phase);
    }
    if animator.rotate {
        transform.rotation *= rotation((animator.spin.as_dvec3() * age % 360.0).as_vec3());
    }
    transform
}

/// Which of `count` pictures shows.
pub fn picture(animator: &Animator, age: f64, count: usize) -> usize {
    if animator.flipbook { ((phase(animator, age) * count as f32) as usize).min(count.saturating_sub(1)) } else { 0 }
}

/// A closed Catmull-Rom curve through the points.
fn along_spline(points: &[Vec3], phase: f32) -> Vec3 {
    if points.is_empty() {
        return Vec3::ZERO;
    }
    let place = phase * points.len() as f32;
    let [a, b, c, d] = [0, 1, 2, 3].map(|step| points[(place as usize + points.len() + step - 1) % points.len()]);
    let t = place.fract();
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_animator_moves_the_picture_its_own_way() {
        let plain = || Animator { time: 2.0, radius: 10.0, bob: 4.0, ..Animator::default() };
        let square = vec![Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
        let far = Some(Vec3::X * 100.0);
        for (animator, age, expected) in [
            (Animator { circle: true, ..plain() }, 0.5, Vec3::Y * 10.0),
            (Animator { straight: true, ..plain() }, 1.5, Vec3::Z * -4.0),
            (Animator { straight: true, destination: far, ..plain() }, 2.5, Vec3::X * 25.0),
            (Animator { straight: true, destination: far, remove: true, ..plain() }, 2.5, Vec3::X * 100.0),
            (Animator { follow_camera: true, ..plain() }, 0.5, Vec3::splat(7.0)),
            (Animator { spline: true, points: square.clone(), ..plain() }, 1.5, Vec3::NEG_Y),
            (Animator { spline: true, points: square, ..plain() }, 0.25, Vec3::new(0.625, 0.625, 0.0)),
        ] {
            let moved = animate(&animator, Transform::default(), age, Vec3::splat(7.0)).position;
            assert!(moved.abs_diff_eq(expected, 1e-4), "{animator:?}: {moved}");
        }
        let spinning = Animator { rotate: true, spin: Vec3::Y * 180.0, ..plain() };
        let turned = animate(&spinning, Transform::default(), 0.5, Vec3::ZERO).rotation;
        assert!((turned * Vec3::X).abs_diff_eq(Vec3::Y, 1e-4));
    }

    #[test]
    fn a_flipbook_repeats_unless_it_removes_its_actor() {
        let repeating = Animator { flipbook: true, time: 0.6, ..Animator::default() };
        let once = Animator { remove: true, ..repeating.clone() };
        assert_eq!([0.0, 0.2, 0.5, 0.7].map(|age| picture(&repeating, age, 4)), [0, 1, 3, 0]);
        assert_eq!([0.0, 0.2, 0.5, 0.7].map(|age| picture(&once, age, 4)), [0, 1, 3, 3]);
    }
}
