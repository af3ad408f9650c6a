//! The text of a map, and what is said about mistakes in it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn line_of(text: &str, part: &str) -> u32 {
    text[..text.find(part).unwrap()].matches('\n').count() as u32 + 1
}

#[test]
fn one_room_is_the_same_as_plain_faces_valve_220_and_brush_primitives() {
    // On this 32 by 16 texture, all three mean half scale, shifted by 8 and 4 pixels.
    let plain = |solid: &Solid| format!("{{\n{}}}\n", solid.faces(|_| "t/wall 8 4 0 0.5 0.5".into()));
    let valve = |solid: &Solid| {
        let axes = ["[ 0 1 0 8 ] [ 0 0 -1 4 ]", "[ 1 0 0 8 ] [ 0 0 -1 4 ]", "[1 0 0 8] [0 -1 0 4]"];
        format!("{{\n{}}}\n", solid.faces(|normal| format!("t/wall {} 0 0.5 0.5", axes[normal.abs().max_position()])))
    };
    let primitive = |solid: &Solid| {
        let matrix = |normal: DVec3| match normal.z {
            0.0 => format!("( {} 0 0.25 ) ( 0 0.125 0.25 )", (normal.x - normal.y) / 16.0),
            up => format!("( 0 {} 0.25 ) ( -0.125 0 0.25 )", up / 16.0),
        };
        format!("{{\nbrushDef\n{{\n{}}}\n}}\n", solid.faces(|normal| format!("( {} ) t/wall 0 0 0", matrix(normal))))
    };
    let [plain, valve, primitive] = [&plain as &dyn Fn(&Solid) -> String, &valve, &primitive].map(|write| {
        compile(entity("worldspawn", &[], &shell().iter().map(write).collect::<String>()) + &light(), Quality::Quick)
    });
    let uv = drawn_at(&plain, Vec3::new(2.0, 1.0, 0.0), Vec3::Z)[0].1.uv;
    assert!(uv.rem_euclid([1.0; 2].into()).abs_diff_eq([0.375, 0.125].into(), 1e-3), "{uv}");
    for other in [valve, primitive] {
        assert_eq!((&other.planes, other.brushes.len(), &other.vertices), (&plain.planes, 6, &plain.vertices));
    }
}

#[test]
fn a_file_compiles_alike_however_it_was_saved() {
    let text = room("") + &light();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = outcome(&text, Quality::Quick).bsp.unwrap();
    for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        assert!(outcome(saved, Quality::Quick).bsp.unwrap() == clean);
    }
    let odd = [b"// caf\xe9\n", text.replace("t/wall", r"T\Wall").as_bytes()].concat();
    assert_eq!(compile(odd, Quality::Quick).vertices, Bsp::parse(&clean).unwrap().vertices);
}

#[test]
fn the_default_layer_can_be_omitted_too() {
    let walls = shell().map(|solid| solid.brush("t/wall")).concat();
    let source = [
        entity("worldspawn", &[("_tb_layer_omit_from_export", "1")], &Solid::cuboid([0; 3], [8; 3]).brush("t/wall")),
        entity("func_group", &[("_tb_type", "_tb_layer"), ("_tb_id", "1")], &walls),
        entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_id", "2")], ""),
        entity("item_grouped", &[("origin", "0 0 64"), ("_tb_group", "2")], ""),
        entity("item_loose", &[("origin", "0 0 64")], ""),
        entity("item_kept", &[("origin", "0 0 64"), ("_tb_layer", "1")], ""),
    ];
    let bsp = compile(source.concat(), Quality::Quick);
    let classes: Vec<_> = bsp.entities.iter().filter_map(|it| it.classname()).collect();
    assert_eq!((bsp.brushes.len(), classes), (6, vec!["worldspawn", "item_kept"]));
}

#[test]
fn a_wall_seals_unless_its_first_face_is_detail() {
    let (plain, detail) = ("1 1 0 0 0\n", "1 1 134217728 0 0\n");
    let last_face = room("").replacen(&format!("{plain}}}"), &format!("{detail}}}"), 1);
    assert!(last_face.contains(detail) && outcome(last_face + &light(), Quality::Quick).bsp.is_ok());
    assert!(outcome(room("").replacen(plain, detail, 1) + &light(), Quality::Quick).point_file.is_some());
}

