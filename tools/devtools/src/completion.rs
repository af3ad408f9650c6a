//! What could come next on a line of the console.

use std::path::Path;
use std::sync::LazyLock;

use brushfire_content::lua::{Api, ApiEntry};
use brushfire_session::StoredKind;
use brushfire_sim::commands::{Takes, spellings, split_word};
use brushfire_sim::{API_DEFINITIONS, Members, Sim};

use crate::instruction::{CULLINGS, commands};
use crate::{Overlay, Selection};

static API: LazyLock<Api> = LazyLock::new(|| Api::parse(API_DEFINITIONS));

/// What completion draws on.
#[derive(Clone, Copy)]
pub struct CompletionContext<'a> {
    pub sim: &'a Sim,
    pub saves: &'a Path,
    pub inspected: Option<&'a Selection>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Completions {
    /// The part of the line that stays.
    pub stem: String,
    /// Each ending, in order, with a description if it has one.
    pub endings: Vec<(String, String)>,
}

impl Completions {
    pub fn of(line: &str, context: CompletionContext) -> Self {
        let (word, rest) = split_word(line);
        let is_argument =
            line.trim_start().len() > word.len() && commands(context.sim.catalog()).any(|it| it.0 == word);
        let is_id = |c: char| c.is_ascii_alphanumeric() || "_/:.-".contains(c);
        let (begun, mut endings) = if is_argument {
            (rest, plain(arguments(word, rest, context)))
        } else if line.matches(['"', '\'']).count() % 2 == 1 {
            let begun = &line[line.trim_end_matches(is_id).len()..];
            let catalog = context.sim.catalog();
            let components = catalog.schemas.iter().map(|it| (it.name.clone(), it.doc.clone()));
            (begun, components.chain(plain(catalog.definitions.actors().map(|it| it.id.to_string()))).collect())
        } else {
            lua_names(line, context.sim)
        };
        let Some(stem) = line.strip_suffix(begun).filter(|_| !line.trim().is_empty()) else { return Self::default() };
        endings.retain(|(name, _)| name.get(..begun.len()).is_some_and(|it| it.eq_ignore_ascii_case(begun)));
        endings.sort_by(|a, b| a.0.cmp(&b.0));
        endings.dedup_by(|a, b| a.0 == b.0);
        Self { stem: stem.into(), endings }
    }

    /// The line, carried on for as long as all the endings agree.
    pub fn agreed(&self) -> Option<String> {
        let (first, last) = (&self.endings.first()?.0, &self.endings.last()?.0);
        let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a);
        Some(self.stem.chars().chain(shared).collect())
    }
}

fn plain(names: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name, String::new())).collect()
}

fn arguments(command: &str, begun: &str, context: CompletionContext) -> Vec<String> {
    let CompletionContext { sim, saves, inspected } = context;
    let catalog = sim.catalog();
    // Each actor once, in the longest spelling that fits, but without its mod if that will do.
    let actors = catalog.definitions.actors().filter(|it| !it.is_abstract || command == "inspect");
    let actors = actors.filter_map(|it| spellings(&it.id).skip(1).chain([&*it.id]).find(|it| it.starts_with(begun)));
    match command {
        "spawn" => actors.map(String::from).collect(),
        "inspect" => actors.chain(["me", "held"]).map(String::from).collect(),
        "why" => {
            let actor = inspected.and_then(|it| it.actor).or(sim.world().players().first().copied());
            actor.iter().flat_map(|actor| crate::why::subjects(sim, *actor)).map(|it| it.to_string()).collect()
        }
        "map" => catalog.maps(),
        "show" => Overlay::ALL.map(|(name, _)| name.into()).into(),
        "culling" => CULLINGS.map(|(name, _)| name.into()).into(),
        "save" | "load" => StoredKind::Save.list(saves),
        "record" | "replay" => StoredKind::Replay.list(saves),
        "set" => {
            let definition = inspected.and_then(|selection| catalog.definitions.actor(&selection.definition));
            let schemas = definition.into_iter().flat_map(|it| &it.components).map(|it| &it.schema);
            let properties = schemas.flat_map(|it| it.properties.iter().map(move |property| (it, property)));
            properties.map(|(schema, property)| format!("{}.{}", schema.name, property.name)).collect()
        }
        _ => match catalog.command(command).map(|index| &catalog.commands[index].takes) {
            Some(Takes::Actors) => actors.map(String::from).collect(),
            Some(Takes::OneOf(words)) => words.clone(),
            _ => Vec::new(),
        },
    }
}

/// The name that the line ends in, and all that could stand in its place.
fn lua_names<'a>(line: &'a str, sim: &Sim) -> (&'a str, Vec<(String, String)>) {
    let chain = &line[line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c)).len()..];
    let mut path: Vec<_> = chain.split(['.', ':']).collect();
    let begun = path.pop().unwrap_or_default();
    let find = |name: &str| API.entries.iter().find(|entry| entry.name == name);
    let describe = |entry: &ApiEntry| format!("{}  {}", entry.signature, entry.doc).trim().to_owned();
    // `me` is set only while a line runs.
    let members = if path == ["me"] { Members::OfActor } else { sim.members(&path) };
    let mut names: Vec<_> = match members {
        _ if chain.is_empty() => Vec::new(),
        Members::OfActor => {
            let wants_method = chain[..chain.len() - begun.len()].ends_with(':');
            let members = find("Actor").into_iter().flat_map(|actor| &actor.members);
            let members = members.filter(|it| it.signature.starts_with('(') == wants_method);
            members.map(|it| (it.name.clone(), describe(it))).collect()
        }
        Members::Keys(keys) => {
            let entry = |name: &str| path.first().map_or_else(|| find(name), |table| find(table)?.member(name));
            keys.into_iter().map(|name| (name.clone(), entry(&name).map(describe).unwrap_or_default())).collect()
        }
    };
    if path.is_empty() && !begun.is_empty() {
        names.insert(0, ("me".into(), "Your player".into()));
        let commands = commands(sim.catalog()).filter(|_| line.trim_start() == begun);
        names.extend(commands.map(|(name, arguments, purpose)| {
            (format!("{name}{}", if arguments.is_empty() { "" } else { " " }), format!("{arguments}  {purpose}"))
        }));
    }
    (begun, names)
}
