//! A match as one frame shows it, wherever it runs.

use std::rc::Rc;

use brushfire_sim::{Actor, ActorId, LiveActor, Sim, TICK_SECONDS, World, rotation};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

/// Where an actor is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone)]
struct PreviousPose {
    teleports: u32,
    position: Vec3,
    angles: Vec3,
}

/// Of each actor that is drawn or looked from, before the last tick.
#[derive(Clone, Default)]
pub struct PreviousPoses(Rc<FxHashMap<ActorId, PreviousPose>>);

impl PreviousPoses {
    pub fn record(&mut self, world: &World, player: Option<ActorId>) {
        let poses = Rc::make_mut(&mut self.0);
        poses.clear();
        let player = player.and_then(|id| world.get(id));
        let followed = player.and_then(|player| world.get(player.actor.controller.as_ref()?.camera?.follow?));
        let watched = world.shown().chain(world.with_view_behaviours()).chain(player).chain(followed);
        for live in watched.map(|live| world.carrier(live)) {
            let Actor { teleports, position, angles, .. } = live.actor;
            poses.insert(live.id, PreviousPose { teleports, position, angles });
        }
    }
}

#[derive(Clone, Copy)]
enum Smoothing<'a> {
    /// This share of the way from the previous poses.
    Interpolated(&'a PreviousPoses, f32),
    /// Actors are already where they are drawn, but for the predicted ones, whose corrections are eased out by these.
    Offsets(&'a [(ActorId, Vec3)]),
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

    /// With every actor just where the logic has it.
    pub fn still(sim: &'a Sim, player: Option<ActorId>) -> Self {
        Self::of_replica(sim, player, sim.world().time(), &[])
    }

    pub(crate) fn of_replica(sim: &'a Sim, player: Option<ActorId>, time: f64, offsets: &'a [(ActorId, Vec3)]) -> Self {
        Self { sim, player, time, smoothing: Smoothing::Offsets(offsets) }
    }

    pub fn share(&self) -> SharedFrame {
        let (previous, offsets) = match self.smoothing {
            Smoothing::Interpolated(poses, blend) => (Some((poses.clone(), blend)), Vec::new()),
            Smoothing::Offsets(offsets) => (None, offsets.to_vec()),
        };
        SharedFrame { sim: self.sim.share(), player: self.player, time: self.time, previous, offsets }
    }

    /// What a view knows an actor by. Its id changes when a server takes a predicted spawn over.
    pub fn key(&self, live: &LiveActor) -> ActorId {
        if matches!(self.smoothing, Smoothing::Offsets(_)) { live.lasting_id() } else { live.id }
    }

    /// The pose at [`Self::time`] of an actor that nothing carries.
    pub fn pose(&self, LiveActor { id, actor, .. }: &LiveActor) -> Pose {
        let mut pose = Pose { position: actor.position, rotation: rotation(actor.angles) };
        match self.smoothing {
            Smoothing::Offsets(offsets) => {
                pose.position += offsets.iter().find(|it| it.0 == *id).map_or(Vec3::ZERO, |it| it.1)
            }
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

/// A [`MatchFrame`] that borrows nothing, for the functions of a VM to hold. Drop it before the match goes on.
pub struct SharedFrame {
    pub sim: Sim,
    player: Option<ActorId>,
    time: f64,
    previous: Option<(PreviousPoses, f32)>,
    offsets: Vec<(ActorId, Vec3)>,
}

impl SharedFrame {
    pub fn frame(&self) -> MatchFrame<'_> {
        let interpolated = self.previous.as_ref().map(|(poses, blend)| Smoothing::Interpolated(poses, *blend));
        let smoothing = interpolated.unwrap_or(Smoothing::Offsets(&self.offsets));
        MatchFrame { sim: &self.sim, player: self.player, time: self.time, smoothing }
    }
}
