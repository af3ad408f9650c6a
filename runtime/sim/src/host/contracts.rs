//! Warns of an event or a message that goes against its declaration. It is delivered all the same.

use brushfire_content::{EventSchema, Mod, Severity, did_you_mean};
use brushfire_luau::Validator;
use mlua::{Table, Value};
use smallvec::SmallVec;

use super::{Behaviour, Host};

/// An event's declared fields, as they were before a behaviour heard it.
pub(crate) struct Hearing<'a> {
    schema: &'a EventSchema,
    before: SmallVec<[Value; 16]>,
}

impl Host {
    fn mod_at(&self, owner: usize) -> &Mod {
        &self.catalog.library.mods[owner]
    }

    /// A table that its sender guards has been checked by that sender.
    pub fn check_emitted(&self, owner: usize, name: &str, data: &Table) {
        let Some(schema) = self.catalog.declarations.events.seen_by(self.mod_at(owner), name) else { return };
        let mut validator = Validator::new(Some(&self.catalog.definitions), &schema.origin);
        if !self.is_guarded(data)
            && let Err(problem) = validator.record(&schema.data, &Value::Table(data.clone()))
        {
            self.warn_here(&format!("in the event `{name}`, {problem}"));
        }
    }

    /// Returns what is wrong with a message that the running hook sends, to be reported unless it is rejected.
    pub fn message_problem(&self, name: &str, arguments: &[Value]) -> Option<String> {
        let component = self.calls.frames.borrow().last()?.component;
        let messages = &self.catalog.declarations.messages;
        let Some(schema) = messages.seen_by(self.mod_at(self.catalog.owners[component]), name) else {
            let is_known = self.scripts.answerers.contains_key(name) || messages.named(name).next().is_some();
            return (!is_known && self.is_unsought(name)).then(|| self.unanswered(name));
        };
        // Messages are sent all the time, so what is inside a table is left to whoever reads it.
        let mut validator = Validator::new(Some(&self.catalog.definitions), &schema.origin).shallow();
        let values = arguments.iter().chain(std::iter::repeat(&Value::Nil));
        let checked =
            schema.signature.parameters.iter().zip(values).try_for_each(|(it, value)| validator.field(it, value));
        checked.err().map(|problem| format!("the argument {problem}"))
    }

    fn unanswered(&self, name: &str) -> String {
        let nearest = did_you_mean(name, self.scripts.answerers.keys().map(|hook| &**hook));
        let hint = nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
        format!("no behaviour has such a hook{hint}")
    }

    /// Call before a behaviour's actors hear an event. A mod is not held to its own declarations, which costs time.
    pub fn before_hearing(&self, behaviour: &Behaviour, name: &str, data: &Table) -> Option<Hearing<'_>> {
        let listener = self.mod_at(behaviour.owner);
        let schema = self.catalog.declarations.events.seen_by(listener, name)?;
        let before = || schema.data.names().map(|field| data.raw_get(field).unwrap_or(Value::Nil)).collect();
        (schema.origin.owner.as_ref() != Some(&listener.id)).then(|| Hearing { schema, before: before() })
    }

    pub fn after_hearing(&self, Hearing { schema, before }: Hearing, behaviour: &Behaviour, hook: usize, data: &Table) {
        let (name, mut validator) = (&schema.name, Validator::new(Some(&self.catalog.definitions), &schema.origin));
        let mut problem = (!schema.cancellable && data.raw_get("cancelled").unwrap_or(false)).then(|| {
            format!("`{name}` cannot be cancelled; `cancelled` only hides it from later subscribers and the screens")
        });
        for (field, before) in schema.data.fields.iter().zip(before) {
            let now = data.raw_get(&*field.name).unwrap_or(Value::Nil);
            if now == before || before.as_number().is_some_and(f64::is_nan) {
                continue;
            }
            problem = problem.or_else(|| match schema.mutable.contains(&field.name) {
                true => validator.field(field, &now).err().map(|problem| format!("in the event `{name}`, {problem}")),
                false => Some(format!("changing `{}` has no effect in the event `{name}`", field.name)),
            });
        }
        if let Some(error) = problem.and_then(|problem| self.error_at_hook(behaviour, hook, problem)) {
            self.report(name, error.diagnostic(&self.catalog.library, Severity::Warning, ""));
        }
    }
}
