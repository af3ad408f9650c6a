//! A match in progress: the logic, its clock, and the local player's commands. It needs no window.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use brushfire_content::{Definitions, Diagnostic, Library};
use brushfire_sim::{Actor, ActorId, Command, Live, Match, Sim, TICK_SECONDS, World, rotation};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::clock::Clock;
use crate::online::Order;
use crate::timeline::Timeline;

pub const ONLY_THE_HOST: &str = "only the server's owner can do this";

/// The world or map to open when none is named: the one that `base` carries.
const USUAL_MAP: &str = "arena";
/// How long a host's window waits for their server to run a line.
const EVALUATION: Duration = Duration::from_secs(10);

/// What to play when no map is named.
pub fn usual_map(definitions: &Definitions, library: &Library) -> Option<String> {
    let worlds = definitions.worlds().map(|world| world.name.clone());
    let maps: Vec<_> = worlds.chain(library.files.map_names()).collect();
    maps.iter().find(|it| *it == USUAL_MAP).or(maps.first()).cloned()
}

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
    teleports: u32,
    position: Vec3,
    angles: Vec3,
}

/// What differs when the logic is a replica of a server's. Its actors are then already where they are to be drawn.
#[derive(Default)]
pub struct Remote {
    /// What [`Session::time`] gives.
    pub time: f64,
    /// From the player's position to where they are drawn.
    pub offset: Vec3,
    /// Present if the server is this process's own.
    pub own_server: Option<Sender<Order>>,
}

impl Remote {
    /// Runs Lua on the server, and waits for its answer.
    pub fn evaluate(&self, code: &str, me: Option<ActorId>) -> Result<String, String> {
        let (answer, answered) = channel();
        let sent =
            self.own_server.as_ref().ok_or(ONLY_THE_HOST)?.send(Order::Evaluate { code: code.into(), me, answer });
        match sent.map_or(Err(RecvTimeoutError::Disconnected), |()| answered.recv_timeout(EVALUATION)) {
            Ok(answer) => answer,
            Err(RecvTimeoutError::Disconnected) => Err("the server has stopped".into()),
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "the server has been busy for {} s; the line will run when it is free",
                EVALUATION.as_secs()
            )),
        }
    }
}

pub struct Session {
    pub sim: Sim,
    /// The person at this machine.
    pub player: Option<ActorId>,
    pub clock: Clock,
    pub timeline: Timeline,
    pub remote: Option<Remote>,
    /// Each actor that is drawn or looked from, as it was before the last tick.
    earlier: FxHashMap<ActorId, Earlier>,
}

impl Session {
    pub fn new(sim: Sim, player: Option<ActorId>) -> Self {
        Self {
            sim,
            player,
            clock: Clock::default(),
            timeline: Timeline::default(),
            remote: None,
            earlier: FxHashMap::default(),
        }
    }

    pub fn of_server(replica: Sim, remote: Remote) -> Self {
        Self { remote: Some(remote), ..Self::new(replica, None) }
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
        let own = || (self.sim.world().time() - TICK_SECONDS * f64::from(1.0 - self.clock.blend())).max(0.0);
        self.remote.as_ref().map_or_else(own, |remote| remote.time)
    }

    /// The pose at [`Self::time`] of an actor that nothing carries.
    pub fn pose(&self, live: &Live) -> Pose {
        let (actor, blend) = (&live.actor, self.clock.blend());
        let now = Pose { position: actor.position, rotation: rotation(actor.angles) };
        if let Some(remote) = self.remote.as_ref().filter(|_| self.player == Some(live.id)) {
            return Pose { position: now.position + remote.offset, ..now };
        }
        match self.earlier.get(&live.id) {
            Some(earlier) if earlier.teleports == actor.teleports => Pose {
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
        let world = self.sim.world();
        let player = self.player.and_then(|id| world.get(id));
        let followed = player.and_then(|player| world.get(player.actor.pilot.as_ref()?.camera?.follow?));
        for live in world.shown().chain(player).chain(followed).filter_map(|live| world.get(world.root(live.id))) {
            let Actor { teleports, position, angles, .. } = live.actor;
            self.earlier.insert(live.id, Earlier { teleports, position, angles });
        }
    }
}
