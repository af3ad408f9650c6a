//! The functions that the logic's scripts call. `api.d.luau` describes each of them.

mod actor;
mod commands;
mod components;
mod controller;
mod declare;
mod fields;
mod messages;
mod modifiers;
mod navigation;
mod props;
mod queries;
mod random;
mod senses;
mod show;
mod timers;
mod world;

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result, Table};

pub(crate) use controller::updated_input;
pub(crate) use declare::Declared;

#[cfg(test)]
pub(crate) use props::is_identifier;

use crate::host::Host;
use crate::{ActorId, LiveActor, World};
use brushfire_luau::{Sandbox, refuse};

/// How the API reaches the host, which exists only once the scripts have loaded and the definitions are resolved.
#[derive(Default)]
pub(crate) struct HostRef {
    pub host: OnceCell<Weak<Host>>,
    /// The host's, for the fields that are read most.
    pub world: OnceCell<Rc<RefCell<World>>>,
    pub declared: RefCell<Vec<Declared>>,
    pub commands: RefCell<Vec<commands::DeclaredCommand>>,
    method_names: OnceCell<Vec<String>>,
}

impl HostRef {
    fn check_loading(&self, what: &str) -> Result<()> {
        if self.host.get().is_some() {
            refuse(format!("a script can {what} only as it loads, outside any hook"))
        } else {
            Ok(())
        }
    }

    fn host(&self) -> Result<Rc<Host>> {
        match self.host.get().and_then(Weak::upgrade) {
            Some(host) => Ok(host),
            None => refuse("there is no world yet while scripts load; do this in a hook such as `spawn`"),
        }
    }
}

/// A table that functions of the API are added to.
pub(crate) struct Functions<'a> {
    lua: &'a Lua,
    link: &'a Rc<HostRef>,
    pub table: Table,
}

impl<'a> Functions<'a> {
    pub fn new(lua: &'a Lua, link: &'a Rc<HostRef>) -> Result<Self> {
        Ok(Self { lua, link, table: lua.create_table()? })
    }

    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Host, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let link = self.link.clone();
        self.table.raw_set(name, self.lua.create_function(move |_, arguments| function(&*link.host()?, arguments))?)
    }
}

pub(crate) fn install(sandbox: &Sandbox) -> Result<Rc<HostRef>> {
    let (lua, link) = (sandbox.lua(), Rc::<HostRef>::default());
    let methods = actor_methods(lua, &link)?;
    link.method_names.get_or_init(|| methods.pairs::<String, mlua::Value>().flatten().map(|it| it.0).collect());
    brushfire_luau::install_fields(sandbox, &link, methods)?;
    random::install(lua, &sandbox.globals().get("math")?, &link)?;
    sandbox.globals().raw_set("prop", props::library(lua, &sandbox.library().mods)?)?;

    let routes = Functions::new(lua, &link)?;
    navigation::add_functions(&routes)?;
    sandbox.globals().raw_set("navigation", routes.table)?;

    // These take bare names, which mean something different in each mod.
    for (owner, it) in sandbox.library().mods.iter().enumerate() {
        let (functions, id) = (Functions::new(lua, &link)?, Rc::<str>::from(it.id.as_str()));
        world::add_functions(&functions, &id)?;
        messages::add_functions(&functions)?;
        queries::add_functions(&functions, &id)?;
        show::add_functions(&functions, &id)?;
        sandbox.mod_globals(owner).raw_set("world", functions.table)?;
        sandbox.mod_globals(owner).raw_set("command", commands::function(lua, &link, owner)?)?;
        sandbox.mod_globals(owner).raw_set("behaviour", declare::function(lua, &link, owner, id)?)?;
    }
    Ok(link)
}

pub(crate) fn actor_methods(lua: &Lua, link: &Rc<HostRef>) -> Result<Table> {
    let methods = Functions::new(lua, link)?;
    actor::add_methods(&methods)?;
    components::add_methods(&methods)?;
    modifiers::add_methods(&methods)?;
    messages::add_methods(&methods)?;
    controller::add_methods(&methods)?;
    navigation::add_methods(&methods)?;
    senses::add_methods(&methods)?;
    Ok(methods.table)
}

/// The actor behind a handle. One that was removed in this tick still answers, so that loops over actors finish.
fn readable(world: &World, id: ActorId) -> Result<&LiveActor> {
    world.lingering(id).map_or_else(|| refuse("this actor has been removed; test `.alive` first"), Ok)
}

/// Changes an actor, unless it was removed in this tick or writes to it are being dropped.
fn edit(host: &Host, id: ActorId, change: impl FnOnce(&mut LiveActor) -> Result<()>) -> Result<()> {
    let mut world = host.world.borrow_mut();
    readable(&world, id)?;
    world.edit(id).map_or(Ok(()), change)
}
