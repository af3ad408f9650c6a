//! Reloading, missing assets, the cache and lost devices.

use std::time::Duration;

use glam::Vec2;

use super::map::Map;
use super::*;

pub fn place_sprite(studio: &mut Studio, material: &str) {
    studio.scene.sprites = vec![Sprite::new(studio.material(material), ahead(100.0), Vec2::splat(50.0))];
}

#[test]
fn edited_images_and_scripts_are_swapped_in() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        place_sprite(studio, "red");
        studio.draw().expect(MIDDLE, RED).expect([2, 2], GREY);
        studio.image("grey", &Image::from_fn(2, 8, |_, _| [0, 0, 255, 255]));
        studio.script("red { { map green } }");
        studio.draw().expect(MIDDLE, GREEN).expect([2, 2], BLUE);
    });
}

#[test]
fn a_broken_script_is_located_and_its_last_good_version_stays() {
    on_each_backend(|studio| {
        studio.script("glow { { map green } }");
        place_sprite(studio, "glow");
        studio.draw();
        let slips = [
            (
                "glow {; {; map blue; blendFnuc add; }; }",
                "test.shader:4: error: `blendFnuc` is not a keyword of a stage; did you mean `blendFunc`?",
            ),
            (";glow { { map blue }", "test.shader:2: error: the shader `glow` lacks a closing `}`"),
        ];
        for (script, error) in slips {
            studio.script(script);
            let (picture, problems) = studio.draw_with_problems();
            picture.expect(MIDDLE, GREEN);
            assert!(problems.len() == 1 && problems[0].contains(error), "{problems:?}");
        }
        studio.script("glow { tracemap 1 2; { map blue } }");
        let (picture, problems) = studio.draw_with_problems();
        picture.expect(MIDDLE, BLUE);
        assert!(problems.len() == 1 && problems[0].contains("test.shader:1: warning: `tracemap`"), "{problems:?}");
        studio.draw();
        assert_eq!(studio.renderer.catalog().picture("glow").unwrap().pixel(0, 0), [0, 0, 255, 255]);
    });
}

#[test]
fn what_is_missing_or_damaged_is_one_warning_and_a_placeholder_until_it_arrives() {
    on_each_backend(|studio| {
        let is_magenta = |[red, green, blue]: Color| red > 150 && green < 50 && blue > 150;
        studio.write("torn.png", b"\x89PNG\r\n\x1a\n");
        let absent = ModelInstance::new(studio.renderer.catalog().model("absent.md3"), Transform::at(ahead(30.0)));
        for (name, warning) in [("absent.md3", "no such model"), ("torn", "damaged"), ("late", NO_SUCH_MATERIAL)] {
            studio.scene.clear();
            if name.ends_with("md3") {
                studio.scene.models.push(absent.clone())
            } else {
                place_sprite(studio, name)
            }
            let (picture, problems) = studio.draw_with_problems();
            assert!(picture.count(is_magenta) > 30, "{name}");
            assert!(problems.len() == 1 && problems[0].contains(name) && problems[0].contains(warning), "{problems:?}");
            studio.draw();
        }
        studio.image("late", &Image::from_fn(1, 1, |_, _| [0, 255, 0, 255]));
        studio.draw().expect(MIDDLE, GREEN);
    });
}

#[test]
fn the_cache_keeps_to_its_budget_and_loads_again_what_it_dropped() {
    on_each_backend(|studio| {
        let budget = 200_000;
        studio.settings(RenderSettings { cache_bytes: budget, ..RenderSettings::default() });
        for shade in 0..6 {
            studio.image(&format!("big{shade}"), &Image::from_fn(128, 128, |_, _| [shade * 40, 0, 0, 255]));
        }
        for shade in (0..6).chain([1]) {
            place_sprite(studio, &format!("big{shade}"));
            studio.draw().expect(MIDDLE, [shade * 40, 0, 0]);
            assert!((80_000..=budget).contains(&studio.stats.cached_bytes), "{}", studio.stats.cached_bytes);
        }
    });
}

