//! The name under the cursor in an actor, a patch or a world.

use std::ops::Range;
use std::sync::Arc;

use brushfire_check::{ModelScope, Symbol};
use brushfire_content::{ActorDef, AssetKind, Kind, sets};

use super::tags::{Part, Place, Tag, place};
use super::target::Target;
use crate::analysis::Analysis;
use crate::document::Document;

/// The elements whose children are components.
const HOLDERS: [&str; 3] = ["Actor", "Patch", "Defaults"];

fn choice(names: &[&str]) -> Symbol {
    Symbol::Choice(names.iter().map(|name| name.to_string()).collect())
}

pub fn target(analysis: &Analysis, document: &Document, at: usize) -> Option<Target> {
    let text = &*document.text.text;
    let Place { open, part, span } = place(text, at)?;
    let new = |symbol, span: Range<usize>| Target::new(symbol, &text[span.clone()], span);
    let Some(holder) = open.iter().rposition(|tag| HOLDERS.contains(&tag.name)) else {
        let actor = actor_at(analysis, document, span.start)
            .filter(|_| part == Part::ElementName && &text[span.clone()] == "Actor");
        return actor.map(|actor| Target::new(Symbol::name_of(sets::DEFINITION), &actor.id, span));
    };
    let actor = actor_of(analysis, document, &open[holder]);
    let Some((component, groups)) = open[holder + 1..].split_first() else {
        let symbol = match (&part, open[holder].name) {
            (Part::ElementName, _) | (Part::Value(Some("with")), _) => Symbol::name_of(sets::COMPONENT),
            (Part::AttributeName, "Patch") => choice(&["actor", "with"]),
            (Part::AttributeName, _) if holder > 0 => choice(&["resource", "name", "type"]),
            (Part::AttributeName, _) => choice(&["extends", "type", "classname", "abstract", "predicted"]),
            (Part::Value(Some("extends" | "resource" | "actor")), _) => Symbol::name_of(sets::DEFINITION),
            (Part::Value(Some("classname")), _) => Symbol::name_of(sets::MAP_CLASS),
            (Part::Value(Some("abstract" | "predicted")), _) => choice(&["true", "false"]),
            (Part::Value(_), _) => return None,
        };
        return Some(Target { actor, ..new(symbol, item(text, span, at)) });
    };
    let schema = analysis.project.environment.component(component.name, analysis.subject())?;
    let property = |groups: &[Tag], name: &str, span| {
        let prefix = groups.iter().map(|group| format!("{}.", group.name)).collect();
        Target { actor: actor.clone(), ..Target::new(Symbol::Property { schema: schema.clone(), prefix }, name, span) }
    };
    let span = item(text, span, at);
    let owner = match part {
        Part::ElementName | Part::AttributeName => return Some(property(groups, &text[span.clone()], span)),
        Part::Value(Some(attribute)) => property(groups, attribute, span.clone()),
        Part::Value(None) => groups.split_last().map(|(last, groups)| property(groups, last.name, span.clone()))?,
    };
    let symbol = value_symbol(analysis, &owner)?;
    // A text with placeholders is no name itself.
    let is_name = !matches!(symbol, Symbol::Placeholder(_)) || text[..span.start].ends_with('{');
    Some(Target { actor, value_of: Some(owner.into()), ..new(if is_name { symbol } else { choice(&[]) }, span) })
}

/// The item of a list, or the placeholder, that holds the cursor.
fn item(text: &str, value: Range<usize>, at: usize) -> Range<usize> {
    let is_gap = |letter: char| letter.is_whitespace() || ",|{}>".contains(letter);
    let start = text[value.start..at]
        .rmatch_indices(is_gap)
        .next()
        .map_or(value.start, |(place, gap)| value.start + place + gap.len());
    start..text[at..value.end].find(is_gap).map_or(value.end, |length| at + length)
}

/// What the values of a property are.
fn value_symbol(analysis: &Analysis, owner: &Target) -> Option<Symbol> {
    let (schema, path, property) = owner.property()?;
    let kind = if let Kind::List(item) = &property.kind { item } else { &property.kind };
    let mut symbol = match (kind, analysis.project.meaning(schema, &path)) {
        (Kind::Choice(choices) | Kind::Flags(choices), _) => {
            Symbol::Choice(choices.iter().map(|it| it.name.clone()).collect())
        }
        (_, Some(symbol)) => symbol.clone(),
        (Kind::Bool, _) => choice(&["true", "false"]),
        (Kind::Actor, _) => Symbol::name_of(sets::DEFINITION),
        (Kind::Asset(AssetKind::Sound), _) => Symbol::name_of(sets::SOUND),
        (Kind::Asset(AssetKind::Texture), _) => Symbol::name_of(sets::IMAGE),
        (Kind::Asset(AssetKind::Model), _) => Symbol::name_of(sets::MODEL),
        _ => choice(&[]),
    };
    if let Symbol::Name { usage, .. } = &mut symbol
        && usage.models != ModelScope::Any
    {
        usage.models = owner.actor.as_ref().map_or(ModelScope::Any, |actor| ModelScope::Actor(actor.id.clone()));
    }
    Some(symbol)
}

fn actor_of(analysis: &Analysis, document: &Document, holder: &Tag) -> Option<Arc<ActorDef>> {
    let named = |attribute| analysis.actor(holder.get(attribute)?).cloned();
    let own = || actor_at(analysis, document, holder.start).filter(|_| holder.name == "Actor");
    named("actor").or_else(own).or_else(|| named("extends")).or_else(|| named("resource"))
}

/// The one that is defined nearest to this byte. Lines may have moved since the mod was examined.
fn actor_at(analysis: &Analysis, document: &Document, at: usize) -> Option<Arc<ActorDef>> {
    let (file, line) = (document.name(), document.text.position(at).line + 1);
    let own = analysis.definitions().all_actors().filter(|actor| actor.source.file == file);
    own.min_by_key(|actor| actor.source.line.abs_diff(line)).cloned()
}
