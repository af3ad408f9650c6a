use std::path::{Path, PathBuf};

use brushfire_content::{BaseLocation, Home, Scanner, Setup, find_openarena};
use brushfire_sim::{Command, Data, Input, Match, Program, Sim};

use super::{Ending, Notice, REACH, Recording, run_replay};
use crate::session::Session;
use crate::stored::{End, LARGEST, MOST_TICKS, Replay};

macro_rules! tiny {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../../fixtures/", $path)))
    };
}

const TINY_BASE: [(&str, &str); 8] = [
    tiny!("base/mod.xml"),
    tiny!("base/actors/mode.xml"),
    tiny!("base/actors/player.xml"),
    tiny!("base/actors/dart.xml"),
    tiny!("base/actors/crate.xml"),
    tiny!("base/maps/void.xml"),
    tiny!("base/maps/yard.xml"),
    tiny!("base/scripts/game.lua"),
];
pub const DART: &str = tiny!("base/actors/dart.xml").1;
pub const SCRIPT: &str = tiny!("base/scripts/game.lua").1;
pub const EXTRA: (&str, &str) = ("mod/mod.xml", r#"<Mod id="extra" version="1.2.0"><Requires mod="base"/></Mod>"#);

/// A match under the tiny `base`, with no view.
pub struct Bench {
    pub session: Session,
    scanner: Scanner,
    folder: tempfile::TempDir,
}

impl Bench {
    /// With these files added under `base/` or `mod/`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &[&TINY_BASE, files].concat());
        let mods = Vec::from_iter(Some(folder.path().join("mod")).filter(|it| it.exists()));
        let setup = Setup { mods, ..Setup::new(BaseLocation::Folder(folder.path().join("base"))) };
        Self::start(folder, setup, "void", 0)
    }

    /// A fight under the repository's own `base`.
    fn stock() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = BaseLocation::Folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let content = vec![find_openarena().expect("OpenArena's data is installed")];
        let home = Some(Home::at(folder.path()));
        Self::start(folder, Setup { content, home, ..Setup::new(base) }, "oa_dm1", 3)
    }

    fn start(folder: tempfile::TempDir, setup: Setup, map: &str, bots: usize) -> Self {
        let mut scanner = Scanner::new(setup);
        let mut session =
            Session::new(Sim::start(Program::build(scanner.scan_at_once()).unwrap(), &on(map)).unwrap(), None);
        session.seat("Player", bots).unwrap();
        Self { session, scanner, folder }
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves the files, and reloads.
    pub fn edit(&mut self, files: &[(&str, &str)]) {
        write(self.folder.path(), files);
        self.session.reload(Program::build(self.scanner.scan_at_once()).unwrap()).unwrap();
    }

    pub fn wait(&mut self, ticks: u64) {
        self.session.run(ticks as u32, |_| Command::default());
    }

    /// Walks in circles, and fires on every hundredth tick of the match.
    pub fn play(&mut self, ticks: u32) {
        let player = self.session.player.unwrap();
        self.session.run(ticks, |world| {
            let facing = Input::facing_as(&world.get(player).unwrap().actor);
            let mut input = Input { forward: 1.0, pitch: 0.0, yaw: (world.tick() / 4) as f32, ..facing };
            input.actions.set(world.catalog().action("fire").unwrap(), world.tick() % 100 == 99);
            input.into()
        });
    }

    /// Asks without leaving a line on the timeline.
    pub fn ask(&mut self, code: &str) -> String {
        self.session.sim.evaluate(code, self.session.player).unwrap()
    }

    pub fn tick(&self) -> u64 {
        self.session.sim.world().tick()
    }

    pub fn hash(&self) -> u64 {
        self.session.sim.hash()
    }

    pub fn replay_afresh(&self, path: &Path) -> (Ending, Sim) {
        run_replay(build(self.scanner.setup()), path, |_| {}).unwrap()
    }

    /// Plays a replay on the mods that it carries, up to its end.
    pub fn watch(&mut self, path: &Path) -> Ending {
        let own = Scanner::new(self.scanner.setup().clone()).scan_at_once();
        self.session = Session::watching(own, path, Replay::read(path).unwrap()).unwrap();
        self.wait(self.session.timeline.progress().map_or(0, |(_, left)| left));
        let ending = |notice: &Notice| if let Notice::Replayed(ending) = notice { Some(ending.clone()) } else { None };
        let notices = &self.session.timeline.notices;
        notices.iter().find_map(ending).unwrap_or_else(|| panic!("{notices:?}"))
    }

    pub fn start_match(&mut self, settings: &Match) {
        self.session.sim.restart(settings).unwrap();
        self.session.seat("Player", 0).unwrap();
    }

    fn rewind_and_watch(&mut self) -> u64 {
        let ticks = self.session.rewind().unwrap();
        self.wait(ticks);
        assert_eq!(self.session.timeline.progress(), None);
        ticks
    }
}

