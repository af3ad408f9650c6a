//! Each limit in `docs/rendering.md`, at its figure and just past it.

use brushfire_formats::glb::{Writer, json};

use super::effects::red_decal;
use super::levels::{GLASS, marker};
use super::map::Map;
use super::robustness::place_sprite;
use super::*;

fn solid([red, green, blue]: Color, width: u32, height: u32) -> Image {
    Image::from_fn(width, height, |_, _| [red, green, blue, 255])
}

/// Where a pixel's middle is, at this distance.
fn behind_pixel([x, y]: [u32; 2], distance: f32) -> Vec3 {
    Vec3::new(32.0, 31.5 - x as f32, 31.5 - y as f32) * distance / 32.0
}

#[test]
fn an_images_side() {
    on_each_backend(|studio| {
        studio.image("long", &solid(GREEN, 8192, 1));
        place_sprite(studio, "long");
        studio.draw().expect(MIDDLE, GREEN);
        studio.image("long", &solid(GREEN, 8193, 1));
        let (_, problems) = studio.draw_with_problems();
        assert!(problems.len() == 1 && problems[0].contains("over 8192 pixels"), "{problems:?}");
    });
}

/// Each stage adds 30 of red in its last frame, and each deformation lifts it by 10 units.
fn crowded_shader(head: &str, [stages, deformations, changes, frames]: [usize; 4]) -> String {
    let (frames, changes) = ("black ".repeat(frames - 1), "tcMod rotate 0;".repeat(changes));
    let stage = |blend| format!("{{ animMap 1 {frames} dim; {blend} rgbGen wave square 1 0 0 0; {changes} }};");
    let deformations = "deformVertexes move 0 0 10 square 1 0 0 0;".repeat(deformations);
    format!("subject {{ {head} {deformations} {} {} }}", stage(""), stage("blendFunc add;").repeat(stages - 1))
}

#[test]
fn the_lists_in_a_shader() {
    const MOST: [usize; 4] = [8, 4, 8, 64];
    on_each_backend(|studio| {
        studio.image("black", &solid(BLACK, 1, 1));
        studio.image("dim", &solid([30, 0, 0], 1, 1));
        studio.script(&crowded_shader("", MOST));
        let mut map = Map::with_backdrop();
        map.wall("subject", 100.0, 50.0);
        studio.show(&map);
        studio.scene.fog = Some(DistanceFog { color: Vec3::ZERO, start: 5000.0, end: 6000.0 });
        studio.scene.time = 63.5;
        studio.draw().expect([32, 4], [240, 0, 0]).expect([32, 2], GREY);

        for (list, what) in ["8 stages", "4 deformations", "8 `tcMod` lines", "64 images"].into_iter().enumerate() {
            let mut counts = MOST;
            counts[list] += 1;
            studio.script(&crowded_shader("", counts));
            let (_, problems) = studio.draw_with_problems();
            assert!(problems[0].contains(&format!("error: there may be at most {what}")), "{problems:?}");
        }

        // A sky's box is one stage more.
        studio.image("box_rt", &solid(BLUE, 1, 1));
        let clouds = crowded_shader("skyParms box 512 -;", [8, 0, 8, 64]);
        studio.script(&clouds.replacen("dim;", "dim; blendFunc add;", 1));
        studio.scene = Scene { time: 63.5, sky: Some(Sky::Box(studio.material("subject"))), ..Scene::default() };
        studio.draw().expect(MIDDLE, [240, 0, 255]);
    });
}

#[test]
fn mirrors() {
    on_each_backend(|studio| {
        studio.script(GLASS);
        let pixels = [8, 24, 40, 56].map(|x| [x, 32]);
        for count in [3, 4] {
            let mut map = Map::new();
            map.wall("red", -100.0, 2000.0);
            for (pixel, distance) in pixels.into_iter().zip([100.0, 200.0, 300.0, 400.0]).take(count) {
                let (middle, half_side) = (behind_pixel(pixel, distance), distance / 10.0);
                map.quad("glass", middle, Vec3::NEG_Y * half_side, Vec3::Z * half_side);
                map.entities += &marker(&format!("{distance} 0 0"), "");
            }
            studio.show(&map);
            let picture = studio.draw();
            assert_eq!((pixels.map(|pixel| picture.at(pixel)), studio.stats.views), ([RED, RED, RED, BLACK], 4));
        }

        // The second mirror is seen only inside the first.
        for (marker_at, views) in [("164 0 0", 2), ("165 0 0", 1)] {
            let mut map = Map::new();
            map.wall("glass", 100.0, 50.0);
            map.wall("glass", -100.0, 50.0);
            map.entities = marker(marker_at, "") + &marker("-100 0 0", "");
            studio.show(&map);
            studio.draw();
            assert_eq!(studio.stats.views, views);
        }
    });
}

