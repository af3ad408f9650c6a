//! A component's properties as scripts see them.

use brushfire_content::{Kind, Value as Setting};
use brushfire_luau::Vector;
use mlua::{IntoLua, Lua, Result, Table, Value};

use crate::Component;

/// A component's frozen `self.props`.
pub fn props_table(lua: &Lua, component: &Component) -> Result<Table> {
    let values = component.schema.properties.iter().zip(&component.values);
    grouped(lua, values.map(|(property, value)| (property.name.as_str(), &property.kind, value)))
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
