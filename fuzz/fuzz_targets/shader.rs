//! A shader script, with each of its definitions read.
#![no_main]

use brushfire_formats::shader::ShaderScript;
use brushfire_fuzz::{files, seed};

libfuzzer_sys::fuzz_target!(init: seed("shader", files(&["art", "examples"], ".shader")), |file: &[u8]| {
    let Ok(script) = ShaderScript::parse(&String::from_utf8_lossy(file)) else { return };
    for definition in &script.definitions {
        let (shader, _) = script.shader(definition);
        assert!(shader.draw_order().is_finite());
        shader.main_image();
    }
});
