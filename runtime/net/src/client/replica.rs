//! Follows one match: snapshots in, commands out, and a replica that is right for each frame.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use brushfire_sim::{ActorId, Event, Input, Kinematics, Sim, TICK_SECONDS};
use glam::Vec3;

use super::clock::Clocks;
use super::decoder::{Decoded, SnapshotDecoder};
use super::interpolation::{JitterBuffer, ReplicaSync, WorldState};
use super::prediction::{PlayerPosition, Predictor, platform};
use super::stats::NetStats;
use crate::limits;
use crate::transport::Peer;
use crate::wire::commands::UserCmd;

/// Between two packets of commands, and between two that only acknowledge.
const COMMAND_INTERVAL: Duration = Duration::from_millis(14);
const ACK_INTERVAL: Duration = Duration::from_millis(100);
/// New commands in one frame. A longer frame has its last command repeated for the rest.
const MAX_FRAME_TICKS: u32 = 32;
/// A sound or effect that is this many ticks late is no longer worth showing.
const STALE: f64 = 375.0;

/// What a frame shows.
#[derive(Default)]
pub struct ClientFrame {
    pub player: Option<ActorId>,
    /// In seconds of the match, as the player is drawn.
    pub time: f64,
    /// For the player and their predicted spawns, from the position in the replica to where each is drawn.
    pub offsets: Vec<(ActorId, Vec3)>,
    pub events: Vec<Event>,
}

pub struct Replica {
    pub decoder: SnapshotDecoder,
    /// When the newest was taken in, or else when the first was asked for.
    pub last_snapshot: Instant,
    last_sent: Instant,
    clocks: Clocks,
    buffer: JitterBuffer,
    sync: ReplicaSync,
    predictor: Predictor,
    /// By tick and number, until the others have been shown at that tick.
    scheduled: BTreeMap<(u32, u32), Event>,
}

impl Replica {
    pub fn new(epoch: u32, dictionary: Vec<u8>, now: Instant) -> Self {
        let (decoder, clocks) = (SnapshotDecoder::new(epoch, dictionary), Clocks::new(now));
        let (buffer, sync, predictor, scheduled) = Default::default();
        Self { decoder, last_snapshot: now, last_sent: now, clocks, buffer, sync, predictor, scheduled }
    }

    pub fn has_world(&self) -> bool {
        self.buffer.newest().is_some()
    }

    /// Stops its clocks until the next snapshot.
    pub fn hold(&mut self) {
        self.clocks.is_held = true;
    }

    /// The next frame is given an empty replica.
    pub fn forget_replica(&mut self) {
        self.sync = ReplicaSync::default();
    }

    /// It arrived `at`, which may be a while before `now`.
    pub fn add_snapshot(&mut self, Decoded { tick, frame, snapshot, events }: Decoded, at: Instant, now: Instant) {
        self.last_snapshot = now;
        self.clocks.on_snapshot(tick, self.buffer.newest().map(|newest| newest.tick), at);
        let history = &mut self.predictor.history;
        history.acknowledged = history.acknowledged.max(snapshot.last_command);
        if let Some(((_, lead), margin)) = snapshot.margin.and_then(|it| Some((history.get(it.0)?, it.1))) {
            // The lead under which that command would have come just in time.
            self.clocks.lead.add(lead - f64::from(margin));
        }
        self.buffer.add(tick, frame, snapshot.deferred_slots());
        for it in events {
            let event = it.event.into_event();
            if !it.signature.is_some_and(|signature| self.predictor.events.confirm(it.tick, signature, &event)) {
                self.scheduled.insert((it.tick, it.number), event);
            }
            if self.scheduled.len() > limits::EVENTS {
                self.scheduled.pop_first();
            }
        }
    }

    /// Acknowledges snapshots while no frames are being run.
    pub fn send_acks(&mut self, peer: &Peer, now: Instant) {
        self.send_every(ACK_INTERVAL, peer, now);
    }

    fn send_every(&mut self, interval: Duration, peer: &Peer, now: Instant) {
        if now - self.last_sent >= interval {
            peer.send_datagram(self.predictor.history.packet(self.decoder.epoch, self.decoder.acks).encode());
            self.last_sent = now;
        }
    }

