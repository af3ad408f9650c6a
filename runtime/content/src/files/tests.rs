use std::sync::Arc;

use crate::testing::{Disk, zipped};
use crate::*;

fn text(files: &Files, path: &str) -> String {
    String::from_utf8(files.read(path).unwrap()).unwrap()
}

fn openarena() -> Arc<Library> {
    let content = vec![find_openarena().expect("OpenArena is installed")];
    Scanner::new(Setup { content, ..Disk::new().setup(&[]) }).scan()
}

#[test]
fn layers_go_base_then_content_then_mods() {
    let disk = Disk::new();
    for name in ["a", "b", "c", "d", "e"] {
        disk.write(&format!("base/art/{name}"), "base");
    }
    disk.write("content/Pak0.pk3", zipped(&[("b", "pak0"), ("c", "pak0"), ("d", "pak0"), ("e", "pak0")]));
    disk.write("content/pak1.PK3", zipped(&[("C", "pak1"), ("d", "pak1"), ("e", "pak1")]));
    disk.write("content/d", "loose").add_mod("m", "").write("m/art/e", "mod").write("m/Sub/F.txt", "root");
    let files = &disk.scan(&["m"]).files;
    assert_eq!(
        ["a", "b", "c", "d", "e", r"ART\e", r"sub\f.TXT"].map(|path| text(files, path)),
        ["base", "pak0", "pak1", "loose", "mod", "mod", "root"]
    );
    assert_eq!(files.list("Sub/", ".txt"), ["sub/f.txt"]);
    assert!(files.origin("c").unwrap().contains("pak1.PK3"));
    assert_eq!(files.read("../base/mod.xml"), Err(FileError::NotFound("../base/mod.xml".into())));
}

#[test]
fn a_higher_layer_wins_whatever_the_extension() {
    let disk = Disk::new();
    disk.write("base/art/t/wall.tga", "")
        .write("content/t/wall.jpg", "")
        .write("content/t/wall.png", "")
        .write("content/t/v1.2.tga", "");
    let files = &disk.scan(&[]).files;
    for (name, found) in
        [("t/wall.tga", "t/wall.jpg"), ("T/Wall", "t/wall.jpg"), ("t/wall.png", "t/wall.png"), ("t/v1.2", "t/v1.2.tga")]
    {
        assert_eq!(files.find_image(name).as_deref(), Some(found));
    }
}

#[test]
fn the_parts_of_a_base_model_are_hidden_with_it() {
    let disk = Disk::new();
    for path in ["base/art/own", "base/art/own_hand", "base/art/hidden", "base/art/hidden_hand"] {
        disk.write(path, "");
    }
    disk.write("content/hidden", "").write("content/hidden_barrel", "").write("content/own_barrel", "");
    let files = &disk.scan(&[]).files;
    let parts = |model| ["hand", "barrel", "flash"].map(|part| files.accompanies(&format!("{model}_{part}"), model));
    assert_eq!([parts("own"), parts("hidden")], [[true, true, false], [false, true, false]]);
}

#[test]
fn base_is_only_its_own_folders() {
    let disk = Disk::new();
    let paths = ["art/a.png", "tests/a.lua", "tests/e2e/main.rs", "target/big", "runtime/x.lua", "Cargo.toml"];
    paths.iter().for_each(|path| _ = disk.write(&format!("base/{path}"), ""));
    let mut embedded: Vec<_> = paths.iter().map(|path| (path.to_string(), &b""[..])).collect();
    embedded.push(("mod.xml".into(), b"<Mod id='base'/>"));
    let embedded =
        |mods| Scanner::new(Setup { base: BaseLocation::Embedded(embedded.clone()), ..disk.setup(mods) }).scan();
    for library in [disk.scan(&[]), disk.scan(&["base"]), embedded(&[]), embedded(&["base"])] {
        assert_eq!(library.files.list("", ""), ["a.png", "art/a.png", "mod.xml", "tests/a.lua"]);
        assert_eq!((library.mods.len(), &library.diagnostics[..]), (1, &[][..]));
    }
}

