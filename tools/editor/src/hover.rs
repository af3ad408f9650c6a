//! What there is to say of a name, in Markdown.

use brushfire_check::{Realm, Symbol};
use brushfire_content::generate::{Markdown, code, default_of, describe_kind, property_notes, prose, spell_field};
use brushfire_content::{ActorDef, ComponentSchema, Source, sets};

use crate::analysis::Analysis;
use crate::cursor::Target;
use crate::navigation::asset;

/// Actors whose value of a property a script is shown.
const MOST_ACTORS: usize = 8;

pub fn hover(analysis: &Analysis, target: &Target) -> Option<String> {
    let name = &*target.name;
    let own = match &target.symbol {
        Symbol::Name { set, .. } => name_in_set(analysis, set, target),
        Symbol::Property { .. } => property(analysis, target),
        Symbol::Field(record) => {
            record.field(name).map(|it| format!("{}: {}\n\n{}", code(name), code(&spell_field(it)), prose(&it.doc)))
        }
        _ => None,
    };
    let parts = own.into_iter().chain(target.value_of.as_ref().and_then(|owner| property(analysis, owner)));
    parts.reduce(|first, second| format!("{first}\n\n---\n\n{second}"))
}

/// A line about a name, for a list of completions.
pub fn summary(analysis: &Analysis, set: &str, name: &str) -> Option<String> {
    let (declarations, user) = (analysis.declarations(), analysis.subject());
    let doc = match set {
        sets::EVENT => &declarations.events.seen_by(user, name)?.doc,
        sets::HOOK if let Some(hook) = Realm::logic().record("Hooks").field(name) => &hook.doc,
        sets::HOOK => &declarations.messages.seen_by(user, name)?.doc,
        sets::ACTION => {
            &analysis.project.library().mods.iter().flat_map(|it| &it.actions).find(|it| it.name == name)?.title
        }
        _ => &declarations.names.named(set).flat_map(|it| &it.members).find(|(member, _)| member == name)?.1,
    };
    Some(prose(doc)).filter(|doc| !doc.is_empty())
}

fn name_in_set(analysis: &Analysis, set: &str, target: &Target) -> Option<String> {
    let (name, declarations, user) = (&*target.name, analysis.declarations(), analysis.subject());
    let titled = |noun: &str, body: String| format!("{} ({noun})\n\n{body}", code(name));
    let event =
        || declarations.events.seen_by(user, name).map(|it| titled("event", it.markdown() + &fields_of(&it.data)));
    match set {
        sets::EVENT => event(),
        sets::HOOK if let Some(hook) = Realm::logic().record("Hooks").field(name) => {
            Some(titled("hook", format!("{}\n\n{}", code(&spell_field(hook)), prose(&hook.doc))))
        }
        sets::HOOK => {
            event().or_else(|| declarations.messages.seen_by(user, name).map(|it| titled("message", it.markdown())))
        }
        sets::COMPONENT => analysis
            .project
            .environment
            .component(name, user)
            .map(|it| component(analysis, it, target.actor.as_deref())),
        sets::DEFINITION | sets::SPAWNABLE | sets::EFFECT | sets::BEAM => {
            analysis.actor(name).map(|it| actor(analysis, it))
        }
        sets::SOUND | sets::IMAGE | sets::MODEL => asset(analysis, set, name).map(|it| titled(set, code(&it.origin()))),
        _ => summary(analysis, set, name).map(|doc| titled(&set.replace('_', " "), doc)),
    }
}

/// Those of a record that has a name, which the text of an event only mentions.
fn fields_of(record: &brushfire_content::Record) -> String {
    if record.name.is_empty() { String::new() } else { format!("\n{}", record.markdown()) }
}

/// As `base:actors/weapons/railgun.xml:7`.
fn place(analysis: &Analysis, source: &Source) -> String {
    let owner = analysis.project.library().owner_of(&source.file);
    let path = owner.and_then(|it| Some(format!("{}:{}", it.id, it.path_of(&source.file)?)));
    code(&format!("{}:{}", path.as_deref().unwrap_or(&source.file), source.line))
}

/// The merged value of a property, and where it comes from.
fn setting(analysis: &Analysis, actor: &ActorDef, schema: &ComponentSchema, index: usize) -> Option<(String, String)> {
    let setting = actor.component(&schema.qualified_name())?.values.get(index)?;
    let value = Some(schema.properties[index].kind.spell(&setting.value)).filter(|it| !it.is_empty());
    let source = setting.source.as_ref().map_or("the default".into(), |it| place(analysis, it));
    Some((value.map_or("unset".into(), |it| code(&it)), source))
}

fn property(analysis: &Analysis, target: &Target) -> Option<String> {
    let (schema, path, property) = target.property()?;
    let default = default_of(property).map(|it| format!(", {} by default", code(&it))).unwrap_or_default();
    let (title, kind) = (code(&format!("{}.{path}", schema.name)), prose(&describe_kind(&property.kind)));
    let mut text = format!("{title}: {kind}{default}\n\n{}.\n", property_notes(property));
    let (name, index) =
        (schema.qualified_name(), schema.index_of(&path).or_else(|| schema.index_of(path.split('.').next()?))?);
    let holders = analysis.definitions().actors().filter(|it| target.actor.is_none() && it.component(&name).is_some());
    for actor in target.actor.iter().chain(holders).take(MOST_ACTORS) {
        let line = setting(analysis, actor, schema, index)
            .map(|(value, source)| format!("\n- {value} in {}, from {source}", code(&actor.id)));
        text.extend(line);
    }
    Some(text)
}

fn component(analysis: &Analysis, schema: &ComponentSchema, actor: Option<&ActorDef>) -> String {
    let rows = schema.properties.iter().enumerate().filter_map(|(index, property)| {
        let (value, source) = setting(analysis, actor?, schema, index)?;
        Some(format!("| {} | {value} | {source} |\n", code(&property.name)))
    });
    let table = Some(String::from_iter(rows)).filter(|rows| !rows.is_empty());
    let table = table.map(|rows| format!("\n\n| Property | Value | From |\n|---|---|---|\n{rows}")).unwrap_or_default();
    format!("{}\n\n{}{table}", code(&schema.qualified_name()), prose(&schema.doc))
}

fn actor(analysis: &Analysis, actor: &ActorDef) -> String {
    let listed = |names: Vec<&str>| Vec::from_iter(names.into_iter().map(code)).join(", ");
    let components = listed(actor.components.iter().map(|it| &*it.schema.name).collect());
    let ancestors = actor
        .ancestors
        .first()
        .map(|_| format!("\n\nExtends {}.", listed(actor.ancestors.iter().map(|it| &**it).collect())));
    format!(
        "{} in {}{}\n\nHas {components}.",
        code(&actor.id),
        place(analysis, &actor.source),
        ancestors.unwrap_or_default()
    )
}