pub fn on(map: &str) -> Match {
    Match { map: Some(map.into()), ..Match::default() }
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        brushfire_content::write_atomically(&folder.join(name), text.as_bytes()).unwrap();
    }
}

fn build(setup: &Setup) -> Program {
    Program::build(Scanner::new(setup.clone()).scan_at_once()).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

const THROWN: &str = "me:state('Thrower').thrown";
const DART_SPEED: &str = "math.round(vector.magnitude(me:state('Thrower').dart.velocity))";

#[test]
fn a_rewind_goes_back_ten_seconds_and_arrives_at_the_same_state() {
    let mut bench = Bench::new(&[]);
    bench.play(3_000);
    bench.session.evaluate("world.spawn('crate') me.angles = vec(0, 5, 0)").unwrap();
    bench.session.run(1, |_| Command { orders: vec![("hat".into(), Data::Bool(true))], ..Command::default() });
    bench.play(332);
    let hash = bench.hash();
    assert_eq!((bench.session.rewind(), bench.tick()), (Ok(REACH), 3_333 - 1_250));
    assert_eq!(bench.ask(THROWN), "20");
    bench.wait(REACH);
    assert_eq!((bench.hash(), bench.session.timeline.progress()), (hash, None));
}

#[test]
fn a_rewind_repeats_the_same_shot_with_the_new_numbers_however_long_the_edit_took() {
    let mut bench = Bench::new(&[]);
    bench.play(1_500);
    for speed in ["250", "40"] {
        bench.wait(200);
        bench.session.timeline.away = true;
        bench.wait(20_000);
        bench.edit(&[("base/actors/dart.xml", &DART.replace("100", speed))]);
        bench.session.timeline.away = false;
        assert_eq!((bench.rewind_and_watch(), bench.tick()), (REACH, 1_700));
        assert_eq!([bench.ask(THROWN), bench.ask(DART_SPEED)], ["15", speed]);
    }
    bench.play(100);
    assert_eq!((bench.rewind_and_watch(), bench.tick()), (REACH, 1_800));
}

#[test]
fn a_rewind_keeps_its_aim_and_its_actions_when_the_code_turns_the_player_or_renumbers_them() {
    let mut bench = Bench::new(&[]);
    bench.play(400);
    let manifest = TINY_BASE[0].1.replace("<Action", "<Action name='wave'/><Action");
    let script = SCRIPT.replace("self.state.beats += 1", "self.actor.angles = vector.zero");
    bench.edit(&[("base/mod.xml", &manifest), ("base/scripts/game.lua", &script)]);
    assert_eq!(bench.rewind_and_watch(), 400);
    assert_eq!([bench.ask(THROWN), bench.ask("me.angles.y")], ["4", "99"]);
}

#[test]
fn a_shot_in_the_very_frame_of_coming_back_is_rewound_too() {
    let mut bench = Bench::new(&[]);
    bench.wait(99);
    bench.session.timeline.away = true;
    bench.play(1);
    assert_eq!((bench.rewind_and_watch(), bench.ask(THROWN)), (100, "1".into()));
}

#[test]
fn a_new_key_takes_over_from_a_rewind_and_one_held_from_before_does_not() {
    let mut bench = Bench::new(&[]);
    bench.play(2_000);
    bench.session.rewind().unwrap();
    bench.play(10);
    bench.wait(1);
    assert_eq!(bench.session.timeline.progress(), Some((11, REACH - 11)));
    bench.play(1);
    assert_eq!(bench.session.timeline.progress(), None);
}

#[test]
fn history_stays_bounded_and_ends_with_its_match() {
    let mut bench = Bench::new(&[]);
    for _ in 0..100 {
        bench.wait(333);
        assert!((1..=12).contains(&bench.session.timeline.history.snapshots()));
    }
    bench.session.sim.restart(&on("yard")).unwrap();
    bench.session.seat("Player", 0).unwrap();
    assert_eq!(bench.session.rewind().unwrap_err().message, "nothing has been played yet");

    bench.ask("for _ = 1, 20000 do world.spawn('mode') end");
    bench.wait(2);
    assert_eq!(bench.session.timeline.history.snapshots(), 0);
    assert_eq!(bench.session.rewind().unwrap_err().message, "a world of over 20000 actors keeps no history");
}

#[test]
fn a_replay_follows_console_lines_loads_rewinds_and_changes_of_map() {
    let mut bench = Bench::new(&[]);
    let (save, replay) = (bench.at("a.save"), bench.at("a.replay"));
    bench.play(150);
    bench.session.evaluate("height = 99").unwrap();
    bench.session.record(replay.clone()).unwrap();
    bench.session.save(&save).unwrap();
    bench.play(1_400);
    bench.rewind_and_watch();
    bench.session.sim.restart(&on("yard")).unwrap();
    bench.session.seat("Player", 0).unwrap();
    bench.play(120);
    bench.session.load(&save, true).unwrap();
    bench.session.evaluate("world.spawn('crate') error('halfway')").unwrap_err();
    bench.session.timeline.away = true;
    bench.play(130);
    bench.session.evaluate("me.position = vec(height or 50, 0, 0)").unwrap();
    assert_eq!(bench.session.stop_recording(), Ok(true));
    assert_eq!(bench.session.timeline.notices.pop(), Some(Notice::Recorded(replay.clone())));

    let (ending, _) = bench.replay_afresh(&replay);
    assert_eq!((ending.comparison.hash, ending.comparison.recorded_hash), (bench.hash(), bench.hash()));
    assert!(ending.ticks >= 1_400 + REACH + 250 && ending.differences.is_empty(), "{ending:?}");
}

#[test]
fn a_replay_that_ends_differently_says_what_has_changed() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    bench.session.record(replay.clone()).unwrap();
    bench.play(150);
    bench.session.stop_recording().unwrap();
    bench.edit(&[("base/actors/dart.xml", &DART.replace("Needs tuning", "Just right"))]);
    assert!(bench.replay_afresh(&replay).0.to_string().ends_with(", as recorded."));
    bench.edit(&[("base/actors/dart.xml", &DART.replace("100", "5"))]);
    let (ending, _) = bench.replay_afresh(&replay);
    assert!(!ending.is_as_recorded() && ending.to_string().ends_with(": the scripts or XML have changed."), "{ending}");

    bench.session.record(replay.clone()).unwrap();
    bench.play(100);
    bench.edit(&[("base/actors/dart.xml", DART)]);
    bench.session.stop_recording().unwrap();
    assert_eq!(bench.replay_afresh(&replay).0.differences, ["the mods were edited during the recording"]);
}

