//! The one call mechanism: engine events, timers, messages and emitted events all call hooks by name.

use std::sync::Arc;

use brushfire_luau::{RegistryRef, ScriptError, to_data_leniently};
use mlua::{IntoLua, MultiValue, Table, Value};
use smallvec::SmallVec;

use super::{Behaviour, Cost, FiringTimer, Frame, Host};
use crate::{ActorId, Event, limits};

/// Once a chain has been cut, calls deeper than this are dropped too, or one that branches would go on for ever.
const DEPTH_KEPT_OF_BROKEN_CHAIN: usize = 4;

impl Host {
    /// The actor whose hook is running.
    pub fn running_actor(&self) -> Option<ActorId> {
        self.calls.frames.borrow().last().map(|frame| frame.actor)
    }

    /// The id of the mod whose hook is running.
    pub fn running_mod(&self) -> Option<&str> {
        let component = self.calls.frames.borrow().last()?.component;
        self.catalog.schemas[component].owner.as_deref()
    }

    /// Calls the hook on each of the actor's behaviours that has it.
    pub fn send(&self, id: ActorId, hook: &str, arguments: &[Value]) {
        for (component, hook) in self.hooks_named(id, hook) {
            self.call(id, component, hook, arguments);
        }
    }

    /// Sends arguments whose making may have run out of memory.
    pub fn try_send<const N: usize>(&self, id: ActorId, hook: &str, arguments: [mlua::Result<Value>; N]) {
        if let Some(arguments) = self.or_report(arguments.into_iter().collect::<mlua::Result<Vec<_>>>()) {
            self.send(id, hook, &arguments);
        }
    }

    /// Calls a hook whose one argument is another actor.
    pub fn send_actor(&self, id: ActorId, hook: &str, other: ActorId) {
        if self.has_hook(id, hook) {
            self.try_send(id, hook, [other.into_lua(self.lua())]);
        }
    }

    pub fn has_hook(&self, id: ActorId, hook: &str) -> bool {
        !self.hooks_named(id, hook).is_empty()
    }

    pub fn hooks_named(&self, id: ActorId, hook: &str) -> SmallVec<[(usize, usize); 4]> {
        let (world, mut found) = (self.world.borrow(), SmallVec::new());
        if let Some((answerers, live)) = self.scripts.answerers.get(hook).zip(world.get(id)) {
            for binding in &live.bindings {
                let place = answerers.binary_search_by_key(&binding.component, |(component, _)| *component);
                found.extend(place.map(|place| answerers[place]));
            }
        }
        found
    }

    /// Calls the hook named after the event on every subscriber, until one sets `data.cancelled`, then tells the views.
    pub fn emit(&self, name: &str, data: &Table) {
        self.emit_for(None, name, data);
    }

    /// The same, where the views of only these players are told.
    pub fn emit_for(&self, only_for: Option<Arc<[ActorId]>>, name: &str, data: &Table) {
        if self.notify_subscribers(name, data) && self.outbox.borrow().has_audience {
            let (data, _) = to_data_leniently(&Value::Table(data.clone()), name);
            self.post(Event::Emitted { name: name.into(), data, only_for });
        }
    }

    /// The behaviours' part of [`Self::emit`]. Returns false if the event was cancelled.
    pub fn notify_subscribers(&self, name: &str, data: &Table) -> bool {
        let arguments = [Value::Table(data.clone())];
        for &component in self.scripts.subscribers.get(name).into_iter().flatten() {
            let Some(behaviour) = self.behaviour(component) else { continue };
            let Some(hook) = behaviour.hook(name) else { continue };
            let listeners = {
                let world = self.world.borrow();
                world.members(&world.holders[component])
            };
            let hearing = listeners.first().and_then(|_| self.before_hearing(behaviour, name, data));
            let is_cancelled = listeners.into_iter().any(|id| {
                self.call(id, component, hook, &arguments);
                data.raw_get("cancelled").unwrap_or(false)
            });
            hearing.into_iter().for_each(|hearing| self.after_hearing(hearing, behaviour, hook, data));
            if is_cancelled {
                return false;
            }
        }
        true
    }

    /// Runs the `spawn` hooks that have not run yet.
    pub fn start(&self, id: ActorId) {
        let components: SmallVec<[usize; 8]> = {
            let world = self.world.borrow();
            world.get(id).into_iter().flat_map(|live| &live.bindings).map(|binding| binding.component).collect()
        };
        components.into_iter().for_each(|component| self.start_behaviour(id, component));
    }

    pub fn start_behaviour(&self, id: ActorId, component: usize) {
        let Some(behaviour) = self.behaviour(component) else { return };
        if self.calls.frames.borrow().len() >= limits::CHAIN_DEPTH {
            return self.break_chain();
        }
        {
            let mut world = self.world.borrow_mut();
            let record = world.edit_behaviour(id, component);
            let Some(record) = record.filter(|record| !record.started && !record.suspended) else { return };
            record.started = true;
            world.note_ticking(id);
        }
        if let Some(spawn) = behaviour.hook("spawn") {
            self.call(id, component, spawn, &[]);
            behaviour.tick.inspect(|_| self.locate_state(id, component));
        }
    }

