//! The jitter buffer, and the code that keeps a replica in line with it.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_sim::{ActorId, Detail, Kinematics, Sim, TICK_SECONDS, angles_of_rotation, rotation};
use glam::Vec3;

use crate::wire::actor_state::ActorState;
use crate::wire::snapshot::Frame;

/// More than the longest buffer. They pile up only while nothing is being shown.
const WORLDS_KEPT: usize = 128;
/// An actor whose update is late goes on in a straight line for at most this many ticks.
const MAX_EXTRAPOLATION: u32 = 40;

/// The newest that was known of each actor at one tick.
pub struct WorldState {
    pub tick: u32,
    /// By slot, with the tick that each is from.
    states: BTreeMap<u32, (Arc<ActorState>, u32)>,
    players: Vec<ActorId>,
    pub player: Option<ActorId>,
}

impl WorldState {
    pub fn state(&self, slot: u32) -> Option<&ActorState> {
        self.states.get(&slot).map(|(state, _)| &**state)
    }

    fn kinematics(&self, (state, then): &(Arc<ActorState>, u32)) -> Kinematics {
        let known = state.kinematics();
        let seconds = (self.tick - then).min(MAX_EXTRAPOLATION) as f32 * TICK_SECONDS as f32;
        Kinematics { position: known.position + known.velocity * seconds, ..known }
    }
}

#[derive(Default)]
pub struct JitterBuffer {
    worlds: BTreeMap<u32, Arc<WorldState>>,
}

impl JitterBuffer {
    pub fn add(&mut self, tick: u32, frame: Frame, deferred: impl Iterator<Item = u32>) {
        let mut states: BTreeMap<_, _> = frame.states.iter().map(|it| (it.id.slot, (it.clone(), tick))).collect();
        // For these, the frame has only what its baseline had. The last state may know better.
        if let Some((_, earlier)) = self.worlds.range(..tick).next_back() {
            states.extend(deferred.filter_map(|slot| Some((slot, earlier.states.get(&slot)?.clone()))));
        }
        self.worlds.insert(tick, Arc::new(WorldState { tick, states, players: frame.players, player: frame.player }));
        if self.worlds.len() > WORLDS_KEPT {
            self.worlds.pop_first();
        }
    }

    pub fn newest(&self) -> Option<&Arc<WorldState>> {
        self.worlds.values().next_back()
    }

    /// The states on either side of a time. Those before them are dropped.
    pub fn around(&mut self, time: f64) -> Option<(Arc<WorldState>, Option<Arc<WorldState>>)> {
        while self.worlds.keys().nth(1).is_some_and(|second| f64::from(*second) <= time) {
            self.worlds.pop_first();
        }
        let mut worlds = self.worlds.values().cloned();
        Some((worlds.next()?, worlds.next()))
    }
}

/// What has been put into the replica.
#[derive(Default)]
pub struct ReplicaSync {
    states: BTreeMap<u32, Arc<ActorState>>,
    /// The ticks of the states that the player and the others were taken from.
    pub ticks: Option<(u32, u32)>,
}

impl ReplicaSync {
    /// The player and what they carry come from `own`, and the rest from `others`. A new `own` undoes all prediction.
    pub fn apply(&mut self, sim: &mut Sim, own: &WorldState, others: &WorldState, lead: u64) {
        let before = self.ticks.replace((own.tick, others.tick));
        if before == self.ticks {
            return;
        }
        let is_own_new = before.is_none_or(|(tick, _)| tick != own.tick);
        let part = |world: &WorldState, whole| {
            let states =
                world.states.iter().filter(move |(_, (state, _))| (state.detail == Detail::Predicted) == whole);
            states.map(|(slot, (state, _))| (*slot, state.clone())).collect::<Vec<_>>()
        };
        let wanted: BTreeMap<_, _> = part(others, false).into_iter().chain(part(own, true)).collect();
        let is_in_place = |slot, new: &ActorState| {
            let is_same = self.states.get(slot).is_some_and(|old| new.continues(old) && old.parts == new.parts);
            is_same && !(is_own_new && new.detail == Detail::Predicted)
        };
        let changed: Vec<_> =
            wanted.iter().filter(|(slot, new)| !is_in_place(slot, new)).map(|it| it.1.replicated()).collect();
        let removed: Vec<_> = self.states.keys().copied().filter(|slot| !wanted.contains_key(slot)).collect();
        // The player has joined by `own`, though perhaps not by `others`.
        let mut players = others.players.clone();
        players.extend(own.player.filter(|player| !others.players.contains(player)));
        sim.apply_snapshot(&removed, &changed, &players, lead);
        self.states = wanted;
    }

    /// Puts the actors where they were at a time from `earlier` to `later`. `all` includes the player.
    pub fn interpolate(&self, sim: &mut Sim, earlier: &WorldState, later: Option<&WorldState>, time: f64, all: bool) {
        let is_shown = |state: &ActorState| state.detail == Detail::Visible || all && state.detail == Detail::Predicted;
        for (slot, entry @ (state, _)) in earlier.states.iter().filter(|(_, (state, _))| is_shown(state)) {
            let actor = sim.world().get(state.id).map(|it| (Kinematics::of(&it.actor), it.actor.walker.is_some()));
            let Some((now, is_walker)) = actor else { continue };
            let mut wanted = earlier.kinematics(entry);
            if let Some(later) = later
                && let Some(next) = later.states.get(slot).filter(|(next, _)| next.continues(state))
            {
                let share = (time - f64::from(earlier.tick)) / f64::from(later.tick - earlier.tick);
                wanted = lerp(wanted, later.kinematics(next), share.clamp(0.0, 1.0) as f32, is_walker);
            }
            if wanted != now && self.states.get(slot).is_some_and(|it| it.detail == state.detail) {
                sim.set_kinematics(state.id, wanted);
            }
        }
    }
}

fn lerp(from: Kinematics, to: Kinematics, share: f32, is_walker: bool) -> Kinematics {
    let turn: Vec3 = (to.angles - from.angles).map(|degrees| degrees - (degrees / 360.0).round() * 360.0);
    // A walker's pitch and yaw mean something apart. A tumbling thing's angles can flip while it barely turns.
    let angles = match is_walker || turn == Vec3::ZERO {
        true => from.angles + turn * share,
        false => angles_of_rotation(rotation(from.angles).slerp(rotation(to.angles), share)),
    };
    let position = from.position + (to.position - from.position) * share;
    Kinematics { position, velocity: from.velocity + (to.velocity - from.velocity) * share, angles }
}
