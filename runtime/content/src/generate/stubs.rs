//! One Luau definitions file with the engine's API, and a type for each behaviour and declaration.

use rustc_hash::FxHashSet;

use super::declared::{key, spell_field};
use crate::lua::{Api, ApiEntryKind};
use crate::{Declarations, Definitions, Field, Kind, Mod, Property, Record, Type, Value, pascal_case};

/// For each behaviour `Name` that the mod can use, this adds `NameProps`, and `NameSelf` for its hooks.
pub fn stubs(api: &Api, definitions: &Definitions, declarations: &Declarations, user: &Mod) -> String {
    let mut text = String::from("-- `brushfire check` writes this file again when the mod's behaviours change.\n");
    let types = api.entries.iter().filter(|entry| entry.kind == ApiEntryKind::Type);
    let (referrer, mut taken) = (&user.id, FxHashSet::from_iter(types.map(|entry| entry.name.clone())));
    for set in declarations.names.iter().filter(|set| set.origin.is_seen_by(user) && taken.insert(set.type_name())) {
        text += &format!("\n{}export type {} = string\n", comment(&set.doc, ""), set.type_name());
    }
    api.entries.iter().for_each(|entry| text += &format!("\n{}", entry.text));
    text += &declared_types(declarations, user, &mut taken);
    let this = api.type_named("Self").into_iter().flat_map(|this| &this.members);
    let shared: String = this.filter(|member| member.name != "props").map(|member| &*member.text).collect();
    for schema in super::schemas_in_reach(definitions, referrer).filter(|schema| schema.owner.is_some()) {
        let name = &schema.name;
        let is_meant = definitions.find_schema(name, Some(referrer)).is_ok_and(|found| found.owner == schema.owner);
        if is_meant && ["Props", "Self"].iter().all(|suffix| !taken.contains(&format!("{name}{suffix}"))) {
            let props = table(&schema.properties, "", "");
            text += &format!("\n{}export type {name}Props = {props}\n", comment(&schema.doc, ""));
            text += &format!("\nexport type {name}Self = {{\n\tprops: {name}Props,\n{shared}}}\n");
        }
    }
    text
}

/// A type for each record, and one such as `KilledEvent` for the data of each event.
fn declared_types(declarations: &Declarations, user: &Mod, taken: &mut FxHashSet<String>) -> String {
    let mut text = String::new();
    for record in declarations.records.iter().filter(|it| it.origin.is_seen_by(user)) {
        if taken.insert(record.name.clone()) {
            text += &format!("\n{}export type {} = {}\n", comment(&record.doc, ""), record.name, fields(record, taken));
        }
    }
    for event in declarations.events.iter().filter(|it| it.origin.is_seen_by(user)) {
        let (name, mut data) = (format!("{}Event", pascal_case(&event.name)), Record::clone(&event.data));
        let cancelled =
            Field { optional: true, doc: "True stops the event.".into(), ..Field::new("cancelled", Type::Bool) };
        data.fields.extend(Some(cancelled).filter(|it| event.cancellable && event.data.field(&it.name).is_none()));
        if taken.insert(name.clone()) {
            let doc = comment(&format!("{} {}", event.doc, event.permissions()), "");
            text += &format!("\n{doc}export type {name} = {}\n", fields(&data, taken));
        }
    }
    text
}

/// Mods may add fields of their own. Screens lack some of the logic's types, so a field of such a type is `any`.
fn fields(record: &Record, known: &FxHashSet<String>) -> String {
    fn is_known(kind: &Type, known: &FxHashSet<String>) -> bool {
        match kind {
            Type::Named(name) => known.contains(&**name),
            Type::List(item) => is_known(item, known),
            _ => true,
        }
    }
    let line = |field: &Field| {
        let kind = if is_known(&field.kind, known) { spell_field(field) } else { "any".into() };
        format!("{}\t{}: {kind},\n", comment(&field.doc, "\t"), key(&field.name))
    };
    format!("{{\n{}\t[string]: any,\n}}", String::from_iter(record.fields.iter().map(line)))
}

fn comment(doc: &str, indent: &str) -> String {
    crate::printable(doc).lines().map(|line| format!("{indent}--- {line}\n")).collect()
}

/// The type of the properties whose names start with `prefix`.
fn table(properties: &[Property], prefix: &str, outer: &str) -> String {
    let (indent, mut groups) = (format!("{outer}\t"), Vec::new());
    let mut text = String::from("{\n");
    for property in properties {
        let Some(name) = property.name.strip_prefix(prefix) else { continue };
        match name.split_once('.') {
            Some((group, _)) if groups.contains(&group) => {}
            Some((group, _)) => {
                groups.push(group);
                text +=
                    &format!("{indent}{}: {},\n", key(group), table(properties, &format!("{prefix}{group}."), &indent));
            }
            None => {
                let optional = if property.default == Value::None { "?" } else { "" };
                text += &comment(&property.doc, &indent);
                text += &format!("{indent}{}: {}{optional},\n", key(name), lua_type(&property.kind, &indent));
            }
        }
    }
    format!("{text}{outer}}}")
}

fn lua_type(kind: &Kind, indent: &str) -> String {
    match kind {
        Kind::Bool => "boolean".into(),
        Kind::Number { .. } | Kind::Integer { .. } | Kind::Duration | Kind::Density => "number".into(),
        Kind::Text | Kind::Choice(_) | Kind::Asset(_) | Kind::Actor => "string".into(),
        Kind::Vector => "vector".into(),
        Kind::Color => "Color".into(),
        Kind::Flags(choices) => {
            let fields = Vec::from_iter(choices.iter().map(|it| format!("{}: boolean?", key(&it.name))));
            format!("{{ {} }}", fields.join(", "))
        }
        Kind::Material => "{ restitution: number, friction: number }".into(),
        Kind::List(item) => format!("{{ {} }}", lua_type(item, indent)),
        Kind::Records(fields) => format!("{{ {} }}", table(fields, "", indent)),
    }
}
