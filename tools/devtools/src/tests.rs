use std::fs;
use std::time::Duration;

use brushfire_content::{BaseLocation, Scanner, Setup, Value, write_atomically};
use brushfire_mapc::{BakeMode, CachingCompiler};
use brushfire_render::Camera;
use brushfire_session::{LocalMatch, MatchSetup};
use brushfire_sim::commands::{ENGINE_COMMANDS, find_actors};
use brushfire_sim::{Cost, Input, Program, Sim};
use egui::{Pos2, Rect, pos2};
use glam::Vec3;

use crate::completion::{CompletionContext, Completions};
use crate::console::Prompt;
use crate::instruction::COMMANDS;
use crate::meters::Meters;
use crate::sheet::{PropertySheet, short_place};
use crate::{Instruction, Overlay, Picker, Selection, TimeInstruction, help};

const WINDOW: Rect = Rect { min: Pos2::ZERO, max: pos2(1280.0, 720.0) };
const BASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/base");

/// A match under a copy of the tiny `base`, and a mod `extra` that has these files.
pub struct TestMatch {
    pub local: LocalMatch,
    scanner: Scanner,
    folder: tempfile::TempDir,
}

impl TestMatch {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::on(None, files)
    }

    pub fn on(map: Option<&str>, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, bytes: &[u8]| write_atomically(&folder.path().join(name), bytes).unwrap();
        let actors = ["mode", "player", "dart", "crate"].map(|name| format!("actors/{name}.xml"));
        for name in actors.iter().map(String::as_str).chain(["mod.xml", "maps/yard.xml", "scripts/game.lua"]) {
            write(&format!("base/{name}"), &fs::read(format!("{BASE}/{name}")).unwrap());
        }
        write("mod/mod.xml", br#"<Mod id="extra"><Requires mod="base"/></Mod>"#);
        files.iter().for_each(|(name, text)| write(name, text.as_bytes()));
        let (base, mods) = (BaseLocation::Folder(folder.path().join("base")), vec![folder.path().join("mod")]);
        let compiler = CachingCompiler::new(folder.path().join("cache"), BakeMode::Skip);
        let mut setup = MatchSetup::default();
        setup.settings.map = map.map(str::to_owned);
        let mut scanner =
            Scanner::new(Setup { mods, compiler: Some(std::sync::Arc::new(compiler)), ..Setup::new(base) });
        let program = Program::build(scanner.scan_at_once()).unwrap();
        Self { local: LocalMatch::start(program, &setup, "Player").unwrap(), scanner, folder }
    }

    pub fn sim(&self) -> &Sim {
        &self.local.runner.sim
    }

    pub fn reload(&mut self) {
        self.local.reload(Program::build(self.scanner.scan_at_once()).unwrap()).unwrap();
    }

    pub fn at(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    pub fn ask(&mut self, code: &str) -> String {
        self.local.runner.sim.evaluate(code, self.local.runner.player).unwrap()
    }
}

fn picker(game: &TestMatch) -> Picker {
    Picker { camera: Camera::default(), picture: WINDOW, viewer: game.local.runner.player }
}

fn selection(game: &TestMatch, name: &str) -> Selection {
    Selection::named(name, &game.sim().world(), game.local.runner.player, &picker(game)).unwrap()
}

#[test]
fn a_line_is_a_command_or_else_lua() {
    let lua = |code: &str| Ok(Instruction::Line(code.into()));
    let load =
        |name: &str, needs_its_mods| Ok(Instruction::Time(TimeInstruction::Load { name: name.into(), needs_its_mods }));
    for (line, meaning) in [
        (" me.position ", lua("me.position")),
        ("step = 3", lua("step = 3")),
        ("step", Ok(Instruction::Time(TimeInstruction::Step(1)))),
        ("map a b 3", Ok(Instruction::Map { name: "a b".into(), bots: Some(3) })),
        ("load", load("quick", true)),
        ("load \"my game\" anyway", load("my game", false)),
        (
            "set Dart.tint 1 0 0",
            Ok(Instruction::Set { property: "Dart.tint".into(), text: "1 0 0".into(), gesture: None }),
        ),
        ("spawn", Err("write `spawn ACTOR`")),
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
    let manual = include_str!("../../../docs/tuning.md");
    for name in COMMANDS.map(|it| it.0).into_iter().chain(Overlay::ALL.map(|it| it.0)) {
        assert!(manual.contains(&format!("| `{name}")), "{name}");
        assert!(name == "help" || name.parse() != Ok(Instruction::Help), "{name}");
    }
    assert!(COMMANDS.iter().all(|it| ENGINE_COMMANDS.contains(&it.0)), "a mod could declare the same");
}

#[test]
fn an_actor_answers_to_any_ending_of_its_id() {
    let game = TestMatch::new(&[("mod/actors/toys/dart.xml", "<Actor/>"), ("mod/actors/toys/top.xml", "<Actor/>")]);
    let find = |name| find_actors(&game.sim().catalog().definitions, name).map(|ids| ids.join(" "));
    assert_eq!(find("Toys\\Dart").unwrap(), "extra:toys/dart");
    assert_eq!(find("toys/*").unwrap(), "extra:toys/dart extra:toys/top");
    assert_eq!(find("dart").unwrap_err(), "`dart` could be base:dart or extra:toys/dart");
    assert_eq!(find("craet").unwrap_err(), "there is no actor `craet`; did you mean `crate`?");
}

#[test]
fn completion_knows_commands_content_and_the_running_lua() {
    let commands = "command('lamp', { takes = { 'dim', 'bright' }, doc = 'Sets the lamp' }, print)
        command('throw', { takes = 'actors' }, print)";
    let mut game = TestMatch::new(&[("mod/scripts/commands.lua", commands)]);
    assert_eq!(help(game.sim().catalog())[0], "lamp dim|bright                Sets the lamp");
    game.ask("kit = { spanner = me }");
    game.local.save(&game.at("before.save")).unwrap();
    let (saves, inspected) = (game.at(""), Selection::defined("base:dart"));
    let words = CompletionContext { sim: game.sim(), saves: &saves, inspected: Some(&inspected) };
    for (line, completed) in [
        ("cul", Some("culling ")),
        ("culling f", Some("culling freeze")),
        ("spawn cr", Some("spawn crate")),
        ("lam", Some("lamp ")),
        ("lamp b", Some("lamp bright")),
        ("throw cr", Some("throw crate")),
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
    let mut game = TestMatch::new(&[("base/actors/gate.xml", r#"<Actor><PhysicsComponent Shape="Trigger"/></Actor>"#)]);
    for (spawn, expected) in [
        ("nil", "base:player"),
        ("world.spawn('dart', { parent = me })", "base:dart"),
        ("world.spawn('gate', { position = vec(50, 0, 0) })", "base:gate"),
        ("world.spawn('crate', { position = vec(200, 100, 0) })", "base:gate"),
        ("world.spawn('crate', { position = vec(200, 0, 0) })", "base:crate"),
    ] {
        game.ask(spawn);
        assert_eq!(&*selection(&game, "").definition, expected, "{spawn}");
    }
    let (picker, aside) = (picker(&game), Vec3::new(200.0, 100.0, 0.0));
    assert!(picker.project(aside).unwrap().distance(pos2(320.0, 360.0)) < 0.01);
    let clicked = picker.pick(&game.sim().world(), picker.through(pos2(320.0, 360.0))).unwrap();
    assert_eq!(game.sim().world().get(clicked).unwrap().actor.position, aside);
}

#[test]
fn a_sheet_shows_state_timers_sources_and_what_a_script_overrode() {
    let mut game = TestMatch::new(&[]);
    game.local.run(100, |world| {
        let mut input = Input::default();
        input.actions.set(world.catalog().action("fire").unwrap(), world.tick() == 99);
        input.into()
    });
    let thrower = PropertySheet::of(&selection(&game, "me"), game.sim()).sections.pop().unwrap();
    let state: Vec<_> = thrower.state.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert!(state.ends_with(&["state.thrown 1".into(), "timer beat in 0.20s".into()]), "{state:?}");

    let handle = game.ask("dart = me:state('Thrower').dart dart:set('Dart.speed', 5) return dart");
    let dart = selection(&game, handle.trim_start_matches("actor "));
    let row = PropertySheet::of(&dart, game.sim()).sections.remove(0).rows.remove(0);
    assert_eq!((row.defined, row.overridden), (Some(Value::Number(100.0)), Some(Value::Number(5.0))));
    assert_eq!(short_place(&row.source.unwrap(), &game.sim().catalog().library), "base/actors/dart.xml:3");

    game.ask("dart:remove()");
    let gone = PropertySheet::of(&dart, game.sim());
    assert_eq!((&*gone.title, gone.sections.len()), ("base:dart (gone)", 1));
}

#[test]
fn a_value_of_someone_elses_goes_into_a_patch() {
    let mut game = TestMatch::new(&[]);
    let (dart, sim) = (Selection::defined("base:dart"), game.sim());
    assert!(dart.set(sim, "Drat.speed", "1").err().unwrap().ends_with("no component `Drat`; did you mean `Dart`?"));
    assert!(dart.set(sim, "Dart.speed", "fast").err().unwrap().contains("fast"));
    assert!(
        dart.set(sim, "base.Dart.speed", "7").unwrap().file().unwrap().ends_with("mod/actors/patches/base/dart.xml")
    );
    assert_eq!(
        fs::read_to_string(game.at("base/actors/dart.xml")).unwrap(),
        fs::read_to_string(format!("{BASE}/actors/dart.xml")).unwrap()
    );
    game.reload();
    assert_eq!(game.ask("world.definition('dart', 'Dart').speed"), "7");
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
