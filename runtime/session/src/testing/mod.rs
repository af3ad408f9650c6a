//! Runs a mod's `tests/*.lua` on the real engine.

mod api;
mod harness;

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::{Diagnostic, Script, Severity};
use brushfire_luau::{Sandbox, ScriptError, Watchdog};
use brushfire_sim::Program;
use mlua::{Function, Lua};

use self::harness::Harness;
pub use self::harness::{Drawing, Outcome, TestHost, Unheard};
use crate::Runner;

/// What the Lua API of tests adds to the logic's.
pub const TEST_DEFINITIONS: &str = include_str!("../../testing.d.luau");

/// Runs the tests of the mod with this id, each in a new world.
pub fn run(program: Program, mod_id: &str, host: Rc<dyn TestHost>) -> Result<(), Diagnostic> {
    let (clock, library) = (host.clone(), program.library().clone());
    let _watchdog = Watchdog::new(Rc::new(move || clock.is_out_of_time()));
    host.begin();
    let runner = Runner::empty(program)?;
    let sandbox = runner.sim.sandbox().clone();
    let harness = Rc::new(RefCell::new(Harness::new(runner, host.clone())));
    let finish = |script: &Script, name: &str, error: Option<ScriptError>| {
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
                    for (name, body) in tests.iter().filter(|(name, _)| host.wants(&script.file, name)) {
                        finish(script, name, run_test(&harness, owner, body).err());
                    }
                }
                Err(error) => finish(script, "", Some(error)),
            }
        }
    }
    Ok(())
}

fn declared_tests(sandbox: &Sandbox, owner: usize, script: &Script) -> Result<Vec<(String, Function)>, ScriptError> {
    let (globals, tests) = (sandbox.scratch_globals(owner)?, Rc::new(RefCell::new(Vec::new())));
    sandbox.make_quick(&globals)?;
    let declared = tests.clone();
    let declare = move |_: &Lua, test: (String, Function)| {
        declared.borrow_mut().push(test);
        Ok(())
    };
    globals.raw_set("test", sandbox.lua().create_function(declare)?)?;
    sandbox.call(owner, None, &sandbox.compile(script, &globals)?, ())?;
    Ok(tests.take())
}

fn run_test(harness: &Rc<RefCell<Harness>>, owner: usize, body: &Function) -> Result<(), ScriptError> {
    let sandbox = harness.borrow().runner.sim.sandbox().clone();
    harness.borrow_mut().reset()?;
    sandbox.call(owner, None, body, api::table(sandbox.lua(), harness)?)?;
    // This finds state that a reload or save would refuse.
    harness.borrow().runner.sim.snapshot();
    Ok(())
}
