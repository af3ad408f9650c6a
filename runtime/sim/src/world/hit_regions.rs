//! What a hit was on: which part of an actor, and what surface.

use std::sync::Arc;

use brushfire_formats::glb::{AnimationLayer, Skeleton};
use brushfire_physics::Hit;
use glam::{Quat, Vec3};

use super::{Animation, LiveActor, World};
use crate::natives::{Region, RegionShape};
use crate::{TICK_SECONDS, rotation};

/// A line is followed through a shape in at most this many steps.
const MOST_STEPS: f32 = 256.0;

/// All that places an actor's regions at one moment.
#[derive(Clone)]
pub(crate) struct Posture {
    pub position: Vec3,
    rotation: Quat,
    /// The height of its feet, and its share of its standing height.
    crouch: (f32, f32),
    animation: Option<Animation>,
    tick: u64,
}

/// A region in the actor's own space. A sphere is a capsule whose ends meet.
enum Solid {
    Capsule { from: Vec3, to: Vec3, radius: f32 },
    Box { center: Vec3, rotation: Quat, half: Vec3 },
}

impl Solid {
    /// `place` takes a point of the region to the actor's space.
    fn of(region: &Region, rotation: Quat, stretch: Vec3, place: impl Fn(Vec3) -> Vec3) -> Self {
        let (from, radius) = (place(region.at), region.radius);
        match region.shape {
            RegionShape::Sphere => Self::Capsule { from, to: from, radius },
            RegionShape::Capsule => Self::Capsule { from, to: place(region.to), radius },
            RegionShape::Box => Self::Box { center: from, rotation, half: (region.size * stretch).abs() / 2.0 },
        }
    }

    /// Zero inside.
    fn distance(&self, point: Vec3) -> f32 {
        match *self {
            Self::Capsule { from, to, radius } => {
                let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
                (point.distance(from.lerp(to, share.clamp(0.0, 1.0))) - radius).max(0.0)
            }
            Self::Box { center, rotation, half } => {
                ((rotation.inverse() * (point - center)).abs() - half).max(Vec3::ZERO).length()
            }
        }
    }
}

impl World {
    pub(crate) fn posture(&self, live: &LiveActor) -> Posture {
        let boxes = live.walker_bounds().zip(live.archetype.walking.as_ref().map(|it| it.tuning.bounds));
        Posture {
            position: live.actor.position,
            rotation: rotation(live.body_angles()),
            crouch: boxes
                .map_or((0.0, 1.0), |(now, full)| (now.mins.z, now.size().z / full.size().z.max(f32::EPSILON))),
            animation: live.archetype.skeleton.as_ref().and_then(|_| live.actor.animation.clone()),
            tick: self.tick(),
        }
    }

    /// The region that a line meets first on its way on from `point`, or else passes nearest.
    pub(crate) fn region_hit(&self, live: &LiveActor, posture: &Posture, point: Vec3, way: Vec3) -> Option<Arc<str>> {
        let (solids, back) = (self.solids(live, posture), posture.rotation.inverse());
        let (start, direction) = (back * (point - posture.position), back * way.normalize_or_zero());
        let length = self.bounds(live).size().length().max(1.0);
        let (mut gone, mut best) = (0.0, (f32::MAX, 0));
        while gone <= length && best.0 > 0.0 {
            let distances = solids.iter().map(|solid| solid.distance(start + direction * gone));
            let nearest = distances.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))?;
            best = if nearest.0 < best.0 { nearest } else { best };
            // Nothing is nearer than that, so the step cannot pass through a region.
            gone += nearest.0.max(length / MOST_STEPS);
        }
        live.archetype.regions[best.1].name.clone()
    }

    fn solids(&self, live: &LiveActor, posture: &Posture) -> Vec<Solid> {
        let (archetype, (feet, share)) = (&live.archetype, posture.crouch);
        let skeleton = archetype.skeleton.as_deref();
        let layers = skeleton.and_then(|skeleton| self.logical_clip(live, skeleton, posture));
        let solid = |region: &Region| match skeleton.and_then(|it| Some((it, it.node(region.bone.as_ref()?)?))) {
            Some((skeleton, node)) => {
                let (_, turn, origin) = skeleton.place(node, layers.as_slice()).to_scale_rotation_translation();
                Solid::of(region, turn, archetype.look.scale, |at| (origin + turn * at) * archetype.look.scale)
            }
            None => {
                Solid::of(region, Quat::IDENTITY, Vec3::ONE.with_z(share), |at| at.with_z(feet + (at.z - feet) * share))
            }
        };
        archetype.regions.iter().map(solid).collect()
    }

    /// What the logic knows the model to play: the clip that it asked for, or else the resting one.
    fn logical_clip(&self, live: &LiveActor, skeleton: &Skeleton, posture: &Posture) -> Option<AnimationLayer> {
        let since =
            |tick: u64| (posture.tick.saturating_sub(tick) as f64 * TICK_SECONDS) as f32 * self.time_scale(live);
        let length = |clip: usize| skeleton.clips[clip].duration.max(f32::EPSILON);
        let resting = live.archetype.look.mesh.as_ref().and_then(|mesh| skeleton.clip(mesh.clip.as_ref()?));
        let asked = posture.animation.as_ref().and_then(|it| Some((skeleton.clip(&it.name)?, since(it.since))));
        let asked = asked.filter(|(clip, seconds)| *seconds < length(*clip) || resting.is_none());
        let (clip, seconds) = asked.or(resting.map(|clip| (clip, since(live.actor.born) % length(clip))))?;
        Some(AnimationLayer { clip, seconds, weight: 1.0, within: None })
    }

    /// The name of the shader, texture or material that a hit met.
    pub(crate) fn surface_name(&self, hit: &Hit) -> Option<&str> {
        let archetype = &self.at(hit.id?)?.archetype;
        let (look, named) = (&archetype.look, archetype.physics.as_ref().and_then(|it| it.surface_name.as_deref()));
        (named.or_else(|| self.space.get(hit.id?)?.shader_name(hit)))
            .or_else(|| look.terrain.as_ref()?.texture.as_deref())
            .or_else(|| look.cuboid.as_ref()?.texture.as_deref())
            .or_else(|| look.sphere.as_ref()?.texture.as_deref())
    }
}
