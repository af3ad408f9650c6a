//! A limit on how often something may happen.

use std::time::Instant;

/// What goes unused is saved up for this many seconds, so that a burst after a stall gets through.
const SAVING: f64 = 2.0;

pub struct Ration {
    a_second: f64,
    left: f64,
    last: Instant,
}

impl Ration {
    pub fn new(a_second: f64) -> Self {
        Self { a_second, left: a_second * SAVING, last: Instant::now() }
    }

    pub fn take(&mut self, now: Instant) -> bool {
        let earned = (now - std::mem::replace(&mut self.last, now)).as_secs_f64() * self.a_second;
        self.left = (self.left + earned).min(self.a_second * SAVING);
        let has_one = self.left >= 1.0;
        self.left -= f64::from(u8::from(has_one));
        has_one
    }
}
