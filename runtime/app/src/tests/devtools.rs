//! The console, the inspector and the overlays, in a running game.

use std::fs;

use brushfire_content::Message;
use brushfire_devtools::{Overlay, Selection};
use brushfire_session::FRAME;
use egui::{Event, Key, Pos2, RawInput, Rect, pos2};

use super::TestApp;

const WINDOW: Rect = Rect { min: Pos2::ZERO, max: pos2(1280.0, 720.0) };
const DART: &str = include_str!("../../../../fixtures/base/actors/dart.xml");
const SCRIPT: &str = include_str!("../../../../fixtures/base/scripts/game.lua");

/// A line end is Enter, a tab Tab, and `^` the arrow up.
fn keystroke(character: char) -> Vec<Event> {
    let key = match character {
        '\n' => Key::Enter,
        '\t' => Key::Tab,
        '^' => Key::ArrowUp,
        _ => return vec![Event::Text(character.into())],
    };
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Default::default() };
    vec![event(true), event(false)]
}

impl TestApp {
    /// Types it all within one frame.
    fn type_in(&mut self, text: &str) {
        let mut events: Vec<_> = text.chars().flat_map(keystroke).collect();
        while !(events.is_empty() && self.game.tools.is_idle()) {
            let input =
                RawInput { screen_rect: Some(WINDOW), events: std::mem::take(&mut events), ..RawInput::default() };
            self.game.update(FRAME, input).unwrap();
        }
    }

    fn run(&mut self, line: &str) {
        self.game.enter_line(line);
        self.frames(2);
        self.until("the loading", |app| !app.game.is_loading());
    }

    fn tick(&self) -> u64 {
        self.game.frame().unwrap().sim.world().tick()
    }

    fn has_said(&self, words: &str) -> bool {
        self.game.reports.log.iter().any(|message| match message {
            Message::Printed(line) | Message::Note(line) => line.contains(words),
            Message::Diagnostic(problem) => problem.to_string().contains(words),
        })
    }
}

fn darts() -> TestApp {
    TestApp::new(&[
        ("base/actors/dart.xml", DART),
        ("base/scripts/game.lua", SCRIPT),
        ("base/maps/yard.xml", "<World/>"),
    ])
}

#[test]
fn the_console_keeps_up_with_quick_typing_and_keeps_it_from_the_player() {
    let mut app = darts();
    app.tap(&["Backquote"]);
    app.type_in("n = math.flo\t(1.5)\nn += 1 print(n) return n * 10\n^\n");
    assert_eq!(app.printed(), ["2", "20", "3", "30"]);
    app.type_in("nothing.here\n");
    assert!(app.has_said("console: error: attempt to index nil"));

    app.game.input(brushfire_view::InputEvent::Press { key: "Backquote", text: Some("~"), repeated: false });
    app.tap(&["W", "W"]);
    assert!(app.game.wants_pointer() && app.logic("me.position.x") == "0");
    app.tap(&["Escape", "W"]);
    assert!(!app.game.wants_pointer() && app.logic("me.position.x") != "0");
}

#[test]
fn a_value_typed_in_the_inspector_reaches_its_file_and_then_the_game() {
    let mut app = darts();
    app.tap(&["F2"]);
    app.type_in("dart\n");
    assert_eq!(app.game.tools.inspector.selection, Some(Selection::defined("base:dart")));
    app.type_in("speed\nfast\n");
    assert!(matches!(&app.game.tools.edits.outcome, Some(Err(problem)) if problem.contains("fast")));
    app.type_in("250\n");
    app.await_reload();
    let saved = fs::read_to_string(app.folder.path().join("base/actors/dart.xml")).unwrap();
    assert_eq!([saved, app.logic("world.spawn('dart').velocity.x")], [DART.replace("100", "250"), "250".into()]);
}

#[test]
fn time_pauses_steps_and_slows() {
    let mut app = darts();
    let ticks_after = |line: &str| {
        app.game.enter_line(line);
        app.frames(1);
        let before = app.tick();
        app.frames(20);
        app.tick() - before
    };
    assert_eq!(["pause", "step 7", "pause", "speed 0.25"].map(ticks_after), [0, 7, 40, 10]);
}

