//! Goes through many actors in turn, without waiting for each to come from memory.

use std::ops::Range;

use super::{ActorId, Live, World};
use crate::script::prefetch;

/// Each thing fetched has the address of the next: an actor, its tables, their fields. This many places lie between.
const STAGE: usize = 4;

impl World {
    /// Call at each place of a loop that moves `ids`.
    #[inline(always)]
    pub(crate) fn fetch_ahead(&self, ids: &[ActorId], place: usize) {
        self.fetch(ids.get(place + 4 * STAGE), Live::MOVED);
    }

    #[inline(always)]
    fn fetch(&self, id: Option<&ActorId>, bytes: Range<usize>) {
        if let Some(slot) = id.and_then(|id| self.actors.get(id.slot as usize)) {
            prefetch(std::ptr::from_ref(slot).addr() + bytes.start, bytes.len());
        }
    }

    /// Call at each place of a loop that calls the `tick` hooks of `ids`.
    #[inline(always)]
    pub(crate) fn fetch_ahead_with_tables(&self, ids: &[ActorId], place: usize) {
        let ticking = |stages: usize| {
            let live = ids.get(place + stages * STAGE).and_then(|id| self.actors.get(id.slot as usize)?.as_ref());
            live.map_or(&[][..], |live| &live.bindings).iter().filter(|binding| binding.ticks)
        };
        self.fetch(ids.get(place + 3 * STAGE), 0..Live::MOVED.end);
        for binding in ticking(2) {
            binding.prefetch_tables();
        }
        for binding in ticking(1) {
            binding.prefetch_fields();
        }
    }

    /// Call after changing whether one of an actor's behaviours has started, is ticking or is suspended.
    pub(crate) fn note_ticking(&mut self, id: ActorId) {
        let Some(Some(live)) = self.actors.get_mut(id.slot as usize) else { return };
        let mut any = false;
        for (binding, running) in live.bindings.iter_mut().zip(&live.actor.behaviours) {
            let ticks = running.ticking && !running.suspended;
            binding.ticks = ticks && running.started;
            any |= ticks;
        }
        self.tickers.set(id.slot, any);
    }
}
