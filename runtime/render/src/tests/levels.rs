//! What a map brings: light, curves, visibility, skies, fog, mirrors and portals.

use glam::{Quat, Vec2};

use super::map::{DIVIDE, Map};
use super::*;

#[test]
fn stored_light_is_quadrupled_and_keeps_its_hue() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.wall("*white", 100.0, 50.0);
        for (stored, shown) in [([10, 20, 30], [40, 80, 120]), ([200, 100, 50], [255, 127, 63])] {
            map.lightmap = stored;
            studio.show(&map);
            studio.draw().expect(MIDDLE, shown);
        }
        for (page, shown) in [(-3, [64, 128, 192]), (1, RED)] {
            map.surfaces[0].lightmap = page;
            studio.image("maps/test/lm_0001", &Image::from_fn(8, 8, |_, _| [64, 0, 0, 255]));
            studio.show(&map);
            studio.draw().expect(MIDDLE, shown);
        }
    });
}

#[test]
fn walls_with_images_of_one_size_are_one_draw_call() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        for (distance, image) in [(150.0, "red"), (120.0, "green"), (90.0, "blue")] {
            map.wall(image, distance, distance - 70.0);
        }
        studio.show(&map);
        studio.draw().expect([32, 2], GREY).expect([32, 16], RED).expect([32, 21], GREEN).expect(MIDDLE, BLUE);
        assert_eq!((studio.stats.surfaces, studio.stats.draw_calls), (4, 2), "one for depth, and one for colour");
    });
}

#[test]
fn a_patch_is_curved() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        map.curve("red");
        studio.show(&map);
        studio.draw().expect([32, 17], RED).expect([32, 14], GREY).expect([22, 17], GREY).expect([22, 30], RED);
    });
}

#[test]
fn culling_can_be_switched_off_or_frozen() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.wall("red", DIVIDE + 100.0, 2000.0);
        map.wall("green", -100.0, 50.0);
        studio.show(&map);
        studio.draw().expect(MIDDLE, RED);
        assert_eq!(studio.stats.surfaces, 1);
        map.leaves_see_each_other = false;
        studio.show(&map);
        studio.draw().expect(MIDDLE, BLACK);
        studio.scene.culling = Culling::Off;
        studio.draw().expect(MIDDLE, RED);
        assert_eq!(studio.stats.surfaces, 2);

        studio.scene.culling = Culling::Frozen;
        studio.draw();
        studio.scene.camera = Camera::from_angles(Vec3::ZERO, 0.0, 180.0, 90.0);
        studio.draw().expect(MIDDLE, BLACK);
        studio.scene.culling = Culling::On;
        studio.draw().expect(MIDDLE, GREEN);
    });
}

#[test]
fn an_inline_model_is_drawn_only_where_it_is_placed() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        map.wall("red", 100.0, 20.0);
        map.inline_surfaces = 1;
        studio.show(&map);
        studio.draw().expect(MIDDLE, GREY);
        let transform = Transform::new(Vec3::Z * 50.0, Quat::from_rotation_z(0.5));
        studio.scene.brush_models.push(BrushInstance { map: studio.scene.map.unwrap(), model: 1, transform });
        studio.draw().expect(MIDDLE, GREY).expect([14, 14], RED);
    });
}

#[test]
fn a_sky_box_has_each_image_on_its_side_and_stays_behind_walls() {
    on_each_backend(|studio| {
        let sides = [
            ("rt", 0.0, 0.0),
            ("bk", 0.0, 90.0),
            ("lf", 0.0, 180.0),
            ("ft", 0.0, 270.0),
            ("up", -90.0, 0.0),
            ("dn", 90.0, 0.0),
        ];
        for (shade, (side, ..)) in (1..).zip(sides) {
            let corner_marked = Image::from_fn(8, 8, |x, y| [shade * 40, if x < 4 && y < 4 { 255 } else { 0 }, 0, 255]);
            studio.image(&format!("env/day_{side}"), &corner_marked);
        }
        studio.script("sky { skyParms env/day 512 - }");
        let mut map = Map::new();
        map.wall("sky", 100.0, 50.0);
        map.wall("blue", 900.0, 50.0);
        studio.show(&map);
        studio.draw().expect([24, 24], [40, 255, 0]).expect(MIDDLE, BLUE).expect([4, 4], BLACK);

        studio.scene.sky = Some(Sky::Box(studio.material("env/day")));
        for (shade, (_, pitch, yaw)) in (1..).zip(sides) {
            studio.scene.camera = Camera::from_angles(Vec3::ZERO, pitch, yaw, 90.0);
            studio.draw().expect([8, 8], [shade * 40, 255, 0]).expect([56, 8], [shade * 40, 0, 0]);
        }
    });
}

