//! Particles and ribbons: what a source leaves behind, and which outlives it.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use brushfire_render::{MaterialId, Scene, Sprite, Trail, TrailPoint};
use brushfire_sim::natives::Particles;
use glam::{Vec2, Vec3, Vec4};

/// Past this count the oldest give way.
const MOST_PARTICLES: usize = 8192;
/// From one source in one frame.
const MOST_AT_ONCE: usize = 4096;
const MOST_RIBBON_POINTS: usize = 128;

struct Particle {
    material: MaterialId,
    position: Vec3,
    velocity: Vec3,
    color: Vec4,
    born: f64,
    life: f32,
    size: f32,
    grow: f32,
    gravity: f32,
    drag: f32,
    roll: f32,
}

/// Where a source is this frame.
pub struct Source {
    pub material: MaterialId,
    pub position: Vec3,
    pub direction: Vec3,
    pub color: Vec4,
}

/// What a source remembers from frame to frame.
#[derive(Default)]
pub struct Emitter {
    last_position: Option<Vec3>,
    /// Fractions of a particle that are owed for time and for distance.
    owed: f32,
    has_burst: bool,
}

impl Emitter {
    /// Its next position is not joined to the last.
    pub fn lift(&mut self) {
        self.last_position = None;
    }

    /// Its next position is joined to this one.
    pub fn starting_at(position: Option<Vec3>) -> Self {
        Self { last_position: position, ..Self::default() }
    }
}

pub struct ParticleSystem {
    particles: VecDeque<Particle>,
    pub random: fastrand::Rng,
}

impl Default for ParticleSystem {
    fn default() -> Self {
        Self { particles: VecDeque::new(), random: fastrand::Rng::with_seed(0) }
    }
}

impl ParticleSystem {
    pub fn emit(&mut self, emitter: &mut Emitter, spec: &Particles, source: &Source, now: f64, seconds: f32) {
        if !std::mem::replace(&mut emitter.has_burst, true) {
            (0..spec.count).for_each(|_| self.add(spec, source, source.position, now));
        }
        let from = emitter.last_position.replace(source.position).unwrap_or(source.position);
        let for_distance = if spec.spacing > 0.0 { from.distance(source.position) / spec.spacing } else { 0.0 };
        let due = (spec.rate * seconds + for_distance).min(MOST_AT_ONCE as f32);
        let owed_before = emitter.owed;
        emitter.owed = (owed_before + due).fract();
        for index in 1..=(owed_before + due) as usize {
            self.add(spec, source, from.lerp(source.position, (index as f32 - owed_before) / due), now);
        }
    }

    fn add(&mut self, spec: &Particles, source: &Source, position: Vec3, now: f64) {
        if self.particles.len() == MOST_PARTICLES {
            self.particles.pop_front();
        }
        let random = &mut self.random;
        // Even over the cap of the sphere that the spread allows.
        let along = 1.0 - random.f32() * (1.0 - spec.spread.to_radians().cos());
        let across = Vec2::from_angle(random.f32() * TAU) * (1.0 - along * along).max(0.0).sqrt();
        let (u, v) = source.direction.any_orthonormal_pair();
        let direction = source.direction * along + u * across.x + v * across.y;
        self.particles.push_back(Particle {
            material: source.material,
            position,
            velocity: direction * spec.speed * (0.5 + random.f32() / 2.0),
            color: spec.color * source.color,
            born: now,
            life: spec.life,
            size: spec.size,
            grow: spec.grow,
            gravity: spec.gravity,
            drag: spec.drag,
            roll: random.f32() * 360.0,
        });
    }

    pub fn draw(&mut self, scene: &mut Scene, seconds: f32) {
        let (now, eye) = (scene.time, scene.camera.position);
        self.particles.retain_mut(|particle| {
            let age = (now - particle.born) as f32;
            if age >= particle.life {
                return false;
            }
            let step = seconds.min(age);
            particle.velocity.z -= particle.gravity * step;
            particle.velocity *= (-particle.drag * step).exp();
            particle.position += particle.velocity * step;
            let spent = age / particle.life;
            let size = particle.size * (1.0 + (particle.grow - 1.0) * spent);
            // One that the eye is inside would only smear the whole picture, at great cost.
            if particle.position.distance_squared(eye) > size * size {
                scene.sprites.push(Sprite {
                    roll: particle.roll,
                    color: particle.color.with_w(particle.color.w * (1.0 - spent)),
                    time_origin: particle.born,
                    ..Sprite::new(particle.material, particle.position, Vec2::splat(size))
                });
            }
            true
        });
    }
}

/// The recent path of a source.
pub struct Ribbon {
    pub material: MaterialId,
    pub width: f32,
    pub life: f32,
    pub color: Vec4,
    /// With the time of each, the newest last.
    pub points: VecDeque<(Vec3, f64)>,
}

impl Ribbon {
    pub fn extend(&mut self, position: Vec3, now: f64) {
        // The newest point slides along with the source until it has aged enough to be left behind.
        let interval = f64::from(self.life) / MOST_RIBBON_POINTS as f64;
        if self.points.iter().nth_back(1).zip(self.points.back()).is_some_and(|(a, b)| b.1 - a.1 < interval) {
            self.points.pop_back();
        }
        self.points.push_back((position, now));
    }

    /// Returns whether anything is left of it.
    pub fn draw(&mut self, scene: &mut Scene) -> bool {
        let left = |time: f64| 1.0 - (scene.time - time) as f32 / self.life.max(1e-3);
        self.points.retain(|(_, time)| left(*time) > 0.0);
        let point = |&(position, time): &(Vec3, f64)| TrailPoint {
            position,
            width: self.width,
            color: self.color.with_w(self.color.w * left(time)),
        };
        let points: Vec<_> = self.points.iter().map(point).collect();
        if points.len() > 1 {
            scene.trails.push(Trail { material: self.material, points });
        }
        !self.points.is_empty()
    }
}
