//! The files that a mod ships, and those of content that was found by itself.

use std::io::{Cursor, Write};

use brushfire_formats::image::Image;

use crate::workshop::{Ran, Workshop, fixture};

fn sound(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("sounds/{name}"))).unwrap()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each is a severity, the end of a file's name, and words of the message.
#[track_caller]
fn assert_found(shop: &Workshop, expected: &[[&str; 3]]) {
    let found = Ran::of(shop.tiny(&["check", "m", "--json"])).json();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, [severity, file, words]) in found.iter().zip(expected) {
        let text = |key: &str| found[key].as_str().unwrap();
        assert!(
            text("severity") == *severity && text("file").ends_with(file) && text("message").contains(words),
            "{found}"
        );
    }
}

#[test]
fn check_decodes_what_nothing_names_and_the_mod_still_packs() {
    let (shop, png) = (Workshop::new(), Image::from_fn(8, 8, |x, y| [x as u8, y as u8, 0, 255]).to_png());
    let inner: [(&str, &[u8]); 4] = [
        ("a.md3", b"IDP3\x0f\0\0\0"),
        ("b.jpg", b"<html>"),
        ("maps/c.bsp", b"IBSP\x26\0\0\0"),
        ("scripts/d.shader", b"x {"),
    ];
    shop.add_mod("m")
        .write("m/a/cut.png", &png[..png.len() / 2])
        .write("m/a/hum.ogg", sound("tone.opus"))
        .write("m/a/only.gif", "GIF89a")
        .write("m/b/animation.cfg", "0 1")
        .write("m/b/head.skin", "head,nowhere")
        .write("m/c.pk3", zipped(&inner))
        .write("m/scripts/e.shader", "e {\n{\nmap gone.tga\n}\n}")
        .write("m/scripts/f.lua", b"-- caf\xc3\xa9\n-- caf\xe9");
    // These are sound, or are what the sound ones were made from.
    shop.write("m/ok/a.png", &png)
        .write("m/ok/a.tif", "II*\0")
        .write("m/ok/b.psd", "8BPS")
        .write("m/ok/c.mp3", sound("tone.mp3"));
    assert_found(
        &shop,
        &[
            ["warning", "cut.png", "cut off or damaged"],
            ["warning", "hum.ogg", "Opus sound, and cannot be played; save it as"],
            ["warning", "only.gif", "a GIF image"],
            ["warning", "animation.cfg", "four numbers"],
            ["warning", "head.skin", "no image or shader `nowhere`"],
            ["warning", "a.md3", "8 bytes"],
            ["warning", "b.jpg", "a web page"],
            ["warning", "c.bsp", "Quake II"],
            ["warning", "d.shader", "lacks a closing"],
            ["warning", "e.shader", "without `gone.tga`"],
            ["warning", "f.lua", "not UTF-8"],
        ],
    );
    assert_eq!(Ran::of(shop.tiny(&["pack", "m"])).code, Some(0));
}

#[test]
fn a_named_file_that_cannot_be_read_is_an_error_and_is_not_called_missing() {
    let shop = Workshop::new();
    let components = "<AudioComponent Sound='a.opus'/><BillboardRenderComponent Texture='b.tga'/><MeshRenderComponent Mesh='c.fbx'/>";
    shop.add_mod("m")
        .write("m/actors/x.xml", format!("<Actor>{components}</Actor>"))
        .write("m/a.opus", sound("tone.opus"))
        .write("m/b.dds", "DDS |")
        .write("m/c.fbx", "Kaydara FBX Binary");
    assert_found(&shop, &[["error", "a.opus", "Opus"], ["error", "b.dds", "DDS"], ["error", "c.fbx", "an FBX model"]]);
    assert!(Ran::of(shop.tiny(&["pack", "m"])).err.contains("nothing was packed"));
}

#[test]
fn an_installed_game_changes_nothing_of_the_stock_one_unless_it_is_named() {
    let shop = Workshop::new();
    let openarena = brushfire_content::find_openarena().expect("OpenArena's data is installed");
    let picture = |scene: &str, content: &[&str]| {
        shop.succeed(
            &[&["shot", "--size", "160x120", "-o", "a.png"], content, &Vec::from_iter(scene.split(' '))].concat(),
        );
        std::fs::read(shop.path("a.png")).unwrap()
    };
    let (found, named) = (picture("range", &[]), ["--content", openarena.to_str().unwrap()]);
    assert!(found == picture("range", &["--no-content"]) && found != picture("range", &named));
    assert!(picture("oa_dm1 --world-only", &[]) == picture("oa_dm1 --world-only", &named));
}
