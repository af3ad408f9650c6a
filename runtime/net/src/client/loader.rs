//! Turns a [`ServerInfo`] into a program, on a worker: finds or downloads each file, checks it, and builds.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use brushfire_content::limits::{FILE_BYTES, FILES, MOD_BYTES};
use brushfire_content::{AssetKind, FileSource, Library, Mod, ReceivedFile, ReceivedMod};
use brushfire_sim::{Build, MatchSettings, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Cache;
use super::connection::Joining;
use super::progress::Progress;
use crate::limits;
use crate::transport::Peer;
use crate::wire::compression::unpack;
use crate::wire::decode;
use crate::wire::messages::{BAD_SERVER_DATA, Blob, ClientMessage, FileList, Hash, LevelFile, ServerInfo};

/// One version of the server's mods, ready to run.
pub struct Loaded<T> {
    pub program: Program,
    pub prepared: T,
    pub settings: MatchSettings,
    /// Otherwise it is a reload of the match that is being followed.
    pub is_new_match: bool,
    /// What was downloaded and what content is missing, for the player.
    pub notes: Vec<String>,
    pub(super) epoch: u32,
}

enum Job {
    Load(Box<ServerInfo>, Peer),
    /// None if the server has withdrawn the file.
    Chunk(Hash, Option<Vec<u8>>),
    #[cfg(test)]
    IsBusy(Sender<bool>),
}

enum Failure {
    /// The server has withdrawn this file, which is in order if another [`ServerInfo`] comes.
    Outdated(Hash),
    Refused(String),
}

impl<S: Into<String>> From<S> for Failure {
    fn from(reason: S) -> Self {
        Self::Refused(reason.into())
    }
}

#[derive(Default)]
struct Status {
    progress: Option<Progress>,
    /// The file that the worker cannot go on without, while it is the server's turn to send something.
    awaited: Option<Arc<str>>,
}

pub struct Loader<T> {
    jobs: Sender<Job>,
    outcomes: Receiver<Result<Loaded<T>, String>>,
    status: Arc<Mutex<Status>>,
    /// Since when the next piece of a file has been waited for.
    waiting_since: Option<Instant>,
}

fn lock(status: &Mutex<Status>) -> MutexGuard<'_, Status> {
    status.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T: Send + 'static> Loader<T> {
    pub fn start(joining: Joining, own: Arc<Library>, cache: PathBuf, prepare: fn(&Build) -> T) -> io::Result<Self> {
        let ((jobs, queue), (sender, outcomes), status) = (channel(), channel(), Arc::<Mutex<_>>::default());
        let (latest, cache) = (own.clone(), Cache::new(cache));
        let (next, names, fetched) = Default::default();
        let worker = Worker { joining, own, latest, cache, queue, next, status: status.clone(), names, fetched };
        let thread =
            std::thread::Builder::new().name("loader".into()).stack_size(brushfire_sim::limits::COMPILER_STACK);
        thread.spawn(move || worker.run(prepare, &sender))?;
        Ok(Self { jobs, outcomes, status, waiting_since: None })
    }

    // The worker stops only after it has said why.
    pub fn load(&self, info: ServerInfo, peer: Peer) {
        let _ = self.jobs.send(Job::Load(info.into(), peer));
    }

    pub fn add_chunk(&mut self, of: Hash, packed: Option<Vec<u8>>) {
        self.waiting_since.take_if(|_| packed.is_some());
        let _ = self.jobs.send(Job::Chunk(of, packed));
    }

    /// The newest version that has been loaded since the last call.
    pub fn poll(&mut self, now: Instant) -> Result<Option<Loaded<T>>, String> {
        let (awaited, stall) = (lock(&self.status).awaited.clone(), limits::DOWNLOAD_STALL);
        self.waiting_since = awaited.as_ref().and(self.waiting_since.or(Some(now)));
        match (self.outcomes.try_recv(), awaited.zip(self.waiting_since)) {
            (Ok(first), _) => self.outcomes.try_iter().last().unwrap_or(first).map(Some),
            (Err(TryRecvError::Disconnected), _) => Err("the loading of the server's mods has failed".into()),
            (_, Some((file, since))) if now - since > stall => {
                Err(format!("the server has sent nothing of {file} for {} s", stall.as_secs()))
            }
            _ => Ok(None),
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        lock(&self.status).progress
    }
}

struct Worker {
    joining: Joining,
    own: Arc<Library>,
    /// Whatever of it has not changed is not parsed again.
    latest: Arc<Library>,
    cache: Cache,
    queue: Receiver<Job>,
    /// One that came during a download.
    next: Option<(Box<ServerInfo>, Peer)>,
    status: Arc<Mutex<Status>>,
    /// What messages call each file.
    names: FxHashMap<Hash, Arc<str>>,
    /// Bytes downloaded so far of the listings, or of the files that they list.
    fetched: u64,
}

impl Worker {
    fn run<T>(mut self, prepare: fn(&Build) -> T, outcomes: &Sender<Result<Loaded<T>, String>>) {
        while let Some((info, peer)) = self.next_info() {
            // Nobody listens once the client has gone, and then the queue ends too.
            match self.load(*info, &peer, prepare) {
                Err(Failure::Outdated(file)) => lock(&self.status).awaited = self.names.get(&file).cloned(),
                Err(Failure::Refused(reason)) => return drop(outcomes.send(Err(reason))),
                Ok(loaded) => {
                    *lock(&self.status) = Status::default();
                    let _ = outcomes.send(Ok(loaded));
                }
            }
        }
    }

    fn report(&self, progress: Progress, awaited: Option<&Arc<str>>) {
        *lock(&self.status) = Status { progress: Some(progress), awaited: awaited.cloned() };
    }

    /// The newest. None when the client has gone.
    fn next_info(&mut self) -> Option<(Box<ServerInfo>, Peer)> {
        while let Some(job) = if self.next.is_none() { self.queue.recv().ok() } else { self.queue.try_recv().ok() } {
            match job {
                Job::Load(info, peer) => self.next = Some((info, peer)),
                Job::Chunk(..) => {}
                #[cfg(test)]
                Job::IsBusy(answer) => _ = answer.send(self.next.is_some()),
            }
        }
        self.next.take()
    }

    fn load<T>(&mut self, info: ServerInfo, peer: &Peer, prepare: fn(&Build) -> T) -> Result<Loaded<T>, Failure> {
        let ServerInfo { epoch, settings, mods, level, content, .. } = info;
        self.fetched = 0;
        let mods = self.fetch_mods(mods, peer)?;
        let unusable = |problem| format!("the server's mods do not load here: {problem}");
        let library = Arc::new(self.latest.with_received(mods, self.joining.is_host).map_err(unusable)?);
        self.latest = library.clone();
        let lacking: Vec<_> = content.into_iter().filter(|name| !self.joining.content.contains(name)).collect();
        level.iter().try_for_each(|level| check_level(&library, level, &lacking))?;
        let built = Program::build_around(library, |_| false);
        let prepared = prepare(&built);
        let first_error = built.diagnostics.into_iter().find(|it| it.is_error());
        let program = built.program.ok_or_else(|| first_error.map_or(BAD_SERVER_DATA.into(), unusable))?;
        // A path would have this side open a file of the server's choosing.
        let is_known = |map: &String| program.definitions().world(map).is_some() || level.is_some() && is_bare(map);
        if !settings.map.iter().all(is_known) {
            return Err(BAD_SERVER_DATA.into());
        }
        let downloaded = (self.fetched > 0).then(|| format!("Downloaded {} KiB of mods.", self.fetched.div_ceil(1024)));
        let lacking =
            lacking.iter().map(|name| format!("The server also has the content `{name:.80}`; --content mounts yours."));
        let notes = downloaded.into_iter().chain(lacking.take(8)).collect();
        Ok(Loaded { program, prepared, settings, is_new_match: true, notes, epoch })
    }

    /// Gets every file of these mods into the cache.
    fn fetch_mods(&mut self, mods: Vec<(String, Blob)>, peer: &Peer) -> Result<Vec<ReceivedMod>, Failure> {
        if mods.len() > limits::MODS || mods.iter().any(|(_, listing)| listing.size > limits::LISTING_BYTES) {
            return Err("the server's list of mods and files is too large".into());
        }
        self.names =
            mods.iter().map(|(id, it)| (it.hash, format!("the list of the files of `{id:.80}`").into())).collect();
        let mut needed: Vec<_> = mods.iter().map(|(_, listing)| *listing).collect();
        self.fetch_files(&needed, peer)?;
        self.fetched = 0;
        let mut received = Vec::new();
        for (id, listing) in mods {
            let bytes = std::fs::read(self.cache.path(listing.hash)).ok();
            let listing: FileList = bytes.and_then(|bytes| decode(&bytes)).ok_or(BAD_SERVER_DATA)?;
            check_listing(&id, &listing, needed.len())?;
            needed.extend(listing.iter().map(|(_, blob)| *blob));
            self.names
                .extend(listing.iter().map(|(name, it)| (it.hash, format!("`{name:.120}` of `{id:.80}`").into())));
            let file = |(name, Blob { hash, size })| {
                let stamp = hash.0.iter().take(8).fold(0, |stamp, byte| stamp << 8 | u64::from(*byte));
                ReceivedFile { name, size, stamp, stored: FileSource::At(self.cache.path(hash)) }
            };
            received.push(ReceivedMod { id, files: listing.into_iter().map(file).collect() });
        }
        self.fetch_files(&needed, peer)?;
        // Copies of this side's own files fill it too. One that cannot be trimmed just now still works.
        let _ = self.cache.trim(&needed, limits::CACHE_BYTES);
        Ok(received)
    }

    fn fetch_files(&mut self, blobs: &[Blob], peer: &Peer) -> Result<(), Failure> {
        self.report(Progress::Loading, None);
        let mut missing: FxHashSet<_> = blobs.iter().copied().filter(|blob| !self.cache.has(*blob)).collect();
        let sizes: FxHashSet<_> = missing.iter().map(|blob| blob.size).collect();
        let own = self.own.mods.iter().flat_map(Mod::files_for_players).filter(|file| sizes.contains(&file.size()));
        for bytes in own.filter_map(|file| file.read().ok()).chain([Vec::new()]) {
            missing.take(&Blob::of(&bytes)).map_or(Ok(()), |blob| self.cache.store(blob, &bytes))?;
        }
        let (missing, limit) = (Vec::from_iter(missing), self.joining.download_limit);
        let total = self.fetched + missing.iter().map(|blob| blob.size).sum::<u64>();
        if total > limit {
            let [total, limit] = [total, limit].map(|bytes| bytes.div_ceil(1 << 20));
            let problem = format!("the server's mods need a download of {total} MiB, over the limit of {limit}");
            return Err(format!("{problem}; --download-limit raises it").into());
        }
        missing.chunks(limits::REQUESTED_FILES).try_for_each(|batch| self.download(batch, total, peer))?;
        self.report(Progress::Loading, None);
        Ok(())
    }

    /// It waits for all that it asked for even if some is withdrawn, so that no piece is taken for a later file's.
    fn download(&mut self, blobs: &[Blob], total: u64, peer: &Peer) -> Result<(), Failure> {
        ClientMessage::Download(blobs.iter().map(|blob| blob.hash).collect()).send(peer);
        let mut outcome = Ok(());
        for blob in blobs {
            match self.receive_file(*blob, total)? {
                Some(bytes) => self.cache.store(*blob, &bytes)?,
                None => outcome = Err(Failure::Outdated(blob.hash)),
            }
        }
        outcome
    }

    /// None if the server has withdrawn it.
    fn receive_file(&mut self, blob: Blob, total: u64) -> Result<Option<Vec<u8>>, &'static str> {
        let (mut bytes, size) = (Vec::new(), blob.size as usize);
        while bytes.len() < size {
            self.report(Progress::Downloading { done: self.fetched, total }, self.names.get(&blob.hash));
            // The client ends the wait if the server stalls.
            match self.queue.recv().map_err(|_| "the connection is over")? {
                Job::Load(info, peer) => self.next = Some((info, peer)),
                Job::Chunk(of, _) if of != blob.hash => return Err("the server sent a file that was not asked for"),
                Job::Chunk(_, None) => return Ok(None),
                Job::Chunk(_, Some(packed)) => {
                    // Only the last may be short, or a trickle could keep a download going for ever.
                    let least = (size - bytes.len()).min(limits::CHUNK_BYTES);
                    let chunk = unpack(&packed, &[], limits::CHUNK_BYTES).filter(|it| it.len() >= least);
                    let chunk = chunk.ok_or(BAD_SERVER_DATA)?;
                    self.fetched += chunk.len() as u64;
                    bytes.extend(chunk);
                }
                #[cfg(test)]
                Job::IsBusy(answer) => _ = answer.send(false),
            }
        }
        if bytes.len() > size {
            return Err("the server sent a file that is larger than it said");
        }
        (Hash::of(&bytes) == blob.hash).then_some(Some(bytes)).ok_or("the server sent a file with the wrong hash")
    }
}

