//! A mod's shader, as far as a driver.
#![no_main]

use brushfire_fuzz::{files, seed};

libfuzzer_sys::fuzz_target!(init: seed("wgsl", files(&["scripts", "examples"], ".wgsl")), |text: &str| {
    _ = brushfire_render::ModShader::compile("fuzzed.wgsl", text);
});
