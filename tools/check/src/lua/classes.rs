//! Behaviours and screens: their hooks, what those are given, and what becomes of their results.

use std::sync::Arc;

use brushfire_content::lua::syntax::scopes::{Binding, FunctionHeader, Scope};
use brushfire_content::lua::syntax::{Chain, Expression, Step, Token, literal};
use brushfire_content::{Field, NameIndex, Signature, Type, did_you_mean, sets, suggestion};
use rustc_hash::FxHashSet;

use super::reader::{Answer, Class, Local, Reader};
use super::value::Value;
use crate::facts::{Hook, Role, Symbol, Usage};

impl<'a> Reader<'a> {
    /// The class that `chain` declares, if it is a call of `behaviour`, `screen` or `widget`.
    pub fn declared_class(&mut self, scope: &Scope<'a>, chain: &Chain<'a>, variable: &'a str) -> Option<Value<'a>> {
        let (declarer @ ("behaviour" | "screen" | "widget"), None, [Step::Call(arguments)]) =
            (chain.root.word(), scope.local(chain.root.word()), &chain.steps[..])
        else {
            return None;
        };
        let (name, is_screen) = (literal(arguments, 0)?.word(), declarer != "behaviour");
        let id = format!("{}{}{name}", self.user().id, if is_screen { ':' } else { '.' });
        let schema = self.environment.definitions.find_schema(&id, None).ok().filter(|_| !is_screen);
        let (hooks, declared, fields_read, called) = Default::default();
        self.classes.push(Class { name, id, variable, is_screen, schema, hooks, declared, fields_read, called });
        Some(Value::Class(self.classes.len() - 1))
    }

    /// Notes a method call on a class or on its `self`, and returns the method if it is the engine's.
    pub fn method_of_class(
        &mut self,
        class: usize,
        method: Token<'a>,
        arguments: &[Expression<'a>],
    ) -> Option<Value<'a>> {
        let hook = match method.text {
            "after" | "every" if matches!(arguments.get(1), Some(Expression::Function(_))) => {
                self.error(method, || "a timer takes the name of a hook, since a function cannot be saved".into());
                return None;
            }
            "after" | "every" => self.constant(arguments.get(1)),
            "cancel" | "time_left" => self.constant(arguments.first()),
            _ => None,
        };
        let owners = ["Self", "Behaviour"].into_iter().filter(|_| !self.classes[class].is_screen);
        let owner = owners.map(|name| self.realm.record(name)).find(|it| it.field(method.text).is_some());
        match owner.filter(|_| !self.script.symbols.methods.contains(method.text)) {
            Some(owner) => {
                hook.inspect(|hook| self.refer(Symbol::name_of(sets::HOOK), Role::Compares, *hook));
                self.classes[class].called.extend(hook);
                self.closed_member(owner, method)
            }
            None => {
                self.classes[class].called.push(method);
                None
            }
        }
    }

    /// Call with the head of a function whose table is a class.
    pub fn hook(&mut self, scope: &Scope<'a>, index: usize, name: Token<'a>, header: &FunctionHeader<'a, '_>) {
        let (receiver, parameters) = match header.parameters {
            all if header.is_method => (Some(header.keyword.start), all),
            [first, rest @ ..] if first.name.text == "self" => (Some(first.name.start), rest),
            _ => (None, &[][..]),
        };
        let class = &mut self.classes[index];
        let false_self =
            header.parameters.first().map(|it| it.name.text).filter(|it| receiver.is_none() && !it.starts_with('_'));
        class.hooks.push((name, false_self));
        if let Some(line) = class.declared.insert((name.text, scope.block), name.line) {
            self.warn(name, || {
                format!("the hook `{}` is defined twice, and this replaces the one on line {line}", name.text)
            });
        }
        let class = &self.classes[index];
        let hears = class.is_screen && self.environment.declarations.events.named(name.text).next().is_some();
        let (set, role) = if hears { (sets::EVENT, Role::Uses) } else { (sets::HOOK, Role::Defines) };
        self.refer(Symbol::name_of(set), role, name);
        let Some(receiver) = receiver else { return };
        self.locals.insert(receiver, Local { value: Value::This(index), is_annotated: false });
        let answer = self.give_arguments(index, name.text, parameters);
        self.hooks.insert(header.keyword.start, (name.text, answer));
    }

    /// Gives a hook's parameters the types of what calls it, if that is known.
    fn give_arguments(&mut self, class: usize, name: &str, parameters: &[Binding<'a>]) -> Answer {
        let (class, user, symbols) = (&self.classes[class], self.user(), self.script.symbols);
        let (declarations, of_engine) = (&self.environment.declarations, self.realm.record("Hooks").field(name));
        let (event, message) = (declarations.events.seen_by(user, name), declarations.messages.seen_by(user, name));
        let message = message.filter(|_| class.schema.is_none_or(|it| !it.is_view));
        let is_declarer = message.is_some_and(|it| it.origin.owner.as_ref() == Some(&user.id));
        // Then it may be given anything else as well.
        let is_reused = symbols.self_calls.contains(name) || self.mod_symbols().sent.contains(name) && !is_declarer;
        let hears = if class.is_screen {
            of_engine.is_none() && event.is_some()
        } else {
            symbols.subscribes(class.variable, name)
        };
        let typed = |signature: &Signature, skipped| {
            let values =
                signature.parameters[skipped..].iter().map(|it| (it.name.clone(), Value::of(self.resolve(&it.kind))));
            let dropped = || Answer::Dropped(String::new());
            (values.collect(), signature.returns.as_ref().map_or_else(dropped, |it| Answer::Taken(it.kind.clone())))
        };
        let (given, answer): (Vec<_>, _) = match (event, of_engine, message) {
            (Some(event), ..) if hears => {
                let advice =
                    if event.cancellable { "; to cancel the event, set `cancelled = true` in its data" } else { "" };
                (vec![("data".into(), Some(Value::Event(event)))], Answer::Dropped(advice.into()))
            }
            _ if hears && !is_reused => {
                (vec![("data".into(), Value::of(Type::Record(Arc::default())))], Answer::Dropped(String::new()))
            }
            _ if is_reused => return Answer::Unknown,
            (_, Some(Field { kind: Type::Function(signature), .. }), _) => typed(signature, 1),
            (_, _, Some(message)) if !class.is_screen => typed(&message.signature, 0),
            _ => return Answer::Unknown,
        };
        for (parameter, (_, value)) in parameters.iter().zip(&given) {
            self.locals.extend(value.clone().map(|value| (parameter.name.start, Local { value, is_annotated: false })));
        }
        if is_reused || hears && message.is_some() {
            return Answer::Unknown;
        }
        if let Some(extra) = parameters.get(given.len()).map(|it| it.name).filter(|it| !it.text.starts_with('_')) {
            let given = Vec::from_iter(given.iter().map(|(name, _)| &**name)).join(", ");
            self.warn(extra, || format!("`{}` is always nil; the hook `{name}` is given ({given})", extra.text));
        }
        answer
    }

    pub fn hook_returned(&mut self, scope: &Scope<'a>, keyword: Token<'a>, value: &Expression<'a>) {
        let Some((name, answer)) = scope.functions.last().and_then(|start| self.hooks.get(start)).cloned() else {
            return;
        };
        match answer {
            // `return self:stop()` is only a way to leave early.
            Answer::Dropped(advice)
                if !value.alternatives().iter().any(Expression::spreads) && !matches!(value, Expression::Nil) =>
            {
                self.warn(keyword, || format!("nothing takes what `{name}` returns{advice}"));
            }
            Answer::Taken(kind) => {
                let field = Field { optional: true, ..Field::new("", kind) };
                self.expect(&format!("what `{name}` returns"), &field, value, &Usage::default());
            }
            _ => {}
        }
    }

    fn writes_state(&self, class: &Class, key: &str) -> bool {
        let mut written = self.facts.references.iter().filter(|it| it.role == Role::Defines && it.name == key);
        written.any(|it| matches!(&it.symbol, Symbol::State(id) if *id == class.id))
    }

    /// Reports what can be judged only once the whole script has been read.
    pub fn check_class(&mut self, class: &Class<'a>) {
        let (symbols, this) = (self.script.symbols, self.realm.record("Self"));
        let loaded = class.schema.and_then(|_| self.environment.hooks.get(&class.id));
        let declared = class.hooks.iter().map(|(hook, _)| hook.text);
        let hooks: NameIndex<&str> = declared.clone().chain(loaded.into_iter().flatten().map(|name| &**name)).collect();
        let on_class = |name: &str| symbols.has_field(class.variable, name);
        let is_unknown = |name: &&Token| !hooks.contains(name.word()) && !on_class(name.word());

        let mut called = FxHashSet::from_iter(class.called.iter().chain(&class.fields_read).map(Token::word));
        for &token in class.called.iter().filter(is_unknown).take(brushfire_content::limits::DIAGNOSTICS_PER_FILE) {
            let name = token.word();
            let nearest = did_you_mean(name, hooks.near(name).into_iter().chain(this.names()));
            let hint = match nearest {
                _ if self.realm.record("Actor").field(name).is_some() => format!("; did you mean `self.actor:{name}`?"),
                Some(nearest) => format!("; did you mean `{nearest}`?"),
                // Only a loaded class is known not to have gained the hook from some other function.
                None if loaded.is_none() => continue,
                None => suggestion(name, hooks.near(name)),
            };
            self.error(token, || format!("`{}` has no hook `{name}`{hint}", class.name));
            called.extend(nearest);
        }
        let properties = FxHashSet::from_iter(
            class.schema.iter().flat_map(|it| &it.properties).flat_map(|it| it.name.split('.').next()),
        );
        for &token in class.fields_read.iter().filter(is_unknown) {
            let name = token.word();
            let meant = match properties.contains(name) {
                true => Some(format!("props.{name}")),
                false if self.realm.record("Actor").field(name).is_some() => Some(format!("actor.{name}")),
                false => did_you_mean(name, this.names()).map(str::to_owned),
            };
            match meant {
                Some(meant) => self.error(token, || format!("`self` has no `{name}`; did you mean `self.{meant}`?")),
                None if loaded.is_some()
                    && (!symbols.tests_for("self", Some(name)) || self.writes_state(class, name)) =>
                {
                    self.warn(token, || format!("`self` has no `{name}`; did you mean `self.state.{name}`?"));
                }
                None => {}
            }
        }
        let siblings = Arc::new(FxHashSet::from_iter(declared.map(str::to_owned)));
        // A hook that other code has made may do anything with the state.
        if loaded.into_iter().flatten().any(|name| !siblings.contains(&**name)) {
            self.facts.untyped.shared_states.insert(class.id.clone());
        }
        for &(token, false_self) in class.hooks.iter().filter(|(hook, _)| !on_class(hook.text)) {
            let name = token.text;
            self.facts.hooks.push(Hook {
                name: name.into(),
                at: self.source(token),
                variable: class.variable.into(),
                behaviour: (!class.is_screen).then(|| class.id.clone()),
                is_called: called.contains(name)
                    || symbols.subscribes(class.variable, name)
                    || self.realm.record("Hooks").field(name).is_some(),
                siblings: siblings.clone(),
                false_self: false_self.map(str::to_owned),
            });
        }
    }
}
