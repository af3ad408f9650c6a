//! A component's properties as scripts see them.

use std::rc::{Rc, Weak};

use brushfire_content::{Kind, Value as Setting};
use brushfire_luau::{Vector, label};
use mlua::{IntoLua, Lua, RegistryKey, Result, Table, Value};
use rustc_hash::FxHashMap;

use crate::Component;

/// The tables of components that no actor has any more are dropped once this many more bytes have been added.
const SLACK: usize = 64 << 10;

/// The tables that one VM has been given.
#[derive(Default)]
struct Cache {
    tables: FxHashMap<*const Component, (Weak<Component>, RegistryKey)>,
    /// The bytes that can be added before it is next cleared out.
    room: usize,
}

impl Cache {
    fn make_room(&mut self, lua: &Lua, component: &Component) {
        let bytes = |it: &Component| size_of::<Component>() + it.values.iter().map(Setting::bytes).sum::<usize>();
        self.room = self.room.checked_sub(bytes(component)).unwrap_or_else(|| {
            self.tables.retain(|_, (component, _)| component.strong_count() > 0);
            lua.expire_registry_values();
            SLACK + self.tables.values().filter_map(|it| it.0.upgrade()).map(|it| bytes(&it)).sum::<usize>()
        });
    }
}

/// A component's frozen `self.props`, which all the actors that have that component share.
pub fn props_table(lua: &Lua, component: &Rc<Component>) -> Result<Table> {
    let Some(mut cache) = lua.app_data_mut::<Cache>() else {
        lua.set_app_data(Cache::default());
        return props_table(lua, component);
    };
    if let Some((_, key)) = cache.tables.get(&Rc::as_ptr(component)) {
        return lua.registry_value(key);
    }
    cache.make_room(lua, component);
    let values = component.schema.properties.iter().zip(&component.values);
    let table = grouped(lua, values.map(|(property, value)| (property.name.as_str(), &property.kind, value)))?;
    label(lua, &table, &component.schema.qualified_name())?;
    cache.tables.insert(Rc::as_ptr(component), (Rc::downgrade(component), lua.create_registry_value(&table)?));
    Ok(table)
}

/// Tables are frozen. A colour is `{ r, g, b, a }`, and flags are `{ name = true }`.
fn value_to_lua(lua: &Lua, kind: &Kind, value: &Setting) -> Result<Value> {
    let table = match (kind, value) {
        (_, Setting::None) => return Ok(Value::Nil),
        (_, Setting::Bool(value)) => return Ok(Value::Boolean(*value)),
        (_, Setting::Number(number)) => return Ok(Value::Number(*number)),
        (_, Setting::Text(text)) => return (**text).into_lua(lua),
        (_, Setting::Vector(vector)) => return Ok(Vector(*vector).into()),
        (_, Setting::Color(color)) => lua.create_table_from(["r", "g", "b", "a"].into_iter().zip(color.to_array()))?,
        (Kind::Flags(_), Setting::List(names)) => {
            lua.create_table_from(names.iter().filter_map(Setting::as_text).map(|name| (name, true)))?
        }
        (_, Setting::List(items)) => {
            let kind = if let Kind::List(item) = kind { item } else { kind };
            lua.create_sequence_from(items.iter().map(|it| value_to_lua(lua, kind, it)).collect::<Result<Vec<_>>>()?)?
        }
        (_, Setting::Record(fields)) => {
            let declared = if let Kind::Records(declared) = kind { &declared[..] } else { &[] };
            let kind_of = |name: &str| declared.iter().find(|it| it.name == name).map_or(kind, |it| &it.kind);
            grouped(lua, fields.iter().map(|(name, it)| (name.as_str(), kind_of(name), it)))?
        }
    };
    table.set_readonly(true);
    Ok(Value::Table(table))
}

/// Dotted names become nested tables.
fn grouped<'a>(lua: &Lua, values: impl Iterator<Item = (&'a str, &'a Kind, &'a Setting)>) -> Result<Table> {
    let mut tables = vec![lua.create_table()?];
    for (name, kind, value) in values {
        let (groups, leaf) = name.rsplit_once('.').unwrap_or(("", name));
        let mut table = tables[0].clone();
        for group in groups.split_terminator('.') {
            if !matches!(table.raw_get(group)?, Value::Table(inner) if !inner.is_readonly()) {
                tables.push(lua.create_table()?);
                table.raw_set(group, tables.last())?;
            }
            table = table.raw_get(group)?;
        }
        table.raw_set(leaf, value_to_lua(lua, kind, value)?)?;
    }
    tables.iter().for_each(|table| table.set_readonly(true));
    Ok(tables.swap_remove(0))
}
