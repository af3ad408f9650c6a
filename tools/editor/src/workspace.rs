//! One mod, and the thread that keeps its analysis and its diagnostics up to date.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use brushfire_check::{Examiner, Usage};
use brushfire_content::{Diagnostic, Scanner, Setup, Watcher, sets};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::analysis::Analysis;
use crate::diagnostics;
use crate::document::{Document, Text, uri_of};

/// How often the disk's changes are looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Sends a notification to the editor.
pub type Notifier = Arc<dyn Fn(&str, serde_json::Value) + Send + Sync>;

/// The open files, by their paths. Each has the editor's own spelling of its URI, and its text.
type Buffers = FxHashMap<PathBuf, (String, Arc<str>)>;

#[derive(Default)]
struct Results {
    /// The count of the edits that they take in.
    version: u64,
    analysis: Option<Arc<Analysis>>,
    diagnostics: Arc<Vec<Diagnostic>>,
}

#[derive(Default)]
struct Shared {
    results: Mutex<Results>,
    changed: Condvar,
}

pub struct Workspace {
    edits: Sender<(u64, Buffers)>,
    version: u64,
    shared: Arc<Shared>,
}

impl Workspace {
    pub fn open(mut setup: Setup, root: &Path, notify: Notifier) -> std::io::Result<Self> {
        // The first of two names for one folder is the one that messages use.
        setup.mods.insert(0, root.into());
        let ((edits, inbox), shared) = (channel(), Arc::<Shared>::default());
        let (root, theirs) = (root.to_owned(), shared.clone());
        let thread =
            std::thread::Builder::new().name("examiner".into()).stack_size(brushfire_sim::limits::COMPILER_STACK);
        thread.spawn(move || {
            let (watcher, scanner) = (Watcher::new(&setup), Scanner::new(setup));
            let (examiner, published) = Default::default();
            Worker { root, scanner, examiner, shared: theirs, notify, published }.run(&inbox, watcher);
        })?;
        Ok(Self { edits, version: 0, shared })
    }

    /// Call with all of the mod's open files whenever one changes.
    pub fn update<'a>(&mut self, documents: impl Iterator<Item = &'a Document>) {
        self.version += 1;
        let buffers = documents.map(|it| (it.file.clone(), (it.uri.clone(), it.text.text.clone()))).collect();
        // The thread outlives this.
        let _ = self.edits.send((self.version, buffers));
    }

    fn results(&self, version: u64) -> MutexGuard<'_, Results> {
        let results = self.shared.results.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.shared.changed.wait_timeout_while(results, LONGEST_WAIT, |it| it.version < version);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The latest there is. Only the first is waited for.
    pub fn analysis(&self) -> Option<Arc<Analysis>> {
        self.results(1).analysis.clone()
    }

    /// Of the texts as they are now, since a fix must not be applied to any other.
    pub fn diagnostics(&self) -> Arc<Vec<Diagnostic>> {
        self.results(self.version).diagnostics.clone()
    }
}

struct Worker {
    root: PathBuf,
    scanner: Scanner,
    examiner: Examiner,
    shared: Arc<Shared>,
    notify: Notifier,
    /// The URIs that had diagnostics last time, and so must be told when they have none.
    published: Vec<String>,
}

impl Worker {
    fn run(mut self, edits: &Receiver<(u64, Buffers)>, mut watcher: Watcher) {
        let Ok(mut latest) = edits.recv() else { return };
        loop {
            latest = edits.try_iter().last().unwrap_or(latest);
            let (version, buffers) = &latest;
            // The panic has been printed, and the next keystroke may well mend whatever led to it.
            if catch_unwind(AssertUnwindSafe(|| self.examine(*version, buffers))).is_err() {
                self.finish(*version, None, Vec::new());
            }
            loop {
                match edits.recv_timeout(POLL_INTERVAL) {
                    Ok(newer) => break latest = newer,
                    Err(RecvTimeoutError::Timeout) if watcher.wait(Duration::ZERO) => break,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        }
    }

    fn examine(&mut self, version: u64, buffers: &Buffers) {
        self.scanner.unsaved = buffers.iter().map(|(file, (_, text))| (file.clone(), text.clone())).collect();
        let everything = self.scanner.scan_at_once();
        let id = everything.at(&self.root).map(|it| it.id.clone());
        let examination = self.examiner.examine(everything.clone(), Vec::from_iter(id.clone()));
        let analysis = examination.project.and_then(|project| {
            let owner = project.library().mods.iter().position(|it| Some(&it.id) == id.as_ref())?;
            Some(Arc::new(Analysis { project, everything: everything.clone(), owner }))
        });
        // The first completion of a tag would otherwise have to read every model.
        analysis.iter().for_each(|it| _ = it.project.candidates(sets::TAG, &Usage::default(), it.subject()));
        self.finish(version, analysis, examination.diagnostics.clone());

        let mut by_file =
            FxHashMap::<PathBuf, Vec<&Diagnostic>>::from_iter(buffers.keys().map(|it| (it.clone(), Vec::new())));
        for found in &examination.diagnostics {
            let is_own = Path::new(&found.file).starts_with(&self.root) && Path::new(&found.file) != self.root;
            by_file
                .entry(if is_own { found.file.clone().into() } else { self.root.join("mod.xml") })
                .or_default()
                .push(found);
        }
        let mut stale = std::mem::take(&mut self.published);
        for (file, found) in by_file {
            let (name, buffer) = (file.display().to_string(), buffers.get(&file));
            let Some(uri) = buffer.map(|(uri, _)| uri.clone()).or_else(|| uri_of(&file)) else { continue };
            let text =
                Text::new(buffer.map(|(_, text)| &**text).or_else(|| everything.text(&name)).unwrap_or_default());
            let found = Vec::from_iter(found.into_iter().map(|it| diagnostics::describe(it, &name, &text)));
            (self.notify)("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": found }));
            stale.retain(|it| *it != uri);
            self.published.extend(found.first().map(|_| uri));
        }
        for uri in stale {
            (self.notify)("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": [] }));
        }
    }

    /// A file that is half typed declares nothing, so the analysis from before it broke is the more useful.
    fn finish(&self, version: u64, analysis: Option<Arc<Analysis>>, diagnostics: Vec<Diagnostic>) {
        let mut results = self.shared.results.lock().unwrap_or_else(PoisonError::into_inner);
        let is_better =
            |new: &Arc<Analysis>| results.analysis.as_ref().is_none_or(|old| new.broken_files() <= old.broken_files());
        let analysis = analysis.filter(is_better).or_else(|| results.analysis.clone());
        let earlier = std::mem::replace(&mut *results, Results { version, analysis, diagnostics: diagnostics.into() });
        self.shared.changed.notify_all();
        drop((results, earlier));
    }
}
