//! A save. Whatever opens must also play.
#![no_main]

use brushfire_fuzz::{exercise, files, packed, scratch, seed, tiny_match, unpacked};

libfuzzer_sys::fuzz_target!(init: seed("save", files(&["fixtures"], ".save").into_iter().map(unpacked)), |plain: &[u8]| {
    let path = scratch("fuzzed.save", &packed(plain));
    // Most inputs end here, before the cost of a match.
    if brushfire_session::Save::read(&path).is_err() {
        return;
    }
    let mut local = tiny_match();
    if local.load(&path, true).is_ok() {
        local.run(2, |_| Default::default());
        exercise(&mut local.runner.sim);
    }
});
