//! Each limit of a model, at its figure and just past it.

use std::io::Cursor;

use serde_json::Value;

use super::tests::{edited, sample, with};
use super::*;

/// Returns the model that is at the limit.
#[track_caller]
fn both_sides(most: usize, words: &str, model: impl Fn(usize) -> Result<Glb, FormatError>) -> Glb {
    let error = model(most + 1).err().unwrap_or_else(|| panic!("nothing says {words}")).to_string();
    assert!(error.contains(words), "{error}");
    model(most).unwrap()
}

fn many(count: usize, part: Value) -> Value {
    json!(vec![part; count])
}

/// An accessor that takes no room in the file.
fn zeros(count: usize, kind: &str) -> Value {
    json!({ "componentType": 5126, "count": count, "type": kind })
}

/// `parts` over one node with no mesh, and no data.
fn bare(parts: Value) -> Result<Glb, FormatError> {
    let mut document = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{}] });
    parts.as_object().unwrap().iter().for_each(|(key, part)| document[key] = part.clone());
    Glb::parse(&Writer::default().file(&document))
}

#[test]
fn vertices_and_triangles_count_with_each_use_of_a_mesh() {
    // The first mesh is used twice, and the second brings the rest.
    let model = |vertices: [usize; 2], triangles: [usize; 2]| {
        let mesh = |at: usize| json!({ "primitives": [{ "attributes": { "POSITION": at, "NORMAL": at }, "indices": 2 + at }] });
        let accessors = [vertices.map(|it| zeros(it, "VEC3")), triangles.map(|it| zeros(3 * it, "SCALAR"))];
        bare(json!({
            "nodes": [{ "mesh": 0, "children": [1, 2] }, { "mesh": 0 }, { "mesh": 1 }],
            "meshes": [mesh(0), mesh(1)],
            "accessors": accessors.concat(),
        }))
    };
    let full = both_sides(500_000, "limit of 500000 vertices", |all| model([200_000, all - 400_000], [1, 1]));
    assert_eq!(full.counts()[1], ("vertices", 500_000));
    let full = both_sides(500_000, "limit of 500000 triangles", |all| model([3, 3], [200_000, all - 400_000]));
    assert_eq!(full.counts()[2], ("triangles", 500_000));
}

#[test]
fn nodes_primitives_and_clips() {
    let chain = both_sides(2048, "limit of 2048 objects", |count| {
        let node = |at: usize| {
            let children = Vec::from_iter(at + 1..count.min(at + 2));
            json!({ "name": at.to_string(), "translation": [0, 1, 0], "children": children })
        };
        bare(json!({ "nodes": Value::from_iter((0..count).map(node)) }))
    });
    assert_eq!(chain.skeleton.place(chain.skeleton.node("2047").unwrap(), &[]).translation.z, 2048.0 * 32.0);

    let primitives = both_sides(8192, "limit of 8192 mesh primitives", |count| {
        with(&[("/meshes/0/primitives", many(count, json!({ "attributes": { "POSITION": 0 } })))])
    });
    assert_eq!(primitives.counts()[2], ("triangles", 8192));

    let clip = &sample().1["animations"][0];
    let clips = both_sides(512, "limit of 512 clips", |count| with(&[("/animations", many(count, clip.clone()))]));
    assert_eq!(clips.skeleton.clips[511].duration, 2.0);
}

#[test]
fn only_the_bones_that_vertices_are_weighted_to_count() {
    let rig = both_sides(255, "limit of 255 bones", |weighted| {
        let mut writer = Writer::default();
        let attributes = json!({
            "POSITION": writer.floats(&vec![[0.0; 3]; weighted]),
            "JOINTS_0": writer.shorts(&Vec::from_iter((0..weighted as u16).map(|joint| [joint, 299, 0, 0]))),
            "WEIGHTS_0": writer.floats(&vec![[1.0, 0.0, 0.0, 0.0]; weighted]),
        });
        let mut parts = json!({
            "scenes": [{ "nodes": Value::from_iter(0..300) }],
            "nodes": many(300, json!({})),
            "meshes": [{ "primitives": [{ "attributes": attributes }] }],
            "skins": [{ "joints": Value::from_iter(0..300) }],
        });
        parts["nodes"][0] = json!({ "mesh": 0, "skin": 0 });
        edited(&writer, parts, &[])
    });
    assert_eq!(rig.counts()[4], ("bones", 255));
}

