//! Each string that must match something else, against that.

use std::sync::Arc;

use brushfire_content::{
    AssetKind, AssetUse, DiagnosticCause, NameIndex, NameSet, Severity, did_you_mean, quoted, same_name, sets,
    suggestion,
};
use rustc_hash::FxHashMap;

use super::judge::Judge;
use super::spelling::slip_of;
use crate::facts::{ModelScope, Reference, Role, Symbol, Usage};
use crate::realms::Realm;

/// Their names may well be alike, and one that nothing uses is reported by another rule or not at all.
const UNSPELT: [&str; 4] = [sets::HOOK, sets::SCREEN, sets::WIDGET, sets::ACTOR_TYPE];
/// A test can ask for a name of these that does not exist, and get no error.
const QUIET_IN_TESTS: [&str; 3] = [sets::EVENT, sets::FIGURE, sets::TALLY];

/// What the mods do with one set.
struct Set<'a> {
    /// Declared, or defined by any mod.
    known: NameIndex<&'a str>,
    /// Declared, used, or defined in more than one place.
    established: NameIndex<&'a str>,
}

struct Names<'a, 'j> {
    judge: &'j mut Judge<'a>,
    sets: FxHashMap<&'a str, Set<'a>>,
    /// For the sets that take long to list.
    listed: FxHashMap<(&'a str, String), Option<Vec<String>>>,
    assets: Vec<AssetUse>,
}

/// Returns the assets that are named, to be looked for with those of the XML.
pub(super) fn check(judge: &mut Judge) -> Vec<AssetUse> {
    let mut names = Names { judge, sets: FxHashMap::default(), listed: FxHashMap::default(), assets: Vec::new() };
    for reference in names.judge.references() {
        let Reference { symbol, name, at, role } = reference;
        let is_in_test = names.judge.is_in_test(at);
        let problem = match symbol {
            _ if names.judge.is_full(at) => None,
            Symbol::Name { set, .. } if is_in_test && (*role == Role::Defines || !QUIET_IN_TESTS.contains(&&**set)) => {
                None
            }
            Symbol::Name { set, .. } if *role == Role::Defines => names.misspelt_definition(set, name),
            Symbol::Name { set, usage } => names.problem(set, usage, reference),
            Symbol::Choice(choices) if !is_in_test && !choices.contains(name) => Some(format!(
                "{} is not one of the choices{}",
                quoted(name),
                suggestion(name, choices.iter().map(|it| &**it))
            )),
            Symbol::Placeholder(known) if !known.contains(name) => Some(format!(
                "nothing fills in the placeholder `{name}`{}",
                suggestion(name, known.iter().map(|it| &**it))
            )),
            _ => None,
        };
        problem.into_iter().for_each(|problem| names.report(reference, problem));
    }
    names.assets
}

impl<'a> Names<'a, '_> {
    fn report(&mut self, reference: &Reference, problem: String) {
        let Reference { symbol, name, at, .. } = reference;
        let definitions = &self.judge.project.environment.definitions;
        let (is_error, cause) = match symbol {
            Symbol::Name { set, usage } => match &**set {
                sets::COMPONENT => (usage.is_fatal, Some(DiagnosticCause::UnknownComponent { name: name.clone() })),
                sets::ACTION => (usage.is_fatal, None),
                sets::DEFINITION | sets::SPAWNABLE | sets::EFFECT | sets::BEAM => {
                    (usage.is_fatal && definitions.find_actor(name, Some(&self.judge.subject.id)).is_err(), None)
                }
                _ => (false, None),
            },
            _ => (false, None),
        };
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        self.judge.add(self.judge.diagnostic(severity, at, name, problem).caused_by(cause));
    }

