//! Checks values against the types that they are to have.

use std::mem::discriminant;
use std::sync::Arc;

use brushfire_content::lua::syntax::{Expression, Table, Token};
use brushfire_content::{Field, Naming, Record, Type, did_you_mean, suggestion};

use super::reader::Reader;
use super::value::Value;
use crate::facts::{Flow, Reference, Role, Symbol, Usage, placeholders};

impl<'a> Reader<'a> {
    /// `called` is the name of the function or message, where a wrong count is reported.
    pub fn expect_arguments(
        &mut self,
        called: Token<'a>,
        (parameters, is_variadic): (&[Field], bool),
        arguments: &[Expression<'a>],
        usage: &Usage,
    ) {
        let name = called.word();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            self.expect(&format!("the `{}` of `{name}`", parameter.name), parameter, argument, usage);
        }
        if self.is_test() {
            return;
        }
        let is_counted = !arguments.last().is_some_and(Expression::spreads);
        let takes = || Vec::from_iter(parameters.iter().map(|it| &*it.name)).join(", ");
        if let Some(missing) = parameters.iter().skip(arguments.len()).find(|it| !it.optional && is_counted) {
            self.warn(called, || format!("`{name}` needs `{}`; it takes ({})", missing.name, takes()));
        } else if let Some(extra) = arguments.get(parameters.len()).filter(|_| !is_variadic) {
            self.warn(extra.token().unwrap_or(called), || {
                format!("`{name}` drops this argument; it takes ({})", takes())
            });
        }
    }

    /// `what` names the value in a message.
    pub fn expect(&mut self, what: &str, field: &Field, expression: &Expression<'a>, usage: &Usage) {
        let wanted = self.resolve(&field.kind);
        for part in expression.alternatives() {
            let value = self.value(part);
            let found = match part {
                Expression::Bool(token) if token.text == "true" || !field.optional => Type::Bool,
                Expression::Function(_) => Type::Function(Arc::default()),
                _ => value.as_ref().map_or(Type::Any, Value::kind),
            };
            match (&wanted, value) {
                _ if !fits(&wanted, &found) => self.mismatch(what, &wanted, part, &found),
                (Type::Text(naming), value) if !matches!(part, Expression::Nil) => self.name(naming, value, usage),
                (Type::Choice(names), Some(Value::String(token))) => {
                    self.refer(Symbol::Choice(names.clone()), Role::Uses, token)
                }
                (Type::Record(record), Some(Value::Table(table))) => {
                    self.expect_fields(record, &table, usage);
                    // One in a local may be filled in later.
                    if matches!(part, Expression::Table(_)) {
                        self.require_fields(record, &table);
                    }
                }
                (Type::List(item), Some(Value::Table(table))) if let Type::Text(naming) = self.resolve(item) => {
                    table.items.iter().for_each(|item| self.name(&naming, Some(Value::String(*item)), usage));
                }
                _ => {}
            }
        }
    }

    fn mismatch(&mut self, what: &str, wanted: &Type, expression: &Expression<'a>, found: &Type) {
        let Some(token) = expression.token().filter(|_| !self.is_test()) else { return };
        let inner = match (found, expression) {
            (Type::Record(record), Expression::Chain(chain)) if chain.steps.is_empty() => {
                let mut fitting =
                    record.fields.iter().filter(|it| discriminant(&self.resolve(&it.kind)) == discriminant(wanted));
                fitting
                    .next()
                    .filter(|_| fitting.next().is_none())
                    .map(|field| format!("{}.{}", token.text, field.name))
            }
            _ => None,
        };
        let inner = inner.or_else(|| (token.text == "self" && *wanted == Type::Actor).then(|| "self.actor".into()));
        let hint = inner.map(|inner| format!("; did you mean `{inner}`?")).unwrap_or_default();
        let found = if let Type::Number { .. } = found { "a number".into() } else { found.noun() };
        self.warn(token, || format!("{what} should be {}, but this is {found}{hint}", wanted.noun()));
    }