#[test]
fn clouds_lie_on_a_sphere_and_drift() {
    on_each_backend(|studio| {
        studio.script("clouds { skyParms - 512 -; { map quarters; tcMod scale 0.3183 0.3183; tcMod scroll 0.5 0 } { map grey; blendFunc filter } }");
        studio.scene.sky = Some(Sky::Dome(studio.material("clouds")));
        studio.scene.camera = Camera::from_angles(Vec3::ZERO, -30.0, 45.0, 90.0);
        studio.draw().expect(MIDDLE, [100, 0, 0]);
        studio.scene.time = 1.0;
        studio.draw().expect(MIDDLE, [0, 100, 0]);
        assert_eq!(studio.stats.draw_calls, 2, "the layers are one pass, and the floor another");
    });
}

#[test]
fn a_dome_wraps_its_image_around_the_horizon() {
    on_each_backend(|studio| {
        studio.scene.sky = Some(Sky::Dome(studio.material("quarters")));
        studio.draw().expect([16, 16], GREEN).expect([48, 16], RED).expect([48, 48], BLUE);
    });
}

#[test]
fn a_fog_volume_covers_by_the_distance_through_it() {
    on_each_backend(|studio| {
        studio.script("mist { cull none; fogParms ( 1 0 0 ) 400 }");
        let mut map = Map::new();
        map.fog = Some("mist");
        map.floor("blue", -100.0).fog = Some(0);
        map.floor("mist", 0.0).fog = Some(0);
        map.floor("green", 300.0);
        studio.show(&map);
        let mut shading = |height: f32, pitch: f32| {
            studio.scene.camera = Camera::from_angles(Vec3::Z * height, pitch, 0.0, 90.0);
            studio.draw()
        };
        shading(200.0, 90.0).expect(MIDDLE, [128, 0, 127]);
        shading(-75.0, 90.0).expect(MIDDLE, [64, 0, 191]);
        shading(-25.0, -90.0).expect(MIDDLE, [64, 0, 0]);
    });
}

#[test]
fn distance_fog_veils_walls_and_fades_glows() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        studio.scene.fog = Some(DistanceFog { color: Vec3::X, start: 0.0, end: 400.0 });
        studio.draw().expect(MIDDLE, [178, 50, 50]);
        let glow = studio.renderer.catalog().material("blue", Blend::Add);
        studio.scene.sprites.push(Sprite::new(glow, ahead(100.0), Vec2::splat(20.0)));
        studio.draw().expect(MIDDLE, [178, 50, 241]);
    });
}

pub const GLASS: &str = "glass { portal; { map $whiteimage; blendFunc filter; depthWrite } }";

