//! Fires the timers that are due.

use std::sync::Arc;

use mlua::IntoLua;
use smallvec::SmallVec;

use super::Host;
use crate::ActorId;
use crate::world::Timer;

/// The timer whose hook is running.
#[derive(Clone, Copy)]
pub(crate) struct Firing {
    pub due: u64,
    /// The actor, the component and the hook.
    pub hook: (ActorId, usize, usize),
    pub has_failed: bool,
}

impl Host {
    pub(super) fn fire_timers(&self) {
        let alone = self.world.borrow().alone.is_some();
        let may_run =
            |component| self.behaviour(component).is_some_and(|it| !it.stopped.get() && (it.predicted || !alone));
        loop {
            let Some((due, id)) = self.world.borrow_mut().next_appointment(may_run) else { break };
            self.fire_timers_of(id, due, may_run);
            if self.world.borrow().has_expired(id) {
                self.remove(id);
            }
        }
    }

    pub(super) fn fire_timers_of(&self, id: ActorId, until: u64, may_run: impl Fn(usize) -> bool) {
        loop {
            let Some((component, timer)) = self.world.borrow_mut().take_timer(id, until, &may_run) else { break };
            self.fire(id, component, timer);
        }
    }

    /// A timer whose hook fails fires again once that is fixed. The timers that the failed hook set are taken back,
    /// or a chain that sets its next link before the mistake would then run twice over.
    fn fire(&self, id: ActorId, component: usize, timer: Timer) {
        let Some(hook) = self.behaviour(component).and_then(|it| it.hook(&timer.hook)) else { return };
        let Some(data) = self.or_report(timer.data.data.into_lua(self.lua())) else { return };
        let identity = |timer: &Timer| (timer.due, Arc::as_ptr(&timer.hook));
        let mut earlier: SmallVec<[_; 4]> = self.world.borrow().timers(id, component).iter().map(identity).collect();

        self.firing.set(Some(Firing { due: timer.due, hook: (id, component, hook), has_failed: false }));
        self.call(id, component, hook, &[data]);
        if !self.firing.take().is_some_and(|firing| firing.has_failed) {
            return;
        }
        self.world.borrow_mut().rework(id, |live| {
            let Some(running) = live.running(component).filter(|running| running.started) else { return };
            let mut take =
                |timer: &Timer| earlier.iter().position(|it| *it == identity(timer)).map(|at| earlier.remove(at));
            running.timers.retain(|timer| take(timer).is_some());
            if timer.period.is_none() {
                running.timers.insert(0, timer);
            }
        });
    }
}
