//! Sending messages to an actor's behaviours, and keeping their data sound.

use brushfire_luau::{Name, charge, describe, refuse};
use mlua::{Function, MultiValue, Result, Table, Value};

use super::{Functions, readable};
use crate::ActorId;

/// What a message costs beyond its hooks' own steps.
const MESSAGE_STEPS: usize = 10;

pub(super) fn add_methods(methods: &Functions) -> Result<()> {
    methods.add("send", |host, (id, hook, arguments): (ActorId, Name, MultiValue)| {
        charge(MESSAGE_STEPS);
        readable(&host.world.borrow(), id)?;
        let mut first = None;
        host.deliver(id, None, &hook, &arguments.into_vec(), |results| _ = first.get_or_insert(results))?;
        Ok(first.unwrap_or_default())
    })?;
    methods.add("send_to", |host, (id, behaviour, hook, arguments): (ActorId, Name, Name, MultiValue)| {
        charge(MESSAGE_STEPS);
        readable(&host.world.borrow(), id)?;
        let (only, mut first) = (host.catalog.components(&behaviour).or_else(refuse)?, None);
        host.deliver(id, Some(only), &hook, &arguments.into_vec(), |results| _ = first.get_or_insert(results))?;
        Ok(first.unwrap_or_default())
    })?;
    methods.add("collect", |host, (id, hook, arguments): (ActorId, Name, MultiValue)| {
        charge(MESSAGE_STEPS);
        readable(&host.world.borrow(), id)?;
        let mut answers = Vec::new();
        host.deliver(id, None, &hook, &arguments.into_vec(), |mut results| answers.extend(results.pop_front()))?;
        Ok(answers)
    })
}

pub(super) fn add_functions(world: &Functions) -> Result<()> {
    world.add("reject", |host, problem: Value| match problem {
        Value::String(problem) => host.reject(&problem.to_string_lossy()),
        other => refuse(format!("expected a string, got {}", describe(&other))),
    })?;
    world.add("guard", |host, (data, check): (Table, Function)| host.guard(data, check))
}
