//! Hides the corrections to a player's predicted spawns, among them the one as the server's actor takes over.

use brushfire_sim::{ActorId, Sim, TICK_SECONDS};
use glam::Vec3;
use rustc_hash::FxHashMap;

/// Ticks in which most of a correction is made up.
const SMOOTHING: f64 = 12.0;
/// A longer one is made at once. It may be another actor that has the serial number, after one that was refused.
const MAX_SMOOTHED_ERROR: f32 = 96.0;

/// Each spawn's lasting id, with a position or an offset.
type BySpawn = FxHashMap<ActorId, Vec3>;

#[derive(Default)]
pub struct SpawnSmoothing {
    /// From where each is to where it is drawn.
    errors: BySpawn,
    /// Before the snapshot that is being applied.
    positions: BySpawn,
}

impl SpawnSmoothing {
    /// Call before the replica is put back to a snapshot.
    pub fn note_positions(&mut self, sim: &Sim) {
        self.positions = sim.world().predicted_spawns().map(|live| (live.lasting_id(), live.actor.position)).collect();
    }

    /// Call once the ticks since that snapshot have been run again.
    pub fn correct(&mut self, sim: &Sim) {
        let error = |live: &brushfire_sim::LiveActor| {
            let id = live.lasting_id();
            let error = self.errors.get(&id).unwrap_or(&Vec3::ZERO) + self.positions.get(&id)? - live.actor.position;
            (error.length() <= MAX_SMOOTHED_ERROR).then_some((id, error))
        };
        self.errors = sim.world().predicted_spawns().filter_map(error).collect();
    }

    /// From each one's position to where it is drawn, `share` of the way through the last tick.
    pub fn offsets(&mut self, sim: &Sim, share: f64, elapsed_ticks: f64) -> Vec<(ActorId, Vec3)> {
        self.errors.values_mut().for_each(|error| *error *= (-elapsed_ticks / SMOOTHING).exp() as f32);
        let (world, unspent) = (sim.world(), ((1.0 - share) * TICK_SECONDS) as f32);
        let offset = |live: &brushfire_sim::LiveActor| {
            let error = self.errors.get(&live.lasting_id()).copied().unwrap_or_default();
            (live.id, error - live.actor.velocity * unspent * world.time_scale(live))
        };
        world.predicted_spawns().map(offset).collect()
    }
}
