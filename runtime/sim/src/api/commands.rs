//! `command(name, options, run)`: declares a command of the console.

use std::rc::Rc;

use brushfire_luau::{Name, ScriptError, choose, is_identifier, options, refuse, take};
use mlua::{Function, Lua, Result, Table, Value};

use super::HostRef;
use crate::commands::{ConsoleCommand, ENGINE_COMMANDS, Takes};

const KINDS: [(&str, &Takes); 3] = [("text", &Takes::Text), ("number", &Takes::Number), ("actors", &Takes::Actors)];

pub(crate) struct DeclaredCommand {
    pub command: ConsoleCommand,
    pub owner: usize,
    pub run: Function,
    place: ScriptError,
}

pub(super) fn function(lua: &Lua, host_ref: &Rc<HostRef>, owner: usize) -> Result<Function> {
    let host_ref = host_ref.clone();
    lua.create_function(move |lua, (name, settings, run): (Name, Option<Table>, Function)| {
        host_ref.check_loading("declare a command")?;
        let name = name.to_string();
        if !is_identifier(&name) {
            return refuse(format!("`{name}` cannot name a command: use letters, digits and _"));
        } else if ENGINE_COMMANDS.contains(&&*name) {
            return refuse(format!("`{name}` is a command of the engine's; choose another name"));
        } else if let Some(twin) = host_ref.commands.borrow().iter().find(|it| it.command.name == name) {
            let ScriptError { file, line, .. } = &twin.place;
            return refuse(format!("the command `{name}` is already declared at {file}:{line}"));
        }
        let [takes, doc] = options(settings.as_ref(), ["takes", "doc"])?;
        let takes = match takes.1 {
            Value::Nil => Takes::Nothing,
            Value::Table(ref words) if words.is_empty() => return refuse("`takes` lists no words"),
            Value::Table(_) => Takes::OneOf(take::<Vec<Name>>(lua, takes)?.iter().map(|it| it.to_string()).collect()),
            _ => choose("kind of argument", &take::<Name>(lua, takes)?, &KINDS).or_else(refuse)?.clone(),
        };
        let doc = take::<Option<Name>>(lua, doc)?.map(|doc| doc.to_string()).unwrap_or_default();
        let (command, place) = (ConsoleCommand { name, takes, doc }, ScriptError::here(lua, ""));
        host_ref.commands.borrow_mut().push(DeclaredCommand { command, owner, run, place });
        Ok(())
    })
}