#[test]
fn a_recording_ends_by_itself_while_it_can_still_be_read() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    assert!(bench.session.record(bench.at("base/mod.xml/a.replay")).is_err());
    bench.session.record(replay.clone()).unwrap();
    (0..5_000).for_each(|_| drop(bench.session.evaluate("1")));
    let why = "The recording ends here: a replay holds at most 4096 lines, jumps and reloads.";
    assert_eq!(bench.session.timeline.notices, [Notice::Note(why.into()), Notice::Recorded(replay.clone())]);
    assert!(bench.replay_afresh(&replay).0.is_as_recorded());
}

#[test]
fn a_recording_is_full_at_four_hours() {
    let bench = Bench::new(&[]);
    let (sim, path) = (&bench.session.sim, bench.at("a.replay"));
    let mut recording = Recording::start(path.clone(), sim, None).unwrap();
    for (ticks, limit) in [(MOST_TICKS - 1, None), (1, Some("4 hours"))] {
        let tape = recording.tape(sim, None);
        (0..ticks).for_each(|_| tape.add_tick(&[], &Command::default()));
        assert_eq!(recording.limit_reached().as_deref(), limit);
    }
    recording.finish(sim, None).unwrap();
    assert_eq!(Replay::read(&path).unwrap().ticks(), MOST_TICKS);
}

