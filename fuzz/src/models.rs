//! Models, and the files beside them.

use brushfire_formats::animation::{Animations, NAMES};
use brushfire_formats::glb::{AnimationLayer, Glb, Writer, json};
use brushfire_formats::md3::Md3;
use brushfire_formats::skin::Skin;

pub const ASE: &[u8] = br#"*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST { *MATERIAL 0 { *MATERIAL_NAME "a" *MAP_DIFFUSE { *BITMAP "textures/a.tga" } } }
*GEOMOBJECT { *MESH {
*MESH_VERTEX_LIST { *MESH_VERTEX 0 0 0 0 *MESH_VERTEX 1 1 0 0 *MESH_VERTEX 2 0 1 0 }
*MESH_FACE_LIST { *MESH_FACE 0: A: 0 B: 1 C: 2 *MESH_SMOOTHING 1 *MESH_MTLID 0 }
*MESH_TVERTLIST { *MESH_TVERT 0 0 0 0 } *MESH_TFACELIST { *MESH_TFACE 0 0 0 0 } } *MATERIAL_REF 0 }"#;
pub const OBJ: &[u8] =
    b"mtllib a.mtl\nnewmtl a\nKd 1 0 0\nmap_Kd a.png\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 -1//1\n";

/// The text files beside a player's model: `animation.cfg` and skins.
pub fn animation(file: &[u8]) {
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
}

/// An ASE, with every index in it followed.
pub fn ase(file: &[u8]) {
    let Ok(model) = brushfire_formats::ase::parse("a.ase", file) else { return };
    follow_indices(&model);
}

/// An OBJ, which is its own material library too.
pub fn obj(file: &[u8]) {
    let Ok(model) = brushfire_formats::obj::parse("a.obj", file, &|_| Ok(file.to_vec())) else { return };
    follow_indices(&model);
}

/// A model, with every index in it followed.
pub fn md3(file: &[u8]) {
    let Ok(model) = Md3::parse(file) else { return };
    for name in &model.tag_names {
        assert!(model.tag(name, usize::MAX).unwrap().origin.is_finite());
    }
    for surface in &model.surfaces {
        let vertices = surface.frame(model.frames.len() - 1);
        assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < vertices.len()));
    }
}

/// A skinned triangle with a clip. In a real model nearly every mutation would land among the vertices.
pub fn triangle() -> Vec<u8> {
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

/// A binary glTF model, posed by each of its clips.
pub fn gltf(file: &[u8]) {
    let Ok(model) = Glb::parse(file) else { return };
    model.bounds();
    for clip in 0..model.skeleton.clips.len() {
        model.skeleton.matrices(&[AnimationLayer { clip, seconds: 0.3, weight: 1.0, within: None }], &[]);
    }
    for surface in &model.surfaces {
        assert!(surface.triangles.as_flattened().iter().all(|&corner| (corner as usize) < surface.vertices.len()));
        assert!(surface.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_finite()));
    }
}

fn follow_indices(model: &Glb) {
    for surface in &model.surfaces {
        let corners = surface.triangles.as_flattened().iter();
        assert!(corners.map(|&corner| surface.vertices[corner as usize].position).all(|it| it.is_finite()));
    }
}
