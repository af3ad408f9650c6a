//! The logic as the application and the views see it.

use std::cell::Ref;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Diagnostic;
use brushfire_luau::{Sandbox, ScriptError};
use brushfire_physics::navigation::NavGraph;
use glam::Vec3;
use mlua::{Lua, Table};

use crate::host::Host;
use crate::journal::{Entry, MarkKind, NEW_MATCH};
use crate::persistence::{capture, reload, restore};
use crate::requests::Requests;
use crate::systems::spawning::{self, SpawnRequest};
use crate::systems::{navigation, placement, players};
use crate::world::storage::Storage;
use crate::{
    ActorId, Catalog, Cause, Command, Cost, Data, Event, Input, MatchSettings, Program, Snapshot, TraceRecord, World,
};

pub struct Sim {
    pub(crate) host: Rc<Host>,
    /// The variables that lines from the console have set.
    pub(crate) console: Option<mlua::Table>,
}

impl Sim {
    pub(crate) fn of(host: Rc<Host>) -> Self {
        Self { host, console: None }
    }

    pub fn start(program: Program, settings: &MatchSettings) -> Result<Self, Diagnostic> {
        Self::start_with(program, settings, Storage::new())
    }

    pub fn start_with(program: Program, settings: &MatchSettings, storage: Storage) -> Result<Self, Diagnostic> {
        let mut sim = Self::of(program.into_host());
        sim.set_audience(true);
        sim.set_storage(storage);
        sim.restart(settings).map(|()| sim)
    }

