//! The functions that the logic's scripts call. `api.d.luau` describes each of them.

mod actor;
mod commands;
mod components;
mod controller;
mod declare;
mod fields;
mod joints;
mod messages;
mod modifiers;
mod navigation;
mod persistence;
mod props;
mod queries;
mod random;
mod senses;
mod show;
mod timers;
mod world;

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use brushfire_luau::debug::refuse_while_inspecting;
use brushfire_luau::{CallStyle, Sandbox, engine_function, refuse};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result, Table};

use crate::host::Host;
use crate::{ActorId, LiveActor, World};
pub(crate) use controller::updated_input;
pub(crate) use declare::{Declared, read_schema};
pub use persistence::save_name;
pub(crate) use props::library as prop_library;
pub use props::read_color;
pub(crate) use queries::{contains, find, first, nearest, trace};
pub use show::read_effect;

/// The functions that an expression in a debugger may call.
const READING: &str = "child children contains definition definitions find first get has holding in_earshot in_sight input is \
    is_predicting key map modifier nearest neighbours occupants players progress props sees state tally time time_left trace";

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
        match self.host.get() {
            Some(_) => refuse(format!("a script can {what} only as it loads, outside any hook")),
            None => Ok(()),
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
    host_ref: &'a Rc<HostRef>,
    style: CallStyle,
    pub table: Table,
}

impl<'a> Functions<'a> {
    pub fn new(lua: &'a Lua, host_ref: &'a Rc<HostRef>) -> Result<Self> {
        Ok(Self { lua, host_ref, style: CallStyle::Function, table: lua.create_table()? })
    }

    pub fn methods(lua: &'a Lua, host_ref: &'a Rc<HostRef>) -> Result<Self> {
        Ok(Self { style: CallStyle::Method, ..Self::new(lua, host_ref)? })
    }

    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Host, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let (host_ref, only_reads) = (self.host_ref.clone(), READING.split_whitespace().any(|it| it == name));
        let call = move |_: &Lua, arguments| {
            if !only_reads {
                refuse_while_inspecting()?;
            }
            function(&*host_ref.host()?, arguments)
        };
        self.table.raw_set(name, engine_function(self.lua, self.style, call)?)
    }
}

pub(crate) fn install(sandbox: &Sandbox) -> Result<Rc<HostRef>> {
    let (lua, host_ref) = (sandbox.lua(), Rc::<HostRef>::default());
    let methods = actor_methods(lua, &host_ref)?;
    host_ref.method_names.get_or_init(|| methods.pairs::<String, mlua::Value>().flatten().map(|it| it.0).collect());
    brushfire_luau::install_fields(sandbox, &host_ref, methods)?;
    random::install(lua, &sandbox.globals().get("math")?, &host_ref)?;
    sandbox.globals().raw_set("prop", props::library(lua, &sandbox.library().mods)?)?;

    let functions = Functions::new(lua, &host_ref)?;
    navigation::add_functions(&functions)?;
    sandbox.globals().raw_set("navigation", functions.table)?;

    // These take bare names, which mean something different in each mod.
    for (owner, it) in sandbox.library().mods.iter().enumerate() {
        let functions = Functions::new(lua, &host_ref)?;
        world::add_functions(&functions, owner)?;
        persistence::add_requests(&functions)?;
        messages::add_functions(&functions)?;
        queries::add_functions(&functions, owner)?;
        show::add_functions(&functions, owner)?;
        sandbox.mod_globals(owner).raw_set("world", functions.table)?;
        let storage = Functions::new(lua, &host_ref)?;
        persistence::add_storage(&storage, &it.id)?;
        sandbox.mod_globals(owner).raw_set("storage", storage.table)?;
        sandbox.mod_globals(owner).raw_set("command", commands::function(lua, &host_ref, owner)?)?;
        sandbox.mod_globals(owner).raw_set("behaviour", declare::function(lua, &host_ref, owner, it.id.clone())?)?;
    }
    Ok(host_ref)
}

pub(crate) fn actor_methods(lua: &Lua, host_ref: &Rc<HostRef>) -> Result<Table> {
    let methods = Functions::methods(lua, host_ref)?;
    actor::add_methods(&methods)?;
    components::add_methods(&methods)?;
    modifiers::add_methods(&methods)?;
    messages::add_methods(&methods)?;
    controller::add_methods(&methods)?;
    navigation::add_methods(&methods)?;
    joints::add_methods(&methods)?;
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
