//! `math.random`, drawn from saved state: the running actor's stream, or outside hooks the world's.

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use mlua::{Lua, Result, Table};

use super::Link;
use crate::script::refuse;

/// Whole numbers up to this are exact in Lua.
const LARGEST_BOUND: f64 = (1u64 << 53) as f64;

pub(super) fn install(lua: &Lua, math: &Table, link: &Rc<Link>) -> Result<()> {
    let (link, while_loading) = (link.clone(), Cell::new(0));
    let random = move |_: &Lua, (first, second): (Option<f64>, Option<f64>)| {
        let range = first.map(|first| second.map_or((1.0, first), |second| (first, second)));
        if range
            .is_some_and(|(low, high)| !(-LARGEST_BOUND <= low && low.trunc() <= high.trunc() && high <= LARGEST_BOUND))
        {
            return refuse("math.random needs a finite range that is not empty");
        }
        let draw = |seed: &mut u64| {
            let mut rng = Rng::with_seed(*seed);
            let number = match range {
                Some((low, high)) => rng.i64(low as i64..=high as i64) as f64,
                None => rng.f64(),
            };
            *seed = rng.get_seed();
            number
        };
        let Ok(host) = link.host() else {
            let mut seed = while_loading.get();
            let number = draw(&mut seed);
            while_loading.set(seed);
            return Ok(number);
        };
        let mut world = host.world.borrow_mut();
        Ok(match host.running_actor() {
            Some(id) if let Some(live) = world.edit(id) => draw(&mut live.actor.random),
            Some(id) if world.alone.is_some() => draw(&mut world.lingering(id).map_or(0, |live| live.actor.random)),
            _ => draw(&mut world.header.random),
        })
    };
    math.raw_set("random", lua.create_function(random)?)
}
