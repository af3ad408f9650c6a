//! Turns the time that frames take into whole ticks.

use std::time::Duration;

use brushfire_sim::TICK_MICROS;

pub const TICK: Duration = Duration::from_micros(TICK_MICROS);
/// The time from one frame to the next where no display sets the pace.
pub const FRAME: Duration = Duration::from_millis(16);
/// A longer frame counts as this long. The game then slows down, rather than falling ever further behind.
pub const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub struct Clock {
    /// Time that has passed and that no tick has used yet.
    spare: Duration,
    /// Game seconds in a real one.
    pub speed: f64,
    pub paused: bool,
    /// Ticks to run although it is paused.
    steps: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { spare: Duration::ZERO, speed: 1.0, paused: false, steps: 0 }
    }
}

impl Clock {
    /// The number of ticks that are now due.
    pub fn advance(&mut self, frame: Duration) -> u32 {
        if self.paused {
            return std::mem::take(&mut self.steps);
        }
        self.spare += frame.min(LONGEST_FRAME).mul_f64(self.speed);
        let ticks = (self.spare.as_nanos() / TICK.as_nanos()) as u32;
        self.spare -= TICK * ticks;
        ticks
    }

    /// Pauses, but for so many more ticks.
    pub fn step(&mut self, ticks: u32) {
        (self.paused, self.steps) = (true, self.steps.saturating_add(ticks));
    }

    /// How far the picture is from the last tick but one to the last, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.spare.div_duration_f32(TICK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_time_is_lost_between_frames() {
        let mut clock = Clock::default();
        assert_eq!((0..1000).map(|_| clock.advance(Duration::from_millis(7))).sum::<u32>(), 875);
        assert_eq!((clock.advance(Duration::from_millis(10)), clock.blend()), (1, 0.25));
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::from_secs(60)), 31);
        assert_eq!(clock.advance(Duration::ZERO), 0);
    }
}