pub fn marker(origin: &str, target: &str) -> String {
    format!(r#"{{ "classname" "misc_portal_surface" "origin" "{origin}" {target} }} "#)
}

#[test]
fn a_mirror_shows_what_is_behind_the_viewer_and_the_viewer_too() {
    on_each_backend(|studio| {
        studio.script(GLASS);
        let mut map = Map::with_backdrop();
        map.wall("glass", 100.0, 50.0);
        map.wall("quarters", -100.0, 150.0);
        // Behind the glass, where the mirror's own eye would see it first.
        map.quad("blue", ahead(150.0), Vec3::Y * 60.0, Vec3::Z * 60.0);
        map.entities = marker("90 0 0", "");
        studio.show(&map);
        studio.draw().expect([24, 24], GREEN).expect([40, 24], RED).expect([8, 24], GREY);
        assert_eq!(studio.stats.views, 2);

        let white = studio.material("*white");
        let body =
            |visibility, y| Sprite { visibility, ..Sprite::new(white, Vec3::new(50.0, y, 15.0), Vec2::splat(10.0)) };
        studio.scene.sprites = vec![body(Visibility::OnlyInMirrors, 15.0), body(Visibility::NotInMirrors, -15.0)];
        studio.draw().expect([28, 28], WHITE).expect([22, 22], GREEN).expect([35, 28], RED).expect([41, 22], WHITE);
    });
}

#[test]
fn two_mirrors_keep_their_own_views() {
    on_each_backend(|studio| {
        studio.script(GLASS);
        let mut map = Map::new();
        map.wall("glass", 100.0, 20.0);
        map.quad("glass", ahead(300.0), Vec3::new(-150.0, -150.0, 0.0), Vec3::Z * 200.0);
        map.wall("red", -100.0, 100.0);
        map.quad("green", Vec3::new(300.0, 800.0, 0.0), Vec3::X * 600.0, Vec3::Z * 600.0);
        map.entities = marker("100 0 0", "") + &marker("300 0 0", "");
        studio.show(&map);
        studio.draw().expect(MIDDLE, RED).expect([32, 20], GREEN);
        assert_eq!(studio.stats.views, 3);
    });
}

#[test]
fn a_portal_shows_the_view_from_its_camera() {
    on_each_backend(|studio| {
        studio.script(GLASS);
        let mut map = Map::with_backdrop();
        map.leaves_see_each_other = false;
        map.wall("glass", 100.0, 50.0);
        map.wall("quarters", 2100.0, 100.0);
        let camera = r#"{ "targetname" "far" "origin" "2000 0 0" "angle" "0" "spawnflags" "4" }"#;
        map.entities = marker("100 0 0", r#""target" "far""#) + "\n" + camera;
        studio.show(&map);
        studio.draw().expect([24, 24], RED).expect([40, 24], GREEN).expect([8, 24], GREY);
        map.entities = map.entities.replace(r#""angle""#, r#""roll" "180" "angle""#);
        studio.show(&map);
        studio.draw().expect([44, 35], RED).expect([35, 44], RED).expect([29, 44], GREEN);
    });
}

#[test]
fn far_textures_are_filtered() {
    on_each_backend(|studio| {
        studio
            .image("stripes", &Image::from_fn(256, 256, |x, _| if x / 4 % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }));
        let mut map = Map::new();
        map.wall("stripes", 900.0, 100.0);
        map.quad("stripes", Vec3::new(300.0, 0.0, -30.0), Vec3::NEG_Y * 300.0, Vec3::X * 300.0);
        studio.show(&map);
        let contrast = |picture: &Picture, y| (29..35).map(|x| picture.at([x, y])[0].abs_diff(128)).max().unwrap();
        let mipmapped = studio.draw();
        assert!(contrast(&mipmapped, 30) < 8);
        studio.settings(RenderSettings { anisotropy: 16, ..RenderSettings::default() });
        assert!(contrast(&studio.draw(), 40) > contrast(&mipmapped, 40) + 20);
    });
}

#[test]
fn multisampling_softens_edges_and_brightness_lifts_midtones() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.quad("grey", ahead(100.0), Vec3::new(0.0, -50.0, 13.0), Vec3::new(0.0, 13.0, 50.0));
        studio.show(&map);
        let in_between = |[red, ..]: Color| (10..90).contains(&red);
        assert_eq!(studio.draw().count(in_between), 0);
        studio.settings(RenderSettings { samples: 4, ..RenderSettings::default() });
        assert!(studio.draw().count(in_between) > 40);
        studio.settings(RenderSettings { samples: 4, brightness: 2.0, ..RenderSettings::default() });
        studio.draw().expect(MIDDLE, [160; 3]).expect([1, 1], BLACK);
    });
}
