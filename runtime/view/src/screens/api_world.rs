//! What screens have of `world` and of actors, beyond what view scripts can read too.

use brushfire_luau::{Name, refuse, to_data};
use brushfire_sim::ActorId;
use mlua::{FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Result, Value};

use super::Request;
use super::api::Api;
use super::context::HookContext;
use crate::reading::{self, Reader, ReadingApi};

impl ReadingApi for Api {
    fn add_reading<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        body: fn(&Reader, &Lua, A) -> Result<R>,
    ) {
        self.add(name, move |context, lua, arguments| body(&reader(context), lua, arguments));
    }
}

pub fn add(api: &mut Api) {
    reading::add(api);
    api.add("world.order", |context, _, (name, data): (Name, Value)| {
        context.request(Request::Order(name.to_string(), to_data(&data, "data")?))
    });
    api.add_reading("engine.field", |reader, lua, (id, name): (ActorId, Name)| {
        reader.sim()?.world().field(id, &name).or_else(refuse)?.into_lua(lua)
    });
    api.add_reading("Actor.state", |reader, lua, (id, behaviour): (ActorId, Name)| {
        reader.sim()?.state(id, &behaviour).or_else(refuse)?.as_ref().into_lua(lua)
    });
}

pub fn reader<'a>(context: &'a HookContext) -> Reader<'a> {
    let running = context.stack.sandbox.library().mods.get(context.stack.running.get());
    Reader { frame: context.app.frame, mod_id: running.map(|it| it.id.as_str()) }
}
