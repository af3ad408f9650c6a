use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{Mat4, Vec4, vec2, vec3};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use super::*;
use crate::fuzz;
use crate::model::Model;

/// A triangle that faces glTF's front, with a corner at the origin, one a metre to its left and one two metres up.
/// The top corner is shared by two joints, and the clip `turn` swings the upper joint, which is a metre up.
pub fn sample() -> (Writer, Value) {
    let mut writer = Writer::default();
    let attributes = json!({
        "POSITION": writer.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
        "NORMAL": writer.floats(&[[0.0, 0.0, 1.0]; 3]),
        "TEXCOORD_0": writer.floats(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
        "COLOR_0": writer.floats(&[[1.0, 0.2159, 0.0]; 3]),
        "JOINTS_0": writer.shorts(&[[0, 1, 0, 0]; 3]),
        "WEIGHTS_0": writer.floats(&[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 3.0, 0.0, 0.0]]),
    });
    let parts = json!({
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "name": "Body", "mesh": 0, "skin": 0 },
            { "name": "Root", "children": [2] },
            { "name": "Spine", "translation": [0, 1, 0], "children": [3] },
            { "name": "tag_top", "translation": [0, 1, 0] },
        ],
        "meshes": [{
            "name": "Sail",
            "primitives": [{ "attributes": attributes, "indices": writer.shorts(&[[0], [1], [2]]), "material": 0 }],
        }],
        "skins": [{
            "joints": [1, 2, 3],
            "inverseBindMatrices": writer.floats(&[0.0, -1.0, -2.0].map(|y| Mat4::from_translation(Vec3::Y * y).to_cols_array())),
        }],
        "animations": [{
            "name": "turn",
            "samplers": [{
                "input": writer.floats(&[[1.0], [3.0]]),
                "output": writer.floats(&[[0.0, 0.0, 0.0, 1.0], [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]]),
            }],
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "rotation" } }],
        }],
        "materials": [{ "name": "Cloth", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33071 }],
        "images": [{ "name": "Weave", "bufferView": writer.view(&Image::from_fn(2, 1, |_, _| [9; 4]).to_png()) }],
    });
    (writer, parts)
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// Sets each place that a JSON pointer names. Null removes it.
pub fn edited(writer: &Writer, parts: Value, edits: &[(&str, Value)]) -> Result<Glb, FormatError> {
    let mut document = writer.document(parts);
    for (pointer, value) in edits {
        let pointer = pointer.replace("/@", PRIMITIVE);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let fields = document.pointer_mut(parent).and_then(Value::as_object_mut).unwrap();
        if value.is_null() {
            fields.remove(key)
        } else {
            fields.insert(key.into(), value.clone())
        };
    }
    Glb::parse(&writer.file(&document))
}

pub fn with(edits: &[(&str, Value)]) -> Result<Glb, FormatError> {
    let (writer, parts) = sample();
    edited(&writer, parts, edits)
}

fn at(seconds: f32) -> AnimationLayer {
    AnimationLayer { clip: 0, seconds, weight: 1.0, within: None }
}

/// The first triangle's corners in their order.
fn corners(model: &Glb, layers: &[AnimationLayer]) -> [Vec3; 3] {
    let (surface, matrices) = (&model.surfaces[0], model.skeleton.matrices(layers, &[]));
    surface.triangles[0].map(|corner| surface.vertices[corner as usize].posed(&matrices))
}

fn tag(model: &Glb, layers: &[AnimationLayer]) -> Vec3 {
    model.skeleton.place(model.skeleton.node("TAG_TOP").unwrap(), layers).translation.into()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-2), "{found} is not {expected}");
}

#[test]
fn a_model_comes_in_the_games_axes_units_and_winding() {
    let model = with(&[]).unwrap();
    assert_eq!(model.counts(), [("surfaces", 1), ("vertices", 3), ("triangles", 1), ("images", 1), ("bones", 2)]);
    assert_eq!(corners(&model, &[]), [Vec3::ZERO, Vec3::Z * 64.0, Vec3::Y * 32.0]);
    let vertex = model.surfaces[0].vertices[2];
    assert_eq!((vertex.normal, vertex.color, vertex.weights), (Vec3::X, [255, 128, 0, 255], [0.75, 0.25, 0.0, 0.0]));
    assert_eq!(
        model.surfaces[0].material.image,
        Some(Sampling { image: 0, clamp: true, blocky: true, is_second: false })
    );
    assert_eq!((model.images[0].width, model.warnings.len()), (2, 0));
}

