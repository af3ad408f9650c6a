//! Mods' shaders, for surfaces and for the whole picture.

use glam::Vec4;

use super::map::Map;
use super::models::place_square;
use super::*;

fn effect(studio: &mut Studio, source: &str) {
    studio.write("effect.wgsl", source);
    let shader = studio.renderer.catalog().shader("effect.wgsl", &[], Blend::Opaque);
    studio.scene.post_effects = vec![PostEffect { shader, params: Params::new() }];
}

#[test]
fn an_effect_takes_numbers_and_outlives_a_mistake() {
    on_each_backend(|studio| {
        place_square(studio);
        let source = "struct Params { amount: f32 }\nfn effect(pixel: Pixel, params: Params) -> vec4f {\n\
                      return mix(pixel.color, pixel.color.grba, params.amount);\n}";
        effect(studio, source);
        studio.draw().expect(MIDDLE, RED);
        studio.scene.post_effects[0].params = vec![("amount".into(), Vec4::ONE)];
        studio.draw().expect(MIDDLE, GREEN).expect([4, 4], BLACK);
        studio.write("effect.wgsl", source.replace("grba", "oops"));
        let (picture, problems) = studio.draw_with_problems();
        picture.expect(MIDDLE, GREEN);
        assert!(problems.len() == 1 && problems[0].contains("effect.wgsl:3"), "{problems:?}");
        studio.write("effect.wgsl", source.replace("grba", "gbra"));
        studio.draw().expect(MIDDLE, BLUE);
    });
}

#[test]
fn an_effect_reads_depth_and_marks_even_behind_walls() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        place_square(studio);
        studio.scene.models[0].mark = 1.0;
        let source = "fn effect(p: Pixel) -> vec4f { return vec4f(p.depth / 510.0, p.mark, p.hidden_mark, 1.0); }";
        effect(studio, source);
        studio.draw().expect(MIDDLE, [50, 255, 255]).expect([4, 4], [100, 0, 0]);
        studio.scene.models[0].transform.position.x = 250.0;
        studio.draw().expect(MIDDLE, [100, 0, 255]);
        studio.write("hole.wgsl", "fn surface(p: Pixel) -> vec4f { if p.depth > 1.0 { discard; } return p.color; }");
        let material = Some(studio.material("hole.wgsl"));
        studio.scene.models[0] = ModelInstance { material, mark: 0.0, ..studio.scene.models[0].clone() };
        studio.scene.models[0].transform.position.x = 100.0;
        studio.draw().expect(MIDDLE, [100, 0, 0]);
    });
}

#[test]
fn a_surface_reads_its_textures_and_the_scene_behind_it() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        place_square(studio);
        studio.write(
            "glass.wgsl",
            "var tint: texture_2d<f32>;\nfn surface(p: Pixel) -> vec4f {\n\
             return scene_color(p.screen) * textureSample(tint, tiling, p.uv); }",
        );
        let images = [("tint".into(), "blue".into())];
        studio.scene.models[0].material = Some(studio.renderer.catalog().shader("glass.wgsl", &images, Blend::Opaque));
        studio.draw().expect(MIDDLE, [0, 0, 100]).expect([4, 4], GREY);
    });
}

#[test]
fn a_wall_finds_its_shader_by_name_and_takes_the_frames_numbers() {
    on_each_backend(|studio| {
        studio.write(
            "grey.wgsl",
            "struct Params { add: vec3f }\n\
             fn surface(p: Pixel, params: Params) -> vec4f { return vec4f(p.color.rgb * p.light + params.add, 1.0); }",
        );
        studio.show(&Map::with_backdrop());
        studio.draw().expect(MIDDLE, GREY);
        studio.scene.shader_params = vec![("grey.wgsl".into(), vec![("add".into(), Vec4::X)])];
        studio.draw().expect(MIDDLE, [255, 100, 100]);
    });
}
