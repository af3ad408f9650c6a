//! Each actor is encoded once for all the clients, and again only when something has touched it.

use std::sync::Arc;

use brushfire_sim::{ActorId, Detail, Relation, Sim, World};
use rustc_hash::FxHashMap;

use crate::wire::actor_state::ActorState;

/// By slot, a state for each [`Detail`] and [`Relation`] that has been asked for.
#[derive(Default)]
pub struct StateCache(FxHashMap<u32, [[Option<CachedState>; 3]; 3]>);

struct CachedState {
    state: Arc<ActorState>,
    is_current: bool,
}

impl StateCache {
    /// What has not changed stays the same `Arc`, which is quick to compare and is held once by all the frames.
    pub fn state(
        &mut self,
        sim: &Sim,
        world: &World,
        id: ActorId,
        detail: Detail,
        relation: Relation,
    ) -> Option<Arc<ActorState>> {
        let place = &mut self.0.entry(id.slot).or_default()[detail as usize][relation as usize];
        if let Some(CachedState { state, is_current: true }) = place {
            return Some(state.clone());
        }
        let live = world.get(id)?;
        let is_fine = live.archetype.is_bsp() || !live.archetype.look.shows() && live.actor.walker.is_none();
        let mut state = ActorState::new(sim.replicate(live, detail, relation), is_fine);
        let state = match place.take().map(|cached| cached.state) {
            Some(earlier) if *earlier == state => earlier,
            earlier => {
                earlier.filter(|it| it.parts == state.parts).inspect(|it| state.parts = it.parts.clone());
                Arc::new(state)
            }
        };
        Some(place.insert(CachedState { state, is_current: true }).state.clone())
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }

    pub fn invalidate(&mut self, world: &World, slot: u32) {
        if world.at(slot).is_none() {
            self.0.remove(&slot);
        }
        self.0.get_mut(&slot).into_iter().flatten().flatten().flatten().for_each(|cached| cached.is_current = false);
    }
}
