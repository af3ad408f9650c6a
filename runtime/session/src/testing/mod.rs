//! Runs a mod's `tests/*.lua` on the real engine.

mod context;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Script, Severity};
use mlua::{Function, Lua, Table};

use crate::host::Host;
use crate::script::{Fault, Watchdog};
use crate::{ActorId, Data, Event, Match, Program, Sim, limits};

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

/// What a player's screens are to draw.
pub struct Glimpse {
    /// The test's own, to be read and not run.
    pub sim: Sim,
    pub player: ActorId,
    /// Those emitted since the screens last drew.
    pub events: Vec<(Arc<str>, Data)>,
}

#[derive(Default)]
pub struct Drawing {
    pub texts: Vec<String>,
    pub printed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The logic has no clock, terminal or screens, so a run borrows them.
pub trait Runner {
    /// A file or a test begins: its time limit starts, and its screens are new.
    fn begin(&self);
    fn is_out_of_time(&self) -> bool;
    fn wants(&self, file: &str, name: &str) -> bool;
    fn print(&self, line: &str);
    fn draw(&self, glimpse: Glimpse) -> Drawing;
    fn finished(&self, outcome: Outcome);
}

struct Session {
    host: Rc<Host>,
    runner: Rc<dyn Runner>,
    /// What the views would have been told, since the test last asked.
    events: RefCell<Vec<Event>>,
    /// The emitted events that the screens have yet to hear.
    unheard: RefCell<Vec<(Arc<str>, Data)>>,
}

/// Runs the tests of the mod with this id, each in a new world.
pub fn run(program: Program, mod_id: &str, runner: Rc<dyn Runner>) {
    let clock = runner.clone();
    let _watchdog = Watchdog::new(Rc::new(move || clock.is_out_of_time()));
    let (events, unheard) = Default::default();
    let session = Rc::new(Session { host: program.into_host(), runner, events, unheard });
    let library = session.host.catalog.library.clone();
    session.host.outbox.borrow_mut().has_audience = true;
    for (owner, it) in library.mods.iter().enumerate().filter(|(_, it)| it.id == mod_id) {
        for script in &it.tests {
            session.runner.begin();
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
        sandbox.make_quick(&globals)?;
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
        self.unheard.take();
        self.host.outbox.borrow_mut().reported.clear();
        self.host.behaviours.iter().flatten().for_each(|behaviour| behaviour.stopped.set(false));
        self.host.begin(&Match::default()).map_err(|problem| Fault { message: problem.message, ..Fault::default() })
    }

    fn run_test(self: &Rc<Self>, owner: usize, body: &Function) -> Result<(), Fault> {
        self.runner.begin();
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
        let (mut events, mut unheard) = (self.events.borrow_mut(), self.unheard.borrow_mut());
        for (event, _) in self.host.outbox.borrow_mut().events.drain(..) {
            if let Event::Emitted { name, data } = &event {
                unheard.push((name.clone(), data.clone()));
            }
            events.push(event);
        }
        events.truncate(limits::PENDING_EVENTS);
        unheard.truncate(limits::PENDING_EVENTS);
    }

    /// Returns the text on the player's screens. Their errors count as the logic's do.
    fn draw(&self, player: ActorId) -> Vec<String> {
        let glimpse = Glimpse { sim: Sim::of(self.host.clone()), player, events: self.unheard.take() };
        let Drawing { texts, printed, diagnostics } = self.runner.draw(glimpse);
        printed.iter().for_each(|line| self.runner.print(line));
        self.host.outbox.borrow_mut().diagnostics.extend(diagnostics);
        texts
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
