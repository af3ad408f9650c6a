//! The match that a test drives, with all that it has said and shown so far.

use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Diagnostic;
use brushfire_luau::{ScriptError, Watchdog, refuse};
use brushfire_sim::{ActorId, Data, Event, MatchSettings, limits};

use crate::frame::PreviousPoses;
use crate::{MatchFrame, MatchSetup, Runner};

pub struct Outcome<'a> {
    pub file: &'a str,
    /// Empty if the file itself failed to run.
    pub name: &'a str,
    /// It passed if none of these is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome<'_> {
    pub fn passed(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// What came of one frame of a player's screens.
#[derive(Default)]
pub struct Drawing {
    pub texts: Vec<String>,
    pub printed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The clock, the terminal and the screens that a run of tests uses.
pub trait TestHost {
    /// A file or a test begins: its time limit starts, and its screens are new.
    fn begin(&self);
    fn is_out_of_time(&self) -> bool;
    fn wants(&self, file: &str, name: &str) -> bool;
    fn print(&self, line: &str);
    /// `events` were emitted since the screens last drew.
    fn draw(&self, frame: MatchFrame, events: &[(Arc<str>, Data)]) -> Drawing;
    fn finished(&self, outcome: Outcome);
}

pub struct Harness {
    pub runner: Runner,
    /// What the views would have been told, since the test last asked.
    pub events: Vec<Event>,
    pub diagnostics: Vec<Diagnostic>,
    /// The emitted events that the screens have yet to hear.
    unheard: Vec<(Arc<str>, Data)>,
    host: Rc<dyn TestHost>,
}

impl Harness {
    pub fn new(runner: Runner, host: Rc<dyn TestHost>) -> Self {
        Self { runner, events: Vec::new(), diagnostics: Vec::new(), unheard: Vec::new(), host }
    }

    /// Call before each file and each test.
    pub fn reset(&mut self) -> Result<(), ScriptError> {
        self.host.begin();
        self.collect();
        (self.events, self.unheard) = Default::default();
        self.runner.sim.forget_errors();
        let started = self.load_map(MatchSettings::default());
        started.map_err(|problem| ScriptError { message: problem.message, ..ScriptError::default() })
    }

    /// With no players.
    pub fn load_map(&mut self, settings: MatchSettings) -> Result<(), Diagnostic> {
        let people = std::mem::take(&mut self.runner.people);
        self.runner.restart(&MatchSetup { settings, bots: 0 }).inspect_err(|_| self.runner.people = people)
    }

    pub fn tick(&mut self, count: f64) -> mlua::Result<()> {
        for _ in 0..count as u64 {
            Watchdog::check().or_else(refuse)?;
            self.runner.tick();
            self.collect();
        }
        Ok(())
    }

    /// Passes on printed lines, and keeps the other events and the diagnostics for the test to look at.
    pub fn collect(&mut self) {
        for event in self.runner.sim.take_events() {
            match &event {
                Event::Printed(line) => self.host.print(line),
                Event::Emitted { name, data } => self.unheard.push((name.clone(), data.clone())),
                _ => {}
            }
            self.events.extend((!matches!(event, Event::Printed(_))).then_some(event));
        }
        self.events.truncate(limits::PENDING_EVENTS);
        self.unheard.truncate(limits::PENDING_EVENTS);
        self.diagnostics.extend(self.runner.sim.take_diagnostics());
    }

    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.collect();
        std::mem::take(&mut self.diagnostics)
    }

    /// Returns the text on the player's screens. Their errors count as the logic's do.
    pub fn draw(&mut self, player: ActorId) -> Vec<String> {
        let poses = PreviousPoses::default();
        let frame = MatchFrame::interpolated(&self.runner.sim, Some(player), &poses, 0.0);
        let Drawing { texts, printed, diagnostics } = self.host.draw(frame, &std::mem::take(&mut self.unheard));
        printed.iter().for_each(|line| self.host.print(line));
        self.diagnostics.extend(diagnostics);
        texts
    }
}