    pub fn storage(&self) -> Ref<'_, Storage> {
        Ref::map(self.world(), |world| &world.header.storage)
    }

    pub fn set_storage(&mut self, storage: Storage) {
        self.interrupt_journal("the reading of storage");
        self.host.world.borrow_mut().header.storage = storage;
    }

    /// Starts another match under the same program, with no players. On an error the old one goes on.
    pub fn restart(&mut self, settings: &MatchSettings) -> Result<(), Diagnostic> {
        self.interrupt_journal(NEW_MATCH);
        placement::begin(&self.host, settings, Vec::new(), &Data::Nil)
    }

    /// The same with this match's rules on another map, where every handle from this one is dead.
    pub fn change_map(&mut self, map: String, carried: &Data) -> Result<(), Diagnostic> {
        let settings = MatchSettings { map: Some(map), ..self.world().settings().clone() };
        let generations = self.world().header.generations.clone();
        self.interrupt_journal(NEW_MATCH);
        placement::begin(&self.host, &settings, generations, carried)
    }

    /// A second handle to the same match, for a view's scripts to read through while a frame is made.
    pub fn share(&self) -> Self {
        Self::of(self.host.clone())
    }

    /// `world.trace`, for a script of another VM.
    pub fn trace(&self, lua: &Lua, query: &Table) -> mlua::Result<Table> {
        crate::api::trace(&self.host, lua, query)
    }

    /// `world.contains`, for the same.
    pub fn contains(&self, point: brushfire_luau::Vector, filling: &str) -> mlua::Result<bool> {
        crate::api::contains(&self.host, point, filling)
    }

    /// `world.find`, for the same. Bare names are those of `from_mod`.
    pub fn find(&self, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> mlua::Result<Vec<ActorId>> {
        crate::api::find(&self.host, lua, from_mod, query)
    }

    pub fn first(&self, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> mlua::Result<Option<ActorId>> {
        crate::api::first(&self.host, lua, from_mod, query)
    }

    pub fn nearest(&self, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> mlua::Result<Option<ActorId>> {
        crate::api::nearest(&self.host, lua, from_mod, query)
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.host.world.borrow()
    }

    pub fn catalog(&self) -> &Rc<Catalog> {
        &self.host.catalog
    }

    /// Tells apart programs that could behave differently: comments and layout do not count.
    pub fn fingerprint(&self) -> u64 {
        self.host.scripts.fingerprint
    }

    /// A bot's commands come from its own scripts. Without a position and angles, the mode finds a place.
    pub fn join_as(&mut self, name: &str, is_bot: bool, place: Option<(Vec3, Vec3)>) -> Result<ActorId, String> {
        self.interrupt_journal("a player's joining");
        players::join(&self.host, name, is_bot, None, place).map_err(|error| ScriptError::from(error).message)
    }

    pub fn join(&mut self, name: &str) -> Result<ActorId, String> {
        self.join_as(name, false, None)
    }

    pub fn join_from_network(&mut self, name: &str, identity: &str) -> Result<ActorId, String> {
        self.interrupt_journal("a player's joining");
        players::join(&self.host, name, false, Some(identity), None).map_err(|error| ScriptError::from(error).message)
    }

    /// By its full id.
    pub fn spawn(&mut self, definition: &str, position: Vec3, angles: Vec3) -> Result<ActorId, String> {
        self.interrupt_journal("the console");
        let definition = self.catalog().spawnable(definition, None)?;
        let request =
            SpawnRequest { position: Some(position), angles: Some(angles), ..SpawnRequest::like(&definition) };
        let id = spawning::create(&self.host, request).map_err(|error| ScriptError::from(error).message)?;
        self.host.start(id);
        Ok(id)
    }

    pub fn leave(&mut self, player: ActorId) {
        self.interrupt_journal("a player's leaving");
        spawning::remove(&self.host, player);
    }

    /// The player obeys it from the next tick on.
    pub fn command(&mut self, player: ActorId, command: impl Into<Command>) {
        self.take_in(Entry::Command(player, command.into()));
    }

    /// Moves the state into a new program. On an error the old one keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        let (old, new) = (&self.host, program.into_host());
        new.outbox.borrow_mut().has_audience = old.outbox.borrow().has_audience;
        new.surveys.anticipation.set(old.surveys.anticipation.get());
        new.instruments.clock.set(old.instruments.clock.get());
        new.instruments.traces.replace(old.instruments.traces.borrow().clone());
        self.interrupt_journal("a reload");
        reload::take_over(&new, old)?;

        old.post_printed("");
        let (earlier, mut outbox) = (old.outbox.take(), new.outbox.borrow_mut());
        outbox.events.splice(..0, earlier.events);
        outbox.diagnostics.splice(..0, earlier.diagnostics);
        outbox.errors += earlier.errors;
        outbox.requests = std::mem::take(&mut outbox.requests).or(earlier.requests);
        drop(outbox);
        new.lag_compensation.swap(&old.lag_compensation);
        new.journal.swap(&old.journal);
        *self = Self::of(new);
        self.mark(MarkKind::Reload, "Reloaded".into());
        Ok(())
    }

    pub fn snapshot(&self) -> Snapshot {
        capture::snapshot(&self.host)
    }

    /// A snapshot from another program is treated as a reload would treat it. On an error nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        self.interrupt_journal("a load or a rewind");
        restore::restore(&self.host, snapshot)
    }

    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }

    /// A copy of a behaviour's `self.state`, if the actor has that behaviour.
    pub fn state(&self, id: ActorId, behaviour: &str) -> Result<Option<Data>, String> {
        let (world, candidates) = (self.world(), self.catalog().components(behaviour)?);
        let binding = world.get(id).and_then(|live| live.bindings.iter().find(|it| candidates.contains(&it.component)));
        Ok(binding.map(|binding| self.host.copy_state(id, binding.component)))
    }

    /// Derives it if no script has yet, which runs the `survey` hooks.
    pub fn navigation(&self) -> Result<Arc<NavGraph>, String> {
        self.interrupt_journal("the console");
        navigation::navigation(&self.host).map_err(|error| ScriptError::from(error).message)
    }

    /// For a match in real time: builds each map's navigation on another thread, before any script needs it.
    pub fn anticipate_navigation(&mut self) {
        self.host.surveys.anticipation.set(Some(placement::SETTLING_TICKS));
    }

    /// With nobody watching, sounds, effects and emitted events are not built. There is an audience at the start.
    pub fn set_audience(&mut self, present: bool) {
        self.host.outbox.borrow_mut().has_audience = present;
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.take_events_with_causes().into_iter().map(|(event, _)| event).collect()
    }

    pub fn take_events_with_causes(&mut self) -> Vec<(Event, Option<Cause>)> {
        self.host.post_printed("");
        std::mem::take(&mut self.host.outbox.borrow_mut().events)
    }

    /// What scripts have asked for since the last call.
    pub fn take_requests(&mut self) -> Requests {
        std::mem::take(&mut self.host.outbox.borrow_mut().requests)
    }

    /// New errors and warnings. Each comes once between two reloads.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.host.outbox.borrow_mut().diagnostics)
    }

    /// Adds a problem from outside the logic to those.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.host.report(&diagnostic.message.clone(), diagnostic);
    }

    /// How many errors there have been, over all reloads.
    pub fn errors(&self) -> usize {
        self.host.outbox.borrow().errors
    }

    pub fn is_in_hook(&self) -> bool {
        self.host.running_actor().is_some()
    }

    /// The VM of the logic, for a mod's tests to run in.
    pub fn sandbox(&self) -> &Rc<Sandbox> {
        &self.host.scripts.sandbox
    }

    /// A player's controls as they stand, changed by a table such as `steer` takes.
    pub fn input_with(&self, player: ActorId, changes: Option<&mlua::Table>) -> mlua::Result<Input> {
        let world = self.world();
        let controller = world.get(player).and_then(|live| live.actor.controller.as_ref());
        let held = controller.map(|it| Input { turns: it.turns, ..it.next.input });
        let held = held.ok_or_else(|| mlua::Error::runtime("expected a player who is still there"))?;
        changes.map_or(Ok(held), |changes| crate::api::updated_input(&self.host, held, changes))
    }

    /// Has every error be reported again, and lets behaviours that were stopped run.
    pub fn forget_errors(&mut self) {
        self.host.outbox.borrow_mut().reported.clear();
        self.host.scripts.behaviours.iter().flatten().for_each(|behaviour| behaviour.stopped.set(false));
    }

    /// Times the hooks by a clock in nanoseconds, or with None stops that.
    pub fn profile(&mut self, clock: Option<fn() -> u64>) {
        self.host.instruments.clock.set(clock);
    }

    /// What each behaviour has taken since the last call, by its qualified name.
    pub fn take_costs(&mut self) -> Vec<(Arc<str>, Cost)> {
        let behaviours = self.host.scripts.behaviours.iter().flatten();
        let costs = behaviours.map(|behaviour| (behaviour.name.clone(), behaviour.cost.take()));
        costs.filter(|(_, cost)| cost.calls > 0).collect()
    }

    /// The traces that scripts made since the last call. They are recorded only while `keep_recording` was last true.
    pub fn take_traces(&mut self, keep_recording: bool) -> Vec<TraceRecord> {
        self.host.instruments.traces.replace(keep_recording.then(Vec::new)).unwrap_or_default()
    }
}
