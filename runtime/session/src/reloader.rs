//! Rebuilds the program on a worker whenever the mods' files change, so that play never waits for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use brushfire_content::{ActiveMods, Definitions, Diagnostic, Library, Scanner, Setup, Watcher};
use brushfire_sim::limits::COMPILER_STACK;
use brushfire_sim::{Build, Program, StandbyVm};

use crate::live_checks::LiveChecks;

/// How long the worker may take to notice that it should stop or rescan.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// With each rebuild comes a `T` that the worker has made from it.
pub struct Reloader<T> {
    built: Receiver<(Build, T)>,
    findings: Option<Receiver<Vec<Diagnostic>>>,
    rescan: Arc<AtomicBool>,
}

impl<T: Send + 'static> Reloader<T> {
    /// Also returns the first build, which leaves out any mod that is broken.
    pub fn start(setup: Setup, prepare: fn(&Build) -> T) -> std::io::Result<(Self, Build)> {
        let (mut worker, library) = Worker::new(setup, prepare);
        let first = Program::build_around(library, |_| true);
        let (checks, findings) = worker.scanner.setup().checker.clone().map(LiveChecks::start).transpose()?.unzip();
        worker.checks = checks;
        worker.note_running(&first);
        Ok((Self { findings, ..Self::spawn(worker, first.library.clone())? }, first))
    }

    /// For mods that are not played yet. Also returns their files.
    pub fn start_unbuilt(setup: Setup, prepare: fn(&Build) -> T) -> std::io::Result<(Self, Arc<Library>)> {
        let (worker, library) = Worker::new(setup, prepare);
        Ok((Self::spawn(worker, library.clone())?, library))
    }

    fn spawn(worker: Worker<T>, library: Arc<Library>) -> std::io::Result<Self> {
        let ((sender, built), rescan) = (channel(), worker.rescan.clone());
        let thread = std::thread::Builder::new().name("reloader".into()).stack_size(COMPILER_STACK);
        thread.spawn(move || worker.run(library, &sender))?;
        Ok(Self { built, findings: None, rescan })
    }

    /// The newest build since the last call. One without a program means: keep the old one, and show these errors.
    pub fn poll(&self) -> Option<(Build, T)> {
        self.wait(Duration::ZERO)
    }

    pub fn wait(&self, timeout: Duration) -> Option<(Build, T)> {
        let first = self.built.recv_timeout(timeout).inspect_err(|error| {
            if *error == RecvTimeoutError::Disconnected {
                std::thread::sleep(timeout);
            }
        });
        first.into_iter().chain(self.built.try_iter()).last()
    }

    /// What `check` finds in the modder's own mods. It comes a moment after each build that has a program.
    pub fn findings(&self) -> Option<Vec<Diagnostic>> {
        self.findings.as_ref()?.try_iter().last()
    }

    /// Builds again even if no file has changed.
    pub fn rebuild(&self) {
        self.rescan.store(true, Ordering::Relaxed);
    }
}

/// What became of a build.
pub struct Reload {
    pub diagnostics: Vec<Diagnostic>,
    pub swapped: bool,
}

impl Reload {
    /// Hands the program, if there is one, to `swap_in`, which may yet turn it down.
    pub fn of(built: Build, swap_in: impl FnOnce(Program) -> Result<(), Diagnostic>) -> Self {
        let (outcome, mut diagnostics) = (built.program.map(swap_in), built.diagnostics);
        let swapped = matches!(outcome, Some(Ok(())));
        diagnostics.extend(outcome.and_then(Result::err));
        Self { diagnostics, swapped }
    }

    /// In the files as they now are.
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|it| it.is_error()).count()
    }
}

struct Worker<T> {
    watcher: Watcher,
    scanner: Scanner,
    /// The fingerprint of the files that were last built.
    seen: u64,
    running: ActiveMods,
    checks: Option<LiveChecks>,
    standby: StandbyVm,
    /// Those of recent builds. To free thousands of definitions takes long, so it is left to this thread.
    recent: Vec<(Arc<Definitions>, Arc<Library>)>,
    rescan: Arc<AtomicBool>,
    prepare: fn(&Build) -> T,
}

