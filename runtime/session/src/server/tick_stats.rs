//! How well a server kept time.

use std::time::Duration;

/// Tick times are counted in a histogram of so many buckets, each this wide.
const BUCKETS: usize = 2_000;
const BUCKET: Duration = Duration::from_micros(50);

pub struct TickStats {
    pub ticks: u64,
    pub elapsed: Duration,
    histogram: Vec<u64>,
}

impl Default for TickStats {
    fn default() -> Self {
        Self { ticks: 0, elapsed: Duration::ZERO, histogram: vec![0; BUCKETS] }
    }
}

impl TickStats {
    pub(super) fn count(&mut self, tick: Duration) {
        self.histogram[(tick.div_duration_f64(BUCKET) as usize).min(BUCKETS - 1)] += 1;
        self.ticks += 1;
    }

    /// The time within which this share of the ticks finished.
    pub fn tick_time(&self, share: f64) -> Duration {
        let mut counted = 0;
        let is_enough = |count: &u64| {
            counted += count;
            counted as f64 >= share * self.ticks as f64
        };
        BUCKET * (self.histogram.iter().position(is_enough).unwrap_or(BUCKETS) + 1) as u32
    }
}
