//! A newcomer's way from the title screen to a match, to mods and to a friend's server.

#[path = "../../../../fixtures/static_host.rs"]
mod static_host;

use std::fs;
use std::time::Duration;

use brushfire_content::{Home, ship};
use brushfire_index::{Release, publish};
use brushfire_session::FRAME;
use gilrs::{Axis, Button};

use super::online::{hear, is_alone};
use super::{TestApp, repository};
use crate::gamepad::Gamepad;

const MODS: usize = 3;
const MULTIPLAYER: usize = 4;

/// Chooses the row that is this many down the page.
fn choose(app: &mut TestApp, row: usize) {
    app.tap(&[&["Home"][..], &vec!["Down"; row], &["Enter"]].concat());
}

fn await_text(app: &mut TestApp, text: &str) {
    let found = (0..3_000).any(|_| app.shows(text) || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(found, "no `{text}` in {:?}", app.texts());
}

#[test]
fn the_title_waits_and_the_first_match_has_hints_once() {
    let mut app = TestApp::at_title();
    app.tap(&["Escape"]);
    choose(&mut app, MODS);
    app.tap(&["Escape"]);
    let time = app.logic("world.time()");
    assert!(app.shows("Firing range") && !app.shows("fps") && app.logic("world.time()") == time);
    choose(&mut app, 1);
    assert!(app.logic("world.map()") == "range" && !app.game.wants_pointer());
    app.frames(2);
    assert!(["Esc", "F1", "F2"].iter().all(|key| app.shows(key)));
    app.game.step(Duration::from_secs(27)).unwrap();
    assert!(!app.shows("F2") && app.errors().is_empty());
    assert!(!crate::SettingsFile::open(app.folder.path().join("home/settings.json")).1.hints);
}

#[test]
fn a_gamepad_works_the_menu_and_then_walks_turns_and_fires() {
    let (mut app, mut pad) = (TestApp::at_title(), Gamepad::default());
    let run = |app: &mut TestApp, pad: &mut Gamepad, frames| {
        (0..frames).for_each(|_| {
            pad.steer(&mut app.game, FRAME);
            app.frames(1);
        })
    };
    let tap = |app: &mut TestApp, pad: &mut Gamepad, button| {
        for is_pressed in [true, false] {
            pad.button(&mut app.game, button, is_pressed);
            run(app, pad, 2);
        }
    };
    run(&mut app, &mut pad, 2);
    for push in [-1.0, 0.0] {
        pad.axis(Axis::LeftStickY, push);
        run(&mut app, &mut pad, 5);
    }
    [Button::DPadDown, Button::DPadUp, Button::South].into_iter().for_each(|it| tap(&mut app, &mut pad, it));
    assert_eq!(app.logic("world.map()"), "range");

    pad.axis(Axis::LeftStickY, 0.5);
    run(&mut app, &mut pad, 40);
    let speed: f32 = app.logic("vector.magnitude(me.velocity)").parse().unwrap();
    assert!((140.0..180.0).contains(&speed), "half a push is half the speed, not {speed}");
    pad.let_go(&mut app.game);
    let yaw = app.game.view.controls.yaw;
    pad.axis(Axis::RightStickX, 1.0);
    run(&mut app, &mut pad, 10);
    assert!(((yaw - app.game.view.controls.yaw).rem_euclid(360.0) - 240.0 * 0.16).abs() < 0.1);
    pad.button(&mut app.game, Button::RightTrigger2, true);
    assert!(app.game.view.controls.is_down("fire"));
    tap(&mut app, &mut pad, Button::Start);
    assert!(app.shows("Resume"));
    tap(&mut app, &mut pad, Button::East);
    assert!(!app.game.wants_pointer());
}

#[test]
fn a_mod_and_what_it_requires_come_from_an_index_with_one_yes_and_are_updated() {
    let site = tempfile::tempdir().unwrap();
    let release = |id: &str, version: &str, requires: &str| {
        let (source, packs) = (site.path().join(id), site.path().join("packs"));
        let manifest =
            format!(r#"<Mod id="{id}" name="The {id}" version="{version}"><Requires mod="{requires}"/></Mod>"#);
        fs::create_dir_all(&source).and_then(|()| fs::write(source.join("mod.xml"), manifest)).unwrap();
        ship::pack(&source, &packs.join(format!("{id}-{version}.pk3")), &[]).unwrap();
        let own = Release::of(&ship::summarize(&source).unwrap().manifest);
        publish(&packs, "Mods", None, &Release { id: "base".into(), requires: Vec::new(), ..own }).unwrap();
    };
    release("lib", "1.0.0", "base");
    release("gun", "1.0.0", "lib");
    let ((address, asked), mut app) = (static_host::serve(site.path().join("packs")), TestApp::at_title());
    choose(&mut app, MODS);
    await_text(&mut app, "EXAMPLES");
    app.tap(&["Down", "Down"]);
    app.game.paste(&format!(" {address}\r\n"));
    app.tap(&["Enter"]);
    assert!(asked.try_recv().is_err(), "nothing is contacted without a yes");
    app.agree();
    await_text(&mut app, "The gun");
    choose(&mut app, 6);
    let detail = app.game.questions.showing().unwrap().wording().detail;
    assert!(detail.starts_with("lib 1.0.0, ") && detail.contains("\ngun 1.0.0, "), "{detail}");
    app.agree();
    app.await_reload();
    assert_eq!(app.logic("has_mod('gun'), has_mod('lib')"), "true\ttrue");

    release("gun", "1.1.0", "lib");
    choose(&mut app, 4);
    app.agree();
    await_text(&mut app, "update to 1.1.0");
    choose(&mut app, 6);
    app.agree();
    hear(&mut app, "Installed The gun 1.1.0.");
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_shipped_example_installs_with_the_one_that_it_requires() {
    let mut app = TestApp::at_title();
    choose(&mut app, MODS);
    app.tap(&["Down"; 3]);
    app.game.paste(&ship::summarize(&repository().join("examples/together")).unwrap().manifest.name);
    await_text(&mut app, "EXAMPLES");
    app.tap(&["Down", "Enter"]);
    app.agree();
    app.await_reload();
    assert!(
        app.logic("has_mod('together')") == "true" && ship::list(&Home::at(app.folder.path().join("home"))).len() > 1
    );
}

#[test]
fn a_copied_invite_is_pasted_joined_and_remembered_and_a_server_sees_no_such_list() {
    let spy = r#"screen("spy", { visible = true }).draw = function() ui.text(`knows {#app.servers()}`) end"#;
    let (mut host, mut guest) = (
        TestApp::stock(&[("mod/mod.xml", "<Mod id='spy'/>"), ("mod/scripts/screens/spy.lua", spy)]),
        TestApp::at_title(),
    );
    host.game.enter_line("map range");
    host.frames(2);
    host.game.enter_line("host 127.0.0.1:0");
    hear(&mut host, "Joined ");
    host.tap(&["Escape"]);
    choose(&mut host, 2);
    host.tap(&["Down", "Enter"]);
    let invite = hear(&mut host, "Copied ");

    guest.frames(1);
    choose(&mut guest, MULTIPLAYER);
    guest.game.paste(&invite);
    guest.tap(&["Enter"]);
    guest.agree();
    hear(&mut guest, "Joined ");
    assert!(guest.shows("knows 0") && !guest.shows("Firing range"));
    guest.game.enter_line("leave");
    guest.until("their own mods", is_alone);
    await_text(&mut guest, "Firing range");
    choose(&mut guest, MULTIPLAYER);
    choose(&mut guest, 2);
    assert!(guest.game.questions.showing().unwrap().wording().detail.starts_with(&invite));
}