impl<T> Worker<T> {
    fn new(setup: Setup, prepare: fn(&Build) -> T) -> (Self, Arc<Library>) {
        let (watcher, mut scanner) = (Watcher::new(&setup), Scanner::new(setup));
        let library = scanner.scan_at_once();
        let (running, checks, standby, recent, rescan) = Default::default();
        (
            Self { watcher, scanner, seen: library.fingerprint, running, checks, standby, recent, rescan, prepare },
            library,
        )
    }

    fn run(mut self, mut last_built: Arc<Library>, sender: &Sender<(Build, T)>) {
        let mut was_partial = false;
        // The other reference is the `Reloader`'s.
        while Arc::strong_count(&self.rescan) > 1 {
            self.recent.retain(|(definitions, _)| Arc::strong_count(definitions) > 1);
            let (hinted, asked) = (self.watcher.notice(POLL_INTERVAL), self.rescan.swap(false, Ordering::Relaxed));
            if !self.scanner.maps_changed() && !hinted && !asked && !was_partial {
                continue;
            }
            // Only the mods that events name are read at once. Events can be lost, so the rest are when all is quiet.
            let changed = Some(self.watcher.take_changed()).filter(|changed| !changed.is_empty() && !asked);
            was_partial = changed.is_some();
            let Some((built, prepared)) = self.build_once_saved(changed.as_deref(), asked) else { continue };
            built.library.files.prepare_map();
            self.note_running(&built);
            let before = std::mem::replace(&mut last_built, built.library.clone());
            if sender.send((built, prepared)).is_err() {
                return;
            }
            self.standby.prepare(&before, &last_built);
        }
    }

    fn note_running(&mut self, built: &Build) {
        if let Some(program) = &built.program {
            self.recent.push((program.definitions().clone(), built.library.clone()));
            self.running = ActiveMods::of(&built.library, self.scanner.setup().home.as_ref());
            self.checks.iter_mut().for_each(|checks| checks.request(&built.library));
        }
    }

    /// Most saves are one step, so it builds while it waits to see whether another follows, and starts again if one does.
    fn build_once_saved(&mut self, changed: Option<&[PathBuf]>, even_if_unchanged: bool) -> Option<(Build, T)> {
        let seen = self.seen;
        let is_due = |library: &Arc<Library>| even_if_unchanged || library.fingerprint != seen;
        let early_scan = self.scanner.try_scan(changed);
        let draft = early_scan.clone().filter(is_due).map(|library| (library.fingerprint, self.build(library)));
        let library = match (self.watcher.settle(), early_scan) {
            (false, Some(library)) => self.scanner.accept(library),
            _ => self.scanner.scan(),
        };
        self.seen = library.fingerprint;
        match draft {
            Some((fingerprint, built)) if fingerprint == library.fingerprint => Some(built),
            _ => is_due(&library).then(|| self.build(library)),
        }
    }

    fn build(&mut self, library: Arc<Library>) -> (Build, T) {
        let mut built = Program::rebuild_around(library, &mut self.standby, |it| !self.running.has(&it.id));
        let objections = self.running.reload_errors(&built.library);
        if !objections.is_empty() {
            (built.program, built.diagnostics) = (None, objections);
        }
        let prepared = (self.prepare)(&built);
        (built, prepared)
    }
}

#[cfg(test)]
mod tests {
    use brushfire_content::{BaseLocation, write_atomically};

    use super::*;

    /// Plays an editor whose second step comes while the first is being built.
    fn save_again(built: &Build) -> String {
        let base = &built.library.mods[0];
        if &*base.scripts[0].text == "return 1" {
            write_atomically(&base.folder().unwrap().join("scripts/a.lua"), b"return 2").unwrap();
            std::thread::sleep(Duration::from_millis(200));
        }
        base.scripts[0].text.to_string()
    }

    #[test]
    fn a_build_that_a_further_step_of_the_save_overtakes_is_never_played() {
        let folder = tempfile::tempdir().unwrap();
        let save = |name, text: &str| write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
        save("mod.xml", r#"<Mod id="base"/>"#);
        save("scripts/a.lua", "return 0");
        let base = BaseLocation::Folder(folder.path().into());
        let setup = Setup::new(base);
        let (reloader, _) = Reloader::start(setup, save_again).unwrap();
        save("scripts/a.lua", "return 1");
        assert_eq!(reloader.built.recv_timeout(Duration::from_secs(60)).unwrap().1, "return 2");
    }
}
