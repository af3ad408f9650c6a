//! Spends a step's velocity: sliding along what is in the way, and climbing it if it is low.

use glam::Vec3;
use smallvec::SmallVec;

use super::motion::PlayerMove;

/// Deflections overshoot a little, so that the next sweep leads away from the plane despite rounding.
const OVERCLIP: f32 = 1.001;
const MOST_SWEEPS: usize = 4;
/// A velocity presses on a plane unless it leaves it at this speed.
const LEAVING_SPEED: f32 = 0.1;
/// Normals whose dot product is over this count as one plane.
const SAME_PLANE: f32 = 0.99;
const EXACTLY_SAME_PLANE: f32 = 0.999_999;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gravity {
    On,
    Off,
}

/// Removes the part of `velocity` along `normal`.
pub(super) fn clip_velocity(velocity: Vec3, normal: Vec3) -> Vec3 {
    let along = velocity.dot(normal);
    velocity - normal * if along < 0.0 { along * OVERCLIP } else { along / OVERCLIP }
}

/// The velocity to move by, which is the mean over the step, and the one to end the step with. They turn together.
#[derive(Clone, Copy)]
struct Velocities {
    mean: Vec3,
    last: Vec3,
}

impl Velocities {
    fn map(self, change: impl Fn(Vec3) -> Vec3) -> Self {
        Self { mean: change(self.mean), last: change(self.last) }
    }

    fn presses_on(&self, plane: Vec3) -> bool {
        self.mean.dot(plane) < LEAVING_SPEED
    }

    /// What is left once no plane is pressed on. Two planes leave their crease; three leave nothing.
    fn confined(self, planes: &[Vec3]) -> Option<Self> {
        let Some(first) = planes.iter().position(|&plane| self.presses_on(plane)) else { return Some(self) };
        let others = || (0..planes.len()).filter(move |&index| index != first);
        let mut left = self.map(|velocity| clip_velocity(velocity, planes[first]));
        for second in others() {
            if !left.presses_on(planes[second]) {
                continue;
            }
            left = left.map(|velocity| clip_velocity(velocity, planes[second]));
            if left.mean.dot(planes[first]) < 0.0 {
                let crease = planes[first].cross(planes[second]).normalize_or_zero();
                left = self.map(|velocity| crease * crease.dot(velocity));
                if others().any(|third| third != second && left.presses_on(planes[third])) {
                    return None;
                }
            }
        }
        Some(left)
    }
}

impl PlayerMove<'_> {
    /// Returns whether anything was in the way.
    pub fn slide(&mut self, gravity: Gravity) -> bool {
        self.slide_among(gravity, SAME_PLANE)
    }

    /// Between two planes that are nearly one, the ordinary slide can make no headway at all. This tells them apart.
    pub fn slide_carefully(&mut self) {
        self.slide_among(Gravity::On, EXACTLY_SAME_PLANE);
    }

    fn slide_among(&mut self, gravity: Gravity, same_plane: f32) -> bool {
        let mut velocities = Velocities { mean: self.velocity, last: self.velocity };
        if gravity == Gravity::On {
            velocities.last.z -= self.tuning.gravity * self.dt;
            velocities.mean.z = (velocities.mean.z + velocities.last.z) * 0.5;
            if let Some(surface) = self.surface {
                velocities.mean = clip_velocity(velocities.mean, surface);
            }
        }
        let unhindered = velocities.last;
        // Counting the first direction as a plane keeps a slide from ever turning back.
        let mut planes: SmallVec<[Vec3; MOST_SWEEPS + 2]> = self.surface.into_iter().collect();
        planes.push(velocities.mean.normalize_or_zero());
        let (mut time_left, mut blocked) = (self.dt, false);
        for _ in 0..MOST_SWEEPS {
            let hit = self.sweep(self.position, self.position + velocities.mean * time_left);
            if hit.all_solid {
                // Falling speed must not build up while trapped.
                self.velocity = velocities.mean.with_z(0.0);
                return true;
            }
            self.position = hit.position;
            if !hit.is_blocked() {
                break;
            }
            self.touch(&hit);
            (time_left, blocked) = (time_left - time_left * hit.fraction, true);
            if planes.iter().any(|plane| plane.dot(hit.normal) > same_plane) {
                velocities.mean += hit.normal;
                continue;
            }
            planes.push(hit.normal);
            let Some(confined) = velocities.confined(&planes) else {
                self.velocity = Vec3::ZERO;
                return true;
            };
            velocities = confined;
        }
        self.velocity = match gravity {
            _ if self.walker.momentum_timer > 0.0 => unhindered,
            Gravity::On => velocities.last,
            Gravity::Off => velocities.mean,
        };
        blocked
    }

    /// A slide that is blocked is made again from a step higher, and then lowered.
    pub fn slide_and_step(&mut self, gravity: Gravity) {
        let (start, velocity, step) = (self.position, self.velocity, Vec3::Z * self.tuning.step_height);
        if !self.slide(gravity) {
            return;
        }
        if self.velocity.z > 0.0 && self.sweep(start, start - step).normal.z < self.tuning.min_floor_normal {
            return;
        }
        let raised = self.sweep(start, start + step);
        if raised.all_solid {
            return;
        }
        let unstepped = self.position.z;
        (self.position, self.velocity) = (raised.position, velocity);
        self.slide(gravity);
        let lowered = self.sweep(self.position, self.position - Vec3::Z * (raised.position.z - start.z));
        self.position = lowered.position;
        if lowered.is_blocked() {
            self.velocity = clip_velocity(self.velocity, lowered.normal);
        }
        // Less than this is a slope or rounding.
        const LEAST_STEP: f32 = 2.0;
        if self.position.z - unstepped.max(start.z) > LEAST_STEP {
            self.outcome.stepped = self.position.z - start.z;
        }
    }
}
