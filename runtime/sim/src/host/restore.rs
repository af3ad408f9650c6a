//! Puts a snapshot back, under whatever program is running by then.

use std::rc::Rc;

use brushfire_content::{Diagnostic, Severity};
use mlua::{Result, Value};

use super::Host;
use super::dormancy::Fate;
use super::placement::Plan;
use super::spawning::fit_walker;
use crate::script::{Builder, Fault};
use crate::snapshot::{Record, StoredBodies};
use crate::world::{Dormant, Geometry, OrphanedTimer};
use crate::{Actor, ActorId, Form, Live, Snapshot, World, limits};

impl Host {
    /// On an error the world is left as it was.
    pub fn restore(&self, snapshot: &Snapshot) -> std::result::Result<(), Diagnostic> {
        snapshot.validate().map_err(|problem| Diagnostic::error("the snapshot", problem))?;
        let mut geometry = self.world.borrow().geometry.clone();
        let plan = self.plan(&snapshot.header.settings, &mut geometry)?;
        let world = self.revive_world(snapshot, &plan, geometry, snapshot.program != self.fingerprint)?;
        self.resume(world, snapshot, plan);
        Ok(())
    }

    /// Makes the snapshot's world, and runs no script. `resume` lifts every suspension.
    pub(super) fn revive_world(
        &self,
        snapshot: &Snapshot,
        plan: &Plan,
        geometry: Geometry,
        resume: bool,
    ) -> std::result::Result<World, Diagnostic> {
        let failed = |error| Diagnostic::error("the snapshot", Fault::from(error).message);
        let mut world = World::new(self.catalog.clone(), snapshot.header.clone(), geometry);
        if let StoredBodies::Live(bodies) = &snapshot.bodies {
            world.bodies = (**bodies).clone();
        }
        let (mut builder, mut orphans) = (Builder::new(self.lua()), Vec::new());
        for (record, (actor, fate)) in snapshot.all_records().zip(self.fates(snapshot, plan)) {
            let (id, actor) = (record.id, self.with_actions_of(&snapshot.actions, actor));
            let states = self.build_states(record, &mut builder).map_err(failed)?;
            match fate {
                Fate::Lives(form) => {
                    world.insert(self.revive_as(form, id, actor, states, resume, &mut orphans).map_err(failed)?);
                }
                Fate::Dormant => {
                    let states = states.into_iter().map(|state| self.lua().create_registry_value(state));
                    world.dormant.push(Dormant { id, actor, states: states.collect::<Result<_>>().map_err(failed)? });
                }
                Fate::Gone => world.release(id.slot),
            }
        }
        self.return_timers(&mut world);
        world.header.orphaned_timers.extend(orphans);

        let ids: Vec<_> = world.actors().map(|live| live.id).collect();
        for &id in &ids {
            world.enlist(id, true);
            world.adopt(id);
            world.reshape(id);
        }
        if let StoredBodies::Bytes(bytes) = &snapshot.bodies
            && let Some(bodies) = brushfire_physics::bodies::Bodies::from_bytes(bytes)
        {
            world.bodies = bodies;
            ids.iter().for_each(|id| world.reshape(*id));
        }
        for dormant in &world.dormant {
            world.bodies.remove(dormant.id.slot);
        }
        let players = std::mem::take(&mut world.header.players).into_iter();
        world.header.players = players.filter(|id| world.get(*id).is_some()).collect();
        Ok(world)
    }

    /// Refuses a world that would be stopped for its size in its first tick. The VM must hold no other.
    pub(super) fn check_state_fits(&self) -> std::result::Result<(), Diagnostic> {
        let Some(&owner) = self.sandbox.mods_over_memory().first() else { return Ok(()) };
        let (it, limit) = (&self.catalog.library.mods[owner], limits::MOD_MEMORY >> 20);
        let message = format!("a reload would lose state: the mod `{}` would hold over {limit} MiB", it.id);
        Err(Diagnostic::new(Severity::Error, &it.manifest.source, message))
    }

