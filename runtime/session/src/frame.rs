//! A match as one frame shows it, wherever it runs.

use brushfire_sim::{Actor, ActorId, LiveActor, Sim, TICK_SECONDS, World, rotation};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

/// Where an actor is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

struct PreviousPose {
    teleports: u32,
    position: Vec3,
    angles: Vec3,
}

/// Of each actor that is drawn or looked from, before the last tick.
#[derive(Default)]
pub struct PreviousPoses(FxHashMap<ActorId, PreviousPose>);

impl PreviousPoses {
    pub fn record(&mut self, world: &World, player: Option<ActorId>) {
        self.0.clear();
        let player = player.and_then(|id| world.get(id));
        let followed = player.and_then(|player| world.get(player.actor.controller.as_ref()?.camera?.follow?));
        for live in world.shown().chain(player).chain(followed).filter_map(|live| world.get(world.root(live.id))) {
            let Actor { teleports, position, angles, .. } = live.actor;
            self.0.insert(live.id, PreviousPose { teleports, position, angles });
        }
    }
}

#[derive(Clone, Copy)]
enum Smoothing<'a> {
    /// This share of the way from the previous poses.
    Interpolated(&'a PreviousPoses, f32),
    /// Actors are already where they are drawn, but for the player, whose last correction is eased out by this offset.
    PlayerOffset(Vec3),
}

#[derive(Clone, Copy)]
pub struct MatchFrame<'a> {
    pub sim: &'a Sim,
    /// The person at this machine.
    pub player: Option<ActorId>,
    /// The moment that the picture shows, in seconds of the match. It trails the logic by up to a tick.
    pub time: f64,
    smoothing: Smoothing<'a>,
}

impl<'a> MatchFrame<'a> {
    pub(crate) fn interpolated(sim: &'a Sim, player: Option<ActorId>, poses: &'a PreviousPoses, blend: f32) -> Self {
        let time = (sim.world().time() - TICK_SECONDS * f64::from(1.0 - blend)).max(0.0);
        Self { sim, player, time, smoothing: Smoothing::Interpolated(poses, blend) }
    }

    pub(crate) fn of_replica(sim: &'a Sim, player: Option<ActorId>, time: f64, offset: Vec3) -> Self {
        Self { sim, player, time, smoothing: Smoothing::PlayerOffset(offset) }
    }

    /// The pose at [`Self::time`] of an actor that nothing carries.
    pub fn pose(&self, LiveActor { id, actor, .. }: &LiveActor) -> Pose {
        let mut pose = Pose { position: actor.position, rotation: rotation(actor.angles) };
        match self.smoothing {
            Smoothing::PlayerOffset(offset) if self.player == Some(*id) => pose.position += offset,
            Smoothing::PlayerOffset(_) => {}
            Smoothing::Interpolated(poses, blend) => {
                let Some(previous) = poses.0.get(id).filter(|it| it.teleports == actor.teleports) else { return pose };
                pose.position = previous.position.lerp(pose.position, blend);
                if previous.angles != actor.angles {
                    pose.rotation = rotation(previous.angles).slerp(pose.rotation, blend);
                }
            }
        }
        pose
    }
}
