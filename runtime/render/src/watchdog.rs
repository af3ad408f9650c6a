//! Finds a mod's shader that slows the frame badly, by timing the frame with it and without.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::ModShader;

const SLOW_FRAME: Duration = Duration::from_millis(150);
const SLOW_FRAMES: u32 = 5;
/// What the mods' shaders may add to a frame, unless that is less than the rest of it takes.
const ALLOWANCE: Duration = Duration::from_millis(100);
/// After a trial that found the frame slow for another reason.
const REST: Duration = Duration::from_secs(30);
const MOST_SUSPECTS: usize = 4;

#[derive(Default)]
pub struct Watchdog {
    last_frame: Option<Instant>,
    slow_frames: u32,
    rests_until: Option<Instant>,
}

impl Watchdog {
    /// Call once a frame. Says whether a trial is due.
    pub fn note_frame(&mut self, now: Instant, has_mod_shaders: bool) -> bool {
        let is_slow = self.last_frame.replace(now).is_some_and(|last| now - last > SLOW_FRAME);
        self.slow_frames = if is_slow && has_mod_shaders { self.slow_frames + 1 } else { 0 };
        self.slow_frames >= SLOW_FRAMES && self.rests_until.is_none_or(|until| now > until)
    }

    /// Switches the slowest of `shaders` off if together they are too slow, and returns it with the time that it took.
    pub fn trial(
        &mut self,
        mut shaders: Vec<Arc<ModShader>>,
        mut time_frame: impl FnMut() -> Duration,
    ) -> Option<(Arc<ModShader>, Duration)> {
        let mut time_without = |shaders: &[Arc<ModShader>]| {
            shaders.iter().for_each(|it| it.switch_off(true));
            let time = time_frame();
            shaders.iter().for_each(|it| it.switch_off(false));
            time
        };
        let (with_none, with_all) = (time_without(&shaders), time_without(&[]));
        (self.last_frame, self.slow_frames) = (None, 0);
        if with_all.saturating_sub(with_none) < ALLOWANCE.max(with_none) {
            self.rests_until = Some(Instant::now() + REST);
            return None;
        }
        shaders.sort_by_key(|it| std::cmp::Reverse(it.cost));
        let timed = shaders.into_iter().take(MOST_SUSPECTS).map(|it| (time_without(std::slice::from_ref(&it)), it));
        let (time, slowest) = timed.min_by_key(|it| it.0)?;
        slowest.switch_off(true);
        Some((slowest, with_all.saturating_sub(time)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_shader_that_slows_the_frame_is_switched_off() {
        let shader = |name| {
            Arc::new(ModShader::compile(name, "fn effect(pixel: Pixel) -> vec4f { return pixel.color; }").unwrap())
        };
        for (rest, heavy, expected) in [(20, 400, Some("heavy")), (20, 50, None), (900, 400, None)] {
            let (mut watchdog, shaders, start) =
                (Watchdog::default(), [shader("light"), shader("heavy")], Instant::now());
            let due = (0..6).map(|frame| watchdog.note_frame(start + Duration::from_millis(200) * frame, true));
            assert_eq!(due.filter(|it| *it).count(), 1);
            let time = || {
                Duration::from_millis(
                    rest + 5 * u64::from(!shaders[0].is_off()) + heavy * u64::from(!shaders[1].is_off()),
                )
            };
            assert_eq!(watchdog.trial(shaders.to_vec(), time).map(|it| it.0.file.clone()).as_deref(), expected);
            assert_eq!(shaders.each_ref().map(|it| it.is_off()), [false, expected.is_some()]);
        }
    }
}
