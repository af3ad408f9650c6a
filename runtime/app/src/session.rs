//! A match in progress: the logic, its clock, and the local player's commands. It needs no window.

use std::time::Duration;

use brushfire_content::Diagnostic;
use brushfire_sim::{ActorId, Command, Live, Match, Sim, TICK_SECONDS, World, rotation};
use glam::{Quat, Vec3};

use crate::clock::Clock;
use crate::timeline::Timeline;

/// A match to start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub settings: Match,
    pub bots: usize,
}

impl Plan {
    /// The one that would start this world's match again.
    pub fn of(world: &World) -> Self {
        let pilots = world.players().iter().filter_map(|id| world.get(*id)?.actor.pilot.as_ref());
        Self { settings: world.settings().clone(), bots: pilots.filter(|pilot| pilot.is_bot).count() }
    }
}

/// Where an actor is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy)]
struct Earlier {
    id: ActorId,
    teleports: u32,
    position: Vec3,
    angles: Vec3,
}

pub struct Session {
    pub sim: Sim,
    /// The person at this machine.
    pub player: Option<ActorId>,
    pub clock: Clock,
    pub timeline: Timeline,
    /// By slot, each actor as it was before the last tick.
    earlier: Vec<Option<Earlier>>,
}

impl Session {
    pub fn new(sim: Sim, player: Option<ActorId>) -> Self {
        Self { sim, player, clock: Clock::default(), timeline: Timeline::default(), earlier: Vec::new() }
    }

    /// Has the person at this machine join a match that has just started, and then the bots.
    pub fn seat(&mut self, name: &str, bots: usize) -> Result<(), Diagnostic> {
        let refusal = |why| Diagnostic::error("the match", why);
        self.timeline.start_afresh();
        self.player = None;
        self.player = Some(self.sim.join(name).map_err(refusal)?);
        (1..=bots).try_for_each(|number| self.sim.add_bot(&format!("Bot {number}")).map(drop).map_err(refusal))
    }

    /// Runs the ticks that a frame of this length is due. `command` gives the player's command for each.
    pub fn advance(&mut self, frame: Duration, command: impl FnMut(&World) -> Command) {
        let ticks = self.clock.advance(frame);
        self.run(ticks, command);
    }

    /// Runs ticks whatever the clock says.
    pub fn run(&mut self, ticks: u32, mut command: impl FnMut(&World) -> Command) {
        for tick in 1..=ticks {
            if tick == ticks {
                self.remember_poses();
            }
            let command = self.player.map(|_| command(&self.sim.world()));
            self.tick(command.unwrap_or_default());
        }
    }

    /// Call after the world has jumped, as by a restore, so that nothing is drawn sliding to its new place.
    pub fn forget_poses(&mut self) {
        self.earlier.clear();
    }

    /// The moment that the picture shows, in seconds of the match. It trails the logic by up to a tick.
    pub fn time(&self) -> f64 {
        (self.sim.world().time() - TICK_SECONDS * f64::from(1.0 - self.clock.blend())).max(0.0)
    }

    /// The pose at [`Self::time`] of an actor that nothing carries.
    pub fn pose(&self, live: &Live) -> Pose {
        let (actor, blend) = (&live.actor, self.clock.blend());
        let now = Pose { position: actor.position, rotation: rotation(actor.angles) };
        match self.earlier.get(live.id.slot as usize) {
            Some(Some(earlier)) if earlier.id == live.id && earlier.teleports == actor.teleports => Pose {
                position: earlier.position.lerp(now.position, blend),
                rotation: match earlier.angles == actor.angles {
                    true => now.rotation,
                    false => rotation(earlier.angles).slerp(now.rotation, blend),
                },
            },
            _ => now,
        }
    }

    fn remember_poses(&mut self) {
        self.earlier.clear();
        for live in self.sim.world().actors().filter(|live| live.actor.parent.is_none()) {
            let (id, actor) = (live.id, &live.actor);
            self.earlier.resize(id.slot as usize, None);
            self.earlier.push(Some(Earlier {
                id,
                teleports: actor.teleports,
                position: actor.position,
                angles: actor.angles,
            }));
        }
    }
}