#[test]
fn a_clip_starts_at_its_first_key_and_pulls_vertices_by_their_weights() {
    let model = with(&[]).unwrap();
    assert_eq!((model.skeleton.clip("Turn"), model.skeleton.clips[0].duration), (Some(0), 2.0));
    assert_near(corners(&model, &[at(9.0)])[1], vec3(24.0, 0.0, 40.0));
    let tilted = |share: f32| Vec3::Z * 32.0 + glam::Quat::from_rotation_y(share * FRAC_PI_2) * Vec3::Z * 32.0;
    let [body, root] = ["Body", "Root"].map(|name| model.skeleton.node(name));
    for (layers, share) in [
        (vec![at(-1.0)], 0.0),
        (vec![at(0.5)], 0.25),
        (vec![at(1.0), AnimationLayer { weight: 0.5, ..at(2.0) }], 0.75),
        (vec![at(1.0), AnimationLayer { within: body, ..at(2.0) }], 0.5),
        (vec![at(1.0), AnimationLayer { within: root, ..at(2.0) }], 1.0),
        (vec![at(1.0), AnimationLayer { clip: 7, ..at(2.0) }], 0.0),
    ] {
        assert_near(tag(&model, &layers), tilted(share));
    }
}

#[test]
fn each_interpolation_has_its_own_curve() {
    let spline = [0.0, 0.0, 4.0, -2.0, 1.0, 0.0];
    // At a quarter of two seconds, Hermite's weights are 0.28125 for the first slope and -0.09375 for the second.
    for (interpolation, heights, expected) in
        [("STEP", &[0.0, 1.0][..], 0.0), ("LINEAR", &[0.0, 1.0], 0.25), ("CUBICSPLINE", &spline, 1.46875)]
    {
        let (mut writer, parts) = sample();
        let output = writer.floats(&Vec::from_iter(heights.iter().map(|&height| [0.0, height, 0.0])));
        let edits = [
            ("/animations/0/samplers/0/output", json!(output)),
            ("/animations/0/samplers/0/interpolation", json!(interpolation)),
            ("/animations/0/channels/0/target/path", json!("translation")),
        ];
        let model = edited(&writer, parts, &edits).unwrap();
        assert_near(tag(&model, &[at(0.5)]), Vec3::Z * 32.0 * (1.0 + expected));
        assert_near(tag(&model, &[at(2.0)]), Vec3::Z * 64.0);
    }
}

#[test]
fn a_mesh_with_no_skin_rides_on_its_node() {
    let matrix = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::splat(0.5));
    let edits = [
        ("/nodes/0/mesh", Value::Null),
        ("/nodes/3/mesh", json!(0)),
        ("/nodes/3/matrix", json!(matrix.to_cols_array())),
    ];
    let model = with(&edits).unwrap();
    assert_near(corners(&model, &[])[1], vec3(32.0, 0.0, 64.0));
    assert_near(corners(&model, &[at(2.0)])[1], vec3(32.0, 0.0, 0.0));
}

#[test]
fn a_mirror_image_keeps_its_front() {
    let mirror = json!([-1, 1, 1]);
    let rigid = [("/nodes/0/skin", Value::Null), ("/nodes/0/scale", mirror.clone())];
    let flat = [rigid[0].clone(), rigid[1].clone(), ("/@/attributes/NORMAL", Value::Null)];
    for edits in [&rigid[..], &flat, &[("/nodes/1/scale", mirror)]] {
        let model = with(edits).unwrap();
        assert_eq!(corners(&model, &[]), [Vec3::ZERO, Vec3::Y * -32.0, Vec3::Z * 64.0]);
        assert_eq!(model.surfaces[0].vertices[0].normal, Vec3::X);
    }
}

#[test]
fn positions_alone_make_a_white_model_in_any_mode() {
    let (mut writer, parts) = sample();
    let square = writer.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    let strip = writer.shorts(&[[0], [1], [3], [2]]);
    for (primitive, triangles) in
        [(json!({}), 1), (json!({ "mode": 6 }), 2), (json!({ "mode": 5, "indices": strip }), 2)]
    {
        let edits = [("/meshes/0/primitives", json!([primitive])), ("/@/attributes", json!({ "POSITION": square }))];
        let model = edited(&writer, parts.clone(), &edits).unwrap();
        let surface = &model.surfaces[0];
        assert_eq!((surface.triangles.len(), surface.material.image), (triangles, None));
        assert!(surface.material.color.abs_diff_eq(Vec4::ONE, 1e-6));
        assert!(surface.vertices.iter().all(|it| it.normal == Vec3::X && it.color == [255; 4]));
    }
}

