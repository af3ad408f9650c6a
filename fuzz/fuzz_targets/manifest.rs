//! A `mod.xml`, and the load order that follows from it.
#![no_main]

use brushfire_fuzz::{files, library_with, seed};

libfuzzer_sys::fuzz_target!(init: seed("manifest", files(&["mod.xml", "examples", "fixtures"], "mod.xml")), |file: &[u8]| {
    let library = library_with(&[("mod.xml", file)]);
    for left_out in &library.left_out {
        assert!(!left_out.diagnostics.is_empty(), "a mod is left out with no reason given");
        left_out.diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
    }
});
