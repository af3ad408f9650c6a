//! What a reload took out of play. It comes back when the edit is undone.

use std::sync::Arc;

use mlua::RegistryKey;
use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, Live, Timer, World};

/// An actor that nothing defines or places any more. It keeps its slot, so handles to it come back to life with it.
pub(crate) struct Dormant {
    pub id: ActorId,
    pub actor: Actor,
    /// The `self.state` of each of `actor.behaviours`. They stay in Lua, since living actors may share their tables.
    pub states: Vec<RegistryKey>,
}

/// A timer whose behaviour no longer has its hook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OrphanedTimer {
    pub actor: ActorId,
    pub behaviour: Arc<str>,
    pub timer: Timer,
}

impl World {
    /// Takes an actor out of play at once, without freeing its slot.
    pub(crate) fn withdraw(&mut self, id: ActorId) -> Option<Live> {
        self.edit(id)?;
        self.retire(id);
        self.removed.pop();
        self.population -= 1;
        self.actors[id.slot as usize].take()
    }
}
