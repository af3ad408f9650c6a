//! The snapshots of one client: what it has acknowledged, and what it has yet to get.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use brushfire_content::AssetKind;
use brushfire_sim::{ActorId, Detail, Event, Sim};
use rustc_hash::{FxHashMap, FxHashSet};

use super::command_queue::CommandQueue;
use super::events::TickEvent;
use super::interest::Interest;
use super::relevance::Relevance;
use super::visibility::Viewer;
use crate::limits::{self, SNAPSHOT_TICKS};
use crate::transport::Peer;
use crate::wire::actor_state::ActorState;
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
/// Each phase takes so many before the next is used.
const CLIENTS_IN_A_TICK: usize = 8;
/// Anything nearer than about this is equally urgent.
const NEAR: f32 = 300.0;

/// The work that is done once for the snapshots of all the clients.
#[derive(Default)]
pub struct SnapshotContext {
    /// Since the last tick in which any client was sent a snapshot.
    pub events: Vec<TickEvent>,
    pub relevance: Relevance,
    compressor: Compressor,
}

#[derive(Default)]
pub struct SnapshotSender {
    /// The emitted events that the client's screens have hooks for.
    pub subscriptions: FxHashSet<String>,
    /// Its snapshots are of the ticks that leave so much over from a multiple of [`SNAPSHOT_TICKS`].
    pub phase: u8,
    interest: Interest,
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

/// The phase for one more client. Few share a tick, which is the least work. Many are spread, or that tick would be late.
pub fn free_phase(taken: impl Iterator<Item = u8>) -> u8 {
    let mut counts = [0; SNAPSHOT_TICKS as usize];
    taken.for_each(|phase| counts[usize::from(phase)] += 1);
    (0..SNAPSHOT_TICKS as u8).min_by_key(|phase| counts[usize::from(*phase)].max(CLIENTS_IN_A_TICK - 1)).unwrap_or(0)
}

impl SnapshotSender {
    pub fn new(phase: u8) -> Self {
        Self { phase, ..Self::default() }
    }

    pub fn is_due(&self, tick: u32) -> bool {
        tick % SNAPSHOT_TICKS == u32::from(self.phase)
    }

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

    /// Call after each update of the context. It sends only if it [`Self::is_due`].
    pub fn send(
        &mut self,
        sim: &Sim,
        peer: &Peer,
        player: Option<ActorId>,
        commands: &mut CommandQueue,
        info: &ServerInfo,
        context: &mut SnapshotContext,
    ) {
        let tick = sim.world().tick() as u32;
        let (epoch, sequence) = (info.epoch, tick / SNAPSHOT_TICKS);
        let viewer =
            Viewer::new(&sim.world(), player, &context.relevance.viewpoints, context.relevance.pvs_level.clone());
        self.queue_events(context.events.iter().filter(|it| it.is_relevant(sim, &viewer)), player);
        self.interest.note_changes(&context.relevance.groups);
        if !self.is_due(tick) {
            return;
        }
        self.interest.update(sim, &viewer, &mut context.relevance);
        if self.streaming.is_some() {
            return;
        }
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(MAX_UNACKNOWLEDGED));
        let oldest = self.unacknowledged.front().filter(|_| self.unacknowledged.len() == MAX_UNACKNOWLEDGED);
        self.baseline.take_if(|(baseline, _)| oldest.is_some_and(|oldest| oldest.sequence > *baseline));
        let (then, baseline) = self.baseline.clone().unwrap_or((sequence, Arc::default()));
        let (last_command, margin) = commands.take_ack();
        let mut snapshot =
            Snapshot { baseline_age: sequence - then, phase: self.phase, last_command, margin, ..Snapshot::default() };

        let (world, states) = (sim.world(), self.interest.states.clone());
        let mut frame = Frame { states, players: world.players().to_vec(), player: viewer.player, ..Frame::default() };
        let distance = |state: &ActorState| {
            let may_wait = state.detail != Detail::Predicted && !world.players().contains(&world.root(state.id));
            may_wait.then(|| context.relevance.position_of(&world, state.id).map_or(0.0, |at| viewer.distance(at)))
        };
        self.add_actors(sequence, distance, &baseline, &mut frame, &mut snapshot);
        let events = self.add_events(tick, &mut snapshot);
        if frame.states.memory_size() + snapshot.events.len() > limits::WORLD_BYTES {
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

    /// Takes back from `frame` the changes that there is no room for. `distance` is None for one that cannot wait.
    fn add_actors(
        &mut self,
        sequence: u32,
        distance: impl Fn(&ActorState) -> Option<f32>,
        old: &Frame,
        frame: &mut Frame,
        snapshot: &mut Snapshot,
    ) {
        if (&frame.players, frame.player) != (&old.players, old.player) {
            snapshot.roster = Some((frame.players.clone(), frame.player));
        }
        let wanted = &self.interest.states;
        let priority = |state: &ActorState| {
            let waited = sequence - self.refreshed.get(&state.id.slot).unwrap_or(&0);
            distance(state).map_or(f32::INFINITY, |distance| waited as f32 / (distance + NEAR))
        };
        let changed = wanted.unshared(&old.states).filter(|(state, before)| Some(*state) != *before);
        let mut changed = Vec::from_iter(changed.map(|(state, before)| (priority(state), state, before)));
        changed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut deferred = Vec::new();
        for (priority, state, before) in changed {
            let slot = state.id.slot;
            if priority.is_finite() && self.baseline.is_some() && snapshot.changes.len() > ACTOR_BUDGET {
                match before {
                    Some(before) => frame.states.insert(before.clone()),
                    None => frame.states.remove(slot),
                }
                deferred.push(slot);
            } else {
                snapshot.add_change(old, state);
                self.refreshed.insert(slot, sequence);
            }
        }
        snapshot.set_deferred(deferred);
        let removed = old.states.unshared(wanted).filter(|(_, now)| now.is_none());
        snapshot.removed = removed.map(|(state, _)| state.id.slot).collect();
    }

    fn add_events(&mut self, tick: u32, snapshot: &mut Snapshot) -> Vec<u32> {
        let sequence = tick / SNAPSHOT_TICKS;
        snapshot.first_event = self.pending.keys().next().copied().unwrap_or(self.next_event);
        let mut numbers = Vec::new();
        let eager_sends = if sequence < self.redundant_until { 2 } else { 1 };
        let is_due = |it: &PendingEvent| it.sends < eager_sends || sequence > it.last_sent + self.round_trip + 1;
        for (number, pending) in self.pending.iter_mut().filter(|(_, pending)| is_due(pending)) {
            if snapshot.events.len() > EVENT_BUDGET {
                break;
            }
            snapshot.add_event(*number, tick - pending.tick, pending.signature, &pending.encoded);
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
