//! The named numbers on an actor: modifiers and tallies.

use std::collections::BTreeMap;

use brushfire_luau::{Finite, Name, refuse};
use mlua::Result;

use super::{Functions, readable};
use crate::host::Host;
use crate::world::entry_bytes;
use crate::{ActorId, limits};

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("modify", |host, (id, figure, name, factor): (ActorId, Name, Name, Option<Finite>)| match factor {
        Some(Finite(factor)) => set_modifier(host, id, figure, name, factor),
        None => remove_modifier(host, id, &figure, &name),
    })?;
    methods.add("modifier", |host, (id, figure): (ActorId, Name)| {
        Ok(readable(&host.world.borrow(), id)?.actor.modifier(&figure))
    })?;
    methods.add("tally", |host, (id, name, change): (ActorId, Name, Option<Finite>)| {
        if let Some(Finite(change)) = change {
            add_to_tally(host, id, &name, change)?;
        }
        Ok(readable(&host.world.borrow(), id)?.actor.tallies.get(&*name).copied().unwrap_or(0.0))
    })
}

fn set_modifier(host: &Host, id: ActorId, figure: Name, name: Name, factor: f64) -> Result<()> {
    if factor < 0.0 {
        return refuse("a modifier's factor cannot be negative");
    }
    let bytes = {
        let world = host.world.borrow();
        let modifiers = &readable(&world, id)?.actor.modifiers;
        match modifiers.get(&*figure).is_some_and(|factors| factors.contains_key(&*name)) {
            true => 0,
            false => room_for(host, &[&figure, &name], modifiers.values().map(BTreeMap::len).sum(), "modifiers")?,
        }
    };
    let mut world = host.world.borrow_mut();
    if let Some(live) = world.edit(id) {
        live.actor.modifiers.entry(figure.0).or_default().insert(name.0, factor);
        world.index_time_scale(id.slot, true);
        world.count_addition(bytes, true);
    }
    Ok(())
}

fn remove_modifier(host: &Host, id: ActorId, figure: &str, name: &str) -> Result<()> {
    let mut world = host.world.borrow_mut();
    readable(&world, id)?;
    if let Some(modifiers) = world.edit(id).map(|live| &mut live.actor.modifiers)
        && modifiers.get_mut(figure).is_some_and(|factors| factors.remove(name).is_some())
    {
        modifiers.retain(|_, factors| !factors.is_empty());
        world.index_time_scale(id.slot, true);
        world.count_addition(entry_bytes(&[figure, name]), false);
    }
    Ok(())
}

fn add_to_tally(host: &Host, id: ActorId, name: &Name, change: f64) -> Result<()> {
    let bytes = {
        let world = host.world.borrow();
        let tallies = &readable(&world, id)?.actor.tallies;
        if tallies.contains_key(&**name) { 0 } else { room_for(host, &[name], tallies.len(), "tallies")? }
    };
    let mut world = host.world.borrow_mut();
    if let Some(live) = world.edit(id) {
        *live.actor.tallies.entry(name.0.clone()).or_default() += change;
        world.count_addition(bytes, true);
    }
    Ok(())
}

/// The bytes of a new entry with these names, if it fits beside the actor's other `entries`, and in the world.
fn room_for(host: &Host, names: &[&str], entries: usize, what: &str) -> Result<usize> {
    if entries >= limits::ENTRIES_PER_ACTOR {
        return refuse(format!("an actor can have at most {} {what}", limits::ENTRIES_PER_ACTOR));
    }
    let bytes = entry_bytes(names);
    host.check_memory(bytes).map(|()| bytes)
}
