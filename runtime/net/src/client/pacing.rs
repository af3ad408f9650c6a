//! The client's two clocks, in ticks: one ahead of the server for its commands, and one behind for what it shows.
//!
//! Each is this machine's time plus an offset. The offset follows the worst that the connection has lately asked for,
//! by running the clock a little fast or slow, so that the picture does not jump.

use std::collections::VecDeque;

/// About five seconds of snapshots.
const SAMPLES: usize = 128;
/// The worst few are taken for accidents.
const ACCIDENTS: usize = 2;
/// When this many samples running are all far milder than the others, the connection has changed.
const RECOVERY: usize = 25;
const FAR: f64 = 20.0;
/// Ticks of safety.
const MARGIN: f64 = 1.0;
/// The share by which a clock may run fast or slow, when its offset is near and when it is far.
const GENTLE_SLEW: f64 = 0.05;
const BRISK_SLEW: f64 = 0.5;

/// Ticks that something must allow for. Too few is worse than too many, so it rises at once when it is far short.
#[derive(Default)]
pub struct Allowance {
    samples: VecDeque<f64>,
    target: f64,
    /// With the time that it was last moved.
    current: Option<(f64, f64)>,
}

impl Allowance {
    pub fn add(&mut self, needed: f64) {
        self.samples.push_back(needed);
        let has_recovered = self.samples.iter().rev().take(RECOVERY).all(|sample| *sample < self.target - FAR);
        let kept = if has_recovered { RECOVERY } else { SAMPLES };
        self.samples.drain(..self.samples.len().saturating_sub(kept));
        let mut sorted = Vec::from_iter(self.samples.iter().copied());
        sorted.sort_by(|a, b| b.total_cmp(a));
        self.target = sorted[ACCIDENTS.min(sorted.len() / 4)] + MARGIN;
    }

    pub fn is_known(&self) -> bool {
        !self.samples.is_empty()
    }

    /// It jumps up if it is more than `shortfall` short.
    pub fn at(&mut self, now: f64, shortfall: f64) -> f64 {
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

    /// The allowance after so many snapshots, five ticks apart.
    fn after(allowance: &mut Allowance, now: &mut f64, count: usize, needed: impl Fn(usize) -> f64) -> f64 {
        let step = |index| {
            allowance.add(needed(index));
            *now += 5.0;
            allowance.at(*now, 3.0)
        };
        (0..count).map(step).fold(0.0, |_, last| last)
    }

    #[test]
    fn it_covers_jitter_ignores_an_accident_and_follows_a_change_both_ways() {
        let (allowance, now) = (&mut Allowance::default(), &mut 0.0);
        assert_eq!(after(allowance, now, 200, |index| (index % 5) as f64 + 10.0), 15.0);
        assert_eq!(after(allowance, now, 10, |index| if index == 3 { 200.0 } else { 12.0 }), 15.0);
        assert_eq!(after(allowance, now, 3, |_| 70.0), 71.0);
        assert!(after(allowance, now, 45, |_| 10.0) < 11.0 + FAR);
        assert_eq!(after(allowance, now, 100, |_| 10.0), 11.0);
    }
}
