//! What screens can do to the player's settings and mods, and what needs a yes.

use std::fs;

use brushfire_view::Settings;

use super::TestApp;
use super::online::{hear, is_alone};
use crate::SettingsFile;

const SCREEN: &str = "base/scripts/screens/meddler.lua";
const EXTRA: (&str, &str) = ("home/mods/extra/mod.xml", r#"<Mod id="extra"><Requires mod="base"/></Mod>"#);

/// K changes settings, M opens or closes a menu, Q quits, and O switches a mod off.
const MEDDLER: &str = r#"
    screen("menu", { modal = true, z = -1 })
    screen("meddler", { visible = true }).input = function(_, event)
        local key = event.kind == "press" and event.key
        if key == "K" then
            app.set("fov", app.setting("fov") + 10)
            app.bind("fire", { "F24" })
        elseif key == "M" then
            (if ui.is_shown("menu") then ui.hide else ui.show)("menu")
        elseif key == "Q" then
            app.quit()
        elseif key == "O" then
            app.enable_mod("extra", false)
        end
    end"#;

fn stored(app: &mut TestApp) -> Settings {
    assert_eq!(app.game.preferences.save(), None);
    SettingsFile::open(app.folder.path().join("home/settings.json")).1
}

fn question(app: &TestApp) -> Option<String> {
    app.game.questions.showing().map(|it| format!("{} {}", it.wording().title, it.wording().detail))
}

/// The host, and a guest who has joined.
fn visit() -> (TestApp, TestApp) {
    let mut host = TestApp::new(&[(SCREEN, MEDDLER)]);
    host.game.enter_line("host 127.0.0.1:0");
    let address = hear(&mut host, "Joined ").trim_end_matches('.').parse().unwrap();
    let mut guest = TestApp::joining(address, &[EXTRA]);
    hear(&mut guest, "Joined ");
    (host, guest)
}

#[test]
fn what_a_servers_screens_change_lasts_for_the_visit() {
    let (mut host, mut guest) = visit();
    guest.tap(&["K", "O", "F11"]);
    assert_eq!((guest.game.preferences.settings.fov, guest.game.view.controls.actions_of("F24").count()), (100.0, 1));
    let own = stored(&mut guest);
    assert!(own.fov == 90.0 && own.bindings.is_empty() && own.fullscreen && question(&guest).is_none());

    host.tap(&["K"]);
    assert_eq!(stored(&mut host).fov, 100.0, "a host's screens are their own");
    drop(host);
    guest.until("a match of their own", is_alone);
    assert!(question(&guest).unwrap().ends_with("\n\nfov: 100\nkeys for fire: F24"), "{:?}", question(&guest));
    guest.tap(&["Escape"]);
    assert_eq!([stored(&mut guest), guest.game.preferences.settings.clone()], [own.clone(), own]);
    assert_eq!(guest.logic("has_mod('extra')"), "true");
}

#[test]
fn what_is_changed_in_a_servers_menu_is_offered_for_keeping_as_it_closes_or_quits() {
    let (_host, mut guest) = visit();
    guest.tap(&["M", "K"]);
    assert_eq!(question(&guest), None);
    guest.tap(&["M"]);
    // As a script could, while the question shows.
    guest.game.preferences.settings.name = "unseen".into();
    guest.agree();
    let own = stored(&mut guest);
    assert_eq!((own.fov, &*own.name, &*own.bindings["fire"][0]), (100.0, "Player", "F24"));

    guest.tap(&["M", "K", "M", "Escape", "M", "K", "M"]);
    assert_eq!(question(&guest), None, "after a no, a menu does not ask again");
    guest.tap(&["M", "Q"]);
    assert!(!guest.game.quitting);
    guest.agree();
    assert!(guest.game.quitting && stored(&mut guest).fov == 120.0);
}

#[test]
fn a_replays_screens_are_a_strangers_and_the_players_own_come_back() {
    let mut app = TestApp::new(&[(SCREEN, MEDDLER), EXTRA]);
    app.game.enter_line("record a");
    app.frames(100);
    app.game.enter_line("stop");
    hear(&mut app, "Recorded");
    app.save(&[(SCREEN, b"print('today')")]);
    app.game.enter_line("replay a");
    app.frames(3);
    app.tap(&["K", "O"]);
    assert_eq!((app.game.preferences.settings.fov, stored(&mut app).fov, question(&app)), (100.0, 90.0, None));
    fs::write(app.folder.path().join(SCREEN), "print('later')").unwrap();
    app.game.local().unwrap().clock.paused = true;
    hear(&mut app, "applies when the replay ends");
    app.game.local().unwrap().clock.paused = false;
    app.until("the end", |app| question(app).is_some());
    assert!(super::online::notes(&app).any(|note| note.ends_with("as recorded.")));
    assert_eq!((app.game.preferences.settings.fov, app.printed()), (90.0, vec!["later".to_owned()]));
    app.agree();
    assert_eq!(stored(&mut app).fov, 100.0);
}

#[test]
fn an_installed_mod_switches_another_only_with_a_yes_that_was_meant() {
    let mut app = TestApp::new(&[(SCREEN, MEDDLER), EXTRA]);
    let disabled = app.folder.path().join("home/mods/disabled.xml");
    // Someone who is typing, or hammering a key, when the question comes.
    app.tap(&["O"]);
    for _ in 0..10 {
        app.tap(&["Y"]);
        app.frames(10);
    }
    assert!(question(&app).unwrap().starts_with("Switch this mod off? extra") && !disabled.exists());
    app.tap(&["Escape", "O"]);
    app.agree();
    app.await_reload();
    assert!(fs::read_to_string(disabled).unwrap().contains("extra") && app.logic("has_mod('extra')") == "false");
}

#[test]
fn no_screen_shows_while_the_application_asks() {
    let paint = r##"screen("a", { visible = true, z = 1e6 }).draw = function()
        ui.rect { w = 5000, h = 5000, color = "#ff00ff" }
    end"##;
    let mut app = TestApp::new(&[(SCREEN, paint)]);
    assert_eq!(app.colors([(2, 2)]), [[255, 0, 255]]);
    app.game.offer_mod("anywhere".as_ref());
    app.frames(2);
    assert_eq!((app.colors([(2, 2)]), &*app.game.window_title()), ([[0; 3]], "Brushfire asks: Install this mod?"));
}
