//! `prop.number` and its kin, which declare properties, and the reading of a Lua value as a property's.

use std::cell::Cell;
use std::rc::Rc;

use brushfire_content::{AssetKind, Choice, Kind, Mod, Property, Value as Setting};
use brushfire_luau::{
    Finite, Name, ScriptError, Vector, charge, describe, is_identifier, options, read_naming, refuse, short_text,
    spend, take, take_name, take_number, unknown,
};
use glam::Vec4;
use mlua::{FromLua, Lua, Result, Table, UserData, Value};

use crate::host::Host;
use crate::limits;

const MOST_ITEMS: usize = 4_096;
const BYTES_PER_STEP: usize = 64;
const DEEPEST_GROUP: usize = 8;

/// A property's value, or what is wrong with it.
type Checked = std::result::Result<Setting, String>;

/// What a `prop` function returns: one property with no name yet, or a group's members.
struct Spec {
    /// A table forgets the order that it was written in, which the reference and the inspector keep.
    order: usize,
    properties: Vec<Property>,
}

impl UserData for Spec {}

pub(crate) fn library(lua: &Lua, mods: &[Mod]) -> Result<Table> {
    let (library, counter) = (lua.create_table()?, Rc::new(Cell::new(0)));
    let spec = move |properties| Spec { order: counter.replace(counter.get() + 1), properties };
    let (min, max) = (None, None);
    let mut actions = crate::catalog::action_names(mods);
    actions.push(String::new());
    let kinds = [
        ("action", Kind::Choice(actions.into_iter().map(|name| Choice { name, code: None }).collect())),
        ("number", Kind::Number { min, max }),
        ("integer", Kind::Integer { min, max }),
        ("duration", Kind::Duration),
        ("string", Kind::Text),
        ("boolean", Kind::Bool),
        ("vector", Kind::Vector),
        ("color", Kind::Color),
        ("actor", Kind::Actor),
        ("model", Kind::Asset(AssetKind::Model)),
        ("texture", Kind::Asset(AssetKind::Texture)),
        ("sound", Kind::Asset(AssetKind::Sound)),
        ("choice", Kind::Choice(Vec::new())),
        ("flags", Kind::Flags(Vec::new())),
    ];
    for (name, kind) in kinds {
        let spec = spec.clone();
        let declare = move |lua: &Lua, (default, doc, settings): (Value, Option<String>, Option<Table>)| {
            Ok(spec(vec![property(lua, kind.clone(), &default, &doc.unwrap_or_default(), settings)?]))
        };
        library.raw_set(name, lua.create_function(declare)?)?;
    }

    let list_spec = spec.clone();
    let list = move |_: &Lua, item: Value| match &mut members(&item)?.1[..] {
        [item] if item.name.is_empty() && !matches!(item.kind, Kind::List(_) | Kind::Records(_) | Kind::Flags(_)) => {
            let default = Setting::List(Vec::from_iter(Some(item.default.clone()).filter(|it| *it != Setting::None)));
            Ok(list_spec(vec![Property { kind: Kind::List(Box::new(item.kind.clone())), default, ..item.clone() }]))
        }
        _ => refuse("a list holds plain properties; for groups use `prop.records`"),
    };
    library.raw_set("list", lua.create_function(list)?)?;
    let group_spec = spec.clone();
    library.raw_set("group", lua.create_function(move |_, fields: Table| Ok(group_spec(declared(&fields)?)))?)?;
    let records = move |_: &Lua, (fields, doc): (Table, Option<String>)| {
        let fields = declared(&fields)?;
        if fields.iter().any(|field| matches!(field.kind, Kind::Records(_))) {
            return refuse("records cannot hold records");
        }
        Ok(spec(vec![Property::new("", Kind::Records(fields), Setting::List(Vec::new()), &doc.unwrap_or_default())]))
    };
    library.raw_set("records", lua.create_function(records)?)?;
    Ok(library)
}