#[test]
fn sparse_interleaved_and_normalized_accessors_read() {
    let (mut writer, parts) = sample();
    let [place, value] = [writer.view(&[2]), writer.view(&fuzz::floats(&[0.0, 3.0, 0.0]))];
    let uvs = writer.view(&[0, 0, 7, 7, 255, 0, 7, 7, 0, 51]);
    let sparse = json!({ "count": 1, "indices": { "bufferView": place, "componentType": 5121 }, "values": { "bufferView": value } });
    let edits = [
        ("/accessors/0/sparse", sparse),
        (&format!("/bufferViews/{uvs}/byteStride"), json!(4)),
        ("/accessors/2/bufferView", json!(uvs)),
        ("/accessors/2/componentType", json!(5121)),
        ("/accessors/2/normalized", json!(true)),
    ];
    let vertex = edited(&writer, parts, &edits).unwrap().surfaces[0].vertices[2];
    assert_eq!((vertex.position, vertex.uvs[0]), (Vec3::Z * 96.0, vec2(0.0, 0.2)));
}

#[test]
fn a_texture_transform_moves_the_coordinates() {
    let transform = json!({ "KHR_texture_transform": { "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [2, 3] } });
    let model = with(&[("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", transform)]).unwrap();
    let uvs = Vec::from_iter(model.surfaces[0].vertices.iter().map(|it| it.uvs[0].round()));
    assert_eq!(uvs, [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(3.0, 1.0)]);
}

#[test]
fn what_is_left_out_is_a_warning_that_names_the_option() {
    for (pointer, value, words) in [
        ("/@/mode", json!(1), "Loose Edges"),
        ("/@/attributes/JOINTS_1", json!(4), "Include All Bone Influences"),
        ("/samplers/0/wrapS", json!(33648), "Repeat or Extend"),
        ("/extensionsUsed", json!(["EXT_mesh_gpu_instancing"]), "GPU Instances"),
    ] {
        let warnings = with(&[(pointer, value)]).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{pointer}: {warnings:?}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let many = |count: usize, part: Value| json!(vec![part; count]);
    for (pointer, value, words) in [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "untick Data > Compression"),
        ("/extensionsRequired", json!(["KHR_lights_punctual", "ACME_fur"]), "the extension ACME_fur"),
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "meshopt compression"),
        ("/textures", json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]), "KTX2 images"),
        ("/asset/version", json!("1.0"), "export it again as glTF 2.0"),
        ("/buffers/0/uri", json!("data.bin"), "needs `data.bin`, which is not there"),
        ("/buffers/0/uri", json!("data:;base64,!"), "not Base64"),
        ("/buffers/0/uri", json!("%2Fdata.bin"), "outside the mod"),
        ("/images", json!([{ "uri": "C:\\art\\weave.png" }]), "outside the mod"),
        ("/images/0/bufferView", json!(0), "the image `Weave`: this is no kind of image"),
        ("/nodes/3/children", json!([1]), "the node `Root` has two parents, or is its own ancestor"),
        ("/nodes/1/scale", json!([1e30, 1, 1]), "the node `Root` has a number that is not within"),
        ("/@/attributes/POSITION", json!(99), "refers to accessor 99"),
        ("/@/indices", json!(8), "the mesh `Sail` has a triangle with vertex 3, but only 3"),
        ("/accessors/1/count", json!(2), "the attributes of the mesh `Sail` differ"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/skins/0/joints", json!([1]), "a joint that its skin lacks"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "the clip `turn` has 2 values for 2 keys"),
        ("/accessors/0/count", json!(500_001), "limit of 500000 vertices"),
        ("/accessors/6/count", json!(1_500_003), "limit of 500000 triangles"),
        ("/accessors/8/count", json!(u64::MAX), "limit of 24000000 numbers"),
        ("/nodes", many(2049, json!({})), "limit of 2048 objects"),
        ("/meshes/0/primitives", many(8193, json!({ "attributes": {}, "mode": 0 })), "limit of 8192 mesh primitives"),
        ("/animations", many(513, json!({ "channels": [], "samplers": [] })), "limit of 512 clips"),
        ("/materials", many(400_000, json!({})), "limit of 400000 objects and lists"),
        ("/extras", json!("x".repeat(8 << 20)), "bytes of JSON"),
    ] {
        let error = with(&[(pointer, value)]).unwrap_err().to_string();
        assert!(error.contains(words), "{pointer}: {error}");
    }
    for (name, file) in [("a.fbx", &b"Kaydara FBX Binary"[..]), ("a.blend", b"BLENDER-v304"), ("a.GLB", b"")] {
        assert!(
            Model::parse(name, file, &|_| unreachable!(), &[]).unwrap_err().to_string().ends_with("Export > glTF 2.0")
        );
    }
}

fn assert_is_sample(model: Result<Glb, FormatError>) {
    let (model, sample) = (model.unwrap(), with(&[]).unwrap());
    assert_eq!((&model.surfaces[0].vertices, &model.images), (&sample.surfaces[0].vertices, &sample.images));
    assert_eq!(model.surfaces[0].material, sample.surfaces[0].material);
}

#[test]
fn buffers_and_images_may_be_beside_the_model_or_in_uris() {
    let (writer, parts) = sample();
    let (binary, png) = (writer.binary(), Image::from_fn(2, 1, |_, _| [9; 4]).to_png());
    let side_files = |path: &str| match path {
        "my sail.bin" => Ok(binary.to_vec()),
        "../wëave.png" => Ok(png.clone()),
        _ => Err("which is not there".into()),
    };
    let data =
        |bytes: &[u8]| format!("data:,{}", percent_encoding::percent_encode(bytes, percent_encoding::NON_ALPHANUMERIC));
    // A data URI does not count as JSON.
    let padded = [binary, &vec![0; 3 << 20]].concat();
    for (buffer, image) in [
        ("my%20sail.bin".to_owned(), "../w%C3%ABave.png".to_owned()),
        ("my sail.bin".to_owned(), "../wëave.png".to_owned()),
        (data(&padded), data(&png)),
    ] {
        let mut document = writer.document(parts.clone());
        document["buffers"][0]["uri"] = json!(buffer);
        document["buffers"].as_array_mut().unwrap().push(json!({ "uri": "unused.bin", "byteLength": 1 }));
        document["images"][0] = json!({ "uri": image });
        for file in [format!("\u{feff}\r\n{document:#}").into_bytes(), Writer::default().file(&document)] {
            assert_is_sample(Glb::parse_with(&file, &side_files, &[]));
        }
    }
}

#[test]
fn scenes_may_be_empty_or_absent() {
    let (full, empty) = (json!({ "nodes": [0, 1] }), json!({ "name": "Scene.001" }));
    for (scenes, default) in
        [(json!([full, empty]), json!(0)), (json!([full, empty]), json!(1)), (Value::Null, Value::Null)]
    {
        assert_is_sample(with(&[("/scenes", scenes), ("/scene", default)]));
    }
}

#[test]
fn specular_glossiness_and_webp_are_drawn() {
    let (mut writer, mut parts) = sample();
    let mut webp = Vec::new();
    ::image::codecs::webp::WebPEncoder::new_lossless(&mut webp)
        .encode(&[9; 8], 2, 1, ::image::ExtendedColorType::Rgba8)
        .unwrap();
    let glossy = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } });
    parts["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness", "EXT_texture_webp"]);
    parts["materials"] = json!([{ "name": "Cloth", "extensions": glossy }]);
    parts["textures"] = json!([{ "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    parts["images"] = json!([{ "bufferView": writer.view(&webp) }]);
    let mut model = edited(&writer, parts, &[]).unwrap();
    let material = &mut model.surfaces[0].material;
    assert_eq!([material.metallic, material.roughness], [0.0; 2]);
    (material.metallic, material.roughness) = (1.0, 1.0);
    assert_is_sample(Ok(model));
}

#[test]
fn a_channel_that_moves_no_node_is_left_out() {
    let target = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": {} } });
    let used = json!(["KHR_animation_pointer"]);
    let model = with(&[("/animations/0/channels/0/target", target), ("/extensionsUsed", used)]).unwrap();
    assert!(model.skeleton.clips[0].channels.is_empty() && model.warnings[0].contains("Animation Pointer"));
}

fn sample_file() -> Vec<u8> {
    let (writer, parts) = sample();
    writer.file(&writer.document(parts))
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let file = sample_file();
    assert!((0..file.len()).all(|length| Glb::parse(&file[..length]).is_err()));
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        leaf => found.push(leaf),
    }
}

/// The sample with a few values of its JSON replaced. Damage to its bytes seldom leaves JSON that parses.
fn rewritten() -> impl Strategy<Value = Vec<u8>> {
    let value = prop_oneof![
        4 => (0..12u64).prop_map(Value::from),
        1 => prop::sample::select(vec![5120, 5121, 5122, 5125, 5126, u32::MAX.into(), u64::MAX]).prop_map(Value::from),
        1 => prop::sample::select(vec![-1.0, 1e-30, 1e6, 1e39]).prop_map(Value::from),
        1 => prop::sample::select(vec!["SCALAR", "VEC3", "VEC4", "MAT3", "scale", "weights"]).prop_map(Value::from),
    ];
    prop::collection::vec((any::<Index>(), value), 1..4).prop_map(|edits| {
        let (writer, parts) = sample();
        let (mut document, mut found) = (writer.document(parts), Vec::new());
        leaves(&mut document, &mut found);
        edits.into_iter().for_each(|(at, value)| **at.get_mut(&mut found) = value);
        writer.file(&document)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, ..fuzz::config() })]

    #[test]
    fn whatever_loads_can_be_posed(file in prop_oneof![rewritten(), fuzz::damaged(sample_file())], seconds in -1f32..3.0) {
        let Ok(model) = Glb::parse(&file) else { return Ok(()) };
        let matrices = model.skeleton.matrices(&[at(0.5), AnimationLayer { weight: 0.5, within: Some(1), ..at(seconds) }], &[]);
        for surface in &model.surfaces {
            prop_assert!(surface.triangles.iter().flatten().all(|&corner| (corner as usize) < surface.vertices.len()));
            prop_assert!(surface.vertices.iter().all(|it| it.posed(&matrices).is_finite() && it.normal.is_normalized()));
            prop_assert!(surface.material.image.is_none_or(|it| it.image < model.images.len()));
        }
    }
}

