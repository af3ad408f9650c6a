//! `app`: what screens may ask of the application.

use std::sync::Arc;

use brushfire_luau::{Finite, Name, charge, options, refuse, take, to_data};
use brushfire_session::MatchSetup;
use brushfire_sim::natives::{Role, Rules};
use brushfire_sim::{Data, MatchSettings, limits};
use mlua::{IntoLua, Lua, Result, Table, Value};
use serde_json::{Value as Json, json};

use super::Request;
use super::api::Api;
use super::api_world::reader;
use super::context::HookContext;
use crate::controls::Binding;

/// The work budget's price of a call that lists or copies a lot.
const SLOW_CALL_STEPS: usize = 2_000;

pub fn add(api: &mut Api) {
    api.add("app.time", |context, _, ()| Ok(context.app.time));
    api.add("app.frame_rate", |context, _, ()| Ok(context.app.frame_rate));
    api.add("app.first_person", |context, _, ()| Ok(context.app.world.is_first_person()));
    api.add("app.holding", |context, _, action: Name| Ok(context.app.controls.is_down(&action)));
    api.add("app.setting", |context, lua, name: Name| to_lua(lua, &context.app.settings.get(&name)));
    api.add("app.set", |context, _, (name, value): (Name, Value)| {
        set(context, &name, to_json(&to_data(&value, "value")?)?)
    });
    api.add("app.bindings", |context, lua, ()| {
        charge(SLOW_CALL_STEPS);
        let entry = |it: &Binding| {
            charge(it.keys.len() + 4);
            let keys = lua.create_sequence_from(it.keys.iter().map(String::as_str))?;
            let entry = lua.create_table_from([("action", it.action.as_str()), ("title", &it.title)])?;
            entry.raw_set("keys", keys).map(|()| entry)
        };
        context.app.controls.bindings.iter().map(entry).collect::<Result<Vec<_>>>()
    });
    api.add("app.bind", |context, _, (action, keys): (Name, Vec<Name>)| {
        let mut bindings = context.app.settings.get("bindings");
        bindings[&*action] = keys.iter().map(|key| json!(&**key)).collect();
        set(context, "bindings", bindings)
    });
    api.add("app.maps", |context, lua, ()| to_lua(lua, &json!(reader(context).sim()?.catalog().maps())));
    api.add("app.modes", |context, lua, ()| rules(context, lua, Role::Mode));
    api.add("app.mutators", |context, lua, ()| rules(context, lua, Role::Mutator));
    api.add("app.match", current_match);
    api.add("app.start", |context, lua, table: Table| {
        let match_setup = match_setup(context, lua, &table)?;
        context.request(Request::Start(match_setup))
    });
    api.add("app.at_title", |context, _, ()| Ok(context.app.is_at_title));
    api.add("app.sound", |context, _, (path, volume): (Name, Option<Finite>)| {
        context.request(Request::Sound(path.0, volume.map_or(1.0, |volume| volume.0 as f32)))
    });
    api.add("app.quit", |context, _, ()| context.request(Request::Quit));
}

fn set(context: &mut HookContext, name: &str, value: Json) -> Result<()> {
    brushfire_luau::debug::refuse_while_inspecting()?;
    charge(SLOW_CALL_STEPS * 10);
    context.app.settings.set(name, value).or_else(refuse)
}

fn rules(context: &HookContext, lua: &Lua, role: Role) -> Result<Value> {
    let listed = reader(context).sim()?.catalog().rules(role).into_iter();
    let describe = |(id, Rules { title, description, .. }): (Arc<str>, _)| json!({ "title": title.as_ref().unwrap_or(&id), "id": id, "description": description });
    to_lua(lua, &listed.map(describe).collect())
}

/// The rules are named by the actors that run them, so that defaults and short names come out as full ids.
fn current_match(context: &mut HookContext, lua: &Lua, (): ()) -> Result<Value> {
    let sim = reader(context).sim()?;
    let world = sim.world();
    let running = |role| {
        let ids = sim.catalog().rules(role).into_iter().map(|(id, _)| id);
        ids.filter(|id| world.actors().any(|live| live.archetype.id() == *id)).collect::<Vec<_>>()
    };
    charge(world.population());
    let (mode, mutators, bots) = (running(Role::Mode).pop(), running(Role::Mutator), MatchSetup::of(&world).bots);
    to_lua(lua, &json!({ "map": world.settings().map, "mode": mode, "mutators": mutators, "bots": bots }))
}

pub(super) fn match_setup(context: &HookContext, lua: &Lua, table: &Table) -> Result<MatchSetup> {
    let [map, mode, mutators, bots] = options(Some(table), ["map", "mode", "mutators", "bots"])?;
    // A path would let a stranger's screen probe the player's disk.
    let map = take::<Name>(lua, map)?.to_string();
    reader(context).sim()?.catalog().require_map(&map).or_else(refuse)?;
    let mutators = take::<Option<Vec<Name>>>(lua, mutators)?;
    let settings = MatchSettings {
        map: Some(map),
        mode: take::<Option<Name>>(lua, mode)?.map(|mode| mode.to_string()),
        default_mutators: mutators.is_none(),
        mutators: mutators.iter().flatten().map(|name| name.to_string()).collect(),
        seed: fastrand::u64(..),
        ..MatchSettings::default()
    };
    let bots = take::<Option<Finite>>(lua, bots)?.map_or(0, |bots| (bots.0 as usize).min(limits::PLAYERS - 1));
    Ok(MatchSetup { settings, bots })
}

pub(super) fn to_lua(lua: &Lua, json: &Json) -> Result<Value> {
    fn convert(lua: &Lua, json: &Json) -> Result<Value> {
        charge(1);
        match json {
            Json::Null => Ok(Value::Nil),
            Json::Bool(value) => value.into_lua(lua),
            Json::Number(number) => number.as_f64().into_lua(lua),
            Json::String(text) => text.as_str().into_lua(lua),
            Json::Array(items) => items.iter().map(|it| convert(lua, it)).collect::<Result<Vec<_>>>()?.into_lua(lua),
            Json::Object(fields) => {
                let fields = fields.iter().map(|(name, it)| Ok((name.as_str(), convert(lua, it)?)));
                lua.create_table_from(fields.collect::<Result<Vec<_>>>()?).map(Value::Table)
            }
        }
    }
    charge(SLOW_CALL_STEPS);
    convert(lua, json)
}

fn to_json(data: &Data) -> Result<Json> {
    let unfit = || refuse("a setting holds booleans, numbers, strings, and lists or string-keyed tables of those");
    let is_list = |fields: &[(Data, Data)]| fields.iter().zip(1u32..).all(|(it, n)| it.0.number() == Some(n.into()));
    match data {
        Data::Nil => Ok(Json::Null),
        Data::Bool(value) => Ok(json!(value)),
        Data::Number(number) if number.is_finite() => Ok(json!(number)),
        Data::Text(text) => Ok(json!(text)),
        Data::Table(fields) if is_list(fields) => fields.iter().map(|(_, item)| to_json(item)).collect(),
        Data::Table(fields) => {
            let field = |(key, value): &(Data, Data)| match key {
                Data::Text(name) => Ok((name.to_string(), to_json(value)?)),
                _ => unfit().map(|json| (String::new(), json)),
            };
            fields.iter().map(field).collect()
        }
        Data::SameTable(_) => refuse("a setting cannot hold one table in two places; store a copy"),
        _ => unfit(),
    }
}