#[test]
fn groups_and_layers_join_the_level_unless_they_are_omitted() {
    let block = |x| Solid::cuboid([x, 0, 0], [x + 16, 16, 16]).brush("t/wall");
    let text = [
        entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_id", "1")], &block(0)),
        room(""),
        entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_id", "3"), ("_tb_layer", "2")], &block(32)),
        entity("func_group", &[("_tb_id", "2"), ("_tb_layer_omit_from_export", "1")], &block(64)),
        entity("item", &[("origin", "9000 0 0"), ("_tb_group", "3")], ""),
        entity("sign", &[("origin", "0 0 64"), ("_tb_group", "1"), ("message", r#"say \"hi\""#)], ""),
    ];
    let bsp = compile(text.concat(), Quality::Quick);
    assert_eq!((bsp.brushes.len(), bsp.models.len(), bsp.entities.len()), (7, 1, 2));
    assert_eq!((bsp.entities[1].get("message"), bsp.entities[1].get("_tb_group")), (Some("say 'hi'"), None));
}

#[test]
fn bad_brushes_and_missing_textures_are_warned_of_at_their_lines() {
    let flat = Solid::cuboid([1, 2, 3], [64, 64, 3]).brush("t/wall");
    let open = Solid(Solid::cuboid([5, 6, 7], [64, 64, 64]).0[..5].to_vec()).brush("t/wall");
    let lined = "{\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) t/wall 0 0 0 1 1\n}\n";
    let text = room(&[&flat, &open, lined, &Solid::cuboid([0; 3], [8; 3]).brush("t/wal")].concat()) + &light();
    let CompileResult { bsp, warnings, .. } = outcome(&text, Quality::Quick);
    let expected = [
        (line_of(&text, &flat), "enclose no volume"),
        (line_of(&text, &open), "do not close"),
        (line_of(&text, lined) + 1, "in a line"),
        (line_of(&text, "t/wal "), "`textures/t/wal`"),
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, (line, words)) in warnings.iter().zip(expected) {
        assert!(warning.line == line && warning.message.contains(words), "{warning}");
    }
    assert_eq!(Bsp::parse(&bsp.unwrap()).unwrap().brushes.len(), 7);
}

#[test]
fn only_the_first_hundred_missing_textures_are_warned_of() {
    let blocks: String = (0..101).map(|it| Solid::cuboid([0; 3], [8; 3]).detail(&format!("missing/{it}"))).collect();
    let map = Compiler::default().prepare("a.map", room(&blocks).as_bytes(), &FILES).unwrap();
    assert_eq!(map.warnings().iter().filter(|it| it.message.contains("missing/")).count(), 100);
}

#[test]
fn a_leak_names_the_entity_and_draws_a_line_through_the_hole() {
    let mut walls = shell();
    walls[3] = Solid::cuboid([256, -272, 0], [272, 272, 255]);
    let text = entity("worldspawn", &[], &walls.map(|wall| wall.brush("t/wall")).concat()) + &light();
    let CompileResult { bsp, point_file, .. } = outcome(&text, Quality::Quick);
    let error = bsp.unwrap_err();
    assert!(error.line == line_of(&text, &light()) && error.message.contains("leaks"), "{error}");
    let point = |line: &str| Vec3::from_slice(&Vec::from_iter(line.split(' ').map(|part| part.parse().unwrap())));
    let points: Vec<Vec3> = point_file.unwrap().lines().map(point).collect();
    assert_eq!(points[0], Vec3::new(0.0, 0.0, 201.0));
    assert!(points.iter().any(|point| point.x >= 256.0 && point.z == 255.5), "{points:?}");

    let unsealed = room("").replace("1 1 0 0 0", "1 1 134217728 0 0") + &light();
    assert!(outcome(unsealed, Quality::Quick).point_file.is_some());
}

#[test]
fn syntax_errors_name_the_line_and_the_cause() {
    for (text, line, words) in [
        ("", 0, "no `worldspawn`"),
        ("{\n\"classname\" \"worldspawn\"\n}", 1, "no brushes"),
        ("\n{\n\"a\" \"b\"\n", 2, "no closing `}`"),
        ("{\n\"a\" \"b\n}", 2, "no closing `\"`"),
        ("{\n{\n( 0 0 nan )", 3, "expected a number, but found `nan`"),
        ("{\n{\nbrushDef3\n{", 3, "found `3`"),
        ("{\n{\npatchDef2 { t\n( 99999 3 0 0 0 )", 4, "99999 by 3"),
    ] {
        let error = outcome(text, Quality::Quick).bsp.unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_map_is_refused_or_compiles_to_a_sound_file(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "-?[0-9]{1,3}|0|1e11|1e-30|[(){}\"é]|"), 1..4),
    ) {
        let text = room(&(Solid::cuboid([0; 3], [64; 3]).brush("t/lamp") + shapes::ARCH)) + &light();
        let mut words: Vec<&str> = text.split(' ').collect();
        for (place, word) in &edits {
            *place.get_mut(&mut words) = word;
        }
        if let Ok(bytes) = outcome(words.join(" "), Quality::Quick).bsp {
            prop_assert!(Bsp::parse(&bytes).is_ok());
        }
    }
}
