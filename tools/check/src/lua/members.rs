//! Follows a chain such as `self.props.speed`, step by step.

use std::sync::Arc;

use brushfire_content::lua::syntax::scopes::Scope;
use brushfire_content::lua::syntax::{Step, Token};
use brushfire_content::{Field, Kind, Property, Record, Type, suggestion};

use super::reader::Reader;
use super::value::{Callee, Props, Value};
use crate::facts::{Role, Symbol};
use crate::symbols::Module;

impl<'a> Reader<'a> {
    pub fn root(&self, scope: &Scope<'a>, name: &str) -> Option<Value<'a>> {
        if let Some(local) = scope.local(name) {
            return self.locals.get(&local.id).map(|local| local.value.clone());
        } else if self.is_mods_global(name) {
            return None;
        }
        match self.realm.globals.get(name) {
            Some(Field { kind: Type::Record(library), .. }) => Some(Value::Library(library.clone())),
            Some(function) => self.engines(name.into(), function),
            None => self.environment.standard.get_key_value(name).map(|(name, _)| Value::Standard(name)),
        }
    }

    /// The value of a member of the API.
    fn engines(&self, name: String, member: &Field) -> Option<Value<'a>> {
        match self.resolve(&member.kind) {
            Type::Function(signature) => Some(Value::Function(Callee { name, signature, owner: None })),
            kind => Value::of(kind),
        }
    }

