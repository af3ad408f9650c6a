//! The tables of an API, as they are filled with functions.

use brushfire_luau::{CallStyle, engine_function};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Result, Table};

pub struct ApiTables {
    lua: Lua,
    /// Each by its name. A failure waits here, so that a long list of functions needs no checks.
    tables: Result<Table>,
}

impl ApiTables {
    pub fn new(lua: &Lua) -> Self {
        Self { lua: lua.clone(), tables: lua.create_table() }
    }

    /// `name` is such as `draw.beam`. Under a type's name, such as `Actor.has`, it is a method.
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(&mut self, name: &str, body: impl Fn(&Lua, A) -> Result<R> + 'static) {
        let style = if name.starts_with(char::is_uppercase) { CallStyle::Method } else { CallStyle::Function };
        self.insert(name, engine_function(&self.lua, style, body));
    }

    fn insert(&mut self, name: &str, function: Result<mlua::Function>) {
        let (table, field) = name.split_once('.').expect("every name has its table");
        self.tables = self.tables.clone().and_then(|tables| {
            if !tables.contains_key(table)? {
                tables.raw_set(table, self.lua.create_table()?)?;
            }
            tables.raw_get::<Table>(table)?.raw_set(field, function?).map(|()| tables)
        });
    }

    pub fn finish(self) -> Result<Table> {
        self.tables
    }
}