fn property(lua: &Lua, mut kind: Kind, default: &Value, doc: &str, settings: Option<Table>) -> Result<Property> {
    let known = ["min", "max", "starting", "key", "of", "names", "defines", "placeholders", "with"];
    let [least, most, starting, key, of, naming @ ..] = options(settings.as_ref(), known)?;
    let naming = read_naming(lua, naming)?;
    if !naming.is_empty() && !matches!(kind, Kind::Text | Kind::Actor | Kind::Choice(_)) {
        return refuse("only a string, an actor, a choice or an action can be a name");
    }
    match &mut kind {
        Kind::Number { min, max } | Kind::Integer { min, max } => {
            (*min, *max) = (take_number(lua, least)?, take_number(lua, most)?)
        }
        _ if !least.1.is_nil() || !most.1.is_nil() => {
            return refuse("only `prop.number` and `prop.integer` take `min` and `max`");
        }
        Kind::Choice(choices) | Kind::Flags(choices) if choices.is_empty() => {
            *choices = read_choices(lua, &take(lua, of)?)?
        }
        _ => {}
    }
    let default = setting(&kind, default, None).or_else(|problem| refuse(format!("the default: {problem}")))?;
    let key = take_name(lua, key)?.map(|key| key.to_lowercase());
    Ok(Property { starting: take(lua, starting)?, key, naming, ..Property::new("", kind, default, doc) })
}

/// A list of names, or names with the number codes that XML may use for them.
fn read_choices(lua: &Lua, of: &Table) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for pair in of.pairs::<Value, Value>() {
        let (order, name, code) = match pair? {
            (Value::Integer(place), name) => (place, name, None),
            (name, code) => {
                let code = Finite::from_lua(code, lua)?.0 as i64;
                (code, name, Some(code))
            }
        };
        choices.push((order, Choice { name: Name::from_lua(name, lua)?.to_string(), code }));
    }
    choices.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
    Ok(choices.into_iter().map(|(_, choice)| choice).collect())
}

fn members(value: &Value) -> Result<(usize, Vec<Property>)> {
    let Some(spec) = value.as_userdata().and_then(|it| it.borrow::<Spec>().ok()) else {
        let found = describe(value);
        return refuse(format!("expected a property such as `prop.number(1, \"What it does\")`, got {found}"));
    };
    charge(spec.properties.len() * 100);
    Ok((spec.order, spec.properties.clone()))
}

/// The properties in a table of `name = prop.…`, in the order that they were written.
pub(super) fn declared(table: &Table) -> Result<Vec<Property>> {
    let mut entries = Vec::new();
    for pair in table.pairs::<Name, Value>() {
        let (name, value) = pair?;
        if !is_identifier(&name) || *name == *"remove" {
            return refuse(format!("`{}` cannot name a property: use letters, digits and _, and not `remove`", &*name));
        }
        let (order, properties) =
            members(&value).or_else(|error| refuse(format!("`{}`: {}", &*name, ScriptError::from(error).message)))?;
        entries.push((order, name.0, properties));
    }
    entries.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let mut all = Vec::<Property>::new();
    for (_, name, properties) in entries {
        for mut property in properties {
            property.name =
                if property.name.is_empty() { name.to_string() } else { format!("{name}.{}", property.name) };
            if property.name.matches('.').count() > DEEPEST_GROUP || all.len() >= MOST_ITEMS {
                return refuse(format!("there may be at most {MOST_ITEMS} properties, in groups {DEEPEST_GROUP} deep"));
            }
            if let Some(twin) = all.iter().find(|other| other.name.eq_ignore_ascii_case(&property.name)) {
                let (first, second) = (&twin.name, &property.name);
                return refuse(format!("`{first}` and `{second}` would be one property in XML, which ignores case"));
            }
            all.push(property);
        }
    }
    Ok(all)
}

/// An option that is a colour in any of its forms, and white if it is left out.
pub fn read_color((name, value): (&str, Value)) -> Result<Vec4> {
    let has_channel = |table: &Table| ["r", "g", "b", "a"].iter().any(|it| table.contains_key(*it).unwrap_or(false));
    if value.as_table().is_some_and(|table| !table.is_empty() && !has_channel(table)) {
        return refuse(format!("`{name}`: a colour's table has the fields r, g, b and a"));
    }
    match (!value.is_nil()).then(|| setting(&Kind::Color, &value, None)).transpose() {
        Ok(Some(Setting::Color(color))) => Ok(color),
        Ok(_) => Ok(Vec4::ONE),
        Err(problem) => refuse(format!("`{name}`: {problem}")),
    }
}

