//! A world whose actors and slots are a server's to decide.

use brushfire_luau::memory;

use super::{ActorId, LiveActor, World};
use crate::limits;

/// The generation of a handle that lasts only until the next sweep.
pub(super) const BORROWED: u32 = u32::MAX;

impl World {
    /// A handle for a spawn that does not last, which no actor of the server's can have.
    pub(super) fn borrow_slot(&mut self) -> ActorId {
        let after_last = self.actors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let slot = after_last.max(self.header.generations.len());
        memory::lengthen(&mut self.actors, slot + 1);
        ActorId { slot: slot as u32, generation: BORROWED }
    }

    /// Takes out whoever has the slot, at once and with no hooks.
    pub(crate) fn clear_slot(&mut self, slot: u32) {
        let Some(id) = self.at(slot).map(|live| live.id) else { return };
        self.set_indexed(id, false);
        self.space.remove(slot);
        self.actors[slot as usize] = None;
        self.population -= 1;
    }

    /// Puts an actor in place of whoever has its slot. [`Self::relink`] must follow.
    pub(crate) fn put_in_slot(&mut self, live: LiveActor) {
        let id = live.id;
        let slots = self.header.generations.len().max(id.slot as usize + 1);
        memory::lengthen(&mut self.actors, slots);
        self.header.generations.resize(slots, 0);
        self.server_slots = self.server_slots.max(Some(id.slot as usize + 1));
        self.clear_slot(id.slot);
        self.header.generations[id.slot as usize] = id.generation;
        self.insert(live);
        let parent = |id: &ActorId| Some(self.get(*id)?.actor.parent.as_ref()?.actor);
        if std::iter::successors(Some(id), parent).nth(limits::ATTACHMENT_DEPTH + 1).is_some() {
            self.actors[id.slot as usize].iter_mut().for_each(|live| live.actor.parent = None);
        }
        self.set_indexed(id, true);
        self.reshape(id);
    }

    /// Brings what links actors up to date, since they come and go in any order.
    pub(crate) fn relink(&mut self, players: &[ActorId]) {
        self.actors.iter_mut().flatten().for_each(|live| live.children.clear());
        let carried: Vec<_> = self.actors().filter(|live| live.actor.parent.is_some()).map(|live| live.id).collect();
        carried.into_iter().for_each(|id| self.adopt(id));
        self.header.players = players.iter().copied().filter(|id| self.get(*id).is_some()).collect();
        // Prediction takes nothing from these two, so nothing else would empty them.
        self.timer_queue.clear();
        self.header.free.clear();
    }
}
