//! What names an actor, in Rust and in Lua.

use std::fmt;

use mlua::Value;
use serde::{Deserialize, Serialize};

/// A generational handle: a removed actor is never mistaken for a later one in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActorId {
    /// Also the actor's id in the physics.
    pub slot: u32,
    pub generation: u32,
}

impl fmt::Display for ActorId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.slot)
    }
}

impl ActorId {
    /// The actor that a value stands for, if it is a handle.
    pub fn of(value: &Value) -> Option<Self> {
        // mlua knows the type of every other userdata, having made them.
        value.as_userdata().filter(|it| it.type_id().is_none())?;
        // SAFETY: only `handle::create` makes such a userdata, and `value` keeps it alive.
        Some(unsafe { value.to_pointer().cast::<Self>().read() })
    }
}