#[test]
fn a_shape_key_moves_its_vertices_by_a_weight_from_the_mesh_a_clip_or_a_script() {
    let (mut writer, parts) = sample();
    let target = json!([{ "POSITION": writer.floats(&[[0.0; 3], [0.0; 3], [0.0, 1.0, 0.0]]) }]);
    let sampler = json!([{ "input": writer.floats(&[[0.0], [2.0]]), "output": writer.floats(&[[0.0], [1.0]]) }]);
    let edits = [
        ("/@/targets", target),
        ("/meshes/0/weights", json!([0.25])),
        ("/meshes/0/extras", json!({ "targetNames": ["Tall"] })),
        ("/animations/0/samplers", sampler),
        ("/animations/0/channels", json!([{ "sampler": 0, "target": { "node": 0, "path": "weights" } }])),
    ];
    let Glb { surfaces, skeleton, warnings, .. } = edited(&writer, parts, &edits).unwrap();
    assert_eq!((&surfaces[0].morphs[0].offsets[..], warnings.len()), (&[(2, Vec3::Z * 32.0, Vec3::ZERO)][..], 0));
    let playing = [at(1.0)];
    assert_eq!(skeleton.shape_weights(&[], &[]), [0.25]);
    assert_eq!(skeleton.shape_weights(&playing, &[]), [0.5]);
    assert_eq!(skeleton.shape_weights(&playing, &[("Tall".into(), 1.0)]), [1.0]);
}

#[test]
fn clips_are_borrowed_from_a_file_with_the_same_bones() {
    let (writer, mut parts) = sample();
    let lender = with(&[]).unwrap().skeleton;
    parts.as_object_mut().unwrap().remove("animations");
    let file = writer.file(&writer.document(parts));
    let skeleton =
        Glb::parse_with(&file, &|_| Err(String::new()), &[("clips/bow.glb", lender.clone())]).unwrap().skeleton;
    let tip = |it: &Skeleton, clip| {
        it.place(it.node("tag_top").unwrap(), &[AnimationLayer { clip: it.clip(clip).unwrap(), ..at(2.0) }])
    };
    assert_eq!([tip(&skeleton, "turn"), tip(&skeleton, "bow")], [tip(&lender, "turn"); 2]);
    assert_ne!(tip(&skeleton, "turn"), skeleton.place(skeleton.node("tag_top").unwrap(), &[]));
}
