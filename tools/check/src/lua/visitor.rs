//! Takes the parts of a script from the parser, and keeps track of its names.

use brushfire_content::lua::foreign::{Unsupported, is_foreign_global};
use brushfire_content::lua::syntax::scopes::{Binding, FunctionHeader, Scope, Visitor};
use brushfire_content::lua::syntax::{Chain, Expression, Step, Token};
use brushfire_content::{Severity, Type, did_you_mean};

use super::assignments::NEAREST_LOCALS;
use super::reader::{Local, Reader};
use super::value::{Callee, Value};

/// No name is longer, and a script may hold megabytes of other text.
const LONGEST_NAME: usize = 128;

impl<'a> Reader<'a> {
    fn is_defined(&self, scope: &Scope<'a>, name: &str) -> bool {
        scope.local(name).is_some()
            || self.is_mods_global(name)
            || self.realm.globals.contains_key(name)
            || self.environment.standard.contains_key(name)
            || self.mod_symbols().unparsed.contains(name)
    }

    /// A library that was written for other Luas has functions that the mod never calls, so those only get a warning.
    fn reports_unsupported(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) -> bool {
        let (name, symbols) = (chain.root.text, self.script.symbols);
        let usage = Unsupported::of(chain).filter(|_| scope.local(name).is_none());
        let Some(usage) = usage.filter(|_| !(is_foreign_global(name) && self.is_defined(scope, name))) else {
            return false;
        };
        if !(symbols.tests_for(name, None) || symbols.tests_for(name, chain.member()) && !is_foreign_global(name)) {
            let is_sure = !chain.steps.is_empty() && (scope.functions.is_empty() || self.in_hook(scope));
            self.report(if is_sure { Severity::Error } else { Severity::Warning }, chain.root, || usage.message());
        }
        true
    }

