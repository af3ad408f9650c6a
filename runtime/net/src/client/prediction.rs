//! Steps the player ahead of the server, and again from each snapshot, hiding the difference that this makes.

use std::collections::VecDeque;

use brushfire_sim::{ActorId, Event, Kinematics, Sim};
use glam::Vec3;

use super::predicted_events::PredictedEvents;
use super::spawn_smoothing::SpawnSmoothing;
use crate::limits::LEAD_TICKS;
use crate::wire::commands::{Acks, CommandPacket, UserCmd};

const COMMANDS_KEPT: usize = 2 * LEAD_TICKS as usize;
/// Ticks in which most of a correction is made up.
const SMOOTHING: f64 = 12.0;
/// A longer one is made at once, rather than by a glide through walls.
const MAX_SMOOTHED_ERROR: f32 = 200.0;

/// The player's commands, one for each tick up to the newest.
#[derive(Default)]
pub struct CommandHistory {
    pub newest: u32,
    /// The newest that the server has.
    pub acknowledged: u32,
    /// With the offset of the clock that each was made under.
    commands: VecDeque<(UserCmd, f64)>,
}

impl CommandHistory {
    pub fn push(&mut self, command: UserCmd, offset: f64) {
        self.newest += 1;
        self.commands.push_back((command, offset));
        self.commands.drain(..self.commands.len().saturating_sub(COMMANDS_KEPT));
    }

    /// For ticks that went by without a frame, in which the server repeated the last command too.
    pub fn repeat_until(&mut self, tick: u32, offset: f64) {
        let Some(&(last, _)) = self.commands.back().filter(|_| tick.saturating_sub(self.newest) <= LEAD_TICKS) else {
            self.commands.clear();
            return self.newest = self.newest.max(tick);
        };
        (self.newest..tick).for_each(|_| self.push(last, offset));
    }

    pub fn get(&self, tick: u32) -> Option<&(UserCmd, f64)> {
        self.commands.iter().nth_back(self.newest.checked_sub(tick)? as usize)
    }

    /// With every command that the server has not acknowledged.
    pub fn packet(&self, epoch: u32, acks: Acks) -> CommandPacket {
        let commands = self.commands.iter().rev().take(self.newest.saturating_sub(self.acknowledged) as usize);
        CommandPacket { epoch, acks, newest: self.newest, commands: commands.map(|(command, _)| *command).collect() }
    }
}

#[derive(Clone, Copy)]
pub struct PlayerPosition {
    /// The actor and its count of teleports: nothing glides from one to another.
    identity: (ActorId, u32),
    position: Vec3,
}

impl PlayerPosition {
    pub fn of(sim: &Sim, player: Option<ActorId>) -> Option<Self> {
        let world = sim.world();
        let live = world.get(player?)?;
        Some(Self { identity: (live.id, live.actor.teleports), position: live.actor.position })
    }

    fn displacement(before: Option<Self>, after: Option<Self>) -> Option<Vec3> {
        let (before, after) = before.zip(after)?;
        (before.identity == after.identity).then(|| after.position - before.position)
    }
}

#[derive(Default)]
pub struct Predictor {
    pub history: CommandHistory,
    pub events: PredictedEvents,
    pub spawns: SpawnSmoothing,
    /// As of the last frame.
    pub is_active: bool,
    last_move: Vec3,
    /// From where the player is to where they are drawn.
    error: Vec3,
}

impl Predictor {
    /// Runs the commands since the snapshot that the replica has just been put back to. Returns how wrong it had been.
    pub fn replay(&mut self, sim: &mut Sim, player: ActorId, from: u32, was: Option<PlayerPosition>) -> f32 {
        self.events.rewind(from);
        sim.remove_stand_ins();
        sim.set_tick(from);
        for tick in from + 1..=self.history.newest {
            let held = sim.world().get(player).and_then(|live| Some(live.actor.controller.as_ref()?.input));
            sim.step_player(player, self.history.get(tick).map(|it| it.0.input()).or(held).unwrap_or_default());
            for cause in sim.take_events_with_causes().into_iter().filter_map(|(_, cause)| cause) {
                self.events.match_replayed(tick, cause);
            }
        }
        self.spawns.correct(sim);
        let correction = PlayerPosition::displacement(was, PlayerPosition::of(sim, Some(player)));
        self.error =
            correction.map(|it| self.error - it).filter(|it| it.length() <= MAX_SMOOTHED_ERROR).unwrap_or_default();
        correction.map_or(0.0, Vec3::length)
    }

    pub fn step(&mut self, sim: &mut Sim, player: ActorId, tick: u32, command: UserCmd, events: &mut Vec<Event>) {
        let before = PlayerPosition::of(sim, Some(player));
        sim.set_tick(tick - 1);
        sim.step_player(player, command.input());
        let last_move = PlayerPosition::displacement(before, PlayerPosition::of(sim, Some(player)));
        (self.last_move, self.error) = last_move.map_or_else(Default::default, |last_move| (last_move, self.error));
        events.extend(self.events.filter_new(tick, sim.take_events_with_causes()));
    }

    /// From the player's position to where they are drawn, `share` of the way through the last tick.
    pub fn offset(&mut self, share: f64, elapsed_ticks: f64) -> Vec3 {
        self.error *= (-elapsed_ticks / SMOOTHING).exp() as f32;
        self.error - self.last_move * (1.0 - share as f32)
    }
}

/// The lift or other moving part of the level that the player stands on, or what they ride without driving, and
/// where it is in the replica.
pub fn platform(sim: &Sim, player: Option<ActorId>) -> Option<(ActorId, Kinematics)> {
    let world = sim.world();
    let actor = &world.get(player?)?.actor;
    let ground = world.get(world.actor_of_collider(actor.walker.as_ref()?.ground?)?)?;
    actor
        .seat
        .as_ref()
        .map_or(ground.archetype.is_bsp(), |seat| !seat.drives)
        .then(|| (ground.id, Kinematics::of(&ground.actor)))
}
