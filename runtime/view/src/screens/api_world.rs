//! `world` and actor handles: the logic as screens may read it.

use std::sync::Arc;

use brushfire_luau::{Name, charge, options, refuse, take, to_data};
use brushfire_sim::{ActorId, Archetype, LiveActor, Query, Sim, props_table};
use mlua::{IntoLua, Lua, Result, Table, Value};

use super::Request;
use super::api::Api;
use super::context::HookContext;

/// The work budget's price of a call.
const CALL_STEPS: usize = 10;

pub fn add(api: &mut Api) {
    api.add("world.player", |context, _, ()| {
        Ok(context.app.frame.and_then(|frame| frame.player.filter(|id| frame.sim.world().get(*id).is_some())))
    });
    api.add("world.players", |context, _, ()| {
        Ok(context.app.frame.map_or(Vec::new(), |frame| frame.sim.world().players().to_vec()))
    });
    api.add("world.time", |context, _, ()| Ok(context.app.frame.map_or(0.0, |frame| frame.time)));
    api.add("world.map", |context, _, ()| Ok(context.app.frame.and_then(|it| it.sim.world().settings().map.clone())));
    api.add("world.find", find);
    api.add("world.first", |context, lua, query| Ok(find(context, lua, query)?.first().copied()));
    api.add("world.definition", |context, lua, (id, component): (Name, Name)| {
        let sim = sim(context)?;
        let archetype = sim.catalog().archetype(&definition(context, sim, &id)?);
        archetype.map_or(Ok(None), |archetype| props(sim, lua, &archetype, &component))
    });
    api.add("world.order", |context, _, (name, data): (Name, Value)| {
        context.request(Request::Order(name.to_string(), to_data(&data, "data")?))
    });

    api.add("engine.field", |context, lua, (id, name): (ActorId, Name)| {
        sim(context)?.world().field(id, &name).or_else(refuse)?.into_lua(lua)
    });
    api.add("Actor.state", |context, lua, (id, behaviour): (ActorId, Name)| {
        sim(context)?.state(id, &behaviour).or_else(refuse)?.as_ref().into_lua(lua)
    });
    api.add("Actor.props", |context, lua, (id, component): (ActorId, Name)| {
        read(context, id, |sim, live| props(sim, lua, &live.archetype, &component))
    });
    api.add("Actor.has", |context, _, (id, component): (ActorId, Name)| {
        read(context, id, |sim, live| Ok(live.archetype.component(components(sim, &component)?).is_some()))
    });
    api.add("Actor.is", |context, _, (id, name): (ActorId, Name)| {
        read(context, id, |sim, live| Ok(live.archetype.is(&definition(context, sim, &name)?)))
    });
    api.add("Actor.modifier", |context, _, (id, figure): (ActorId, Name)| {
        read(context, id, |_, live| Ok(live.actor.modifier(&figure)))
    });
    api.add("Actor.tally", |context, _, (id, name): (ActorId, Name)| {
        read(context, id, |_, live| Ok(live.actor.tallies.get(&*name).copied().unwrap_or(0.0)))
    });
    api.add("Actor.children", |context, _, (id, component): (ActorId, Option<Name>)| {
        read(context, id, |sim, live| {
            let (world, wanted) = (sim.world(), component.map(|name| components(sim, &name)).transpose()?);
            let fits = |child: &&LiveActor| wanted.is_none_or(|wanted| child.archetype.component(wanted).is_some());
            charge(live.children.len());
            Ok(live.children.iter().filter_map(|id| world.get(*id)).filter(fits).map(|it| it.id).collect::<Vec<_>>())
        })
    });
}

pub fn sim<'a>(context: &HookContext<'_, 'a>) -> Result<&'a Sim> {
    charge(CALL_STEPS);
    context.app.frame.map_or_else(|| refuse("no match is running"), |frame| Ok(frame.sim))
}

fn read<R>(context: &HookContext, id: ActorId, reader: impl FnOnce(&Sim, &LiveActor) -> Result<R>) -> Result<R> {
    let sim = sim(context)?;
    match sim.world().get(id) {
        Some(live) => reader(sim, live),
        None => refuse("this actor has been removed; test `.alive` first"),
    }
}

/// The full id of the actor that the running mod means.
fn definition(context: &HookContext, sim: &Sim, name: &str) -> Result<Arc<str>> {
    let from_mod = context.stack.sandbox.library().mods.get(context.stack.running.get());
    sim.catalog().find(name, from_mod.map(|it| it.id.as_str())).map(|it| it.id.clone()).or_else(refuse)
}

fn components<'a>(sim: &'a Sim, name: &str) -> Result<&'a [usize]> {
    sim.catalog().components(name).or_else(refuse)
}

fn props(sim: &Sim, lua: &Lua, archetype: &Archetype, component: &str) -> Result<Option<Table>> {
    let component = archetype.component(components(sim, component)?);
    component.inspect(|it| charge(it.values.len())).map(|component| props_table(lua, component)).transpose()
}

fn find(context: &mut HookContext, lua: &Lua, table: Option<Table>) -> Result<Vec<ActorId>> {
    let [with, name, tag, is, owner] = options(table.as_ref(), ["with", "name", "type", "is", "owner"])?;
    let text = |option| take::<Option<Name>>(lua, option);
    let (with, name, tag, is, owner) = (text(with)?, text(name)?, text(tag)?, text(is)?, take(lua, owner)?);
    let mut found = Vec::new();
    if let Some(frame) = context.app.frame {
        let with = with.map(|name| components(frame.sim, &name)).transpose()?;
        let is = is.map(|name| definition(context, frame.sim, &name)).transpose()?;
        let query =
            Query { with, name: name.as_deref(), tag: tag.as_deref(), is: is.as_deref(), owner, ..Query::default() };
        charge(CALL_STEPS + frame.sim.world().search(&query, |live| found.push(live.id)));
    }
    Ok(found)
}
