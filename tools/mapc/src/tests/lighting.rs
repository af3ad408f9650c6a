//! Baked light, against what the formulas give.

use super::*;

#[test]
fn a_point_light_falls_off_with_distance_and_angle_and_fills_the_grid() {
    let bsp = bare_floor("common/caulk", "", &light());
    assert_light(floor_light(&bsp, 0.0, 0.0), Vec3::splat(200.0 * 7500.0 / 200f32.powi(2)));
    assert_light(floor_light(&bsp, 200.0, 0.0), Vec3::splat(200.0 * 7500.0 / 80000.0 * 0.707));

    let layout = bsp.light_grid_layout().unwrap();
    let [x, y, z] =
        ((Vec3::new(0.0, 128.0, 128.0) - layout.origin) / layout.cell_size).to_array().map(|it| it as usize);
    let cell = bsp.light_grid[x + layout.counts[0] * (y + layout.counts[1] * z)];
    assert!(
        cell.direction().dot(Vec3::new(0.0, -128.0, 72.0).normalize()) > 0.999 && cell.directed == [70; 3],
        "{cell:?}"
    );
}

#[test]
fn a_spotlight_keeps_to_its_circle() {
    let keys = [("origin", "0 0 200"), ("light", "200"), ("_color", "0.5 0.25 0"), ("target", "a"), ("radius", "96")];
    let spot = entity("light", &keys, "") + &entity("info_null", &[("origin", "0 0 0"), ("targetname", "a")], "");
    let bsp = bare_floor("common/caulk", "", &spot);
    assert_light(floor_light(&bsp, 0.0, 0.0), Vec3::new(37.5, 18.75, 0.0));
    assert_light(floor_light(&bsp, 120.0, 0.0), Vec3::ZERO);
}

#[test]
fn the_sun_shines_only_through_the_sky() {
    let bsp = bare_floor("t/sky", "", "");
    assert_light(floor_light(&bsp, -64.0, 0.0), Vec3::splat(50.0 * 0.707));
    assert_light(floor_light(&bsp, 64.0, 0.0), Vec3::ZERO);
}

#[test]
fn a_glowing_ceiling_gives_its_share_of_the_view() {
    // A square as wide as twice its distance fills 0.554 of the view.
    assert_light(floor_light(&bare_floor("t/lamp", "", ""), 0.0, 0.0), Vec3::Y * 100.0 * 0.75 * 0.554);
}

#[test]
fn shadows_have_soft_edges() {
    let bsp =
        bare_floor("common/caulk", &Solid::cuboid([0, -256, 160], [256, 256, 161]).brush("common/caulk"), &light());
    let [lit, edge, dark] = [-64.0, 0.0, 64.0].map(|x| floor_light(&bsp, x, 0.0).x);
    assert!(lit > 30.0 && (8.0..30.0).contains(&edge) && dark == 0.0, "{lit} {edge} {dark}");
}

#[test]
fn light_bounces_in_the_colour_of_the_wall_and_never_passes_through_one() {
    let divider = Solid::cuboid([130, -256, 0], [146, 256, 256]).brush("t/red");
    let bsp = bare_floor("common/caulk", &divider, &(light() + &entity("start", &[("origin", "200 0 24")], "")));
    let beside = floor_light(&bsp, 120.0, 0.0);
    assert!(beside.x > beside.y + 4.0, "{beside}");
    assert_eq!([147.0, 152.0].map(|x| floor_light(&bsp, x, 0.0)), [Vec3::ZERO; 2]);
}

#[test]
fn quick_light_passes_through_a_doorway_and_nowhere_else() {
    let wall = [[-256, -32], [32, 256]].map(|[from, to]| Solid::cuboid([0, from, 0], [16, to, 256]));
    // The first lamp is in the plane of a portal.
    for (origin, lit, dark) in [("-128 32 128", [192.0, 0.0], 192.0), ("-64 -96 128", [64.0, 64.0], -128.0)] {
        let textures = ["t/wall"].into_iter().chain(std::iter::repeat("common/caulk"));
        let brushes: String =
            shell().iter().chain(&wall).zip(textures).map(|(it, texture)| it.brush(texture)).collect();
        let lamp = entity("light", &[("origin", origin)], "");
        let bsp = compile(entity("worldspawn", &[], &brushes) + &lamp, Quality::Quick);
        assert!(floor_light(&bsp, lit[0], lit[1]).x > 5.0, "{origin}");
        assert_eq!(floor_light(&bsp, lit[0], dark), Vec3::ZERO, "{origin}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_cores() {
    let text = room(&Solid::cuboid([0; 3], [64; 3]).brush("t/lamp")).replacen('\n', "\n\"_lightmapscale\" \"4\"\n", 1);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| outcome(&text, Quality::Full).bsp.unwrap())
    });
    assert!(one == three);
}

