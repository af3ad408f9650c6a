//! Reference pages in Markdown.

use crate::lua::{Api, ApiEntry, ApiEntryKind};
use crate::{ComponentSchema, Naming, Property};

pub(super) const NOTICE: &str =
    "<!-- Written by `brushfire reference`. To change it, change the descriptions in the source. -->";

/// A page with every global and type of `api`.
pub fn api_page(title: &str, api: &Api) -> String {
    let mut page = format!("{NOTICE}\n# {title}\n\n{}\n", prose(&api.introduction));
    let is_function = |entry: &&ApiEntry| entry.kind == ApiEntryKind::Global && entry.members.is_empty();
    if api.entries.iter().any(|entry| is_function(&entry)) {
        page += &format!("\n## Globals\n\n{}", entry_table(api.entries.iter().filter(is_function)));
    }
    for kind in [ApiEntryKind::Global, ApiEntryKind::Type] {
        for entry in api.entries.iter().filter(|entry| entry.kind == kind && !is_function(entry)) {
            let body = match &entry.members[..] {
                [] => code(&entry.signature) + "\n",
                members => entry_table(members.iter()),
            };
            page += &format!("\n## {}\n\n{}\n\n{body}", entry.name, prose(&entry.doc));
        }
    }
    page
}

fn entry_table<'a>(entries: impl Iterator<Item = &'a ApiEntry>) -> String {
    let row =
        |entry: &ApiEntry| format!("| {} | {} | {} |\n", code(&entry.name), code(&entry.signature), prose(&entry.doc));
    format!("| Name | Type | Description |\n|---|---|---|\n{}", entries.map(row).collect::<String>())
}

/// A page with each of `components`, and the names of its hooks.
pub fn components_page(title: &str, introduction: &str, components: &[(&ComponentSchema, Vec<String>)]) -> String {
    let mut components: Vec<_> = components.iter().collect();
    components.sort_by_key(|(schema, _)| &schema.name);
    let links: Vec<String> =
        components.iter().map(|(schema, _)| format!("[{}](#{})", schema.name, schema.name.to_lowercase())).collect();
    let mut page = format!("{NOTICE}\n# {}\n\n{introduction}\n\n{}\n", prose(title), links.join(" · "));
    for (schema, hooks) in components {
        page += &format!("\n## {}\n\n{}\n", schema.name, prose(&schema.doc));
        if !schema.properties.is_empty() {
            page += "\n| Property | Type | Default | Description |\n|---|---|---|---|\n";
            page.extend(schema.paths().iter().map(|(name, property)| property_row(name, property)));
        }
        if !hooks.is_empty() {
            page += &format!("\nHooks: {}.\n", hooks.iter().map(|hook| code(hook)).collect::<Vec<_>>().join(", "));
        }
    }
    page
}

pub(super) fn naming_notes(Naming { names, defines, placeholders, with }: &Naming) -> Vec<String> {
    let mut notes = Vec::from_iter(names.iter().map(|set| format!("A name of {}", code(set))));
    notes.extend(defines.iter().map(|set| format!("It adds a name to {}", code(set))));
    notes.extend(with.first().map(|component| format!("Such as one with a {}", code(component))));
    let words = Vec::from_iter(placeholders.iter().map(|word| code(&format!("{{{word}}}"))));
    notes.extend(words.first().map(|_| format!("It may hold {}", words.join(", "))));
    notes
}

/// Its description, and what else there is to know of it.
pub fn property_notes(property: &Property) -> String {
    let mut notes = vec![prose(property.doc.trim_end_matches('.'))];
    notes.extend(naming_notes(&property.naming));
    notes.extend(property.starting.then(|| "An edit reaches new spawns only".into()));
    notes.extend(property.key.iter().map(|key| format!("Map key {}", code(key))));
    notes.join(". ")
}

fn property_row(name: &str, property: &Property) -> String {
    let default = super::default_of(property).map(|default| code(&default)).unwrap_or_default();
    let kind = prose(&super::describe_kind(&property.kind));
    format!("| {} | {kind} | {default} | {} |\n", code(name), property_notes(property))
}

/// The component and those of its properties that have no description.
pub fn undescribed(schema: &ComponentSchema) -> Vec<String> {
    let properties = schema.paths().into_iter().filter(|(_, property)| property.doc.is_empty());
    let own = schema.doc.is_empty().then(|| schema.name.clone());
    own.into_iter().chain(properties.map(|(name, _)| format!("{}.{name}", schema.name))).collect()
}

fn one_cell(text: &str) -> String {
    crate::printable(text).split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

pub fn code(text: &str) -> String {
    format!("`{}`", one_cell(text).replace('`', "'"))
}

/// Keeps a description's code spans, and stops the rest from being read as HTML or links.
pub fn prose(text: &str) -> String {
    let text = one_cell(text);
    let parts: Vec<&str> = text.split('`').collect();
    let part = |(index, part): (usize, &&str)| {
        let in_code = index % 2 == 1 && index + 1 < parts.len();
        if in_code { format!("`{part}`") } else { part.replace('<', "&lt;").replace('[', "\\[") }
    };
    parts.iter().enumerate().map(part).collect()
}
