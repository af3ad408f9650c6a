//! Lines typed at the console, and the names that completion offers for them.

use brushfire_content::lua::Outline;
use brushfire_formats::numbers;
use brushfire_luau::{ScriptError, spell_line};
use mlua::{IntoLua, Table, Value};

use crate::commands::{Takes, find_actors, split_word};
use crate::{ActorId, Sim, limits};

pub enum Members {
    /// Those of the API's `Actor`.
    OfActor,
    /// In no order.
    Keys(Vec<String>),
}

impl Sim {
    /// Runs a line from the console, and spells what it returns. Unless it is a mod's command it is Lua, among the last
    /// mod's globals and with `me` set.
    pub fn evaluate(&mut self, line: &str, me: Option<ActorId>) -> Result<String, String> {
        self.interrupt_journal("the console");
        match self.catalog().command(line) {
            Some(command) => self.run_command(command, split_word(line).1, me),
            None => self.run_lua(line, me).map_err(|error| error.message),
        }
    }

    fn run_command(&self, index: usize, text: &str, me: Option<ActorId>) -> Result<String, String> {
        let (command, (owner, run)) = (&self.catalog().commands[index], &self.host.scripts.commands[index]);
        let (sandbox, lua) = (self.sandbox(), self.host.lua());
        let usage = || format!("write `{}`", format!("{} {}", command.name, command.arguments()).trim_end());
        let argument = match &command.takes {
            takes if text.is_empty() != (*takes == Takes::Nothing) => return Err(usage()),
            Takes::Nothing => Ok(Value::Nil),
            Takes::Number => numbers::number(text).ok().filter(|it| it.is_finite()).ok_or_else(usage)?.into_lua(lua),
            Takes::Actors => find_actors(&self.catalog().definitions, text)?.into_lua(lua),
            Takes::OneOf(words) if words.iter().all(|word| word != text) => return Err(usage()),
            Takes::OneOf(_) | Takes::Text => text.into_lua(lua),
        };
        let answer = || Ok(spell_line(&sandbox.call(*owner, Some(limits::LOAD_STEPS), run, (argument?, me))?)?);
        answer().map_err(|ScriptError { file, line, message, .. }| format!("{message} ({file}:{line})"))
    }

    /// Drops the variables that lines from the console have set.
    pub fn forget_console(&mut self) {
        self.console = None;
    }

    /// What the console finds by following `path` from its globals, for completion. It runs no Lua.
    pub fn members(&self, path: &[&str]) -> Members {
        // A script may make a table inherit from itself.
        const DEEPEST: usize = 8;
        let lineage = |table: Table| {
            std::iter::successors(Some(table), |it| it.metatable()?.raw_get("__index").ok()).take(DEEPEST)
        };
        let found = path.iter().fold(self.console_globals().ok().map(Value::Table), |value, name| {
            lineage(value?.as_table()?.clone()).find_map(|it| it.raw_get::<Value>(*name).ok().filter(|it| !it.is_nil()))
        });
        let mut names = Vec::new();
        match found {
            Some(value) if ActorId::of(&value).is_some() => return Members::OfActor,
            Some(Value::Table(table)) => lineage(table).for_each(|table| {
                let keys = table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
                names.extend(keys.filter_map(|key| Some(key.as_string()?.to_string_lossy())));
            }),
            _ => {}
        }
        Members::Keys(names)
    }

    fn last_mod(&self) -> usize {
        self.catalog().library.mods.len() - 1
    }

    fn console_globals(&self) -> mlua::Result<Table> {
        self.console.clone().map_or_else(|| self.sandbox().scratch_globals(self.last_mod()), Ok)
    }

    fn run_lua(&mut self, code: &str, me: Option<ActorId>) -> Result<String, ScriptError> {
        let globals = self.console_globals()?;
        self.console = Some(globals.clone());
        let sandbox = self.sandbox();
        globals.raw_set("me", me)?;
        let file = "console".into();
        // Whichever reading gets further is the one that was meant.
        let readings = [format!("return {code}"), code.to_owned()].map(|text| (Outline::of(&text), text));
        let [(as_value, _), (as_statement, _)] = &readings;
        let reach = |outline: &Outline, lead: u32| {
            let error = outline.error.as_ref();
            error.map_or((u32::MAX, 0), |it| (it.line, it.column.saturating_sub(if it.line == 1 { lead } else { 0 })))
        };
        let (outline, text) = &readings[usize::from(reach(as_statement, 0) > reach(as_value, "return ".len() as u32))];
        let chunk = sandbox.compile_text(&file, text, outline, &globals)?;
        let results = sandbox.call(self.last_mod(), Some(limits::LOAD_STEPS), &chunk, ()).map_err(|error| {
            let script = sandbox.library().script(&error.file);
            ScriptError { message: error.explained_by(script.map_or(outline, |(_, script)| &script.outline)), ..error }
        })?;
        Ok(spell_line(&results)?)
    }
}
