//! Sends files on a thread of its own, each only as fast as its client takes it, so that no download slows the match.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::file_store::Source;
use crate::limits;
use crate::transport::{Peer, PeerId};
use crate::wire::compression::Compressor;
use crate::wire::messages::{Hash, ServerMessage};

/// What may wait in the transport for one client.
const MAX_UNSENT: usize = 256 << 10;
/// How soon it looks again when every client is behind.
const PAUSE: Duration = Duration::from_millis(4);

/// None stands for a file that is not being served.
type RequestedFile = (Hash, Option<Source>);
/// A file that several clients are fetching is in memory once.
type OpenFiles = FxHashMap<Hash, Weak<[u8]>>;

enum Job {
    Send(Peer, Vec<RequestedFile>),
    #[cfg(test)]
    IsBusy(Sender<bool>),
}

pub struct FileSender(Sender<Job>);

impl FileSender {
    pub fn start() -> std::io::Result<Self> {
        let (jobs, queue) = channel();
        std::thread::Builder::new().name("file sender".into()).spawn(move || run(&queue)).map(|_| Self(jobs))
    }

    pub fn send(&self, peer: &Peer, files: Vec<RequestedFile>) {
        // The thread outlives this sender.
        let _ = self.0.send(Job::Send(peer.clone(), files));
    }
}

fn run(jobs: &Receiver<Job>) {
    let (mut uploads, mut open) = (FxHashMap::<PeerId, Upload>::default(), OpenFiles::default());
    let (mut compressor, mut pause) = (Compressor::fast(), Duration::MAX);
    loop {
        match jobs.recv_timeout(pause) {
            Ok(Job::Send(peer, files)) => {
                let upload = uploads.entry(peer.id).or_insert(Upload { peer, waiting: VecDeque::new(), sending: None });
                match upload.waiting.len() + files.len() <= limits::REQUESTED_FILES {
                    true => upload.waiting.extend(files),
                    false => upload.peer.close("too many files were asked for at once"),
                }
            }
            #[cfg(test)]
            Ok(Job::IsBusy(answer)) => _ = answer.send(uploads.values().any(Upload::has_room)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let ready = uploads.values_mut().filter(|upload| upload.has_room());
        let served = ready.map(|upload| upload.send_next(&mut open, &mut compressor)).count();
        uploads.retain(|_, it| !it.peer.is_closed() && (it.sending.is_some() || !it.waiting.is_empty()));
        open.retain(|_, bytes| bytes.strong_count() > 0);
        pause = match served {
            _ if uploads.is_empty() => Duration::MAX,
            0 => PAUSE,
            _ => Duration::ZERO,
        };
    }
}

/// The files that one client has asked for.
struct Upload {
    peer: Peer,
    waiting: VecDeque<RequestedFile>,
    /// With how much of it has gone.
    sending: Option<(Hash, Arc<[u8]>, usize)>,
}

impl Upload {
    fn has_room(&self) -> bool {
        self.peer.stats.unsent.load(Relaxed) < MAX_UNSENT
    }

    fn send_next(&mut self, open: &mut OpenFiles, compressor: &mut Compressor) {
        if self.sending.is_none()
            && let Some((hash, source)) = self.waiting.pop_front()
        {
            match source.and_then(|source| read(open, hash, source)) {
                Some(bytes) => self.sending = Some((hash, bytes, 0)),
                None => ServerMessage::Withdrawn(hash).send(&self.peer),
            }
        }
        if let Some((hash, bytes, sent)) = self.sending.take() {
            let end = bytes.len().min(sent + limits::CHUNK_BYTES);
            ServerMessage::Chunk { of: hash, packed: compressor.pack(&bytes[sent..end], &[]) }.send(&self.peer);
            self.sending = (end < bytes.len()).then_some((hash, bytes, end));
        }
    }
}

/// None if the file is no longer what was listed.
fn read(open: &mut OpenFiles, hash: Hash, source: Source) -> Option<Arc<[u8]>> {
    let bytes = match (source, open.get(&hash).and_then(Weak::upgrade)) {
        (Source::Memory(bytes), _) | (_, Some(bytes)) => bytes,
        (source, None) => source.read().ok().filter(|bytes| Hash::of(bytes) == hash)?,
    };
    open.insert(hash, Arc::downgrade(&bytes));
    Some(bytes)
}

#[cfg(test)]
mod testing {
    use super::*;

    impl FileSender {
        /// Blocks until it has sent all that the transport has room for.
        pub fn wait_until_idle(&self) {
            let (answer, answers) = channel();
            while self.0.send(Job::IsBusy(answer.clone())).is_ok() && answers.recv() == Ok(true) {}
        }
    }
}
