//! The methods that every view behaviour inherits: timers, and switching its `frame` hook.

use brushfire_luau::{Finite, Name, refuse, to_data, unknown};
use mlua::{Result, Table, Value};

use super::context::{Api, Context};
use super::instances::{Instance, Timer};

const MOST_TIMERS: usize = 256;
/// Timers are outside the VM, where its limit on memory does not reach.
const LARGEST_DATA: usize = 4 << 10;

pub fn add(api: &mut Api) {
    for (name, repeats) in [("Self.after", false), ("Self.every", true)] {
        api.add(name, move |context, _, (_, seconds, hook, data): (Table, Finite, Name, Value)| {
            let (left, data) = (seconds.0.max(0.0) as f32, to_data(&data, "data")?);
            let mut timers = with_hook(context, &hook)?.timers.borrow_mut();
            if timers.len() >= MOST_TIMERS || data.bytes() > LARGEST_DATA {
                return refuse(format!(
                    "a view behaviour can have {MOST_TIMERS} timers, each with {LARGEST_DATA} bytes of data"
                ));
            }
            timers.push(Timer { left, period: repeats.then_some(left), hook: hook.0, data });
            Ok(())
        });
    }
    api.add("Self.cancel", |context, _, (_, hook): (Table, Name)| {
        with_hook(context, &hook).map(|instance| instance.timers.borrow_mut().retain(|timer| *timer.hook != *hook))
    });
    api.add("Self.time_left", |context, _, (_, hook): (Table, Name)| {
        let timers = with_hook(context, &hook)?.timers.borrow();
        Ok(timers.iter().filter(|timer| *timer.hook == *hook).map(|timer| timer.left.max(0.0)).reduce(f32::min))
    });
    api.add("Self.set_ticking", |context, _, (_, on): (Table, bool)| {
        context.running().is_ticking.set(on);
        Ok(())
    });
}

fn with_hook<'a>(context: &'a Context, hook: &str) -> Result<&'a Instance> {
    let (instance, class) = (context.running(), &context.running().class);
    if class.hooks.contains_key(hook) {
        return Ok(instance);
    }
    let mut known = Vec::from_iter(class.hooks.keys().map(|name| &**name));
    known.sort_unstable();
    refuse(unknown(&format!("{} hook", class.name), hook, known))
}
