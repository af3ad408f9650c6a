//! `field.number` and its kin, which give the types of a record's fields and of a message's arguments.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Field, Naming, Record, Type};
use mlua::{Lua, Result, Table, UserData, Value};

use crate::{Name, charge, describe, limits, options, refuse, take, take_name};

/// Lists within lists.
const DEEPEST_LIST: usize = 4;
/// The one record that the engine's API describes, rather than a declaration.
const HIT: &str = "Hit";

type FindRecord<'a> = &'a dyn Fn(&str) -> Result<Arc<Record>>;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// What a `field` function returns. A record in it is only a name so far.
struct Spec {
    /// A table forgets the order that it was written in, which is that of a message's arguments.
    order: usize,
    field: Field,
}

impl UserData for Spec {}

pub(super) fn library(lua: &Lua) -> Result<Table> {
    let (library, counter) = (lua.create_table()?, Rc::new(Cell::new(0)));
    let spec = move |field| Spec { order: counter.replace(counter.get() + 1), field };
    let kinds = [
        ("any", Type::Any),
        ("boolean", Type::Bool),
        ("number", Type::Number { finite: true }),
        ("string", Type::Text(Arc::default())),
        ("vector", Type::Vector),
        ("actor", Type::Actor),
    ];
    for (name, kind) in kinds {
        let spec = spec.clone();
        let declare = move |lua: &Lua, (doc, settings)| field(lua, kind.clone(), doc, settings).map(&spec);
        library.raw_set(name, lua.create_function(declare)?)?;
    }
    let record_spec = spec.clone();
    let record = move |lua: &Lua, (name, doc, settings): (Name, _, _)| {
        field(lua, Type::Named(name.0), doc, settings).map(&record_spec)
    };
    library.raw_set("record", lua.create_function(record)?)?;
    let list = move |_: &Lua, item: Value| {
        let item = unresolved("item", &item)?.1;
        let nested =
            std::iter::successors(Some(&item.kind), |kind| if let Type::List(it) = kind { Some(&**it) } else { None });
        if nested.count() > DEEPEST_LIST {
            return refuse(format!("lists may be {DEEPEST_LIST} deep at most"));
        }
        Ok(spec(Field { kind: Type::List(item.kind.into()), ..item }))
    };
    library.raw_set("list", lua.create_function(list)?)?;
    Ok(library)
}

fn field(lua: &Lua, mut kind: Type, doc: Value, settings: Option<Table>) -> Result<Field> {
    let [optional, infinite, naming @ ..] =
        options(settings.as_ref(), ["optional", "infinite", "names", "defines", "placeholders", "with"])?;
    match (&mut kind, read_naming(lua, naming)?, take::<bool>(lua, infinite)?) {
        (Type::Text(own), naming, false) => *own = naming.into(),
        (_, naming, _) if !naming.is_empty() => return refuse("only `field.string` can be a name"),
        (Type::Number { finite }, _, infinite) => *finite = !infinite,
        (_, _, true) => return refuse("only `field.number` takes `infinite`"),
        _ => {}
    }
    Ok(Field { optional: take(lua, optional)?, doc: text(lua, ("description", doc))?, ..Field::new("", kind) })
}

/// From the options `names`, `defines`, `placeholders` and `with`.
pub fn read_naming(lua: &Lua, [set, defines, placeholders, with]: [(&str, Value); 4]) -> Result<Naming> {
    let set_name = |option| take_name(lua, option).map(|name| name.map(|name| name.to_string()));
    let (placeholders, with) = (names(lua, placeholders)?, names(lua, with)?);
    Ok(Naming { names: set_name(set)?, defines: set_name(defines)?, placeholders, with })
}

/// One name, a list of them, or nil.
pub(super) fn names(lua: &Lua, option: (&str, Value)) -> Result<Vec<String>> {
    let names = match &option.1 {
        Value::Table(list) if list.raw_len() > limits::DECLARED_FIELDS => {
            return refuse(format!("`{}` may list {} names at most", option.0, limits::DECLARED_FIELDS));
        }
        Value::Table(_) => take::<Vec<Name>>(lua, option)?,
        _ => Vec::from_iter(take::<Option<Name>>(lua, option)?),
    };
    charge(names.iter().map(|name| name.len()).sum());
    Ok(names.iter().map(|name| name.to_string()).collect())
}

/// A description.
pub(super) fn text(lua: &Lua, option: (&str, Value)) -> Result<String> {
    let name = option.0;
    let Some(text) = take::<Option<mlua::LuaString>>(lua, option)? else { return Ok(String::new()) };
    let text = crate::short_text(&text, limits::PRINT_BYTES).or_else(|why| refuse(format!("`{name}`: {why}")))?;
    charge(text.len());
    Ok(text.to_string())
}

fn unresolved(name: &str, value: &Value) -> Result<(usize, Field)> {
    let Some(spec) = value.as_userdata().and_then(|it| it.borrow::<Spec>().ok()) else {
        let found = describe(value);
        return refuse(format!("`{name}`: expected a field such as `field.number(\"What it is\")`, got {found}"));
    };
    charge(100 + spec.field.doc.len());
    Ok((spec.order, Field { name: name.into(), ..spec.field.clone() }))
}

/// A field, with its place in the order of writing.
pub(super) fn resolved(name: &str, value: &Value, find_record: FindRecord) -> Result<(usize, Field)> {
    fn resolve(kind: &Type, find_record: FindRecord) -> Result<Type> {
        Ok(match kind {
            Type::Named(name) if &**name != HIT => Type::Record(find_record(name)?),
            Type::List(item) => Type::List(resolve(item, find_record)?.into()),
            other => other.clone(),
        })
    }
    let (order, field) = unresolved(name, value)?;
    Ok((order, Field { kind: resolve(&field.kind, find_record)?, ..field }))
}

/// The fields in a table of `name = field.…`, in the order that they were written.
pub(super) fn declared(table: &Table, find_record: FindRecord) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for pair in table.pairs::<Value, Value>() {
        let (name, value) = pair?;
        let Some(name) = name.as_string().map(|it| it.to_string_lossy()).filter(|it| is_identifier(it)) else {
            return refuse(
                "each field needs a name of letters, digits and _, as in `{ amount = field.number(\"…\") }`",
            );
        };
        if fields.len() == limits::DECLARED_FIELDS || name.len() > limits::NAME_BYTES {
            return refuse(format!("there may be {} fields at most, with short names", limits::DECLARED_FIELDS));
        }
        fields.push(resolved(&name, &value, find_record)?);
    }
    fields.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
    Ok(fields.into_iter().map(|(_, field)| field).collect())
}
