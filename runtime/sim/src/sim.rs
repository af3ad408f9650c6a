//! The logic as the application and the views see it.

mod console;
mod replication;
mod salvage;

use std::cell::Ref;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Diagnostic;
use brushfire_physics::navigation::Navigation;
use serde::{Deserialize, Serialize};

pub use console::Members;

use crate::host::Host;
use crate::script::Fault;
use crate::{
    ActorId, Catalog, Cause, Command, Cost, Data, Event, PlayerSnapshot, Program, Snapshot, TraceRecord, World,
};

/// All that decides how a match starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// The name of a world or map, or a path. None is empty space.
    pub map: Option<String>,
    /// An id, or the last part of one. None is the mods' default.
    pub mode: Option<String>,
    pub mutators: Vec<String>,
    /// Whether the mutators that are on by default join those.
    pub default_mutators: bool,
    /// Whether the map's entities are spawned.
    pub entities: bool,
    pub seed: u64,
}

impl Default for Match {
    fn default() -> Self {
        Self { map: None, mode: None, mutators: Vec::new(), default_mutators: true, entities: true, seed: 0 }
    }
}

pub struct Sim {
    host: Rc<Host>,
}

impl Sim {
    pub(crate) fn of(host: Rc<Host>) -> Self {
        Self { host }
    }

    pub fn start(program: Program, settings: &Match) -> Result<Self, Diagnostic> {
        let sim = Self { host: program.into_host() };
        sim.host.outbox.borrow_mut().has_audience = true;
        sim.host.begin(settings)?;
        Ok(sim)
    }

    /// Starts another match under the same program, with no players. On an error the old one goes on.
    pub fn restart(&mut self, settings: &Match) -> Result<(), Diagnostic> {
        self.host.begin(settings)
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.host.world.borrow()
    }

    pub fn catalog(&self) -> &Rc<Catalog> {
        &self.host.catalog
    }

    /// Tells apart programs that could behave differently: comments and layout do not count.
    pub fn fingerprint(&self) -> u64 {
        self.host.fingerprint
    }

    pub fn join(&mut self, name: &str) -> Result<ActorId, String> {
        self.host.join(name, false, None).map_err(|error| Fault::from(error).message)
    }

    /// A player whose commands come from its own scripts.
    pub fn add_bot(&mut self, name: &str) -> Result<ActorId, String> {
        self.host.join(name, true, None).map_err(|error| Fault::from(error).message)
    }

    pub fn leave(&mut self, player: ActorId) {
        self.host.remove(player);
    }

    /// The player obeys it from the next tick on.
    pub fn command(&mut self, player: ActorId, command: impl Into<Command>) {
        self.host.command(player, command.into());
    }

    pub fn tick(&mut self) {
        self.host.tick();
    }

    /// Moves the state into a new program. On an error the old one keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        let (old, new) = (&self.host, program.into_host());
        new.outbox.borrow_mut().has_audience = old.outbox.borrow().has_audience;
        new.anticipation.set(old.anticipation.get());
        new.clock.set(old.clock.get());
        new.traces.replace(old.traces.borrow().clone());
        new.succeed(old)?;

        let (mut earlier, mut outbox) = (old.outbox.take(), new.outbox.borrow_mut());
        earlier.events.extend(old.sandbox.take_printed().into_iter().map(|line| (Event::Printed(line), None)));
        outbox.events.splice(..0, earlier.events);
        outbox.diagnostics.splice(..0, earlier.diagnostics);
        outbox.errors += earlier.errors;
        drop(outbox);
        new.hindsight.swap(&old.hindsight);
        self.host = new;
        Ok(())
    }

    pub fn snapshot(&self) -> Snapshot {
        self.host.snapshot()
    }

    /// A snapshot from another program is treated as a reload would treat it. On an error nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        self.host.restore(snapshot)
    }

    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }

    pub fn snapshot_player(&self, player: ActorId) -> Option<PlayerSnapshot> {
        self.host.snapshot_player(player)
    }

    pub fn restore_player(&mut self, snapshot: &PlayerSnapshot) {
        self.host.restore_player(snapshot);
    }

    /// One tick for this player alone: only predicted behaviours run, and writes to other actors are dropped.
    pub fn step_player(&mut self, player: ActorId, command: impl Into<Command>) {
        self.host.step_player(player, command.into());
    }

    /// A copy of a behaviour's `self.state`, if the actor has that behaviour.
    pub fn state(&self, id: ActorId, behaviour: &str) -> Result<Option<Data>, String> {
        let (world, candidates) = (self.world(), self.catalog().components(behaviour)?);
        let binding = world.get(id).and_then(|live| live.bindings.iter().find(|it| candidates.contains(&it.component)));
        Ok(binding.map(|binding| self.host.copy_state(binding)))
    }

    /// Derives it if no script has yet, which runs the `survey` hooks.
    pub fn navigation(&self) -> Result<Arc<Navigation>, String> {
        self.host.navigation().map_err(|error| Fault::from(error).message)
    }

    /// For a match in real time: builds each map's navigation on another thread, before any script needs it.
    pub fn anticipate_navigation(&mut self) {
        self.host.anticipation.set(Some(crate::host::SETTLING_TICKS));
    }

    /// With nobody watching, sounds, effects and emitted events are not built. There is an audience at the start.
    pub fn set_audience(&mut self, present: bool) {
        self.host.outbox.borrow_mut().has_audience = present;
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.take_events_with_causes().into_iter().map(|(event, _)| event).collect()
    }

    pub fn take_events_with_causes(&mut self) -> Vec<(Event, Option<Cause>)> {
        let mut events = std::mem::take(&mut self.host.outbox.borrow_mut().events);
        events.extend(self.host.sandbox.take_printed().into_iter().map(|line| (Event::Printed(line), None)));
        events
    }

    /// New errors and warnings. Each comes once between two reloads.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.host.outbox.borrow_mut().diagnostics)
    }

    /// How many errors there have been, over all reloads.
    pub fn errors(&self) -> usize {
        self.host.outbox.borrow().errors
    }

    /// The bytes that the scripts hold, after collecting their garbage.
    pub fn lua_memory(&self) -> usize {
        self.host.sandbox.collect_garbage();
        self.host.lua().used_memory()
    }

    /// Times the hooks by a clock in nanoseconds, or with None stops that.
    pub fn profile(&mut self, clock: Option<fn() -> u64>) {
        self.host.clock.set(clock);
    }

    /// What each behaviour has taken since the last call, by its qualified name.
    pub fn take_costs(&mut self) -> Vec<(Arc<str>, Cost)> {
        let costs =
            self.host.behaviours.iter().flatten().map(|behaviour| (behaviour.name.clone(), behaviour.cost.take()));
        costs.filter(|(_, cost)| cost.calls > 0).collect()
    }

    /// The traces that scripts made since the last call. They are recorded only while `keep_recording` was last true.
    pub fn take_traces(&mut self, keep_recording: bool) -> Vec<TraceRecord> {
        self.host.traces.replace(keep_recording.then(Vec::new)).unwrap_or_default()
    }
}
