//! Assignments: what may not change, and which fields are given a value.

use brushfire_content::lua::syntax::scopes::Scope;
use brushfire_content::lua::syntax::{Chain, Expression, Step, Token};
use brushfire_content::{EventSchema, Type, did_you_mean};

use super::reader::Reader;
use super::value::Value;
use crate::facts::{Role, Symbol, Usage};

/// Of the locals in scope, so many are candidates for a misspelt name. A function can have no more.
pub(super) const NEAREST_LOCALS: usize = 200;
const KEEP_IN_STATE: &str = "reloads and saves would lose that; keep it in `self.state`";

impl<'a> Reader<'a> {
    pub fn assign_name(&mut self, scope: &Scope<'a>, token: Token<'a>) {
        let name = token.word();
        match scope.local(name) {
            _ if !self.in_hook(scope) => {}
            Some(local) if local.depth == 0 => {
                self.error(token, || {
                    format!("a hook assigns to the file-level variable `{name}`, and {KEEP_IN_STATE}")
                });
            }
            Some(_) => {}
            None => self.error(token, || {
                let hint =
                    did_you_mean(name, scope.names().take(NEAREST_LOCALS)).map(|it| format!("did you mean `{it}`?"));
                let hint = hint.unwrap_or_else(|| "declare it with `local`, or keep it in `self.state`".into());
                format!("a hook assigns to the global `{name}`, and globals are frozen; {hint}")
            }),
        }
    }

    /// A local keeps its type only if the new value is sure to have it too.
    pub fn reassign(&mut self, scope: &Scope<'a>, name: Token<'a>, value: &Expression<'a>) {
        let Some(id) = scope.local(name.text).map(|local| local.id) else { return };
        let new = self.value(value);
        let holds = |old: &Value| matches!((old, &new), (Value::Typed(old), Some(Value::Typed(new))) if old == new);
        if self.locals.get(&id).is_some_and(|local| !local.is_annotated && !holds(&local.value)) {
            self.locals.remove(&id);
        }
    }

    pub fn assign_field(&mut self, scope: &Scope<'a>, target: &Chain<'a>, value: &Expression<'a>, is_compound: bool) {
        let (root, Some((last, path))) = (target.root, target.steps.split_last()) else { return };
        let table = self.follow(scope, root, path);
        let field = if let Step::Field(token) = last { Some(*token) } else { None };
        self.check_frozen(scope, target, field, table.as_ref());
        let Some(token) = field else {
            if let Some(Value::State(class)) = table {
                self.facts.untyped.shared_states.insert(class);
            }
            return;
        };
        // `x.n = x.n + 1` needs another line to give `n` its first value.
        let written = &self.script.text[root.start as usize..token.start as usize];
        let reads_itself = |read: u32| self.script.text[..read as usize].ends_with(written);
        let is_update = is_compound
            || self.bare_reads.get(token.word()).is_some_and(|read| *read > token.start && reads_itself(*read))
                && matches!(value, Expression::Other);
        let role = if is_update { Role::Uses } else { Role::Defines };
        let (name, what) = (token.word(), format!("`{}`", token.word()));
        if let Some(Value::Event(event)) = table {
            self.check_permission(event, token, value);
        }
        match table.as_ref().map(|table| (table, table.kind())) {
            Some((Value::State(class), _)) => self.refer(Symbol::State(class.clone()), role, token),
            Some((Value::Typed(_) | Value::OwnActor(_), Type::Actor)) => {
                self.assign_to_actor(token, value, is_compound)
            }
            Some((Value::Typed(_) | Value::Event(_), Type::Record(record))) if !record.is_open => {
                if let Some(field) = record.field(name).filter(|_| !is_compound) {
                    self.expect(
                        &what,
                        field,
                        value,
                        &Usage { reader: record.origin.owner.clone(), ..Usage::default() },
                    );
                }
                self.refer(Symbol::Field(record), role, token);
            }
            Some((_, Type::Vector)) if !self.is_test() => {
                self.warn(token, || {
                    format!("a vector's {what} cannot be changed; make a new one, with `vec` or by adding to it")
                });
            }
            Some((Value::This(_) | Value::Props(_), _)) => {}
            Some((Value::Library(library), _)) => _ = self.closed_member(library, token),
            _ => {
                let untyped = &mut self.facts.untyped;
                let is_state =
                    matches!(path.last(), Some(Step::Field(it)) if it.word() == "state") || root.text == "state";
                untyped.state_written.extend(is_state.then(|| name.to_owned()));
                untyped.fields_written.insert(name.into());
                if !scope.functions.is_empty() && !is_state {
                    self.facts.blind_writes.push((name.into(), self.source(token)));
                }
            }
        }
    }

    fn assign_to_actor(&mut self, token: Token<'a>, value: &Expression<'a>, is_compound: bool) {
        let (actor, name) = (self.realm.record("Actor"), token.word());
        match actor.field(name) {
            Some(field) if !is_compound => self.expect(&format!("`{name}`"), field, value, &Usage::default()),
            Some(_) => {}
            None if self.is_test() => {}
            None => _ = self.closed_member(actor, token),
        }
    }

    fn check_permission(&mut self, event: &EventSchema, token: Token<'a>, value: &Expression<'a>) {
        let (name, event_name) = (token.word(), &event.name);
        // Another event with the same data may be the one that was meant.
        let alternative = |allows: &dyn Fn(&EventSchema) -> bool| {
            let root = |it: &EventSchema| it.data.root.clone().unwrap_or_else(|| it.data.name.clone());
            let mut others = self.environment.declarations.events.iter().filter(|it| !it.data.name.is_empty());
            let other = others.find(|it| root(it) == root(event) && allows(it));
            other.map(|it| format!("; subscribe to `{}` for that", it.name)).unwrap_or_default()
        };
        if name == "cancelled" && !event.cancellable && !matches!(value, Expression::Nil) {
            let hint = alternative(&|it| it.cancellable);
            self.warn(token, || format!("`{event_name}` cannot be cancelled{hint}"));
        } else if event.data.field(name).is_some() && event.mutable.iter().all(|it| it != name) && name != "cancelled" {
            let hint = alternative(&|it| it.mutable.iter().any(|it| it == name));
            self.warn(token, || format!("changing `{name}` has no effect in the event `{event_name}`{hint}"));
        }
    }

    fn check_frozen(
        &mut self,
        scope: &Scope<'a>,
        target: &Chain<'a>,
        field: Option<Token<'a>>,
        table: Option<&Value<'a>>,
    ) {
        let (root, name) = (target.root, field.map_or("…", |it| it.word()));
        let is_shared = scope.local(root.word()).map_or(self.is_mods_global(root.word()), |local| local.depth == 0);
        let is_plain = target.steps.iter().all(|step| matches!(step, Step::Field(_) | Step::Computed));
        let message = match table {
            Some(Value::This(_)) if name == "state" => "`self.state` cannot be replaced; assign to its fields".into(),
            Some(Value::This(_)) => {
                format!("a hook assigns to `self.{name}`, and `self` is frozen; write `self.state.{name}`")
            }
            Some(Value::Props(..)) if !self.is_test() && !self.script.path.starts_with("scripts/screens/") => {
                "`self.props` is frozen; keep what changes in `self.state`, or use `actor:set`".into()
            }
            _ if is_shared && is_plain && self.in_hook(scope) => {
                return self.error(root, || {
                    format!("a hook changes the file-level table `{}`, and {KEEP_IN_STATE}", root.word())
                });
            }
            _ => return,
        };
        self.error(field.unwrap_or(root), || message);
    }
}
