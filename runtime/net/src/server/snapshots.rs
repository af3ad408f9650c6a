//! The snapshots of one client: what it has acknowledged, and what it has yet to get.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use brushfire_sim::{ActorId, Event, Sim};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::TickEvent;
use super::relevance::Relevance;
use super::visibility::Viewer;
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::Peer;
use crate::wire::commands::Acks;
use crate::wire::compression::Compressor;
use crate::wire::fragments;
use crate::wire::messages::{ServerInfo, ServerMessage};
use crate::wire::snapshot::{CommandMargin, Frame, Snapshot};

/// Snapshots that may go unacknowledged before the client is taken to have lost track.
const MAX_UNACKNOWLEDGED: usize = 60;
/// Bytes before compression. Past them, further actors and events wait for the next snapshot.
const ACTOR_BUDGET: usize = 3_000;
const EVENT_BUDGET: usize = 2_000;
/// For this many snapshots after a loss, each event goes in two running. It always goes again if it is not acknowledged.
const REDUNDANCY_PERIOD: u32 = 100;
/// Anything nearer than about this is equally urgent.
const NEAR: f32 = 300.0;

#[derive(Default)]
pub struct SnapshotSender {
    /// The emitted events that the client's screens have hooks for.
    pub subscriptions: FxHashSet<String>,
    /// The newest snapshot that the client is known to have.
    baseline: Option<(u32, Arc<Frame>)>,
    unacknowledged: VecDeque<Sent>,
    /// No other follows a snapshot that went on the stream, until it has arrived.
    streaming: Option<u32>,
    /// By slot, the last snapshot that had the actor as it then was.
    refreshed: FxHashMap<u32, u32>,
    pending: BTreeMap<u32, PendingEvent>,
    next_event: u32,
    /// How many snapshots go out while one is on its way there and back.
    round_trip: u32,
    redundant_until: u32,
}

struct Sent {
    sequence: u32,
    frame: Arc<Frame>,
    events: Vec<u32>,
}

/// A snapshot that has yet to be compressed, and the frame that it makes of its baseline.
pub struct Draft {
    snapshot: Snapshot,
    baseline: Arc<Frame>,
    sent: Sent,
}

struct PendingEvent {
    tick: u32,
    signature: Option<u32>,
    encoded: Arc<[u8]>,
    sends: u32,
    last_sent: u32,
}

impl SnapshotSender {
    pub fn acknowledge(&mut self, acks: Acks) {
        let newest = self.unacknowledged.back().map_or(0, |sent| sent.sequence);
        self.unacknowledged.retain(|sent| {
            if !acks.has(sent.sequence) {
                return true;
            }
            sent.events.iter().for_each(|number| drop(self.pending.remove(number)));
            self.streaming.take_if(|streaming| *streaming == sent.sequence);
            if self.baseline.as_ref().is_none_or(|(baseline, _)| *baseline < sent.sequence) {
                if self.baseline.as_ref().is_some_and(|(baseline, _)| baseline + 1 < sent.sequence) {
                    self.redundant_until = newest + REDUNDANCY_PERIOD;
                }
                self.baseline = Some((sent.sequence, sent.frame.clone()));
                self.round_trip = newest - sent.sequence;
            }
            false
        });
    }

