//! Particles and ribbons: what a source leaves behind, and which outlives it.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::Arc;

use brushfire_physics::{Aabb, Contents, Space, Sweep};
use brushfire_render::{
    AssetCatalog, Blend, MaterialId, ModelId, ModelInstance, Scene, Sprite, Trail, TrailPoint, Transform,
};
use brushfire_sim::natives::Particles;
use brushfire_sim::{angles_of, rotation};
use glam::{Vec2, Vec3, Vec4};

/// Past this count the oldest give way.
const MOST_PARTICLES: usize = 8192;
/// From one source in one frame.
const MOST_AT_ONCE: usize = 4096;
const MOST_RIBBON_POINTS: usize = 128;
/// Each takes a draw of its own, so only this many of the newest are shown.
const MOST_MESHES: usize = 256;
/// What particles, beams and ribbons look like when they name no texture.
const GLOW: &str = "*dot";
/// One that meets a floor slower than this comes to rest, and does so silently.
const RESTING_SPEED: f32 = 40.0;
/// The share of its life that a mesh spends fading.
const MESH_FADE: f32 = 0.2;

/// The material of particles, beams and ribbons.
pub fn glow(assets: &AssetCatalog, texture: Option<&Arc<str>>) -> MaterialId {
    match texture {
        Some(texture) => assets.material(texture, Blend::Transparent),
        None => assets.material(GLOW, Blend::Add),
    }
}

#[derive(Clone, Copy)]
pub enum Form {
    Sprite(MaterialId),
    Mesh(ModelId),
}

struct Particle {
    form: Form,
    position: Vec3,
    velocity: Vec3,
    color: Vec4,
    born: f64,
    life: f32,
    size: f32,
    grow: f32,
    gravity: f32,
    drag: f32,
    /// How a mesh is turned. Only its x matters to a sprite, as its roll.
    angles: Vec3,
    /// Degrees a second.
    spin: Vec3,
    bounce: f32,
    bounce_sound: Option<Arc<str>>,
    is_resting: bool,
}

impl Particle {
    /// Says whether it bounced hard enough to be heard.
    fn fly(&mut self, space: &Space, seconds: f32) -> bool {
        self.velocity.z -= self.gravity * seconds;
        self.velocity *= (-self.drag * seconds).exp();
        self.angles += self.spin * seconds;
        let (from, to) = (self.position, self.position + self.velocity * seconds);
        let way = Sweep { from, to, bounds: Aabb::POINT, mask: Contents::MASK_SOLID };
        let hit = (self.bounce > 0.0).then(|| space.trace(&way, &|_| false)).filter(|hit| hit.is_blocked());
        self.position = hit.map_or(to, |hit| hit.position);
        let Some(hit) = hit else { return false };
        let is_hard = -self.velocity.dot(hit.normal) > RESTING_SPEED;
        (self.velocity, self.spin) = (self.velocity.reflect(hit.normal) * self.bounce, self.spin * self.bounce);
        self.is_resting = hit.all_solid || !is_hard && hit.normal.z > 0.7;
        if self.is_resting {
            self.angles.x = 0.0;
        }
        is_hard
    }
}

/// Where a source is this frame.
pub struct Source {
    pub form: Form,
    pub position: Vec3,
    pub direction: Vec3,
    /// Added to each particle's own.
    pub velocity: Vec3,
    pub color: Vec4,
}

impl Source {
    pub fn new(assets: &AssetCatalog, spec: &Particles, position: Vec3, direction: Vec3) -> Self {
        let sprite = || Form::Sprite(glow(assets, spec.texture.as_ref()));
        let form = spec.mesh.as_ref().map_or_else(sprite, |path| Form::Mesh(assets.model(path)));
        Self { form, position, direction, velocity: Vec3::ZERO, color: Vec4::ONE }
    }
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
            form: source.form,
            position,
            velocity: source.velocity + direction * spec.speed * (0.5 + random.f32() / 2.0),
            color: spec.color * source.color,
            born: now,
            life: spec.life,
            size: spec.size,
            grow: spec.grow,
            gravity: spec.gravity,
            drag: spec.drag,
            angles: match source.form {
                Form::Sprite(_) => Vec3::X * random.f32() * 360.0,
                Form::Mesh(_) => angles_of(direction),
            },
            spin: Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0)) * spec.spin,
            bounce: spec.bounce,
            bounce_sound: spec.bounce_sound.clone(),
            is_resting: false,
        });
    }

    /// `heard` is given the sound and the place of each bounce.
    pub fn draw(&mut self, scene: &mut Scene, space: &Space, seconds: f32, mut heard: impl FnMut(&Arc<str>, Vec3)) {
        let (now, eye, mut meshes) = (scene.time, scene.camera.position, 0);
        self.particles.retain(|particle| ((now - particle.born) as f32) < particle.life);
        for particle in self.particles.iter_mut().rev() {
            let age = (now - particle.born) as f32;
            if !particle.is_resting && particle.fly(space, seconds.min(age)) {
                particle.bounce_sound.iter().for_each(|sound| heard(sound, particle.position));
            }
            let (spent, Particle { position, color, angles, .. }) = (age / particle.life, &*particle);
            let growth = 1.0 + (particle.grow - 1.0) * spent;
            match particle.form {
                // One that the eye is inside would only smear the whole picture, at great cost.
                Form::Sprite(_) if position.distance(eye) <= particle.size * growth => {}
                Form::Sprite(material) => scene.sprites.push(Sprite {
                    roll: angles.x,
                    color: color.with_w(color.w * (1.0 - spent)),
                    time_origin: particle.born,
                    ..Sprite::new(material, *position, Vec2::splat(particle.size * growth))
                }),
                Form::Mesh(_) if meshes == MOST_MESHES => {}
                Form::Mesh(model) => {
                    let transform =
                        Transform { position: *position, rotation: rotation(*angles), scale: Vec3::splat(growth) };
                    let tint = color.with_w(color.w * ((1.0 - spent) / MESH_FADE).min(1.0));
                    scene.models.push(ModelInstance {
                        tint,
                        time_origin: particle.born,
                        ..ModelInstance::new(model, transform)
                    });
                    meshes += 1;
                }
            }
        }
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
