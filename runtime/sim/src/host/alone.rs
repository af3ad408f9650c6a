//! Restores and steps one player, with what they carry, while the rest of the world stands still.

use super::Host;
use crate::script::Builder;
use crate::{ActorId, Command, PlayerSnapshot};

impl Host {
    pub fn snapshot_player(&self, player: ActorId) -> Option<PlayerSnapshot> {
        let world = self.world.borrow();
        world.get(player)?;
        let family = world.family(player).into_iter().filter_map(|id| world.get(id));
        Some(PlayerSnapshot { player, tick: world.tick(), records: self.records(family) })
    }

    /// Also sets the clock back. What the player has lost since stays lost, and what they have gained is removed.
    pub fn restore_player(&self, snapshot: &PlayerSnapshot) {
        let mut builder = Builder::new(self.lua());
        let revive = |record| self.or_report(self.revive(record, &mut builder))?;
        let mut revived: Vec<_> = snapshot.records.iter().filter_map(revive).collect();
        let mut world = self.world.borrow_mut();
        if world.get(snapshot.player).is_none() {
            return;
        }
        let ids: Vec<_> = revived.iter().map(|live| live.id).collect();
        for gained in world.family(snapshot.player).into_iter().filter(|id| !ids.contains(id)) {
            world.retire(gained);
        }
        revived.retain(|live| world.get(live.id).is_some());
        for live in revived {
            // Letting go first takes it off whoever carries it now.
            let _ = world.attach(live.id, None, None);
            world.enlist(live.id, false);
            world.insert(live);
        }
        for id in ids {
            if world.get(id).is_some() {
                world.enlist(id, true);
                world.adopt(id);
                world.reshape(id);
            }
        }
        world.header.tick = snapshot.tick;
    }

    pub fn step_player(&self, player: ActorId, command: Command) {
        self.world.borrow_mut().alone = Some(player);
        self.command(player, command);
        self.tick();
        self.world.borrow_mut().alone = None;
    }
}
