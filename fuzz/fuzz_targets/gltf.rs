//! A binary glTF model, posed by each of its clips.
#![no_main]

use brushfire_formats::glb::{Glb, AnimationLayer, Writer, json};
use brushfire_fuzz::{files, seed};

/// A skinned triangle with a clip. In a real model nearly every mutation would land among the vertices.
fn triangle() -> Vec<u8> {
    let mut writer = Writer::default();
    let attributes = json!({
        "POSITION": writer.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
        "TEXCOORD_0": writer.floats(&[[0.5; 2]; 3]),
        "JOINTS_0": writer.shorts(&[[0, 1, 0, 0]; 3]),
        "WEIGHTS_0": writer.floats(&[[0.5, 0.5, 0.0, 0.0]; 3]),
    });
    let keys =
        json!({ "input": writer.floats(&[[0.0], [1.0]]), "output": writer.floats(&[[0.5; 4], [0.0, 1.0, 0.0, 0.0]]) });
    let parts = json!({
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, { "children": [2], "scale": [1, 2, 1] }, { "translation": [0, 1, 0] }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": writer.shorts(&[[0], [1], [2]]), "mode": 4 }] }],
        "skins": [{ "joints": [1, 2] }],
        "animations": [{ "samplers": [keys], "channels": [{ "sampler": 0, "target": { "node": 2, "path": "rotation" } }] }],
    });
    writer.file(&writer.document(parts))
}

libfuzzer_sys::fuzz_target!(init: seed("gltf", [files(&["examples"], ".glb"), vec![triangle()]].concat()), |file: &[u8]| {
    let Ok(model) = Glb::parse(file) else { return };
    model.bounds();
    for clip in 0..model.skeleton.clips.len() {
        model.skeleton.matrices(&[AnimationLayer { clip, seconds: 0.3, weight: 1.0, within: None }], &[]);
    }
    for surface in &model.surfaces {
        assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < surface.vertices.len()));
        assert!(surface.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_finite()));
    }
});
