//! Hooks that nothing calls.

use brushfire_content::{MessageSchema, NameIndex, did_you_mean, sets};

use super::judge::Judge;
use crate::facts::{Hook, Role};
use crate::realms::{ONLY_IN_VIEW, Realm};

/// What other engines call a hook, and what this one does.
const FOREIGN_HOOKS: [(&str, &str); 5] =
    [("update", "tick"), ("think", "tick"), ("init", "spawn"), ("start", "spawn"), ("destroy", "removed")];

pub(super) fn check(judge: &mut Judge) {
    let project = judge.project;
    let declarations = &project.environment.declarations;
    let is_sent = |it: &&crate::facts::Reference| it.role == Role::Uses && it.symbol.set() == Some(sets::HOOK);
    let sent: NameIndex<&str> = project.references().filter(is_sent).map(|it| &*it.name).collect();
    let sent_by_mod: NameIndex<&str> = judge.own.references.iter().filter(is_sent).map(|it| &*it.name).collect();
    let messages: NameIndex<&str> =
        declarations.messages.iter().map(|it| &*it.name).chain(sent_by_mod.starting_with("")).collect();
    let events: NameIndex<&str> = project.defined_names(sets::EVENT).collect();
    let subscribed =
        judge.own.references.iter().filter(|it| it.role == Role::Uses && it.symbol.set() == Some(sets::EVENT));
    let subscribed: NameIndex<&str> = subscribed.map(|it| &*it.name).collect();

    for hook in &judge.own.hooks {
        let name = &*hook.name;
        // Its name may be put together from pieces, as in `"on_" .. state`.
        let mut pieces = name.match_indices('_').flat_map(|(at, _)| [&name[..=at], &name[at..]]);
        let is_mentioned = judge.may_have(|it| &it.words, name)
            || judge.own.untyped.fields_read.contains(name)
            || pieces.any(|piece| judge.own.untyped.words.contains(piece));
        let is_mentioned = is_mentioned && !(is_of_view(hook) && declarations.messages.named(name).next().is_some());
        let message =
            declarations.messages.named(name).next().filter(|_| hook.behaviour.is_some() && !is_of_view(hook));
        let is_heard = match hook.behaviour {
            Some(_) => sent.contains(name) && !is_of_view(hook) || message.is_some(),
            None => events.contains(name),
        };
        // A subscription that is spelt otherwise has been reported as such.
        let is_meant = || {
            did_you_mean(name, subscribed.near(name))
                .is_some_and(|it| !hook.siblings.contains(it) && !events.contains(it))
        };
        let problem = if judge.is_full(&hook.at) {
            None
        } else if !hook.is_called && !is_heard && !is_mentioned && !is_meant() {
            why_uncalled(judge, hook, &messages, &events).map(|why| format!("nothing calls the hook `{name}`; {why}"))
        } else if let Some(first) = &hook.false_self {
            Some(format!("`{first}` will be the hook's `self`; write `function {}:{name}`", hook.variable))
        } else {
            message
                .filter(|_| !hook.is_called && !is_mentioned && !sent_by_mod.contains(name))
                .and_then(|it| misplaced(judge, hook, it))
        };
        problem.into_iter().for_each(|problem| judge.warn(&hook.at, name, problem));
    }
}

fn is_of_view(hook: &Hook) -> bool {
    hook.at.file.ends_with(".view.lua")
}

fn why_uncalled(judge: &Judge, hook: &Hook, messages: &NameIndex<&str>, events: &NameIndex<&str>) -> Option<String> {
    let (name, is_screen) = (&*hook.name, hook.behaviour.is_none());
    let subscribe = |event: &str| format!("add `{}:subscribe(\"{event}\")` to hear that event", hook.variable);
    if events.contains(name) {
        return Some(subscribe(name));
    } else if is_of_view(hook) {
        let of_engine = Realm::of(&hook.at.file).record("Hooks").names();
        let meant =
            ["tick", "update", "draw"].contains(&name).then_some("frame").or_else(|| did_you_mean(name, of_engine));
        return Some(
            meant.map_or("a view script hears events, and no messages".into(), |it| format!("did you mean `{it}`?")),
        );
    } else if !is_screen && Realm::view().record("Hooks").names().any(|it| it == name) {
        return Some(ONLY_IN_VIEW.into());
    } else if judge.project.declared_names(sets::ACTION).any(|action| action == name) && !is_screen {
        return Some(format!("for that action, write a hook `pressed(action)`, and test `action == \"{name}\"`"));
    }
    let of_engine = Realm::of(if is_screen { "scripts/screens/" } else { "" }).record("Hooks");
    let callable = |word: &str| {
        let others = if is_screen { events.near(word) } else { messages.near(word) };
        of_engine.names().chain(others).filter(|it| !hook.siblings.contains(*it))
    };
    let lower = name.to_lowercase();
    let bare = lower.strip_prefix("on").map_or(&*lower, |rest| rest.trim_start_matches('_'));
    let bare = FOREIGN_HOOKS.iter().find(|(foreign, _)| *foreign == bare && !is_screen).map_or(bare, |(_, ours)| ours);
    if let Some(nearest) = callable(bare).find(|it| *it == bare).or_else(|| did_you_mean(name, callable(name))) {
        return Some(format!("did you mean `{nearest}`?"));
    } else if let Some(event) = did_you_mean(bare, events.near(bare)) {
        return Some(format!("did you mean `{event}`? Then {}", subscribe(event)));
    }
    let advice =
        if is_screen { "no event has that name" } else { "if it is for other mods, declare it with `declare.message`" };
    (!judge.lacks_optional_mod()).then(|| advice.into())
}

/// The message goes only to actors of some kind, and no actor with the behaviour is of that kind.
fn misplaced(judge: &Judge, hook: &Hook, message: &MessageSchema) -> Option<String> {
    let (behaviour, definitions) = (hook.behaviour.as_ref()?, &judge.project.environment.definitions);
    let (first, bare) = (message.to.first()?, behaviour.rsplit('.').next()?);
    let mut actors = definitions.all_actors().filter(|it| it.component(behaviour).is_some()).peekable();
    let example = actors.peek()?.id.clone();
    let is_placed = actors.any(|actor| actor.is_abstract || message.to.iter().any(|it| actor.component(it).is_some()));
    // A script may add either to an actor as it runs.
    let components = judge.own.references.iter().filter(|it| it.symbol.set() == Some(sets::COMPONENT));
    let is_added = || components.clone().any(|it| it.name == bare || it.name == *behaviour);
    (!is_placed && !is_added()).then(|| {
        format!("nothing calls the hook `{}`; it is for actors with a `{first}`, which `{example}` lacks", hook.name)
    })
}
