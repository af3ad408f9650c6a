//! The functions of `world` that change it, or tell of the match as a whole.

use std::sync::Arc;

use brushfire_luau::debug::is_inspecting;
use brushfire_luau::{Name, charge, options, refuse, take, take_name, take_vector};
use mlua::{Result, Table, Value};

use super::{Functions, components};
use crate::host::Host;
use crate::systems::spawning::{self, SpawnRequest};
use crate::{ActorId, Attachment, limits};

const SPAWN_STEPS: usize = 10;
const EMIT_STEPS: usize = 10;

pub(super) fn add_functions(world: &Functions, owner: usize) -> Result<()> {
    world.add("spawn", move |host, (name, settings): (Name, Option<Table>)| {
        spawn(host, host.catalog.mod_id(owner), &name, settings)
    })?;
    world.add("emit", move |host, (name, data, settings): (Name, Option<Table>, Option<Table>)| {
        charge(EMIT_STEPS);
        let [only_for] = options(settings.as_ref(), ["only_for"])?;
        let only_for = recipients(host, only_for)?;
        let data = data.map_or_else(|| host.lua().create_table(), Ok)?;
        host.check_emitted(owner, &name, &data);
        host.emit_for(only_for, &name, &data);
        Ok(data)
    })?;
    world.add("time", |host, ()| Ok(host.world.borrow().time()))?;
    world.add("is_predicting", |host, ()| Ok(!host.world.borrow().is_authoritative() && !is_inspecting()))?;
    world.add("players", |host, ()| Ok(host.world.borrow().players().to_vec()))?;
    world.add("map", |host, ()| Ok(host.world.borrow().settings().map.clone()))?;
    world.add("definition", move |host, (name, component): (Name, Name)| {
        let definition = host.catalog.find(&name, Some(host.catalog.mod_id(owner))).or_else(refuse)?;
        let archetype = host.catalog.archetype(&definition.id);
        let candidates = host.catalog.components(&component).or_else(refuse)?;
        archetype.as_ref().and_then(|archetype| archetype.component(candidates)).map(|it| host.props(it)).transpose()
    })?;
    world.add("definitions", |host, component: Name| {
        let candidates = host.catalog.components(&component).or_else(refuse)?;
        let ids = host.catalog.definitions_with(candidates);
        charge(ids.len());
        host.lua().create_sequence_from(ids.iter().map(|id| &**id))
    })
}

/// An actor or a list of them.
pub(super) fn recipients(host: &Host, option: (&str, Value)) -> Result<Option<Arc<[ActorId]>>> {
    let Value::Table(list) = &option.1 else {
        return Ok(take::<Option<ActorId>>(host.lua(), option)?.map(|one| [one].into()));
    };
    let each = list.sequence_values().take(limits::PLAYERS).map(|it| take(host.lua(), (option.0, it?)));
    each.collect::<Result<_>>().map(Some)
}

fn spawn(host: &Host, mod_id: &str, name: &str, settings: Option<Table>) -> Result<ActorId> {
    charge(SPAWN_STEPS);
    let lua = host.lua();
    let archetype = host.catalog.spawnable(name, Some(mod_id)).or_else(refuse)?;
    let [position, angles, velocity, owner, parent, tag, name, props] =
        options(settings.as_ref(), ["position", "angles", "velocity", "owner", "parent", "tag", "name", "props"])?;
    let (vector, text) = (|option| take_vector(lua, option), |option| take_name(lua, option));
    let tag = text(tag)?;
    let mut request = SpawnRequest {
        position: vector(position)?,
        angles: vector(angles)?,
        velocity: vector(velocity)?.unwrap_or_default(),
        owner: take(lua, owner)?,
        parent: take::<Option<ActorId>>(lua, parent)?.map(|actor| Attachment::to(actor, tag)),
        name: text(name)?,
        predictor: archetype.is_predicted().then(|| host.predicting_player(None)).flatten(),
        ..SpawnRequest::like(&archetype)
    };
    request.spawn_args.overrides = components::overrides(host, &archetype, take(lua, props)?)?;
    let id = spawning::create(host, request)?;
    host.start(id);
    Ok(id)
}
