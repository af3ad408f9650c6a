//! The order of a tick.

use mlua::Value;

use super::{Frame, Host};
use crate::script::Series;
use crate::world::Slots;
use crate::{ActorId, TICK_SECONDS, World, limits};

impl Host {
    pub fn tick(&self) {
        self.sweep();
        if self.anticipation.replace(self.anticipation.get().map(|ticks| ticks.saturating_sub(1))) == Some(1) {
            self.anticipate_navigation();
        }
        self.spawns.set(0);
        self.portrayed.take();
        self.messages.drop_guards();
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
        self.world.borrow_mut().release_unsupported();
        let mut moved = self.taking_part(|world| &world.flying);
        self.fly(&moved);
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

    fn call_tick_hooks(&self) {
        let tickers = self.taking_part(|world| &world.tickers);
        self.sandbox.in_series(|series| {
            for (place, &id) in tickers.iter().enumerate() {
                self.world.borrow().fetch_ahead_with_tables(&tickers, place);
                // By index, as a hook may add or drop behaviours.
                let mut index = 0;
                while self.call_tick_hook(series, id, index) {
                    index += 1;
                }
            }
        });
    }

    /// Returns whether the actor had behaviours after the one at `index`.
    #[inline(always)]
    fn call_tick_hook(&self, series: &Series, id: ActorId, index: usize) -> bool {
        let world = self.world.borrow();
        let Some(live) = world.get(id) else { return false };
        let Some(binding) = live.bindings.get(index) else { return false };
        let (component, this, has_more) = (binding.component, binding.this.id(), index + 1 < live.bindings.len());
        let Some((behaviour, hook)) = self.behaviour(component).and_then(|it| Some((it, it.tick?))) else {
            return has_more;
        };
        if binding.ticks && world.alone.is_none() && !behaviour.stopped.get() {
            drop(world);
            let function = behaviour.hooks[hook].function.id();
            self.within(behaviour, Frame::new(id, component, hook), || {
                series.call(behaviour.owner, limits::HOOK_STEPS, function, this, TICK_SECONDS)
            });
        } else if live.actor.behaviours[index].ticking {
            drop(world);
            self.call(id, component, hook, &[Value::Number(TICK_SECONDS)]);
        }
        has_more
    }
}
