//! `behaviour(name, props)`: declares a component and the class that holds its hooks.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{ComponentSchema, Source};
use brushfire_luau::{Finite, Name, ScriptError, choose, is_identifier, options, refuse, take, take_name};
use mlua::{Function, Lua, Result, Table, Value};

use super::{Functions, HostRef, props, timers};
use crate::{Audience, natives};

const AUDIENCES: [(&str, Audience); 5] = [
    ("nobody", Audience::Nobody),
    ("owner", Audience::Owner),
    ("team", Audience::Team),
    ("nearby", Audience::Nearby),
    ("everyone", Audience::Everyone),
];

pub(crate) struct Declared {
    pub schema: ComponentSchema,
    pub owner: usize,
    pub predicted: bool,
    pub audience: Audience,
    pub class: Table,
    /// What `brushfire check` calls for each actor that has the behaviour.
    pub check: Option<Function>,
    /// Each event with its priority, and the line that asked for it.
    pub subscriptions: Vec<(Arc<str>, i64, ScriptError)>,
}

pub(super) fn function(lua: &Lua, host_ref: &Rc<HostRef>, owner: usize, mod_id: String) -> Result<Function> {
    let host_ref = host_ref.clone();
    lua.create_function(move |lua, (name, properties, settings): (Name, Option<Table>, Option<Table>)| {
        host_ref.check_loading("declare a behaviour")?;
        let [doc, predicted, sent_to, check] = options(settings.as_ref(), ["doc", "predicted", "sent_to", "check"])?;
        let schema =
            read_schema(lua, &mod_id, &name, properties, doc, host_ref.declared.borrow().iter().map(|it| &it.schema))?;
        let audience = take_name(lua, sent_to)?.map(|name| choose("`sent_to`", &name, &AUDIENCES));
        let index = host_ref.declared.borrow().len();
        let class = class(lua, &host_ref, index)?;
        let declared = Declared {
            schema,
            owner,
            predicted: take(lua, predicted)?,
            audience: audience.transpose().or_else(refuse)?.unwrap_or_default(),
            class: class.clone(),
            check: take(lua, check)?,
            subscriptions: Vec::new(),
        };
        host_ref.declared.borrow_mut().push(declared);
        Ok(class)
    })
}

/// The schema that a call of `behaviour` declares. `others` are those that have been declared so far.
pub(crate) fn read_schema<'a>(
    lua: &Lua,
    mod_id: &str,
    name: &str,
    properties: Option<Table>,
    doc: (&str, Value),
    mut others: impl Iterator<Item = &'a ComponentSchema>,
) -> Result<ComponentSchema> {
    if !is_identifier(name) {
        return refuse(format!("`{name}` cannot be an XML element: use letters, digits and _"));
    } else if natives::schemas().iter().any(|native| native.name.eq_ignore_ascii_case(name)) {
        return refuse(format!("`{name}` is a component of the engine's; choose another name"));
    }
    let twin = others.find(|it| it.owner.as_deref() == Some(mod_id) && it.name == name);
    if let Some(Source { file, line, .. }) = twin.and_then(|it| it.source.as_ref()) {
        return refuse(format!("this mod already declares `{name}`, at {file}:{line}"));
    }
    let here = ScriptError::here(lua, "");
    Ok(ComponentSchema {
        name: name.into(),
        owner: Some(mod_id.into()),
        doc: take::<Option<String>>(lua, doc)?.unwrap_or_default(),
        properties: properties.as_ref().map(props::declared).transpose()?.unwrap_or_default(),
        source: Some(Source { file: here.file, line: here.line, column: 1 }),
        is_view: false,
    })
}

/// An empty table for the script's hooks, which inherits the engine's methods.
fn class(lua: &Lua, host_ref: &Rc<HostRef>, index: usize) -> Result<Table> {
    let inherited = Functions::methods(lua, host_ref)?;
    timers::add_methods(&inherited, natives::schemas().len() + index)?;
    let host_ref = host_ref.clone();
    let subscribe = move |lua: &Lua, (_, event, priority): (Table, Name, Option<Finite>)| {
        host_ref.check_loading("subscribe")?;
        let subscriptions = &mut host_ref.declared.borrow_mut()[index].subscriptions;
        subscriptions.retain(|(known, ..)| **known != *event);
        subscriptions.push((event.0, priority.map_or(0, |it| it.0 as i64), ScriptError::here(lua, "")));
        Ok(())
    };
    inherited.table.raw_set("subscribe", lua.create_function(subscribe)?)?;
    let class = lua.create_table()?;
    class.set_metatable(Some(lua.create_table_from([("__index", inherited.table)])?))?;
    Ok(class)
}
