//! When the window runs its next frame.

use std::time::{Duration, Instant};

/// How often a window that cannot be seen runs a frame, since no display paces it.
pub const HIDDEN_FRAME: Duration = Duration::from_millis(50);

#[derive(Debug, PartialEq)]
pub enum Next {
    Wait(Instant),
    RequestRedraw,
    /// A frame with no picture, which keeps the match and its connection going.
    RunUnseen,
}

pub struct Pacer {
    last_frame: Instant,
    /// The cap allows no frame before this.
    due: Instant,
    /// When a redraw was asked for that has not come. Wayland withholds it from a hidden window, and says nothing.
    requested: Option<Instant>,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { last_frame: now, due: now, requested: None }
    }

    pub fn next(&mut self, now: Instant, is_hidden: bool) -> Next {
        if is_hidden {
            self.requested = None;
        } else if self.requested.is_none() {
            return if now < self.due { Next::Wait(self.due) } else { Next::RequestRedraw };
        }
        let deadline = self.requested.unwrap_or(self.last_frame).max(self.last_frame) + HIDDEN_FRAME;
        if now < deadline { Next::Wait(deadline) } else { Next::RunUnseen }
    }

    pub fn note_request(&mut self, now: Instant) {
        self.requested = Some(now);
    }

    /// Returns the time since the last one. A `max_fps` of 0 is no cap.
    pub fn begin_frame(&mut self, now: Instant, is_drawn: bool, max_fps: f64) -> Duration {
        self.requested.take_if(|_| is_drawn);
        let period = if max_fps > 0.0 { Duration::from_secs_f64(max_fps.recip()) } else { Duration::ZERO };
        // From when it was due, so that a timer's lateness does not add up.
        self.due = (self.due + period).clamp(now, now + period);
        now - std::mem::replace(&mut self.last_frame, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames that are drawn and not drawn in a second, if each takes 1 ms and timers are 0.3 ms late.
    fn second(max_fps: f64, is_hidden: bool, redraws_come: bool) -> [u32; 2] {
        let start = Instant::now();
        let (mut now, mut pacer, mut counts) = (start, Pacer::new(start), [0; 2]);
        while now < start + Duration::from_secs(1) {
            match pacer.next(now, is_hidden) {
                Next::Wait(until) => now = until + Duration::from_micros(300),
                Next::RequestRedraw if !redraws_come => pacer.note_request(now),
                next => {
                    pacer.begin_frame(now, next == Next::RequestRedraw, max_fps);
                    counts[usize::from(next == Next::RunUnseen)] += 1;
                    now += Duration::from_millis(1);
                }
            }
        }
        counts
    }

    #[test]
    fn the_cap_is_met_exactly() {
        assert_eq!([second(125.0, false, true), second(0.0, false, true)], [[125, 0], [1000, 0]]);
    }

    #[test]
    fn a_hidden_window_runs_on_whether_or_not_the_system_says_that_it_is_hidden() {
        assert_eq!([second(125.0, true, true), second(125.0, false, false)], [[0, 19]; 2]);
    }
}
