//! Goes through many actors in turn, without waiting for each to come from memory.

use std::ops::Range;

use brushfire_luau::memory::prefetch;

use super::{LiveActor, World};
use crate::ActorId;

/// How many places ahead an actor is fetched.
const AHEAD: usize = 12;

impl World {
    /// Call at each place of a loop that moves `ids`.
    #[inline(always)]
    pub(crate) fn prefetch_for_moving(&self, ids: &[ActorId], place: usize) {
        self.prefetch(ids.get(place + AHEAD), LiveActor::MOVED);
    }

    /// Call at each place of a loop that calls the `tick` hooks of `ids`.
    #[inline(always)]
    pub(crate) fn prefetch_for_ticking(&self, ids: &[ActorId], place: usize) {
        self.prefetch(ids.get(place + AHEAD), 0..LiveActor::MOVED.end);
    }

    #[inline(always)]
    fn prefetch(&self, id: Option<&ActorId>, bytes: Range<usize>) {
        if let Some(slot) = id.and_then(|id| self.actors.get(id.slot as usize)) {
            prefetch(slot, bytes);
        }
    }
}
