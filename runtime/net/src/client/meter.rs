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
pub struct Column {
    /// None if it never came.
    pub bytes: Option<usize>,
    /// How far it moved the predicted player.
    pub correction: f32,
}

#[derive(Default)]
pub struct Meter {
    /// The last five seconds, oldest first.
    pub columns: VecDeque<Column>,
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

impl Meter {
    /// The most that are kept.
    pub const COLUMNS: usize = 125;

    /// The share of the recent snapshots that never came.
    pub fn loss(&self) -> f64 {
        self.columns.iter().filter(|column| column.bytes.is_none()).count() as f64 / self.columns.len().max(1) as f64
    }

    pub(super) fn read_gauges(&mut self, peer: &Peer) {
        self.bytes = [&peer.gauges.bytes_received, &peer.gauges.bytes_sent].map(|bytes| bytes.load(Relaxed));
        self.round_trip = peer.round_trip();
        if let Some((began, before)) = self.period.take_if(|(began, _)| began.elapsed() >= PERIOD) {
            self.rates = [0, 1].map(|way| (self.bytes[way] - before[way]) as f64 / began.elapsed().as_secs_f64());
        }
        self.period.get_or_insert((Instant::now(), self.bytes));
    }

    pub(super) fn count_snapshot(&mut self, sequence: u32, bytes: usize) {
        if self.columns.is_empty() || sequence.abs_diff(self.newest) as usize >= Self::COLUMNS {
            (self.columns, self.newest) = ([Column::default()].into(), sequence);
        }
        self.columns.extend((self.newest..sequence).map(|_| Column::default()));
        self.columns.drain(..self.columns.len().saturating_sub(Self::COLUMNS));
        (self.newest, self.snapshots) = (self.newest.max(sequence), self.snapshots + 1);
        let age = (self.newest - sequence) as usize;
        self.columns.iter_mut().nth_back(age).into_iter().for_each(|column| column.bytes = Some(bytes));
    }

    pub(super) fn count_correction(&mut self, distance: f32) {
        // Rounding on a platform is not worth counting.
        self.corrections += u64::from(distance > 0.1);
        self.columns.back_mut().into_iter().for_each(|column| column.correction = distance);
    }

    pub(super) fn set_clocks(&mut self, lead_ticks: f64, buffer_ticks: f64) {
        for (shown, ticks) in [(&mut self.lead, lead_ticks), (&mut self.buffer, buffer_ticks)] {
            *shown += (ticks * TICK_SECONDS - *shown) * 0.05;
        }
    }
}
