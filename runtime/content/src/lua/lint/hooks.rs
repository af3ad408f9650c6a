//! The names of a behaviour's hooks, against the names that call them.

use full_moon::ast::{Expression, FunctionArgs};
use full_moon::tokenizer::TokenReference;

use super::chain::{argument, literal, word};
use super::script::Linter;
use crate::lua::Entry;
use crate::{ComponentSchema, Severity, Source, did_you_mean, suggestion};

/// What other engines call a hook, and what this one does.
const FOREIGN_HOOKS: [(&str, &str); 5] =
    [("update", "tick"), ("think", "tick"), ("init", "spawn"), ("start", "spawn"), ("destroy", "removed")];

type Named = Vec<(String, Source)>;

/// A behaviour, as one script shows it.
pub(super) struct Class<'a> {
    name: String,
    /// The local that holds it.
    variable: String,
    /// `None` for a screen, or if the script failed before declaring it.
    pub schema: Option<&'a ComponentSchema>,
    pub hooks: Named,
    /// The hooks declared with a dot whose first parameter is not `self`, each with that parameter.
    pub selfless: Vec<(String, String)>,
    /// From `self`, other than what the engine puts there.
    pub fields_read: Named,
    /// As methods, or by a timer.
    called: Named,
    subscribed: Vec<String>,
}

impl<'a> Class<'a> {
    pub fn new(name: &str, variable: &str, schema: Option<&'a ComponentSchema>) -> Self {
        let (hooks, selfless, fields_read, called, subscribed) = Default::default();
        Self {
            name: name.to_owned(),
            variable: variable.to_owned(),
            schema,
            hooks,
            selfless,
            fields_read,
            called,
            subscribed,
        }
    }
}

impl<'a> Linter<'a> {
    /// Notes a method call on a behaviour or on its `self`.
    pub fn behaviour_call(&mut self, class: usize, method: &TokenReference, arguments: &FunctionArgs) {
        let hook = match word(method) {
            "subscribe" => {
                return self.classes[class]
                    .subscribed
                    .extend(literal(arguments, 0).map(|event| word(event).to_owned()));
            }
            "after" | "every" if matches!(argument(arguments, 1), Some(Expression::Function(_))) => {
                return self.error(method, "a timer takes the name of a hook, since a function cannot be saved".into());
            }
            "after" | "every" => literal(arguments, 1),
            "cancel" | "time_left" => literal(arguments, 0),
            name if self.members_of("Self").any(|member| member == name) => None,
            _ => Some(method),
        };
        let called = hook.map(|hook| (word(hook).to_owned(), self.source(hook)));
        self.classes[class].called.extend(called);
    }

    /// A message that no behaviour answers may be there for other mods, so only a slip of one letter is reported.
    pub fn check_message(&mut self, message: &TokenReference) {
        let (name, loaded) = (word(message), self.environment.hooks);
        let hooks = || loaded.values().flatten().map(|hook| &**hook);
        if let Some(nearest) = hooks().filter(|hook| strsim::osa_distance(hook, name) == 1).min()
            && hooks().all(|hook| hook != name)
            && self.unparsed.is_empty()
        {
            let text = format!("no behaviour has the hook `{name}`; did you mean `{nearest}`?");
            self.report(Severity::Warning, &self.source(message), text);
        }
    }

    fn members_of(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.api.type_named(name).into_iter().flat_map(Entry::member_names)
    }

    /// Reports what can be judged only once the whole script has been read.
    pub fn judge(&mut self, class: &Class) {
        let (own, environment) = (self.own, self.environment);
        let loaded = class.schema.and_then(|schema| environment.hooks.get(&schema.qualified_name()));
        let mut hooks: Vec<&str> = class
            .hooks
            .iter()
            .map(|(name, _)| &**name)
            .chain(loaded.into_iter().flatten().map(|name| &**name))
            .collect();
        hooks.sort_unstable();
        hooks.dedup();
        let on_class = |name: &str| own.fields.contains(&(class.variable.clone(), name.to_owned()));
        let is_unknown = |(name, _): &&(String, Source)| !hooks.contains(&&**name) && !on_class(name);

        let mut intended = Vec::new();
        for (name, at) in class.called.iter().filter(is_unknown) {
            let nearest = did_you_mean(name, hooks.iter().copied().chain(self.members_of("Self")));
            // Only a loaded class is known not to have gained the hook from some other function.
            if loaded.is_none() && nearest.is_none() {
                continue;
            }
            let hint = nearest.map_or_else(
                || suggestion(name, hooks.iter().copied()),
                |nearest| format!("; did you mean `{nearest}`?"),
            );
            self.report(Severity::Error, at, format!("`{}` has no hook `{name}`{hint}", class.name));
            intended.extend(nearest);
        }
        for (name, at) in class.fields_read.iter().filter(is_unknown) {
            let meant = match class.schema.and_then(|schema| schema.index_of(name)) {
                Some(_) => Some(format!("props.{name}")),
                None if self.members_of("Actor").any(|member| member == name) => Some(format!("actor.{name}")),
                None => did_you_mean(name, self.members_of("Self")).map(str::to_owned),
            };
            meant.into_iter().for_each(|meant| {
                self.report(Severity::Error, at, format!("`self` has no `{name}`; did you mean `self.{meant}`?"))
            });
        }
        for (name, at) in &class.hooks {
            let is_reached = self.members_of("Hooks").any(|hook| hook == name)
                || class.subscribed.contains(name)
                || self.everyone.mentions(name);
            if let Some((_, first)) = class.selfless.iter().find(|it| it.0 == *name && is_reached && !on_class(name)) {
                let text = format!("`{first}` will be the hook's `self`; write `function {}:{name}`", class.variable);
                self.report(Severity::Warning, at, text);
            }
            if !is_reached
                && !on_class(name)
                && !intended.contains(&&**name)
                && let Some(hint) = self.why_uncalled(class, name, &hooks)
            {
                self.report(Severity::Warning, at, format!("nothing calls the hook `{name}`; {hint}"));
            }
        }
    }

    /// A hook that nothing calls may be there for other mods, so it is reported only when there is a likely cause.
    fn why_uncalled(&self, class: &Class, name: &str, defined: &[&str]) -> Option<String> {
        let everyone = self.everyone;
        let events = || everyone.emitted.iter().map(String::as_str).chain(self.members_of("Events"));
        if events().any(|event| event == name) {
            // A screen hears every event without asking.
            return class.schema.map(|_| format!("add `{}:subscribe(\"{name}\")` to hear that event", class.variable));
        }
        let callable = || {
            self.members_of("Hooks")
                .chain(everyone.sent.iter().map(String::as_str))
                .filter(|hook| !defined.contains(hook))
        };
        let lower = name.to_lowercase();
        let bare = lower.strip_prefix("on").map_or(&*lower, |rest| rest.trim_start_matches('_'));
        let bare = FOREIGN_HOOKS.iter().find(|(foreign, _)| *foreign == bare).map_or(bare, |(_, ours)| ours);
        let nearest = callable().find(|hook| *hook == bare).or_else(|| did_you_mean(name, callable()))?;
        Some(format!("did you mean `{nearest}`?"))
    }
}
