//! Copies the world out, and puts it back under whatever program is running by then. A reload is the two in a row.

use std::rc::Rc;

use brushfire_content::{Diagnostic, Severity};
use mlua::Result;

use super::placement::Plan;
use super::spawning::fit_walker;
use super::{Copied, Host};
use crate::snapshot::{Record, StoredBodies};
use crate::world::{Geometry, Running};
use crate::{Actor, ActorId, Catalog, Data, Form, Live, Snapshot, World};

impl Host {
    pub fn snapshot(&self) -> Snapshot {
        let world = self.world.borrow();
        Snapshot {
            header: world.swept_header(),
            records: self.records(world.actors()),
            bodies: StoredBodies::Live(Box::new(world.bodies.clone())),
            actions: self.catalog.actions.clone(),
            program: self.fingerprint,
        }
    }

    pub(super) fn records<'a>(&self, actors: impl Iterator<Item = &'a Live>) -> Vec<Record> {
        let copied = &mut Copied::default();
        actors.map(|live| self.record(live, copied)).collect()
    }

    fn record(&self, live: &Live, copied: &mut Copied) -> Record {
        let copy = |binding: &crate::world::Binding| {
            let (state, problem) = self.copy_state_among(binding, copied);
            if let Some(problem) = problem {
                let message = format!("{problem}; it is left out (on {})", live.describe());
                self.report_on(binding.component, Severity::Error, &problem, message);
            }
            state
        };
        Record { id: live.id, actor: live.actor.clone(), states: live.bindings.iter().map(copy).collect() }
    }

    /// Takes over the world of the program that ran before. On an error that one is left as it was.
    pub fn succeed(&self, old: &Self) -> std::result::Result<(), Diagnostic> {
        let mut geometry = old.world.borrow().geometry.clone();
        let plan = self.plan(old.world.borrow().settings(), &mut geometry)?;
        let forms = || self.forms_of(old.world.borrow().actors().map(|live| &live.actor));
        let mut next = forms();
        if self.fingerprint != old.fingerprint && old.finish_what_is_dropped(&self.catalog, &next) {
            next = forms();
        }
        self.rebuild(&old.snapshot(), next, plan, geometry, true)
    }

    /// None for an actor whose definition is gone.
    fn forms_of<'a>(&self, actors: impl Iterator<Item = &'a Actor>) -> Vec<Option<Rc<Form>>> {
        actors.map(|actor| Form::build(&self.catalog, &actor.recipe, &mut Vec::new())).collect()
    }

    /// Gives the old code the chance to clean up after what the actors' next forms lack. Returns whether they lack any.
    fn finish_what_is_dropped(&self, next: &Catalog, forms: &[Option<Rc<Form>>]) -> bool {
        let mut dropped = Vec::new();
        for (live, form) in self.world.borrow().actors().zip(forms) {
            let Some(form) = form else {
                dropped.push((live.id, None));
                continue;
            };
            let kept =
                |running: &Running| next.component(&running.name).is_some_and(|it| form.component(&[it]).is_some());
            let behaviours = live.actor.behaviours.iter().zip(&live.bindings);
            dropped.extend(behaviours.filter(|it| !kept(it.0)).map(|(_, binding)| (live.id, Some(binding.component))));
        }
        for &(id, component) in &dropped {
            match component {
                Some(component) => self.finish(id, component),
                None => self.remove(id),
            }
        }
        !dropped.is_empty()
    }

    /// On an error the world is left as it was. `resume` lifts every suspension.
    pub fn restore(
        &self,
        snapshot: &Snapshot,
        mut geometry: Geometry,
        resume: bool,
    ) -> std::result::Result<(), Diagnostic> {
        snapshot.validate().map_err(|problem| Diagnostic::error("the snapshot", problem))?;
        let plan = self.plan(&snapshot.header.settings, &mut geometry)?;
        let forms = self.forms_of(snapshot.records.iter().map(|record| &record.actor));
        self.rebuild(snapshot, forms, plan, geometry, resume)
    }

    /// `forms` is parallel to the snapshot's records.
    fn rebuild(
        &self,
        snapshot: &Snapshot,
        forms: Vec<Option<Rc<Form>>>,
        plan: Plan,
        geometry: Geometry,
        resume: bool,
    ) -> std::result::Result<(), Diagnostic> {
        let changed = snapshot.program != self.fingerprint;
        let mut world = World::new(self.catalog.clone(), snapshot.header.clone(), geometry);
        if let StoredBodies::Live(bodies) = &snapshot.bodies {
            world.bodies = (**bodies).clone();
        }
        let mut lost = Vec::new();
        for (record, form) in snapshot.records.iter().zip(forms) {
            let failed = |error| Diagnostic::error("the snapshot", crate::script::Fault::from(error).message);
            match form {
                Some(form) => {
                    world.insert(self.revive_as(form, record, &snapshot.actions, resume || changed).map_err(failed)?)
                }
                None => lost.push(record),
            }
        }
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
        lost.iter().for_each(|record| world.forget(record.id));
        self.world.replace(world);
        self.lua().expire_registry_values();
        self.behaviours.iter().flatten().for_each(|behaviour| behaviour.work.set((0, 0)));

        for definition in lost.iter().filter_map(|record| record.actor.recipe.definition.as_deref()) {
            self.report(
                definition,
                Diagnostic::warning(definition, "this actor is no longer defined, so it is left out"),
            );
        }
        ids.iter().for_each(|id| self.start(*id));
        self.place(plan);
        if changed {
            ids.iter().for_each(|id| drop(self.send(*id, "reloaded", &[])));
        }
        Ok(())
    }

    /// None if the actor's definition is gone.
    pub fn revive(&self, record: &Record, actions: &[String], resume: bool) -> Result<Option<Live>> {
        let form = Form::build(&self.catalog, &record.actor.recipe, &mut Vec::new());
        form.map(|form| self.revive_as(form, record, actions, resume)).transpose()
    }

    /// Behaviours are matched by name, so they may come, go and change places.
    fn revive_as(&self, form: Rc<Form>, record: &Record, actions: &[String], resume: bool) -> Result<Live> {
        let mut actor = record.actor.clone();
        let mut stored: Vec<_> = actor.behaviours.drain(..).zip(&record.states).collect();
        let mut bindings = smallvec::SmallVec::new();
        for component in &form.components {
            let Some(behaviour) = self.behaviour(component.index) else { continue };
            let known = stored.iter().position(|(running, _)| running.name == behaviour.name);
            let (mut running, state) =
                known.map_or_else(|| (behaviour.fresh(), &Data::Nil), |it| stored.swap_remove(it));
            running.suspended &= !resume;
            running.ticking = !running.resting && behaviour.tick.is_some();
            for timer in running.timers.extract_if(.., |timer| behaviour.hook(&timer.hook).is_none()) {
                let message =
                    format!("{} no longer has the hook `{}`, so its timers are dropped", behaviour.name, timer.hook);
                self.report_on(component.index, Severity::Warning, &timer.hook, message);
            }
            bindings.push(self.bind(
                record.id,
                component,
                behaviour,
                if running.started { state } else { &Data::Nil },
            )?);
            actor.behaviours.push(running);
        }
        fit_walker(&mut actor, &form);
        if let Some(pilot) = actor.pilot.as_mut().filter(|_| actions != self.catalog.actions) {
            for input in [&mut pilot.input, &mut pilot.next.input] {
                input.actions = input.actions.renumbered(actions, &self.catalog.actions);
            }
        }
        Ok(Live { id: record.id, removed: false, form, bindings, children: Vec::new(), actor })
    }
}

impl World {
    /// Frees the slot of an actor that could not be restored, and removes what it carried.
    fn forget(&mut self, id: ActorId) {
        let is_orphan = |live: &&Live| live.actor.parent.as_ref().is_some_and(|parent| parent.actor == id);
        let orphans: Vec<_> = self.actors().filter(is_orphan).flat_map(|live| self.family(live.id)).collect();
        orphans.into_iter().for_each(|orphan| self.retire(orphan));
        self.bodies.remove(id.slot);
        self.header.players.retain(|player| *player != id);
        self.release(id.slot);
    }
}
