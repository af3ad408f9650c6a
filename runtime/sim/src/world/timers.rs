//! Timers live on their behaviours. The timer queue says which actors to look at, so that idle ones cost nothing.

use super::{ActorId, LiveActor, Timer, World};
use crate::{TICK_MICROS, limits};

/// What a timer takes beside its data, with its place in the timer queue.
const TIMER_BYTES: usize = 96;

impl Timer {
    fn bytes(&self) -> usize {
        TIMER_BYTES + self.data.bytes
    }
}

/// When an animator removes the actor.
fn expiry(live: &LiveActor) -> Option<u64> {
    let micros = (f64::from(live.archetype.look.removed_after()?) * 1e3).round() * 1e3;
    Some((live.actor.born * TICK_MICROS).saturating_add(micros as u64))
}

fn dues(live: &LiveActor) -> impl Iterator<Item = u64> {
    live.actor.behaviours.iter().flat_map(|record| &record.timers).map(|timer| timer.due).chain(expiry(live))
}

/// When the actor's first timer is due, if by `until`, and which of its behaviours has it.
fn first_timer(live: &LiveActor, until: u64, may_run: impl Fn(usize) -> bool) -> Option<(u64, usize)> {
    let behaviours = live.actor.behaviours.iter().enumerate();
    let runnable = behaviours.filter(|(index, record)| !record.suspended && may_run(live.bindings[*index].component));
    runnable.filter_map(|(index, record)| Some((record.timers.first()?.due, index))).min().filter(|it| it.0 <= until)
}

impl World {
    /// The timers' part of [`Self::set_indexed`].
    pub(super) fn index_timers(&mut self, slot: u32, member: bool) {
        let Some(live) = &self.actors[slot as usize] else { return };
        for due in dues(live) {
            if member {
                self.timer_queue.insert((due, slot));
            } else {
                self.timer_queue.remove(&(due, slot));
            }
        }
        for (record, binding) in live.actor.behaviours.iter().zip(&live.bindings) {
            let bytes = record.timers.iter().map(Timer::bytes).sum();
            let total = &mut self.timer_bytes[self.catalog.owners[binding.component]];
            *total = if member { *total + bytes } else { total.saturating_sub(bytes) };
        }
    }

    pub(crate) fn schedule(&mut self, id: ActorId, component: usize, timer: Timer) -> Result<(), String> {
        let total = self.timer_bytes[self.catalog.owners[component]] + timer.bytes();
        let Some(record) = self.edit_behaviour(id, component) else { return Ok(()) };
        if record.timers.len() >= limits::TIMERS {
            return Err(format!("this behaviour already has {} timers pending, which is the limit", limits::TIMERS));
        } else if total > limits::TIMER_MEMORY {
            return Err(format!("this mod's pending timers would hold over {} MiB", limits::TIMER_MEMORY >> 20));
        }
        let due = timer.due;
        record.timers.insert(record.timers.partition_point(|other| other.due <= due), timer);
        self.timer_queue.insert((due, id.slot));
        self.timer_bytes[self.catalog.owners[component]] = total;
        Ok(())
    }

    pub(crate) fn cancel(&mut self, id: ActorId, component: usize, hook: &str) {
        let Some(live) = self.edit(id) else { return };
        let Some(record) = live.record_mut(component) else { return };
        let cancelled: Vec<_> = record.timers.extract_if(.., |timer| *timer.hook == *hook).collect();
        let freed: Vec<_> = cancelled.iter().map(|it| it.due).filter(|it| dues(live).all(|due| due != *it)).collect();
        for due in freed {
            self.timer_queue.remove(&(due, id.slot));
        }
        cancelled.iter().for_each(|timer| self.discount(component, timer));
    }

    pub(crate) fn timers(&self, id: ActorId, component: usize) -> &[Timer] {
        let record = self.get(id).and_then(|live| live.actor.behaviours.get(live.binding(component)?));
        record.map_or(&[], |record| &record.timers)
    }

    fn discount(&mut self, component: usize, timer: &Timer) {
        let total = &mut self.timer_bytes[self.catalog.owners[component]];
        *total = total.saturating_sub(timer.bytes());
    }

    /// The next actor with something due, and when that is.
    pub(crate) fn next_due(&mut self, may_run: impl Fn(usize) -> bool) -> Option<(u64, ActorId)> {
        if let Some(family) = self.predicted_actors() {
            let family = family.into_iter().filter_map(|id| self.get(id));
            return family.filter_map(|live| Some((first_timer(live, self.now(), &may_run)?.0, live.id))).min();
        }
        while let Some(&(due, slot)) = self.timer_queue.first().filter(|(due, _)| *due <= self.now()) {
            self.timer_queue.pop_first();
            if let Some(live) = self.at(slot) {
                return Some((due, live.id));
            }
        }
        None
    }

    /// Takes the actor's first timer that is due by `until`, and winds it up again if it repeats.
    pub(crate) fn take_timer(
        &mut self,
        id: ActorId,
        until: u64,
        may_run: impl Fn(usize) -> bool,
    ) -> Option<(usize, Timer)> {
        let now = self.now();
        let live = self.edit(id)?;
        let (_, index) = first_timer(live, until, may_run)?;
        let (component, timer) = (live.bindings[index].component, live.actor.behaviours[index].timers.remove(0));
        self.discount(component, &timer);
        if let Some(period) = timer.period {
            // One that had to wait for a fix does not make up for the periods that it missed.
            let due = Some(timer.due.saturating_add(period)).filter(|due| *due > now);
            let again = Timer { due: due.unwrap_or(now.saturating_add(period.max(1))), ..timer.clone() };
            self.schedule(id, component, again).ok()?;
        }
        Some((component, timer))
    }

    pub(crate) fn has_expired(&self, id: ActorId) -> bool {
        self.get(id).and_then(expiry).is_some_and(|expiry| expiry <= self.now())
    }
}