    /// Checks each step whose type is known, and returns the value at the end.
    pub fn follow(&mut self, scope: &Scope<'a>, root: Token<'a>, steps: &[Step<'a>]) -> Option<Value<'a>> {
        let mut value = self.root(scope, root.word());
        for (place, step) in steps.iter().enumerate() {
            let last_name = if let Some(Step::Field(name)) = steps[..place].last() { *name } else { root };
            value = match (step, value) {
                (Step::Field(name), Some(Value::Standard("table"))) if name.word() == "clone" => {
                    Some(Value::Standard("table.clone"))
                }
                (Step::Field(name), value) => self.member(value, *name),
                (Step::Method(name, arguments), value) => self.method_call(scope, value, *name, arguments),
                (Step::Call(arguments), Some(value)) => self.call(scope, value, last_name, arguments),
                (Step::Computed, Some(Value::State(class))) => {
                    self.facts.untyped.shared_states.insert(class);
                    None
                }
                (Step::Computed, Some(value)) => self.item_of(&value),
                (_, None) => None,
            };
        }
        value
    }

    pub fn item_of(&self, list: &Value<'a>) -> Option<Value<'a>> {
        match list.item()? {
            Value::Typed(kind) => Value::of(self.resolve(&kind)),
            other => Some(other),
        }
    }

    /// Reads a field.
    pub fn member(&mut self, of: Option<Value<'a>>, token: Token<'a>) -> Option<Value<'a>> {
        let name = token.word();
        if matches!(of, Some(Value::State(_) | Value::Event(_) | Value::Typed(Type::Record(_)))) {
            self.bare_reads.insert(name, token.start);
        }
        match of {
            Some(Value::This(class)) => self.member_of_self(class, token),
            Some(Value::State(class)) => {
                self.refer(Symbol::State(class), Role::Uses, token);
                None
            }
            Some(Value::Props(props)) => self.property(props, token),
            Some(Value::Flags(flags)) => {
                let names = || flags.iter().map(|flag| flag.name.as_str());
                if names().all(|known| known != name) {
                    self.error(token, || format!("there is no flag `{name}`{}", suggestion(name, names())));
                }
                None
            }
            Some(Value::Library(library)) => self.closed_member(&library, token),
            Some(Value::Standard(table)) => {
                let members = self.environment.standard.get(table)?;
                if !members.is_empty() && !members.contains(name) && !self.script.symbols.tests_for(table, Some(name)) {
                    let hint = || suggestion(name, members.iter().map(String::as_str));
                    self.error(token, || format!("`{table}` has no `{name}`{}", hint()));
                }
                None
            }
            Some(Value::Module(module, file, owner)) => self.export(module, file, owner, token),
            Some(Value::Class(_) | Value::Table(_)) | None => {
                self.facts.untyped.fields_read.insert(name.into());
                None
            }
            Some(value) => self.member_of_type(&value.kind(), token),
        }
    }

    fn member_of_type(&mut self, kind: &Type, token: Token<'a>) -> Option<Value<'a>> {
        let name = token.word();
        match kind {
            Type::Actor => self.closed_member(self.realm.record("Actor"), token),
            Type::Record(record) if record.name == "Test" && self.is_test() => self.closed_member(record, token),
            Type::Record(record) if !record.is_open => {
                self.refer(Symbol::Field(record.clone()), Role::Uses, token);
                Value::of(self.resolve(&record.field(name)?.kind))
            }
            Type::Vector if !matches!(name, "x" | "y" | "z" | "X" | "Y" | "Z") => {
                let advice = "use `x`, `y` and `z`, or a function such as `unit(v)` or `vector.magnitude(v)`";
                self.warn(token, || format!("a vector has no `{name}`; {advice}"));
                None
            }
            Type::Vector => Value::of(Type::Number { finite: false }),
            Type::List(_) if !self.is_test() && name != "n" => {
                self.warn(token, || format!("this is a list, which has no `{name}`; loop over it, or take `[1]`"));
                None
            }
            _ => {
                self.facts.untyped.fields_read.insert(name.into());
                None
            }
        }
    }

    /// Of a table or handle of the engine's.
    pub fn closed_member(&mut self, record: &Arc<Record>, token: Token<'a>) -> Option<Value<'a>> {
        let name = token.word();
        let Some(member) = record.field(name) else {
            let hint = self.component_hint(record, name).unwrap_or_else(|| suggestion(name, record.names()));
            self.error(token, || format!("`{}` has no `{name}`{hint}", record.name));
            return None;
        };
        self.engines(format!("{}.{name}", record.name), member)
    }

    /// `actor.health` is how other engines would have it.
    fn component_hint(&self, record: &Record, name: &str) -> Option<String> {
        let mut schemas =
            self.environment.definitions.schemas().iter().filter(|_| record.name == "Actor" && !self.is_full());
        let behaviour = schemas.find(|it| it.owner.is_some() && it.name.eq_ignore_ascii_case(name))?;
        Some(format!("; read `:state(\"{0}\")` or `:props(\"{0}\")`", behaviour.name))
    }

    fn member_of_self(&mut self, index: usize, token: Token<'a>) -> Option<Value<'a>> {
        let (name, class) = (token.word(), &mut self.classes[index]);
        let Some(member) = self.realm.record("Self").field(name) else {
            class.fields_read.push(token);
            return None;
        };
        match name {
            "props" => class.schema.map(Props::of).map(Value::Props),
            "state" => Some(Value::State(class.id.clone())),
            "actor" => Some(Value::OwnActor(index)),
            _ => self.engines(format!("Self.{name}"), member),
        }
    }

    /// `None` if there is no such name, and `Some(None)` for a group.
    fn find_property(&mut self, properties: &'a [Property], path: &str) -> Option<Option<&'a Property>> {
        let paths = self.property_paths.entry(properties.as_ptr() as usize).or_insert_with(|| {
            let with_groups = properties.iter().flat_map(|property| {
                let groups = property.name.match_indices('.').map(|(dot, _)| (&property.name[..dot], None));
                groups.chain([(&*property.name, Some(property))])
            });
            with_groups.collect()
        });
        paths.get(path).copied()
    }

    pub fn property(&mut self, props: Props<'a>, token: Token<'a>) -> Option<Value<'a>> {
        let (name, Props { schema, properties, element, group }) = (token.word(), &props);
        let path = format!("{group}{name}");
        self.refer(
            Symbol::Property { schema: Arc::clone(schema), prefix: format!("{element}{group}") },
            Role::Uses,
            token,
        );
        match self.find_property(properties, &path) {
            Some(Some(Property { kind: Kind::Flags(flags), .. })) => Some(Value::Flags(flags)),
            Some(Some(property)) => Some(Value::Property(schema, format!("{element}{path}"), property)),
            Some(None) => Some(Value::Props(Props { group: path + ".", ..props })),
            None => {
                self.error(token, || {
                    let inside = properties.iter().filter_map(|property| property.name.strip_prefix(&**group));
                    let mut here: Vec<&str> = inside.filter_map(|rest| rest.split('.').next()).collect();
                    here.dedup();
                    format!("`{}` has no property `{element}{path}`{}", schema.name, suggestion(name, here))
                });
                None
            }
        }
    }

    fn export(&mut self, module: &Module, file: &Arc<str>, owner: &str, token: Token<'a>) -> Option<Value<'a>> {
        let name = token.word();
        match module {
            Module::Table(members) => {
                self.refer(Symbol::Export(file.clone()), Role::Uses, token);
                let signature = members.by_name.get(name)?.signature.clone()?;
                Some(Value::Function(Callee { name: name.into(), signature, owner: Some(owner.into()) }))
            }
            Module::Nothing => {
                self.warn(token, || {
                    format!("there is no `{name}`, since {file} returns nothing; end it with `return` and its table")
                });
                None
            }
            Module::Function(_) => {
                self.warn(token, || format!("there is no `{name}`, since this module is itself a function; call it"));
                None
            }
            Module::Unknown => None,
        }
    }
}
