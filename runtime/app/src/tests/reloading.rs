//! Hot reload in play, and changes to the mods.

use brushfire_render::Image;

use super::TestApp;

const MANIFEST: &str = r#"<Mod id="extra" name="Extra" version="1.0.0"><Requires mod="base"/></Mod>"#;
const CENTER: (u32, u32) = (160, 120);

fn lamp(radius: &str) -> String {
    format!("<Actor>\n<LightRenderComponent Radius=\"{radius}\"/></Actor>")
}

fn radii(app: &TestApp) -> Vec<f32> {
    app.game.view.world.scene.lights.iter().map(|light| light.radius).collect()
}

#[test]
fn a_broken_edit_stays_on_screen_until_it_is_fixed() {
    const LAMP: &str = "base/actors/lamp.xml";
    let mut app = TestApp::new(&[(LAMP, &lamp("10"))]);
    app.logic(r#"world.spawn("lamp")"#);
    app.save(&[(LAMP, lamp("wide").as_bytes())]);
    app.frames(1000);
    assert!(app.errors()[0].starts_with("lamp.xml:2: "), "{:?}", app.errors());
    assert_eq!(radii(&app), [10.0]);
    assert_ne!(app.colors([(160, 20)]), [[0; 3]]);

    app.save(&[(LAMP, lamp("20").as_bytes())]);
    assert_eq!((app.errors(), radii(&app)), (vec![], vec![20.0]));
    assert_eq!(app.colors([(160, 20)]), [[0; 3]]);
}

#[test]
fn a_broken_screen_holds_back_the_edits_saved_with_it() {
    const SCREEN: &str = "base/scripts/screens/a.lua";
    let mut app = TestApp::new(&[("base/actors/lamp.xml", &lamp("10")), (SCREEN, "")]);
    app.logic(r#"world.spawn("lamp")"#);
    app.save(&[(SCREEN, b"\nscreen('a', { zed = 1 })")]);
    app.save(&[("base/actors/lamp.xml", lamp("20").as_bytes())]);
    assert!(app.errors()[0].starts_with("a.lua:2: there is no option `zed`"), "{:?}", app.errors());
    assert_eq!(radii(&app), [10.0]);
    app.save(&[(SCREEN, b"")]);
    assert_eq!(radii(&app), [20.0]);
}

#[test]
fn a_game_started_broken_loads_once_it_is_fixed() {
    for file in ["base/actors/lamp.xml", "mod/actors/lamp.xml"] {
        let mut app = TestApp::new(&[("mod/mod.xml", MANIFEST), (file, "<Actor>")]);
        assert!(app.errors()[0].starts_with("lamp.xml:1: "), "{:?}", app.errors());
        app.save(&[(file, lamp("10").as_bytes())]);
        app.until("the loading", |app| !app.game.is_loading());
        app.logic(r#"world.spawn("lamp")"#);
        app.frames(1);
        assert_eq!((app.errors(), radii(&app)), (vec![], vec![10.0]));
    }
}

#[test]
fn a_saved_texture_is_swapped_in_the_world_and_on_screens() {
    let mut app = TestApp::new(&[
        (
            "base/actors/sign.xml",
            r#"<Actor><BillboardRenderComponent Texture="paint"><Material type="solid"/></BillboardRenderComponent></Actor>"#,
        ),
        (
            "base/scripts/screens/a.lua",
            r#"screen("a", { visible = true }).draw = function() ui.image("paint", { w = 30, h = 30 }) end"#,
        ),
    ]);
    app.logic(r#"world.spawn("sign", { position = vec(50, 0, 0) })"#);
    for color @ [r, g, b] in [[255, 0, 0], [0, 0, 255]] {
        app.save(&[("base/art/paint.png", &Image { width: 1, height: 1, rgba: vec![r, g, b, 255] }.to_png())]);
        assert_eq!(app.colors([CENTER, (5, 5)]), [color; 2]);
    }
}

#[test]
fn a_mod_is_installed_only_once_the_player_agrees() {
    let mut app = TestApp::new(&[("download/mod.xml", MANIFEST), ("download/scripts/hello.lua", "print('hello')")]);
    let (download, installed) = (app.folder.path().join("download"), app.folder.path().join("home/mods/extra.pk3"));
    app.game.offer_mod(&download);
    app.tap(&["Enter", "Space", "Escape", "Y"]);
    assert!(!installed.exists() && app.logic("has_mod('extra')") == "false");
    app.game.offer_mod(&download);
    app.agree();
    app.await_reload();
    assert!(installed.exists() && app.logic("has_mod('extra')") == "true");
}

#[test]
fn escape_frees_the_pointer_when_no_screen_answers_it() {
    let mut app = TestApp::new(&[]);
    app.tap(&["Escape"]);
    assert!(app.game.wants_pointer());
    app.tap(&["Mouse1"]);
    assert!(!app.game.wants_pointer());
}