    /// Plays on in a world that was revived from `snapshot`, and lets scripts catch up with what has changed.
    pub(super) fn resume(&self, world: World, snapshot: &Snapshot, plan: Plan) {
        let ids: Vec<_> = world.actors().map(|live| live.id).collect();
        let added: Vec<_> = world.actors().flat_map(unstarted_among_started).collect();
        let undefined = snapshot.records.iter().filter(|record| world.get(record.id).is_none());
        self.report_undefined(undefined.map(|record| &record.actor).collect());
        self.world.replace(world);
        self.lua().expire_registry_values();
        self.behaviours.iter().flatten().for_each(|behaviour| behaviour.work.set((0, 0)));

        ids.iter().for_each(|id| self.start(*id));
        added.into_iter().for_each(|(id, component)| self.announce_added(id, component));
        self.place(plan);
        if snapshot.program != self.fingerprint {
            ids.iter().for_each(|id| drop(self.send(*id, "reloaded", &[])));
        }
    }

    /// None if the actor's definition is gone. `builder` must be given every record that was copied along with this.
    pub fn revive(&self, record: &Record, builder: &mut Builder) -> Result<Option<Live>> {
        let states = self.build_states(record, builder)?;
        let form = Form::build(&self.catalog, &record.actor.recipe);
        let revive = |form| self.revive_as(form, record.id, record.actor.clone(), states, false, &mut Vec::new());
        form.map(revive).transpose()
    }

    fn build_states(&self, record: &Record, builder: &mut Builder) -> Result<Vec<Value>> {
        let states = record.actor.behaviours.iter().zip(&record.states).map(|(running, state)| {
            match self.catalog.component(&running.name) {
                Some(component) => self.sandbox.on_behalf_of(self.catalog.owners[component], || builder.build(state)),
                None => builder.build(state),
            }
        });
        states.collect()
    }

    /// Actions go by name, so their bits may have moved since they were `actions`.
    fn with_actions_of(&self, actions: &[String], mut actor: Actor) -> Actor {
        if let Some(pilot) = actor.pilot.as_mut().filter(|_| actions != self.catalog.actions) {
            for input in [&mut pilot.input, &mut pilot.next.input] {
                input.actions = input.actions.renumbered(actions, &self.catalog.actions);
            }
        }
        actor
    }

    /// Behaviours are matched by name, so they may come, go and change places.
    fn revive_as(
        &self,
        form: Rc<Form>,
        id: ActorId,
        mut actor: Actor,
        states: Vec<Value>,
        resume: bool,
        orphans: &mut Vec<OrphanedTimer>,
    ) -> Result<Live> {
        let mut stored: Vec<_> = actor.behaviours.drain(..).zip(states).collect();
        let mut bindings = smallvec::SmallVec::new();
        for component in &form.components {
            let Some(behaviour) = self.behaviour(component.index) else { continue };
            let known = stored.iter().position(|(running, _)| running.name == behaviour.name);
            let (mut running, state) =
                known.map_or_else(|| (behaviour.fresh(), Value::Nil), |it| stored.swap_remove(it));
            running.suspended &= !resume;
            running.ticking = !running.resting && behaviour.tick.is_some();
            for timer in running.timers.extract_if(.., |timer| behaviour.hook(&timer.hook).is_none()) {
                let (name, hook) = (&behaviour.name, &timer.hook);
                let message =
                    format!("{name} no longer has the hook `{hook}`, so its timers are dropped until it does");
                self.report_on(component.index, Severity::Warning, hook, message);
                orphans.push(OrphanedTimer { actor: id, behaviour: name.clone(), timer });
            }
            let state = state.as_table().filter(|_| running.started).cloned();
            bindings.push(self.bind(id, component, behaviour, state)?);
            actor.behaviours.push(running);
        }
        fit_walker(&mut actor, &form);
        Ok(Live { id, removed: false, form, bindings, children: Vec::new(), actor })
    }
}

/// The behaviours that join an actor which is already under way.
fn unstarted_among_started(live: &Live) -> impl Iterator<Item = (ActorId, usize)> {
    let is_under_way = live.actor.behaviours.iter().any(|running| running.started);
    let behaviours = live.actor.behaviours.iter().zip(&live.bindings);
    behaviours
        .filter(move |(it, _)| is_under_way && !it.started && !it.suspended)
        .map(|(_, it)| (live.id, it.component))
}
