//! The names of a behaviour's hooks, against the names that call them.

use rustc_hash::FxHashSet;

use super::class::Class;
use super::script::Linter;
use crate::lua::ApiEntry;
use crate::lua::syntax::{Expression, Token, literal};
use crate::{NameIndex, Severity, did_you_mean, suggestion};

/// What other engines call a hook, and what this one does.
const FOREIGN_HOOKS: [(&str, &str); 5] =
    [("update", "tick"), ("think", "tick"), ("init", "spawn"), ("start", "spawn"), ("destroy", "removed")];

impl<'a> Linter<'a> {
    /// Notes a method call on a behaviour or on its `self`.
    pub fn behaviour_call(&mut self, class: usize, method: Token<'a>, arguments: &[Expression<'a>]) {
        let hook = match method.text {
            "subscribe" => return self.classes[class].subscribed.extend(literal(arguments, 0).map(|it| it.word())),
            "after" | "every" if matches!(arguments.get(1), Some(Expression::Function)) => {
                return self.error(method, "a timer takes the name of a hook, since a function cannot be saved".into());
            }
            "after" | "every" => literal(arguments, 1),
            "cancel" | "time_left" => literal(arguments, 0),
            name if self.members_of("Self").any(|member| member == name) => None,
            _ => Some(method),
        };
        self.classes[class].called.extend(hook);
    }

    /// A message that no behaviour answers may be there for other mods, so only a typo of one letter is reported.
    pub fn check_message(&mut self, message: Token<'a>) {
        let (name, hooks) = (message.word(), &self.mod_symbols.hooks);
        if self.is_full() || hooks.contains(name) || !self.mod_symbols.unparsed.is_empty() {
            return;
        }
        let alike = hooks.near(name).into_iter().filter(|hook| hook.len().abs_diff(name.len()) <= 1);
        if let Some(nearest) = did_you_mean(name, alike).filter(|hook| strsim::osa_distance(hook, name) == 1) {
            let text = format!("no behaviour has the hook `{name}`; did you mean `{nearest}`?");
            self.report(Severity::Warning, message, text);
        }
    }

    fn members_of(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.api.type_named(name).into_iter().flat_map(ApiEntry::member_names)
    }

    /// Reports what can be judged only once the whole script has been read.
    pub fn check_class(&mut self, class: &Class<'a>) {
        let (own, environment) = (self.own, self.environment);
        let loaded = class.schema.and_then(|schema| environment.hooks.get(&schema.qualified_name()));
        let declared = class.hooks.iter().map(|hook| hook.text);
        let hooks: NameIndex<&str> = declared.chain(loaded.into_iter().flatten().map(|name| &**name)).collect();
        let on_class = |name: &str| own.fields.contains(&(class.variable, name));
        let is_unknown = |name: &&Token| !hooks.contains(name.word()) && !on_class(name.word());

        let mut intended = FxHashSet::default();
        for &token in class.called.iter().filter(is_unknown) {
            if self.is_full() {
                return;
            }
            let name = token.word();
            let nearest = did_you_mean(name, hooks.near(name).into_iter().chain(self.members_of("Self")));
            // Only a loaded class is known not to have gained the hook from some other function.
            if loaded.is_none() && nearest.is_none() {
                continue;
            }
            let hint = nearest
                .map_or_else(|| suggestion(name, hooks.near(name)), |nearest| format!("; did you mean `{nearest}`?"));
            self.error(token, format!("`{}` has no hook `{name}`{hint}", class.name));
            intended.extend(nearest);
        }
        for &token in class.fields_read.iter().filter(is_unknown) {
            let name = token.word();
            let meant = match class.properties.get(name) {
                Some(_) => Some(format!("props.{name}")),
                None if self.members_of("Actor").any(|member| member == name) => Some(format!("actor.{name}")),
                None => did_you_mean(name, self.members_of("Self")).map(str::to_owned),
            };
            if let Some(meant) = meant {
                self.error(token, format!("`self` has no `{name}`; did you mean `self.{meant}`?"));
            }
        }
        for &token in class.hooks.iter().filter(|hook| !on_class(hook.text)) {
            let name = token.text;
            let is_reached = self.members_of("Hooks").any(|hook| hook == name)
                || class.subscribed.contains(name)
                || self.mod_symbols.everyone.mentions(name);
            if let Some(first) = class.selfless.get(name).filter(|_| is_reached) {
                let text = format!("`{first}` will be the hook's `self`; write `function {}:{name}`", class.variable);
                self.report(Severity::Warning, token, text);
            }
            if !is_reached
                && !self.is_full()
                && !intended.contains(name)
                && let Some(hint) = self.why_uncalled(class, name, &hooks)
            {
                self.report(Severity::Warning, token, format!("nothing calls the hook `{name}`; {hint}"));
            }
        }
    }

    /// A hook that nothing calls may be there for other mods, so it is reported only when there is a likely cause.
    fn why_uncalled(&self, class: &Class, name: &str, defined: &NameIndex<&str>) -> Option<String> {
        if self.mod_symbols.everyone.emitted.contains(name) || self.members_of("Events").any(|event| event == name) {
            // A screen hears every event without asking.
            return class.schema.map(|_| format!("add `{}:subscribe(\"{name}\")` to hear that event", class.variable));
        }
        let callable = |word: &str| {
            self.members_of("Hooks").chain(self.mod_symbols.messages.near(word)).filter(|hook| !defined.contains(hook))
        };
        let lower = name.to_lowercase();
        let bare = lower.strip_prefix("on").map_or(&*lower, |rest| rest.trim_start_matches('_'));
        let bare = FOREIGN_HOOKS.iter().find(|(foreign, _)| *foreign == bare).map_or(bare, |(_, ours)| ours);
        let nearest = callable(bare).find(|hook| *hook == bare).or_else(|| did_you_mean(name, callable(name)))?;
        Some(format!("did you mean `{nearest}`?"))
    }
}
