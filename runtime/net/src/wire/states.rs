//! Actors' states by slot. A copy shares its memory with the original, so that to make one, or to compare it with
//! another, takes time only for what has changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::actor_state::ActorState;

const CHUNK_SLOTS: u32 = 32;

type Chunk = [Option<Arc<ActorState>>; CHUNK_SLOTS as usize];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct States {
    /// None is empty.
    chunks: BTreeMap<u32, Arc<Chunk>>,
    bytes: usize,
}

impl States {
    pub fn get(&self, slot: u32) -> Option<&Arc<ActorState>> {
        self.chunks.get(&(slot / CHUNK_SLOTS))?[(slot % CHUNK_SLOTS) as usize].as_ref()
    }

    pub fn insert(&mut self, state: Arc<ActorState>) {
        let slot = state.id.slot;
        if !self.get(slot).is_some_and(|old| Arc::ptr_eq(old, &state)) {
            self.bytes += state.memory_size();
            let chunk = Arc::make_mut(self.chunks.entry(slot / CHUNK_SLOTS).or_default());
            self.bytes -= chunk[(slot % CHUNK_SLOTS) as usize].replace(state).map_or(0, |old| old.memory_size());
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(bytes) = self.get(slot).map(|old| old.memory_size()) else { return };
        let chunk = Arc::make_mut(self.chunks.entry(slot / CHUNK_SLOTS).or_default());
        (chunk[(slot % CHUNK_SLOTS) as usize], self.bytes) = (None, self.bytes - bytes);
        if chunk.iter().all(Option::is_none) {
            self.chunks.remove(&(slot / CHUNK_SLOTS));
        }
    }

    /// In slot order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<ActorState>> {
        self.chunks.values().flat_map(|chunk| chunk.iter().flatten())
    }

    /// Each of these that `other` does not share, in slot order, with what `other` has in its slot.
    pub fn unshared<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Arc<ActorState>, Option<&'a Arc<ActorState>>)> {
        let chunks = self.chunks.iter().map(|(number, own)| (own, other.chunks.get(number)));
        let chunks = chunks.filter(|(own, theirs)| !theirs.is_some_and(|theirs| Arc::ptr_eq(own, theirs)));
        chunks.flat_map(|(own, theirs)| {
            let theirs = move |place: usize| theirs.and_then(|chunk| chunk[place].as_ref());
            let pairs = own.iter().enumerate().filter_map(move |(place, own)| Some((own.as_ref()?, theirs(place))));
            pairs.filter(|(own, theirs)| !theirs.is_some_and(|theirs| Arc::ptr_eq(own, theirs)))
        })
    }

    /// About how much memory the states take.
    pub fn memory_size(&self) -> usize {
        self.bytes
    }
}
