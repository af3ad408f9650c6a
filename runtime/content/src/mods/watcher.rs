//! Hints that it is time to scan again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _, WatcherKind};
use rustc_hash::FxHashSet;

use super::package::Location;
use super::{BaseLocation, Setup, installed};
use crate::files::names::is_notes_or_log;
use crate::files::tree::{BASE_FOLDERS, Entry, FileFilter, Tree, hash_of};

/// The silence after an event that ends a save. Editors take well under this between their steps.
const QUIET: Duration = Duration::from_millis(10);
/// The silence after which it is worth starting on a save. One step of an editor comes as several events.
const SHORT_QUIET: Duration = Duration::from_millis(1);
/// The longest that events, or a file held open for writing, put a hint off.
const LONGEST_SETTLE: Duration = Duration::from_secs(1);
/// Events can fail silently, as on network shares, so the disk is also compared this often.
const RECHECK: Duration = Duration::from_secs(1);
/// How often the disk is compared once events have failed.
const POLL: Duration = Duration::from_millis(100);

/// A folder or archive whose changes matter.
struct Root {
    /// Absolute, as events name it.
    path: PathBuf,
    /// As the [`Setup`] names it.
    given: PathBuf,
    filter: FileFilter,
    signature: Option<u64>,
    /// Whether an event has come since `signature` was taken.
    had_event: bool,
}

impl Root {
    fn current_signature(&self) -> Option<u64> {
        let metadata = fs::metadata(&self.path).ok()?;
        if metadata.is_file() {
            return Some(Entry::on_disk(String::new(), &metadata).stamp);
        }
        Some(Tree::of_folder(&self.path, self.filter).map_or_else(hash_of, |tree| tree.signature))
    }

    fn covers(&self, path: &Path) -> bool {
        path.strip_prefix(&self.path).is_ok_and(|inner| {
            inner.as_os_str().is_empty() || self.filter.admits(&inner.to_string_lossy().replace('\\', "/"))
        })
    }

    fn watch(&self, watcher: &mut RecommendedWatcher) -> notify::Result<()> {
        if self.filter == FileFilter::Base {
            // The rest of the repository, with its build folder, is none of base's.
            watcher.watch(&self.path, RecursiveMode::NonRecursive)?;
            let mut folders = BASE_FOLDERS.iter().map(|name| self.path.join(name)).filter(|folder| folder.is_dir());
            folders.try_for_each(|folder| watcher.watch(&folder, RecursiveMode::Recursive))
        } else if self.path.is_dir() {
            watcher.watch(&self.path, RecursiveMode::Recursive)
        } else {
            // An archive is replaced rather than changed, and a missing folder may yet be made.
            let parent = self.path.parent().filter(|parent| parent.is_dir());
            parent.map_or(Ok(()), |parent| watcher.watch(parent, RecursiveMode::NonRecursive))
        }
    }
}

/// Watches everything that a [`Setup`] names. Make it before the first scan, so that no change falls between.
pub struct Watcher {
    roots: Vec<Root>,
    /// `None` when polling.
    notifier: Option<RecommendedWatcher>,
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    next_comparison: Instant,
    /// Of the latest change: when its first and its last event came.
    began: Instant,
    last_event_at: Instant,
    /// Whether the last comparison found a change that no event told of.
    missed: bool,
    /// The roots that events have come from since [`Self::take_changed`], as they were given.
    changed: FxHashSet<PathBuf>,
}

impl Watcher {
    pub fn new(setup: &Setup) -> Self {
        let mut watcher = Self::polling(setup);
        watcher.listen();
        watcher
    }

    /// A watcher that uses no file events.
    pub fn polling(setup: &Setup) -> Self {
        let base = match &setup.base {
            BaseLocation::Folder(folder) => Some((folder.clone(), FileFilter::Base)),
            BaseLocation::Embedded(_) => None,
        };
        let mods = setup.mods.iter().filter_map(|path| Location::of(path).path().map(Path::to_owned)).map(|path| {
            let is_repository = path.join("Cargo.toml").is_file() && path.join("runtime").is_dir();
            (path, if is_repository { FileFilter::Base } else { FileFilter::Mod })
        });
        let home = setup.home.iter().flat_map(|home| {
            let linked =
                installed::locations_in(&home.mods()).into_iter().filter_map(|mod_| mod_.path().map(Path::to_owned));
            linked.filter(|path| path.is_symlink()).chain([home.mods()])
        });
        let others = setup.content.iter().cloned().chain(home).map(|folder| (folder, FileFilter::Content));
        let root = |(given, filter): (PathBuf, FileFilter)| {
            let path = fs::canonicalize(&given).or_else(|_| std::path::absolute(&given)).unwrap_or(given.clone());
            let root = Root { path, given, filter, signature: None, had_event: false };
            Root { signature: root.current_signature(), ..root }
        };
        let roots = base.into_iter().chain(mods).chain(others).map(root).collect();
        let (sender, events) = mpsc::channel();
        let now = Instant::now();
        Self {
            roots,
            notifier: None,
            sender,
            events,
            next_comparison: now + POLL,
            began: now,
            last_event_at: now,
            missed: false,
            changed: FxHashSet::default(),
        }
    }

