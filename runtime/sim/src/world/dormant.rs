//! What a reload took out of play. It comes back when the edit is undone.

use std::sync::Arc;

use serde::Serialize;

use super::{BehaviourRecord, LiveActor, Timer, World};
use crate::{ActorId, Data};

/// A behaviour that an edit took from an actor, and that had nothing to clean up.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DormantBehaviour {
    pub actor: ActorId,
    pub running: BehaviourRecord,
    pub state: Data,
}

/// A timer whose behaviour no longer has its hook.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OrphanedTimer {
    pub actor: ActorId,
    pub behaviour: Arc<str>,
    pub timer: Timer,
}

impl World {
    /// Takes an actor out of play at once, without freeing its slot.
    pub(crate) fn withdraw(&mut self, id: ActorId) -> Option<LiveActor> {
        self.edit(id)?;
        self.mark_removed(id);
        self.removed.pop();
        self.population -= 1;
        self.actors[id.slot as usize].take()
    }
}
