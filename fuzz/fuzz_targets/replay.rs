//! A replay, with its first seconds played.
#![no_main]

use brushfire_session::Replay;
use brushfire_fuzz::{exercise, files, packed, scratch, seed, tiny_match, unpacked};

const MOST_TICKS: u64 = 300;

libfuzzer_sys::fuzz_target!(init: seed("replay", files(&["fixtures"], ".replay").into_iter().map(unpacked)), |plain: &[u8]| {
    let path = scratch("fuzzed.replay", &packed(plain));
    let Ok(replay) = Replay::read(&path) else { return };
    let mut local = tiny_match();
    if local.replay(&path).is_ok() {
        local.run(replay.ticks().min(MOST_TICKS) as u32, |_| Default::default());
        exercise(&mut local.runner.sim);
    }
});