#[test]
fn shader_scripts_of_mods_beat_the_contents_whose_oldest_wins() {
    let disk = Disk::new();
    let script = "textures/x\n{\n}\n";
    disk.write(
        "content/pak0.pk3",
        zipped(&[("scripts/a.shader", script), ("scripts/b.shader", script), ("scripts/c.shader", script)]),
    );
    disk.write("content/pak1.pk3", zipped(&[("scripts/c.shader", script)])).write("base/art/scripts/a.shader", script);
    disk.add_mod("m", "").write("m/scripts/a.shader", script).add_mod("n", "").write("n/art/scripts/a.shader", script);
    let files = &disk.scan(&["m", "n"]).files;
    let origins: Vec<_> = files.shader_scripts().iter().map(|script| Diagnostic::error(script.origin(), "")).collect();
    let expected = [
        "n/art/scripts/a.shader",
        "m/scripts/a.shader",
        "content/pak0.pk3/scripts/b.shader",
        "content/pak0.pk3/scripts/a.shader",
        "content/pak1.pk3/scripts/c.shader",
        "base/art/scripts/a.shader",
    ];
    assert_eq!(disk.lines(&origins), expected.map(|origin| format!("{origin}: error: ")));
    assert_eq!(files.shader_names()["textures/x"].provider, Provider::Mod("n".into()));
}

#[test]
fn a_map_in_an_archive_brings_its_textures() {
    let disk = Disk::new();
    let level = zipped(&[
        ("maps/level.bsp", &openarena().files.read("maps/oa_dm1.bsp").unwrap()[..]),
        ("textures/own.tga", b""),
    ]);
    disk.write("loose/level.pk3", &level);
    disk.write("m.pk3", zipped(&[("mod.xml", &b"<Mod id='m'/>"[..]), ("art/maps/level.pk3", &level)]));
    for (mods, mesh) in [(&["m.pk3"][..], r"art\maps\level.pk3"), (&[], disk.path("loose/level.pk3").to_str().unwrap())]
    {
        let mut scanner = Scanner::new(disk.setup(mods));
        let files = scanner.scan().files.clone();
        let bsp = files.map(mesh).unwrap();
        assert!(!bsp.surfaces.is_empty() && files.exists("textures/own.tga"));
        disk.write("base/art/new.png", mesh);
        let files = scanner.scan().files.clone();
        assert!(files.exists("textures/own.tga") && Arc::ptr_eq(&bsp, &files.map(mesh).unwrap()));
    }
}

#[test]
fn every_prefix_of_an_archive_is_an_error_that_names_it() {
    let (disk, whole) = (Disk::new(), zipped(&[("a.txt", "text")]));
    for length in 0..whole.len() {
        let library = disk.write("content/cut.pk3", &whole[..length]).scan(&[]);
        assert!(library.files.exists("a.txt") || library.diagnostics[0].file.ends_with("cut.pk3"), "{length}");
    }
}

