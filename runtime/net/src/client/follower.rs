//! Follows one match: snapshots in, commands out, and a replica that is right for each frame.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use brushfire_sim::{ActorId, Event, Input, Sim, TICK_SECONDS, Whereabouts};
use glam::Vec3;

use super::meter::Meter;
use super::mirror::{Buffer, Mirror, Moment};
use super::pacing::Allowance;
use super::prediction::{Footing, Predictor, Script, platform};
use super::reception::{Received, Reception};
use crate::limits::{self, LEAD_TICKS, SNAPSHOT_TICKS};
use crate::transport::Peer;
use crate::wire::commands::{Commands, Step};

/// Between two packets of commands, and between two that only acknowledge.
const SENDING: Duration = Duration::from_millis(14);
const REMINDING: Duration = Duration::from_millis(100);
/// New commands in one frame. A longer frame has its last command repeated for the rest.
const LONGEST_FRAME: u32 = 32;
/// Ticks that each clock may be short by before it jumps. Late commands cost more than a picture that pauses.
const LEAD_SHORTFALL: f64 = 2.0;
const DELAY_SHORTFALL: f64 = 12.0;
/// Ticks between two snapshots that the jitter buffer is meant to bridge.
const LONGEST_GAP: u32 = 5 * SNAPSHOT_TICKS;
/// A sound or effect that is this many ticks late is no longer worth showing.
const STALE: f64 = 375.0;

/// What a frame shows.
pub struct Shown {
    pub player: Option<ActorId>,
    /// In seconds of the match, as the player is drawn.
    pub time: f64,
    /// From the player's position in the replica to where they are drawn.
    pub offset: Vec3,
    pub events: Vec<Event>,
}

pub struct Follower {
    /// When the newest was taken in, or else when the first was asked for.
    pub last_snapshot: Instant,
    reception: Reception,
    buffer: Buffer,
    mirror: Mirror,
    script: Script,
    predictor: Predictor,
    /// By tick and number, until the others have been shown at that tick.
    scheduled: BTreeMap<(u32, u32), Event>,
    began: Instant,
    /// Added to this machine's time for the commands' clock, and taken from it for the others'.
    lead: Allowance,
    delay: Allowance,
    /// The two clocks and the lead at the last frame. Neither clock ever goes back.
    ahead: f64,
    behind: f64,
    last_lead: Option<f64>,
    was_predicting: bool,
    /// The newest command that the server has.
    heard: u32,
    last_sent: Instant,
}

impl Follower {
    pub fn new(epoch: u32, dictionary: Vec<u8>) -> Self {
        let (buffer, mirror, script, predictor, scheduled, lead, delay) = Default::default();
        let (reception, began) = (Reception::new(epoch, dictionary), Instant::now());
        let (ahead, behind, last_lead, was_predicting, heard) = Default::default();
        Self {
            last_snapshot: began,
            reception,
            buffer,
            mirror,
            script,
            predictor,
            scheduled,
            began,
            lead,
            delay,
            ahead,
            behind,
            last_lead,
            was_predicting,
            heard,
            last_sent: began,
        }
    }

    pub fn epoch(&self) -> u32 {
        self.reception.epoch
    }

    pub fn has_world(&self) -> bool {
        self.buffer.newest().is_some()
    }

    /// The next frame is given an empty replica.
    pub fn forget_replica(&mut self) {
        self.mirror = Mirror::default();
    }

    fn ticks(&self, at: Instant) -> f64 {
        (at - self.began).as_secs_f64() / TICK_SECONDS
    }

    /// None if it is damaged.
    pub fn take_datagram(&mut self, datagram: &[u8], at: Instant, meter: &mut Meter) -> Option<()> {
        let whole = self.reception.assemble(datagram);
        whole.map_or(Some(()), |(sequence, packed)| self.take_snapshot(sequence, &packed, at, meter))
    }

    pub fn take_snapshot(&mut self, sequence: u32, packed: &[u8], at: Instant, meter: &mut Meter) -> Option<()> {
        let Some(Received { tick, frame, snapshot, events }) = self.reception.read(sequence, packed).ok()? else {
            return Some(());
        };
        self.last_snapshot = Instant::now();
        meter.count_snapshot(sequence, packed.len());
        // Until it came, the picture could not go past the one before. A long gap is an outage, and no buffer covers that.
        let before = self.buffer.newest().map_or(tick.saturating_sub(2 * SNAPSHOT_TICKS), |newest| newest.tick);
        if before < tick || !self.delay.is_known() {
            self.delay.add(self.ticks(at) - f64::from(before.max(tick.saturating_sub(LONGEST_GAP))));
        }
        // The lead under which that command would have come just in time.
        if let Some(((_, lead), slack)) = snapshot.slack.and_then(|(tick, slack)| Some((self.script.get(tick)?, slack)))
        {
            self.lead.add(lead - f64::from(slack));
        }
        self.heard = self.heard.max(snapshot.heard);
        self.buffer.add(tick, frame, snapshot.deferred_slots());
        for event in events {
            if !event.signature.is_some_and(|signature| self.predictor.ledger.confirms(event.tick, signature)) {
                self.scheduled.insert((event.tick, event.number), event.told.into_event());
            }
            if self.scheduled.len() > limits::EVENTS {
                self.scheduled.pop_first();
            }
        }
        Some(())
    }

    /// Acknowledges snapshots while no frames are being run.
    pub fn keep_in_touch(&mut self, peer: &Peer) {
        if self.last_sent.elapsed() >= REMINDING {
            self.send(peer);
        }
    }