    fn set(&mut self, set: &'a str) -> &Set<'a> {
        let project = self.judge.project;
        self.sets.entry(set).or_insert_with(|| {
            let mut counts = FxHashMap::<&str, usize>::default();
            for reference in project.references().filter(|it| it.symbol.set() == Some(set)) {
                *counts.entry(&reference.name).or_default() += if reference.role == Role::Defines { 1 } else { 2 };
            }
            let known: NameIndex<&str> = project.defined_names(set).collect();
            let of_others =
                project.facts.iter().filter(|it| !std::ptr::eq(*it, self.judge.own)).flat_map(|it| &it.references);
            let of_others = of_others.filter(|it| it.symbol.set() == Some(set)).map(|it| &*it.name);
            let repeated =
                counts.into_iter().filter(|(name, count)| *count > 1 && known.contains(name)).map(|(name, _)| name);
            Set { established: project.declared_names(set).chain(of_others).chain(repeated).collect(), known }
        })
    }

    /// A name that is given once, that nothing asks for, and that is a slip away from another.
    fn misspelt_definition(&mut self, set: &'a str, name: &str) -> Option<String> {
        let project = self.judge.project;
        if set == sets::EVENT
            && !self.set(set).established.contains(name)
            && project.environment.declarations.messages.named(name).next().is_some()
        {
            return Some(format!(
                "nothing subscribes to `{name}`, which is a message; send it to an actor, with `actor:send`"
            ));
        }
        if UNSPELT.contains(&set)
            || self.judge.may_have(|it| &it.words, name)
            || self.judge.may_have(|it| &it.keys, name)
        {
            return None;
        }
        let subject = &self.judge.subject.id;
        let own_events = project.environment.declarations.events.iter();
        let mut own_events = own_events.filter(|it| set == sets::EVENT && it.origin.owner.as_ref() == Some(subject));
        let longer = own_events.find(|it| it.name.starts_with(name) && !it.name[name.len()..].contains('_'));
        let established = &self.set(set).established;
        let meant = slip_of(name, established.near(name)).or(longer.map(|it| &*it.name));
        let meant = meant.filter(|_| !established.contains(name))?;
        Some(format!("nothing else names the {} `{name}`; did you mean `{meant}`?", set.replace('_', " ")))
    }

    fn problem(&mut self, set: &'a str, usage: &Usage, reference: &Reference) -> Option<String> {
        let (name, project) = (&*reference.name, self.judge.project);
        let (library, definitions) = (project.library(), &project.environment.definitions);
        let unknown = |known: Vec<&str>| {
            format!("there is no {} {}{}", set.replace('_', " "), quoted(name), suggestion(name, known))
        };
        let is_file = !name.starts_with('*') && !name.is_empty() && reference.role == Role::Uses;
        match set {
            // Loading reports these, and a timer's hook has been checked with its class.
            sets::MODULE | sets::TRANSLATION => None,
            sets::HOOK if reference.role == Role::Compares => None,
            sets::HOOK if self.is_only_an_event(name) => {
                Some(format!("`{name}` is an event, which is emitted and not sent"))
            }
            sets::SOUND | sets::IMAGE => {
                let kind = if set == sets::SOUND { AssetKind::Sound } else { AssetKind::Texture };
                self.assets.extend(is_file.then(|| AssetUse { kind, path: name.into(), source: reference.at.clone() }));
                None
            }
            sets::DEFINITION | sets::SPAWNABLE | sets::EFFECT | sets::BEAM => self.definition(set, usage, reference),
            sets::TAG | sets::CLIP | sets::SKIN => self.part_of_model(set, &usage.models, name),
            sets::MAP => {
                let maps = self
                    .listed
                    .entry((set, String::new()))
                    .or_insert_with(|| Some(definitions.map_names(&library.files)));
                let maps = || maps.iter().flatten().map(|map| &**map);
                (!maps().any(|map| same_name(map, name)) && reference.role == Role::Uses)
                    .then(|| unknown(maps().collect()))
            }
            sets::MAP_CLASS if definitions.by_classname(name).is_some() => None,
            sets::MAP_CLASS if self.set(set).known.contains(name) => {
                Some(format!("no actor has the `classname` `{name}`, so the maps' entities of that class are left out"))
            }
            sets::COMPONENT if let Some((owner, _)) = name.split_once('.') => {
                library.get(owner).and_then(|_| definitions.find_schema(name, None).err())
            }
            sets::COMPONENT if project.environment.mods.iter().any(|it| !it.unparsed.is_empty()) => None,
            // Its declaration has failed, which has been reported.
            sets::COMPONENT
                if !self.set(set).known.contains(name)
                    && library.mods.iter().flat_map(|it| &it.scripts).any(|it| it.declares(name)) =>
            {
                None
            }
            sets::ACTION if name.is_empty() => None,
            sets::COMPONENT | sets::ACTION | sets::MAP_CLASS => {
                let known = &self.set(set).known;
                (!known.contains(name)).then(|| unknown(known.near(name)))
            }
            _ => self.open_name(set, if set == sets::SCREEN { name.rsplit(':').next()? } else { name }),
        }
    }

    /// Its subscribers have hooks of its name, so sending it would reach a few of them by chance.
    fn is_only_an_event(&self, name: &str) -> bool {
        let declarations = &self.judge.project.environment.declarations;
        declarations.events.seen_by(self.judge.subject, name).is_some()
            && declarations.messages.named(name).next().is_none()
            && self.judge.own.hooks.iter().all(|hook| hook.name != name)
    }

    fn definition(&self, set: &str, usage: &Usage, Reference { name, role, .. }: &Reference) -> Option<String> {
        let (project, subject) = (self.judge.project, self.judge.subject);
        let definitions = &project.environment.definitions;
        let owner = name.split_once(':').map(|(owner, _)| owner);
        if name.is_empty()
            || owner.is_some_and(|owner| {
                subject.manifest.requires.iter().any(|it| it.id == owner) && project.library().get(owner).is_none()
            })
        {
            return None;
        }
        let exact = definitions.actor(name).filter(|_| !usage.is_fatal);
        let actor = match exact.map_or_else(|| definitions.find_actor(name, Some(&subject.id)), Ok) {
            Ok(actor) => actor,
            // It may be a stranger's, which the mod is free to look out for.
            Err(_) if *role == Role::Compares && owner.is_some_and(|owner| project.library().get(owner).is_none()) => {
                return None;
            }
            Err(why) => return Some(why),
        };
        let is_lost =
            |reader: &String| !definitions.find_actor(name, Some(reader)).is_ok_and(|found| found.id == actor.id);
        if *actor.id != **name && (*role == Role::Compares || usage.reader.as_ref().is_some_and(is_lost)) {
            return Some(format!("`{name}` must be a full id here; did you mean `{}`?", actor.id));
        }
        project.unfitness(actor, set, &usage.with).filter(|_| *role == Role::Uses)
    }

    fn part_of_model(&mut self, set: &'a str, scope: &ModelScope, name: &str) -> Option<String> {
        let project = self.judge.project;
        let paths = project.models_in(scope);
        let (files, has) =
            (&project.library().files, |names: &[String], name: &str| names.iter().any(|it| same_name(it, name)));
        let mut known = Vec::new();
        for path in &paths {
            match self.listed.entry((set, path.to_string())).or_insert_with(|| project.models.names(files, path, set)) {
                Some(names) if has(names, name) => return None,
                Some(names) => known.extend(names.iter().cloned()),
                None if *scope != ModelScope::Any => return None,
                None => {}
            }
        }
        // An effect also finds a tag on what the actor holds, and a player's model need not have every stock clip.
        let is_holder = set == sets::TAG && has(&known, "tag_weapon");
        let is_stock = set == sets::CLIP && has(&brushfire_formats::animation::NAMES.map(str::to_owned), name);
        if name.is_empty() || paths.is_empty() || is_stock && !matches!(scope, ModelScope::Actor(_)) {
            return None;
        } else if is_holder && *scope != ModelScope::Any {
            self.part_of_model(set, &ModelScope::Any, name)?;
        }
        known.sort();
        known.dedup();
        let lack = match paths[..] {
            [only] => format!("`{only}` has no"),
            _ if *scope == ModelScope::Any => "no actor's model has the".into(),
            _ => "the models of this behaviour's actors have no".into(),
        };
        Some(format!("{lack} {set} {}{}", quoted(name), suggestion(name, known.iter().map(|it| &**it))))
    }

    /// Whether code that could not be followed may add a name to the set.
    fn can_grow(&self, set: &str) -> bool {
        let environment = &self.judge.project.environment;
        let mut properties = environment.definitions.schemas().iter().flat_map(|it| it.paths());
        let is_own = |it: &Arc<NameSet>| it.origin.owner.as_ref() == Some(&self.judge.subject.id);
        let is_listed = environment.declarations.names.named(set).any(is_own)
            && !self.judge.any_has(|it| &it.computed_sets, set)
            && !properties.any(|(_, it)| it.naming.defines.as_deref() == Some(set));
        set != sets::ACTOR_TYPE && !is_listed
    }

    /// Of a set that mods add to as they go.
    fn open_name(&mut self, set: &'a str, name: &str) -> Option<String> {
        let (project, subject) = (self.judge.project, self.judge.subject);
        let declarations = &project.environment.declarations;
        let serves = |other: &str| match other {
            sets::IMAGE | sets::SOUND => {
                let kind = if other == sets::IMAGE { AssetKind::Texture } else { AssetKind::Sound };
                project.library().files.finder()(&AssetUse {
                    kind,
                    path: name.into(),
                    source: subject.manifest.source.clone(),
                })
                .is_some()
            }
            sets::DEFINITION => project.environment.definitions.actor(name).is_some(),
            _ => project.defined_names(other).any(|known| known == name),
        };
        let is_mentioned =
            self.judge.may_have(|it| &it.words, name) || set != sets::EVENT && self.judge.may_have(|it| &it.keys, name);
        let is_declared = declarations.names.named(set).next().is_some();
        if name.is_empty()
            || self.set(set).known.contains(name)
            || is_mentioned && self.can_grow(set)
            || !is_declared
            || project.also(set).any(serves)
        {
            return None;
        }
        let is_doubtful = self.judge.lacks_optional_mod() || self.judge.may_have(|it| &it.computed_sets, set);
        let near = self.set(set).known.near(name);
        if is_doubtful && slip_of(name, near.iter().copied()).is_none() {
            return None;
        }
        let advice = |otherwise: &str| {
            did_you_mean(name, near.iter().copied()).map_or(otherwise.into(), |it| format!("; did you mean `{it}`?"))
        };
        let is_message = declarations.messages.named(name).next().is_some();
        let is_hook = is_message || Realm::logic().record("Hooks").field(name).is_some();
        let (shown, hint) = (quoted(name), suggestion(name, near.iter().copied()));
        Some(match set {
            sets::EVENT if is_hook => {
                format!("nothing emits {shown}; the hook of that name is called with no subscription")
            }
            sets::EVENT => format!("nothing emits {shown}{}", advice("; if another mod does, require that mod")),
            sets::HOOK => format!(
                "no behaviour has the hook {shown}{}",
                advice("; if it is for other mods, declare it with `declare.message`")
            ),
            sets::FIGURE => format!("nothing reads the figure {shown}{hint}"),
            sets::TALLY => format!("nothing adds to the tally {shown}{hint}"),
            sets::SLOT => format!("no screen has the slot {shown}{hint}"),
            sets::WIDGET => {
                format!("no widget goes in the slot {shown}{}", advice("; declare one under scripts/screens/"))
            }
            _ => format!("there is no {} {shown}{hint}", set.replace('_', " ")),
        })
    }
}
