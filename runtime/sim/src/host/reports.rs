//! What goes out to the views: events, and each error or warning once.

use std::sync::Arc;

use brushfire_content::{Diagnostic, Severity};
use brushfire_luau::ScriptError;
use rustc_hash::FxHashSet;

use super::{Behaviour, Frame, Host};
use crate::hash::digest;
use crate::{ActorId, Cause, Event, LiveActor, Requests, limits};

#[derive(Default)]
pub(crate) struct Outbox {
    /// Without one, sounds, effects and emitted events are not even built.
    pub has_audience: bool,
    pub events: Vec<(Event, Option<Cause>)>,
    pub requests: Requests,
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    /// The place and the kind of each report so far.
    pub reported: FxHashSet<(String, u32, String)>,
    /// The state that has been copied out for clients since the tick began.
    pub replicated: super::Copied,
    /// The sounds, beams and hooks that have been looked for by name.
    pub sought: FxHashSet<Arc<str>>,
}

impl Outbox {
    /// Drops what the last match left that would play, or act, in the next.
    pub fn forget_match(&mut self) {
        self.events.retain(|(event, _)| !matches!(event, Event::Sound(_) | Event::Effect(_)));
        self.requests = Requests::default();
    }
}

impl Host {
    pub fn post(&self, event: Event) {
        let (cause, mut outbox) = (self.cause_of(&event), self.outbox.borrow_mut());
        if outbox.events.len() < limits::PENDING_EVENTS {
            outbox.events.push((event, cause));
        }
    }

    /// Moves what the scripts have printed to the events, with a mark before each line.
    pub fn post_printed(&self, mark: &str) {
        let lines = self.scripts.sandbox.take_printed().into_iter();
        self.outbox.borrow_mut().events.extend(lines.map(|line| (Event::Printed(format!("{mark}{line}")), None)));
    }

    fn cause_of(&self, event: &Event) -> Option<Cause> {
        let (kind, subject) = match event {
            // Not its path, which a script may pick at random.
            Event::Sound(sound) => ("", sound.actor),
            Event::Effect(effect) => (&*effect.definition, effect.actor),
            Event::Emitted { name, .. } => (&**name, None),
            Event::Printed(_) => return None,
        };
        let (last, world) = (self.predicted_hook()?, self.world.borrow());
        let behaviour = self.behaviour(last.component)?;
        let lasting = |id| world.lingering(id).map_or(id, LiveActor::lasting_id);
        let source = (subject.map(lasting), lasting(last.actor));
        let signature = digest(&(kind, source, &behaviour.name, &behaviour.hooks[last.hook].name)) as u32;
        Some(Cause { player: self.predicting_player(subject), signature, is_of_spawn: source.1 != last.actor })
    }

    /// The running hook, if it and all that led to it are predicted.
    fn predicted_hook(&self) -> Option<Frame> {
        let frames = self.calls.frames.borrow();
        let is_predicted = |frame: &Frame| self.behaviour(frame.component).is_some_and(|it| it.predicted);
        frames.last().copied().filter(|_| frames.iter().all(is_predicted))
    }

    /// The player whose client runs the same hooks as are running now, where that is known.
    pub fn predicting_player(&self, subject: Option<ActorId>) -> Option<ActorId> {
        self.predicted_hook()?;
        let (frames, world) = (self.calls.frames.borrow(), self.world.borrow());
        frames.iter().map(|frame| frame.actor).chain(subject).find_map(|id| world.player_behind(id))
    }

    /// Passes a diagnostic on, unless one of this `kind` has come from the same line.
    pub fn report(&self, kind: &str, diagnostic: Diagnostic) {
        let mut outbox = self.outbox.borrow_mut();
        let key = (diagnostic.file.clone(), diagnostic.line, kind.to_string());
        let is_new = outbox.reported.len() < limits::REPORTS && outbox.reported.insert(key);
        if is_new && !self.catalog.library.is_silenced(&diagnostic) {
            outbox.errors += usize::from(diagnostic.is_error());
            outbox.diagnostics.push(diagnostic);
        }
    }

    /// Whether this name has yet to be looked for. Looking is slow, and a script may ask in every tick.
    pub fn is_unsought(&self, name: &str) -> bool {
        let sought = &mut self.outbox.borrow_mut().sought;
        sought.len() < limits::REPORTS && !sought.contains(name) && sought.insert(name.into())
    }

    /// At the line where a hook starts.
    pub fn error_at_hook(&self, behaviour: &Behaviour, hook: usize, message: String) -> Option<ScriptError> {
        let function = self.or_report(self.lua().registry_value::<mlua::Function>(&behaviour.hooks[hook].function))?;
        let info = function.info();
        let file = info.source.as_deref().unwrap_or_default().trim_start_matches('=').into();
        Some(ScriptError::at(&file, info.line_defined.unwrap_or_default() as u32, message))
    }

