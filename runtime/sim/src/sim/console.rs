//! Lines typed at the console, and the names that completion offers for them.

use brushfire_content::lua::Outline;
use mlua::{Table, Value};

use super::Sim;
use crate::script::{Fault, spell_line};
use crate::{ActorId, limits};

pub enum Members {
    /// Those of the API's `Actor`.
    OfActor,
    /// In no order.
    Keys(Vec<String>),
}

impl Sim {
    /// Runs a line from the console, among the last mod's globals and with `me` set, and spells what it returns.
    pub fn evaluate(&mut self, code: &str, me: Option<ActorId>) -> Result<String, String> {
        self.evaluate_or_fault(code, me).map_err(|fault| fault.message)
    }

    /// Drops the variables that lines from the console have set.
    pub fn forget_console(&mut self) {
        self.host.console.take();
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
        let globals =
            self.host.console.take().map_or_else(|| self.host.sandbox.scratch_globals(self.last_mod()), Ok)?;
        self.host.console.replace(Some(globals.clone()));
        Ok(globals)
    }

    fn evaluate_or_fault(&self, code: &str, me: Option<ActorId>) -> Result<String, Fault> {
        let (sandbox, globals) = (&self.host.sandbox, self.console_globals()?);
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
        let results = sandbox.call(self.last_mod(), Some(limits::LOAD_STEPS), &chunk, ()).map_err(|fault| {
            let script = sandbox.library().script(&fault.file);
            Fault { message: fault.explained_by(script.map_or(outline, |(_, script)| &script.outline)), ..fault }
        })?;
        Ok(spell_line(&results)?)
    }
}