    fn send(&mut self, peer: &Peer) {
        let (epoch, receipts, newest) = (self.epoch(), self.reception.receipts, self.script.newest);
        peer.send_datagram(Commands { epoch, receipts, newest, steps: self.script.after(self.heard) }.encode());
        self.last_sent = Instant::now();
    }

    /// The player's ticks run against the others as the last frame drew them, since that is what was aimed at.
    pub fn advance(
        &mut self,
        sim: &mut Sim,
        peer: &Peer,
        predicts: bool,
        mut input: impl FnMut(&mut Sim, Option<ActorId>) -> Input,
        meter: &mut Meter,
    ) -> Option<Shown> {
        let (newest, now, last_ahead) = (self.buffer.newest()?.clone(), self.ticks(Instant::now()), self.ahead);
        let lead = self.wind_lead(now, newest.tick, peer.round_trip());
        let predicted = newest.player.filter(|_| predicts);
        if std::mem::replace(&mut self.was_predicting, predicted.is_some()) != predicted.is_some() {
            self.mirror.ticks = None;
        }
        let due = self.ahead as u32;
        let was = Footing::of(sim, predicted);
        let has_skipped = due.saturating_sub(LONGEST_FRAME).max(newest.tick) > self.script.newest;
        self.script.repeat_until(due.saturating_sub(LONGEST_FRAME).max(newest.tick), lead);
        if self.mirror.ticks.is_none_or(|(own, _)| predicted.is_some() && own != newest.tick) {
            let own = predicted.map(|_| &*newest);
            self.show_others(sim, own)?;
            if let Some(player) = predicted {
                // The platform is drawn as it was a little earlier, and its rider must stay on it.
                if let Some((then, (_, now))) =
                    platform(sim, predicted).and_then(|it| Some((newest.image(it.0.slot)?, it)))
                {
                    sim.carry(player, then.whereabouts(), now);
                }
                let error = self.predictor.replay(sim, player, newest.tick, &self.script, was.filter(|_| !has_skipped));
                meter.count_correction(error);
            }
        }

        let mut events = Vec::new();
        while self.script.newest < due {
            let tick = self.script.newest + 1;
            let step = Step::new(input(sim, newest.player), f64::from(tick) - self.behind);
            self.script.push(step, lead);
            predicted.into_iter().for_each(|player| self.predictor.step(sim, player, tick, step, &mut events));
        }
        if self.last_sent.elapsed() >= SENDING {
            self.send(peer);
        }

        self.behind = self.behind.max(now - self.delay.at(now, DELAY_SHORTFALL)).min(newest.tick.into());
        let stood_on = platform(sim, predicted);
        let (shown_tick, shown_player) = self.show_others(sim, predicted.map(|_| &*newest))?;
        if let Some((player, (id, before))) = predicted.zip(stood_on) {
            let after = sim.world().get(id).map_or(before, |live| Whereabouts::of(&live.actor));
            sim.carry(player, before, after);
        }
        self.release_events(shown_tick, &mut events);
        meter.set_clocks(self.ahead - f64::from(newest.tick), f64::from(newest.tick) - self.behind);
        let (time, offset) = match predicted {
            Some(_) => (self.ahead - 1.0, self.predictor.offset(self.ahead.fract(), self.ahead - last_ahead)),
            None => (self.behind, Vec3::ZERO),
        };
        Some(Shown { player: predicted.or(shown_player), time: time.max(0.0) * TICK_SECONDS, offset, events })
    }

    /// Moves the commands' clock on. Returns the lead that the commands of this frame count as made under.
    fn wind_lead(&mut self, now: f64, newest: u32, round_trip: Duration) -> f64 {
        if !self.lead.is_known() {
            let round_trip = round_trip.as_secs_f64() / TICK_SECONDS;
            self.lead.add(f64::from(newest + SNAPSHOT_TICKS) + round_trip - now);
            self.behind = (now - self.delay.at(now, DELAY_SHORTFALL)).clamp(0.0, newest.into());
        }
        let lead = self.lead.at(now, LEAD_SHORTFALL);
        self.ahead = self.ahead.max((now + lead).clamp(newest.into(), (newest + LEAD_TICKS).into()));
        // After a jump, the first new command is as late as it would have been without it.
        self.last_lead.replace(lead).map_or(lead, |last| last.min(lead))
    }

    /// Without an `own` moment the player is shown as the others are. Returns the tick and player of the moment shown.
    fn show_others(&mut self, sim: &mut Sim, own: Option<&Moment>) -> Option<(u32, Option<ActorId>)> {
        let (earlier, later) = self.buffer.around(self.behind)?;
        let lead = own.map_or(0.0, |_| self.ahead - self.behind);
        self.mirror.reflect(sim, own.unwrap_or(&earlier), &earlier, lead.round() as u64);
        self.mirror.place(sim, &earlier, later.as_deref(), self.behind, own.is_none());
        if own.is_none() {
            sim.set_tick(self.behind as u32);
        }
        Some((earlier.tick, earlier.player))
    }

    /// An emitted event waits for the snapshot after it, which has the actors that it names.
    fn release_events(&mut self, shown_tick: u32, events: &mut Vec<Event>) {
        let is_due =
            |(tick, _): &(u32, u32), event: &mut Event| !matches!(event, Event::Emitted { .. }) || *tick <= shown_tick;
        for ((tick, _), event) in self.scheduled.extract_if(..=(self.behind as u32, u32::MAX), is_due) {
            if matches!(event, Event::Emitted { .. }) || self.behind - f64::from(tick) < STALE {
                events.push(event);
            }
        }
    }
}
