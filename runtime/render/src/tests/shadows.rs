//! Shadows, walls with normal maps, and soft particles.

use glam::Vec2;

use super::map::Map;
use super::models::place_square;
use super::*;

fn lamp(position: Vec3) -> Light {
    Light { position, radius: 900.0, color: Vec3::X, cone: None, casts_shadows: true }
}

fn is_lit(picture: &Picture, place: [u32; 2]) -> bool {
    picture.at(place)[0] > picture.at(place)[1] + 20
}

#[test]
fn walls_and_models_block_point_and_spot_lights() {
    on_each_backend(|studio| {
        studio.quality(Quality::Medium);
        for is_wall in [true, false] {
            let mut map = Map::with_backdrop();
            if is_wall {
                map.wall("red", 100.0, 20.0);
            } else {
                place_square(studio);
            }
            studio.show(&map);
            // The shadow is 80 units across, and its middle is 80 to the right and 80 down.
            for cone in [None, Some(Cone { direction: Vec3::new(1.0, -0.4, -0.4).normalize(), width: 110.0 })] {
                studio.scene.lights = vec![Light { cone, ..lamp(Vec3::new(0.0, 80.0, 80.0)) }];
                let picture = studio.draw();
                assert_eq!([[45, 45], [45, 24], [24, 45]].map(|it| is_lit(&picture, it)), [false, true, true]);
                // A second light takes another shader.
                studio.scene.lights.push(Light { color: Vec3::Z, casts_shadows: false, ..lamp(Vec3::ZERO) });
                let picture = studio.draw();
                assert_eq!([[45, 45], [45, 24]].map(|it| is_lit(&picture, it)), [false, true]);
                studio.scene.lights[0].casts_shadows = false;
                assert!(is_lit(&studio.draw(), [45, 45]));
            }
        }
    });
}

#[test]
fn an_actors_shadow_has_its_shape_above_low_quality() {
    on_each_backend(|studio| {
        let mut map = Map { grid: Some([[20; 3]; 2]), ..Map::new() };
        map.floor("grey", -40.0);
        studio.show(&map);
        place_square(studio);
        let position = Vec3::Y * 50.0 + ahead(100.0);
        studio.scene.models[0].transform = Transform::new(ahead(100.0), glam::Quat::from_rotation_y(1.5));
        studio.scene.shadows.push(BlobShadow { position, radius: 20.0, reach: 400.0, opacity: 1.0, models: [0, 1] });
        let dark = |picture: Picture| [[16, 45], [32, 45]].map(|it| picture.at(it)[1] < 70);
        assert_eq!(dark(studio.draw()), [true, false]);
        studio.quality(Quality::High);
        assert_eq!(dark(studio.draw()), [false, true]);
    });
}

#[test]
fn a_walls_normal_map_turns_it_toward_a_light() {
    on_each_backend(|studio| {
        studio.image("grey_n", &Image::from_fn(16, 16, |x, _| [if x < 8 { 218 } else { 37 }, 128, 218, 255]));
        studio.show(&Map::with_backdrop());
        studio.scene.lights.push(Light { casts_shadows: false, ..lamp(Vec3::new(0.0, -250.0, 0.0)) });
        let red = |picture: Picture| [[24, 32], [40, 32]].map(|it| picture.at(it)[0]);
        let [left, right] = red(studio.draw());
        assert!(left <= right, "{left} {right}");
        studio.quality(Quality::Medium);
        let [left, right] = red(studio.draw());
        assert!(left > right + 20, "{left} {right}");
    });
}

#[test]
fn a_particle_fades_where_it_meets_a_wall() {
    on_each_backend(|studio| {
        studio.show(&Map::with_backdrop());
        let material = studio.renderer.catalog().material("red", Blend::Alpha);
        studio.scene.sprites.push(Sprite::new(material, ahead(199.5), Vec2::splat(120.0)));
        studio.draw().expect(MIDDLE, RED);
        studio.quality(Quality::Medium);
        assert!(studio.draw().at(MIDDLE)[1] > 85);
        studio.scene.sprites[0].position.x = 150.0;
        studio.draw().expect(MIDDLE, RED);
    });
}
