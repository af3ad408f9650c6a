//! Sets aside the actors that an edit takes away, so that they can come back when it is undone.

use std::collections::BTreeMap;
use std::sync::Arc;

use brushfire_content::Diagnostic;

use crate::host::Host;
use crate::systems::spawning;
use crate::world::Binding;
use crate::{ActorId, LiveActor};

/// Takes actors out of play as if they were removed, with all that they carry but players. A behaviour that has
/// cleaned up in its `removed` hook starts afresh if they come back. As many as have `replacements` of the same
/// definition were only changed, and are not reported.
pub fn set_aside(host: &Host, ids: &[ActorId], replacements: &[Arc<str>]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for &id in ids {
        let Some(definition) = host.world.borrow().get(id).map(|live| live.archetype.id()) else { continue };
        *counts.entry(definition).or_default() += 1;
        for member in family_without_players(host, id) {
            let finished = spawning::finish_all(host, member);
            finished.into_iter().for_each(|component| forget_if_cleaned_up(host, member, component));
        }
        for member in family_without_players(host, id) {
            let Some(live) = host.world.borrow_mut().withdraw(member) else { continue };
            let state = |it: &Binding| host.lua().create_registry_value(host.state(member, it.component)?);
            let states = live.bindings.iter().map(state).collect();
            let (mut world, mut instances) = (host.world.borrow_mut(), host.instances.borrow_mut());
            instances.clear(member.slot);
            match states {
                Ok(states) => {
                    instances.dormant.insert(member, states);
                    world.dormant.push((member, live.actor));
                }
                Err(_) => world.header.release(member.slot),
            }
        }
    }
    for definition in replacements {
        counts.entry(definition.clone()).and_modify(|count| *count = count.saturating_sub(1));
    }
    counts.retain(|_, count| *count > 0);
    if !counts.is_empty() {
        let map = host.world.borrow().settings().map.clone().unwrap_or_else(|| "the match".into());
        let message = format!("an edit removed {}; undo it to bring them back", list(&counts));
        host.report(&message, Diagnostic::warning(map, &message));
    }
}

fn family_without_players(host: &Host, id: ActorId) -> Vec<ActorId> {
    let mut world = host.world.borrow_mut();
    for rider in world.family(id).into_iter().filter(|it| *it != id) {
        if world.players().contains(&rider) {
            // Letting go cannot fail.
            let _ = world.attach(rider, None);
        }
    }
    world.family(id)
}

/// Call after a behaviour's `removed` hook, if it has one.
pub fn forget_if_cleaned_up(host: &Host, id: ActorId, component: usize) {
    if let Some(behaviour) = host.behaviour(component).filter(|it| it.hook("removed").is_some()) {
        let restart = |live: &mut LiveActor| live.record_mut(component).map(|record| *record = behaviour.fresh());
        host.world.borrow_mut().edit_and_reindex(id, |live| _ = restart(live));
    }
}

/// As in "2 of `a:turret` and 1 of `a:lamp`".
fn list(counts: &BTreeMap<Arc<str>, usize>) -> String {
    const MOST_NAMED: usize = 8;
    let mut parts: Vec<_> = counts.iter().take(MOST_NAMED).map(|(id, count)| format!("{count} of `{id}`")).collect();
    let others: usize = counts.values().skip(MOST_NAMED).sum();
    parts.extend((others > 0).then(|| format!("{others} other actors")));
    parts.join(", ")
}