    fn listen(&mut self) {
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let notifier = RecommendedWatcher::new(self.sender.clone(), config.with_follow_symlinks(false));
        self.notifier = notifier.ok().and_then(|mut notifier| {
            self.roots.iter().try_for_each(|root| root.watch(&mut notifier)).ok()?;
            Some(notifier)
        });
    }

    /// Whether file events have failed, or were never tried.
    pub fn is_polling(&self) -> bool {
        self.notifier.is_none()
    }

    /// Waits up to `timeout` for a change to begin, and then for it to settle. True if it is time to scan.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        self.notice(timeout).then(|| self.settle()).is_some()
    }

    /// The first half of [`Self::wait`]: true once a change has begun and its files are closed, though more may follow.
    pub fn notice(&mut self, timeout: Duration) -> bool {
        let start = Instant::now();
        loop {
            let until_comparison = self.next_comparison.saturating_duration_since(Instant::now());
            let mut writing = FxHashSet::default();
            if let Ok(event) = self.events.recv_timeout(until_comparison.min(timeout.saturating_sub(start.elapsed())))
                && self.note(event, &mut writing)
            {
                self.await_short_quiet(writing);
                return true;
            } else if Instant::now() >= self.next_comparison && self.compare() {
                return true;
            } else if start.elapsed() >= timeout {
                return false;
            }
        }
    }

    /// The folders and archives that events have named since the last call. Others may have changed too.
    pub fn take_changed(&mut self) -> Vec<PathBuf> {
        self.changed.drain().collect()
    }

    /// The second half, which the time since the first counts toward. True if more has changed since then.
    pub fn settle(&mut self) -> bool {
        self.await_silence(QUIET, FxHashSet::default())
    }

    fn await_short_quiet(&mut self, writing: FxHashSet<PathBuf>) {
        (self.began, self.last_event_at) = (Instant::now(), Instant::now());
        self.await_silence(SHORT_QUIET, writing);
    }

    /// Whether any event that matters came first.
    fn await_silence(&mut self, length: Duration, mut writing: FxHashSet<PathBuf>) -> bool {
        let (limit, mut had_event) = (self.began + LONGEST_SETTLE, false);
        while Instant::now() < limit {
            let end = if writing.is_empty() { limit.min(self.last_event_at + length) } else { limit };
            let Ok(event) = self.events.recv_timeout(end.saturating_duration_since(Instant::now())) else { break };
            if self.note(event, &mut writing) {
                (self.last_event_at, had_event) = (Instant::now(), true);
            }
        }
        had_event
    }

    /// Whether `event` matters. Keeps `writing` as the files that have been written to and not yet closed.
    fn note(&mut self, event: notify::Result<Event>, writing: &mut FxHashSet<PathBuf>) -> bool {
        let Ok(event) = event else {
            self.notifier = None;
            return true;
        };
        let mut matters = event.need_rescan();
        for path in &event.paths {
            let mut relisten = false;
            for root in self.roots.iter_mut().filter(|root| root.covers(path)) {
                root.had_event = true;
                if is_notes_or_log(&path.to_string_lossy()) && !path.is_dir() {
                    continue;
                }
                matters = true;
                self.changed.insert(root.given.clone());
                let is_top =
                    *path == root.path || (root.filter == FileFilter::Base && path.parent() == Some(&root.path));
                relisten |= is_top
                    && path.is_dir()
                    && matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
                match event.kind {
                    // Only inotify reports the close that would end the wait.
                    EventKind::Modify(ModifyKind::Data(_)) if RecommendedWatcher::kind() == WatcherKind::Inotify => {
                        writing.insert(path.clone());
                    }
                    EventKind::Access(AccessKind::Close(AccessMode::Write))
                    | EventKind::Remove(_)
                    | EventKind::Modify(ModifyKind::Name(_)) => drop(writing.remove(path)),
                    _ => {}
                }
            }
            if relisten && !self.is_polling() {
                self.listen();
            }
        }
        matters
    }

    /// Whether anything has changed that no event told of.
    fn compare(&mut self) -> bool {
        let (mut missed, mut had_event) = (false, false);
        for root in &mut self.roots {
            let signature = root.current_signature();
            missed |= signature != root.signature && (!root.had_event || self.notifier.is_none());
            had_event |= std::mem::take(&mut root.had_event);
            root.signature = signature;
        }
        if missed && !self.is_polling() {
            // A save during the comparison has its events still to come, and a replaced folder only needs a new watch.
            if let Ok(event) = self.events.recv_timeout(QUIET) {
                let mut writing = FxHashSet::default();
                self.note(event, &mut writing);
                self.await_short_quiet(writing);
            } else if std::mem::replace(&mut self.missed, true) {
                self.notifier = None;
            } else {
                self.listen();
            }
        } else if had_event {
            self.missed = false;
        }
        self.next_comparison = Instant::now() + if self.is_polling() { POLL } else { RECHECK };
        missed
    }
}
