//! glTF models.

use brushfire_formats::glb::{AnimationLayer, Writer, json};
use glam::{Quat, Vec4};

use super::map::Map;
use super::*;

/// A square 40 units across that faces forward, with its normals up, and with vertices that are half-clear yellow.
/// Its image is `quarters`. The clip lifts the joint of its upper edge by 32 units, and takes its tag along.
fn square(material: &str) -> Vec<u8> {
    let mut writer = Writer::default();
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let attributes = json!({
        "POSITION": writer.floats(&uvs.map(|[u, v]| [1.25 * (u - 0.5), 1.25 * (0.5 - v), 0.0])),
        "NORMAL": writer.floats(&[[0.0, 1.0, 0.0]; 4]),
        "TEXCOORD_0": writer.floats(&uvs),
        "COLOR_0": writer.floats(&[[1.0, 1.0, 0.0, 0.5]; 4]),
        "JOINTS_0": writer.shorts(&[[0, 1, 0, 0]; 4]),
        "WEIGHTS_0": writer.floats(&uvs.map(|[_, v]| [v, 1.0 - v, 0.0, 0.0])),
    });
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let image = Image::from_fn(2, 2, |x, y| quarters[(x + 2 * y) as usize]);
    let mut parts = json!({
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, { "children": [2] }, { "name": "top" }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "mode": 6, "material": 0 }] }],
        "skins": [{ "joints": [1, 2] }],
        "animations": [{
            "samplers": [{ "input": writer.floats(&[[0.0], [1.0]]), "output": writer.floats(&[[0.0; 3], [0.0, 1.0, 0.0]]) }],
            "channels": [{ "sampler": 0, "target": { "node": 2, "path": "translation" } }],
        }],
        "materials": [{}],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": 9728 }],
        "images": [{ "bufferView": writer.view(&image.to_png()) }],
    });
    parts["materials"][0] = format!("{{ {} }}", material.replace('\'', "\"")).parse().unwrap();
    writer.file(&writer.document(parts))
}

const YELLOW: Color = [255, 255, 0];
const QUARTERS: [[u32; 2]; 4] = [[30, 30], [33, 30], [30, 33], [33, 33]];

fn place_square(studio: &mut Studio, material: &str) -> ModelId {
    studio.write("square.glb", square(material));
    let (model, facing) = (studio.renderer.catalog().model("square.glb"), Quat::from_rotation_z(std::f32::consts::PI));
    let instance = ModelInstance::new(model, Transform::new(ahead(100.0), facing));
    studio.scene.models = vec![ModelInstance { lighting: Lighting::Unlit, ..instance }];
    model
}

#[test]
fn bones_move_vertices_tags_and_bounds() {
    on_each_backend(|studio| {
        let model = place_square(studio, "");
        studio.preload([AssetId::Model(model)]);
        studio.draw().expect(MIDDLE, YELLOW).expect([32, 20], BLACK);
        let mut lifted = studio.scene.models[0].clone();
        lifted.pose.layers.push(AnimationLayer { clip: 0, seconds: 1.0, weight: 1.0, within: None });
        lifted.transform.position.y = 60.0;
        studio.scene.models.push(lifted.clone());
        studio.draw().expect([32, 20], BLACK).expect([12, 17], YELLOW).expect([12, 13], BLACK).expect([12, 37], YELLOW);
        assert_eq!(studio.renderer.catalog().tag(model, "Top", &lifted.pose), Some(Transform::at(Vec3::Z * 32.0)));
        // At rest it would be below the picture.
        studio.scene.models[1].transform.position.z = -140.0;
        studio.draw().expect([12, 62], YELLOW);
    });
}

