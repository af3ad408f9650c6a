//! The snapshots of one client: what it has acknowledged, and what it has yet to get.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use brushfire_content::AssetKind;
use brushfire_sim::{ActorId, Event, Sim};
use rustc_hash::{FxHashMap, FxHashSet};

use super::command_queue::CommandQueue;
use super::events::TickEvent;
use super::relevance::{Relevance, Selection};
use super::visibility::Viewer;
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::Peer;
use crate::wire::commands::Acks;
use crate::wire::compression::{Compressor, DICTIONARY_BYTES};
use crate::wire::messages::{ServerInfo, ServerMessage};
use crate::wire::snapshot::{Frame, Snapshot};
use crate::wire::{encode, fragments};

/// Snapshots that may go unacknowledged before the client is taken to have lost track.
const MAX_UNACKNOWLEDGED: usize = 60;
/// Bytes before compression. Past them, further actors and events wait for the next snapshot.
const ACTOR_BUDGET: usize = 3_000;
const EVENT_BUDGET: usize = 2_000;
/// For this many snapshots after a loss, each event goes in two running. It always goes again if no ack comes.
const REDUNDANCY_PERIOD: u32 = 100;
/// Anything nearer than about this is equally urgent.
const NEAR: f32 = 300.0;

/// The work that is done once for the snapshots of all the clients.
#[derive(Default)]
pub struct SnapshotContext {
    /// Since the last snapshot.
    pub events: Vec<TickEvent>,
    pub relevance: Relevance,
    compressor: Compressor,
}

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

    fn queue_events<'a>(&mut self, events: impl Iterator<Item = &'a TickEvent>, player: Option<ActorId>) {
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

    /// Call at each tick that is a multiple of [`SNAPSHOT_TICKS`].
    pub fn send(
        &mut self,
        sim: &Sim,
        peer: &Peer,
        player: Option<ActorId>,
        commands: &mut CommandQueue,
        info: &ServerInfo,
        context: &mut SnapshotContext,
    ) {
        let (epoch, sequence) = (info.epoch, sim.world().tick() as u32 / SNAPSHOT_TICKS);
        let viewer =
            Viewer::new(&sim.world(), player, &context.relevance.viewpoints, context.relevance.pvs_level.clone());
        self.queue_events(context.events.iter().filter(|it| it.is_relevant(sim, &viewer)), player);
        if self.streaming.is_some() {
            return;
        }
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(MAX_UNACKNOWLEDGED));
        let oldest = self.unacknowledged.front().filter(|_| self.unacknowledged.len() == MAX_UNACKNOWLEDGED);
        self.baseline.take_if(|(baseline, _)| oldest.is_some_and(|oldest| oldest.sequence > *baseline));
        let (then, baseline) = self.baseline.clone().unwrap_or((sequence, Arc::default()));
        let (last_command, margin) = commands.take_ack();
        let mut snapshot = Snapshot { baseline_age: sequence - then, last_command, margin, ..Snapshot::default() };

        let mut frame = Frame { players: sim.world().players().to_vec(), player: viewer.player, ..Frame::default() };
        let relevant = context.relevance.select(sim, &viewer, &baseline);
        self.add_actors(sequence, relevant, &baseline, &mut frame, &mut snapshot);
        let events = self.add_events(sequence, &mut snapshot);
        if frame.memory_size() + snapshot.events.len() > limits::WORLD_BYTES {
            return peer.close(format!(
                "a player would be told over {} MiB of the world, which is the limit; \
                a behaviour with much state can have sent_to = \"nobody\"",
                limits::WORLD_BYTES >> 20
            ));
        }
        let packed = snapshot.pack(&mut context.compressor, &info.dictionary, &baseline, &mut frame);
        self.unacknowledged.push_back(Sent { sequence, frame: Arc::new(frame), events });
        // One that stands alone goes on the stream, so that a client that has fallen silent is sent nothing more.
        match fragments::split(epoch, sequence, &packed).filter(|_| self.baseline.is_some()) {
            Some(datagrams) => datagrams.into_iter().for_each(|datagram| peer.send_datagram(datagram)),
            None => {
                ServerMessage::Snapshot { epoch, sequence, packed }.send(peer);
                self.streaming = Some(sequence);
            }
        }
    }

    fn add_actors(&mut self, sequence: u32, all: Selection, old: &Frame, frame: &mut Frame, snapshot: &mut Snapshot) {
        if (&frame.players, frame.player) != (&old.players, old.player) {
            snapshot.roster = Some((frame.players.clone(), frame.player));
        }
        let mut changed = Vec::new();
        for (state, distance) in all {
            if old.states.get(&state.id.slot).is_some_and(|it| Arc::ptr_eq(it, &state) || *it == state) {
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
            if priority.is_finite() && self.baseline.is_some() && snapshot.changes.len() > ACTOR_BUDGET {
                frame.states.extend(old.states.get(&slot).map(|it| (slot, it.clone())));
                deferred.push(slot);
            } else {
                snapshot.add_change(old, &state);
                frame.states.insert(slot, state);
                self.refreshed.insert(slot, sequence);
            }
        }
        snapshot.set_deferred(deferred);
        snapshot.removed = old.states.keys().copied().filter(|slot| !frame.states.contains_key(slot)).collect();
    }

    fn add_events(&mut self, sequence: u32, snapshot: &mut Snapshot) -> Vec<u32> {
        snapshot.first_event = self.pending.keys().next().copied().unwrap_or(self.next_event);
        let mut numbers = Vec::new();
        let eager_sends = if sequence < self.redundant_until { 2 } else { 1 };
        let is_due = |it: &PendingEvent| it.sends < eager_sends || sequence > it.last_sent + self.round_trip + 1;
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
}

/// The names that snapshots are likely to spell out, each as it would be written.
pub fn dictionary(sim: &Sim) -> Vec<u8> {
    let catalog = sim.catalog();
    let sounds =
        catalog.definitions.asset_uses().into_iter().filter(|it| it.kind == AssetKind::Sound).map(|it| it.path);
    let behaviours = catalog.schemas.iter().map(|schema| schema.qualified_name());
    let actors = catalog.definitions.actors().filter(|it| !it.is_abstract).map(|it| it.id.to_string());
    let names: BTreeSet<_> = sounds.chain(behaviours).chain(actors).collect();
    let mut dictionary: Vec<u8> = names.iter().flat_map(encode).collect();
    dictionary.split_off(dictionary.len().saturating_sub(DICTIONARY_BYTES))
}