#[test]
fn dynamic_lights() {
    on_each_backend(|studio| {
        let pixels = Vec::from_iter((0..17).map(|at| [8 + 3 * at, 31]));
        let mut tiles = Map { lightmap: [0; 3], ..Map::new() };
        for &pixel in &pixels {
            tiles.quad("*white", behind_pixel(pixel, 100.0), Vec3::NEG_Y * 3.0, Vec3::Z * 3.0);
        }
        let mut wall = Map { lightmap: [0; 3], ..Map::new() };
        wall.wall("*white", 100.0, 100.0);
        for (map, most) in [(tiles, 16), (wall, 4)] {
            studio.show(&map);
            for count in [most, most + 1] {
                // The first is the smallest, and so matters least.
                let light = |at: usize| Light {
                    position: behind_pixel(pixels[at], 100.0) - Vec3::X,
                    radius: if at == 0 { 3.0 } else { 6.0 },
                    color: Vec3::X,
                    cone: None,
                    casts_shadows: false,
                };
                studio.scene.lights = (0..count).map(light).collect();
                let picture = studio.draw();
                let lit = Vec::from_iter((0..17).filter(|&at| picture.at(pixels[at])[0] > 60));
                assert_eq!(lit, Vec::from_iter(count - most..count));
            }
        }
    });
}

#[test]
fn decals() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        let (old, new) = (red_decal(studio, ahead(200.0), 20.0), red_decal(studio, ahead(200.0).with_y(100.0), 20.0));
        [old].into_iter().chain([new; 255]).for_each(|decal| studio.renderer.add_decal(decal));
        studio.draw().expect(MIDDLE, RED);
        studio.renderer.add_decal(new);
        studio.draw().expect(MIDDLE, GREY);
        assert_eq!(studio.stats.decals, 256);
    });
}

/// One white triangle that follows the last of as many bones as a model may have.
fn fullest_rig() -> Vec<u8> {
    let mut writer = Writer::default();
    let corners = [[-0.3, -0.3, 0.0], [0.3, -0.3, 0.0], [0.0, 0.3, 0.0]];
    let attributes = json!({
        "POSITION": writer.floats(&corners.repeat(86)),
        "JOINTS_0": writer.shorts(&Vec::from_iter((0..258).map(|vertex| [vertex.min(254), 0, 0, 0]))),
        "WEIGHTS_0": writer.floats(&[[1.0, 0.0, 0.0, 0.0]; 258]),
    });
    let indices = writer.shorts(&[[255], [256], [257]]);
    let mut parts = json!({
        "scenes": [{ "nodes": Vec::from_iter(0..255) }],
        "nodes": vec![json!({}); 255],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
        "materials": [{ "doubleSided": true }],
        "skins": [{ "joints": Vec::from_iter(0..255) }],
    });
    parts["nodes"][0] = json!({ "mesh": 0, "skin": 0 });
    writer.file(&writer.document(parts))
}

#[test]
fn the_bones_in_a_frame() {
    on_each_backend(|studio| {
        studio.write("rig.glb", fullest_rig());
        let model = studio.renderer.catalog().model("rig.glb");
        let at = |pixel| ModelInstance {
            lighting: Lighting::Unlit,
            ..ModelInstance::new(model, Transform::at(behind_pixel(pixel, 100.0)))
        };
        // Each takes 256 matrices.
        studio.scene.models = [vec![at([8, 32]); 4095], vec![at(MIDDLE), at([56, 32])]].concat();
        studio.draw().expect([8, 32], WHITE).expect(MIDDLE, WHITE).expect([56, 32], BLACK);
        assert_eq!(studio.stats.surfaces, 4096);
    });
}

#[test]
#[ignore = "takes a gigabyte"]
fn the_loaded_assets() {
    const MIPMAPPED_BYTES: usize = 22_369_620;
    on_each_backend(|studio| {
        let file = solid(GREEN, 2048, 2048).to_png();
        (0..24).for_each(|number| studio.write(&format!("big{number}.png"), &file));
        // The 24th passes the budget by a few hundred bytes.
        for (number, kept) in (0..24).chain([0]).zip((1..=23).chain([23, 23])) {
            place_sprite(studio, &format!("big{number}"));
            studio.draw().expect(MIDDLE, GREEN);
            assert_eq!(studio.stats.cached_bytes / MIPMAPPED_BYTES, kept);
        }
    });
}

#[test]
#[ignore = "takes a gigabyte"]
fn the_largest_image() {
    on_each_backend(|studio| {
        studio.image("vast", &solid(GREEN, 8192, 8192));
        place_sprite(studio, "vast");
        studio.draw().expect(MIDDLE, GREEN);
    });
}