    /// The player's ticks run against the others as the last frame drew them, since that is what was aimed at.
    pub fn advance(
        &mut self,
        sim: &mut Sim,
        peer: &Peer,
        predicts: bool,
        mut input: impl FnMut(&mut Sim, Option<ActorId>) -> Input,
        now: Instant,
        stats: &mut NetStats,
    ) -> Option<ClientFrame> {
        let (newest, last_ahead) = (self.buffer.newest()?.clone(), self.clocks.ahead);
        let lead = self.clocks.advance_ahead(now, newest.tick, peer.round_trip());
        let predicted = newest.player.filter(|_| predicts);
        let own = predicted.map(|_| &*newest);
        if std::mem::replace(&mut self.predictor.is_active, predicted.is_some()) != predicted.is_some() {
            self.sync.ticks = None;
            sim.remove_stand_ins();
        }
        let due = self.clocks.ahead as u32;
        let skipped_to = due.saturating_sub(MAX_FRAME_TICKS).max(newest.tick);
        let was = PlayerPosition::of(sim, predicted).filter(|_| skipped_to <= self.predictor.history.newest);
        self.predictor.history.repeat_until(skipped_to, lead);
        if self.sync.ticks.is_none_or(|(own, _)| predicted.is_some() && own != newest.tick) {
            self.predictor.spawns.note_positions(sim);
            self.show_others(sim, own)?;
            if let Some(player) = predicted {
                // The platform is drawn as it was a little earlier, and its rider must stay on it.
                if let Some((id, drawn)) = platform(sim, predicted)
                    && let Some(then) = newest.state(id.slot)
                {
                    sim.carry(player, then.kinematics(), drawn);
                }
                stats.count_correction(self.predictor.replay(sim, player, newest.tick, was));
            }
        }

        let mut events = Vec::new();
        for tick in self.predictor.history.newest + 1..=due {
            let command = UserCmd::new(input(sim, newest.player), f64::from(tick) - self.clocks.behind);
            self.predictor.history.push(command, lead);
            predicted.into_iter().for_each(|player| self.predictor.step(sim, player, tick, command, &mut events));
        }
        self.send_every(COMMAND_INTERVAL, peer, now);

        self.clocks.advance_behind(now, newest.tick);
        let stood_on = platform(sim, predicted);
        let (shown_tick, shown_player) = self.show_others(sim, own)?;
        if let Some((player, (id, before))) = predicted.zip(stood_on) {
            let after = sim.world().get(id).map_or(before, |live| Kinematics::of(&live.actor));
            sim.carry(player, before, after);
        }
        self.release_events(shown_tick, &mut events);
        let Clocks { ahead, behind, .. } = self.clocks;
        stats.set_clocks(ahead - f64::from(newest.tick), f64::from(newest.tick) - behind);
        let (time, offsets) = match predicted {
            Some(player) => {
                let mut offsets = self.predictor.spawns.offsets(sim, ahead.fract(), ahead - last_ahead);
                let offset = self.predictor.offset(ahead.fract(), ahead - last_ahead);
                offsets.extend([player].into_iter().chain(sim.world().driven_by(player)).map(|id| (id, offset)));
                (ahead - 1.0, offsets)
            }
            None => (behind, Vec::new()),
        };
        Some(ClientFrame { player: predicted.or(shown_player), time: time.max(0.0) * TICK_SECONDS, offsets, events })
    }

    /// Without an `own` state the player is shown as the others are. Returns the tick and player of the state shown.
    fn show_others(&mut self, sim: &mut Sim, own: Option<&WorldState>) -> Option<(u32, Option<ActorId>)> {
        let Clocks { ahead, behind, .. } = self.clocks;
        let (earlier, later) = self.buffer.around(behind)?;
        self.sync.apply(sim, own.unwrap_or(&earlier), &earlier, own.map_or(0, |_| (ahead - behind).round() as u64));
        self.sync.interpolate(sim, &earlier, later.as_deref(), behind, own.is_none());
        if own.is_none() {
            sim.set_tick(behind as u32);
        }
        Some((earlier.tick, earlier.player))
    }

    /// An emitted event waits for the snapshot after it, which has the actors that it names.
    fn release_events(&mut self, shown_tick: u32, events: &mut Vec<Event>) {
        let (behind, is_emitted) = (self.clocks.behind, |event: &Event| matches!(event, Event::Emitted { .. }));
        let due =
            self.scheduled.extract_if(..=(behind as u32, u32::MAX), |key, it| !is_emitted(it) || key.0 <= shown_tick);
        events.extend(due.filter(|(key, it)| is_emitted(it) || behind - f64::from(key.0) < STALE).map(|(_, it)| it));
    }
}