#[test]
fn what_was_preloaded_needs_no_file() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        place_sprite(studio, "red");
        let assets = [AssetId::Map(studio.scene.map.unwrap()), AssetId::Material(studio.scene.sprites[0].material)];
        studio.renderer.preload(assets, &Default::default());
        assert_eq!(studio.renderer.continue_preloading(Duration::ZERO), 2);
        assert_eq!(studio.renderer.await_preloading(Duration::MAX), 0);
        std::fs::remove_dir_all(studio.folder.path()).unwrap();
        studio.draw().expect(MIDDLE, RED).expect([2, 2], GREY);
    });
}

#[test]
fn frames_edits_and_a_lost_device_may_come_while_assets_preload() {
    on_each_backend(|studio| {
        let names = Vec::from_iter((0..24).map(|number| format!("tile{number}")));
        let script = |image| names.iter().map(|name| format!("{name} {{ {{ map {image} }} }};")).collect::<String>();
        let assets = Vec::from_iter(names.iter().map(|name| AssetId::Material(studio.material(name))));
        studio.script(&script("grey"));
        for (image, color) in [("red", RED), ("green", GREEN), ("blue", BLUE)] {
            studio.renderer.preload(assets.clone(), &Default::default());
            studio.script(&script(image));
            if color == BLUE {
                studio.renderer.lose_device();
            }
            for name in &names {
                place_sprite(studio, name);
                studio.draw().expect(MIDDLE, color);
                studio.renderer.continue_preloading(Duration::from_millis(1));
            }
        }
        assert_eq!(studio.renderer.await_preloading(Duration::MAX), 0);
    });
}

#[test]
fn the_frames_after_a_lost_device_are_the_same() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        place_sprite(studio, "quarters");
        let (material, position, color) = (studio.material("red"), ahead(200.0).with_y(120.0), glam::Vec4::ONE);
        let decal = Decal {
            material,
            position,
            normal: Vec3::NEG_X,
            radius: 30.0,
            roll: 0.0,
            color,
            lifetime: f32::INFINITY,
            fade: 1.0,
        };
        studio.renderer.add_decal(decal);
        let before = studio.draw();
        before.expect([12, 32], RED);

        studio.renderer.lose_device();
        let green = studio.material("green");
        studio.preload([AssetId::Material(green)]);
        assert!(studio.draw() == before);
        studio.renderer.draw(&studio.scene, |overlay| overlay.device.destroy()).unwrap();
        assert!(studio.draw() == before);
        let mut generation = 0;
        studio.renderer.draw(&studio.scene, |overlay| generation = overlay.generation).unwrap();
        assert_eq!(generation, 2);
    });
}

#[test]
fn minimising_is_harmless_and_a_wide_picture_shows_more() {
    on_each_backend(|studio| {
        place_sprite(studio, "red");
        studio.renderer.resize([0, 0]);
        studio.renderer.draw(&studio.scene, |_| panic!("there is nothing to draw over")).unwrap();
        studio.renderer.resize([1 << 20, 1]);
        assert!(matches!(studio.renderer.draw(&studio.scene, |_| {}), Err(RenderError::TooLarge { .. })));
        let areas = [64, 150].map(|width| {
            studio.renderer.resize([width, 48]);
            studio.scene.camera.fov = Camera::widen(90.0, width as f32 / 48.0);
            studio.draw().count(|color| color == RED)
        });
        assert_eq!(areas, [16 * 16; 2]);
    });
}

#[test]
fn without_an_adapter_the_message_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let files = scanner(folder.path().to_owned()).scan().files.clone();
    let error =
        Renderer::new(GpuInstance::of(wgpu::Backends::BROWSER_WEBGPU), None, [1, 1], files, RenderSettings::default())
            .err()
            .unwrap();
    assert!(error.to_string().starts_with("there is no usable graphics adapter. Install"), "{error}");
}
