//! Where a name is declared, and where it is used.

use std::mem::discriminant;
use std::sync::Arc;

use brushfire_check::{Reference, Role, Symbol};
use brushfire_content::xml::{Document, Element};
use brushfire_content::{ActorDef, Asset, AssetKind, Declarer, Kind, Source, sets};

use crate::analysis::Analysis;
use crate::cursor::Target;

pub enum Place {
    /// At the word, which is at the source or soon after it.
    Word(Source, String),
    /// What the engine declares under this name.
    Engine(String),
}

pub fn is_definition(set: &str) -> bool {
    matches!(set, sets::DEFINITION | sets::SPAWNABLE | sets::EFFECT | sets::BEAM)
}

pub fn asset(analysis: &Analysis, set: &str, name: &str) -> Option<Asset> {
    let kind = match set {
        sets::SOUND => AssetKind::Sound,
        sets::IMAGE => AssetKind::Texture,
        _ => AssetKind::Model,
    };
    analysis.project.library().files.find(kind, name)
}

pub fn definition(analysis: &Analysis, target: &Target, path: &str) -> Vec<Place> {
    let (name, declarations, user, project) =
        (&*target.name, analysis.declarations(), analysis.subject(), &analysis.project);
    let at = |source: &Source, word: &str| Place::Word(source.clone(), word.into());
    let top_of = |file: Arc<str>| at(&Source { file, line: 1, column: 1 }, "");
    let declared =
        |origin: &Declarer| origin.source.as_ref().map_or(Place::Engine(name.into()), |source| at(source, name));
    let event = || declarations.events.seen_by(user, name).map(|it| declared(&it.origin));
    let found = match &target.symbol {
        Symbol::Name { set, .. } => match &**set {
            sets::COMPONENT => {
                project.environment.component(name, user).and_then(|it| Some(at(it.source.as_ref()?, &it.name)))
            }
            set if is_definition(set) => analysis.actor(name).map(|actor| at(&actor.source, "")),
            sets::EVENT => event(),
            sets::HOOK => event().or_else(|| declarations.messages.seen_by(user, name).map(|it| declared(&it.origin))),
            sets::ACTION => project
                .library()
                .mods
                .iter()
                .flat_map(|it| &it.actions)
                .find(|it| it.name == name)
                .map(|it| at(&it.source, name)),
            sets::SOUND | sets::IMAGE | sets::MODEL => asset(analysis, set, name).map(|it| top_of(it.origin().into())),
            sets::MODULE => {
                let found = project.library().find_module(analysis.owner, Some(path), name).ok();
                found.map(|(owner, index)| top_of(project.library().mods[owner].scripts[index].file.clone()))
            }
            set => declarations
                .names
                .named(set)
                .find(|it| it.members.iter().any(|(member, _)| member == name))
                .map(|it| declared(&it.origin)),
        },
        Symbol::Property { .. } => {
            target.property().and_then(|(schema, path, _)| Some(at(schema.source.as_ref()?, path.rsplit('.').next()?)))
        }
        Symbol::Field(record) => {
            let first = declarations
                .records
                .iter()
                .find(|it| record.root.as_ref() == Some(&it.name) && it.field(name).is_some());
            record
                .field(name)
                .and_then(|_| first.unwrap_or(record).origin.source.as_ref())
                .map(|source| at(source, name))
        }
        Symbol::Export(file) => {
            project.exports(file).into_iter().find(|(known, _)| *known == name).map(|(_, source)| at(&source, name))
        }
        Symbol::State(_) | Symbol::Choice(_) | Symbol::Placeholder(_) => None,
    };
    let defining =
        || mentions(analysis, target).filter(|it| it.role == Role::Defines).map(|it| at(&it.at, name)).collect();
    found.map_or_else(defining, |place| vec![place])
}

