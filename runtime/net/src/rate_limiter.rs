//! A token bucket.

use std::time::{Duration, Instant};

/// Unused tokens are saved up for this many seconds, so that a burst after a stall gets through.
const BURST_SECONDS: u32 = 2;

pub struct RateLimiter {
    /// The time that it takes to earn a token.
    interval: Duration,
    capacity: u32,
    full_at: Instant,
}

impl RateLimiter {
    /// It starts full.
    pub fn new(interval: Duration, capacity: u32, now: Instant) -> Self {
        Self { interval, capacity, full_at: now }
    }

    pub fn per_second(rate: u32, now: Instant) -> Self {
        Self::new(Duration::from_secs(1) / rate, rate * BURST_SECONDS, now)
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.full_at <= now
    }

    /// How long until it has a token, if it has none now.
    pub fn delay(&self, now: Instant) -> Option<Duration> {
        let until_full = self.full_at.saturating_duration_since(now);
        until_full.checked_sub(self.interval * (self.capacity - 1)).filter(|delay| !delay.is_zero())
    }

    /// Says whether there was a token to take.
    pub fn take(&mut self, now: Instant) -> bool {
        self.delay(now).is_none().then(|| self.full_at = self.full_at.max(now) + self.interval).is_some()
    }
}
