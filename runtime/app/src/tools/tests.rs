use std::fs;
use std::time::Duration;

use brushfire_content::Value;
use brushfire_render::Camera;
use brushfire_sim::Cost;
use egui::{Event, Key, Pos2, RawInput, Rect, pos2};
use glam::Vec3;

use super::completion::{Completions, Vocabulary};
use super::console::Prompt;
use super::instruction::{COMMANDS, find_actors, quote};
use super::meters::Meters;
use super::sheet::{Sheet, short_place};
use super::{Instruction, Lens, Overlay, Subject};
use crate::Message;
use crate::picture::FRAME;
use crate::testing::Trial;
use crate::timeline::tests::{Bench, DART, EXTRA, SCRIPT};

const WINDOW: Rect = Rect { min: Pos2::ZERO, max: pos2(1280.0, 720.0) };

fn lens(bench: &Bench) -> Lens {
    Lens { camera: Camera::default(), picture: WINDOW, viewer: bench.session.player }
}

fn subject(bench: &Bench, name: &str) -> Subject {
    Subject::named(name, &bench.session.sim.world(), bench.session.player, &lens(bench)).unwrap()
}

#[test]
fn a_line_is_a_command_or_else_lua() {
    let lua = |code: &str| Ok(Instruction::Lua(code.into()));
    let load = |name: &str, needs_its_mods| Ok(Instruction::Load { name: name.into(), needs_its_mods });
    for (line, meaning) in [
        (" me.position ", lua("me.position")),
        ("step = 3", lua("step = 3")),
        ("step", Ok(Instruction::Step(1))),
        ("map a b 3", Ok(Instruction::Map { name: "a b".into(), bots: Some(3) })),
        ("load", load("quick", true)),
        ("load \"my game\" anyway", load("my game", false)),
        ("set Dart.tint 1 0 0", Ok(Instruction::Set { property: "Dart.tint".into(), text: "1 0 0".into() })),
        ("give", Err("write `give ACTOR`")),
        ("rewind 5", Err("write `rewind`")),
        ("speed nan", Err("expected a number from 0.01 to 8, not `nan`")),
        ("step 0", Err("expected a number from 1 to 1250, not `0`")),
        ("map void -1", Err("expected a number from 0 to 255, not `-1`")),
        ("show shaeps", Err("there is no overlay `shaeps`; did you mean `shapes`?")),
    ] {
        assert_eq!(line.parse(), meaning.map_err(String::from), "{line}");
    }
}

#[test]
fn the_manual_has_every_command_and_overlay() {
    let manual = include_str!("../../../../docs/tuning.md");
    for name in COMMANDS.map(|it| it.0).into_iter().chain(Overlay::ALL.map(|it| it.0)) {
        assert!(manual.contains(&format!("| `{name}")), "{name}");
        assert!(name == "help" || name.parse() != Ok(Instruction::Help), "{name}");
    }
}

#[test]
fn an_actor_answers_to_any_ending_of_its_id() {
    let mut bench =
        Bench::new(&[EXTRA, ("mod/actors/toys/dart.xml", "<Actor/>"), ("mod/actors/toys/top.xml", "<Actor/>")]);
    let find = |name| find_actors(&bench.session.sim.catalog().definitions, name).map(|ids| ids.join(" "));
    assert_eq!(find("Toys\\Dart").unwrap(), "extra:toys/dart");
    assert_eq!(find("toys/*").unwrap(), "extra:toys/dart extra:toys/top");
    assert_eq!(find("dart").unwrap_err(), "`dart` could be base:dart or extra:toys/dart");
    assert_eq!(find("craet").unwrap_err(), "there is no actor `craet`; did you mean `crate`?");
    assert_eq!(bench.ask(&quote("a\"b\\n\u{e9}1")), "a\"b\\n\u{e9}1");
}

