//! Steps the player ahead of the server, and again from each snapshot, hiding the difference that this makes.

use std::collections::VecDeque;

use brushfire_sim::{ActorId, Event, Sim, Whereabouts};
use glam::Vec3;

use super::ledger::Ledger;
use crate::limits::LEAD_TICKS;
use crate::wire::commands::Step;

const STEPS_KEPT: usize = 2 * LEAD_TICKS as usize;
/// Ticks in which most of a correction is made up.
const SMOOTHING: f64 = 12.0;
/// A longer one is made at once, rather than by a glide through walls.
const LONGEST_GLIDE: f32 = 200.0;

/// The player's commands, one for each tick up to the newest.
#[derive(Default)]
pub struct Script {
    pub newest: u32,
    /// With the offset of the clock that each was made under.
    steps: VecDeque<(Step, f64)>,
}

impl Script {
    pub fn push(&mut self, step: Step, offset: f64) {
        self.newest += 1;
        self.steps.push_back((step, offset));
        self.steps.drain(..self.steps.len().saturating_sub(STEPS_KEPT));
    }

    /// For ticks that went by without a frame, in which the server repeated the last command too.
    pub fn repeat_until(&mut self, tick: u32, offset: f64) {
        let Some(&(last, _)) = self.steps.back().filter(|_| tick.saturating_sub(self.newest) <= LEAD_TICKS) else {
            self.steps.clear();
            return self.newest = self.newest.max(tick);
        };
        (self.newest..tick).for_each(|_| self.push(last, offset));
    }

    pub fn get(&self, tick: u32) -> Option<&(Step, f64)> {
        self.steps.iter().nth_back(self.newest.checked_sub(tick)? as usize)
    }

    /// Newest first.
    pub fn after(&self, tick: u32) -> Vec<Step> {
        self.steps.iter().rev().take(self.newest.saturating_sub(tick) as usize).map(|(step, _)| *step).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Footing {
    /// The actor and its count of teleports: nothing glides from one to another.
    identity: (ActorId, u32),
    position: Vec3,
}

impl Footing {
    pub fn of(sim: &Sim, player: Option<ActorId>) -> Option<Self> {
        let world = sim.world();
        let live = world.get(player?)?;
        Some(Self { identity: (live.id, live.actor.teleports), position: live.actor.position })
    }

    fn way_to(before: Option<Self>, after: Option<Self>) -> Option<Vec3> {
        before
            .zip(after)
            .filter(|(before, after)| before.identity == after.identity)
            .map(|it| it.1.position - it.0.position)
    }
}

#[derive(Default)]
pub struct Predictor {
    pub ledger: Ledger,
    /// The player's move in the last tick.
    stride: Vec3,
    /// From where the player is to where they are drawn.
    error: Vec3,
}

impl Predictor {
    /// Runs the commands since the snapshot that the replica has just been put back to. Returns how wrong it had been.
    pub fn replay(&mut self, sim: &mut Sim, player: ActorId, from: u32, script: &Script, was: Option<Footing>) -> f32 {
        self.ledger.reopen(from);
        sim.set_tick(from);
        for tick in from + 1..=script.newest {
            let held = sim.world().get(player).and_then(|live| Some(live.actor.pilot.as_ref()?.input));
            sim.step_player(player, script.get(tick).map(|(step, _)| step.input()).or(held).unwrap_or_default());
            for cause in sim.take_events_with_causes().into_iter().filter_map(|(_, cause)| cause) {
                self.ledger.recurs(tick, cause);
            }
        }
        let correction = Footing::way_to(was, Footing::of(sim, Some(player)));
        self.error = correction.map(|it| self.error - it).filter(|it| it.length() <= LONGEST_GLIDE).unwrap_or_default();
        correction.map_or(0.0, Vec3::length)
    }

    pub fn step(&mut self, sim: &mut Sim, player: ActorId, tick: u32, step: Step, events: &mut Vec<Event>) {
        let before = Footing::of(sim, Some(player));
        sim.set_tick(tick - 1);
        sim.step_player(player, step.input());
        let stride = Footing::way_to(before, Footing::of(sim, Some(player)));
        (self.stride, self.error) = stride.map_or_else(Default::default, |stride| (stride, self.error));
        events.extend(self.ledger.foresee(tick, sim.take_events_with_causes()));
    }

    /// From the player's position to where they are drawn, `share` of the way through the last tick.
    pub fn offset(&mut self, share: f64, elapsed_ticks: f64) -> Vec3 {
        self.error *= (-elapsed_ticks / SMOOTHING).exp() as f32;
        self.error - self.stride * (1.0 - share as f32)
    }
}

/// The lift or other moving part of the level that the player stands on, and where it is in the replica.
pub fn platform(sim: &Sim, player: Option<ActorId>) -> Option<(ActorId, Whereabouts)> {
    let world = sim.world();
    let ground = world.get(world.thing_at(world.get(player?)?.actor.walker.as_ref()?.ground?)?)?;
    let is_brush = ground.form.physics.as_ref()?.shape == brushfire_sim::natives::Shape::Bsp;
    is_brush.then(|| (ground.id, Whereabouts::of(&ground.actor)))
}
