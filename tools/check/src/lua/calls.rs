//! Calls. Most are checked by their signatures alone; those here need more, since one argument tells what another is.

use std::sync::Arc;

use brushfire_content::lua::syntax::scopes::Scope;
use brushfire_content::lua::syntax::{Expression, Table, Token};
use brushfire_content::{Field, Naming, Record, Type, sets};

use super::reader::Reader;
use super::value::{Callee, Props, Value};
use crate::facts::{ModelScope, Role, Symbol, Usage};
use crate::symbols::Module;

/// A method of one of these names is taken for an actor's, whatever it is called on, unless the mod has its own.
const TELLTALE_METHODS: [&str; 11] =
    ["send", "send_to", "collect", "modify", "modifier", "tally", "animate", "holding", "props", "state", "attach"];
/// They work only while scripts load.
const DECLARERS: [&str; 5] = ["behaviour", "command", "screen", "widget", "Behaviour.subscribe"];

struct Call<'a, 'c> {
    callee: Callee,
    /// The name that it is called by.
    token: Token<'a>,
    receiver: Option<Value<'a>>,
    /// Without the receiver.
    arguments: &'c [Expression<'a>],
    /// It is only a guess that this is the function.
    is_guess: bool,
}

impl<'a> Reader<'a> {
    pub fn method_call(
        &mut self,
        scope: &Scope<'a>,
        receiver: Option<Value<'a>>,
        token: Token<'a>,
        arguments: &[Expression<'a>],
    ) -> Option<Value<'a>> {
        let (name, actor) = (token.text, self.realm.record("Actor"));
        let is_guess = receiver.is_none()
            && TELLTALE_METHODS.contains(&name)
            && actor.field(name).is_some()
            && !self.mod_symbols().methods.contains(name);
        let method = match &receiver {
            Some(Value::This(class) | Value::Class(class)) => self.method_of_class(*class, token, arguments),
            None if is_guess => self.closed_member(actor, token),
            Some(known) if !matches!(known.kind(), Type::Text(_) | Type::Choice(_)) => {
                self.member(receiver.clone(), token)
            }
            _ => None,
        };
        let Some(Value::Function(callee)) = method else {
            self.facts.untyped.words.insert(name.into());
            return None;
        };
        if callee.is_method() {
            return self.invoke(scope, Call { callee, token, receiver, arguments, is_guess });
        }
        let parameters = &callee.signature.parameters;
        let takes_no_table = parameters.first().is_some_and(|it| self.resolve(&it.kind) != Type::Any);
        if takes_no_table || arguments.len() >= parameters.len() && !callee.signature.is_variadic {
            self.warn(token, || {
                format!("`{name}` is called with a colon, which passes its table as the first argument; use a dot")
            });
        }
        None
    }

    pub fn call(
        &mut self,
        scope: &Scope<'a>,
        function: Value<'a>,
        token: Token<'a>,
        arguments: &[Expression<'a>],
    ) -> Option<Value<'a>> {
        let callee = match function {
            Value::Function(callee) => callee,
            Value::Module(Module::Function(signature), _, owner) => {
                Callee { name: token.text.into(), signature: signature.clone(), owner: Some(owner.into()) }
            }
            Value::Standard("require") => return self.require(self.constant(arguments.first())?),
            Value::Standard("ipairs" | "pairs") => {
                return self.value(arguments.first()?).filter(|it| it.item().is_some());
            }
            Value::Standard("table.clone") => {
                return Value::of(self.value(arguments.first()?)?.kind()).filter(is_declared);
            }
            Value::Typed(kind @ (Type::Number { .. } | Type::Vector | Type::Bool | Type::Actor)) if !self.is_test() => {
                self.warn(token, || {
                    format!("`{}` is {}, and cannot be called; leave the brackets out", token.word(), kind.noun())
                });
                return None;
            }
            _ => return None,
        };
        if !callee.is_method() {
            return self.invoke(scope, Call { callee, token, receiver: None, arguments, is_guess: false });
        }
        let first = arguments.first().map(|it| self.value(it).map_or(Type::Any, |it| it.kind()));
        let is_no_receiver = |kind: Type| matches!(kind, Type::Text(_) | Type::Number { .. } | Type::Vector);
        if first.is_none_or(is_no_receiver) && !self.is_test() {
            self.warn(token, || format!("`{}` is a method; call it with a colon", token.word()));
        }
        None
    }

