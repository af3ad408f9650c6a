//! Sends files on a thread of its own, each only as fast as its client takes it, so that no download slows the match.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use flate2::Compression;
use rustc_hash::FxHashMap;

use super::spool::Source;
use crate::limits;
use crate::transport::{Lane, Peer, PeerId};
use crate::wire::encode;
use crate::wire::messages::{Hash, Notice};
use crate::wire::squeeze::Packer;

/// What may wait in the transport for one client.
const MOST_UNSENT: usize = 256 << 10;
/// How soon it looks again when every client is behind.
const PAUSE: Duration = Duration::from_millis(4);

/// None stands for a file that is not on offer.
type Parcel = (Hash, Option<Source>);

pub struct Courier(Sender<(Peer, Vec<Parcel>)>);

impl Courier {
    pub fn start() -> std::io::Result<Self> {
        let (orders, inbox) = channel();
        let depot = Depot {
            rounds: FxHashMap::default(),
            open: FxHashMap::default(),
            packer: Packer::new(Compression::fast()),
        };
        std::thread::Builder::new().name("courier".into()).spawn(move || depot.run(&inbox))?;
        Ok(Self(orders))
    }

    pub fn deliver(&self, peer: &Peer, parcels: Vec<Parcel>) {
        // The thread outlives this sender.
        let _ = self.0.send((peer.clone(), parcels));
    }
}

struct Round {
    peer: Peer,
    waiting: VecDeque<Parcel>,
    /// With how much of it has gone.
    sending: Option<(Hash, Arc<[u8]>, usize)>,
}

struct Depot {
    rounds: FxHashMap<PeerId, Round>,
    /// A file that several clients are fetching is in memory once.
    open: FxHashMap<Hash, Weak<[u8]>>,
    packer: Packer,
}

impl Depot {
    fn run(mut self, inbox: &Receiver<(Peer, Vec<Parcel>)>) {
        let mut pause = Duration::MAX;
        loop {
            match inbox.recv_timeout(pause) {
                Ok((peer, parcels)) => self.accept(peer, parcels),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let mut rounds = std::mem::take(&mut self.rounds);
            let has_room = |round: &&mut Round| round.peer.gauges.unsent.load(Relaxed) < MOST_UNSENT;
            let served = rounds.values_mut().filter(has_room).map(|round| self.send_next(round)).count();
            rounds.retain(|_, it| {
                !it.peer.gauges.is_closed.load(Relaxed) && (it.sending.is_some() || !it.waiting.is_empty())
            });
            self.open.retain(|_, bytes| bytes.strong_count() > 0);
            pause = match served {
                _ if rounds.is_empty() => Duration::MAX,
                0 => PAUSE,
                _ => Duration::ZERO,
            };
            self.rounds = rounds;
        }
    }

    fn accept(&mut self, peer: Peer, parcels: Vec<Parcel>) {
        let round = self.rounds.entry(peer.id).or_insert(Round { peer, waiting: VecDeque::new(), sending: None });
        match round.waiting.len() + parcels.len() <= limits::WANTED {
            true => round.waiting.extend(parcels),
            false => round.peer.close("too many files were asked for at once"),
        }
    }

    fn send_next(&mut self, round: &mut Round) {
        if round.sending.is_none()
            && let Some((hash, source)) = round.waiting.pop_front()
        {
            round.sending = source.and_then(|source| self.read(hash, source)).map(|bytes| (hash, bytes, 0));
            if round.sending.is_none() {
                round.peer.send(Lane::Files, encode(&Notice::Withdrawn(hash)));
            }
        }
        if let Some((hash, bytes, sent)) = round.sending.take() {
            let end = bytes.len().min(sent + limits::CHUNK_BYTES);
            let packed = self.packer.pack(&bytes[sent..end], &[]);
            round.peer.send(Lane::Files, encode(&Notice::Chunk { of: hash, packed }));
            round.sending = (end < bytes.len()).then_some((hash, bytes, end));
        }
    }

    /// None if the file is no longer what was offered.
    fn read(&mut self, hash: Hash, source: Source) -> Option<Arc<[u8]>> {
        let bytes = match (source, self.open.get(&hash).and_then(Weak::upgrade)) {
            (Source::Memory(bytes), _) | (_, Some(bytes)) => bytes,
            (source, None) => source.read().ok().filter(|bytes| Hash::of(bytes) == hash)?,
        };
        self.open.insert(hash, Arc::downgrade(&bytes));
        Some(bytes)
    }
}
