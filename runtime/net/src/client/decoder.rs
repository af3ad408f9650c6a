//! Makes frames of the snapshots that arrive, in any order and any number of times, and passes each event on once.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits::{self, SNAPSHOT_TICKS};
use crate::wire::commands::Acks;
use crate::wire::messages::BAD_SERVER_DATA;
use crate::wire::snapshot::{Frame, NumberedEvent, Snapshot};
use crate::wire::take;

/// More than a server sends before it gives up on a baseline.
const FRAMES_KEPT: usize = 72;
/// Leaves room for any lead to be added to a tick.
const LAST_TICK: u32 = u32::MAX / 2;

pub struct SnapshotDecoder {
    pub epoch: u32,
    pub acks: Acks,
    dictionary: Vec<u8>,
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

impl SnapshotDecoder {
    pub fn new(epoch: u32, dictionary: Vec<u8>) -> Self {
        let (acks, frames, events_since) = Default::default();
        Self { epoch, acks, dictionary, frames, events_before: 0, events_since }
    }

    /// None for a repeat, or one whose baseline has gone.
    pub fn read(&mut self, sequence: u32, mut packed: &[u8]) -> Result<Option<Decoded>, &'static str> {
        let tick = sequence.checked_mul(SNAPSHOT_TICKS).filter(|tick| *tick <= LAST_TICK).ok_or(BAD_SERVER_DATA)?;
        let (age, blank) = (take(&mut packed).ok_or(BAD_SERVER_DATA)?, Frame::default());
        let baseline = if age == 0 { Some(&blank) } else { self.frames.get(&sequence.wrapping_sub(age)) };
        let Some(baseline) = baseline.filter(|_| age <= sequence && !self.frames.contains_key(&sequence)) else {
            return Ok(None);
        };
        let (snapshot, frame) = Snapshot::unpack(age, packed, &self.dictionary, baseline).ok_or(BAD_SERVER_DATA)?;
        let tick = tick + Some(u32::from(snapshot.phase)).filter(|it| *it < SNAPSHOT_TICKS).ok_or(BAD_SERVER_DATA)?;
        let mut events = snapshot.read_events(tick).ok_or(BAD_SERVER_DATA)?;

        self.acks.add(sequence);
        self.frames.insert(sequence, frame.clone());
        if self.frames.len() > FRAMES_KEPT {
            self.frames.pop_first();
        }
        self.events_before = self.events_before.max(snapshot.first_event);
        self.events_since = self.events_since.split_off(&self.events_before);
        events.retain(|event| event.number >= self.events_before && self.events_since.insert(event.number));
        // A server gives up on an event long before this many have followed it.
        let is_plausible = self.events_since.len() <= 64 * limits::EVENTS;
        is_plausible.then_some(Some(Decoded { tick, frame, snapshot, events })).ok_or(BAD_SERVER_DATA)
    }
}
