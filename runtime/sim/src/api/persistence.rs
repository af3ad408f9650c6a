//! What outlasts a map: `storage`, saves, and the data that is carried to the next one.

use std::sync::Arc;

use brushfire_content::{Source, windows_name_error};
use brushfire_luau::{Name, ScriptError, charge, refuse, to_data};
use mlua::{IntoLua, Result, Value};

use super::{Functions, readable};
use crate::host::Host;
use crate::world::SizedData;
use crate::world::storage::OWN;
use crate::{ActorId, Data, Requests, Transition, limits};

const REQUEST_STEPS: usize = 10_000;
const BYTES_PER_STEP: usize = 32;
/// The section of the person at this machine, whom no server has given an identity.
const LOCAL_PLAYER: &str = "local";

pub(super) fn add_requests(world: &Functions) -> Result<()> {
    world.add("request_map", |host, (name, carried): (Name, Value)| {
        host.catalog.require_map(&name).or_else(refuse)?;
        let carried = lasting(&carried, "the data")?;
        if carried.bytes > limits::CARRIED {
            return refuse(format!("at most {} MiB can be carried to another map", limits::CARRIED >> 20));
        }
        request(host, |it| it.transition = Some(Transition::Map { name: name.to_string(), carried: carried.data }))
    })?;
    world.add("save", |host, name: Name| {
        let name = save_name(&name).or_else(refuse)?;
        request(host, |it| it.save = Some(name))
    })?;
    world.add("load", |host, name: Option<Name>| {
        let name = name.map(|name| save_name(&name)).transpose().or_else(refuse)?;
        let ScriptError { file, line, .. } = ScriptError::here(host.lua(), "");
        request(host, |it| it.transition = Some(Transition::Load { name, at: Source { file, line, column: 0 } }))
    })
}

fn request(host: &Host, change: impl FnOnce(&mut Requests)) -> Result<()> {
    charge(REQUEST_STEPS);
    if host.world.borrow().is_authoritative() {
        change(&mut host.outbox.borrow_mut().requests);
    }
    Ok(())
}

/// It becomes the name of a file, on any system.
pub fn save_name(name: &str) -> std::result::Result<String, String> {
    let problem = if !(1..=limits::SAVE_NAME).contains(&name.chars().count()) {
        Some(format!("it needs 1 to {} characters", limits::SAVE_NAME))
    } else if name.starts_with(['.', ' ']) || name.contains('/') {
        Some("it cannot start with a dot or a space, or hold a `/`".into())
    } else {
        windows_name_error(name)
    };
    problem.map_or_else(|| Ok(name.into()), |problem| Err(format!("that cannot be the name of a save: {problem}")))
}

/// A value that means the same in another world.
fn lasting(value: &Value, name: &str) -> Result<SizedData> {
    fn holds_actor(data: &Data) -> bool {
        match data {
            Data::Table(fields) => fields.iter().any(|(key, value)| holds_actor(key) || holds_actor(value)),
            other => matches!(other, Data::Actor(_)),
        }
    }
    let value = SizedData::from(to_data(value, name)?);
    charge(value.bytes / BYTES_PER_STEP);
    match holds_actor(&value.data) {
        true => refuse(format!("{name} holds an actor, which is gone when the map ends; use its `id` or its `name`")),
        false => Ok(value),
    }
}

pub(super) fn add_storage(storage: &Functions, mod_id: &str) -> Result<()> {
    let id = Arc::<str>::from(mod_id);
    storage.add("get", move |host, (key, player): (Name, Option<ActorId>)| {
        let store = host.world.borrow().header.storage.get(&id).cloned();
        let found = section(host, player)?.zip(store.as_ref()).and_then(|(section, it)| it.get(&section, &key));
        charge(found.map_or(0, |value| value.bytes / BYTES_PER_STEP));
        found.map(|value| &value.data).into_lua(host.lua())
    })?;
    let id = Arc::<str>::from(mod_id);
    storage.add("set", move |host, (key, value, player): (Name, Value, Option<ActorId>)| {
        let (value, section) = (lasting(&value, "the value")?, section(host, player)?);
        let world = &mut *host.world.borrow_mut();
        let Some(section) = section.filter(|_| world.is_authoritative()) else { return Ok(()) };
        let store = world.header.storage.entry(id.clone()).or_default();
        charge(store.breadth(&section));
        store.check_room(&section, &key, &value).or_else(refuse)?;
        if store.get(&section, &key).map_or(&Data::Nil, |old| &old.data) != &value.data {
            Arc::make_mut(store).set(&section, &key, value);
        }
        Ok(())
    })
}

/// None for a bot, who has no life outside the match.
fn section(host: &Host, player: Option<ActorId>) -> Result<Option<Arc<str>>> {
    let Some(player) = player else { return Ok(Some(OWN.into())) };
    let world = host.world.borrow();
    let live = readable(&world, player)?;
    match live.actor.controller.as_ref().filter(|it| !it.is_bot || world.players().contains(&player)) {
        Some(it) if it.is_bot => Ok(None),
        Some(it) => Ok(Some(it.identity.clone().unwrap_or_else(|| LOCAL_PLAYER.into()))),
        None => refuse(format!("storage is kept for players, and {} is not one", live.describe())),
    }
}
