//! The order of a tick.

use brushfire_luau::debug::Milestone;
use brushfire_luau::{CallBatch, as_engine};
use mlua::Value;

use crate::host::{Frame, Host};
use crate::systems::{autopilot, motion, players, timers, triggers};
use crate::{ActorId, LiveActor, TICK_SECONDS, limits};

pub fn tick(host: &Host) {
    as_engine(host.lua(), || run_systems(host));
}

fn run_systems(host: &Host) {
    host.sweep();
    let start = |system| host.scripts.sandbox.pass(Milestone::System(system));
    start("walking");
    host.world.borrow_mut().spawns = 0;
    host.outbox.borrow_mut().replicated = Default::default();
    host.messages.drop_guards();
    host.world.borrow_mut().header.tick += 1;
    host.world.borrow_mut().scale_timers();
    suspend_unpredictable(host);

    // Players who walk obey just before they move.
    let mut non_walkers = host.world.borrow().players().to_vec();
    non_walkers.retain(|id| {
        host.world.borrow().get(*id).is_some_and(|live| live.archetype.walking.is_none() || live.actor.parent.is_some())
    });
    non_walkers.into_iter().for_each(|id| players::obey(host, id));
    let walkers = host.world.borrow().in_scope(|world| &world.walkers);
    for id in walkers {
        autopilot::autopilot(host, id);
        players::obey(host, id);
        motion::walk(host, id);
    }
    start("timers");
    timers::fire_timers(host);
    call_tick_hooks(host);
    start("motion");
    host.world.borrow_mut().release_unsupported();
    suspend_unpredictable(host);
    let mut moved = host.world.borrow().in_scope(|world| &world.flying);
    motion::fly(host, &moved);
    start("rigid bodies");
    moved.extend(motion::step_bodies(host));
    host.world.borrow_mut().place_riders();
    start("triggers");
    triggers::visit_triggers(host, moved);

    start("removal");
    host.report_shapes();
    host.stop_mods_over_memory();
    host.sweep();
}

/// A client cannot tell what becomes of a spawn that has a behaviour which is not predicted, so it only moves that one.
fn suspend_unpredictable(host: &Host) {
    let world = &mut *host.world.borrow_mut();
    let is_unpredictable = |live: &&LiveActor| {
        live.bindings.iter().filter_map(|binding| host.behaviour(binding.component)).any(|it| !it.predicted)
            && live.actor.behaviours.iter().any(|record| !record.suspended)
    };
    if world.is_replica() {
        for id in Vec::from_iter(world.predicted_spawns().filter(is_unpredictable).map(|live| live.id)) {
            world.edit_and_reindex(id, |live| live.actor.behaviours.iter_mut().for_each(|it| it.suspended = true));
        }
    }
}

fn call_tick_hooks(host: &Host) {
    let tickers = host.world.borrow().in_scope(|world| &world.tickers);
    host.scripts.sandbox.in_batch(|batch| {
        for (place, &id) in tickers.iter().enumerate() {
            host.world.borrow().prefetch_for_ticking(&tickers, place);
            host.instances.borrow().prefetch(&tickers, place);
            // By index, as a hook may add or drop behaviours.
            let mut index = 0;
            while call_tick_hook(host, batch, id, index) {
                index += 1;
            }
        }
    });
}

/// Returns whether the actor had behaviours after the one at `index`.
#[inline(always)]
fn call_tick_hook(host: &Host, batch: &CallBatch, id: ActorId, index: usize) -> bool {
    let world = host.world.borrow();
    let Some(live) = world.get(id) else { return false };
    let Some(binding) = live.bindings.get(index) else { return false };
    let (component, has_more) = (binding.component, index + 1 < live.bindings.len());
    let Some((behaviour, hook)) = host.behaviour(component).and_then(|it| Some((it, it.tick?))) else {
        return has_more;
    };
    let (this, dt) = (host.instances.borrow().this(id, component), TICK_SECONDS * f64::from(world.time_scale(live)));
    if let Some(this) = this.filter(|_| binding.ticks && world.is_authoritative() && !behaviour.stopped.get()) {
        drop(world);
        let function = &behaviour.hooks[hook].function;
        host.run_hook(behaviour, Frame::new(id, component, hook), || {
            batch.call(behaviour.owner, limits::HOOK_STEPS, function, this, dt)
        });
    } else if live.actor.behaviours[index].ticking {
        drop(world);
        host.call(id, component, hook, &[Value::Number(dt)]);
    }
    has_more
}