#[test]
fn completion_knows_commands_content_and_the_running_lua() {
    let mut bench = Bench::new(&[]);
    bench.ask("kit = { spanner = me }");
    bench.session.save(&bench.at("before.save")).unwrap();
    let (saves, inspected) = (bench.at(""), Subject::defined("base:dart"));
    let words = Vocabulary { sim: &bench.session.sim, saves: &saves, inspected: Some(&inspected) };
    for (line, completed) in [
        ("cul", Some("culling ")),
        ("culling f", Some("culling freeze")),
        ("spawn cr", Some("spawn crate")),
        ("map y", Some("map yard")),
        ("load ", Some("load before")),
        ("set d", Some("set Dart.speed")),
        ("x = world.nea", Some("x = world.nearest")),
        ("math.cla", Some("math.clamp")),
        ("me.vel", Some("me.velocity")),
        ("me:rem", Some("me:remove")),
        ("me:vel", None),
        ("kit.spanner:imp", Some("kit.spanner:impulse")),
        ("me:state('Thr", Some("me:state('Thrower")),
        ("print('é') nothing.", None),
        ("", None),
    ] {
        assert_eq!(Completions::of(line, words).agreed().as_deref(), completed, "{line}");
    }

    let mut prompt = Prompt::default();
    prompt.line = "show t".into();
    prompt.edited(words);
    let lines = [(); 4].map(|()| {
        prompt.complete(words);
        prompt.line.clone()
    });
    assert_eq!(lines, ["show tr", "show traces", "show triggers", "show traces"]);
}

#[test]
fn history_goes_both_ways_and_gives_the_draft_back() {
    let mut prompt = Prompt::default();
    for line in ["a", "b", " ", "a"] {
        prompt.line = line.into();
        prompt.submit();
    }
    prompt.line = "draft".into();
    let lines = [1, 1, 1, -1, -1, -1].map(|step| {
        prompt.recall(step);
        prompt.line.clone()
    });
    assert_eq!(lines, ["a", "b", "b", "a", "draft", "draft"]);
}

