//! `behaviour` as view scripts have it.
//!
//! Only a view runs their hooks. But XML names them like any other component, so every program loads the scripts once,
//! in a VM of their own, to learn their properties.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{ComponentSchema, Library};
use brushfire_luau::{Finite, Name, Realm, Sandbox, ScriptError, choose, options, refuse, take_name};
use mlua::{Function, Lua, Result, Table, Value};

use crate::api;

/// The tables of the view's API.
pub const API_TABLES: [&str; 4] = ["draw", "sound", "view", "world"];
const IMPLIED: [(&str, Implied); 2] = [("player", Implied::Player), ("model", Implied::Model)];

/// The actors that have a behaviour even if their XML does not give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implied {
    /// The view's own.
    Player,
    /// Each with a `MeshRenderComponent`.
    Model,
}

pub struct ViewBehaviour {
    pub schema: ComponentSchema,
    /// Its mod's place in the load order.
    pub owner: usize,
    pub implied: Option<Implied>,
    pub class: Table,
    /// Each event with its priority, and the line that asked for it.
    pub subscriptions: Vec<(Arc<str>, i64, ScriptError)>,
}

impl ViewBehaviour {
    pub fn hooks(&self) -> Vec<(Arc<str>, Function)> {
        self.class.pairs::<Name, Function>().flatten().map(|(name, hook)| (name.0, hook)).collect()
    }
}

/// None once loading is over.
type Declared = Rc<RefCell<Option<Vec<ViewBehaviour>>>>;
/// Each with the place of its mod in the load order.
type Errors = Vec<(usize, ScriptError)>;

/// Runs the view scripts in a sandbox that has the rest of their API. Each class inherits `methods`.
pub fn load(sandbox: &Sandbox, methods: &Table) -> Result<(Vec<ViewBehaviour>, Errors)> {
    let (lua, declared) = (sandbox.lua(), Declared::new(Some(Vec::new()).into()));
    sandbox.globals().raw_set("prop", api::prop_library(lua, &sandbox.library().mods)?)?;
    methods.raw_set("subscribe", subscribe(lua, declared.clone())?)?;
    let meta = lua.create_table_from([("__index", methods)])?;
    for owner in 0..sandbox.library().mods.len() {
        let function = behaviour(lua, sandbox.library().clone(), owner, meta.clone(), declared.clone())?;
        sandbox.mod_globals(owner).raw_set("behaviour", function)?;
    }
    let mut errors =
        sandbox.run_scripts(|| declared.borrow().iter().flatten().map(|it| Value::Table(it.class.clone())).collect());
    let behaviours = declared.take().unwrap_or_default();
    for ViewBehaviour { schema, owner, class, subscriptions, .. } in &behaviours {
        for (event, _, place) in subscriptions {
            if !class.raw_get::<Value>(&**event)?.is_function() && errors.iter().all(|(_, it)| it.file != place.file) {
                let message = format!("{} subscribes to `{event}`, but has no hook of that name", schema.name);
                errors.push((*owner, ScriptError { message, ..place.clone() }));
            }
        }
    }
    Ok((behaviours, errors))
}

fn behaviour(lua: &Lua, library: Arc<Library>, owner: usize, meta: Table, declared: Declared) -> Result<Function> {
    lua.create_function(move |lua, (name, properties, settings): (Name, Option<Table>, Option<Table>)| {
        let Some(declared) = &mut *declared.borrow_mut() else {
            return refuse("a script can declare a behaviour only as it loads, outside any hook");
        };
        let [doc, implied] = options(settings.as_ref(), ["doc", "implied"])?;
        let others = declared.iter().map(|it| &it.schema);
        let schema = api::read_schema(lua, &library.mods[owner].id, &name, properties, doc, others)?;
        if schema.source.as_ref().and_then(|it| library.script(&it.file)).is_some_and(|(_, it)| !it.is_view()) {
            return refuse("only a file named NAME.view.lua can declare a behaviour of the view");
        }
        let implied = take_name(lua, implied)?.map(|name| choose("`implied`", &name, &IMPLIED));
        let class = lua.create_table()?;
        class.set_metatable(Some(meta.clone()))?;
        declared.push(ViewBehaviour {
            schema: ComponentSchema { is_view: true, ..schema },
            owner,
            implied: implied.transpose().or_else(refuse)?,
            class: class.clone(),
            subscriptions: Vec::new(),
        });
        Ok(class)
    })
}

fn subscribe(lua: &Lua, declared: Declared) -> Result<Function> {
    lua.create_function(move |lua, (class, event, priority): (Table, Name, Option<Finite>)| {
        let mut declared = declared.borrow_mut();
        let Some(behaviour) = declared.iter_mut().flatten().rfind(|it| it.class == class) else {
            return refuse("a script can subscribe only as it loads, outside any hook");
        };
        behaviour.subscriptions.retain(|(known, ..)| **known != *event);
        behaviour.subscriptions.push((event.0, priority.map_or(0, |it| it.0 as i64), ScriptError::here(lua, "")));
        Ok(())
    })
}

/// What a program needs to know of the view scripts.
#[derive(Default)]
pub(crate) struct Survey {
    /// Each with the names of its hooks.
    pub schemas: Vec<(ComponentSchema, Vec<Arc<str>>)>,
    /// The qualified names of those that need no XML.
    pub implied: Vec<String>,
    pub errors: Errors,
}

/// Loads the view scripts with an API that can be named, but not called.
pub(crate) fn survey(library: &Arc<Library>) -> std::result::Result<Survey, ScriptError> {
    if !library.mods.iter().flat_map(|it| &it.scripts).any(|script| script.is_view()) {
        return Ok(Survey::default());
    }
    let sandbox = Sandbox::new(library.clone(), Realm::View)?;
    let lua = sandbox.lua();
    let unready = lua.create_function(|_, ()| refuse::<()>(NOT_WHILE_LOADING))?;
    let meta = lua.create_table_from([("__index", lua.create_function(move |_, ()| Ok(unready.clone()))?)])?;
    for name in API_TABLES {
        let table = lua.create_table()?;
        table.set_metatable(Some(meta.clone()))?;
        sandbox.globals().raw_set(name, table)?;
    }
    let (behaviours, errors) = load(&sandbox, &lua.create_table()?)?;
    let implied = behaviours.iter().filter(|it| it.implied.is_some()).map(|it| it.schema.qualified_name()).collect();
    let describe = |it: ViewBehaviour| {
        let hooks = it.hooks().into_iter().map(|(name, _)| name).collect();
        (it.schema, hooks)
    };
    Ok(Survey { schemas: behaviours.into_iter().map(describe).collect(), implied, errors })
}

pub const NOT_WHILE_LOADING: &str = "this works only inside a hook, such as `frame`, and not while scripts load";
