//! Sprites, ribbons, decals, lights, shadows, terrain and water.

use glam::{Vec2, Vec4};

use super::map::Map;
use super::*;

#[test]
fn sprites_face_the_viewer_roll_and_blend_far_to_near() {
    on_each_backend(|studio| {
        let quarters = Sprite::new(
            studio.renderer.catalog().material("quarters", Blend::Transparent),
            ahead(100.0),
            Vec2::splat(100.0),
        );
        studio.scene.sprites = vec![quarters];
        studio.draw().expect([24, 24], RED).expect([40, 24], GREEN).expect([40, 40], BLACK);
        studio.scene.sprites[0].roll = 90.0;
        studio.draw().expect([40, 24], RED);

        let white = studio.renderer.catalog().material("*white", Blend::Alpha);
        let particle = |distance, color| Sprite { color, ..Sprite::new(white, ahead(distance), Vec2::splat(20.0)) };
        studio.scene.sprites =
            vec![particle(50.0, Vec4::new(1.0, 0.0, 0.0, 0.5)), particle(100.0, Vec4::new(0.0, 0.0, 1.0, 1.0))];
        studio.draw().expect(MIDDLE, [128, 0, 127]);
        assert_eq!(studio.stats.draw_calls, 1);
    });
}

#[test]
fn beams_tile_trails_bend_and_lines_show_through_walls() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        let (material, color) = (studio.material("quarters"), Vec4::ONE);
        let (from, to) = (Vec3::new(100.0, 100.0, 0.0), Vec3::new(100.0, -100.0, 0.0));
        studio.scene.beams.push(Beam {
            material,
            from,
            to,
            width: 40.0,
            color,
            tile_length: Some(100.0),
            time_origin: 0.0,
        });
        studio.draw().expect([8, 29], RED).expect([24, 29], GREEN).expect([40, 35], BLUE).expect([32, 20], GREY);

        studio.scene.beams.clear();
        let points =
            [from, Vec3::new(100.0, 0.0, 70.0), to].map(|position| TrailPoint { position, width: 20.0, color });
        let material = studio.material("green");
        studio.scene.trails.push(Trail { material, points: points.to_vec() });
        studio.draw().expect([32, 10], GREEN).expect([16, 21], GREEN).expect(MIDDLE, GREY);

        studio.scene.trails[0].material = studio.renderer.catalog().material("*dot", Blend::Add);
        assert!(studio.draw().at([2, 29])[0] > 200, "a dot's ribbon is bright to its end");

        studio.scene.lines.push(Line {
            from: from.with_x(300.0).with_z(-52.0),
            to: to.with_x(300.0).with_z(-52.0),
            color,
        });
        studio.draw().expect([32, 37], WHITE);
    });
}

pub fn red_decal(studio: &mut Studio, position: Vec3, radius: f32) -> Decal {
    let material = studio.renderer.catalog().material("red", Blend::Alpha);
    Decal { material, position, normal: Vec3::NEG_X, radius, roll: 0.0, color: Vec4::ONE, lifetime: 10.0, fade: 2.0 }
}

#[test]
fn a_decal_is_clipped_to_its_wall_and_fades() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        map.wall("blue", 100.0, 50.0);
        studio.show(&map);
        let decal = red_decal(studio, Vec3::new(100.0, 50.0, 0.0), 30.0);
        studio.renderer.add_decal(decal);
        studio.draw().expect([20, 32], RED).expect([12, 32], GREY).expect([28, 32], BLUE).expect([20, 20], BLUE);
        studio.scene.time = 9.0;
        studio.draw().expect([20, 32], [128, 0, 127]);
        studio.scene.time = 10.0;
        studio.draw().expect([20, 32], BLUE);
        assert_eq!(studio.stats.decals, 0);
    });
}

#[test]
fn a_decal_follows_a_curve() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        map.curve("blue");
        studio.show(&map);
        let decal = red_decal(studio, ahead(100.0), 25.0);
        studio.renderer.add_decal(decal);
        studio.draw().expect(MIDDLE, RED).expect([26, 32], RED).expect([32, 20], BLUE);
    });
}

