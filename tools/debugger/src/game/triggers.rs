//! Decides whether a moment is one to stop at.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::debug::{Arrival, Stack, Step};
use brushfire_luau::{Realm, Sandbox};
use brushfire_session::debugging::{Author, Change, Happening, Moment};
use brushfire_sim::Watch;
use mlua::Value;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::link::Link;
use super::variables::{evaluate, summary};
use crate::settings::{Breakpoint, FileBreakpoints, Settings, file_key};

/// Why the game has stopped.
#[derive(Clone, Debug, Default)]
pub struct Reason {
    /// In the protocol's words.
    pub kind: &'static str,
    pub text: Option<String>,
    pub breakpoints: Vec<u64>,
}

impl Reason {
    pub fn plain(kind: &'static str) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn saying(kind: &'static str, text: impl Into<String>) -> Self {
        Self { kind, text: Some(text.into()), breakpoints: Vec::new() }
    }
}

/// How far a step goes. Depths are of the calls that lead to a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    In,
    Over(u32),
    Out(u32),
    /// Out of a hook that no script has called.
    ToNextHook(u32),
}

/// Where to stop, besides at breakpoints. A step stays in its own kind of script.
pub type Goal = Option<(Realm, Stride)>;

pub fn reaches(goal: Goal, moment: &Moment) -> bool {
    let (Some((realm, stride)), Happening::Step(Step { arrival, depth, .. })) = (goal, &moment.happening) else {
        return false;
    };
    let starts_line = matches!(arrival, Arrival::Entry | Arrival::NewLine);
    realm == moment.sandbox.realm()
        && match stride {
            Stride::In => starts_line,
            Stride::Over(from) => starts_line && *depth <= from,
            Stride::Out(from) => *depth < from,
            Stride::ToNextHook(from) => *arrival == Arrival::Entry && *depth <= from,
        }
}

/// One thread's copy of the settings.
pub struct Triggers {
    pub link: Arc<Link>,
    version: Cell<u64>,
    settings: RefCell<Arc<Settings>>,
    watches: RefCell<Rc<[Watch]>>,
    /// Of each script's file, since to work one out asks the disk.
    keys: RefCell<FxHashMap<String, String>>,
    /// By the id of the breakpoint.
    hits: RefCell<FxHashMap<u64, u64>>,
    has_passed_breakpoint: Cell<bool>,
}

impl Triggers {
    pub fn new(link: Arc<Link>) -> Self {
        let (version, settings, watches, keys, hits, has_passed_breakpoint) = Default::default();
        Self { link, version, settings, watches, keys, hits, has_passed_breakpoint }
    }

    fn refresh(&self) {
        let version = self.link.version();
        if self.version.replace(version) != version {
            let settings = self.link.settings();
            let watches = Rc::from_iter(settings.watches.iter().map(|(watch, _)| watch.clone()));
            if watches != *self.watches.borrow() {
                self.watches.replace(watches);
            }
            self.settings.replace(settings);
        }
    }

    pub fn watches(&self) -> Rc<[Watch]> {
        self.watches.borrow().clone()
    }

    fn in_file(&self, sandbox: &Sandbox, file: &str) -> Vec<(u32, Breakpoint)> {
        let mut keys = self.keys.borrow_mut();
        let key = keys.entry(file.into()).or_insert_with(|| file_key(file));
        let place = |it: &FileBreakpoints| match sandbox.library().script(file) {
            Some((_, script)) => it.placed_in(&script.text),
            None => it.lines.clone(),
        };
        self.settings.borrow().lines.get(key).map(place).unwrap_or_default()
    }

    /// Brings a VM's breakpoints up to date.
    pub fn arm(&self, sandbox: &Sandbox) {
        self.refresh();
        sandbox.set_breakpoints(self.version.get(), |file| {
            self.in_file(sandbox, file).into_iter().map(|it| it.0).collect()
        });
    }