#[test]
fn a_brush_entity_casts_a_shadow_only_when_asked() {
    let slab = Solid::cuboid([-64, -64, 100], [64, 64, 108]).brush("t/wall");
    for (keys, is_shaded) in [(&[][..], false), (&[("_shadow", "1")], true), (&[("_castshadows", "1")], true)] {
        let bsp = bare_floor("common/caulk", "", &(light() + &entity("func_door", keys, &slab)));
        assert_eq!(floor_light(&bsp, 0.0, 0.0).x < 10.0, is_shaded, "{keys:?}");
    }
}

#[test]
fn light_passes_through_the_holes_of_a_cut_out() {
    let image = Image::from_fn(256, 256, |x, _| [99, 99, 99, if x < 128 { 255 } else { 0 }]).to_png();
    let script = b"textures/t/grate { surfaceparm trans \n { map textures/t/grate \n alphaFunc GE128 } }";
    let grate = Solid::cuboid([-128, -128, 40], [128, 128, 41]).detail("t/grate");
    let files = [("textures/t/grate.png", &image[..]), ("scripts/grate.shader", script)];
    let bsp = compile_with(&files, &(bare_room(&[], "common/caulk", &grate) + &light()));
    assert!(floor_light(&bsp, 64.0, 0.0).x < 5.0 && floor_light(&bsp, -64.0, 0.0).x > 30.0);
}

#[test]
fn a_named_light_is_kept_apart_so_that_it_can_be_switched() {
    for (flags, lit) in [("0", 37.5), ("16", 0.0)] {
        let keys = [("origin", "0 0 200"), ("light", "200"), ("targetname", "lamp"), ("spawnflags", flags)];
        let bsp = bare_floor("common/caulk", "", &entity("light", &keys, ""));
        assert_light(floor_light(&bsp, 0.0, 0.0), Vec3::splat(lit));
        let [group] = &bsp.extras.light_groups[..] else { panic!("{:?}", bsp.extras.light_groups.len()) };
        let brightest = group.patches.iter().flat_map(|it| &it.texels).map(|texel| texel[0]).max();
        assert!(matches!(brightest, Some(37 | 38)) && !group.cells.is_empty() && group.starts_on == (lit > 0.0));
        let control = bsp.entities.iter().find(|it| it.classname() == Some("light_group")).unwrap();
        assert_eq!([control.get("targetname"), control.get("group")], [Some("lamp"), Some(&*group.name)]);
    }
}

#[test]
fn smooth_shading_bends_the_normals_at_blunt_edges_only() {
    let around =
        (0..12).map(|side| (f64::from(side) * 30.0).to_radians().sin_cos()).map(|(y, x)| DVec3::new(x, y, 0.0));
    let caps = [(DVec3::Z * 100.0, DVec3::Z), (DVec3::ZERO, DVec3::NEG_Z)];
    let pillar = Solid(around.map(|normal| (normal * 64.0, normal)).chain(caps).collect()).brush("t/red");
    for (phong, bend) in [("0", 0.0), ("1", 15.0)] {
        let bsp = compile(room("") + &entity("func_detail", &[("_phong", phong)], &pillar) + &light(), Quality::Quick);
        let (_, corner) = drawn_at(&bsp, Vec3::new(64.0, 0.0, 50.0), Vec3::X)[0];
        assert!((corner.normal.angle_between(Vec3::X).to_degrees() - bend).abs() < 0.5, "{}", corner.normal);
        assert_eq!(drawn_at(&bsp, Vec3::Z * 100.0, Vec3::Z)[0].1.normal, Vec3::Z);
    }
}

#[test]
fn a_map_from_radiant_has_no_bounce_unless_it_asks() {
    for (header, key, bounces) in [("", "a", true), ("// entity 0\n", "a", false), ("// entity 0\n", "_bounce", true)] {
        let world = room("").replacen('\n', &format!("\n\"{key}\" \"1\"\n"), 1);
        let found = floor_light(&compile(header.to_owned() + &world + &light(), Quality::Quick), 0.0, 0.0).x;
        assert_eq!(found > 40.0, bounces, "{found}");
    }
}