/// Reads a value for a property. With a host, a string may be anything that XML would accept.
pub(super) fn setting(kind: &Kind, value: &Value, host: Option<&Host>) -> Checked {
    let setting = match (kind, value) {
        (Kind::Flags(_), Value::Nil) => Setting::List(Vec::new()),
        (Kind::Flags(choices), Value::Table(table)) => flags(choices, table)?,
        (_, Value::Nil) => Setting::None,
        (_, Value::Boolean(value)) => Setting::Bool(*value),
        (_, Value::Integer(_) | Value::Number(_)) => Setting::Number(Finite::read(value)?),
        (Kind::Color, Value::Vector(_)) => Setting::Color(Vector::read(value)?.extend(1.0)),
        (_, Value::Vector(_)) => Setting::Vector(Vector::read(value)?),
        (_, Value::String(text)) => {
            let text = short_text(text, limits::PRINT_BYTES)?;
            match (kind, host) {
                (Kind::Actor, Some(host)) => Setting::Text(host.catalog.find(&text, host.running_mod())?.id.clone()),
                (Kind::Text, _) => Setting::Text(text),
                (_, Some(host)) => host.catalog.definitions.parse_value(kind, &text, host.running_mod())?,
                (Kind::Duration, None) => return Err("in Lua a duration is a number of seconds, such as 0.4".into()),
                (Kind::Color, None) => Setting::Color(brushfire_content::parse_color(&text)?),
                (_, None) => Setting::Text(text),
            }
        }
        (Kind::Color, Value::Table(table)) => {
            let part = |name| table.raw_get::<Option<Finite>>(name).map(|it| it.map_or(1.0, |it| it.0 as f32));
            let parts = ["r", "g", "b", "a"].map(part).into_iter().collect::<Result<Vec<_>>>();
            Setting::Color(Vec4::from_slice(&parts.map_err(|error| ScriptError::from(error).message)?))
        }
        (Kind::List(item), Value::Table(table)) => items(table, |value| setting(item, value, host))?,
        (Kind::Records(fields), Value::Table(table)) => items(table, |value| record(fields, value, host))?,
        (_, other) => return Err(format!("it cannot be {}", describe(other))),
    };
    // A list may name one long text, or one large record, thousands of times.
    spend(setting.bytes() / BYTES_PER_STEP)?;
    kind.check(&setting).map(|()| setting)
}

fn items(table: &Table, read: impl Fn(&Value) -> Checked) -> Checked {
    if table.raw_len() > MOST_ITEMS {
        return Err(format!("a list may have at most {MOST_ITEMS} items"));
    }
    charge(table.raw_len() * 10);
    let items = table.sequence_values().flatten().map(|value| read(&value));
    items.collect::<std::result::Result<_, _>>().map(Setting::List)
}

/// Reads `{ name = true }`, the form that scripts see flags in.
fn flags(choices: &[Choice], table: &Table) -> Checked {
    let names = || choices.iter().map(|choice| choice.name.as_str());
    let mut set = Vec::new();
    for pair in table.pairs::<Name, Value>() {
        let Ok((name, Value::Boolean(on))) = pair else {
            return Err("expected flags such as `{ name = true }`".into());
        };
        if names().all(|known| *known != *name) {
            return Err(unknown("flag", &name, names()));
        }
        set.extend(on.then_some(name.0));
    }
    let in_order = names().filter_map(|name| set.iter().find(|it| ***it == *name).cloned());
    Ok(Setting::List(in_order.map(Setting::Text).collect()))
}

fn record(fields: &[Property], value: &Value, host: Option<&Host>) -> Checked {
    let table = value.as_table().ok_or_else(|| format!("expected a table for each record, got {}", describe(value)))?;
    let field = |field: &Property| match table.raw_get(field.name.as_str()).unwrap_or(Value::Nil) {
        Value::Nil => Ok((field.name.clone(), field.default.clone())),
        value => Ok((field.name.clone(), setting(&field.kind, &value, host)?)),
    };
    fields.iter().map(field).collect::<std::result::Result<_, String>>().map(Setting::Record)
}
