//! How well a server kept time.

use std::collections::BTreeMap;
use std::time::Duration;

/// Tick times are counted in a histogram whose buckets are this wide.
const BUCKET: Duration = Duration::from_micros(50);

#[derive(Default)]
pub struct TickStats {
    pub ticks: u64,
    pub elapsed: Duration,
    histogram: BTreeMap<u32, u64>,
}

impl TickStats {
    pub(super) fn count(&mut self, tick: Duration) {
        *self.histogram.entry(tick.div_duration_f64(BUCKET) as u32).or_default() += 1;
        self.ticks += 1;
    }

    /// The time within which this share of the ticks finished.
    pub fn tick_time(&self, share: f64) -> Duration {
        let mut each_tick = self.histogram.iter().flat_map(|(bucket, count)| (0..*count).map(move |_| bucket + 1));
        BUCKET * each_tick.nth(((share * self.ticks as f64).ceil() as usize).saturating_sub(1)).unwrap_or(1)
    }
}