#[test]
fn the_oldest_decals_fade_as_the_cap_nears() {
    on_each_backend(|studio| {
        studio.settings(RenderSettings { max_decals: 8, ..RenderSettings::default() });
        studio.show(&Map::with_backdrop());
        let (old, new) = (red_decal(studio, ahead(200.0), 20.0), red_decal(studio, ahead(200.0).with_y(100.0), 20.0));
        [old].into_iter().chain([new; 7]).for_each(|decal| studio.renderer.add_decal(decal));
        studio.draw().expect(MIDDLE, RED);
        studio.scene.time = 0.25;
        studio.draw().expect(MIDDLE, [178, 50, 50]).expect([16, 32], RED);
        (0..100).for_each(|_| studio.renderer.add_decal(new));
        studio.draw().expect(MIDDLE, GREY);
        assert_eq!(studio.stats.decals, 8);
    });
}

#[test]
fn a_light_brightens_the_wall_within_its_radius() {
    on_each_backend(|studio| {
        studio.show(&Map { lightmap: [16; 3], ..Map::with_backdrop() });
        studio.draw().expect(MIDDLE, [25; 3]);
        let light = Light { position: ahead(190.0), radius: 100.0, color: Vec3::X, cone: None, casts_shadows: false };
        studio.scene.lights = vec![Light { position: ahead(-500.0), ..light }; 40];
        studio.scene.lights.push(light);
        studio.draw().expect(MIDDLE, [84, 25, 25]).expect([8, 32], [25; 3]);
        for (direction, color) in [(Vec3::X, [84, 25, 25]), (Vec3::Y, [25; 3])] {
            studio.scene.lights = vec![Light { cone: Some(crate::Cone { direction, width: 90.0 }), ..light }];
            studio.draw().expect(MIDDLE, color);
        }
    });
}

#[test]
fn a_shadow_falls_on_the_first_floor_and_weakens_with_height() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.floor("grey", -100.0);
        map.floor("blue", -150.0);
        studio.show(&map);
        studio.scene.camera = Camera::from_angles(Vec3::ZERO, 90.0, 0.0, 90.0);
        for (height, shade) in [(0.0, 0), (50.0, 50), (120.0, 100)] {
            studio.scene.shadows = vec![BlobShadow {
                position: Vec3::Z * (height - 100.0),
                radius: 40.0,
                reach: 100.0,
                opacity: 1.0,
                models: [0; 2],
            }];
            studio.draw().expect(MIDDLE, [shade; 3]).expect([16, 32], GREY);
        }
    });
}

#[test]
fn terrain_has_hills_is_culled_in_blocks_and_takes_decals() {
    on_each_backend(|studio| {
        let ridge = (0..65 * 65).map(|at| if at % 65 == 48 { 150.0 } else { 0.0 });
        let heights = Arc::new(Heights { columns: 65, rows: 65, cell_size: 20.0, heights: ridge.collect() });
        let material = Some(studio.material("green"));
        studio.scene.terrains.push(Terrain {
            heights,
            position: Vec3::Z * -50.0,
            material,
            tile_length: 64.0,
            tint: Vec4::ONE,
        });
        studio.scene.sun = Sun { direction: Vec3::Z, color: Vec3::splat(0.5), ambient: Vec3::splat(0.5) };
        let picture = studio.draw();
        picture.expect([32, 56], GREEN).expect([32, 16], BLACK);
        assert!(
            (128..230).contains(&picture.at([32, 29])[1]),
            "the ridge stands above the horizon, turned from the sun"
        );
        assert!((4..=12).contains(&studio.stats.surfaces), "{} of 16 blocks", studio.stats.surfaces);

        let decal = Decal { normal: Vec3::Z, ..red_decal(studio, Vec3::new(66.0, 0.0, -50.0), 15.0) };
        studio.renderer.add_decal(decal);
        studio.draw().expect([32, 56], RED);
    });
}

#[test]
fn water_tints_what_is_under_it_and_ripples() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.floor("red", -200.0);
        studio.show(&map);
        studio.scene.sun = Sun { direction: Vec3::X, color: Vec3::ZERO, ambient: Vec3::ONE };
        let (center, size, color) = (Vec3::Z * -50.0, Vec2::splat(1000.0), Vec4::new(0.0, 0.0, 1.0, 0.5));
        studio.scene.waters.push(Water {
            center,
            size,
            color,
            material: None,
            wave_height: 4.0,
            wave_length: 100.0,
            wave_speed: 30.0,
        });
        studio.scene.camera = Camera::from_angles(Vec3::ZERO, 90.0, 0.0, 90.0);
        studio.draw().expect(MIDDLE, [128, 0, 128]);
        studio.scene.camera = Camera::default();
        let still = studio.draw();
        studio.scene.time = 1.0;
        assert!(studio.draw() != still);
    });
}
