//! A Lua script: its outline, the rewriting of its loops, its declarations, and the freezing of what it leaves.
#![no_main]

use brushfire_fuzz::{files, library_with, seed};
use brushfire_sim::Program;

libfuzzer_sys::fuzz_target!(init: seed("script", files(&["scripts", "fixtures"], ".lua")), |file: &[u8]| {
    let (_, diagnostics) = Program::examine(library_with(&[("scripts/it.lua", file)]));
    diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
});
