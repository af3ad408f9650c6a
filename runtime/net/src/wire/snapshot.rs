//! The server's datagram: how one client's picture of the world differs from one that it has acknowledged.

use std::sync::Arc;

use brushfire_sim::ActorId;
use serde::{Deserialize, Serialize};

use super::actor_state::ActorState;
use super::compression::{Compressor, unpack};
use super::events::WireEvent;
use super::states::States;
use super::{decode, encode, put, take};
use crate::limits::{SNAPSHOT_TICKS, WORLD_BYTES};

const HISTORY_BYTES: usize = 12 << 10;

/// All that one client is told of the world at one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// They count toward [`WORLD_BYTES`].
    pub states: States,
    pub players: Vec<ActorId>,
    /// The client's own.
    pub player: Option<ActorId>,
    /// The latest bytes of the snapshots that it was built from. The next are compressed against them.
    pub history: Vec<u8>,
}

impl Frame {
    fn extend_history(&mut self, baseline: &Self, snapshot: &[u8]) {
        let all = [&baseline.history, snapshot].concat();
        self.history = all[all.len().saturating_sub(HISTORY_BYTES)..].to_vec();
    }
}

/// How early a command came: its tick, and the ticks that it had to spare. One that was late has fewer than none.
pub type CommandMargin = (u32, i32);

/// Its sequence number, which is its tick over [`SNAPSHOT_TICKS`], travels outside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// How many snapshots ago its baseline was. With zero it stands alone.
    #[serde(skip)]
    pub baseline_age: u32,
    /// What its tick has left over from a multiple of [`SNAPSHOT_TICKS`]. It is the same for all of one client's.
    pub phase: u8,
    /// The tick of the newest command that the server has.
    pub last_command: u32,
    /// The least since the last snapshot.
    pub margin: Option<CommandMargin>,
    /// [`Frame::players`] and [`Frame::player`], if either has changed.
    pub roster: Option<(Vec<ActorId>, Option<ActorId>)>,
    pub removed: Vec<u32>,
    /// The steps from slot to slot of the actors that have changed, but whose turn to be sent has not come.
    pub deferred: Vec<u32>,
    /// For each actor that is sent, its slot and then what [`ActorState::write`] gives.
    #[serde(with = "serde_bytes")]
    pub changes: Vec<u8>,
    /// No event with a lower number will be sent again.
    pub first_event: u32,
    /// What [`Self::add_event`] gives.
    #[serde(with = "serde_bytes")]
    pub events: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NumberedEvent {
    pub number: u32,
    pub tick: u32,
    /// Present if this client may have predicted it.
    pub signature: Option<u32>,
    pub event: WireEvent,
}

impl Snapshot {
    pub fn add_change(&mut self, baseline: &Frame, state: &ActorState) {
        let (old, ticks) = (baseline.states.get(state.id.slot), self.baseline_age.wrapping_mul(SNAPSHOT_TICKS));
        put(&mut self.changes, &state.id.slot);
        state.write(old.map(|old| &**old), ticks, &mut self.changes);
    }

    pub fn set_deferred(&mut self, mut slots: Vec<u32>) {
        slots.sort_unstable();
        self.deferred = slots.into_iter().scan(0, |last, slot| Some(slot - std::mem::replace(last, slot))).collect();
    }

    pub fn deferred_slots(&self) -> impl Iterator<Item = u32> {
        self.deferred.iter().scan(0u32, |slot, step| {
            *slot = slot.checked_add(*step)?;
            Some(*slot)
        })
    }

    /// `event` is an encoded [`WireEvent`], which happened `age` ticks before this snapshot.
    pub fn add_event(&mut self, number: u32, age: u32, signature: Option<u32>, event: &[u8]) {
        put(&mut self.events, &(number - self.first_event, age, signature.map(u32::to_le_bytes)));
        self.events.extend_from_slice(event);
    }

    pub fn read_events(&self, tick: u32) -> Option<Vec<NumberedEvent>> {
        let (mut bytes, mut events) = (&self.events[..], Vec::new());
        while !bytes.is_empty() {
            let (later, age, signature, event): (u32, u32, Option<[u8; 4]>, WireEvent) = take(&mut bytes)?;
            let (number, tick) = (self.first_event.checked_add(later)?, tick.checked_sub(age)?);
            events.push(NumberedEvent { number, tick, signature: signature.map(u32::from_le_bytes), event });
        }
        Some(events)
    }

    fn apply_to(&self, baseline: &Frame) -> Option<Frame> {
        let (mut frame, mut bytes) = (baseline.clone(), &self.changes[..]);
        if let Some(roster) = self.roster.clone() {
            (frame.players, frame.player) = roster;
        }
        self.removed.iter().for_each(|slot| frame.states.remove(*slot));
        let mut made = 0;
        while !bytes.is_empty() {
            let slot = take(&mut bytes)?;
            let old = baseline.states.get(slot).map(|old| &**old);
            let state = ActorState::read(slot, old, self.baseline_age.wrapping_mul(SNAPSHOT_TICKS), &mut bytes)?;
            made = Some(made + state.memory_size()).filter(|made| *made <= WORLD_BYTES)?;
            frame.states.insert(Arc::new(state));
        }
        (frame.states.memory_size() <= WORLD_BYTES && frame.players.len() <= brushfire_sim::limits::PLAYERS)
            .then_some(frame)
    }

    /// `frame` is what it makes of `baseline`.
    pub fn pack(&self, compressor: &mut Compressor, dictionary: &[u8], baseline: &Frame, frame: &mut Frame) -> Vec<u8> {
        let bytes = encode(self);
        frame.extend_history(baseline, &bytes);
        [encode(&self.baseline_age), compressor.pack(&bytes, &[dictionary, &baseline.history].concat())].concat()
    }

    /// `packed` is what follows the age of its baseline in the result of [`Self::pack`].
    pub fn unpack(baseline_age: u32, packed: &[u8], dictionary: &[u8], baseline: &Frame) -> Option<(Self, Frame)> {
        let bytes = unpack(packed, &[dictionary, &baseline.history].concat(), WORLD_BYTES)?;
        let snapshot = Self { baseline_age, ..decode(&bytes)? };
        let mut frame = snapshot.apply_to(baseline)?;
        frame.extend_history(baseline, &bytes);
        Some((snapshot, frame))
    }
}
