//! Sets aside the actors and timers that an edit takes away, and brings them back when it is undone.

use std::collections::BTreeMap;
use std::rc::Rc;

use brushfire_content::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use super::placement::Plan;
use crate::world::{Dormant, OrphanedTimer};
use crate::{Actor, ActorId, Form, Snapshot, World, limits};

/// What becomes of an actor in a snapshot.
pub(super) enum Fate {
    Lives(Rc<Form>),
    Dormant,
    /// It was dormant, and what carried it has been removed since.
    Gone,
}

impl Host {
    /// For each of the snapshot's records, the actor as it comes back. What is carried shares its carrier's fate.
    pub(super) fn fates<'a>(
        &self,
        snapshot: &'a Snapshot,
        plan: &Plan,
    ) -> impl Iterator<Item = (Actor, Fate)> + use<'a> {
        let players: FxHashSet<_> = snapshot.header.players.iter().copied().collect();
        let (mut forms, mut recast) = (FxHashMap::default(), FxHashMap::default());
        for (place, record) in snapshot.all_records().enumerate() {
            let recipe = &record.actor.recipe;
            let is_wanted = place < snapshot.records.len() || recipe.placement.as_ref().is_none_or(|it| plan.has(it));
            let mut form = is_wanted.then(|| Form::build(&self.catalog, recipe)).flatten();
            // A player cannot wait, so they go on as the mode's kind of player.
            if form.is_none() && players.contains(&record.id) {
                let is_bot = record.actor.pilot.as_ref().is_some_and(|pilot| pilot.is_bot);
                let mut recipe = recipe.clone();
                recipe.definition = self.player_definition(&snapshot.header.settings, is_bot).ok();
                form = recipe.definition.as_ref().and_then(|_| Form::build(&self.catalog, &recipe));
                recast.extend(form.is_some().then_some((record.id, recipe)));
            }
            forms.insert(record.id, (&record.actor, form));
        }
        snapshot.all_records().map(move |record| {
            let mut actor = record.actor.clone();
            actor.recipe = recast.remove(&record.id).unwrap_or(actor.recipe);
            let (mut id, mut is_dormant) = (record.id, false);
            for _ in 0..=limits::ATTACHMENT_DEPTH {
                let Some((holder, form)) = forms.get(&id) else { break };
                is_dormant |= form.is_none();
                match &holder.parent {
                    Some(parent) if !players.contains(&id) || id == record.id => id = parent.actor,
                    _ => {
                        // A player steps off whatever goes.
                        let is_player = players.contains(&record.id);
                        if is_dormant && is_player {
                            (actor.parent, actor.position) = (None, holder.position);
                        }
                        let form = forms[&record.id].1.clone().filter(|_| !is_dormant || is_player);
                        return (actor, form.map_or(Fate::Dormant, Fate::Lives));
                    }
                }
            }
            (actor, Fate::Gone)
        })
    }

    /// Takes actors out of play as if they were removed, with all that they carry but players. A behaviour that has
    /// cleaned up in its `removed` hook starts afresh if they come back.
    pub(super) fn set_aside(&self, ids: &[ActorId]) {
        let mut counts = BTreeMap::<_, usize>::new();
        for &id in ids {
            let Some(definition) = self.world.borrow().get(id).map(|live| live.form.id()) else { continue };
            *counts.entry(definition).or_default() += 1;
            let family = self.family_without_players(id);
            family.into_iter().for_each(|member| self.finish_for_now(member));
            for member in self.family_without_players(id) {
                let Some(live) = self.world.borrow_mut().withdraw(member) else { continue };
                let states = live.bindings.iter().map(|it| self.lua().create_registry_value(self.state(it)?));
                let mut world = self.world.borrow_mut();
                match states.collect() {
                    Ok(states) => world.dormant.push(Dormant { id: member, actor: live.actor, states }),
                    Err(_) => world.release(member.slot),
                }
            }
        }
        if !counts.is_empty() {
            let map = self.world.borrow().settings().map.clone().unwrap_or_else(|| "the match".into());
            let message = format!("an edit removed {}; undo it to bring them back", list(&counts));
            self.report(&message, Diagnostic::warning(map, &message));
        }
    }

    fn family_without_players(&self, id: ActorId) -> Vec<ActorId> {
        let mut world = self.world.borrow_mut();
        for rider in world.family(id).into_iter().filter(|it| *it != id) {
            if world.players().contains(&rider) {
                // Letting go cannot fail.
                let _ = world.attach(rider, None, None);
            }
        }
        world.family(id)
    }

    fn finish_for_now(&self, id: ActorId) {
        for component in self.finish_all(id) {
            let Some(behaviour) = self.behaviour(component).filter(|it| it.hook("removed").is_some()) else { continue };
            let restart = |live: &mut crate::Live| live.running(component).map(|running| *running = behaviour.fresh());
            self.world.borrow_mut().rework(id, |live| _ = restart(live));
        }
    }

    /// Warns of actors that went dormant in a restore. What they carry needs no warning of its own.
    pub(super) fn report_undefined(&self, actors: Vec<&Actor>) {
        let mut counts = BTreeMap::<_, usize>::new();
        for definition in actors.into_iter().filter_map(|actor| actor.recipe.definition.as_ref()) {
            *counts.entry(definition).or_default() += usize::from(self.catalog.form(definition).is_none());
        }
        for (definition, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
            let actors = if count == 1 { "its actor is".into() } else { format!("its {count} actors are") };
            let message = format!("this is no longer defined, so {actors} left out until it is again");
            self.report(definition, Diagnostic::warning(definition, message));
        }
    }

    /// Gives back the orphaned timers whose hooks are there again, and forgets those whose behaviours have gone.
    pub(super) fn return_timers(&self, world: &mut World) {
        let dormant: FxHashSet<_> = world.dormant.iter().map(|it| it.id).collect();
        for orphan in std::mem::take(&mut world.header.orphaned_timers) {
            let OrphanedTimer { actor, behaviour, timer } = &orphan;
            let component = self.catalog.component(behaviour);
            let has_hook = component.and_then(|it| self.behaviour(it)?.hook(&timer.hook)).is_some();
            match component.and_then(|it| world.edit(*actor)?.running(it)).filter(|running| running.started) {
                Some(running) if has_hook => {
                    running.timers.insert(running.timers.partition_point(|it| it.due <= timer.due), orphan.timer);
                }
                None if !dormant.contains(actor) => {}
                _ => world.header.orphaned_timers.push(orphan),
            }
        }
    }
}

/// As in "2 of `a:turret` and 1 of `a:lamp`".
fn list(counts: &BTreeMap<std::sync::Arc<str>, usize>) -> String {
    const MOST_NAMED: usize = 8;
    let mut parts: Vec<_> = counts.iter().take(MOST_NAMED).map(|(id, count)| format!("{count} of `{id}`")).collect();
    let others: usize = counts.values().skip(MOST_NAMED).sum();
    parts.extend((others > 0).then(|| format!("{others} other actors")));
    parts.join(", ")
}
