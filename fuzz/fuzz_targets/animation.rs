//! The text files beside a player's model: `animation.cfg` and skins.
#![no_main]

use brushfire_formats::animation::{Animations, NAMES};
use brushfire_formats::skin::Skin;
use brushfire_fuzz::{files, seed};

libfuzzer_sys::fuzz_target!(init: seed("animation", [files(&["art"], ".cfg"), files(&["art"], ".skin")].concat()), |file: &[u8]| {
    let text = String::from_utf8_lossy(file);
    drop(Skin::parse(&text));
    let Ok(animations) = Animations::parse(&text) else { return };
    for animation in NAMES.iter().map(|name| animations.get(name).unwrap()) {
        for seconds in [0.0, 0.3, 1e6] {
            let (frame, next, share) = animation.frames_at(seconds);
            let frames = animation.first..animation.first + animation.count;
            assert!(frames.contains(&frame) && frames.contains(&next) && (0.0..=1.0).contains(&share));
        }
    }
});
