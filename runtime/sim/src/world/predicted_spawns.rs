//! Actors that a player's predicted hooks spawn, such as their rockets.
//!
//! A client steps these with its player for as long as they live. Until the server's own arrives, it makes a stand-in
//! anew in each run over the unconfirmed ticks. Both have the same serial number, which is how a view knows them for one.

use brushfire_luau::memory;

use super::{ActorId, LiveActor, World};

/// Slots left between a server's and the stand-ins, for what the server spawns before they are next dropped.
const SPARE_SLOTS: usize = 256;
/// Set in the generation of a stand-in. No slot of a server's is reused that often.
const STAND_IN: u32 = 1 << 31;

impl LiveActor {
    /// The player who steps it ahead of the server, if it is one of their spawns.
    pub fn predictor(&self) -> Option<ActorId> {
        self.prediction.origin.map(|(player, _)| player)
    }

    /// Its id, or for a predicted spawn one that is the same for the stand-in and for the server's actor.
    pub fn lasting_id(&self) -> ActorId {
        self.prediction.origin.map_or(self.id, |(player, serial)| ActorId { slot: serial, generation: !player.slot })
    }
}

impl World {
    /// The player whose prediction steps this actor: as themselves, as what they carry or drive, or as their spawn.
    pub(crate) fn player_behind(&self, id: ActorId) -> Option<ActorId> {
        let root = self.lingering(self.root(id))?;
        root.predictor().or(Some(root.id).filter(|id| self.players().contains(id))).or_else(|| self.driver(root.id))
    }

    /// Counts a spawn of this player's. None where it could not last, as in a look ahead on the server.
    pub(crate) fn number_spawn(&mut self, player: ActorId) -> Option<(ActorId, u32)> {
        let can_last =
            self.is_authoritative() || self.server_slots.is_some() && self.scope == super::Scope::Player(player);
        let count = &mut self.edit(player).filter(|_| can_last)?.prediction.spawned;
        *count = count.wrapping_add(1);
        Some((player, *count))
    }

    pub(crate) fn allocate_stand_in(&mut self, serial: u32) -> ActorId {
        let mut slot = self.server_slots.unwrap_or(0) + SPARE_SLOTS;
        while self.actors.get(slot).is_some_and(Option::is_some) {
            slot += 1;
        }
        memory::lengthen(&mut self.actors, slot + 1);
        self.header.generations.resize(self.header.generations.len().max(slot + 1), 0);
        self.header.generations[slot] = STAND_IN | serial;
        ActorId { slot: slot as u32, generation: STAND_IN | serial }
    }

    /// With no hooks, since the ticks that made them are about to be run again.
    pub(crate) fn remove_stand_ins(&mut self) {
        let stand_ins = self.members(&self.predicted_spawns).into_iter().filter(|id| id.generation & STAND_IN != 0);
        stand_ins.for_each(|id| self.mark_removed(id));
    }

    /// Those of any player.
    pub fn predicted_spawns(&self) -> impl Iterator<Item = &LiveActor> {
        self.predicted_spawns.iter().filter_map(|slot| self.at(slot))
    }

    pub fn is_replica(&self) -> bool {
        self.server_slots.is_some()
    }
}