/// The references with the target's name and meaning.
fn mentions<'a>(analysis: &'a Analysis, target: &'a Target) -> impl Iterator<Item = &'a Reference> {
    let is_alike = |symbol: &Symbol| match (symbol, &target.symbol) {
        (Symbol::Name { set, .. }, Symbol::Name { set: other, .. }) => set == other,
        (Symbol::State(class), Symbol::State(other)) => class == other,
        (Symbol::Export(file), Symbol::Export(other)) => file == other,
        (Symbol::Field(record), Symbol::Field(other)) => record.noun() == other.noun(),
        (Symbol::Property { schema, prefix }, Symbol::Property { schema: other, prefix: group }) => {
            schema.qualified_name() == other.qualified_name() && prefix.eq_ignore_ascii_case(group)
        }
        (symbol, other) => discriminant(symbol) == discriminant(other),
    };
    analysis.project.references().filter(move |it| it.name == target.name && is_alike(&it.symbol))
}

/// Each element of each mod, installed ones too, with its file and the id of that mod.
fn elements(analysis: &Analysis) -> impl Iterator<Item = (&str, &Document, &Element)> {
    let documents = analysis.everything.mods.iter().flat_map(|each| each.documents().map(move |it| (&*each.id, it)));
    documents.flat_map(|(owner, document)| document.root.descendants().into_iter().map(move |it| (owner, document, it)))
}

pub fn references(analysis: &Analysis, target: &Target) -> Vec<Place> {
    let name = &*target.name;
    let mut places = Vec::from_iter(mentions(analysis, target).map(|it| Place::Word(it.at.clone(), name.into())));
    match target.symbol.set() {
        Some(set) if is_definition(set) => {
            return analysis.actor(name).map_or(places, |actor| uses_of_actor(analysis, actor));
        }
        Some(sets::COMPONENT) => {
            let is_it = |element: &Element| {
                element.name.rsplit(['.', ':']).next() == name.rsplit(['.', ':']).next()
                    || element.get("with") == Some(name)
            };
            let uses = elements(analysis).filter(|(.., element)| is_it(element));
            places.extend(uses.map(|(_, document, element)| Place::Word(document.source(element.at), name.into())));
        }
        // A hook that is named after an event is there to hear it.
        Some(sets::HOOK) => {
            let event = Target::new(Symbol::name_of(sets::EVENT), name, 0..0);
            places.extend(mentions(analysis, &event).map(|it| Place::Word(it.at.clone(), name.into())));
        }
        _ => {}
    }
    if let Some((schema, path, _)) = target.property() {
        let (component, index) = (schema.qualified_name(), schema.index_of(&path));
        let settings = analysis
            .definitions()
            .all_actors()
            .filter_map(|it| it.component(&component)?.values.get(index?)?.source.clone());
        places.extend(settings.map(|source| Place::Word(source, String::new())));
    }
    places
}

/// Who patches, extends, places or names an actor.
fn uses_of_actor(analysis: &Analysis, actor: &ActorDef) -> Vec<Place> {
    let (definitions, library, mut places) = (analysis.definitions(), analysis.project.library(), Vec::new());
    let means =
        |name: &str, user: Option<&str>| definitions.find_actor(name, user).is_ok_and(|found| found.id == actor.id);
    let stem = actor.id.rsplit([':', '/']).next().unwrap_or_default();
    for (owner, document, element) in elements(analysis) {
        for attribute in &element.attributes {
            let is_use = match (&*element.name, &*attribute.name) {
                ("Patch", "with") => actor.component(attribute.value.trim()).is_some(),
                ("Patch", "actor") | ("Actor", "extends" | "resource") => {
                    attribute.value.to_lowercase().contains(stem) && means(&attribute.value, Some(owner))
                }
                _ => false,
            };
            places.extend(is_use.then(|| Place::Word(document.source(attribute.at), attribute.value.to_string())));
        }
    }
    for component in definitions.all_actors().flat_map(|it| &it.components) {
        let settings =
            component.schema.properties.iter().zip(&component.values).filter(|(it, _)| it.kind == Kind::Actor);
        let sources =
            settings.filter(|(_, it)| it.value.as_text() == Some(&actor.id)).filter_map(|(_, it)| it.source.clone());
        places.extend(sources.map(|source| Place::Word(source, stem.into())));
    }
    for Reference { symbol, name, at, .. } in analysis.project.references().filter(|it| it.name.ends_with(stem)) {
        let user = || library.owner_of(&at.file).map(|it| &*it.id);
        places.extend(
            (symbol.set().is_some_and(is_definition) && means(name, user()))
                .then(|| Place::Word(at.clone(), stem.into())),
        );
    }
    places
}
