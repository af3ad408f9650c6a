//! One Luau definitions file with the engine's API and a type for each behaviour.

use crate::lua::Api;
use crate::{Definitions, Kind, Property, Value};

/// For each behaviour `Name` that the mod `referrer` can use, this adds `NameProps`, and `NameSelf` for its hooks.
pub fn stubs(api: &Api, definitions: &Definitions, referrer: &str) -> String {
    let mut text = String::from("-- `brushfire check` writes this file again when the mod's behaviours change.\n");
    api.entries.iter().for_each(|entry| text += &format!("\n{}", entry.text));
    let this = api.type_named("Self").into_iter().flat_map(|this| &this.members);
    let shared: String = this.filter(|member| member.name != "props").map(|member| &*member.text).collect();
    for schema in super::schemas_in_reach(definitions, referrer).filter(|schema| schema.owner.is_some()) {
        let name = &schema.name;
        let is_meant = definitions.find_schema(name, Some(referrer)).is_ok_and(|found| found.owner == schema.owner);
        if is_meant && ["Props", "Self"].iter().all(|suffix| api.type_named(&format!("{name}{suffix}")).is_none()) {
            let props = table(&schema.properties, "", "");
            text += &format!("\n{}export type {name}Props = {props}\n", comment(&schema.doc, ""));
            text += &format!("\nexport type {name}Self = {{\n\tprops: {name}Props,\n{shared}}}\n");
        }
    }
    text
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

/// A property may be named like a keyword.
fn key(name: &str) -> String {
    if crate::lua::is_keyword(name) { format!("[\"{name}\"]") } else { name.to_owned() }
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