    pub fn queue_events<'a>(&mut self, events: impl Iterator<Item = &'a TickEvent>, player: Option<ActorId>) {
        for it in events {
            if matches!(&it.event, Event::Emitted { name, .. } if !self.subscriptions.contains(&**name)) {
                continue;
            }
            let predictable = it.cause.filter(|cause| cause.player.is_none() || cause.player == player);
            let signature = predictable.map(|cause| cause.signature);
            let pending = PendingEvent { tick: it.tick, signature, encoded: it.encoded(), sends: 0, last_sent: 0 };
            self.pending.insert(self.next_event, pending);
            self.next_event += 1;
            if self.pending.len() > limits::EVENTS {
                self.pending.pop_first();
            }
        }
    }

    pub fn is_ready(&self) -> bool {
        self.streaming.is_none()
    }

    /// None if it is more than a client takes.
    pub fn build(
        &mut self,
        sequence: u32,
        viewer: &Viewer,
        relevance: &mut Relevance,
        sim: &Sim,
        (last_command, margin): (u32, Option<CommandMargin>),
    ) -> Option<Draft> {
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(MAX_UNACKNOWLEDGED));
        let is_lost =
            |(baseline, _): &mut (u32, _)| self.unacknowledged.front().is_some_and(|it| it.sequence > *baseline);
        self.baseline.take_if(|baseline| self.unacknowledged.len() == MAX_UNACKNOWLEDGED && is_lost(baseline));
        let (baseline_age, baseline) = self.baseline.clone().map(|(then, frame)| (sequence - then, frame)).unzip();
        let (mut snapshot, baseline) =
            (Snapshot { baseline_age, last_command, margin, ..Snapshot::default() }, baseline.unwrap_or_default());

        let mut frame = Frame { players: sim.world().players().to_vec(), player: viewer.player, ..Frame::default() };
        if (&frame.players, frame.player) != (&baseline.players, baseline.player) {
            snapshot.roster = Some((frame.players.clone(), frame.player));
        }
        let mut changed = Vec::new();
        for (state, distance) in relevance.select(sim, viewer, &baseline) {
            if baseline.states.get(&state.id.slot).is_some_and(|old| Arc::ptr_eq(old, &state) || *old == state) {
                frame.states.insert(state.id.slot, state);
            } else {
                let waited = sequence - self.refreshed.get(&state.id.slot).unwrap_or(&0);
                changed.push((distance.map_or(f32::INFINITY, |distance| waited as f32 / (distance + NEAR)), state));
            }
        }
        changed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deferred = Vec::new();
        for (priority, state) in changed {
            let slot = state.id.slot;
            if priority.is_finite() && baseline_age.is_some() && snapshot.changes.len() > ACTOR_BUDGET {
                frame.states.extend(baseline.states.get(&slot).map(|old| (slot, old.clone())));
                deferred.push(slot);
            } else {
                snapshot.add_change(&baseline, &state);
                frame.states.insert(slot, state);
                self.refreshed.insert(slot, sequence);
            }
        }
        snapshot.set_deferred(deferred);
        snapshot.removed = baseline.states.keys().copied().filter(|slot| !frame.states.contains_key(slot)).collect();
        let events = self.add_events(sequence, &mut snapshot);
        let fits = frame.memory_size() + snapshot.events.len() <= limits::WORLD_BYTES;
        fits.then(|| Draft { snapshot, baseline, sent: Sent { sequence, frame: Arc::new(frame), events } })
    }

    fn add_events(&mut self, sequence: u32, snapshot: &mut Snapshot) -> Vec<u32> {
        snapshot.first_event = self.pending.keys().next().copied().unwrap_or(self.next_event);
        let mut numbers = Vec::new();
        let eager_sends = if sequence < self.redundant_until { 2 } else { 1 };
        let is_due =
            |pending: &PendingEvent| pending.sends < eager_sends || sequence > pending.last_sent + self.round_trip + 1;
        for (number, pending) in self.pending.iter_mut().filter(|(_, pending)| is_due(pending)) {
            if snapshot.events.len() > EVENT_BUDGET {
                break;
            }
            snapshot.add_event(*number, sequence * SNAPSHOT_TICKS - pending.tick, pending.signature, &pending.encoded);
            (pending.sends, pending.last_sent) = (pending.sends + 1, sequence);
            numbers.push(*number);
        }
        numbers
    }

    /// One that stands alone goes on the stream, so that a client that has fallen silent is sent nothing more.
    pub fn send(&mut self, peer: &Peer, info: &ServerInfo, compressor: &mut Compressor, draft: Draft) {
        let Draft { snapshot, baseline, mut sent } = draft;
        let packed = snapshot.pack(compressor, &info.dictionary, &baseline, Arc::make_mut(&mut sent.frame));
        let (epoch, sequence) = (info.epoch, sent.sequence);
        self.unacknowledged.push_back(sent);
        match fragments::split(epoch, sequence, &packed).filter(|_| self.baseline.is_some()) {
            Some(datagrams) => datagrams.into_iter().for_each(|datagram| peer.send_datagram(datagram)),
            None => {
                ServerMessage::Snapshot { epoch, sequence, packed }.send(peer);
                self.streaming = Some(sequence);
            }
        }
    }
}