#[test]
fn each_kind_of_material_draws_and_a_save_swaps_it_in() {
    on_each_backend(|studio| {
        studio.script("own/cloth { { map blue } } bare { { map blue } }");
        let textured = "'pbrMetallicRoughness': { 'baseColorTexture': { 'index': 0 } }";
        let glowing = "'emissiveFactor': [0, 0, 1]";
        for (material, colors) in [
            ("'pbrMetallicRoughness': { 'baseColorFactor': [0.2159, 1, 1, 0] }".into(), [[128, 255, 0]; 4]),
            (textured.into(), [RED, GREEN, BLACK, YELLOW]),
            (format!("{textured}, 'alphaMode': 'BLEND'"), [[128, 0, 0], [0, 128, 0], BLACK, BLACK]),
            (format!("{textured}, {glowing}, 'alphaMode': 'MASK'"), [[255, 0, 255], [0, 255, 255], BLUE, BLACK]),
            (format!("{textured}, 'alphaMode': 'MASK', 'alphaCutoff': 0.6"), [BLACK; 4]),
            (format!("{glowing}, 'emissiveTexture': {{ 'index': 0 }}"), [YELLOW, YELLOW, WHITE, WHITE]),
            ("'name': 'own/cloth'".into(), [BLUE; 4]),
            ("'name': 'bare'".into(), [YELLOW; 4]),
        ] {
            println!("{material}");
            place_square(studio, &material);
            let picture = studio.draw();
            QUARTERS.into_iter().zip(colors).for_each(|(place, color)| _ = picture.expect(place, color));
        }
        for (material, color) in [("", BLACK), ("'doubleSided': true", YELLOW)] {
            place_square(studio, material);
            studio.scene.models[0].transform.rotation = Quat::IDENTITY;
            studio.draw().expect(MIDDLE, color);
        }
        studio.write("square.glb", "{ }");
        let (picture, problems) = studio.draw_with_problems();
        picture.expect(MIDDLE, YELLOW);
        assert!(problems.len() == 1 && problems[0].contains("square.glb") && problems[0].contains("not glTF"));
    });
}

#[test]
fn it_takes_light_skins_shells_and_tints_as_an_md3_does() {
    on_each_backend(|studio| {
        studio.script("shell { { map blue; blendFunc add } } flare { deformVertexes autosprite; { map red } }");
        studio.write("square.skin", "cloth,green");
        studio.show(&Map { grid: Some([[20, 0, 0], [0, 25, 0]]), ..Map::with_backdrop() });
        place_square(studio, "'name': 'Cloth'");
        let (plain, skin) = (studio.scene.models[0].clone(), Some(studio.renderer.catalog().skin("square.skin")));
        let [shell, flare] = ["shell", "flare"].map(|name| Some(studio.material(name)));
        for (instance, color) in [
            (ModelInstance { lighting: Lighting::Here, ..plain.clone() }, [80, 132, 0]),
            (ModelInstance { skin, ..plain.clone() }, GREEN),
            (ModelInstance { shell, ..plain.clone() }, WHITE),
            (ModelInstance { material: flare, ..plain.clone() }, RED),
            (ModelInstance { tint: Vec4::new(0.5, 1.0, 1.0, 1.0), ..plain.clone() }, [128, 255, 0]),
        ] {
            studio.scene.models[0] = instance;
            studio.draw().expect(MIDDLE, color);
        }
        place_square(studio, "'extensions': { 'KHR_materials_unlit': {} }");
        studio.scene.models[0].lighting = Lighting::Here;
        studio.draw().expect(MIDDLE, YELLOW);
    });
}

#[test]
fn a_file_beside_a_model_is_swapped_in_when_it_is_saved() {
    on_each_backend(|studio| {
        let mut writer = Writer::default();
        let corners = writer.floats(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]]);
        let mut document = writer.document(json!({
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": corners }, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": "../paint.png" }],
        }));
        document["buffers"][0]["uri"] = json!("the%20sail.bin");
        place_square(studio, "");
        studio.write("models/sail.gltf", document.to_string());
        studio.write("models/the sail.bin", writer.binary());
        studio.scene.models[0].model = studio.renderer.catalog().model("models/sail.gltf");
        assert!(studio.draw_with_problems().1[0].contains("needs `../paint.png`, which is not there"));
        for [red, green, blue] in [RED, BLUE] {
            studio.image("paint", &Image::from_fn(1, 1, |_, _| [red, green, blue, 255]));
            studio.draw().expect(MIDDLE, [red, green, blue]);
        }
        studio.write("models/the sail.bin", vec![0; writer.binary().len()]);
        studio.draw().expect(MIDDLE, BLACK);
    });
}