#[test]
fn aiming_picks_the_nearest_actor_that_can_be_seen() {
    let mut bench = Bench::new(&[("base/actors/gate.xml", r#"<Actor><PhysicsComponent Shape="Trigger"/></Actor>"#)]);
    for (spawn, expected) in [
        ("nil", "base:player"),
        ("world.spawn('dart', { parent = me })", "base:dart"),
        ("world.spawn('gate', { position = vec(50, 0, 0) })", "base:gate"),
        ("world.spawn('crate', { position = vec(200, 100, 0) })", "base:gate"),
        ("world.spawn('crate', { position = vec(200, 0, 0) })", "base:crate"),
    ] {
        bench.ask(spawn);
        assert_eq!(&*subject(&bench, "").definition, expected, "{spawn}");
    }
    let (lens, aside) = (lens(&bench), Vec3::new(200.0, 100.0, 0.0));
    assert!(lens.project(aside).unwrap().distance(pos2(320.0, 360.0)) < 0.01);
    let clicked = lens.pick(&bench.session.sim.world(), lens.through(pos2(320.0, 360.0))).unwrap();
    assert_eq!(bench.session.sim.world().get(clicked).unwrap().actor.position, aside);
}

#[test]
fn a_sheet_shows_state_timers_sources_and_what_a_script_overrode() {
    let mut bench = Bench::new(&[]);
    bench.play(100);
    let thrower = Sheet::of(&subject(&bench, "me"), &bench.session.sim).sections.pop().unwrap();
    let state: Vec<_> = thrower.state.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert!(state.ends_with(&["state.thrown 1".into(), "timer beat in 0.20s".into()]), "{state:?}");

    let handle = bench.ask("dart = me:state('Thrower').dart dart:set('Dart.speed', 5) return dart");
    let dart = subject(&bench, handle.trim_start_matches("actor "));
    let row = Sheet::of(&dart, &bench.session.sim).sections.remove(0).rows.remove(0);
    assert_eq!((row.defined, row.overridden), (Some(Value::Number(100.0)), Some(Value::Number(5.0))));
    assert_eq!(short_place(&row.source.unwrap(), &bench.session.sim.catalog().library), "base/actors/dart.xml:3");

    bench.ask("dart:remove()");
    let gone = Sheet::of(&dart, &bench.session.sim);
    assert_eq!((&*gone.title, gone.sections.len()), ("base:dart (gone)", 1));
}

#[test]
fn a_value_of_someone_elses_goes_into_a_patch() {
    let mut bench = Bench::new(&[EXTRA]);
    let (dart, sim) = (Subject::defined("base:dart"), &bench.session.sim);
    assert!(dart.set(sim, "Drat.speed", "1").unwrap_err().ends_with("no component `Drat`; did you mean `Dart`?"));
    assert!(dart.set(sim, "Dart.speed", "fast").unwrap_err().contains("fast"));
    assert!(dart.set(sim, "base.Dart.speed", "7").unwrap().ends_with("mod/actors/patches/base/dart.xml"));
    assert_eq!(fs::read_to_string(bench.at("base/actors/dart.xml")).unwrap(), DART);
    bench.edit(&[]);
    assert_eq!(bench.ask("world.definition('dart', 'Dart').speed"), "7");
}

#[test]
fn the_profile_adds_behaviours_up_by_mod() {
    let mut meters = Meters::default();
    let cost = |name: &str, micros: u64| (name.into(), Cost { calls: 10, steps: 0, nanos: micros * 1_000 });
    for _ in 0..2 {
        let costs = vec![cost("a.One", 30), cost("b.Two", 20), cost("b.Three", 50)];
        meters.count(Duration::from_millis(500), (Duration::from_micros(200), 10), costs);
    }
    let mods = meters.profile.by_mod();
    let rows = mods.iter().flat_map(|(owner, behaviours)| [owner].into_iter().chain(behaviours));
    let rows: Vec<_> = rows.map(|it| format!("{} {} {}", it.name, it.micros, it.calls)).collect();
    assert_eq!(rows, ["b 7 2", "Three 5 1", "Two 2 1", "a 3 1", "One 3 1"]);
}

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

impl Trial {
    /// Types it all within one frame.
    fn type_in(&mut self, text: &str) {
        let mut events: Vec<_> = text.chars().flat_map(keystroke).collect();
        while !(events.is_empty() && self.game.tools.typed_ahead.is_empty() && self.game.tools.queue.is_empty()) {
            let input =
                RawInput { screen_rect: Some(WINDOW), events: std::mem::take(&mut events), ..RawInput::default() };
            self.game.update(FRAME, input).unwrap();
        }
    }

    fn run(&mut self, line: &str) {
        self.game.enter_line(line);
        self.frames(2);
        self.until("the loading", |trial| !trial.game.is_loading());
    }

    fn tick(&self) -> u64 {
        self.game.session.as_ref().unwrap().sim.world().tick()
    }

    fn has_said(&self, words: &str) -> bool {
        self.game.reports.log.iter().any(|message| match message {
            Message::Printed(line) | Message::Note(line) => line.contains(words),
            Message::Diagnostic(problem) => problem.to_string().contains(words),
        })
    }
}

fn darts() -> Trial {
    Trial::new(&[("base/actors/dart.xml", DART), ("base/scripts/game.lua", SCRIPT), ("base/maps/yard.xml", "<World/>")])
}

#[test]
fn the_console_keeps_up_with_quick_typing_and_keeps_it_from_the_player() {
    let mut trial = darts();
    trial.tap(&["Backquote"]);
    trial.type_in("n = math.flo\t(1.5)\nn += 1 print(n) return n * 10\n^\n");
    assert_eq!(trial.printed(), ["2", "20", "3", "30"]);
    trial.type_in("nothing.here\n");
    assert!(trial.has_said("console: error: attempt to index nil"));

    trial.tap(&["W", "W"]);
    assert!(trial.game.wants_pointer() && trial.logic("me.position.x") == "0");
    trial.tap(&["Escape", "W"]);
    assert!(!trial.game.wants_pointer() && trial.logic("me.position.x") != "0");
}

#[test]
fn a_value_typed_in_the_inspector_reaches_its_file_and_then_the_game() {
    let mut trial = darts();
    trial.tap(&["F2"]);
    trial.type_in("dart\n");
    assert_eq!(trial.game.tools.inspector.subject, Some(Subject::defined("base:dart")));
    trial.type_in("speed\nfast\n");
    assert!(matches!(&trial.game.tools.inspector.outcome, Some(Err(problem)) if problem.contains("fast")));
    trial.type_in("250\n");
    trial.await_reload();
    let saved = fs::read_to_string(trial.folder.path().join("base/actors/dart.xml")).unwrap();
    assert_eq!([saved, trial.logic("world.spawn('dart').velocity.x")], [DART.replace("100", "250"), "250".into()]);
}

#[test]
fn time_pauses_steps_and_slows() {
    let mut trial = darts();
    let ticks_after = |line: &str| {
        trial.game.enter_line(line);
        trial.frames(1);
        let before = trial.tick();
        trial.frames(20);
        trial.tick() - before
    };
    assert_eq!(["pause", "step 7", "pause", "speed 0.25"].map(ticks_after), [0, 7, 40, 10]);
}

#[test]
fn the_quick_keys_save_load_and_rewind_across_maps() {
    let mut trial = darts();
    trial.tap(&["F9"]);
    assert!(trial.has_said("quick.save: error: there is no such save"));
    trial.game.controls.yaw = 70.0;
    trial.tap(&["F5"]);
    trial.run("map yard");
    assert_eq!([trial.logic("world.map()"), trial.logic("me.angles.y")], ["yard", "0"]);
    trial.tap(&["F9"]);
    trial.until("the loading", |trial| !trial.game.is_loading());
    trial.frames(50);
    assert_eq!([trial.logic("world.map()"), trial.logic("me.angles.y")], ["void", "70"]);

    trial.game.controls.yaw = 10.0;
    trial.frames(50);
    trial.tap(&["F6"]);
    let yaws = [25, 50].map(|frames| {
        trial.frames(frames);
        trial.game.controls.yaw
    });
    assert_eq!(yaws, [70.0, 10.0]);
}

#[test]
fn give_spawn_culling_and_the_overlays_work_in_the_stock_game() {
    let mut trial = Trial::stock(&[]);
    trial.run("give weapons/*");
    assert_eq!(trial.logic("#me:children('Weapon') == #world.definitions('Weapon')"), "true");
    trial.run("give projectiles/plasma");
    assert!(trial.has_said("was not taken") && trial.logic("#world.find { with = 'Projectile' }") == "0");
    trial.run("spawn players/player");
    assert_eq!(trial.logic("#world.find { with = 'Inventory', from = me.position, radius = 400 }"), "2");

    for overlay in ["shapes", "triggers", "traces", "navigation"] {
        trial.run(&format!("show {overlay}"));
        trial.run("world.trace { from = me.eye, to = me.eye + me.forward * 999 }");
        assert!(!trial.game.view.scene.lines.is_empty(), "{overlay}");
        trial.run(&format!("show {overlay}"));
        assert!(trial.game.view.scene.lines.is_empty(), "{overlay}");
    }
    let shown = [(); 3].map(|()| {
        trial.tap(&["F7"]);
        trial.frames(2);
        [Overlay::States, Overlay::Navigation].map(|overlay| trial.game.tools.shows(overlay))
    });
    assert_eq!(shown, [[true, false], [true, true], [false, false]]);
    let [culled, all] = ["culling on", "culling off"].map(|line| {
        trial.run(line);
        trial.game.draw().unwrap();
        trial.game.stats.surfaces
    });
    assert!(culled < all, "{culled} of {all}");
    assert_eq!(trial.errors(), [""; 0]);
}

#[test]
fn a_state_shows_above_its_actor() {
    let mut trial = darts();
    trial.run("world.spawn('mode', { position = vec(100, 0, 0) }):annotate('████')");
    // The actor counts as 24 units tall, and a unit at this distance is 1.6 pixels.
    let above = [(157, 86)];
    assert_eq!(trial.colors(above), [[0; 3]]);
    trial.run("show states");
    assert_ne!(trial.colors(above), [[0; 3]]);
}