#[test]
fn bones_materials_and_pixels_have_limits() {
    let refusal = |count: usize, own_materials: bool| {
        let (writer, mut parts) = sample();
        let each = |part: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(part));
        let primitive = |at| json!({ "attributes": { "POSITION": 0 }, "material": if own_materials { at } else { 0 } });
        parts["scenes"][0]["nodes"] = each(&|at| json!(at));
        parts["nodes"] = each(&|at| json!({ "mesh": at }));
        parts["meshes"] = each(&|at| json!({ "primitives": [primitive(at)] }));
        parts["materials"] = each(&|_| json!({}));
        if !own_materials {
            parts["animations"][0]["channels"] =
                each(&|at| json!({ "sampler": 0, "target": { "node": at, "path": "rotation" } }));
        }
        edited(&writer, parts, &[]).err().map(|error| error.to_string())
    };
    assert_eq!([refusal(255, false), refusal(256, true)], [None, None]);
    assert!(refusal(256, false).unwrap().contains("limit of 255 bones"));
    assert!(refusal(257, true).unwrap().contains("limit of 256 materials"));

    // The headers of a grey JPEG 8,193 by 8,192, and no pixels.
    let frame = [0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0x20, 0, 0x20, 1, 1, 1, 0x11, 0];
    let (mut writer, parts) = sample();
    let view = writer.view(&[&frame[..], &[0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0]].concat());
    let error = edited(&writer, parts, &[("/images/0/bufferView", json!(view))]).unwrap_err().to_string();
    assert!(error.contains("pixels in its images"), "{error}");
}

#[test]
fn the_size_of_a_number() {
    let scale = |size: usize| {
        let (mut writer, parts) = sample();
        let output = writer.floats(&[[1.0; 3], [-(size as f32); 3]]);
        let edits = [
            ("/animations/0/samplers/0/output", json!(output)),
            ("/animations/0/channels/0/target/path", json!("scale")),
        ];
        edited(&writer, parts, &edits)
    };
    both_sides(10_000_000, "not within ±10000000", scale);
    // In units, of which a metre has 32.
    let far = |metres: usize| bare(json!({ "nodes": [{ "translation": [metres, 0, 0] }] }));
    both_sides(312_500, "not within ±10000000", far);
}

#[test]
fn the_json() {
    // The chunk is padded to whole words.
    let words = |count: usize| {
        let mut document = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }], "padding": "" });
        document["padding"] = "x".repeat(4 * count - document.to_string().len()).into();
        Glb::parse(&Writer::default().file(&document))
    };
    both_sides(2 << 20, "limit of 8388608 bytes of JSON", words);
    // The rest of the document has seven, and the list itself is one. Those in a name are none.
    let parts = |count: usize| bare(json!({ "nodes": [{ "name": "[\"{\\" }], "padding": many(count - 8, json!([])) }));
    both_sides(400_000, "limit of 400000 objects and lists", parts);
}

#[test]
fn the_numbers_in_all() {
    // A key is a time and a place: four numbers.
    let keys = |count: usize| {
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        let clip = |at| json!({ "samplers": [{ "input": at, "output": at + 1 }], "channels": [channel] });
        let accessors = [250_000, count - 23 * 250_000].map(|keys| [zeros(keys, "SCALAR"), zeros(keys, "VEC3")]);
        let clips = Value::from_iter([0; 23].into_iter().chain([2]).map(clip));
        bare(json!({ "animations": clips, "accessors": accessors.concat() }))
    };
    both_sides(6_000_000, "limit of 24000000 numbers", keys);
}

/// The sample, with these as the base image and the glow.
fn with_images(files: [&[u8]; 2]) -> Result<Glb, FormatError> {
    let (mut writer, mut parts) = sample();
    parts["images"] = json!(files.map(|file| json!({ "bufferView": writer.view(file) })));
    parts["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    parts["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
    edited(&writer, parts, &[])
}

fn png(image: ::image::DynamicImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ::image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
#[ignore = "takes a gigabyte"]
fn the_images() {
    let grey = |width, height| png(::image::DynamicImage::new_luma8(width, height));
    let dot = grey(1, 1);
    let padded = |bytes: usize| with_images([&dot, &[dot.clone(), vec![0; bytes - 2 * dot.len()]].concat()]);
    both_sides(128 << 20, "limit of 134217728 bytes of images", padded);

    let most = grey(8192, 8191);
    let pixels = |last_row: usize| with_images([&most, &grey(last_row as u32, 1)]);
    let full = both_sides(8192, "limit of 67108864 pixels", pixels);
    assert_eq!(full.images.iter().map(|image| image.pixels().len()).sum::<usize>(), 8192 * 8192);
}

#[test]
#[ignore = "takes a gigabyte"]
fn the_largest_image_may_have_sixteen_bits_to_a_colour() {
    let image = crate::image::decode("", &png(::image::DynamicImage::new_rgba16(8192, 8192))).unwrap();
    assert_eq!(image.pixels().len(), 8192 * 8192);
}