#[test]
fn a_recording_keeps_all_that_came_before_a_jump_that_does_not_fit() {
    let mut bench = Bench::new(&[]);
    let (save, replay) = (bench.at("a.save"), bench.at("a.replay"));
    bench.ask(&format!("me:state('Thrower').hoard = string.rep('x', {})", LARGEST / 2));
    bench.session.save(&save).unwrap();
    bench.ask("me:state('Thrower').hoard = nil");
    bench.session.record(replay.clone()).unwrap();
    bench.play(150);
    for _ in 0..2 {
        bench.session.load(&save, true).unwrap();
        bench.session.timeline.away = true;
        bench.wait(10);
    }
    assert_eq!(bench.session.timeline.notices.last(), Some(&Notice::Recorded(replay.clone())));
    let (ending, _) = bench.replay_afresh(&replay);
    assert!(ending.ticks == 160 && ending.end == End::Whole && ending.is_as_recorded(), "{ending}");
}

/// Waits for the recorder's thread.
fn eventually(holds: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed().as_secs() < 60);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn a_recording_that_is_never_ended_has_all_but_its_last_half_second() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    bench.session.record(replay.clone()).unwrap();
    bench.play(500);
    eventually(|| Replay::read(&replay).is_ok_and(|it| it.ticks() >= 500 - 62));
    let (ending, _) = bench.replay_afresh(&replay);
    assert!(ending.end == End::Cut && ending.is_as_recorded() && ending.comparison.ticks > 0, "{ending}");
    assert!(ending.to_string().starts_with("The recording was cut short"), "{ending}");
}

#[test]
fn an_earlier_recording_stays_until_the_new_one_has_play_in_it() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    bench.session.record(replay.clone()).unwrap();
    bench.play(300);
    bench.session.record(replay.clone()).unwrap();
    bench.edit(&[("base/actors/dart.xml", &DART.replace("100", "5"))]);
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(Replay::read(&replay).map(|it| (it.ticks(), it.end)), Ok((300, End::Whole)));
    bench.play(70);
    eventually(|| Replay::read(&replay).is_ok_and(|it| it.ticks() <= 70));
}

#[test]
fn a_replay_shows_the_match_through_its_reloads_and_then_todays_files_take_over() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    bench.session.record(replay.clone()).unwrap();
    bench.play(150);
    bench.session.evaluate("height = 7").unwrap();
    bench.edit(&[("base/actors/dart.xml", &DART.replace("100", "250")), ("base/actors/flag.xml", "<Actor/>")]);
    bench.session.evaluate("world.spawn('flag', { position = vec(0, 0, height or 1) })").unwrap();
    bench.play(100);
    std::fs::remove_file(bench.at("base/actors/flag.xml")).unwrap();
    bench.start_match(&on("yard"));
    bench.edit(&[("base/scripts/game.lua", &SCRIPT.replace("beats += 1", "beats += 2"))]);
    bench.play(200);
    bench.session.stop_recording().unwrap();
    let hash = bench.hash();

    bench.edit(&[("base/actors/dart.xml", &DART.replace("100", "40")), ("base/scripts/game.lua", SCRIPT)]);
    assert!(!bench.replay_afresh(&replay).0.is_as_recorded());
    let ending = bench.watch(&replay);
    assert_eq!((ending.comparison.hash, ending.ticks, bench.session.timeline.own_mods().is_some()), (hash, 450, false));
    bench.play(100);
    assert_eq!(bench.ask(DART_SPEED), "40");
}

#[test]
fn a_reload_that_changes_no_code_is_repeated_by_the_check_too() {
    let mut bench = Bench::new(&[]);
    let replay = bench.at("a.replay");
    bench.session.record(replay.clone()).unwrap();
    bench.session.evaluate("height = 7").unwrap();
    bench.edit(&[("base/art/a.png", "")]);
    bench.session.evaluate("me.position = vec(0, 0, height or 1)").unwrap();
    bench.session.stop_recording().unwrap();
    assert!(bench.replay_afresh(&replay).0.is_as_recorded());
}

