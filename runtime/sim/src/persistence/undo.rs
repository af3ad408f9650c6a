//! Decides which actors of a snapshot are in play under another program, and brings back what an undone edit took.

use std::collections::BTreeMap;
use std::rc::Rc;

use brushfire_content::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::Host;
use crate::systems::placement::Placements;
use crate::systems::players;
use crate::world::OrphanedTimer;
use crate::{Actor, Archetype, Snapshot, World, limits};

/// What becomes of an actor in a snapshot.
pub(super) enum Fate {
    Lives(Rc<Archetype>),
    Dormant,
    /// It was dormant, and what carried it has been removed since.
    Gone,
}

/// For each of the snapshot's records, the actor as it comes back. What is carried shares its carrier's fate.
pub fn fates<'a>(
    host: &Host,
    snapshot: &'a Snapshot,
    placements: &Placements,
) -> impl Iterator<Item = (Actor, Fate)> + use<'a> {
    let players: FxHashSet<_> = snapshot.header.players.iter().copied().collect();
    let (mut archetypes, mut recast) = (FxHashMap::default(), FxHashMap::default());
    for (place, record) in snapshot.all_records().enumerate() {
        let spawn_args = &record.actor.spawn_args;
        let is_placed = |key| placements.keys.contains(key);
        let is_wanted = place < snapshot.records.len() || spawn_args.placement.as_ref().is_none_or(is_placed);
        let mut archetype = is_wanted.then(|| Archetype::build(&host.catalog, spawn_args)).flatten();
        // A player cannot wait, so they go on as the mode's kind of player.
        if archetype.is_none() && players.contains(&record.id) {
            let is_bot = record.actor.controller.as_ref().is_some_and(|controller| controller.is_bot);
            let mut spawn_args = spawn_args.clone();
            spawn_args.definition = players::player_definition(host, &snapshot.header.settings, is_bot).ok();
            archetype = spawn_args.definition.as_ref().and_then(|_| Archetype::build(&host.catalog, &spawn_args));
            recast.extend(archetype.is_some().then_some((record.id, spawn_args)));
        }
        archetypes.insert(record.id, (&record.actor, archetype));
    }
    snapshot.all_records().map(move |record| {
        let mut actor = record.actor.clone();
        actor.spawn_args = recast.remove(&record.id).unwrap_or(actor.spawn_args);
        let (mut id, mut is_dormant) = (record.id, false);
        for _ in 0..=limits::ATTACHMENT_DEPTH {
            let Some((holder, archetype)) = archetypes.get(&id) else { break };
            is_dormant |= archetype.is_none();
            match &holder.parent {
                Some(parent) if !players.contains(&id) || id == record.id => id = parent.actor,
                _ => {
                    // A player steps off whatever goes.
                    let is_player = players.contains(&record.id);
                    if is_dormant && is_player {
                        (actor.parent, actor.position) = (None, holder.position);
                    }
                    let archetype = archetypes[&record.id].1.clone().filter(|_| !is_dormant || is_player);
                    return (actor, archetype.map_or(Fate::Dormant, Fate::Lives));
                }
            }
        }
        (actor, Fate::Gone)
    })
}

/// Warns of actors that went dormant in a restore. What they carry needs no warning of its own.
pub fn report_undefined(host: &Host, actors: Vec<&Actor>) {
    let mut counts = BTreeMap::<_, usize>::new();
    for definition in actors.into_iter().filter_map(|actor| actor.spawn_args.definition.as_ref()) {
        *counts.entry(definition).or_default() += usize::from(host.catalog.archetype(definition).is_none());
    }
    for (definition, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
        let actors = if count == 1 { "its actor is".into() } else { format!("its {count} actors are") };
        let message = format!("this is no longer defined, so {actors} left out until it is again");
        host.report(definition, Diagnostic::warning(definition, message));
    }
}

/// Gives back the orphaned timers whose hooks are there again, and forgets those whose behaviours have gone.
pub fn return_timers(host: &Host, world: &mut World) {
    let dormant: FxHashSet<_> = world.dormant.iter().map(|it| it.0).collect();
    for orphan in std::mem::take(&mut world.header.orphaned_timers) {
        let OrphanedTimer { actor, behaviour, timer } = &orphan;
        let component = host.catalog.component(behaviour);
        let has_hook = component.and_then(|it| host.behaviour(it)?.hook(&timer.hook)).is_some();
        match component.and_then(|it| world.edit_behaviour(*actor, it)).filter(|record| record.started) {
            Some(record) if has_hook => {
                record.timers.insert(record.timers.partition_point(|it| it.due <= timer.due), orphan.timer);
            }
            None if !dormant.contains(actor) => {}
            _ => world.header.orphaned_timers.push(orphan),
        }
    }
}
