//! Messages between scripts, and who is at fault when their data is malformed.
//!
//! A hook that fails is suspended, so bad data would switch off whichever behaviour happened to read it first. Instead
//! a hook can reject a message, which fails its sender, and a sender can guard a table, which fails a hook that spoils it.

use std::cell::{Cell, RefCell};

use brushfire_luau::{charge, is_untouched, refuse, shallow_copy, under_memory_limit};
use mlua::{Function, MultiValue, Result, Table, Value};

use super::{Behaviour, Frame, Host};
use crate::ActorId;

#[derive(Default)]
pub(crate) struct Messages {
    /// How many hooks were running when the innermost message was sent.
    sent_at_depth: Cell<Option<usize>>,
    rejection: RefCell<Option<String>>,
    /// How the innermost message goes against its declaration.
    mistake: RefCell<Option<String>>,
    /// The check of each table that was guarded in this tick. Its keys are weak.
    guards: RefCell<Option<Table>>,
}

impl Messages {
    pub fn drop_guards(&self) {
        self.guards.take();
    }
}

/// A guarded table that is about to be handed to a hook.
pub(crate) struct Guard {
    data: Table,
    check: Function,
    /// A shallow copy of `data`.
    before: Table,
}

impl Host {
    /// A script's message, to an actor or to `only` some of its components. `answered` is given the results of each
    /// hook whose first is not nil.
    pub fn deliver(
        &self,
        id: ActorId,
        only: Option<&[usize]>,
        hook: &str,
        arguments: &[Value],
        mut answered: impl FnMut(MultiValue),
    ) -> Result<()> {
        let Messages { sent_at_depth, rejection, mistake, .. } = &self.messages;
        let outer = (sent_at_depth.replace(Some(self.calls.frames.borrow().len())), rejection.take());
        let outer_mistake = mistake.replace(self.message_problem(hook, arguments));
        let hooks = self.hooks_named(id, hook).into_iter();
        for (component, hook) in hooks.filter(|(component, _)| only.is_none_or(|only| only.contains(component))) {
            let results = self.call(id, component, hook, arguments);
            if rejection.borrow().is_some() {
                break;
            }
            if results.front().is_some_and(|first| !first.is_nil()) {
                answered(results);
            }
        }
        sent_at_depth.set(outer.0);
        let mistake = mistake.replace(outer_mistake);
        if let Some(problem) = rejection.replace(outer.1) {
            return refuse(format!("cannot send `{hook}`: {problem}"));
        }
        mistake.inspect(|mistake| self.warn_here(&format!("in sending `{hook}`: {mistake}")));
        Ok(())
    }

    fn is_answering(&self) -> bool {
        self.messages.sent_at_depth.get().is_some_and(|depth| depth + 1 == self.calls.frames.borrow().len())
    }

    /// Fails the message that the running hook is answering, or the hook itself if no script sent one.
    pub fn reject(&self, problem: &str) -> Result<()> {
        if !self.is_answering() {
            return refuse(problem);
        }
        self.messages.rejection.replace(Some(problem.into()));
        Ok(())
    }

    /// Call when the running hook has failed. If it was sent the wrong arguments, this fails the sender in its place.
    #[cold]
    pub fn blames_sender(&self) -> bool {
        let mistake = self.messages.mistake.borrow().clone().filter(|_| self.is_answering());
        mistake.map(|mistake| self.messages.rejection.replace(Some(mistake))).is_some()
    }

    pub fn guard(&self, data: Table, check: Function) -> Result<()> {
        if let Some(guards) = &*self.messages.guards.borrow() {
            return guards.raw_set(data, check);
        }
        let guards = self.lua().create_table()?;
        guards.set_metatable(Some(self.lua().create_table_from([("__mode", "k")])?))?;
        guards.raw_set(data, check)?;
        self.messages.guards.replace(Some(guards));
        Ok(())
    }

    pub fn is_guarded(&self, data: &Table) -> bool {
        self.messages.guards.borrow().as_ref().is_some_and(|guards| guards.contains_key(data).unwrap_or(false))
    }

    #[inline]
    pub fn guard_of(&self, arguments: &[Value]) -> Option<Guard> {
        let data = arguments.first()?.as_table()?;
        let check = self.messages.guards.borrow().as_ref()?.raw_get::<Option<Function>>(data).ok()??;
        Some(Guard { data: data.clone(), check, before: self.or_report(shallow_copy(data))? })
    }

    /// Call after the hook. If it spoilt the table, the hook fails and what it wrote there is undone.
    pub fn enforce(&self, Guard { data, check, before }: Guard, behaviour: &Behaviour, frame: Frame) {
        if is_untouched(&data, &before) {
            return;
        }
        let verdict = under_memory_limit(self.lua(), || check.call::<Option<String>>(&data));
        let Some(problem) = self.or_report(verdict).flatten() else { return };
        self.or_report(data.clear().and_then(|()| copy_entries(&before, &data)));
        let message = format!("this hook spoilt the table that it was given, so its changes are undone: {problem}");
        self.error_at_hook(behaviour, frame.hook, message).inspect(|error| self.suspend(behaviour, frame, error));
    }
}

fn copy_entries(from: &Table, to: &Table) -> Result<()> {
    from.for_each(|key: Value, value: Value| {
        charge(1);
        to.raw_set(key, value)
    })
}
