//! Makes frames of the snapshots that arrive, in any order and any number of times, and passes each event on once.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits::{self, SNAPSHOT_TICKS};
use crate::wire::commands::Acks;
use crate::wire::fragments::Assembler;
use crate::wire::snapshot::{Frame, NumberedEvent, Snapshot};

/// More than a server sends before it gives up on a baseline.
const FRAMES_KEPT: usize = 72;
/// Leaves room for any lead to be added to a tick.
const LAST_TICK: u32 = u32::MAX / 2;

pub struct SnapshotDecoder {
    pub epoch: u32,
    pub acks: Acks,
    dictionary: Vec<u8>,
    assembler: Assembler,
    frames: BTreeMap<u32, Frame>,
    /// Every event before this number has been passed on or given up, and so have these later ones.
    events_before: u32,
    events_since: BTreeSet<u32>,
}

pub struct Decoded {
    pub tick: u32,
    pub frame: Frame,
    pub snapshot: Snapshot,
    pub events: Vec<NumberedEvent>,
}

/// The server has sent what no working server would.
#[derive(Debug)]
pub struct Damaged;

impl SnapshotDecoder {
    pub fn new(epoch: u32, dictionary: Vec<u8>) -> Self {
        let (acks, assembler, frames, events_since) = Default::default();
        Self { epoch, acks, dictionary, assembler, frames, events_before: 0, events_since }
    }

    pub fn assemble(&mut self, datagram: &[u8]) -> Option<(u32, Vec<u8>)> {
        self.assembler.add(self.epoch, datagram)
    }

    /// None for a repeat, or one whose baseline has gone.
    pub fn read(&mut self, sequence: u32, packed: &[u8]) -> Result<Option<Decoded>, Damaged> {
        let tick = sequence.checked_mul(SNAPSHOT_TICKS).filter(|tick| *tick <= LAST_TICK).ok_or(Damaged)?;
        let (age, blank) = (Snapshot::baseline_age(packed), Frame::default());
        let baseline = age.map_or(Some(&blank), |age| self.frames.get(&sequence.checked_sub(age)?));
        let Some(baseline) = baseline.filter(|_| !self.frames.contains_key(&sequence)) else { return Ok(None) };
        let (snapshot, frame) = Snapshot::unpack(packed, &self.dictionary, baseline).ok_or(Damaged)?;
        let mut events = snapshot.read_events(tick).ok_or(Damaged)?;

        self.acks.add(sequence);
        self.frames.insert(sequence, frame.clone());
        if self.frames.len() > FRAMES_KEPT {
            self.frames.pop_first();
        }
        self.events_before = self.events_before.max(snapshot.first_event);
        self.events_since = self.events_since.split_off(&self.events_before);
        events.retain(|event| event.number >= self.events_before && self.events_since.insert(event.number));
        // A server gives up on an event long before this many have followed it.
        (self.events_since.len() <= 64 * limits::EVENTS)
            .then_some(Some(Decoded { tick, frame, snapshot, events }))
            .ok_or(Damaged)
    }
}
