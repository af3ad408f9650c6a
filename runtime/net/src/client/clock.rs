//! The client's two clocks, in ticks: one ahead of the server for its commands, and one behind for what it shows.
//!
//! Each is this machine's time plus an offset. The offset follows the worst that the connection has lately asked for,
//! by running the clock a little fast or slow, so that the picture does not jump.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use brushfire_sim::TICK_SECONDS;

use crate::limits::{LEAD_TICKS, SNAPSHOT_TICKS};

/// About five seconds of snapshots.
const SAMPLES: usize = 128;
/// The worst few are ignored.
const OUTLIERS: usize = 2;
/// When this many samples running are all far milder than the others, the connection has changed.
const RECOVERY: usize = 25;
const FAR: f64 = 20.0;
/// Ticks of safety.
const MARGIN: f64 = 1.0;
/// The share by which a clock may run fast or slow, when its offset is near and when it is far.
const GENTLE_SLEW: f64 = 0.05;
const BRISK_SLEW: f64 = 0.5;
/// Ticks that each clock may be short by before it jumps. Late commands cost more than a picture that pauses.
const LEAD_SHORTFALL: f64 = 2.0;
const DELAY_SHORTFALL: f64 = 12.0;
/// Ticks between two snapshots that the jitter buffer is meant to bridge.
const MAX_GAP: u32 = 5 * SNAPSHOT_TICKS;

pub struct Clocks {
    /// As of the last frame. Neither ever goes back.
    pub ahead: f64,
    pub behind: f64,
    /// Added to this machine's time for the one, and taken from it for the other.
    pub lead: ClockOffset,
    delay: ClockOffset,
    began: Instant,
    /// When the newest snapshot came.
    last_arrival: Instant,
    /// The server has said that its time stands still.
    pub is_held: bool,
}

impl Clocks {
    pub fn new(began: Instant) -> Self {
        Self {
            ahead: 0.0,
            behind: 0.0,
            lead: ClockOffset::default(),
            delay: ClockOffset::default(),
            began,
            last_arrival: began,
            is_held: false,
        }
    }

    fn ticks(&self, at: Instant) -> f64 {
        (if self.is_held { self.last_arrival } else { at } - self.began).as_secs_f64() / TICK_SECONDS
    }

    /// Until it came, the picture could not go past `newest`. A long gap is an outage, which no buffer covers.
    pub fn on_snapshot(&mut self, tick: u32, newest: Option<u32>, at: Instant) {
        let before = newest.unwrap_or(tick.saturating_sub(2 * SNAPSHOT_TICKS));
        if before < tick {
            let played = Duration::from_secs_f64(f64::from(tick - before) * TICK_SECONDS);
            let gap = at.saturating_duration_since(std::mem::replace(&mut self.last_arrival, at));
            // The time for which it stood still never was, so all that has been learnt of the connection still holds.
            if std::mem::take(&mut self.is_held) {
                self.began += gap.saturating_sub(played);
            }
        }
        if before < tick || self.delay.samples.is_empty() {
            self.delay.add(self.ticks(at) - f64::from(before.max(tick.saturating_sub(MAX_GAP))));
        }
    }

    /// Returns the lead that the commands of this frame count as made under.
    pub fn advance_ahead(&mut self, now: Instant, newest: u32, round_trip: Duration) -> f64 {
        let time = self.ticks(now);
        if self.lead.samples.is_empty() {
            self.lead.add(f64::from(newest + SNAPSHOT_TICKS) + round_trip.as_secs_f64() / TICK_SECONDS - time);
            self.advance_behind(now, newest);
        }
        let (last, lead) = (self.lead.current, self.lead.at(time, LEAD_SHORTFALL));
        self.ahead = self.ahead.max((time + lead).clamp(newest.into(), (newest + LEAD_TICKS).into()));
        // After a jump, the first new command is as late as it would have been without it.
        last.map_or(lead, |(last, _)| last.min(lead))
    }

    pub fn advance_behind(&mut self, now: Instant, newest: u32) {
        let time = self.ticks(now);
        self.behind = self.behind.max(time - self.delay.at(time, DELAY_SHORTFALL)).min(newest.into());
    }
}

/// Ticks that something must allow for. Too few is worse than too many, so it rises at once when it is far short.
#[derive(Default)]
pub struct ClockOffset {
    samples: VecDeque<f64>,
    target: f64,
    /// With the time that it was last moved.
    current: Option<(f64, f64)>,
}

impl ClockOffset {
    pub fn add(&mut self, needed: f64) {
        self.samples.push_back(needed);
        let has_recovered = self.samples.iter().rev().take(RECOVERY).all(|sample| *sample < self.target - FAR);
        let kept = if has_recovered { RECOVERY } else { SAMPLES };
        self.samples.drain(..self.samples.len().saturating_sub(kept));
        let mut sorted = Vec::from_iter(self.samples.iter().copied());
        sorted.sort_by(|a, b| b.total_cmp(a));
        self.target = sorted[OUTLIERS.min(sorted.len() / 4)] + MARGIN;
    }

    /// It jumps up if it is more than `shortfall` short.
    fn at(&mut self, now: f64, shortfall: f64) -> f64 {
        let (current, then) = self.current.unwrap_or((self.target, now));
        let gap = self.target - current;
        let reach = (now - then).max(0.0) * if gap.abs() > FAR { BRISK_SLEW } else { GENTLE_SLEW };
        let next = if gap > shortfall { self.target } else { current + gap.clamp(-reach, reach) };
        self.current = Some((next, now));
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The offset after so many snapshots, five ticks apart.
    fn after(offset: &mut ClockOffset, now: &mut f64, count: usize, needed: impl Fn(usize) -> f64) -> f64 {
        let step = |index| {
            offset.add(needed(index));
            *now += 5.0;
            offset.at(*now, 3.0)
        };
        (0..count).map(step).fold(0.0, |_, last| last)
    }

    #[test]
    fn it_covers_jitter_ignores_an_outlier_and_follows_a_change_both_ways() {
        let (offset, now) = (&mut ClockOffset::default(), &mut 0.0);
        assert_eq!(after(offset, now, 200, |index| (index % 5) as f64 + 10.0), 15.0);
        assert_eq!(after(offset, now, 10, |index| if index == 3 { 200.0 } else { 12.0 }), 15.0);
        assert_eq!(after(offset, now, 3, |_| 70.0), 71.0);
        assert!(after(offset, now, 45, |_| 10.0) < 11.0 + FAR);
        assert_eq!(after(offset, now, 100, |_| 10.0), 11.0);
    }
}
