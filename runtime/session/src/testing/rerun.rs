//! Runs a test again from its start, for a debugger that goes back in it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use brushfire_content::Script;
use brushfire_luau::debug::observing;
use brushfire_luau::{ScriptError, Watchdog};
use brushfire_sim::world::storage::Storage;
use brushfire_sim::{Program, Sim};

use super::cases::{declared_tests, run_test};
use super::harness::{Harness, TestHost};
use crate::Runner;
use crate::debugging::Past;

pub struct TestPast {
    original: Sim,
    host: Rc<dyn TestHost>,
    owner: usize,
    script: Script,
    /// Among the tests of its file.
    index: usize,
    /// As the test found it.
    storage: Storage,
    harness: OnceCell<Option<Rc<RefCell<Harness>>>>,
}

impl TestPast {
    pub fn new(running: &Harness, owner: usize, script: &Script, index: usize) -> Self {
        let (original, host) = (running.runner.sim.share(), running.host.clone());
        let storage = running.initial_storage.clone().unwrap_or_else(|| original.storage().clone());
        Self { original, host, owner, script: script.clone(), index, storage, harness: OnceCell::new() }
    }

    fn open(&self) -> Option<Rc<RefCell<Harness>>> {
        let mut sim = self.original.fork(Program::examine(self.original.catalog().library.clone()).0?);
        sim.set_audience(true);
        let mut harness = Harness::new(Runner::of(sim), self.host.muted());
        harness.initial_storage = Some(self.storage.clone());
        Some(Rc::new(RefCell::new(harness)))
    }
}

impl Past for TestPast {
    fn parts(&self) -> Vec<u64> {
        vec![0]
    }

    fn run(&self, _: usize, is_done: Rc<dyn Fn() -> bool>) -> Result<(), String> {
        let harness = self.harness.get_or_init(|| self.open()).as_ref().ok_or("the mods no longer load")?;
        let (sandbox, _watchdog) = (harness.borrow().runner.sim.sandbox().clone(), Watchdog::new(is_done));
        let declare = || {
            harness.borrow_mut().reset()?;
            declared_tests(&sandbox, self.owner, &self.script)
        };
        let tests = observing(None, declare).map_err(|ScriptError { message, .. }| message)?;
        harness.borrow_mut().take_diagnostics();
        // Whether it passes is for the run itself to say.
        tests.get(self.index).into_iter().for_each(|(_, body)| _ = run_test(harness, self.owner, body));
        Ok(())
    }
}
