//! The part of `app` that hosts, finds and joins servers.

use brushfire_luau::{Finite, Name, options, refuse, take};
use brushfire_net::{Hosting, Port};
use brushfire_session::ConnectRequest;
use brushfire_sim::limits;
use mlua::{Lua, Result, Table};
use serde_json::{Value as Json, json};

use super::api::Api;
use super::api_app::{match_setup, to_lua};
use super::context::HookContext;
use super::{Connection, Request};
use crate::ServerList;

pub fn add(api: &mut Api) {
    api.add("app.host", host);
    api.add("app.join", |context, _, (address, password): (Name, Option<Name>)| {
        let request = ConnectRequest::Join { address: address.trim().into(), password: given(password) };
        context.request(Request::Connect(request))
    });
    api.add("app.leave", |context, _, ()| context.request(Request::Leave));
    api.add("app.connection", |context, lua, ()| {
        to_lua(lua, &context.app.connection.as_ref().map_or(Json::Null, describe))
    });
    api.add("app.copy_invite", |context, _, for_internet: Option<bool>| {
        let pick = |it: &Connection| {
            if for_internet == Some(true) { it.reach.as_ref()?.internet_invite() } else { Some(it.invite.clone()) }
        };
        match context.app.connection.as_ref().and_then(pick) {
            Some(invite) => context.request_on_press(Request::Copy(invite)),
            None => refuse("there is no such invite now: see `app.connection()`"),
        }
    });
    api.add("app.servers", |context, lua, ()| {
        to_lua(lua, &json!(context.app.servers.map_or(Vec::new(), ServerList::entries)))
    });
    api.add("app.find_servers", |context, _, ()| context.request_on_press(Request::FindServers));
    api.add("app.finding_servers", |context, _, ()| Ok(context.app.servers.is_some_and(ServerList::is_looking)));
}

fn describe(Connection { invite, reach, round_trip }: &Connection) -> Json {
    let port = reach.as_ref().map(|it| &it.port);
    let state = port.map(|port| match port {
        Port::Closed => "closed",
        Port::Opening => "opening",
        Port::Open(_) => "open",
        Port::Failed(_) => "failed",
    });
    json!({
        "address": invite.address,
        "hosting": port.is_some(),
        "round_trip": round_trip.as_secs_f64(),
        "invite": invite.to_string(),
        "internet_invite": reach.as_ref().and_then(|it| it.internet_invite()).map(|it| it.to_string()),
        "port": state,
        "port_problem": if let Some(Port::Failed(why)) = port { Some(why) } else { None },
    })
}

fn given(text: Option<Name>) -> Option<String> {
    text.map(|text| text.to_string()).filter(|text| !text.is_empty())
}

fn host(context: &mut HookContext, lua: &Lua, (table, server): (Table, Option<Table>)) -> Result<()> {
    let names = ["address", "password", "players", "open_port"];
    let [address, password, players, open_port] = options(server.as_ref(), names)?;
    let request = ConnectRequest::Host {
        match_setup: match_setup(context, lua, &table)?,
        address: given(take(lua, address)?),
        password: given(take(lua, password)?),
        max_players: take::<Option<Finite>>(lua, players)?
            .map_or(Hosting::DEFAULT_MAX_PLAYERS, |it| (it.0 as usize).clamp(1, limits::PLAYERS)),
        opens_port: take(lua, open_port)?,
    };
    context.request(Request::Connect(request))
}
