//! Events, messages, records and sets of names, as Luau types and as Markdown.

use super::reference::{NOTICE, code, prose};
use crate::{Declaration, Declarations, EventSchema, Field, MessageSchema, NameSet, Record, Registry, Signature, Type};

/// Its type in Luau.
pub fn spell_field(field: &Field) -> String {
    let spelt = spell(&field.kind);
    match field.kind {
        Type::Any => spelt,
        Type::Choice(_) | Type::Function(_) if field.optional => format!("({spelt})?"),
        _ => spelt + if field.optional { "?" } else { "" },
    }
}

fn spell(kind: &Type) -> String {
    match kind {
        Type::Any => "any".into(),
        Type::Bool => "boolean".into(),
        Type::Number { .. } => "number".into(),
        Type::Text(_) => "string".into(),
        Type::Choice(names) => Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(" | "),
        Type::Vector => "vector".into(),
        Type::Actor => "Actor".into(),
        Type::List(item) => format!("{{ {} }}", spell(item)),
        Type::Record(record) if record.name.is_empty() => format!("{{ {} }}", entries(&record.fields).join(", ")),
        Type::Record(record) => record.name.clone(),
        Type::Function(signature) => spell_signature(signature),
        Type::Named(name) => name.to_string(),
    }
}

fn entries(fields: &[Field]) -> Vec<String> {
    fields.iter().map(|field| format!("{}: {}", key(&field.name), spell_field(field))).collect()
}

fn spell_signature(signature: &Signature) -> String {
    let mut parameters = entries(&signature.parameters);
    parameters.extend(signature.is_variadic.then(|| "...any".into()));
    format!("({}) -> {}", parameters.join(", "), signature.returns.as_ref().map_or("()".into(), spell_field))
}

/// What the reference and an editor's hover say of a declaration, below its name.
pub trait Markdown {
    fn markdown(&self) -> String;
}

fn field_table(heading: &str, fields: &[Field]) -> String {
    let row = |field: &Field| {
        let naming = if let Type::Text(naming) = &field.kind { super::reference::naming_notes(naming) } else { vec![] };
        let notes = [vec![prose(field.doc.trim_end_matches('.'))], naming].concat().join(". ");
        format!("| {} | {} | {notes} |\n", code(&field.name), code(&spell_field(field)))
    };
    match fields {
        [] => String::new(),
        _ => format!(
            "\n| {heading} | Type | Description |\n|---|---|---|\n{}",
            String::from_iter(fields.iter().map(row))
        ),
    }
}

fn listed(names: &[String], conjunction: &str) -> String {
    let names = Vec::from_iter(names.iter().map(|name| code(name)));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}

impl Markdown for Record {
    fn markdown(&self) -> String {
        format!("{}\n{}", prose(&self.doc), field_table("Field", &self.fields))
    }
}

impl EventSchema {
    /// What a subscriber can do about it, as a sentence.
    pub fn permissions(&self) -> String {
        let is_whole = self.mutable.len() == self.data.fields.len() && self.mutable.len() > 1;
        let changes = if is_whole { "any field".into() } else { listed(&self.mutable, "and") };
        match (self.mutable.is_empty(), self.cancellable) {
            (true, false) => "A subscriber can neither change nor cancel it.".into(),
            (true, true) => "A subscriber may cancel it.".into(),
            (false, false) => format!("A subscriber may change {changes}."),
            (false, true) => format!("A subscriber may cancel it, or change {changes}."),
        }
    }
}

impl Markdown for EventSchema {
    fn markdown(&self) -> String {
        let data = match &*self.data.name {
            "" => field_table("Field", &self.data.fields),
            name => format!("\nIts data is a {}.\n", code(name)),
        };
        format!("{} {}\n{data}", prose(&self.doc), self.permissions())
    }
}

impl Markdown for MessageSchema {
    fn markdown(&self) -> String {
        let Signature { parameters, returns, .. } = &*self.signature;
        let to = self.to.first().map(|component| format!(" It goes to actors with a {}.", code(component)));
        let returns = returns.as_ref().map(|it| format!("\nReturns {}: {}\n", code(&spell_field(it)), prose(&it.doc)));
        let (to, returns) = (to.unwrap_or_default(), returns.unwrap_or_default());
        format!("{}{to}\n{}{returns}", prose(&self.doc), field_table("Argument", parameters))
    }
}

impl Markdown for NameSet {
    fn markdown(&self) -> String {
        let also = self.also.as_ref().map(|set| format!(" Any name of {} serves too.", code(set))).unwrap_or_default();
        let names = if self.members.iter().any(|(_, doc)| !doc.is_empty()) {
            let rows = self.members.iter().map(|(name, doc)| format!("| {} | {} |\n", code(name), prose(doc)));
            format!("\n| Name | Description |\n|---|---|\n{}", String::from_iter(rows))
        } else if self.members.is_empty() {
            String::new()
        } else {
            format!("\n{}.\n", listed(&Vec::from_iter(self.members.iter().map(|(name, _)| name.clone())), "and"))
        };
        format!("{}{also} Its type is {}.\n{names}", prose(&self.doc), code(&self.type_name()))
    }
}

/// A page with what `owners` declare, where `None` is the engine. There is none if they declare nothing.
pub fn declarations_page(title: &str, declarations: &Declarations, owners: &[Option<&str>]) -> Option<String> {
    fn section<T: Declaration + Markdown>(title: &str, all: &Registry<T>, owners: &[Option<&str>]) -> String {
        let mut own = Vec::from_iter(all.iter().filter(|it| owners.contains(&it.origin().owner.as_deref())));
        own.sort_by_key(|it| it.name());
        let entries = own.iter().map(|it| format!("\n### {}\n\n{}", it.name(), it.markdown()));
        own.first().map(|_| format!("\n## {title}\n{}", String::from_iter(entries))).unwrap_or_default()
    }
    let Declarations { records, events, messages, names } = declarations;
    let sections = [
        section("Events", events, owners),
        section("Messages", messages, owners),
        section("Records", records, owners),
        section("Sets of names", names, owners),
    ];
    Some(sections.concat()).filter(|body| !body.is_empty()).map(|body| format!("{NOTICE}\n# {}\n{body}", prose(title)))
}

/// The declarations and fields that have no description.
pub fn undescribed_declarations(Declarations { records, events, messages, names }: &Declarations) -> Vec<String> {
    let records = records.iter().map(|it| (&it.name, &it.doc, &it.fields[..]));
    let events = events.iter().map(|it| (&it.name, &it.doc, &it.data.fields[..]));
    let messages = messages.iter().map(|it| (&it.name, &it.doc, &it.signature.parameters[..]));
    let mut found = Vec::new();
    for (name, doc, fields) in
        records.chain(events).chain(messages).chain(names.iter().map(|it| (&it.name, &it.doc, &[][..])))
    {
        found.extend(doc.is_empty().then(|| name.clone()));
        found.extend(fields.iter().filter(|it| it.doc.is_empty()).map(|it| format!("{name}.{}", it.name)));
    }
    found
}

/// A field or a property may be named like a keyword.
pub(super) fn key(name: &str) -> String {
    if crate::lua::is_keyword(name) { format!("[\"{name}\"]") } else { name.to_owned() }
}
