//! A WAD, with every texture in it decoded.
#![no_main]

use brushfire_formats::wad::palette::quake;
use brushfire_formats::wad::{self, Wad};
use brushfire_fuzz::seed;

libfuzzer_sys::fuzz_target!(init: seed("wad", [None, Some(&quake())].map(|palette| wad::write(&[("{a", 16, &[7; 256])], palette))), |file: &[u8]| {
    let Ok(wad) = Wad::parse(file.to_vec()) else { return };
    for texture in wad.names().take(16).filter_map(|name| wad.texture(name, &quake()).ok()) {
        texture.image(|_, [red, green, blue]| [red, green, blue, 255]);
    }
});
