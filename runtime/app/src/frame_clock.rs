//! Real time, as the frames have measured it.

use std::time::Duration;

/// The frame rate is the mean over this long.
const SAMPLE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct FrameClock {
    /// In seconds since the start.
    pub time: f64,
    pub rate: f32,
    /// The frames of the present sample, and their time.
    sample: (u32, Duration),
}

impl FrameClock {
    pub fn count(&mut self, frame: Duration) {
        self.time += frame.as_secs_f64();
        let (frames, elapsed) = (self.sample.0 + 1, self.sample.1 + frame);
        self.sample = (frames, elapsed);
        if elapsed >= SAMPLE {
            (self.rate, self.sample) = (frames as f32 / elapsed.as_secs_f32(), Default::default());
        }
    }
}