#[test]
fn an_entry_cannot_unpack_to_more_than_it_declares() {
    let mut archive = zipped(&[("a", vec![0; 1 << 20])]);
    let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (declared, cause) in [(10u32, "cannot read"), (1 << 30, "the limit is 256 MiB")] {
        archive[directory + 24..directory + 28].copy_from_slice(&declared.to_le_bytes());
        let error = Disk::new().write("content/a.pk3", &archive).scan(&[]).files.read("a").unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn openarena_mounts() {
    let library = openarena();
    assert!(library.diagnostics.is_empty() && library.files.list("maps/", "bsp").len() > 40);
    let error = library.files.map("maps/oa_dm1.bps").unwrap_err();
    assert!(error.message.ends_with("did you mean `maps/oa_dm1.bsp`?"), "{error}");
}

#[test]
fn a_shader_script_in_utf_16_names_its_shaders() {
    let disk = Disk::new();
    let script = "\u{feff}textures/a/glow\r\n{\r\n}\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    disk.write("base/art/scripts/a.shader", script.collect::<Vec<_>>());
    assert!(disk.scan(&[]).files.shader_names().contains_key("textures/a/glow"));
}

#[test]
fn names_match_whatever_their_unicode_form() {
    for (stored, typed) in [("Tu\u{308}r", "tür"), ("Tür", "tu\u{308}r")] {
        let disk = Disk::new();
        let (actor, user) = (format!("actors/{stored}.xml"), format!("<Actor extends='{typed}'/>"));
        let (image, map, world) =
            (format!("{stored}/a.png"), format!("maps/{stored}.bsp"), format!("maps/{stored}.xml"));
        let files = [
            ("mod.xml", "<Mod id='m'/>"),
            (&actor, "<Actor/>"),
            ("actors/user.xml", &user),
            (&image, ""),
            (&map, ""),
            (&world, "<World/>"),
            ("scripts/a.shader", &format!("{stored} {{ }}")),
        ];
        files.iter().for_each(|(path, text)| _ = disk.write(&format!("m/{path}"), text));
        disk.write("m.zip", zipped(&files));
        for source in ["m", "m.zip"] {
            let (files, (definitions, problems)) = (disk.scan(&[source]).files.clone(), disk.resolve(&[source]));
            assert!(problems.is_empty() && definitions.world(typed).is_some(), "{problems:?}");
            assert!(files.find_image(&format!("{typed}/a")).is_some() && files.find_map(typed).is_some());
            assert!(files.shader_names().contains_key("tür"));
        }
    }
    let twins = zipped(&[("mod.xml", "<Mod id='m'/>"), ("ü.png", ""), ("u\u{308}.png", "")]);
    let library = Disk::new().write("m.zip", twins).scan(&["m.zip"]);
    assert!(library.diagnostics[0].message.contains("differ only in how their accents are stored"));
}

/// An archive with each `from` in its bytes replaced.
fn patched(mut archive: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = archive.windows(from.len()).position(|bytes| bytes == from) {
        archive[at..at + to.len()].copy_from_slice(to);
    }
    archive
}

#[test]
fn a_zip_entry_may_be_named_in_a_code_page() {
    let cases: [(&[u8], &str); 6] = [
        ("tür".as_bytes(), "tür"),
        (b"gr\x94\xe1e t\x81r", "größe tür"),
        (b"\xa4\xa2\xa5\xe0\xec \xae\xe2\xaa\xe0\xeb\xe2\xa0", "дверь открыта"),
        (b"\x94\x9a\x94\xad\x82\xcc\x89\xb9", "爆発の音"),
        (b"\xb1\xac\xd5\xa8\xb5\xc4\xc9\xf9\xd2\xf4", "爆炸的声音"),
        (b"caf\xe9", "café"),
    ];
    for (stored, name) in cases {
        let blank = "#".repeat(stored.len());
        let archive = patched(zipped(&[(&format!("{blank}.wav"), "")]), blank.as_bytes(), stored);
        assert_eq!(
            Disk::new().write("content/a.pk3", archive).scan(&[]).files.list("", "wav"),
            [format!("{name}.wav")]
        );
    }
}

#[test]
fn deflate64_is_read_and_other_methods_are_named() {
    let read = |flags: u8, method: u8| {
        let mut archive = zipped(&[("a", "some text")]);
        let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        for at in [6, directory + 8] {
            (archive[at], archive[at + 2]) = (flags, method);
        }
        Disk::new().write("content/a.pk3", archive).scan(&[]).files.read("a").map_err(|why| why.to_string())
    };
    // So short a stream is the same in Deflate and Deflate64.
    assert_eq!(read(0, 9).unwrap(), b"some text");
    for (flags, method, words) in [(0, 12, "bzip2"), (0, 14, "lzma"), (0, 93, "zstd"), (1, 8, "no password")] {
        let error = read(flags, method).unwrap_err().to_lowercase();
        assert!(error.contains(words) && error.contains("zip it again"), "{error}");
    }
}

#[test]
fn a_file_in_another_format_is_found_last_and_says_what_it_is() {
    let disk = Disk::new();
    disk.write("base/art/a.png", "")
        .add_mod("m", "")
        .write("m/a.gif", "")
        .write("m/b.gif", "GIF89a")
        .write("m/c.psd", "8BPS");
    let files = &disk.scan(&["m"]).files;
    let found = ["a.gif", "b.tga", "c.psd", "c"].map(|name| files.find_image(name).unwrap_or_default());
    assert_eq!(found, ["a.png", "b.gif", "c.psd", ""]);
    assert!(files.explain_missing(AssetKind::Texture, "b").starts_with("`b.gif`: this is a GIF image"));
}

#[test]
fn only_a_mods_own_tga_may_be_top_down() {
    // Grey, with a black pixel stored before a white one.
    let (disk, tga) = (Disk::new(), &[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 8, 0x20, 0, 255][..]);
    disk.write("content/a.tga", tga).add_mod("m", "").write("m/b.tga", tga).write("m/maps/m.bsp", "");
    disk.write("m/art.pk3", zipped(&[("c.tga", tga)])).write("m/map.pk3", zipped(&[("d.tga", tga), ("d.bsp", b"")]));
    let files = &disk.scan(&["m"]).files;
    let top = ["a.tga", "b.tga", "c.tga", "d.tga"].map(|path| files.asset(path).unwrap().image().unwrap().rgba[0]);
    assert_eq!(top, [255, 0, 0, 255]);
}

#[test]
fn a_model_finds_the_files_that_were_shipped_beside_it() {
    let disk = Disk::new();
    disk.add_mod("m", "").add_mod("n", "").write("n/models/scene.bin", "theirs").write("base/art/stock.png", "stock");
    disk.write("m/art/models/a.gltf", "").write("m/art/models/scene.bin", "own").write("m/top.png", "top");
    let files = &disk.write("secret", "").scan(&["m", "n"]).files;
    let beside = |path| Some(files.side_file(&files.asset("models/a.gltf")?, path)?.bytes().unwrap());
    let found = ["./Scene.bin", r"..\..\top.png", "../stock.png", "../../../secret"].map(beside);
    assert_eq!(found, [Some("own".into()), Some("top".into()), Some("stock".into()), None]);
}

#[test]
fn fallback_content_supplies_only_what_is_lacking_and_its_own_maps() {
    let disk = Disk::new();
    for path in ["gun.md3", "wall.png", "icon.png", "maps/own.bsp"] {
        disk.write(&format!("base/art/{path}"), "base");
    }
    for path in ["gun.md3", "gun_barrel.md3", "axe.md3", "axe_hand.md3", "wall.tga", "maps/theirs.bsp"] {
        disk.write(&format!("content/{path}"), "content");
    }
    disk.write("base/art/scripts/a.shader", "glow { }").write("content/scripts/a.shader", "glow { } icon { } lava { }");
    let files = Scanner::new(Setup { content_is_fallback: true, ..disk.setup(&[]) }).scan().files.clone();
    assert_eq!(["gun.md3", "axe.md3"].map(|path| text(&files, path)), ["base", "content"]);
    assert!(!files.accompanies("gun_barrel.md3", "gun.md3") && files.accompanies("axe_hand.md3", "axe.md3"));

    let looks = |files: &Files| {
        let shaders = files.shader_names();
        let is_contents = |name| shaders.get(name).map(|script| script.provider == Provider::Content(0));
        (files.find_image("wall").unwrap(), ["glow", "icon", "lava"].map(is_contents))
    };
    assert_eq!(looks(&files), ("wall.png".into(), [Some(false), None, Some(true)]));
    assert_eq!(looks(&files.for_level("maps/theirs.bsp").unwrap()), ("wall.tga".into(), [Some(true); 3]));
    assert!(files.for_level("maps/own.bsp").is_none());
}
