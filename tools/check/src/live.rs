//! Checks mods again and again, for a game that is running.

use std::sync::{Mutex, PoisonError};

use brushfire_content::{Checker, Diagnostic, Scanner, Setup};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::examination::Examiner;

/// It reads the disk by itself, so that loading a map to check it does not disturb the one in play.
pub struct LiveChecker {
    setup: Setup,
    /// Made at the first check, which a player never has.
    worker: Mutex<Option<Worker>>,
}

struct Worker {
    scanner: Scanner,
    examiner: Examiner,
    /// Of one thread, which leaves the other cores to the game.
    pool: ThreadPool,
}

impl LiveChecker {
    pub fn new(setup: Setup) -> Self {
        Self { setup, worker: Mutex::default() }
    }
}

impl std::fmt::Debug for LiveChecker {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("LiveChecker").finish_non_exhaustive()
    }
}

impl Checker for LiveChecker {
    fn check(&self, mods: &[String]) -> Vec<Diagnostic> {
        let mut worker = self.worker.lock().unwrap_or_else(PoisonError::into_inner);
        if worker.is_none() {
            let pool =
                ThreadPoolBuilder::new().num_threads(1).stack_size(brushfire_sim::limits::COMPILER_STACK).build();
            *worker = pool.ok().map(|pool| Worker {
                scanner: Scanner::new(self.setup.clone()),
                examiner: Examiner::default(),
                pool,
            });
        }
        let Some(Worker { scanner, examiner, pool }) = &mut *worker else { return Vec::new() };
        pool.install(|| {
            let library = scanner.scan();
            let mut diagnostics = examiner.examine(library.clone(), mods.to_vec()).diagnostics;
            diagnostics.retain(|found| library.owner_of(&found.file).is_some_and(|owner| mods.contains(&owner.id)));
            diagnostics
        })
    }
}
