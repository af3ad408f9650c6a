//! The hooks that are running.

use std::cell::{Cell, RefCell};

use crate::ActorId;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub actor: ActorId,
    pub component: usize,
    pub hook: usize,
    /// Taken by the hooks that this one called.
    pub inner_steps: i64,
    pub inner_nanos: u64,
}

impl Frame {
    #[inline]
    pub fn new(actor: ActorId, component: usize, hook: usize) -> Self {
        Self { actor, component, hook, inner_steps: 0, inner_nanos: 0 }
    }
}

/// The timer whose hook is running.
#[derive(Clone, Copy)]
pub(crate) struct FiringTimer {
    pub due: u64,
    /// The actor, the component and the hook.
    pub hook: (ActorId, usize, usize),
    pub has_failed: bool,
}

#[derive(Default)]
pub(crate) struct CallStack {
    pub frames: RefCell<Vec<Frame>>,
    pub firing: Cell<Option<FiringTimer>>,
    /// A chain of hooks got too deep, and is being cut short.
    pub chain_broken: Cell<bool>,
}