/// A mod that supplies all that a match can be made of.
pub const WHOLE_GAME: [(&str, &str); 5] = [
    EXTRA,
    ("mod/actors/race.xml", r#"<Actor><RulesComponent role="mode" player="racer"/></Actor>"#),
    ("mod/actors/racer.xml", r#"<Actor extends="base:player"/>"#),
    ("mod/actors/rain.xml", "<Actor><RulesComponent/></Actor>"),
    ("mod/maps/track.xml", r#"<World><Actor resource="base:crate"/></World>"#),
];

pub fn race() -> Match {
    Match { mode: Some("race".into()), mutators: vec!["rain".into()], ..on("track") }
}

#[test]
fn a_replay_needs_none_of_its_mods_and_leaves_a_match_that_can_be_played() {
    let (mut recorded, mut without) = (Bench::new(&WHOLE_GAME), Bench::new(&[]));
    let replay = recorded.at("a.replay");
    recorded.start_match(&race());
    recorded.session.record(replay.clone()).unwrap();
    recorded.play(150);
    recorded.session.stop_recording().unwrap();
    assert!(without.watch(&replay).is_as_recorded());
    without.play(100);
    assert_eq!([without.ask("has_mod('extra')"), without.ask(THROWN)], ["false", "2"]);
}

#[test]
fn a_replay_keeps_the_maps_that_it_was_played_on() {
    let stock = |name| std::fs::read(format!("{}/../../maps/{name}.bsp", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for file in ["base/maps/pit.bsp", "elsewhere/pit.bsp"] {
        let mut bench = Bench::new(&[("elsewhere/notes.txt", "")]);
        let (replay, path) = (bench.at("a.replay"), bench.at(file));
        std::fs::write(&path, stock("range")).unwrap();
        bench.edit(&[]);
        bench.session.record(replay.clone()).unwrap();
        bench.start_match(&on(if file.starts_with("base") { "pit" } else { path.to_str().unwrap() }));
        let probe = "me.position = world.trace({ from = vec(0, 0, 60), to = vec(9000, 0, 60) }).position / 2";
        bench.session.evaluate(probe).unwrap();
        bench.play(50);
        bench.session.stop_recording().unwrap();

        std::fs::write(&path, stock("arena")).unwrap();
        assert!(!bench.replay_afresh(&replay).0.is_as_recorded(), "{file}");
        assert!(bench.watch(&replay).is_as_recorded(), "{file}");
        std::fs::remove_file(&path).unwrap();
        assert!(bench.watch(&replay).is_as_recorded(), "{file}");
    }
}

#[test]
fn the_longest_line_of_the_console_is_recorded_and_a_longer_one_is_refused() {
    let mut bench = Bench::new(&[]);
    let (replay, line) = (bench.at("a.replay"), |length: usize| format!("#'{}'", "é".repeat(length - 3)));
    bench.session.record(replay.clone()).unwrap();
    assert_eq!(bench.session.evaluate(&line(4_096)), Ok("8186".into()));
    assert_eq!(bench.session.evaluate(&line(4_097)), Err("a line can have at most 4096 characters".into()));
    bench.session.stop_recording().unwrap();
    assert!(bench.replay_afresh(&replay).0.is_as_recorded());
}

#[test]
fn a_fight_with_bots_is_the_same_after_a_load_a_replay_and_a_rewind() {
    let mut bench = Bench::stock();
    let (save, replay) = (bench.at("a.save"), bench.at("a.replay"));
    bench.play(700);
    bench.session.save(&save).unwrap();
    bench.session.record(replay.clone()).unwrap();
    bench.play(1_500);
    bench.session.stop_recording().unwrap();
    let hash = bench.hash();
    assert_eq!(bench.replay_afresh(&replay).0.comparison.hash, hash);
    bench.rewind_and_watch();
    assert_eq!(bench.hash(), hash);
    bench.session.load(&save, true).unwrap();
    bench.play(1_500);
    assert_eq!((bench.hash(), bench.session.sim.errors()), (hash, 0));
}
