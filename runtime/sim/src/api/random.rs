//! `math.random` and `math.randomseed`, on saved state: the running actor's stream, or outside hooks the world's.

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_luau::refuse;
use fastrand::Rng;
use mlua::{Lua, Result, Table};

use super::HostRef;
use crate::host::Host;

/// Whole numbers up to this are exact in Lua.
const LARGEST_BOUND: f64 = (1u64 << 53) as f64;

pub(super) fn install(lua: &Lua, math: &Table, host_ref: &Rc<HostRef>) -> Result<()> {
    let (host_ref, while_loading) = (host_ref.clone(), Rc::new(RefCell::new(Rng::with_seed(0))));
    let (seeding_host_ref, seeding_while_loading) = (host_ref.clone(), while_loading.clone());
    let randomseed = move |_: &Lua, (first, second): (Option<f64>, Option<f64>)| {
        // With no seed Lua picks one at random, and the stream is as good as that already.
        let Some(first) = first else { return Ok(()) };
        let parts = [first, second.unwrap_or(0.0)].map(|part| (part + 0.0).to_le_bytes());
        let seed = |rng: &mut Rng| rng.seed(xxhash_rust::xxh3::xxh3_64(parts.as_flattened()));
        match seeding_host_ref.host() {
            Ok(host) => draw(&host, seed),
            Err(_) => seed(&mut seeding_while_loading.borrow_mut()),
        }
        Ok(())
    };
    math.raw_set("randomseed", lua.create_function(randomseed)?)?;
    let random = move |_: &Lua, (first, second): (Option<f64>, Option<f64>)| {
        let range = first.map(|first| second.map_or((1.0, first), |second| (first, second)));
        let is_valid =
            |(low, high): (f64, f64)| -LARGEST_BOUND <= low && low.trunc() <= high.trunc() && high <= LARGEST_BOUND;
        if !range.is_none_or(is_valid) {
            return refuse("math.random needs a finite range that is not empty");
        }
        let pick = |rng: &mut Rng| match range {
            Some((low, high)) => rng.i64(low as i64..=high as i64) as f64,
            None => rng.f64(),
        };
        Ok(match host_ref.host() {
            Ok(host) => draw(&host, pick),
            Err(_) => pick(&mut while_loading.borrow_mut()),
        })
    };
    math.raw_set("random", lua.create_function(random)?)
}

pub(super) fn draw<R>(host: &Host, pick: impl Fn(&mut Rng) -> R) -> R {
    let advance = |seed: &mut u64| {
        let mut rng = Rng::with_seed(*seed);
        let number = pick(&mut rng);
        *seed = rng.get_seed();
        number
    };
    let mut world = host.world.borrow_mut();
    match host.running_actor() {
        Some(id) if let Some(live) = world.edit(id) => advance(&mut live.actor.random),
        Some(id) if !world.is_authoritative() => advance(&mut world.lingering(id).map_or(0, |live| live.actor.random)),
        _ => advance(&mut world.header.random),
    }
}
