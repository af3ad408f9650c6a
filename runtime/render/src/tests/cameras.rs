//! Cameras that draw into textures, and the render scale.

use glam::Quat;

use super::map::Map;
use super::*;

#[test]
fn a_wall_shows_what_a_camera_sees_beyond_its_clip_plane() {
    on_each_backend(|studio| {
        let mut map = Map::with_backdrop();
        map.wall("monitor", 100.0, 30.0);
        map.wall("red", -100.0, 400.0);
        map.wall("green", -200.0, 400.0);
        studio.script("monitor { { map *camera/back } }");
        studio.show(&map);
        let camera = Camera { rotation: Quat::from_rotation_z(std::f32::consts::PI), ..Camera::default() };
        studio.scene.cameras.push(TextureCamera { name: "back".into(), camera, size: Some([16; 2]), clip: None });
        studio.draw().expect(MIDDLE, RED).expect([4, 4], GREY);
        studio.scene.cameras[0].clip = Some((ahead(-150.0), Vec3::NEG_X));
        studio.draw().expect(MIDDLE, GREEN);
    });
}

#[test]
fn a_scaled_picture_fills_the_target() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.wall("quarters", 100.0, 100.0);
        studio.show(&map);
        for scale in [0.5, 2.0] {
            studio.settings(RenderSettings { scale, ..RenderSettings::default() });
            studio.draw().expect([12, 12], RED).expect([52, 12], GREEN).expect([12, 52], BLUE);
        }
    });
}
