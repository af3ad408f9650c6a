//! The HUD and menus of `base`, worked as a player would.

use brushfire_view::InputEvent;

use super::TestApp;

const EXTRA: [(&str, &str); 3] = [
    (
        "home/mods/extra/mod.xml",
        r#"<Mod id="extra" name="Extra" version="1.0.0"><Requires mod="base"/><Action name="wave" key="G"/></Mod>"#,
    ),
    ("home/mods/extra/actors/moon.xml", r#"<Actor><RulesComponent title="Moon"/></Actor>"#),
    (
        "home/mods/extra/scripts/screens/gauge.lua",
        r##"widget("gauge").draw = function() ui.rect { w = 30, h = 30, color = "#ff00ff" } return 30, 30 end"##,
    ),
];

/// Opens the page that is this many rows down the main menu.
fn open(app: &mut TestApp, row: usize) {
    app.tap(&["Escape", "Home"]);
    app.tap(&vec!["Down"; row]);
    app.tap(&["Enter"]);
}

#[test]
fn the_hud_comes_through_a_whole_match_with_no_error() {
    let mut app = TestApp::stock(&EXTRA);
    app.logic(r#"damage = require("base:damage")"#);
    for event in [
        r#"for _, id in world.definitions("Pickup") do world.spawn(id, { position = me.position }) end"#,
        r#"world.emit("message", { text = "Hello" }) damage.deal(me, { amount = 9, kind = "x", direction = me.forward })"#,
        r#"me:drop("Armor") me:drop("Inventory")"#,
        r#"damage.deal(me, { amount = 9999, kind = "x", unstoppable = true })"#,
        r#"world.find({ with = "Match" })[1]:send("finish", me)"#,
        "me:remove()",
    ] {
        app.logic(event);
        app.frames(150);
        assert_eq!(app.errors(), [""; 0], "after {event}");
    }
}

#[test]
fn the_hud_shows_health_a_weapons_own_widget_and_the_scores() {
    const HEALTH_BAR: (u32, u32) = (70, 225);
    const UNDER_CROSSHAIR: (u32, u32) = (160, 141);
    const OWN_ROW: (u32, u32) = (160, 72);
    let mut app = TestApp::stock(&EXTRA);
    let [health, widget, row] = app.colors([HEALTH_BAR, UNDER_CROSSHAIR, OWN_ROW]);
    assert!(health == [0x7f, 0xe0, 0x8a] && widget != [255, 0, 255], "{health:?}");

    app.logic(r#"me:state("Health").health = 20 me:state("Inventory").held:set("Weapon.widget", "gauge")"#);
    app.game.input(InputEvent::Press { key: "Tab", text: None, repeated: false });
    app.frames(2);
    let [health, widget, scores] = app.colors([HEALTH_BAR, UNDER_CROSSHAIR, OWN_ROW]);
    assert!(health[1] < 0x80 && widget == [255, 0, 255] && scores != row, "{health:?} {widget:?}");
}

#[test]
fn the_match_menu_starts_the_map_mode_and_mutators_picked() {
    let mut app = TestApp::stock(&EXTRA);
    let mode = |app: &mut TestApp| app.logic(r#"world.find({ with = "Match" })[1].id"#);
    let first_mode = mode(&mut app);
    open(&mut app, 1);
    app.tap(&[
        "Right", "Down", "Right", "Right", "Down", "Right", "Down", "Enter", "Down", "_", "d", "m", "4", "Down",
        "Enter",
    ]);
    assert!(app.game.is_loading() && !app.game.wants_pointer());
    assert_eq!(app.logic(r#"world.map(), #world.players(), #world.find { is = "extra:moon" }"#), "oa_dm4\t3\t1");
    assert_eq!(app.logic(r#"world.first { with = "Difficulty" }.id"#), "base:rules/hard_bots");
    assert_ne!(mode(&mut app), first_mode);
}

#[test]
fn the_keys_menu_moves_a_key_to_a_mods_action() {
    let mut app = TestApp::stock(&EXTRA);
    let actions = |app: &TestApp| app.game.view.controls.actions_of("W").map(String::from).collect::<Vec<_>>();
    open(&mut app, 5);
    // The tools' actions are listed after the mods'.
    app.tap(&[&["End"][..], &["Up"; brushfire_view::TOOL_ACTIONS.len() + 1], &["Enter", "W"]].concat());
    assert_eq!(actions(&app), ["wave"]);
    app.tap(&["End", "Enter"]);
    assert_eq!(actions(&app), ["forward"]);
}

#[test]
fn the_mods_menu_switches_and_removes_a_mod() {
    let mut app = TestApp::stock(&EXTRA);
    open(&mut app, 3);
    for (keys, running) in [(&["Down", "Enter"][..], "false"), (&["Enter"], "true"), (&["Delete"], "false")] {
        app.game.reports.log.clear();
        app.tap(keys);
        app.agree();
        app.await_reload();
        assert_eq!(app.logic("has_mod('extra')"), running);
    }
    assert!(app.folder.path().join("home/removed/extra/mod.xml").exists());
    assert_eq!(app.errors(), [""; 0]);
}
