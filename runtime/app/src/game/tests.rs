//! Hot reload in play, and changes to the mods.

use brushfire_render::Image;

use crate::testing::Trial;

const MANIFEST: &str = r#"<Mod id="extra" name="Extra" version="1.0.0"><Requires mod="base"/></Mod>"#;
const CENTER: (u32, u32) = (160, 120);

fn lamp(radius: &str) -> String {
    format!("<Actor>\n<LightRenderComponent Radius=\"{radius}\"/></Actor>")
}

fn radii(trial: &Trial) -> Vec<f32> {
    trial.game.view.scene.lights.iter().map(|light| light.radius).collect()
}

#[test]
fn a_broken_edit_stays_on_screen_until_it_is_fixed() {
    const LAMP: &str = "base/actors/lamp.xml";
    let mut trial = Trial::new(&[(LAMP, &lamp("10"))]);
    trial.logic(r#"world.spawn("lamp")"#);
    trial.save(&[(LAMP, lamp("wide").as_bytes())]);
    trial.frames(1000);
    assert!(trial.errors()[0].starts_with("lamp.xml:2: "), "{:?}", trial.errors());
    assert_eq!(radii(&trial), [10.0]);
    assert_ne!(trial.colors([(160, 20)]), [[0; 3]]);

    trial.save(&[(LAMP, lamp("20").as_bytes())]);
    assert_eq!((trial.errors(), radii(&trial)), (vec![], vec![20.0]));
    assert_eq!(trial.colors([(160, 20)]), [[0; 3]]);
}

#[test]
fn a_broken_screen_holds_back_the_edits_saved_with_it() {
    const SCREEN: &str = "base/scripts/screens/a.lua";
    let mut trial = Trial::new(&[("base/actors/lamp.xml", &lamp("10")), (SCREEN, "")]);
    trial.logic(r#"world.spawn("lamp")"#);
    trial.save(&[(SCREEN, b"\nscreen('a', { zed = 1 })")]);
    trial.save(&[("base/actors/lamp.xml", lamp("20").as_bytes())]);
    assert!(trial.errors()[0].starts_with("a.lua:2: there is no option `zed`"), "{:?}", trial.errors());
    assert_eq!(radii(&trial), [10.0]);
    trial.save(&[(SCREEN, b"")]);
    assert_eq!(radii(&trial), [20.0]);
}

#[test]
fn a_game_started_broken_loads_once_it_is_fixed() {
    for file in ["base/actors/lamp.xml", "mod/actors/lamp.xml"] {
        let mut trial = Trial::new(&[("mod/mod.xml", MANIFEST), (file, "<Actor>")]);
        assert!(trial.errors()[0].starts_with("lamp.xml:1: "), "{:?}", trial.errors());
        trial.save(&[(file, lamp("10").as_bytes())]);
        trial.until("the loading", |trial| !trial.game.is_loading());
        trial.logic(r#"world.spawn("lamp")"#);
        trial.frames(1);
        assert_eq!((trial.errors(), radii(&trial)), (vec![], vec![10.0]));
    }
}

#[test]
fn a_saved_texture_is_swapped_in_the_world_and_on_screens() {
    let mut trial = Trial::new(&[
        (
            "base/actors/sign.xml",
            r#"<Actor><BillboardRenderComponent Texture="paint"><Material type="solid"/></BillboardRenderComponent></Actor>"#,
        ),
        (
            "base/scripts/screens/a.lua",
            r#"screen("a", { visible = true }).draw = function() ui.image("paint", { w = 30, h = 30 }) end"#,
        ),
    ]);
    trial.logic(r#"world.spawn("sign", { position = vec(50, 0, 0) })"#);
    for color @ [r, g, b] in [[255, 0, 0], [0, 0, 255]] {
        trial.save(&[("base/art/paint.png", &Image { width: 1, height: 1, rgba: vec![r, g, b, 255] }.to_png())]);
        assert_eq!(trial.colors([CENTER, (5, 5)]), [color; 2]);
    }
}

#[test]
fn a_mod_is_installed_only_once_the_player_agrees() {
    let mut trial = Trial::new(&[("download/mod.xml", MANIFEST), ("download/scripts/hello.lua", "print('hello')")]);
    let (download, installed) = (trial.folder.path().join("download"), trial.folder.path().join("home/mods/extra.pk3"));
    trial.game.offer_mod(&download);
    trial.tap(&["Enter", "Space", "Escape", "Y"]);
    assert!(!installed.exists() && trial.logic("has_mod('extra')") == "false");
    trial.game.offer_mod(&download);
    trial.agree();
    trial.await_reload();
    assert!(installed.exists() && trial.logic("has_mod('extra')") == "true");
}

#[test]
fn escape_frees_the_pointer_when_no_screen_answers_it() {
    let mut trial = Trial::new(&[]);
    trial.tap(&["Escape"]);
    assert!(trial.game.wants_pointer());
    trial.tap(&["Mouse1"]);
    assert!(!trial.game.wants_pointer());
}