    /// Calls one hook of one behaviour. Whoever reaches a behaviour first starts it, so `spawn` always comes first.
    #[inline]
    pub fn call(&self, id: ActorId, component: usize, hook: usize, arguments: &[Value]) -> MultiValue {
        let Some(behaviour) = self.behaviour(component).filter(|it| !it.stopped.get()) else {
            return MultiValue::new();
        };
        let world = self.world.borrow();
        let Some((live, index)) = world.get(id).and_then(|live| Some((live, live.binding(component)?))) else {
            return MultiValue::new();
        };
        let record = &live.actor.behaviours[index];
        let this = self.instances.borrow().this(id, component);
        let Some(this) = this.filter(|_| !record.suspended && world.runs_behaviour(behaviour.predicted)) else {
            return MultiValue::new();
        };
        world.touch(id);
        let (started, is_read_only) = (record.started, world.is_read_only(id));
        drop(world);
        if is_read_only {
            return self.call_on_copy(id, component, hook, arguments);
        }
        if !started {
            return self.start_and_call(id, component, hook, arguments);
        }
        self.invoke(behaviour, Frame::new(id, component, hook), this, arguments)
    }

    #[cold]
    fn start_and_call(&self, id: ActorId, component: usize, hook: usize, arguments: &[Value]) -> MultiValue {
        self.start_behaviour(id, component);
        let started = self.world.borrow_mut().edit_behaviour(id, component).is_some_and(|it| it.started);
        if started { self.call(id, component, hook, arguments) } else { MultiValue::new() }
    }

    /// The hook of an actor that may not change runs on a copy of its state.
    #[cold]
    fn call_on_copy(&self, id: ActorId, component: usize, hook: usize, arguments: &[Value]) -> MultiValue {
        let copy = || {
            let (archetype, behaviour) = (self.world.borrow().get(id)?.archetype.clone(), self.behaviour(component)?);
            let state = self.lua().convert(&self.copy_state(id, component)).ok();
            Some((behaviour, self.instantiate(id, archetype.component(&[component])?, behaviour, state).ok()?))
        };
        let Some((behaviour, instance)) = copy() else { return MultiValue::new() };
        self.invoke(behaviour, Frame::new(id, component, hook), (&instance.this).into(), arguments)
    }

    #[inline]
    fn invoke(&self, behaviour: &Behaviour, frame: Frame, this: RegistryRef, arguments: &[Value]) -> MultiValue {
        let function = &behaviour.hooks[frame.hook].function;
        let guard = self.guard_of(arguments);
        let results = self.run_hook(behaviour, frame, || {
            self.scripts.sandbox.call_stored(behaviour.owner, Some(limits::HOOK_STEPS), function, Some(this), arguments)
        });
        if let Some(guard) = guard {
            self.enforce(guard, behaviour, frame);
        }
        results
    }

    /// Has `run` call a hook and say how many steps it took, and deals with its cost and its failure.
    #[inline(always)]
    pub fn run_hook<R: Default>(
        &self,
        behaviour: &Behaviour,
        frame: Frame,
        run: impl FnOnce() -> (Result<R, Box<ScriptError>>, i64),
    ) -> R {
        let depth = self.calls.frames.borrow().len();
        if depth >= limits::CHAIN_DEPTH || depth >= DEPTH_KEPT_OF_BROKEN_CHAIN && self.calls.chain_broken.get() {
            self.break_chain();
            return R::default();
        }
        let clock = self.instruments.clock.get();
        let began = clock.map_or(0, |clock| clock());
        self.calls.frames.borrow_mut().push(frame);
        let (result, steps) = run();
        let results = result.unwrap_or_else(|error| {
            if !self.blames_sender() {
                self.suspend(behaviour, frame, &error);
            }
            R::default()
        });

        let nanos = clock.map_or(0, |clock| clock().saturating_sub(began));
        let mut frames = self.calls.frames.borrow_mut();
        let frame = frames.pop().unwrap_or(frame);
        match frames.last_mut() {
            Some(caller) => {
                caller.inner_steps += steps;
                caller.inner_nanos += nanos;
            }
            None => self.calls.chain_broken.set(false),
        }
        drop(frames);
        self.account(behaviour, steps - frame.inner_steps, clock.map(|_| nanos.saturating_sub(frame.inner_nanos)));
        results
    }

    #[inline(always)]
    fn account(&self, behaviour: &Behaviour, steps: i64, nanos: Option<u64>) {
        if let Some(nanos) = nanos {
            let so_far = behaviour.cost.get();
            behaviour.cost.set(Cost {
                calls: so_far.calls + 1,
                steps: so_far.steps + steps as u64,
                nanos: so_far.nanos + nanos,
            });
        }
        let (tick, (last_tick, earlier)) = (self.world.borrow().tick(), behaviour.work.get());
        let total = steps + if tick == last_tick { earlier } else { 0 };
        behaviour.work.set((tick, total));
        if total > limits::BEHAVIOUR_STEPS_PER_TICK {
            self.stop_for_work(behaviour);
        }
    }

    #[cold]
    pub fn suspend(&self, behaviour: &Behaviour, frame: Frame, error: &ScriptError) {
        self.report_error(frame, error);
        let hook = (frame.actor, frame.component, frame.hook);
        if let Some(firing) = self.calls.firing.get().filter(|it| it.hook == hook) {
            self.calls.firing.set(Some(FiringTimer { has_failed: true, ..firing }));
        }
        self.world.borrow_mut().edit_and_reindex(frame.actor, |live| {
            let Some(record) = live.record_mut(frame.component) else { return };
            record.suspended = true;
            // Its state is half made, so it starts over when it resumes.
            if *behaviour.hooks[frame.hook].name == *"spawn" {
                record.started = false;
                record.timers.clear();
            }
        });
    }

    #[cold]
    fn break_chain(&self) {
        if !self.calls.chain_broken.replace(true) {
            self.report_chain();
        }
    }
}