    /// Hits are counted and messages printed only with `is_first_time`. In the past, every hit is one to stop at.
    pub fn reason(&self, moment: &Moment, is_first_time: bool) -> Option<Reason> {
        if self.has_passed_breakpoint.take() {
            moment.sandbox.renew_breakpoints();
        }
        let (mut reason, candidates) = match moment.happening {
            Happening::Step(Step { is_breakpoint: true, line, .. }) => {
                self.has_passed_breakpoint.set(true);
                let file = moment.stack?.frames().next()?.file;
                let lines = moment.sandbox.breakpoints_at(&file, line);
                let here = self.in_file(moment.sandbox, &file).into_iter().filter(|(line, _)| lines.contains(line));
                (Reason::plain("breakpoint"), Vec::from_iter(here.map(|(_, it)| it)))
            }
            Happening::Change(change) => {
                let settings = self.settings.borrow();
                let on_it = settings.watches.iter().filter(|(watch, _)| *watch == change.watch);
                (Reason::saying("data breakpoint", describe(change)), on_it.map(|(_, it)| it.clone()).collect())
            }
            Happening::Error(error) => {
                return self.settings.borrow().stops_on_errors.then(|| Reason::saying("exception", &error.message));
            }
            Happening::Step(_) | Happening::Milestone => return None,
        };
        for breakpoint in candidates {
            match self.is_met(&breakpoint, moment.stack, is_first_time) {
                Ok(false) => continue,
                Ok(true) => {}
                Err(problem) => reason.text = Some(format!("The breakpoint's condition failed: {problem}")),
            }
            reason.breakpoints.push(breakpoint.id);
        }
        (!reason.breakpoints.is_empty()).then_some(reason)
    }

    fn is_met(&self, breakpoint: &Breakpoint, stack: Option<&Stack>, is_first_time: bool) -> Result<bool, String> {
        let frame = stack.and_then(|stack| stack.frames().next().map(|frame| (stack.sandbox, frame)));
        if let Some((condition, (sandbox, frame))) = breakpoint.condition.as_ref().zip(frame.as_ref())
            && matches!(evaluate(sandbox, frame, condition)?, Value::Nil | Value::Boolean(false))
        {
            return Ok(false);
        }
        if is_first_time {
            let hits = *self.hits.borrow_mut().entry(breakpoint.id).and_modify(|hits| *hits += 1).or_insert(1);
            if breakpoint.hits.is_some_and(|wanted| !wanted.holds(hits)) {
                return Ok(false);
            }
        }
        if let Some((message, (sandbox, frame))) = breakpoint.log_message.as_ref().zip(frame).filter(|_| is_first_time)
        {
            let text = filled(message, |expression| match evaluate(sandbox, &frame, expression) {
                Ok(Value::String(text)) => text.to_string_lossy(),
                Ok(value) => summary(sandbox, &value),
                Err(problem) => format!("<{problem}>"),
            });
            self.link.event("output", json!({ "category": "stdout", "output": text + "\n" }));
        }
        Ok(breakpoint.log_message.is_none())
    }
}

fn describe(Change { watch, before, after, author, .. }: &Change) -> String {
    let by = match author {
        Author::Script { file, line, .. } => format!("{}:{line}", file.rsplit(['/', '\\']).next().unwrap_or_default()),
        Author::Engine(system) => format!("the engine ({system})"),
    };
    format!("{by} changed {} from {:.200} to {:.200}", watch.place, before.to_string(), after.to_string())
}

/// With the value of each `{expression}` in its place. An expression may have braces of its own.
fn filled(message: &str, value_of: impl Fn(&str) -> String) -> String {
    let (mut text, mut depth, mut start) = (String::new(), 0, 0);
    for (at, letter) in message.char_indices() {
        match (letter, depth) {
            ('{', 0) => (depth, start) = (1, at),
            ('{', _) => depth += 1,
            (_, 0) => text.push(letter),
            ('}', _) => {
                depth -= 1;
                text.extend((depth == 0).then(|| value_of(&message[start + 1..at])));
            }
            _ => {}
        }
    }
    text + if depth > 0 { &message[start..] } else { "" }
}
