//! Connects the screens' global functions to a context that exists only while hooks run.

use std::cell::RefCell;

use brushfire_luau::{Name, Sandbox, refuse};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

use super::context::HookContext;

/// The registry entry that leads to the present [`HookContext`].
const DISPATCH: &str = "screens.dispatch";

type Body = Box<dyn Fn(&mut HookContext, &Lua, MultiValue) -> Result<MultiValue>>;

#[derive(Default)]
pub struct Api {
    /// With names such as `ui.text`.
    pub functions: Vec<(&'static str, Body)>,
}

impl Api {
    pub fn add<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        body: impl Fn(&mut HookContext, &Lua, A) -> Result<R> + 'static,
    ) {
        let body = move |context: &mut HookContext, lua: &Lua, arguments| {
            body(context, lua, A::from_lua_multi(arguments, lua)?)?.into_lua_multi(lua)
        };
        self.functions.push((name, Box::new(body)));
    }

    pub fn install(sandbox: &Sandbox, tables: &[fn(&mut Self)]) -> Result<Self> {
        let (lua, globals, mut api) = (sandbox.lua(), sandbox.globals(), Self::default());
        tables.iter().for_each(|add| add(&mut api));

        let tables = lua.create_table()?;
        for (index, (name, _)) in api.functions.iter().enumerate() {
            let forward = move |lua: &Lua, arguments: MultiValue| match lua.named_registry_value(DISPATCH)? {
                Some::<Function>(dispatch) => dispatch.call::<MultiValue>((index, arguments)),
                None => refuse("this works only inside a hook, such as `draw`, and not while scripts load"),
            };
            let (table, field) = name.split_once('.').expect("every name has its table");
            if !tables.contains_key(table)? {
                tables.raw_set(table, lua.create_table()?)?;
            }
            tables.raw_get::<Table>(table)?.raw_set(field, lua.create_function(forward)?)?;
        }
        for name in ["ui", "world", "app"] {
            globals.raw_set(name, tables.raw_get::<Table>(name)?)?;
        }
        add_actor_members(sandbox, tables.raw_get("Actor")?, tables.raw_get::<Table>("engine")?.raw_get("field")?)?;
        Ok(api)
    }

    /// Runs `work`, during which the functions act on `context`.
    pub fn serve<R>(&self, lua: &Lua, context: &RefCell<HookContext>, work: impl FnOnce() -> R) -> Result<R> {
        lua.scope(|scope| {
            let dispatch = scope.create_function(|lua, (index, arguments): (usize, MultiValue)| {
                match context.try_borrow_mut() {
                    Ok(mut context) => self.functions[index].1(&mut context, lua, arguments),
                    Err(_) => refuse("a metamethod cannot call the engine while the engine is calling it"),
                }
            })?;
            lua.set_named_registry_value(DISPATCH, dispatch)?;
            Ok(work())
        })
    }
}

fn add_actor_members(sandbox: &Sandbox, methods: Table, field: Function) -> Result<()> {
    let (lua, meta) = (sandbox.lua(), sandbox.actor_metatable());
    let index = move |_: &Lua, (actor, name): (Value, Name)| match methods.raw_get(&*name)? {
        Value::Nil => field.call::<Value>((actor, &*name)),
        method => Ok(method),
    };
    let write = |_: &Lua, ()| refuse::<()>("a screen cannot change an actor; ask the logic with `world.order`");
    meta.raw_set("__index", lua.create_function(index)?)?;
    meta.raw_set("__newindex", lua.create_function(write)?)
}
