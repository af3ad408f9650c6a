//! Checks the modder's own mods after each reload, on a thread of its own so that no edit waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use brushfire_content::{BASE, Checker, Diagnostic, Library, Origin};
use brushfire_sim::limits::COMPILER_STACK;
use rustc_hash::FxHashMap;

/// A check waits for so long without another build, which leaves the cores to the frames that show the edit.
const QUIET_TIME: Duration = Duration::from_millis(150);
/// None starts in this time after the first build, which leaves the cores to the loading of the map.
const LOADING_TIME: Duration = Duration::from_millis(600);

pub struct LiveChecks {
    /// The ids of the mods to check.
    requests: Sender<Vec<String>>,
    /// Of each mod that is a folder, as it was first seen.
    first_seen: FxHashMap<String, u64>,
    own: Vec<String>,
}

impl LiveChecks {
    /// Also returns where the findings arrive.
    pub fn start(checker: Arc<dyn Checker>) -> std::io::Result<(Self, Receiver<Vec<Diagnostic>>)> {
        let ((requests, inbox), (outbox, findings)) = (channel(), channel());
        let thread = std::thread::Builder::new().name("checker".into()).stack_size(COMPILER_STACK);
        thread.spawn(move || run(&*checker, &inbox, &outbox))?;
        Ok((Self { requests, first_seen: FxHashMap::default(), own: Vec::new() }, findings))
    }

    /// The modder's own mods are the folders that they named, and any other once they have edited it.
    pub fn request(&mut self, library: &Library) {
        for each in library.mods.iter().filter(|it| it.folder().is_some()) {
            let is_edited = *self.first_seen.entry(each.id.clone()).or_insert(each.fingerprint()) != each.fingerprint();
            let is_named = each.origin == Origin::Requested && each.id != BASE;
            if (is_named || is_edited) && !self.own.contains(&each.id) {
                self.own.push(each.id.clone());
            }
        }
        if !self.own.is_empty() {
            // The thread ends only when nobody is left to tell.
            let _ = self.requests.send(self.own.clone());
        }
    }
}

fn run(checker: &dyn Checker, requests: &Receiver<Vec<String>>, findings: &Sender<Vec<Diagnostic>>) {
    let loaded = Instant::now() + LOADING_TIME;
    while let Ok(mut mods) = requests.recv() {
        loop {
            match requests.recv_timeout(QUIET_TIME.max(loaded.saturating_duration_since(Instant::now()))) {
                Ok(newer) => mods = newer,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        if findings.send(checker.check(&mods)).is_err() {
            return;
        }
    }
}
