//! An OBJ, which is its own material library too.
#![no_main]

use brushfire_formats::obj;
use brushfire_fuzz::seed;

const SEED: &[u8] =
    b"mtllib a.mtl\nnewmtl a\nKd 1 0 0\nmap_Kd a.png\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 -1//1\n";

libfuzzer_sys::fuzz_target!(init: seed("obj", [SEED.to_vec()]), |file: &[u8]| {
    let Ok(model) = obj::parse("a.obj", file, &|_| Ok(file.to_vec())) else { return };
    brushfire_fuzz::follow_indices(&model);
});
