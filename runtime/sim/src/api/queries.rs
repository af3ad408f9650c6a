//! The functions of `world` that ask what is where.

use brushfire_luau::{Name, Vector, charge, choose, options, refuse, take, take_name, take_number, take_vector};
use brushfire_physics::{Aabb, Contents, Sweep};
use mlua::{FromLua, Lua, Result, Table, Value};
use smallvec::SmallVec;

use super::Functions;
use crate::hit_table::hit_table;
use crate::host::Host;
use crate::{ActorId, LiveActor, Query, TraceRecord, World, limits};

const TRACE_STEPS: usize = 50;
/// Actors that a search looks at for one step.
const ACTORS_PER_STEP: usize = 2;
const MASKS: [(&str, Contents); 5] = [
    ("shot", Contents::MASK_SHOT),
    ("solid", Contents::MASK_SOLID),
    ("item", Contents::MASK_ITEM),
    ("player", Contents::MASK_PLAYER),
    ("liquid", Contents::LIQUID),
];
const FILLINGS: [(&str, Contents); 6] = [
    ("solid", Contents::SOLID),
    ("liquid", Contents::LIQUID),
    ("water", Contents::WATER),
    ("slime", Contents::SLIME),
    ("lava", Contents::LAVA),
    ("no_drop", Contents::NO_DROP),
];

/// One actor, a list of them, or nil.
struct Actors(SmallVec<[ActorId; 4]>);

impl FromLua for Actors {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        Ok(Self(match value {
            Value::Nil => SmallVec::new(),
            Value::Table(list) => list.sequence_values().inspect(|_| charge(TRACE_STEPS)).collect::<Result<_>>()?,
            one => smallvec::smallvec![ActorId::from_lua(one, lua)?],
        }))
    }
}

pub(super) fn add_functions(world: &Functions, owner: usize) -> Result<()> {
    world.add("trace", |host, settings: Table| trace(host, host.lua(), &settings))?;
    world.add("contains", |host, (point, filling): (Vector, Name)| contains(host, point, &filling))?;
    world.add("find", move |host, query| find(host, host.lua(), Some(host.catalog.mod_id(owner)), query))?;
    world.add("first", move |host, query| first(host, host.lua(), Some(host.catalog.mod_id(owner)), query))?;
    world.add("nearest", move |host, query| nearest(host, host.lua(), Some(host.catalog.mod_id(owner)), query))
}

pub(crate) fn find(host: &Host, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> Result<Vec<ActorId>> {
    let mut found = Vec::new();
    search(host, lua, from_mod, query, |_, _, live| found.push(live.id))?;
    Ok(found)
}

pub(crate) fn first(host: &Host, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> Result<Option<ActorId>> {
    let mut first = None;
    search(host, lua, from_mod, query, |_, _, live| first = first.or(Some(live.id)))?;
    Ok(first)
}

pub(crate) fn nearest(host: &Host, lua: &Lua, from_mod: Option<&str>, query: Option<Table>) -> Result<Option<ActorId>> {
    if query.as_ref().map_or(Ok(Value::Nil), |it| it.raw_get("from"))?.is_nil() {
        return refuse("`from`: expected a vector, got nil");
    }
    let mut best: Option<(f32, ActorId)> = None;
    search(host, lua, from_mod, query, |world, query, live| {
        let distance = world.distance_squared(live, query.from.unwrap_or_default());
        best = best.filter(|(least, _)| *least <= distance).or(Some((distance, live.id)));
    })?;
    Ok(best.map(|(_, id)| id))
}

pub(crate) fn contains(host: &Host, Vector(point): Vector, filling: &str) -> Result<bool> {
    charge(TRACE_STEPS);
    let filling = choose("filling", filling, &FILLINGS).or_else(refuse)?;
    Ok(host.world.borrow().space.contents_at(point, &|_| false).intersects(filling))
}

pub(crate) fn trace(host: &Host, lua: &Lua, settings: &Table) -> Result<Table> {
    charge(TRACE_STEPS);
    let [from, to, mins, maxs, mask, ignore] =
        options(Some(settings), ["from", "to", "mins", "maxs", "mask", "ignore"])?;
    let corner = |option| take_vector(lua, option).map(Option::unwrap_or_default);
    let sweep = Sweep {
        from: take::<Vector>(lua, from)?.0,
        to: take::<Vector>(lua, to)?.0,
        bounds: Aabb { mins: corner(mins)?, maxs: corner(maxs)? },
        mask: choose("mask", take_name(lua, mask)?.as_deref().unwrap_or("shot"), &MASKS).or_else(refuse)?,
    };
    if sweep.bounds.mins.cmpgt(sweep.bounds.maxs).any() {
        return refuse("`mins` must not be above `maxs` on any axis");
    }
    let Actors(mut ignored) = take(lua, ignore)?;
    let world = host.world.borrow();
    ignored.retain(|id| world.get(*id).is_some());
    let is_ignored = |slot| ignored.iter().any(|id| id.slot == slot);
    let (hit, past) = host.lag_compensation.borrow_mut().trace(&world, host.running_actor(), &sweep, &is_ignored);
    if let Some(traces) = &mut *host.instruments.traces.borrow_mut()
        && traces.len() < limits::PENDING_EVENTS
    {
        traces.push(TraceRecord { from: sweep.from, end: hit.position, hit: hit.fraction < 1.0 });
    }
    hit_table(lua, &world, &hit, sweep.to - sweep.from, past)
}

fn search(
    host: &Host,
    lua: &Lua,
    from_mod: Option<&str>,
    settings: Option<Table>,
    mut found: impl FnMut(&World, &Query, &LiveActor),
) -> Result<()> {
    let [with, name, tag, is, owner, from, radius, except] =
        options(settings.as_ref(), ["with", "name", "type", "is", "owner", "from", "radius", "except"])?;
    let text = |option| take_name(lua, option);
    let (name, tag, Actors(except)) = (text(name)?, text(tag)?, take(lua, except)?);
    let query = Query {
        with: text(with)?.map(|name| host.catalog.components(&name)).transpose().or_else(refuse)?,
        name: name.as_deref(),
        tag: tag.as_deref(),
        is: text(is)?.map(|name| host.catalog.find(&name, from_mod)).transpose().or_else(refuse)?.map(|it| &*it.id),
        owner: take(lua, owner)?,
        from: take_vector(lua, from)?,
        radius: take_number(lua, radius)?.map(|it| it.max(0.0) as f32),
        except: &except,
    };
    if query.radius.is_some() && query.from.is_none() {
        return refuse("`radius` needs a `from` to be measured from");
    }
    let world = host.world.borrow();
    charge(world.search(&query, |live| found(&world, &query, live)) / ACTORS_PER_STEP);
    Ok(())
}
