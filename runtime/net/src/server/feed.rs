//! The snapshots of one client: what it has acknowledged, and what it is still owed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use brushfire_sim::{ActorId, Event, Sim};
use rustc_hash::{FxHashMap, FxHashSet};

use super::happening::Happening;
use super::sight::Viewer;
use super::survey::Survey;
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::{Lane, Peer};
use crate::wire::commands::Receipts;
use crate::wire::messages::Notice;
use crate::wire::snapshot::{Frame, Slack, Snapshot};
use crate::wire::{encode, fragments};

/// Snapshots that may go unacknowledged before the client is taken to have lost track.
const PATIENCE: usize = 60;
/// Bytes before compression. Past them, further actors and events wait for the next snapshot.
const ROOM_FOR_ACTORS: usize = 3_000;
const ROOM_FOR_EVENTS: usize = 2_000;
/// For this many snapshots after a loss, each event goes in two running. It always goes again if no receipt comes.
const WARINESS: u32 = 100;
/// Anything nearer than about this is equally urgent.
const NEAR: f32 = 300.0;

#[derive(Default)]
pub struct Feed {
    /// The emitted events that the client's screens have hooks for.
    pub listens: FxHashSet<String>,
    /// The newest snapshot that the client is known to have.
    baseline: Option<(u32, Arc<Frame>)>,
    unacknowledged: VecDeque<Sent>,
    /// No other follows a snapshot that went on the stream, until it has arrived.
    streaming: Option<u32>,
    /// By slot, the last snapshot that had the actor as it then was.
    refreshed: FxHashMap<u32, u32>,
    owed: BTreeMap<u32, Owed>,
    next_event: u32,
    /// How many snapshots go out while one is on its way there and back.
    round_trip: u32,
    wary_until: u32,
}

struct Sent {
    sequence: u32,
    frame: Arc<Frame>,
    events: Vec<u32>,
}

struct Owed {
    tick: u32,
    signature: Option<u32>,
    told: Arc<[u8]>,
    sends: u32,
    last_sent: u32,
}

impl Feed {
    pub fn acknowledge(&mut self, receipts: Receipts) {
        let newest = self.unacknowledged.back().map_or(0, |sent| sent.sequence);
        self.unacknowledged.retain(|sent| {
            if !receipts.has(sent.sequence) {
                return true;
            }
            sent.events.iter().for_each(|number| drop(self.owed.remove(number)));
            self.streaming.take_if(|streaming| *streaming == sent.sequence);
            if self.baseline.as_ref().is_none_or(|(baseline, _)| *baseline < sent.sequence) {
                if self.baseline.as_ref().is_some_and(|(baseline, _)| baseline + 1 < sent.sequence) {
                    self.wary_until = newest + WARINESS;
                }
                self.baseline = Some((sent.sequence, sent.frame.clone()));
                self.round_trip = newest - sent.sequence;
            }
            false
        });
    }

