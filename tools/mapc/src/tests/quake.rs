//! Maps that were made for Quake or Half-Life.

use brushfire_formats::wad;

use super::*;

const KEYS: (&str, &str) = ("wad", r"C:\quake\wads\Castle.wad;..\gone.wad");

fn castle() -> Vec<u8> {
    let fence: Vec<u8> = (0..256).map(|at| if at % 2 == 0 { 255 } else { 7 }).collect();
    let plain = ["stone", "*water1", "*lava1", "*slime", "+0button", "+1button"].map(|name| (name, 16, &[7; 256][..]));
    wad::write(&[&plain[..], &[("{fence", 16, &fence), ("sky1", 32, &[7; 512])]].concat(), None)
}

fn quake(keys: &[(&str, &str)], ceiling: &str, brushes: &str, entities: &str) -> CompileResult {
    let source = bare_room(&[&[KEYS], keys].concat(), ceiling, brushes).replace("t/wall", "STONE") + entities;
    outcome_with(&[("wads/castle.wad", &castle())], &source.replace("common/caulk", "skip"), Quality::Full)
}

fn parsed(outcome: CompileResult) -> Bsp {
    Bsp::parse(&outcome.bsp.unwrap()).unwrap()
}

#[test]
fn a_wad_is_found_by_its_name_and_travels_in_the_map() {
    let outcome = quake(&[], "skip", "", &light());
    assert!(
        matches!(&outcome.warnings[..], [it] if it.message.contains("gone.wad") && it.line == 3),
        "{:?}",
        outcome.warnings
    );
    let extras = parsed(outcome).extras;
    let [(_, png)] = &extras.images[..] else { panic!("{} images", extras.images.len()) };
    let image = brushfire_formats::image::decode("stone.png", png).unwrap();
    assert_eq!((image.width, image.pixel(0, 0), extras.is_overbright), (16, [107, 107, 107, 255], true));
}

#[test]
fn a_damaged_wad_is_an_error_with_its_name() {
    let source = bare_room(&[KEYS], "stone", "");
    let error = outcome_with(&[("castle.wad", &castle()[..100])], &source, Quality::Quick).bsp.unwrap_err();
    assert!(error.to_string().to_lowercase().contains("castle.wad"), "{error}");
}

#[test]
fn a_textures_name_says_how_it_behaves() {
    for (name, contents, script) in [
        ("*water1", 0x20, "tcMod turb"),
        ("*lava1", 0x8, "tcMod turb"),
        ("*slime", 0x10, "tcMod turb"),
        ("{fence", 0x1, "alphaFunc"),
        ("+0button", 0x1, "animMap"),
        ("sky1", 0x1, "skyParms"),
        ("clip", 0x1_0000, ""),
    ] {
        let bsp = parsed(quake(&[], "skip", &Solid::cuboid([0, 0, 0], [64, 64, 64]).brush(name), &light()));
        let found = bsp.shaders[bsp.brushes[6].shader].contents & 0x1_0039;
        assert!(found == contents && bsp.extras.shaders.contains(script), "{name}: {found:x}\n{}", bsp.extras.shaders);
        assert_eq!(drawn_at(&bsp, Vec3::new(32.0, 32.0, 64.0), Vec3::Z).is_empty(), name == "clip", "{name}");
    }
}

#[test]
fn illusionary_detail_is_drawn_and_stops_nothing() {
    let block = Solid::cuboid([0, 0, 0], [64, 64, 64]).brush("stone");
    for (class, solids) in [("func_detail_wall", 7), ("func_detail_illusionary", 6)] {
        let bsp = parsed(quake(&[], "skip", "", &(light() + &entity(class, &[], &block))));
        assert_eq!(bsp.brushes.iter().filter(|it| bsp.shaders[it.shader].contents & 1 != 0).count(), solids);
        assert!(bsp.models.len() == 1 && !drawn_at(&bsp, Vec3::new(32.0, 32.0, 64.0), Vec3::Z).is_empty());
    }
}

/// Quake's 255 shows a texture as it was painted, which is 64 here.
#[test]
fn lights_fall_off_by_their_delay_and_wait() {
    for (keys, expected) in [
        (&[][..], 300.0 - 200.0),
        (&[("wait", "0.5")], 300.0 - 100.0),
        (&[("delay", "1")], 300.0 * 128.0 / 200.0),
        (&[("delay", "2")], 300.0 * (128.0f32 / 200.0).powi(2)),
        (&[("delay", "3")], 300.0),
        (&[("mangle", "0 90 0")], 0.0),
    ] {
        let lamp = entity("light", &[&[("origin", "0 0 200")], keys].concat(), "");
        assert_light(floor_light(&parsed(quake(&[], "skip", "", &lamp)), 0.0, 0.0), Vec3::splat(expected / 4.0));
    }
}

#[test]
fn the_sun_and_the_sky_dome_shine_through_sky_and_dirt_darkens_corners() {
    let start = entity("info_player_start", &[("origin", "0 0 32")], "");
    let lit = |keys: &[_], ceiling, x| floor_light(&parsed(quake(keys, ceiling, "", &start)), x, 0.0).x;
    assert_eq!([lit(&[("_sunlight", "200")], "sky1", 0.0), lit(&[("_sunlight", "200")], "stone", 0.0)], [50.0, 0.0]);
    assert!((20.0..60.0).contains(&lit(&[("_sunlight2", "200")], "sky1", 0.0)));
    let block = Solid::cuboid([128, -256, 0], [256, 256, 128]).brush("stone");
    let dirty = parsed(quake(&[("_sunlight", "200"), ("_dirt", "1")], "sky1", &block, &start));
    assert!(floor_light(&dirty, -64.0, 0.0).x > 48.0 && floor_light(&dirty, 116.0, 0.0).x < 40.0);
}

#[test]
fn only_quake_3_is_held_to_255_brush_entities() {
    let wall = entity("func_wall", &[], &Solid::cuboid([0, 0, 0], [8, 8, 8]).brush("t/red"));
    for (count, refusals) in [(255, 0), (256, 1)] {
        let map = Compiler::default().prepare("a.map", (room("") + &wall.repeat(count)).as_bytes(), &FILES).unwrap();
        assert_eq!(map.check_for_quake_3().len(), refusals);
        assert_eq!(parsed(map.compile(&Job::new(Quality::Quick))).models.len(), 1 + count);
    }
}
