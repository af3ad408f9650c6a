//! Messages that are asked for and missing, in every language or in one.

use brushfire_content::translations::{Locale, LocaleMessage, message_id};
use brushfire_content::{Diagnostic, Severity, did_you_mean, quoted, sets, suggestion};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::Judge;

pub(super) fn check(judge: &mut Judge) {
    let (locales, problems) = Locale::all_of(judge.subject);
    problems.into_iter().for_each(|problem| judge.add(problem));
    let others = judge.project.library().mods.iter().filter(|it| it.id != judge.subject.id);
    let others = Vec::from_iter(others.map(|it| (it, Locale::all_of(it).0)));
    let all = || others.iter().flat_map(|(_, locales)| locales).chain(&locales);
    let known: FxHashSet<&str> = all().flat_map(|it| &it.messages).map(|it| &*it.id).collect();
    let english = all().filter(|it| it.is_english()).flat_map(|it| &it.messages);
    let english: FxHashMap<&str, &LocaleMessage> = english.map(|it| (&*it.id, it)).collect();

    let mut asked = FxHashSet::default();
    for reference in judge.references().filter(|it| it.symbol.set() == Some(sets::TRANSLATION)) {
        let Some(id) = message_id(&reference.name).filter(|_| !judge.is_in_test(&reference.at)) else { continue };
        // A mod with no translations may write what it likes, short of an id in a script.
        let is_an_id = id == reference.name && id.contains('-') && reference.at.file.ends_with(".lua");
        if !known.contains(&*id) && (is_an_id || !locales.is_empty()) {
            let problem = format!("there is no message `{id}` in `locales/`{}", suggestion(&id, known.iter().copied()));
            judge.add(judge.diagnostic(Severity::Warning, &reference.at, &reference.name, problem));
        }
        asked.insert(id);
    }

    for locale in &locales {
        let (mut has, mut found) = (FxHashSet::default(), Vec::new());
        for message in &locale.messages {
            let LocaleMessage { id, at, variables } = message;
            let problem = match english.get(&**id) {
                _ if !has.insert(&**id) => Some(format!("there is already a message `{id}` in this file")),
                Some(original) => variables.difference(&original.variables).next().map(|name| {
                    let hint = suggestion(name, original.variables.iter().map(String::as_str));
                    format!("nothing fills in `${name}`, which the English message does not have{hint}")
                }),
                None if asked.contains(id) => None,
                None => did_you_mean(id, english.keys().copied())
                    .filter(|near| locale.messages.iter().all(|it| it.id != *near))
                    .map(|near| format!("nothing asks for the message `{id}`; did you mean {}?", quoted(near))),
            };
            found.extend(problem.map(|problem| Diagnostic::new(Severity::Warning, at, problem)));
        }
        // A region's file holds only what differs there.
        let is_general = |it: &Locale| it.language.language == locale.language.language && it.language.region.is_none();
        let is_regional = locale.language.region.is_some() && locales.iter().any(is_general);
        let sources = others.iter().flat_map(|(_, locales)| locales).filter(|it| it.is_english()).map(|it| (it, false));
        for (source, is_own) in sources.chain(locales.iter().map(|it| (it, true))).filter(|_| !is_regional) {
            // Text that is English already needs no English message.
            let is_needed = |id: &str| {
                !has.contains(id) && (source.is_english() || !locale.is_english() && !english.contains_key(id))
            };
            let missing = Vec::from_iter(source.messages.iter().filter(|it| is_needed(&it.id)));
            // A few of another mod's messages are a choice. Most of them are a translation with holes.
            if is_own || missing.len() < source.messages.len() / 2 {
                let lacks = |it: &&LocaleMessage| format!("it lacks the message `{}`, which is at {}", it.id, it.at);
                found.extend(missing.iter().map(|it| Diagnostic::warning(&locale.file, lacks(it)).at(1, 1)));
            }
        }
        found.into_iter().for_each(|problem| judge.add(problem));
    }
}
