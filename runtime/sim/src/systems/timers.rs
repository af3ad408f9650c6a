//! Fires the timers that are due.

use std::sync::Arc;

use mlua::IntoLua;
use smallvec::SmallVec;

use crate::ActorId;
use crate::host::{FiringTimer, Host};
use crate::systems::spawning;
use crate::world::Timer;

pub fn fire_timers(host: &Host) {
    let runs_all = host.world.borrow().runs_behaviour(false);
    let may_run =
        |component| host.behaviour(component).is_some_and(|it| !it.stopped.get() && (it.predicted || runs_all));
    loop {
        let Some((due, id)) = host.world.borrow_mut().next_due(may_run) else { break };
        fire_timers_of(host, id, due, may_run);
        if host.world.borrow().has_expired(id) {
            spawning::remove(host, id);
        }
    }
}

pub fn fire_timers_of(host: &Host, id: ActorId, until: u64, may_run: impl Fn(usize) -> bool) {
    loop {
        let Some((component, timer)) = host.world.borrow_mut().take_timer(id, until, &may_run) else { break };
        fire(host, id, component, timer);
    }
}

/// A timer whose hook fails fires again once that is fixed. The timers that the failed hook set are taken back,
/// or a chain that sets its next link before the mistake would then run twice over.
fn fire(host: &Host, id: ActorId, component: usize, timer: Timer) {
    let Some(hook) = host.behaviour(component).and_then(|it| it.hook(&timer.hook)) else { return };
    let Some(data) = host.or_report(timer.data.data.into_lua(host.lua())) else { return };
    let identity = |timer: &Timer| (timer.due, Arc::as_ptr(&timer.hook));
    let mut earlier: SmallVec<[_; 4]> = host.world.borrow().timers(id, component).iter().map(identity).collect();

    host.calls.firing.set(Some(FiringTimer { due: timer.due, hook: (id, component, hook), has_failed: false }));
    host.call(id, component, hook, &[data]);
    if !host.calls.firing.take().is_some_and(|firing| firing.has_failed) {
        return;
    }
    host.world.borrow_mut().edit_and_reindex(id, |live| {
        let Some(record) = live.record_mut(component).filter(|record| record.started) else { return };
        let mut take =
            |timer: &Timer| earlier.iter().position(|it| *it == identity(timer)).map(|at| earlier.remove(at));
        record.timers.retain(|timer| take(timer).is_some());
        if timer.period.is_none() {
            record.timers.insert(0, timer);
        }
    });
}