    /// Gives a local the type of its annotation, or else this value.
    fn bind(&mut self, local: &Binding<'a>, value: Option<Value<'a>>) {
        let annotation = local.annotation.map(|text| self.script.symbols.annotated(Some(text)).kind);
        let annotated = annotation.and_then(|kind| Value::of(self.resolve(&kind)));
        // What is known of the value says more than `string` or `Actor` does.
        let is_plain = |it: &Value| !matches!(it.kind(), Type::Record(_));
        let local_of = |is_annotated| move |value| (local.name.start, Local { value, is_annotated });
        match (annotated, value) {
            (Some(annotated), Some(value)) if is_plain(&annotated) => self.locals.extend([local_of(false)(value)]),
            (Some(annotated), _) => self.locals.extend([local_of(true)(annotated)]),
            (None, value) => self.locals.extend(value.map(local_of(false))),
        }
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn mention(&mut self, scope: &Scope<'a>, token: Token<'a>) {
        let name = token.word();
        if self.is_defined(scope, name) || is_foreign_global(name) {
            return;
        }
        let (environment, realm, own) = (self.environment, self.realm, self.mod_symbols());
        self.error(token, || {
            let standard = environment.standard.keys().filter(|name| !name.starts_with("__"));
            let globals = realm.globals.keys().chain(standard).map(String::as_str).chain(own.globals.near(name));
            let hint = if name == "self" {
                "declare the function with a colon, as in `function Name:hook()`".into()
            } else if ["draw", "view"].contains(&name) {
                crate::realms::ONLY_IN_VIEW.into()
            } else if let Some(nearest) = did_you_mean(name, scope.names().take(NEAREST_LOCALS).chain(globals)) {
                format!("did you mean `{nearest}`?")
            } else {
                "declare it with `local`, above this line".into()
            };
            format!("`{name}` is not defined; {hint}")
        });
    }

    fn assign(&mut self, scope: &Scope<'a>, name: Token<'a>) {
        self.assign_name(scope, name);
    }

    fn assigned(&mut self, scope: &Scope<'a>, target: &Chain<'a>, value: &Expression<'a>, is_compound: bool) {
        if target.steps.is_empty() {
            self.reassign(scope, target.root, value);
        } else if !self.reports_unsupported(scope, target) {
            self.assign_field(scope, target, value, is_compound);
        }
    }

    fn declare(&mut self, scope: &Scope<'a>, local: &Binding<'a>, expression: &Expression<'a>) {
        let mut value = self.value(expression);
        if let Expression::Chain(chain) = expression {
            self.pending.states.remove(&chain.root.start);
            value = self.declared_class(scope, chain, local.name.text).or(value);
        } else if self.script.symbols.exported_local == Some(local.name.start) {
            value = Some(Value::Module(&self.script.symbols.module, self.script.file, &self.user().id));
        }
        let value = value.filter(|_| !matches!(expression, Expression::Number(_)) || scope.functions.is_empty());
        self.bind(local, value);
        if let Some((Value::Table(table), Some(Local { value: Value::Typed(Type::Record(record)), .. }))) =
            self.value(expression).map(|value| (value, self.locals.get(&local.name.start)))
        {
            self.expect_fields(&record.clone(), &table, &Default::default());
        }
    }

    fn iterate(&mut self, variables: &[Binding<'a>], subject: &Expression<'a>) {
        let Some(item) = self.value(subject).and_then(|list| self.item_of(&list)) else { return };
        match variables {
            [_, value, ..] => self.bind(value, Some(item)),
            [index]
                if item.kind() == Type::Actor
                    && !matches!(index.name.text, "_" | "i" | "index" | "k" | "key" | "n") =>
            {
                let name = index.name.text;
                self.warn(index.name, || {
                    format!("`{name}` is a place in the list, not an actor; did you mean `_, {name}`?")
                });
            }
            _ => {}
        }
    }

    fn function(&mut self, scope: &Scope<'a>, header: &FunctionHeader<'a, '_>) {
        header.parameters.iter().for_each(|parameter| self.bind(parameter, None));
        match (header.path, header.parameters) {
            ([table, name], _) if let Some(Value::Class(class)) = self.root(scope, table.text) => {
                self.hook(scope, class, *name, header);
            }
            ([_, .., name], _) => _ = self.facts.untyped.fields_written.insert(name.text.into()),
            ([name], _) if scope.local(name.text).is_some_and(|local| local.id == name.start) => {
                let (signature, owner) = (self.script.symbols.signature(header), Some(self.user().id.clone()));
                // One with no types is often called with more or fewer arguments on purpose.
                if header.parameters.iter().any(|it| it.annotation.is_some())
                    && header.parameters[0].name.text != "self"
                {
                    let value = Value::Function(Callee { name: name.text.into(), signature, owner });
                    self.locals.insert(name.start, Local { value, is_annotated: false });
                }
            }
            ([name], _) => _ = scope.local(name.text).map(|local| self.locals.remove(&local.id)),
            ([], [t]) if t.name.text == "t" && scope.functions.is_empty() && self.is_test() => {
                self.bind(t, Value::of(self.resolve(&Type::Named("Test".into()))));
            }
            _ => {}
        }
    }

    fn returned(&mut self, scope: &Scope<'a>, keyword: Token<'a>, value: &Expression<'a>) {
        self.hook_returned(scope, keyword, value);
    }

    fn chain(&mut self, scope: &Scope<'a>, chain: &Chain<'a>) {
        if self.reports_unsupported(scope, chain) {
            return;
        }
        let Some(value) = self.follow(scope, chain.root, &chain.steps) else { return };
        match &value {
            Value::This(class) | Value::Class(class) => {
                _ = self.pending.states.insert(chain.root.start, self.classes[*class].id.clone())
            }
            Value::State(class) => _ = self.pending.states.insert(chain.root.start, class.clone()),
            _ => {}
        }
        self.values.insert(chain.root.start, value);
    }

    fn test(&mut self, chain: &Chain<'a>) {
        self.pending.states.remove(&chain.root.start);
        if let Some(Step::Field(name)) = chain.steps.last() {
            self.bare_reads.remove(name.word());
        }
    }

    fn compare(&mut self, left: &Expression<'a>, right: &Expression<'a>) {
        self.compare_with(left, right);
        self.compare_with(right, left);
    }

    fn string(&mut self, token: Token<'a>) {
        if token.text.len() <= LONGEST_NAME {
            self.pending.strings.insert(token.start, token.word());
        }
    }

    fn key(&mut self, name: Token<'a>) {
        self.pending.keys.insert(name.start, name.word());
    }
}
