//! A world whose actors and slots are a server's to decide.

use super::{ActorId, Live, World};
use crate::limits;

impl World {
    /// A handle for a predicted spawn, which no actor of the server's can have.
    pub(super) fn borrow_slot(&mut self) -> ActorId {
        let slot = self.actors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.reach_slot(slot);
        ActorId { slot: slot as u32, generation: u32::MAX }
    }

    fn reach_slot(&mut self, slot: usize) {
        if slot >= self.actors.len() {
            super::huge_pages::lengthen(&mut self.actors, slot + 1);
            self.header.generations.resize(slot + 1, 0);
        }
    }

    /// Takes out whoever has the slot, at once and with no hooks.
    pub(crate) fn vacate(&mut self, slot: u32) {
        let Some(id) = self.at(slot).map(|live| live.id) else { return };
        self.enlist(id, false);
        self.space.remove(slot);
        self.actors[slot as usize] = None;
        self.population -= 1;
    }

    /// Puts an actor in place of whoever has its slot. [`Self::settle`] must follow.
    pub(crate) fn seat(&mut self, live: Live) {
        let id = live.id;
        self.reach_slot(id.slot as usize);
        self.vacate(id.slot);
        self.header.generations[id.slot as usize] = id.generation;
        self.insert(live);
        let parent = |id: &ActorId| Some(self.get(*id)?.actor.parent.as_ref()?.actor);
        if std::iter::successors(Some(id), parent).nth(limits::ATTACHMENT_DEPTH + 1).is_some() {
            self.actors[id.slot as usize].iter_mut().for_each(|live| live.actor.parent = None);
        }
        self.enlist(id, true);
        self.reshape(id);
    }

    /// Brings what links actors up to date, since they come and go in any order.
    pub(crate) fn settle(&mut self, players: &[ActorId]) {
        self.actors.iter_mut().flatten().for_each(|live| live.children.clear());
        let carried: Vec<_> = self.actors().filter(|live| live.actor.parent.is_some()).map(|live| live.id).collect();
        carried.into_iter().for_each(|id| self.adopt(id));
        self.header.players = players.iter().copied().filter(|id| self.get(*id).is_some()).collect();
        // A player who is stepped alone keeps no appointments, so nothing else would empty it.
        self.agenda.clear();
    }
}
