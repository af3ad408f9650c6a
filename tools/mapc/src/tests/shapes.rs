//! What brushes, patches and the special textures become.

use brushfire_physics::{Aabb, CollisionMap, Contents, Sweep};

use super::*;

/// A hump on the floor that faces up, 32 high at x = -128.
pub const ARCH: &str = "{\npatchDef2\n{\nt/wall\n( 3 3 0 0 0 )\n(
( ( -192 -64 0 0 0 ) ( -192 0 0 0 1 ) ( -192 64 0 0 2 ) )
( ( -128 -64 64 1 0 ) ( -128 0 64 1 1 ) ( -128 64 64 1 2 ) )
( ( -64 -64 0 2 0 ) ( -64 0 0 2 1 ) ( -64 64 0 2 2 ) )\n)\n}\n}\n";

fn quick(brushes: &str, entities: &str) -> Bsp {
    compile(room(brushes) + &light() + entities, Quality::Quick)
}

#[test]
fn only_what_can_be_seen_is_drawn() {
    let block = |mins, maxs, texture| Solid::cuboid(mins, maxs).detail(texture);
    for (brushes, faces) in [
        (String::new(), 6),
        (block([0; 3], [64; 3], "t/wall"), 11),
        (block([0; 3], [64; 3], "t/wall").repeat(2), 11),
        (block([0; 3], [64; 3], "t/wall") + &block([8; 3], [16; 3], "t/red"), 11),
        (block([400; 3], [464; 3], "t/wall"), 6),
        (
            ["caulk", "clip", "hint", "trigger"]
                .map(|it| Solid::cuboid([0; 3], [64; 3]).brush(&format!("common/{it}")))
                .concat(),
            6,
        ),
        (block([-256, -256, 0], [0, 256, 32], "t/water") + &block([0, -256, 0], [256, 256, 32], "t/water"), 8),
    ] {
        assert_eq!(quick(&brushes, "").surfaces.len(), faces, "{brushes}");
    }
}

#[test]
fn clip_and_liquids_have_their_contents() {
    let pool = Solid::cuboid([64, 0, 0], [128, 64, 64])
        .faces(|normal| format!("{} 0 0 0 1 1", if normal == DVec3::Z { "t/water" } else { "common/caulk" }));
    let clip = Solid::cuboid([0; 3], [64; 3]).brush("t/wall").replacen("t/wall", "common/clip", 1);
    let bsp = quick(&format!("{clip}{{\n{pool}}}\n"), "");
    let contents = |brush: usize| Contents::from_bits_truncate(bsp.shaders[bsp.brushes[brush].shader].contents);
    assert_eq!([0, 6, 7].map(contents), [Contents::SOLID, Contents::PLAYER_CLIP, Contents::WATER]);
}

#[test]
fn fog_takes_in_the_parts_of_faces_that_are_inside_it() {
    let bsp = quick(&Solid::cuboid([-256, -256, 0], [256, 256, 64]).brush("t/fog"), "");
    let fog_at = |z| bsp.surfaces[drawn_at(&bsp, Vec3::new(256.0, 0.0, z), -Vec3::X)[0].0].fog;
    assert_eq!((fog_at(60.0), fog_at(70.0)), (Some(0), None));
    assert_eq!(bsp.planes[bsp.brush_sides[bsp.fogs[0].visible_side.unwrap()].plane].normal, Vec3::Z);
}

#[test]
fn a_brush_entity_is_stored_around_its_origin_brush() {
    let brushes = Solid::cuboid([64, 0, 0], [128, 16, 96]).brush("t/wall")
        + &Solid::cuboid([56, 0, 0], [72, 16, 16]).brush("common/origin");
    let bsp = quick("", &entity("func_rotating", &[], &brushes));
    assert_eq!((bsp.entities[1].get("model"), bsp.entities[1].get("origin")), (Some("*1"), Some("64 8 8")));
    let model = &bsp.models[1];
    assert_eq!((model.mins, model.maxs), (Vec3::new(0.0, -8.0, -8.0), Vec3::new(64.0, 8.0, 88.0)));
    assert_eq!((model.brushes.len(), model.surfaces.len()), (1, 6));
}

#[test]
fn a_patch_is_solid_and_lit_on_its_front() {
    let bsp = quick(ARCH, "");
    let sweep = Sweep::ray(Vec3::new(-128.0, 0.0, 100.0), Vec3::new(-128.0, 0.0, -8.0), Contents::SOLID);
    assert!((CollisionMap::new(&bsp).trace(&sweep).position.z - 32.0).abs() < 0.5);
    let patch = bsp.surfaces.iter().find(|it| it.kind == SurfaceKind::Patch { width: 3, height: 3 }).unwrap();
    let top = bsp.vertices[patch.vertices.start + 4];
    assert!(top.normal.z > 0.99 && top.color[0] > 20 && patch.lightmap == 0, "{top:?}");
}

#[test]
fn a_box_passes_close_to_a_slanted_edge() {
    // The sharp edge runs along (1, 1, 0), so no face and no side of the bounds holds a box off it.
    let on = DVec3::new(0.0, 0.0, 128.0);
    let mut blade = Solid::cuboid([-64, -64, 64], [64, 64, 192]);
    blade.0.extend([1.0, -1.0].map(|up| (on, DVec3::new(0.2, -0.2, up).normalize())));
    let map = CollisionMap::new(&quick(&blade.detail("t/wall"), ""));
    let drop = |x: f32| {
        let ray = Sweep::ray(Vec3::new(x, -x, 220.0), Vec3::new(x, -x, 40.0), Contents::SOLID);
        map.trace(&Sweep { bounds: Aabb::around(Vec3::ZERO, Vec3::splat(16.0)), ..ray }).fraction
    };
    assert!(drop(15.0) < 1.0 && drop(17.0) == 1.0);
}

#[test]
fn walls_hide_what_is_behind_them() {
    let baffles =
        [([-128, -256, 0], [-112, 192, 256]), ([0, -192, 0], [16, 256, 256]), ([128, -256, 0], [144, 192, 256])];
    let text = room(&baffles.map(|(mins, maxs)| Solid::cuboid(mins, maxs).brush("t/wall")).concat());
    let bsp = compile(text + &entity("start", &[("origin", "-200 0 24")], ""), Quality::Full);
    let cluster = |x| bsp.leafs[bsp.leaf_at(Vec3::new(x, 0.0, 64.0))].cluster;
    assert!(bsp.cluster_sees(cluster(-200.0), cluster(-200.0)));
    assert!(cluster(200.0) >= 0 && !bsp.cluster_sees(cluster(-200.0), cluster(200.0)));
}

#[test]
fn a_lamp_is_not_weighed_behind_the_walls_that_loose_visibility_looks_round() {
    let wall = Solid::cuboid([0, -256, 0], [16, 192, 256]).brush("t/wall");
    let map = Compiler::default().prepare("a.map", room(&wall).as_bytes(), &FILES).unwrap();
    let tree = crate::interior::partition(&map.level).unwrap().0;
    let visibility = crate::visibility::solve(&tree, &Job::new(Quality::Quick)).unwrap();
    let [eye, behind] = [-8.0, 128.0].map(|x| DVec3::new(x, -200.0, 64.0));
    let [here, there] = [eye, behind].map(|point| tree.cluster_at(point).unwrap());
    assert!(visibility.sees[here][there] && !visibility.seen_from(eye, here)[there]);
}
