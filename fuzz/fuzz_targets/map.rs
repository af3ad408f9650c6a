//! A map's source. Whatever compiles must load.
#![no_main]

use std::sync::{Arc, LazyLock};

use brushfire_content::Library;
use brushfire_formats::bsp::Bsp;
use brushfire_fuzz::{belfry, files, seed};
use brushfire_mapc::{Compiler, Job, Quality};
use brushfire_physics::CollisionMap;

static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(belfry);

libfuzzer_sys::fuzz_target!(init: seed("map", files(&["fixtures", "tools/cli"], ".map")), |source: &[u8]| {
    let Ok(prepared) = Compiler::default().prepare("fuzzed.map", source, &LIBRARY.files) else { return };
    if let Ok(file) = prepared.compile(&Job::new(Quality::Quick)).bsp {
        CollisionMap::new(&Bsp::parse(&file).unwrap());
    }
});
