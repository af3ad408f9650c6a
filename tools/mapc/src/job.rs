//! What the caller chooses about a compile, and what it hears back while that runs.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use brushfire_content::{Diagnostic, Severity};
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For a look while editing: coarse light and loose visibility.
    Quick,
    Full,
}

/// Hears which step is running and how much of it is done, from 0 to 1. Any thread may call it.
pub type ProgressFn<'a> = &'a (dyn Fn(&'static str, f32) + Sync);

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub quality: Quality,
    /// A leak is then a warning, and the map has the way out drawn in it.
    pub allows_leak: bool,
    pub progress: ProgressFn<'a>,
    /// Once this is set, the compile soon ends with an error.
    pub cancel: Option<&'a AtomicBool>,
}

impl Job<'_> {
    pub fn new(quality: Quality) -> Self {
        Self { quality, allows_leak: false, progress: &|_, _| {}, cancel: None }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let cancelled = self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed));
        if cancelled { Err(Problem::new(0, "the compile was cancelled")) } else { Ok(()) }
    }

    /// Does `work` for each index below `count`, on all cores.
    pub(crate) fn each<T: Send>(
        &self,
        step: &'static str,
        count: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, Problem> {
        let done = AtomicUsize::new(0);
        let one = |index| {
            self.check()?;
            let result = work(index);
            (self.progress)(step, (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / count as f32);
            Ok(result)
        };
        (0..count).into_par_iter().with_max_len(8).map(one).collect()
    }
}

/// Something wrong at a line of the source, or at 0 for the map as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

impl Problem {
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    pub fn in_file(&self, file: &str, severity: Severity) -> Diagnostic {
        Diagnostic { severity, ..Diagnostic::error(file, &self.message).at(self.line, 0) }
    }
}
