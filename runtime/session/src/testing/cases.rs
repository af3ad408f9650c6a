//! Finds the tests of a file, and runs one.

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_content::Script;
use brushfire_luau::debug::Milestone;
use brushfire_luau::{Sandbox, ScriptError};
use mlua::{Function, Lua};

use super::api;
use super::harness::Harness;

pub fn declared_tests(
    sandbox: &Sandbox,
    owner: usize,
    script: &Script,
) -> Result<Vec<(String, Function)>, ScriptError> {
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

pub fn run_test(harness: &Rc<RefCell<Harness>>, owner: usize, body: &Function) -> Result<(), ScriptError> {
    let sandbox = harness.borrow().runner.sim.sandbox().clone();
    harness.borrow_mut().reset()?;
    let t = api::table(sandbox.lua(), harness)?;
    sandbox.pass(Milestone::Begin(0));
    let outcome = sandbox.call(owner, None, body, t);
    sandbox.pass(Milestone::End);
    outcome?;
    // This finds state that a reload or save would refuse.
    harness.borrow().runner.sim.snapshot();
    Ok(())
}