    /// A warning at the line of Lua that is running.
    pub fn warn_here(&self, message: &str) {
        let context = self.calls.frames.borrow().last().map(|frame| self.describe(*frame)).unwrap_or_default();
        let diagnostic =
            ScriptError::here(self.lua(), message).diagnostic(&self.catalog.library, Severity::Warning, &context);
        self.report(message, diagnostic);
    }

    /// A report at the line that declares a behaviour.
    pub fn report_on(&self, component: usize, severity: Severity, kind: &str, message: String) {
        self.report(kind, self.diagnostic_on(component, severity, message));
    }

    pub fn diagnostic_on(&self, component: usize, severity: Severity, message: String) -> Diagnostic {
        let schema = &self.catalog.schemas[component];
        let (file, line) = schema.source.as_ref().map(|source| (source.file.clone(), source.line)).unwrap_or_default();
        ScriptError::at(&file, line, message).diagnostic(&self.catalog.library, severity, "")
    }

    /// A warning at the actor's definition.
    pub fn warn_about(&self, id: ActorId, message: &str) {
        let world = self.world.borrow();
        let Some(live) = world.get(id) else { return };
        let text = format!("{}: {message}", live.describe());
        let diagnostic = match &live.archetype.definition {
            Some(definition) => Diagnostic::new(Severity::Warning, &definition.source, text),
            None => Diagnostic::warning(world.settings().map.as_deref().unwrap_or_default(), text),
        };
        self.report(message, diagnostic);
    }

    /// Passes on what the world noted while it had no way to report.
    pub fn report_shapes(&self) {
        let problems = std::mem::take(&mut self.world.borrow_mut().geometry.problems);
        problems.into_iter().for_each(|(id, problem)| self.warn_about(id, &problem));
    }

    pub fn hook_name(&self, frame: Frame) -> String {
        let behaviour = self.behaviour(frame.component);
        behaviour.map(|it| format!("{}:{}", it.name, it.hooks[frame.hook].name)).unwrap_or_default()
    }

    fn describe(&self, frame: Frame) -> String {
        let schema = &self.catalog.schemas[frame.component];
        let hook = self.behaviour(frame.component).map_or("", |behaviour| &behaviour.hooks[frame.hook].name);
        let actor = self.world.borrow().lingering(frame.actor).map(|live| live.describe()).unwrap_or_default();
        format!("mod `{}`, in {}:{hook} on {actor}", schema.owner.as_deref().unwrap_or_default(), schema.name)
    }

    pub fn report_error(&self, frame: Frame, error: &ScriptError) {
        // Numbers in a message often differ from one actor to the next, while the mistake is the same.
        let kind: String = error.message.chars().filter(|it| it.is_alphabetic()).collect();
        if self.outbox.borrow().reported.contains(&(error.file.to_string(), error.line, kind.clone())) {
            return;
        }
        let mut context = self.describe(frame);
        let owner = |frame: &Frame| &self.catalog.schemas[frame.component].owner;
        // The outermost hook of another mod is the one that set this off.
        if let Some(caller) = self.calls.frames.borrow().iter().find(|caller| owner(caller) != owner(&frame)) {
            context += &format!("; set off by {}", self.hook_name(*caller));
        }
        context += "; suspended until the next reload";
        if error.file.is_empty() {
            let message = format!("{} ({context})", error.message);
            return self.report_on(frame.component, Severity::Error, &error.message, message);
        }
        self.report(&kind, error.diagnostic(&self.catalog.library, Severity::Error, &context));
    }

    pub fn report_chain(&self) {
        let mut names = Vec::new();
        for frame in self.calls.frames.borrow().iter().skip(limits::CHAIN_DEPTH / 2) {
            let name = self.hook_name(*frame);
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let ring = names.iter().chain(names.first()).cloned().collect::<Vec<_>>().join(" -> ");
        let message = format!("hooks called each other {} deep, and were cut short: {ring}", limits::CHAIN_DEPTH);
        let error = ScriptError { callers: Vec::new(), ..ScriptError::here(self.lua(), &message) };
        // The same ring may be cut at any of its links.
        names.sort();
        let key = (String::new(), 0, names.concat());
        if self.outbox.borrow_mut().reported.insert(key) {
            self.report("chain", error.diagnostic(&self.catalog.library, Severity::Error, ""));
        }
    }

    /// For what goes wrong outside any hook, where there is no script to hand the error to.
    pub fn or_report<T>(&self, result: mlua::Result<T>) -> Option<T> {
        let report = |error| {
            let message = ScriptError::from(error).message;
            let map = self.world.borrow().settings().map.clone().unwrap_or_default();
            self.report(&message, Diagnostic::error(map, &message));
        };
        result.map_err(report).ok()
    }
}