    fn require(&mut self, name: Token<'a>) -> Option<Value<'a>> {
        self.refer(Symbol::name_of(sets::MODULE), Role::Uses, name);
        let library = &self.environment.library;
        let (owner, index) = library.find_module(self.script.owner, Some(self.script.path), name.word()).ok()?;
        let (owner, file) = (&library.mods[owner], &library.mods[owner].scripts[index].file);
        Some(Value::Module(&self.environment.symbols.get(file)?.module, file, &owner.id))
    }

    fn invoke(&mut self, scope: &Scope<'a>, call: Call<'a, '_>) -> Option<Value<'a>> {
        let Call { callee, token, arguments, .. } = &call;
        let is_engines = callee.owner.is_none();
        let name = if is_engines { &*callee.name } else { "" };
        if (DECLARERS.contains(&name) || name.starts_with("declare.")) && self.in_hook(scope) {
            self.error(*token, || {
                format!("`{}` works only as the script loads; move it out of the hook", token.word())
            });
        }
        let mut parameters = callee.signature.parameters[usize::from(callee.is_method())..].to_vec();
        if let Some(naming) = self.first_name(name, arguments) {
            parameters[0].kind = Type::Text(naming.into());
        }
        let usage = Usage {
            is_fatal: is_engines && !call.is_guess,
            reader: callee.owner.clone().filter(|owner| *owner != self.user().id),
            models: self.models_of(&call),
            with: Vec::new(),
        };
        if call.is_guess {
            let names = parameters.iter().zip(*arguments).filter(|(_, it)| matches!(it, Expression::String(_)));
            names
                .filter(|(it, _)| matches!(it.kind, Type::Named(_) | Type::Text(_)))
                .for_each(|(it, name)| self.expect("", it, name, &usage));
        } else {
            self.expect_arguments(*token, (&parameters, callee.signature.is_variadic), arguments, &usage);
        }
        let returns = callee.signature.returns.as_ref().and_then(|it| Value::of(self.resolve(&it.kind)));
        self.dependent_arguments(name, arguments).or(returns)
    }

    /// What the first argument is a name of, where its type does not tell.
    fn first_name(&self, function: &str, arguments: &[Expression<'a>]) -> Option<Naming> {
        let defines = |set: &str| Naming { defines: Some(set.into()), ..Naming::default() };
        let options =
            arguments.get(1).map(|options| if let Expression::Table(table) = options { Some(table) } else { None });
        Some(match (function, options) {
            ("world.emit", _) => defines(sets::EVENT),
            ("Actor.modifier", _) => defines(sets::FIGURE),
            ("Actor.tally", Some(_)) => defines(sets::TALLY),
            ("ui.slot", _) => defines(sets::SLOT),
            ("screen", _) => defines(sets::SCREEN),
            ("widget", options) if options.is_none_or(|it| it.is_some_and(|table| table.field("slot").is_none())) => {
                Naming { names: Some(sets::SLOT.into()), ..defines(sets::WIDGET) }
            }
            ("world.effect", Some(Some(table))) if table.field("to").is_some() => Naming::of(sets::BEAM),
            ("world.effect", Some(None)) => Naming::of(sets::DEFINITION),
            _ => return None,
        })
    }

    /// Whose tag or clip a call names.
    fn models_of(&self, call: &Call<'a, '_>) -> ModelScope {
        let option = |name| match call.arguments.get(1) {
            Some(Expression::Table(table)) => self.value(table.field(name)?),
            _ => None,
        };
        let actor = match &*call.callee.name {
            "Actor.animate" => call.receiver.clone(),
            // A script that swaps the model in first person means that one's tags too.
            "Actor.tag" if !self.script.text.contains(".mesh") => call.receiver.clone(),
            "Actor.attach" => call.arguments.first().and_then(|parent| self.value(parent)),
            "world.spawn" => option("parent"),
            "world.effect" => option("actor"),
            _ => None,
        };
        match actor {
            Some(Value::OwnActor(class)) => ModelScope::Behaviour(self.classes[class].id.clone()),
            _ => ModelScope::Any,
        }
    }

    /// Checks the arguments whose types depend on another, and returns the result if that does too.
    fn dependent_arguments(&mut self, function: &str, arguments: &[Expression<'a>]) -> Option<Value<'a>> {
        let table =
            |place: usize| if let Expression::Table(table) = arguments.get(place)? { Some(table) } else { None };
        let component =
            |this: &Self, place| this.environment.component(this.constant(arguments.get(place))?.word(), this.user());
        match function {
            "world.emit" => return self.emit(self.constant(arguments.first())?, arguments.get(1)),
            "Actor.send" => return self.send(arguments),
            "Actor.send_to" => return self.send(arguments.get(1..)?),
            "Actor.collect" => _ = self.send(arguments),
            "Actor.props" => return component(self, 0).map(Props::of).map(Value::Props),
            "world.definition" => return component(self, 1).map(Props::of).map(Value::Props),
            "Actor.state" => {
                return component(self, 0).filter(|it| it.owner.is_some()).map(|it| Value::State(it.qualified_name()));
            }
            "Actor.add" => self.overrides(Props::of(component(self, 0)?), table(1)?),
            "Actor.set" => self.set(self.constant(arguments.first())?, arguments.get(1)),
            "Actor.steer" => self.controls(table(0)?),
            "world.spawn" if let Expression::Table(components) = table(1)?.field("props")? => {
                for (key, values) in &components.fields {
                    self.refer(Symbol::name_of(sets::COMPONENT), Role::Uses, *key);
                    if let (Some(schema), Expression::Table(values)) =
                        (self.environment.component(key.word(), self.user()), values)
                    {
                        self.overrides(Props::of(schema), values);
                    }
                }
            }
            "widget" => {
                self.refer(Symbol::name_of(sets::WIDGET), Role::Defines, self.constant(table(1)?.field("slot"))?)
            }
            // Their keys and defaults are accounted for by what they declare.
            "behaviour" | "declare.record" | "declare.event" | "declare.message" | "declare.names" | "prop.group"
            | "prop.records" => {
                self.constant(arguments.first()).map(|name| self.pending.strings.remove(&name.start));
                let fields = &table(1).or(table(0))?.fields;
                fields.iter().for_each(|(key, _)| _ = self.pending.keys.remove(&key.start));
            }
            _ => {}
        }
        None
    }

    fn emit(&mut self, name: Token<'a>, data: Option<&Expression<'a>>) -> Option<Value<'a>> {
        let event = self.environment.declarations.events.seen_by(self.user(), name.word())?;
        let field = Field::new("data", Type::Record(event.data.clone()));
        let empty =
            Expression::Table(Table { opener: name, fields: Vec::new(), items: Vec::new(), is_whole: true }.into());
        self.expect(&format!("the data of `{}`", event.name), &field, data.unwrap_or(&empty), &Usage::default());
        Value::of(field.kind)
    }

    /// `arguments` start with the message's name.
    fn send(&mut self, arguments: &[Expression<'a>]) -> Option<Value<'a>> {
        let name = self.constant(arguments.first())?;
        let message = self.environment.declarations.messages.seen_by(self.user(), name.word())?;
        let owner = message.origin.owner.clone().filter(|owner| *owner != self.user().id);
        // A mod may have a hook of its own by this name, which takes something else.
        if owner.is_some() && self.mod_symbols().methods.contains(name.word()) {
            return None;
        }
        // Each hook reads only some of a record's fields.
        let relaxed = |field: &Field| match &field.kind {
            Type::Record(record) => Field { kind: Type::Record(all_optional(record)), ..field.clone() },
            _ => field.clone(),
        };
        let parameters = Vec::from_iter(message.signature.parameters.iter().map(relaxed));
        self.expect_arguments(
            name,
            (&parameters, false),
            &arguments[1..],
            &Usage { reader: owner, ..Usage::default() },
        );
        Value::of(self.resolve(&message.signature.returns.as_ref()?.kind))
    }

    fn controls(&mut self, table: &Table<'a>) {
        let actions =
            table.fields.iter().filter(|(key, _)| !matches!(key.word(), "forward" | "right" | "up" | "yaw" | "pitch"));
        actions.for_each(|(key, _)| self.refer(Symbol::name_of(sets::ACTION), Role::Uses, *key));
    }
}

fn all_optional(record: &Record) -> Arc<Record> {
    let fields = record.fields.iter().map(|field| Field { optional: true, ..field.clone() }).collect();
    Arc::new(Record { fields, ..record.clone() })
}

fn is_declared(value: &Value) -> bool {
    !matches!(value.kind(), Type::Record(record) if record.fields.is_empty())
}
