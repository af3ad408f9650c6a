//! What screens have of `world` and of actors, beyond what view scripts can read too.

use std::collections::hash_map::Entry;

use brushfire_luau::{ActorFields, Name, charge, refuse, to_data};
use brushfire_sim::world::Field;
use brushfire_sim::{ActorId, Data};
use mlua::{FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Result, Value};

use super::Request;
use super::api::{Api, with_context};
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
    api.add("Actor.state", |context, lua, (id, Name(behaviour)): (ActorId, Name)| {
        let sim = reader(context).sim()?;
        let state = match context.states.entry((id, behaviour.clone())) {
            Entry::Occupied(known) => {
                charge(known.get().as_ref().map_or(0, Data::bytes) / size_of::<Data>());
                known.into_mut()
            }
            Entry::Vacant(place) => place.insert(sim.state(id, &behaviour).or_else(refuse)?),
        };
        state.as_ref().into_lua(lua)
    });
}

/// Those of actors, as the logic has them.
pub struct Fields;

impl ActorFields for Fields {
    const NAMES: &[&str] = Field::NAMES;

    fn read_quickly(&self, id: ActorId, field: usize) -> Option<Data> {
        with_context(|context| reader(context).sim()?.world().read(id, Field::ALL[field]).or_else(refuse)).ok()
    }

    fn read(&self, id: ActorId, name: &str) -> Result<Data> {
        with_context(|context| reader(context).sim()?.world().field(id, name).or_else(refuse))
    }

    fn write(&self, _: ActorId, _: &str, _: &Value) -> Result<()> {
        refuse("a screen cannot change an actor; ask the logic with `world.order`")
    }
}

pub fn reader<'a, 'b: 'a>(context: &HookContext<'a, 'b>) -> Reader<'a> {
    let running = context.stack.sandbox.library().mods.get(context.stack.running.get());
    Reader { frame: context.app.frame, mod_id: running.map(|it| it.id.as_str()) }
}