fn is_bare(map: &str) -> bool {
    !map.contains([':', '\\']) && !map.starts_with('/') && !map.contains("..")
}

/// `earlier` counts the files of the mods before it.
fn check_listing(id: &str, listing: &FileList, earlier: usize) -> Result<(), String> {
    let too_large =
        |what: &str, limit: u64| Err(format!("the server's {what:.200} is over the limit of {} MiB", limit >> 20));
    match listing.iter().find(|(_, blob)| blob.size > FILE_BYTES) {
        Some((name, _)) => too_large(&format!("file `{name}` of `{id}`"), FILE_BYTES),
        None if listing.len() > FILES || earlier > 4 * FILES => Err("the server's mods have too many files".into()),
        None if listing.iter().map(|(_, blob)| blob.size).sum::<u64>() > MOD_BYTES => {
            too_large(&format!("mod `{id}`"), MOD_BYTES)
        }
        None => Ok(()),
    }
}

/// Prediction needs the very same walls. Also parses or compiles the level, so that no frame waits for that.
fn check_level(library: &Library, level: &LevelFile, lacking: &[String]) -> Result<(), String> {
    let LevelFile { path, hash, archive } = level;
    let places: Vec<_> = archive.iter().chain(lacking).take(4).map(|name| format!("`{name:.80}`")).collect();
    let source = if places.is_empty() { String::new() } else { format!(" from {}", places.join(" in ")) };
    let advice = "Content is never downloaded: install the same, and name its folder with --content";
    let problem = match library.files.find(AssetKind::Model, path).and_then(|file| file.read().ok()) {
        None => "which is not here",
        Some(bytes) if Hash::of(&bytes) != *hash => "and the one here is different",
        Some(_) => return library.files.map(path).map(drop).map_err(|problem| problem.to_string()),
    };
    Err(format!("the server plays {path:.200}{source}, {problem}. {advice}"))
}

#[cfg(test)]
mod testing {
    use super::*;

    impl<T> Loader<T> {
        /// Blocks until the worker needs something more from the server, or has stopped.
        pub fn wait_until_idle(&self) {
            let is_busy = || {
                let (answer, answers) = channel();
                self.jobs.send(Job::IsBusy(answer)).is_ok() && answers.recv() == Ok(true)
            };
            while is_busy() {}
        }
    }
}