    /// Notes a text that is given where a name is wanted.
    pub fn name(&mut self, naming: &Naming, value: Option<Value<'a>>, usage: &Usage) {
        let usage = Usage { with: naming.with.clone(), ..usage.clone() };
        let sets = [(&naming.names, Role::Uses), (&naming.defines, Role::Defines)];
        for (set, role) in sets.into_iter().filter_map(|(set, role)| Some((set.clone()?, role))) {
            let symbol = Symbol::Name { set: set.clone(), usage: usage.clone() };
            match &value {
                Some(Value::String(token)) => self.refer(symbol, role, *token),
                Some(Value::Property(schema, path, _)) => {
                    self.facts.flows.push(Flow {
                        component: schema.qualified_name(),
                        property: path.clone(),
                        symbol,
                        role,
                    });
                }
                Some(Value::Typed(Type::Text(known))) if known.set() == Some(&set) => {}
                _ => self.facts.untyped.computed_sets.extend((role == Role::Defines).then_some(set)),
            }
        }
        if let Some(Value::String(token)) = value.filter(|_| !naming.placeholders.is_empty()) {
            for word in placeholders(token.word()) {
                let (symbol, at) = (Symbol::Placeholder(naming.placeholders.clone()), self.source(token));
                self.facts.references.push(Reference { symbol, name: word.into(), role: Role::Uses, at });
            }
        }
    }

    /// The engine refuses an option that it does not know, while a record may have fields of a mod's own.
    pub fn expect_fields(&mut self, record: &Arc<Record>, table: &Table<'a>, usage: &Usage) {
        let is_options = usage.is_fatal && record.origin.owner.is_none();
        let usage = match &record.origin.owner {
            Some(owner) => &Usage { reader: Some(owner.clone()), ..Usage::default() },
            None => usage,
        };
        for (key, value) in table.fields.iter().filter(|_| !record.is_open) {
            let name = key.word();
            match record.field(name) {
                None if is_options && !self.is_test() => {
                    self.error(*key, || format!("there is no option `{name}`{}", suggestion(name, record.names())));
                }
                Some(field) => self.expect(&format!("`{name}`"), field, value, usage),
                None => {}
            }
            self.refer(Symbol::Field(record.clone()), if is_options { Role::Compares } else { Role::Defines }, *key);
        }
    }

    fn require_fields(&mut self, record: &Record, table: &Table<'a>) {
        let strays = || table.fields.iter().map(|(key, _)| key.word()).filter(|key| record.field(key).is_none());
        let is_misspelt = |name: &str| strays().any(|key| did_you_mean(key, record.names()) == Some(name));
        let is_missing = |it: &&Field| !it.optional && table.field(&it.name).is_none() && !is_misspelt(&it.name);
        if let Some(missing) = record.fields.iter().find(is_missing).filter(|_| table.is_whole && !self.is_test()) {
            self.warn(table.opener, || format!("{} needs `{}`", record.noun(), missing.name));
        }
    }

    /// Notes a string that a value is compared with.
    pub fn compare_with(&mut self, value: &Expression<'a>, other: &Expression<'a>) {
        let (Some(value), Some(token)) = (self.value(value), self.constant(Some(other))) else { return };
        match value.kind() {
            Type::Text(naming) => {
                naming.set().into_iter().for_each(|set| self.refer(Symbol::name_of(set), Role::Compares, token))
            }
            Type::Choice(names) => self.refer(Symbol::Choice(names), Role::Compares, token),
            kind @ (Type::Actor | Type::Number { .. } | Type::Vector | Type::Bool) if !self.is_test() => {
                self.warn(token, || format!("{} never equals the string `{}`", kind.noun(), token.word()));
            }
            _ => {}
        }
    }
}

fn fits(wanted: &Type, found: &Type) -> bool {
    match (wanted, found) {
        (Type::Any, _) | (_, Type::Any) => true,
        // Anything counts as true.
        (Type::Bool, found) => !matches!(found, Type::Number { .. } | Type::Text(_)),
        (Type::Text(naming), Type::Number { .. }) => naming.is_empty(),
        (Type::Text(_) | Type::Choice(_), Type::Text(_) | Type::Choice(_)) => true,
        (Type::List(_), Type::Record(record)) => record.name.is_empty(),
        _ => discriminant(wanted) == discriminant(found),
    }
}
