//! Models, boxes and spheres.

use bytemuck::cast_slice;
use glam::{Mat3, Quat, Vec4};

use super::map::{Map, padded};
use super::*;
use crate::shapes::CORNERS;

/// A red square 40 across that faces -x, with its normals up. In the second frame it and its tag are 50 higher, and
/// the tag has turned left.
fn md3() -> Vec<u8> {
    let ints = |values: &[i32]| cast_slice::<_, u8>(values).to_vec();
    let tag = |height: f32, turn: f32| {
        let axes = Mat3::from_rotation_z(turn.to_radians());
        [&padded("tag_top", 64), cast_slice(&[Vec3::Z * height]), cast_slice(&[axes])].concat()
    };
    let corner = |uv: glam::Vec2, height: f32| {
        [0.0, 20.0 - uv.x * 40.0, 20.0 - uv.y * 40.0 + height, 0.0].map(|it| (it * 64.0) as i16)
    };
    let vertices = [0.0, 50.0].map(|height| CORNERS.map(|uv| corner(uv, height)));
    [
        &b"IDP3"[..],
        &ints(&[15]),
        &padded("square", 68),
        &ints(&[2, 1, 1, 0, 108, 220, 444, 740]),
        &[0; 112],
        &tag(0.0, 0.0),
        &tag(50.0, 90.0),
        b"IDP3",
        &padded("face", 68),
        &ints(&[2, 1, 4, 2, 176, 108, 200, 232, 296]),
        &padded("red", 68),
        &ints(&[0, 1, 2, 0, 2, 3]),
        cast_slice(&CORNERS),
        cast_slice(&vertices),
    ]
    .concat()
}

pub fn place_square(studio: &mut Studio) -> ModelId {
    studio.write("square.md3", md3());
    let model = studio.renderer.catalog().model("square.md3");
    studio.scene.models =
        vec![ModelInstance { lighting: Lighting::Unlit, ..ModelInstance::new(model, Transform::at(ahead(100.0))) }];
    model
}

#[test]
fn frames_and_tags_blend() {
    on_each_backend(|studio| {
        let model = place_square(studio);
        studio.draw().expect(MIDDLE, RED).expect([32, 22], BLACK);
        let frames = Frames { from: 0, to: 99, blend: 0.5 };
        studio.scene.models[0].pose = frames.into();
        studio.draw().expect([32, 33], BLACK).expect([32, 22], RED).expect([32, 15], BLACK);
        let tag = studio.renderer.catalog().tag(model, "TAG_TOP", &frames.into()).unwrap();
        assert!(tag.position.abs_diff_eq(Vec3::Z * 25.0, 1e-3));
        assert!(tag.rotation.abs_diff_eq(Quat::from_rotation_z(45_f32.to_radians()), 1e-3));
        assert_eq!(studio.renderer.catalog().model_info(model).map(|info| (info.frames, info.maxs.z)), Some((2, 20.0)));
    });
}

#[test]
fn skins_overrides_shells_and_tints_change_the_material() {
    on_each_backend(|studio| {
        studio.write("square.skin", "face,green");
        studio.script("shell { { map red; blendFunc add; rgbGen wave sawtooth 0 1 0 1 } } team { { map $whiteimage; rgbGen entity } } flare { deformVertexes autosprite; { map red } }");
        place_square(studio);
        let (plain, skin) = (studio.scene.models[0].clone(), Some(studio.renderer.catalog().skin("square.skin")));
        let [blue, shell, team, flare] = ["blue", "shell", "team", "flare"].map(|name| Some(studio.material(name)));
        let turned_away = Transform::new(ahead(100.0), Quat::from_rotation_z(2.0));
        studio.scene.time = 10.0;
        let cases = [
            (ModelInstance { skin, ..plain.clone() }, GREEN),
            (ModelInstance { skin, material: blue, ..plain.clone() }, BLUE),
            (ModelInstance { skin, shell, time_origin: 9.5, ..plain.clone() }, [128, 255, 0]),
            (ModelInstance { material: team, tint: Vec4::new(0.0, 0.5, 1.0, 1.0), ..plain.clone() }, [0, 128, 255]),
            (ModelInstance { tint: Vec4::new(0.5, 1.0, 1.0, 0.5), ..plain.clone() }, [64, 0, 0]),
            (ModelInstance { transform: turned_away, ..plain.clone() }, BLACK),
            (ModelInstance { transform: turned_away, material: flare, ..plain.clone() }, RED),
        ];
        for (instance, color) in cases {
            studio.scene.models[0] = instance;
            studio.draw().expect(MIDDLE, color);
        }
    });
}

#[test]
fn models_are_lit_by_the_grid_and_by_dynamic_lights() {
    on_each_backend(|studio| {
        studio.show(&Map { grid: Some([[20, 0, 0], [0, 25, 0]]), ..Map::with_backdrop() });
        place_square(studio);
        (studio.scene.models[0].lighting, studio.scene.models[0].material) =
            (Lighting::Here, Some(studio.material("*white")));
        studio.draw().expect(MIDDLE, [80, 132, 32]);
        studio.scene.lights.push(Light {
            position: Vec3::new(100.0, 0.0, 10.0),
            radius: 90.0,
            color: Vec3::Z,
            cone: None,
            casts_shadows: false,
        });
        studio.draw().expect(MIDDLE, [80, 132, 255]);
        studio.scene.models[0].lighting = Lighting::At(ahead(-100.0));
        studio.draw().expect(MIDDLE, [80, 132, 32]);
    });
}

#[test]
fn what_the_viewer_holds_is_never_inside_a_wall() {
    on_each_backend(|studio| {
        let mut map = Map::new();
        map.wall("grey", 15.0, 50.0);
        studio.show(&map);
        place_square(studio);
        studio.draw().expect(MIDDLE, GREY);
        studio.scene.models[0].visibility = Visibility::FirstPerson;
        studio.draw().expect(MIDDLE, RED);
    });
}

#[test]
fn boxes_have_corners_and_spheres_are_shaded() {
    on_each_backend(|studio| {
        let transform = Transform { scale: Vec3::splat(100.0), ..Transform::at(ahead(150.0)) };
        let material = Some(studio.material("quarters"));
        studio.scene.shapes.push(ShapeInstance {
            shape: PrimitiveShape::Box,
            transform,
            material,
            tint: Vec4::ONE,
            lighting: Lighting::Unlit,
        });
        studio.draw().expect([19, 19], RED).expect([44, 19], GREEN);
        studio.scene.shapes[0] = ShapeInstance {
            shape: PrimitiveShape::Sphere,
            material: None,
            lighting: Lighting::Here,
            ..studio.scene.shapes[0]
        };
        let picture = studio.draw();
        picture.expect([22, 22], BLACK).expect([38, 38], [97; 3]);
        assert!(picture.at([27, 26])[0] > 240);
    });
}
