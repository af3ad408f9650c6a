//! Writes files on a thread of its own, so that no tick waits for the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use brushfire_content::Diagnostic;

/// The least time between two rounds of writing. A file that changes in every tick is written once a round.
const ROUND: Duration = Duration::from_millis(250);

type Job = (PathBuf, Box<dyn FnOnce(&Path) -> Result<(), Diagnostic> + Send>);

/// Dropping it waits for what is still to be written.
#[derive(Default)]
pub struct Writer {
    thread: Option<(Sender<Job>, JoinHandle<()>, Receiver<Diagnostic>)>,
}

impl Writer {
    /// It replaces any write to the same path that has not begun.
    pub fn write(&mut self, path: PathBuf, write: impl FnOnce(&Path) -> Result<(), Diagnostic> + Send + 'static) {
        let (jobs, ..) = self.thread.get_or_insert_with(|| {
            let ((jobs, inbox), (outbox, failures)) = (channel(), channel());
            (jobs, std::thread::spawn(move || work(&inbox, &outbox)), failures)
        });
        // The thread ends only once this sender is gone.
        let _ = jobs.send((path, Box::new(write)));
    }

    pub fn take_failures(&self) -> Vec<Diagnostic> {
        self.thread.iter().flat_map(|(.., failures)| failures.try_iter()).collect()
    }

    /// Waits for all to be written, and returns what could not be.
    pub fn finish(&mut self) -> Vec<Diagnostic> {
        let Some((jobs, thread, failures)) = self.thread.take() else { return Vec::new() };
        drop(jobs);
        let _ = thread.join();
        failures.try_iter().collect()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.finish();
    }
}

fn work(inbox: &Receiver<Job>, failures: &Sender<Diagnostic>) {
    let mut due = Instant::now();
    while let Ok(first) = inbox.recv() {
        let mut round = BTreeMap::from([first]);
        let later = || inbox.recv_timeout(due.checked_duration_since(Instant::now())?).ok();
        round.extend(std::iter::from_fn(later).chain(inbox.try_iter()));
        round.into_iter().filter_map(|(path, write)| write(&path).err()).for_each(|it| _ = failures.send(it));
        due = Instant::now() + ROUND;
    }
}
