//! An ASE, with every index in it followed.
#![no_main]

use brushfire_formats::ase;
use brushfire_fuzz::seed;

const SEED: &[u8] = br#"*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST { *MATERIAL 0 { *MATERIAL_NAME "a" *MAP_DIFFUSE { *BITMAP "textures/a.tga" } } }
*GEOMOBJECT { *MESH {
*MESH_VERTEX_LIST { *MESH_VERTEX 0 0 0 0 *MESH_VERTEX 1 1 0 0 *MESH_VERTEX 2 0 1 0 }
*MESH_FACE_LIST { *MESH_FACE 0: A: 0 B: 1 C: 2 *MESH_SMOOTHING 1 *MESH_MTLID 0 }
*MESH_TVERTLIST { *MESH_TVERT 0 0 0 0 } *MESH_TFACELIST { *MESH_TFACE 0 0 0 0 } } *MATERIAL_REF 0 }"#;

libfuzzer_sys::fuzz_target!(init: seed("ase", [SEED.to_vec()]), |file: &[u8]| {
    let Ok(model) = ase::parse("a.ase", file) else { return };
    brushfire_fuzz::follow_indices(&model);
});
