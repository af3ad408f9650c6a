//! The order of a tick.

use std::cell::Ref;

use mlua::{IntoLua, Value};

use super::Host;
use crate::world::{Binding, Slots};
use crate::{ActorId, TICK_SECONDS, World};

/// How many actors ahead of the running hook their tables are fetched.
const PREFETCH_DISTANCE: usize = 4;

impl Host {
    pub fn tick(&self) {
        self.sweep();
        self.spawns.set(0);
        self.world.borrow_mut().header.tick += 1;

        let mut piloted = self.world.borrow().players().to_vec();
        piloted.retain(|id| {
            self.world.borrow().get(*id).is_some_and(|live| live.form.walking.is_none() || live.actor.parent.is_some())
        });
        piloted.into_iter().for_each(|id| self.obey(id));
        for id in self.taking_part(|world| &world.walkers) {
            self.autopilot(id);
            self.obey(id);
            self.walk(id);
        }
        self.fire_timers();
        self.call_tick_hooks();
        let mut moved = self.taking_part(|world| &world.flying);
        moved.iter().for_each(|id| self.fly(*id));
        moved.extend(self.step_bodies());
        self.visit_triggers(moved);

        self.report_shapes();
        self.stop_hoarders();
        self.sweep();
    }

    fn sweep(&self) {
        if self.world.borrow_mut().sweep() {
            self.lua().expire_registry_values();
        }
    }

    /// The members of a set, less those that are left out because a player is stepped alone.
    pub(super) fn taking_part(&self, set: impl Fn(&World) -> &Slots) -> Vec<ActorId> {
        let world = self.world.borrow();
        match world.alone {
            Some(player) => world.family(player).into_iter().filter(|id| set(&world).contains(id.slot)).collect(),
            None => world.members(set(&world)),
        }
    }

    fn fire_timers(&self) {
        let alone = self.world.borrow().alone.is_some();
        let may_run =
            |component| self.behaviour(component).is_some_and(|it| !it.stopped.get() && (it.predicted || !alone));
        loop {
            let Some((due, id)) = self.world.borrow_mut().next_appointment(may_run) else { break };
            loop {
                let Some((component, timer)) = self.world.borrow_mut().take_timer(id, due, may_run) else { break };
                let Some(hook) = self.behaviour(component).and_then(|it| it.hook(&timer.hook)) else { continue };
                let Some(data) = self.or_report(timer.data.into_lua(self.lua())) else { continue };
                self.timer_due.set(Some(timer.due));
                self.call(id, component, hook, &[data]);
                self.timer_due.set(None);
            }
            if self.world.borrow().has_expired(id) {
                self.remove(id);
            }
        }
    }

    fn call_tick_hooks(&self) {
        let arguments = [Value::Number(TICK_SECONDS)];
        let tickers = self.taking_part(|world| &world.tickers);
        for (place, &id) in tickers.iter().enumerate() {
            let soon = tickers.get(place + PREFETCH_DISTANCE);
            if let Some(soon) = soon.and_then(|id| Ref::filter_map(self.world.borrow(), |world| world.get(*id)).ok()) {
                soon.bindings.iter().for_each(Binding::prefetch);
            }
            // By index, as a hook may add or drop behaviours.
            for index in 0.. {
                let world = self.world.borrow();
                let Some(live) = world.get(id).filter(|live| index < live.bindings.len()) else { break };
                let (component, is_last) = (live.bindings[index].component, index + 1 == live.bindings.len());
                let hook =
                    self.behaviour(component).and_then(|it| it.tick).filter(|_| live.actor.behaviours[index].ticking);
                drop(world);
                if let Some(hook) = hook {
                    self.call(id, component, hook, &arguments);
                }
                if is_last {
                    break;
                }
            }
        }
    }
}
