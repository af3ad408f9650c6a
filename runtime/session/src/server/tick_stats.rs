//! How well a server kept time.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::processor_time;

const BUCKET: Duration = Duration::from_micros(50);

#[derive(Default)]
pub struct TickStats {
    pub ticks: u64,
    pub elapsed: Duration,
    pub by_clock: Histogram,
    /// Leaves out the time in which other programs had the processor.
    pub by_processor: Histogram,
}

impl TickStats {
    pub(super) fn measure<R>(&mut self, tick: impl FnOnce() -> R) -> R {
        let (clock, processor) = (Instant::now(), processor_time());
        let result = tick();
        self.by_clock.add(clock.elapsed());
        self.by_processor.add(processor_time() - processor);
        self.ticks += 1;
        result
    }
}

/// How many times fell in each [`BUCKET`].
#[derive(Default)]
pub struct Histogram(BTreeMap<u32, u64>);

impl Histogram {
    fn add(&mut self, time: Duration) {
        *self.0.entry(time.div_duration_f64(BUCKET) as u32).or_default() += 1;
    }

    /// The time that this share of them stayed under.
    pub fn percentile(&self, share: f64) -> Duration {
        let rank = (share * self.0.values().sum::<u64>() as f64).ceil() as usize;
        let mut each = self.0.iter().flat_map(|(bucket, count)| (0..*count).map(move |_| bucket + 1));
        BUCKET * each.nth(rank.saturating_sub(1)).unwrap_or(1)
    }
}
