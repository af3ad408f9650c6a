//! What could be written at the cursor.

use brushfire_check::{Role, Symbol};
use brushfire_content::generate::{describe_kind, property_notes, prose, schemas_in_reach, spell_field};
use brushfire_content::{ComponentSchema, sets};
use serde_json::{Value, json};

use crate::analysis::Analysis;
use crate::cursor::Target;
use crate::document::Document;
use crate::hover::summary;

/// Of more, only those that have what was typed in them are sent, and the editor asks again.
const MOST_ITEMS: usize = 500;

/// The protocol's numbers for the icons.
#[derive(Clone, Copy)]
enum Icon {
    Function = 3,
    Field = 5,
    Class = 7,
    Property = 10,
    Value = 12,
    File = 17,
    Event = 23,
}

struct Item {
    name: String,
    icon: Icon,
    detail: String,
    /// In Markdown.
    doc: String,
}

fn plain(name: &str, icon: Icon) -> Item {
    Item { name: name.into(), icon, detail: String::new(), doc: String::new() }
}

pub fn complete(analysis: &Analysis, document: &Document, target: &Target, at: usize) -> Value {
    let mut items = items(analysis, target);
    let is_incomplete = items.len() > MOST_ITEMS;
    if is_incomplete {
        let typed = document.text.text[target.span.start..at].to_lowercase();
        items.retain(|item| item.name.to_lowercase().contains(&typed));
        items.truncate(MOST_ITEMS);
    }
    let range = document.text.span(target.span.clone());
    let describe = |Item { name, icon, detail, mut doc }| {
        if let (true, Some(set)) = (doc.is_empty(), target.symbol.set()) {
            doc = summary(analysis, set, &name).unwrap_or_default();
        }
        let mut item = json!({ "label": name, "kind": icon as u8, "detail": detail, "textEdit": { "range": range, "newText": name } });
        if !doc.is_empty() {
            item["documentation"] = json!({ "kind": "markdown", "value": doc });
        }
        item
    };
    json!({ "isIncomplete": is_incomplete, "items": Vec::from_iter(items.into_iter().map(describe)) })
}

fn items(analysis: &Analysis, target: &Target) -> Vec<Item> {
    let (project, subject) = (&analysis.project, analysis.subject());
    match &target.symbol {
        Symbol::Name { set, .. } if set == sets::COMPONENT => {
            let schemas = schemas_in_reach(analysis.definitions(), &subject.id);
            schemas.map(|it| Item { doc: prose(&it.doc), ..plain(&it.name, Icon::Class) }).collect()
        }
        Symbol::Name { set, usage } => {
            let icon = match &**set {
                sets::EVENT => Icon::Event,
                sets::HOOK => Icon::Function,
                sets::SOUND | sets::IMAGE | sets::MODEL | sets::MODULE => Icon::File,
                _ => Icon::Value,
            };
            project.candidates(set, usage, subject).iter().map(|name| plain(name, icon)).collect()
        }
        Symbol::Choice(names) => {
            names.iter().filter(|it| !it.is_empty()).map(|name| plain(name, Icon::Value)).collect()
        }
        Symbol::Placeholder(names) => names.iter().map(|name| plain(name, Icon::Value)).collect(),
        Symbol::Field(record) => {
            let fields = record.fields.iter();
            fields
                .map(|it| Item { detail: spell_field(it), doc: prose(&it.doc), ..plain(&it.name, Icon::Field) })
                .collect()
        }
        Symbol::Property { schema, prefix } => properties(schema, prefix),
        Symbol::State(class) => {
            let is_key = |symbol: &Symbol| matches!(symbol, Symbol::State(other) if other == class);
            let keys = project.references().filter(|it| it.role == Role::Defines && is_key(&it.symbol));
            std::collections::BTreeSet::from_iter(keys.map(|it| &*it.name))
                .into_iter()
                .map(|key| plain(key, Icon::Field))
                .collect()
        }
        Symbol::Export(file) => {
            project.exports(file).into_iter().map(|(name, _)| plain(name, Icon::Function)).collect()
        }
    }
}

/// The properties and groups directly inside `prefix`.
fn properties(schema: &ComponentSchema, prefix: &str) -> Vec<Item> {
    let mut items = Vec::<Item>::new();
    for (path, property) in schema.paths() {
        let Some((_, rest)) =
            path.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        else {
            continue;
        };
        match rest.split_once('.') {
            Some((group, _)) if items.iter().any(|it| it.name == group) => {}
            Some((group, _)) => items.push(Item { detail: "group".into(), ..plain(group, Icon::Class) }),
            None => items.push(Item {
                detail: describe_kind(&property.kind),
                doc: property_notes(property),
                ..plain(rest, Icon::Property)
            }),
        }
    }
    items
}
