//! `misc_model` and `_skybox`.

use super::*;

/// A level square, 128 units across, that faces up. An OBJ's y is up.
const SQUARE: &[u8] = b"usemtl textures/t/red\nv -64 0 -64\nv -64 0 64\nv 64 0 64\nv 64 0 -64\nf 1 2 3 4\n";

fn with_square(keys: &[(&str, &str)]) -> Bsp {
    let model = entity("misc_model", &[&[("model", "models/square.obj"), ("origin", "0 0 100")], keys].concat(), "");
    compile_with(&[("models/square.obj", SQUARE)], &(bare_room(&[], "common/caulk", "") + &light() + &model))
}

fn red_vertices(bsp: &Bsp) -> Vec<Vertex> {
    let red = bsp.surfaces.iter().filter(|it| bsp.shaders[it.shader].name == "textures/t/red");
    red.flat_map(|it| bsp.vertices[it.vertices.clone()].to_vec()).collect()
}

#[test]
fn a_model_is_placed_lit_and_casts_a_shadow() {
    let bsp = with_square(&[("modelscale_vec", "1 0.5 1"), ("angle", "90")]);
    let vertices = red_vertices(&bsp);
    assert!(vertices.len() >= 4 && bsp.entities.iter().all(|it| it.classname() != Some("misc_model")));
    for Vertex { position, color, .. } in vertices {
        assert!(position.abs().abs_diff_eq(Vec3::new(32.0, 64.0, 100.0), 0.01), "{position}");
        assert!((70..100).contains(&color[0]), "{color:?}");
    }
    assert!(floor_light(&bsp, 0.0, 0.0).x < 1.0 && floor_light(&bsp, 120.0, 0.0).x > 20.0);
}

#[test]
fn a_model_is_solid_only_when_asked() {
    assert_eq!([&[][..], &[("spawnflags", "2")]].map(|keys| with_square(keys).brushes.len()), [6, 8]);
}

#[test]
fn a_missing_model_is_said_once_and_a_damaged_one_is_an_error() {
    let source = room("") + &light() + &entity("misc_model", &[("model", "models/a.md3")], "").repeat(3);
    let warnings = outcome_with(&[], &source, Quality::Quick).warnings;
    assert!(matches!(&warnings[..], [it] if it.message.contains("models/a.md3") && it.line > 50), "{warnings:?}");
    let error = outcome_with(&[("models/a.md3", b"IDP3 and no more")], &source, Quality::Quick).bsp.unwrap_err();
    assert!(error.to_string().contains("a.md3"), "{error}");
}

#[test]
fn a_sky_room_is_drawn_large_around_the_level() {
    let shifted =
        |solid: Solid| Solid(solid.0.into_iter().map(|(on, normal)| (on + DVec3::X * 1000.0, normal)).collect());
    let sky_room = shell().map(|solid| shifted(solid).brush("t/red")).concat();
    let eye = entity("_skybox", &[("origin", "1000 0 128"), ("_scale", "16")], "");
    let bsp = compile(bare_room(&[], "t/sky", &sky_room) + &light() + &eye, Quality::Quick);
    let reach = red_vertices(&bsp).iter().fold(Vec3::ZERO, |reach, it| reach.max(it.position.abs()));
    assert!(reach.x >= 16.0 * 256.0 && reach.z >= 16.0 * 128.0, "{reach}");
}
