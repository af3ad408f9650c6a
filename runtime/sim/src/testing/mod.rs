//! Runs a mod's `tests/*.lua` on the real engine.

mod context;

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::{Diagnostic, Script, Severity};
use mlua::{Function, Lua, Table};

use crate::host::Host;
use crate::script::{Fault, Watchdog};
use crate::{Event, Match, Program};

/// What the Lua API of tests adds to [`crate::API_DEFINITIONS`].
pub const TEST_DEFINITIONS: &str = include_str!("../../testing.d.luau");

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

/// The logic has no clock and no terminal, so a run borrows them.
pub trait Runner {
    /// Starts the time limit anew, as a file or a test begins.
    fn restart_clock(&self);
    fn is_out_of_time(&self) -> bool;
    fn wants(&self, file: &str, name: &str) -> bool;
    fn print(&self, line: &str);
    fn finished(&self, outcome: Outcome);
}

struct Session {
    host: Rc<Host>,
    runner: Rc<dyn Runner>,
    /// What the views would have been told, since the test last asked.
    events: RefCell<Vec<Event>>,
}

/// Runs the tests of the mod with this id, each in a new world.
pub fn run(program: Program, mod_id: &str, runner: Rc<dyn Runner>) {
    let clock = runner.clone();
    let _watchdog = Watchdog::new(Rc::new(move || clock.is_out_of_time()));
    let session = Rc::new(Session { host: program.into_host(), runner, events: RefCell::default() });
    let library = session.host.catalog.library.clone();
    session.host.outbox.borrow_mut().has_audience = true;
    for (owner, it) in library.mods.iter().enumerate().filter(|(_, it)| it.id == mod_id) {
        for script in &it.tests {
            session.runner.restart_clock();
            match session.declared_tests(owner, script) {
                Ok(tests) => {
                    for (name, body) in tests.iter().filter(|(name, _)| session.runner.wants(&script.file, name)) {
                        let result = session.run_test(owner, body);
                        session.finish(script, name, result);
                    }
                }
                Err(fault) => session.finish(script, "", Err(fault)),
            }
        }
    }
}

impl Session {
    fn declared_tests(&self, owner: usize, script: &Script) -> Result<Vec<(String, Function)>, Fault> {
        let sandbox = &self.host.sandbox;
        let (globals, tests) = (sandbox.scratch_globals(owner)?, Rc::new(RefCell::new(Vec::new())));
        let declared = tests.clone();
        let declare = move |_: &Lua, test: (String, Function)| {
            declared.borrow_mut().push(test);
            Ok(())
        };
        globals.raw_set("test", sandbox.lua().create_function(declare)?)?;
        self.begin()?;
        sandbox.call(owner, None, &sandbox.compile(script, &globals)?, ())?;
        Ok(tests.take())
    }

    fn begin(&self) -> Result<(), Fault> {
        self.events.take();
        self.host.outbox.borrow_mut().reported.clear();
        self.host.behaviours.iter().flatten().for_each(|behaviour| behaviour.stopped.set(false));
        self.host.begin(&Match::default()).map_err(|problem| Fault { message: problem.message, ..Fault::default() })
    }

    fn run_test(self: &Rc<Self>, owner: usize, body: &Function) -> Result<(), Fault> {
        self.runner.restart_clock();
        self.begin()?;
        let context: Table = context::table(self)?;
        self.host.sandbox.call(owner, None, body, context)?;
        // This finds state that a reload or save would refuse.
        self.host.snapshot();
        Ok(())
    }

    /// Passes on printed lines, and keeps the other events for the test to look at.
    fn collect_events(&self) {
        self.host.sandbox.take_printed().iter().for_each(|line| self.runner.print(line));
        let mut events = self.events.borrow_mut();
        events.extend(self.host.outbox.borrow_mut().events.drain(..).map(|(event, _)| event));
        events.truncate(crate::limits::PENDING_EVENTS);
    }

    fn finish(&self, script: &Script, name: &str, result: Result<(), Fault>) {
        self.collect_events();
        let mut diagnostics = std::mem::take(&mut self.host.outbox.borrow_mut().diagnostics);
        diagnostics.extend(result.err().map(|fault| {
            let file = if fault.file.is_empty() { script.file.clone() } else { fault.file.clone() };
            Fault { file, ..fault }.diagnostic(&self.host.catalog.library, Severity::Error, "")
        }));
        self.runner.finished(Outcome { file: &script.file, name, diagnostics });
    }
}