#[test]
fn the_quick_keys_save_load_and_rewind_across_maps() {
    let mut app = darts();
    app.tap(&["F9"]);
    assert!(app.has_said("quick.save: error: there is no such save"));
    app.game.view.controls.yaw = 70.0;
    app.tap(&["F5"]);
    app.run("map yard");
    assert_eq!([app.logic("world.map()"), app.logic("me.angles.y")], ["yard", "0"]);
    app.tap(&["F9"]);
    app.until("the loading", |app| !app.game.is_loading());
    app.frames(50);
    assert_eq!([app.logic("world.map()"), app.logic("me.angles.y")], ["void", "70"]);

    app.game.view.controls.yaw = 10.0;
    app.frames(50);
    app.tap(&["F6"]);
    let yaws = [25, 50].map(|frames| {
        app.frames(frames);
        app.game.view.controls.yaw
    });
    assert_eq!(yaws, [70.0, 10.0]);
}

#[test]
fn give_spawn_culling_and_the_overlays_work_in_the_stock_game() {
    let mut app = TestApp::stock(&[]);
    app.run("give weapons/*");
    assert_eq!(app.logic("#me:children('Weapon') == #world.definitions('Weapon')"), "true");
    app.run("give projectiles/plasma");
    assert!(app.has_said("was not taken") && app.logic("#world.find { with = 'Projectile' }") == "0");
    app.run("spawn players/player");
    assert_eq!(app.logic("#world.find { with = 'Inventory', from = me.position, radius = 400 }"), "2");

    for overlay in ["shapes", "triggers", "traces", "navigation"] {
        app.run(&format!("show {overlay}"));
        app.run("world.trace { from = me.eye, to = me.eye + me.forward * 999 }");
        assert!(!app.game.view.world.scene.lines.is_empty(), "{overlay}");
        app.run(&format!("show {overlay}"));
        assert!(app.game.view.world.scene.lines.is_empty(), "{overlay}");
    }
    let shown = [(); 3].map(|()| {
        app.tap(&["F7"]);
        app.frames(2);
        [Overlay::States, Overlay::Navigation].map(|overlay| app.game.tools.shows(overlay))
    });
    assert_eq!(shown, [[true, false], [true, true], [false, false]]);
    let [culled, all] = ["culling on", "culling off"].map(|line| {
        app.run(line);
        app.game.view.draw().unwrap();
        app.game.view.stats.surfaces
    });
    assert!(culled < all, "{culled} of {all}");
    assert_eq!(app.errors(), [""; 0]);
}

#[test]
fn a_state_shows_above_its_actor() {
    let mut app = darts();
    app.run("world.spawn('mode', { position = vec(100, 0, 0) }):annotate('████')");
    // The actor counts as 24 units tall, and a unit at this distance is 1.6 pixels.
    let above = [(157, 86)];
    assert_eq!(app.colors(above), [[0; 3]]);
    app.run("show states");
    assert_ne!(app.colors(above), [[0; 3]]);
}

#[test]
fn why_answers_at_the_console_and_back_shows_the_past_with_a_free_camera() {
    let mut app = TestApp::new(&[(
        "base/scripts/lift.lua",
        "behaviour('Lift').tick = function(self)\nself.state.height = world.time() // 1\nend",
    )]);
    app.logic("me:add('Lift')");
    app.frames(200);
    app.run("why hieght");
    assert!(app.has_said("did you mean `height`?"));
    ["why height", "why position"].into_iter().for_each(|line| app.game.enter_line(line));
    app.until("the answer", |app| app.has_said("2 → 3, by base.Lift:tick at base/scripts/lift.lua:2"));
    app.until("the other answer", |app| app.has_said("position of"));

    let now = app.tick();
    app.run("back 2");
    let is_free = |app: &TestApp| matches!(app.game.view.viewpoint, brushfire_view::Viewpoint::Free { .. });
    assert!(is_free(&app) && (now - 250..now - 240).contains(&app.tick()), "{now} {}", app.tick());
    app.run("pause");
    assert!(!is_free(&app) && (now - 248..now - 230).contains(&app.tick()));
}

#[test]
fn one_key_saves_the_replay_of_an_error() {
    let mut app =
        TestApp::new(&[("base/scripts/a.lua", "behaviour('Fuse').tick = function() assert(world.time() < 1) end")]);
    app.logic("me:add('Fuse')");
    app.frames(100);
    app.tap(&["PageDown"]);
    let replay = brushfire_session::Replay::read(&app.folder.path().join("home/saves/error.replay")).unwrap();
    assert_eq!(replay.ticks(), 125);
}