    pub fn note<'a>(&mut self, happenings: impl Iterator<Item = &'a Happening>, player: Option<ActorId>) {
        for happening in happenings {
            if matches!(&happening.event, Event::Emitted { name, .. } if !self.listens.contains(&**name)) {
                continue;
            }
            let foreseeable = happening.cause.filter(|cause| cause.player.is_none() || cause.player == player);
            let signature = foreseeable.map(|cause| cause.signature);
            let owed = Owed { tick: happening.tick, signature, told: happening.told(), sends: 0, last_sent: 0 };
            self.owed.insert(self.next_event, owed);
            self.next_event += 1;
            if self.owed.len() > limits::EVENTS {
                self.owed.pop_first();
            }
        }
    }

    pub fn is_ready(&self) -> bool {
        self.streaming.is_none()
    }

    /// None if it is more than a client takes.
    pub fn compose(
        &mut self,
        sequence: u32,
        viewer: &Viewer,
        survey: &mut Survey,
        sim: &Sim,
        (heard, slack): (u32, Option<Slack>),
        pack: impl FnOnce(&Snapshot, &Frame, &mut Frame) -> Vec<u8>,
    ) -> Option<Vec<u8>> {
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(PATIENCE));
        let is_lost =
            |(baseline, _): &mut (u32, _)| self.unacknowledged.front().is_some_and(|it| it.sequence > *baseline);
        self.baseline.take_if(|baseline| self.unacknowledged.len() == PATIENCE && is_lost(baseline));
        let (baseline_age, baseline) = self.baseline.clone().map(|(then, frame)| (sequence - then, frame)).unzip();
        let (mut snapshot, baseline) =
            (Snapshot { baseline_age, heard, slack, ..Snapshot::default() }, baseline.unwrap_or_default());

        let mut frame = Frame { players: sim.world().players().to_vec(), player: viewer.player, ..Frame::default() };
        if (&frame.players, frame.player) != (&baseline.players, baseline.player) {
            snapshot.roll = Some((frame.players.clone(), frame.player));
        }
        let mut changed = Vec::new();
        for (image, distance) in survey.select(sim, viewer, &baseline) {
            if baseline.images.get(&image.id.slot).is_some_and(|old| Arc::ptr_eq(old, &image) || *old == image) {
                frame.images.insert(image.id.slot, image);
            } else {
                let waited = sequence - self.refreshed.get(&image.id.slot).unwrap_or(&0);
                changed.push((distance.map_or(f32::INFINITY, |distance| waited as f32 / (distance + NEAR)), image));
            }
        }
        changed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deferred = Vec::new();
        for (urgency, image) in changed {
            let slot = image.id.slot;
            if urgency.is_finite() && baseline_age.is_some() && snapshot.changes.len() > ROOM_FOR_ACTORS {
                frame.images.extend(baseline.images.get(&slot).map(|old| (slot, old.clone())));
                deferred.push(slot);
            } else {
                snapshot.add_change(&baseline, &image);
                frame.images.insert(slot, image);
                self.refreshed.insert(slot, sequence);
            }
        }
        snapshot.set_deferred(deferred);
        snapshot.emptied = baseline.images.keys().copied().filter(|slot| !frame.images.contains_key(slot)).collect();
        let events = self.add_events(sequence, &mut snapshot);
        if frame.weight() + snapshot.events.len() > limits::WORLD_BYTES {
            return None;
        }
        let packed = pack(&snapshot, &baseline, &mut frame);
        self.unacknowledged.push_back(Sent { sequence, frame: Arc::new(frame), events });
        Some(packed)
    }

    fn add_events(&mut self, sequence: u32, snapshot: &mut Snapshot) -> Vec<u32> {
        snapshot.first_event = self.owed.keys().next().copied().unwrap_or(self.next_event);
        let mut numbers = Vec::new();
        let eager_sends = if sequence < self.wary_until { 2 } else { 1 };
        let is_due = |owed: &Owed| owed.sends < eager_sends || sequence > owed.last_sent + self.round_trip + 1;
        for (number, owed) in self.owed.iter_mut().filter(|(_, owed)| is_due(owed)) {
            if snapshot.events.len() > ROOM_FOR_EVENTS {
                break;
            }
            snapshot.add_event(*number, sequence * SNAPSHOT_TICKS - owed.tick, owed.signature, &owed.told);
            (owed.sends, owed.last_sent) = (owed.sends + 1, sequence);
            numbers.push(*number);
        }
        numbers
    }

    /// One that stands alone goes on the stream, so that a client that has fallen silent is sent nothing more.
    pub fn send(&mut self, peer: &Peer, epoch: u32, sequence: u32, packed: Vec<u8>) {
        match fragments::cut(epoch, sequence, &packed).filter(|_| self.baseline.is_some()) {
            Some(datagrams) => datagrams.into_iter().for_each(|datagram| peer.send_datagram(datagram)),
            None => {
                peer.send(Lane::Control, encode(&Notice::Snapshot { epoch, sequence, packed }));
                self.streaming = Some(sequence);
            }
        }
    }
}
