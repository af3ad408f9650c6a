//! Figures about a connection, for the network graph.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use brushfire_sim::TICK_SECONDS;

use crate::transport::Peer;

/// Rates are averaged over this long.
const PERIOD: Duration = Duration::from_secs(1);

/// One snapshot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SnapshotSample {
    /// None if it never came.
    pub bytes: Option<usize>,
    /// How far it moved the predicted player.
    pub correction: f32,
}

#[derive(Default)]
pub struct NetStats {
    /// The last five seconds, oldest first.
    pub samples: VecDeque<SnapshotSample>,
    pub round_trip: Duration,
    /// Seconds that the player is ahead of the newest snapshot, and that the others are behind it, smoothed.
    pub lead: f64,
    pub buffer: f64,
    /// Down and up, with the headers of UDP and IPv4: since connecting, and in a second.
    pub bytes: [u64; 2],
    pub rates: [f64; 2],
    /// Since connecting.
    pub snapshots: u64,
    pub corrections: u64,
    newest: u32,
    period: Option<(Instant, [u64; 2])>,
}

impl NetStats {
    /// The most that are kept.
    pub const MAX_SAMPLES: usize = 125;

    /// The share of the recent snapshots that never came.
    pub fn loss(&self) -> f64 {
        self.samples.iter().filter(|sample| sample.bytes.is_none()).count() as f64 / self.samples.len().max(1) as f64
    }

    pub(super) fn update(&mut self, peer: &Peer, now: Instant) {
        self.bytes = [&peer.stats.bytes_received, &peer.stats.bytes_sent].map(|bytes| bytes.load(Relaxed));
        self.round_trip = peer.round_trip();
        if let Some((began, before)) = self.period.take_if(|(began, _)| now - *began >= PERIOD) {
            self.rates = [0, 1].map(|way| (self.bytes[way] - before[way]) as f64 / (now - began).as_secs_f64());
        }
        self.period.get_or_insert((now, self.bytes));
    }

    pub(super) fn count_snapshot(&mut self, sequence: u32, bytes: usize) {
        if self.samples.is_empty() || sequence.abs_diff(self.newest) as usize >= Self::MAX_SAMPLES {
            (self.samples, self.newest) = ([SnapshotSample::default()].into(), sequence);
        }
        self.samples.extend((self.newest..sequence).map(|_| SnapshotSample::default()));
        self.samples.drain(..self.samples.len().saturating_sub(Self::MAX_SAMPLES));
        (self.newest, self.snapshots) = (self.newest.max(sequence), self.snapshots + 1);
        let age = (self.newest - sequence) as usize;
        self.samples.iter_mut().nth_back(age).into_iter().for_each(|sample| sample.bytes = Some(bytes));
    }

    pub(super) fn count_correction(&mut self, distance: f32) {
        // Rounding on a platform is not worth counting.
        self.corrections += u64::from(distance > 0.1);
        self.samples.back_mut().into_iter().for_each(|sample| sample.correction = distance);
    }

    pub(super) fn set_clocks(&mut self, lead_ticks: f64, buffer_ticks: f64) {
        for (shown, ticks) in [(&mut self.lead, lead_ticks), (&mut self.buffer, buffer_ticks)] {
            *shown += (ticks * TICK_SECONDS - *shown) * 0.05;
        }
    }
}
