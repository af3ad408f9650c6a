//! Runs a mod's `tests/*.lua` on the real engine.

mod api;
mod cases;
mod harness;
mod rerun;

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::{Diagnostic, Script, Severity};
use brushfire_luau::{ScriptError, Watchdog};
use brushfire_sim::Program;

use self::cases::{declared_tests, run_test};
use self::harness::Harness;
pub use self::harness::{Drawing, Outcome, TestHost, Unheard};
use self::rerun::TestPast;
use crate::debugging::with_past;
use crate::{Persistence, Runner};

/// What the Lua API of tests adds to the logic's.
pub const TEST_DEFINITIONS: &str = include_str!("../../testing.d.luau");

/// Runs the tests of the mod with this id, each in a new world.
pub fn run(program: Program, mod_id: &str, host: Rc<dyn TestHost>, persistence: Persistence) -> Result<(), Diagnostic> {
    let (clock, library) = (host.clone(), program.library().clone());
    let _watchdog = Watchdog::new(Rc::new(move || clock.is_out_of_time() && !brushfire_luau::debug::is_observed()));
    host.begin();
    let mut runner = Runner::empty(program)?;
    runner.persist(persistence);
    let sandbox = runner.sim.sandbox().clone();
    let harness = Rc::new(RefCell::new(Harness::new(runner, host.clone())));
    let finish = |script: &Script, name: &str, error: Option<ScriptError>| {
        harness.borrow_mut().runner.write_storage();
        let mut diagnostics = harness.borrow_mut().take_diagnostics();
        diagnostics.extend(error.map(|error| {
            let file = if error.file.is_empty() { script.file.clone() } else { error.file.clone() };
            ScriptError { file, ..error }.diagnostic(&library, Severity::Error, "")
        }));
        host.finished(Outcome { file: &script.file, name, diagnostics });
    };
    for (owner, it) in library.mods.iter().enumerate().filter(|(_, it)| it.id == mod_id) {
        for script in &it.tests {
            let reset = harness.borrow_mut().reset();
            match reset.and_then(|()| declared_tests(&sandbox, owner, script)) {
                Ok(tests) => {
                    for (index, (name, body)) in
                        tests.iter().enumerate().filter(|(_, it)| host.wants(&script.file, &it.0))
                    {
                        let past = Rc::new(TestPast::new(&harness.borrow(), owner, script, index));
                        finish(script, name, with_past(past, || run_test(&harness, owner, body)).err());
                    }
                }
                Err(error) => finish(script, "", Some(error)),
            }
        }
    }
    Ok(())
}
