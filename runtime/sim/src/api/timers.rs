//! The methods that every behaviour inherits: timers, and switching its `tick` hook.

use std::sync::Arc;

use brushfire_luau::{Finite, Name, refuse, to_data, unknown};
use mlua::{FromLua, Lua, Result, Table, Value};

use super::{Functions, readable};
use crate::host::Host;
use crate::world::Timer;
use crate::{ActorId, TICK_MICROS};

/// The actor of a `self`.
struct This(ActorId);

impl FromLua for This {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let actor = Table::from_lua(value, lua).and_then(|this| this.raw_get("actor"));
        actor.map(Self).or_else(|_| refuse("call this on `self` with a colon, inside a hook"))
    }
}

pub(super) fn add_methods(methods: &Functions, component: usize) -> Result<()> {
    for (name, repeats) in [("after", false), ("every", true)] {
        methods.add(name, move |host, (this, seconds, hook, data): (This, Finite, Name, Value)| {
            let hook = check_hook(host, component, &hook)?;
            let data = to_data(&data, "data")?.into();
            let delay = (seconds.0.max(0.0) * 1e6).round() as u64;
            let period = repeats.then_some(delay.max(TICK_MICROS));
            let timer = Timer { due: due_after(host, period.unwrap_or(delay)), period, hook, data };
            host.world.borrow_mut().schedule(this.0, component, timer).or_else(refuse)
        })?;
    }
    methods.add("cancel", move |host, (this, hook): (This, Name)| {
        check_hook(host, component, &hook)?;
        host.world.borrow_mut().cancel(this.0, component, &hook);
        Ok(())
    })?;
    methods.add("time_left", move |host, (this, hook): (This, Name)| {
        check_hook(host, component, &hook)?;
        let world = host.world.borrow();
        let live = readable(&world, this.0)?;
        let mut timers = live.binding(component).into_iter().flat_map(|index| &live.actor.behaviours[index].timers);
        Ok(timers.find(|timer| *timer.hook == *hook).map(|timer| timer.due.saturating_sub(world.now()) as f64 / 1e6))
    })?;
    methods.add("set_ticking", move |host, (this, on): (This, bool)| {
        let has_hook = host.behaviour(component).is_some_and(|behaviour| behaviour.tick.is_some());
        let mut world = host.world.borrow_mut();
        if let Some(record) = world.edit_behaviour(this.0, component) {
            (record.resting, record.ticking) = (!on, on && has_hook);
            world.note_ticking(this.0);
        }
        Ok(())
    })
}

/// The behaviour's own copy of the name, which all its timers can share.
fn check_hook(host: &Host, component: usize, name: &str) -> Result<Arc<str>> {
    let hooks = host.behaviour(component).map_or(&[][..], |behaviour| &behaviour.hooks);
    if let Some(hook) = host.behaviour(component).and_then(|behaviour| behaviour.hook(name)) {
        return Ok(hooks[hook].name.clone());
    }
    let mut known: Vec<_> = hooks.iter().map(|hook| &*hook.name).collect();
    known.sort_unstable();
    refuse(unknown(&format!("{} hook", host.catalog.schemas[component].name), name, known))
}

/// A timer set by a timer counts from when that one was due, so a chain keeps its rate between ticks.
fn due_after(host: &Host, delay: u64) -> u64 {
    let now = host.world.borrow().now();
    let start = host.calls.firing.get().map(|firing| firing.due).filter(|due| due + TICK_MICROS > now).unwrap_or(now);
    (start + delay).max(now + 1)
}
