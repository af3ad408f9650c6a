//! Mistakes in what a mod declares as a whole: behaviours that no actor has, sets that do not exist, and `<Game>`.

use brushfire_content::{Kind, Naming, Property, Setting, Source, Type, sets, suggestion};
use brushfire_sim::TICK_SECONDS;
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::spelling::slip_of;

pub(super) fn check(judge: &mut Judge) {
    unused_behaviours(judge);
    unknown_sets(judge);
    game(judge);
}

fn unused_behaviours(judge: &mut Judge) {
    let (project, subject) = (judge.project, judge.subject);
    // The elements, rather than the actors: one that extends an absent mod's actor is not in play.
    let documents = project.library().mods.iter().flat_map(|each| each.documents());
    let elements = documents.flat_map(|document| document.root.descendants()).map(|element| &*element.name);
    let named = project.references().filter(|it| it.symbol.set() == Some(sets::COMPONENT)).map(|it| &*it.name);
    let used = FxHashSet::from_iter(elements.chain(named).filter_map(|name| name.rsplit(['.', ':']).next()));
    for schema in project.environment.definitions.schemas().iter().filter(|it| it.owner.as_ref() == Some(&subject.id)) {
        let (name, Some(source)) = (&*schema.name, &schema.source) else { continue };
        let is_mentioned = judge.any_has(|it| &it.words, name) || judge.any_has(|it| &it.keys, name);
        let is_implied = project.environment.implied.contains(&schema.qualified_name());
        if !used.contains(name) && !is_implied && !is_mentioned && !judge.is_full(source) {
            judge.warn(
                source,
                "",
                format!("no actor has the behaviour `{name}`, so it never runs; add `<{name}/>` to one's XML"),
            );
        }
    }
}

fn unknown_sets(judge: &mut Judge) {
    let (environment, subject) = (&judge.project.environment, judge.subject);
    let declarations = &environment.declarations;
    let mut namings = Vec::<(&Naming, &Option<Source>)>::new();
    for schema in environment.definitions.schemas() {
        namings.extend(schema.paths().into_iter().map(|(_, it)| (&it.naming, &schema.source)));
    }
    let records = declarations
        .records
        .iter()
        .chain(declarations.events.iter().map(|it| &it.data))
        .map(|it| (&it.fields, &it.origin));
    for (fields, origin) in records.chain(declarations.messages.iter().map(|it| (&it.signature.parameters, &it.origin)))
    {
        namings.extend(
            fields.iter().filter_map(|it| {
                if let Type::Text(naming) = &it.kind { Some((&**naming, &origin.source)) } else { None }
            }),
        );
    }
    let sets = namings
        .into_iter()
        .flat_map(|(naming, source)| naming.names.iter().chain(&naming.defines).map(move |set| (set, source)));
    for (set, source) in
        sets.chain(declarations.names.iter().filter_map(|it| Some((it.also.as_ref()?, &it.origin.source))))
    {
        if let Some(source) =
            source.as_ref().filter(|it| declarations.names.seen_by(subject, set).is_none() && subject.owns(&it.file))
        {
            let hint = suggestion(set, declarations.names.iter().map(|it| &*it.name));
            judge.warn(source, set, format!("no `declare.names` declares the set `{set}`{hint}"));
        }
    }
}

fn game(judge: &mut Judge) {
    let (library, mut problems) = (judge.project.library(), Vec::new());
    let game = &library.game;
    let voices = game.voices.as_ref().filter(|folder| library.files.list(&format!("{folder}/"), "").is_empty());
    problems.extend(voices.map(|folder| ("voices", format!("there are no voices in `{folder}`"))));
    let classes = Vec::from_iter(judge.project.defined_names(sets::MAP_CLASS));
    for class in game.viewpoints.iter().map(|it| it.to_lowercase()).filter(|it| !classes.contains(&&**it)) {
        let meant = slip_of(&class, classes.iter().copied());
        problems.extend(
            meant.map(|meant| ("viewpoints", format!("there is no map class `{class}`; did you mean `{meant}`?"))),
        );
    }
    let warnings = problems.into_iter().filter_map(|(attribute, problem)| library.game_warning(attribute, problem));
    warnings.filter(|it| judge.subject.owns(&it.file)).collect::<Vec<_>>().into_iter().for_each(|it| judge.add(it));
}

/// A duration shorter than a tick is nearly always seconds that lack their `s`.
pub(super) fn sub_tick_durations(judge: &mut Judge) {
    let components = judge.project.environment.definitions.actors().flat_map(|actor| &actor.components);
    for (Property { kind, name, .. }, Setting { value, source }) in
        components.flat_map(|it| it.schema.properties.iter().zip(&it.values))
    {
        if let Some(seconds) = value.as_number().filter(|it| *kind == Kind::Duration && *it > 0.0 && *it < TICK_SECONDS)
            && let Some(source) = source.as_ref().filter(|it| judge.subject.owns(&it.file) && !judge.is_full(it))
        {
            let written = (seconds * 1e3) as f32;
            judge.warn(source, "", format!("`{name}` is {written} ms, less than a tick; did you mean `{written}s`?"));
        }
    }
}
