//! Runs the past again in a VM of its own, which nobody sees or hears. The game itself stays as it is meanwhile.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::debug::observing;
use brushfire_sim::journal::Stretch;
use brushfire_sim::{Program, Sim};

/// It is in parts, each of which can be run by itself. A part is a run of spans: ticks, or one whole test.
pub trait Past {
    /// The number of the first span of each part, oldest first.
    fn parts(&self) -> Vec<u64>;
    /// For the thread's observer to follow. It ends soon after `is_done` says so.
    fn run(&self, part: usize, is_done: Rc<dyn Fn() -> bool>) -> Result<(), String>;
}

thread_local! {
    static OF_TEST: RefCell<Option<Rc<dyn Past>>> = const { RefCell::new(None) };
}

/// A test changes its world at will between ticks, so its past is the test itself.
pub(crate) fn with_past<R>(past: Rc<dyn Past>, test: impl FnOnce() -> R) -> R {
    let outer = OF_TEST.replace(Some(past));
    let result = test();
    OF_TEST.set(outer);
    result
}

/// Of the test that is running, or else of this match.
pub fn past_of(sim: &Sim) -> Rc<dyn Past> {
    OF_TEST.with_borrow(Option::clone).unwrap_or_else(|| Rc::new(MatchPast::of(sim)))
}

pub struct MatchPast {
    pub stretches: Vec<Rc<Stretch>>,
    original: Sim,
    /// Kept for the next stretch that ran under the same mods.
    fork: RefCell<Option<Sim>>,
}

impl MatchPast {
    pub fn of(sim: &Sim) -> Self {
        Self {
            stretches: sim.journal().stretches().cloned().collect(),
            original: sim.share(),
            fork: RefCell::default(),
        }
    }

    /// A match that stands before the first tick of a stretch.
    pub fn at_start_of(&self, stretch: &Stretch) -> Result<Sim, String> {
        let kept = self.fork.take().filter(|fork| Arc::ptr_eq(&fork.catalog().library, &stretch.library));
        let new = || Some(self.original.fork(Program::examine(stretch.library.clone()).0?));
        let mut fork = kept.or_else(new).ok_or("the mods of that time no longer load")?;
        observing(None, || fork.return_to(stretch)).map_err(|problem| problem.message)?;
        Ok(self.fork.borrow_mut().insert(fork).share())
    }
}

impl Past for MatchPast {
    fn parts(&self) -> Vec<u64> {
        self.stretches.iter().map(|it| it.numbers().start).collect()
    }

    fn run(&self, part: usize, is_done: Rc<dyn Fn() -> bool>) -> Result<(), String> {
        let stretch = &self.stretches[part];
        let mut fork = self.at_start_of(stretch)?;
        stretch.numbers().take_while(|_| !is_done()).for_each(|_| fork.repeat_tick(stretch));
        Ok(())
    }
}
