use brushfire_sim::{Command, Data};

use super::{DART, SCRIPT, TINY_BASE, TestMatch, WHOLE_GAME, on, race};
use crate::stored::{End, LARGEST, MOST_TICKS, Replay};
use crate::timeline::{Notice, REACH, Recording};

const THROWN: &str = "me:state('Thrower').thrown";
const DART_SPEED: &str = "math.round(vector.magnitude(me:state('Thrower').dart.velocity))";

#[test]
fn a_rewind_goes_back_ten_seconds_and_arrives_at_the_same_state() {
    let mut game = TestMatch::new(&[]);
    game.play(3_000);
    game.enter("world.spawn('crate') me.angles = vec(0, 5, 0)").unwrap();
    game.local.run(1, |_| Command { orders: vec![("hat".into(), Data::Bool(true))], ..Command::default() });
    game.play(332);
    let hash = game.hash();
    assert_eq!((game.local.rewind(), game.tick()), (Ok(REACH), 3_333 - 1_250));
    assert_eq!(game.ask(THROWN), "20");
    game.wait(REACH);
    assert_eq!((game.hash(), game.local.timeline.progress()), (hash, None));
}

#[test]
fn a_rewind_repeats_the_same_shot_with_the_new_numbers_however_long_the_edit_took() {
    let mut game = TestMatch::new(&[]);
    game.play(1_500);
    for speed in ["250", "40"] {
        game.wait(200);
        game.local.timeline.away = true;
        game.wait(20_000);
        game.edit(&[("base/actors/dart.xml", &DART.replace("100", speed))]);
        game.local.timeline.away = false;
        assert_eq!((game.rewind_and_watch(), game.tick()), (REACH, 1_700));
        assert_eq!([game.ask(THROWN), game.ask(DART_SPEED)], ["15", speed]);
    }
    game.play(100);
    assert_eq!((game.rewind_and_watch(), game.tick()), (REACH, 1_800));
}

#[test]
fn a_rewind_keeps_its_aim_and_its_actions_when_the_code_turns_the_player_or_renumbers_them() {
    let mut game = TestMatch::new(&[]);
    game.play(400);
    let manifest = TINY_BASE[0].1.replace("<Action", "<Action name='wave'/><Action");
    let script = SCRIPT.replace("self.state.beats += 1", "self.actor.angles = vector.zero");
    game.edit(&[("base/mod.xml", &manifest), ("base/scripts/game.lua", &script)]);
    assert_eq!(game.rewind_and_watch(), 400);
    assert_eq!([game.ask(THROWN), game.ask("me.angles.y")], ["4", "99"]);
}

#[test]
fn a_shot_in_the_very_frame_of_coming_back_is_rewound_too() {
    let mut game = TestMatch::new(&[]);
    game.wait(99);
    game.local.timeline.away = true;
    game.play(1);
    assert_eq!((game.rewind_and_watch(), game.ask(THROWN)), (100, "1".into()));
}

#[test]
fn a_new_key_takes_over_from_a_rewind_and_one_held_from_before_does_not() {
    let mut game = TestMatch::new(&[]);
    game.play(2_000);
    game.local.rewind().unwrap();
    game.play(10);
    game.wait(1);
    assert_eq!(game.local.timeline.progress(), Some((11, REACH - 11)));
    game.play(1);
    assert_eq!(game.local.timeline.progress(), None);
}

#[test]
fn history_stays_bounded_and_ends_with_its_match() {
    let mut game = TestMatch::new(&[]);
    for _ in 0..100 {
        game.wait(333);
        assert!((1..=12).contains(&game.local.timeline.history.snapshots()));
    }
    game.start_match(&on("yard"));
    assert_eq!(game.local.rewind().unwrap_err().message, "nothing has been played yet");

    game.ask("for _ = 1, 20000 do world.spawn('mode') end");
    game.wait(2);
    assert_eq!(game.local.timeline.history.snapshots(), 0);
    assert_eq!(game.local.rewind().unwrap_err().message, "a world of over 20000 actors keeps no history");
}

#[test]
fn a_replay_follows_console_lines_loads_rewinds_and_changes_of_map() {
    let mut game = TestMatch::new(&[]);
    let (save, replay) = (game.at("a.save"), game.at("a.replay"));
    game.play(150);
    game.enter("height = 99").unwrap();
    game.local.record(replay.clone()).unwrap();
    game.local.save(&save).unwrap();
    game.play(1_400);
    game.rewind_and_watch();
    game.start_match(&on("yard"));
    game.play(120);
    game.local.load(&save, true).unwrap();
    game.enter("world.spawn('crate') error('halfway')").unwrap_err();
    game.local.timeline.away = true;
    game.play(130);
    game.enter("me.position = vec(height or 50, 0, 0)").unwrap();
    assert_eq!(game.local.stop_recording(), Ok(true));
    assert_eq!(game.local.timeline.notices.pop(), Some(Notice::Recorded(replay.clone())));

    let (ending, _) = game.replay_afresh(&replay);
    assert_eq!((ending.comparison.hash, ending.comparison.recorded_hash), (game.hash(), game.hash()));
    assert!(ending.ticks >= 1_400 + REACH + 250 && ending.differences.is_empty(), "{ending:?}");
}

#[test]
fn a_replay_that_ends_differently_says_what_has_changed() {
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    game.play(150);
    game.local.stop_recording().unwrap();
    game.edit(&[("base/actors/dart.xml", &DART.replace("Needs tuning", "Just right"))]);
    assert!(game.replay_afresh(&replay).0.to_string().ends_with(", as recorded."));
    game.edit(&[("base/actors/dart.xml", &DART.replace("100", "5"))]);
    let (ending, _) = game.replay_afresh(&replay);
    assert!(!ending.is_as_recorded() && ending.to_string().ends_with(": the scripts or XML have changed."), "{ending}");

    game.local.record(replay.clone()).unwrap();
    game.play(100);
    game.edit(&[("base/actors/dart.xml", DART)]);
    game.local.stop_recording().unwrap();
    assert_eq!(game.replay_afresh(&replay).0.differences, ["the mods were edited during the recording"]);
}

#[test]
fn a_recording_ends_by_itself_while_it_can_still_be_read() {
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    assert!(game.local.record(game.at("base/mod.xml/a.replay")).is_err());
    game.local.record(replay.clone()).unwrap();
    (0..5_000).for_each(|_| drop(game.enter("1")));
    let why = "The recording ends here: a replay holds at most 4096 lines, jumps and reloads.";
    assert_eq!(game.local.timeline.notices, [Notice::Note(why.into()), Notice::Recorded(replay.clone())]);
    assert!(game.replay_afresh(&replay).0.is_as_recorded());
}

#[test]
fn a_recording_is_full_at_four_hours() {
    let game = TestMatch::new(&[]);
    let (sim, path) = (&game.local.runner.sim, game.at("a.replay"));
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
    let mut game = TestMatch::new(&[]);
    let (save, replay) = (game.at("a.save"), game.at("a.replay"));
    game.ask(&format!("me:state('Thrower').hoard = string.rep('x', {})", LARGEST / 2));
    game.local.save(&save).unwrap();
    game.ask("me:state('Thrower').hoard = nil");
    game.local.record(replay.clone()).unwrap();
    game.play(150);
    for _ in 0..2 {
        game.local.load(&save, true).unwrap();
        game.local.timeline.away = true;
        game.wait(10);
    }
    assert_eq!(game.local.timeline.notices.last(), Some(&Notice::Recorded(replay.clone())));
    let (ending, _) = game.replay_afresh(&replay);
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
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    game.play(500);
    eventually(|| Replay::read(&replay).is_ok_and(|it| it.ticks() >= 500 - 62));
    let (ending, _) = game.replay_afresh(&replay);
    assert!(ending.end == End::Cut && ending.is_as_recorded() && ending.comparison.ticks > 0, "{ending}");
    assert!(ending.to_string().starts_with("The recording was cut short"), "{ending}");
}

#[test]
fn an_earlier_recording_stays_until_the_new_one_has_play_in_it() {
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    game.play(300);
    game.local.record(replay.clone()).unwrap();
    game.edit(&[("base/actors/dart.xml", &DART.replace("100", "5"))]);
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(Replay::read(&replay).map(|it| (it.ticks(), it.end)), Ok((300, End::Whole)));
    game.play(70);
    eventually(|| Replay::read(&replay).is_ok_and(|it| it.ticks() <= 70));
}

#[test]
fn a_replay_shows_the_match_through_its_reloads_and_then_todays_files_take_over() {
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    game.play(150);
    game.enter("height = 7").unwrap();
    game.edit(&[("base/actors/dart.xml", &DART.replace("100", "250")), ("base/actors/flag.xml", "<Actor/>")]);
    game.enter("world.spawn('flag', { position = vec(0, 0, height or 1) })").unwrap();
    game.play(100);
    std::fs::remove_file(game.at("base/actors/flag.xml")).unwrap();
    game.start_match(&on("yard"));
    game.edit(&[("base/scripts/game.lua", &SCRIPT.replace("beats += 1", "beats += 2"))]);
    game.play(200);
    game.local.stop_recording().unwrap();
    let hash = game.hash();

    game.edit(&[("base/actors/dart.xml", &DART.replace("100", "40")), ("base/scripts/game.lua", SCRIPT)]);
    assert!(!game.replay_afresh(&replay).0.is_as_recorded());
    let ending = game.watch(&replay);
    assert_eq!((ending.comparison.hash, ending.ticks, game.local.timeline.own_mods().is_some()), (hash, 450, false));
    game.play(100);
    assert_eq!(game.ask(DART_SPEED), "40");
}

#[test]
fn a_reload_that_changes_no_code_is_repeated_by_the_check_too() {
    let mut game = TestMatch::new(&[]);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    game.enter("height = 7").unwrap();
    game.edit(&[("base/art/a.png", "")]);
    game.enter("me.position = vec(0, 0, height or 1)").unwrap();
    game.local.stop_recording().unwrap();
    assert!(game.replay_afresh(&replay).0.is_as_recorded());
}

#[test]
fn a_replay_needs_none_of_its_mods_and_leaves_a_match_that_can_be_played() {
    let (mut recorded, mut without) = (TestMatch::new(&WHOLE_GAME), TestMatch::new(&[]));
    let replay = recorded.at("a.replay");
    recorded.start_match(&race());
    recorded.local.record(replay.clone()).unwrap();
    recorded.play(150);
    recorded.local.stop_recording().unwrap();
    assert!(without.watch(&replay).is_as_recorded());
    without.play(100);
    assert_eq!([without.ask("has_mod('extra')"), without.ask(THROWN)], ["false", "2"]);
}

#[test]
fn a_replay_keeps_the_maps_that_it_was_played_on() {
    let stock = |name| std::fs::read(format!("{}/../../maps/{name}.bsp", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for file in ["base/maps/pit.bsp", "elsewhere/pit.bsp"] {
        let mut game = TestMatch::new(&[("elsewhere/notes.txt", "")]);
        let (replay, path) = (game.at("a.replay"), game.at(file));
        std::fs::write(&path, stock("range")).unwrap();
        game.edit(&[]);
        game.local.record(replay.clone()).unwrap();
        game.start_match(&on(if file.starts_with("base") { "pit" } else { path.to_str().unwrap() }));
        let probe = "me.position = world.trace({ from = vec(0, 0, 60), to = vec(9000, 0, 60) }).position / 2";
        game.enter(probe).unwrap();
        game.play(50);
        game.local.stop_recording().unwrap();

        std::fs::write(&path, stock("arena")).unwrap();
        assert!(!game.replay_afresh(&replay).0.is_as_recorded(), "{file}");
        assert!(game.watch(&replay).is_as_recorded(), "{file}");
        std::fs::remove_file(&path).unwrap();
        assert!(game.watch(&replay).is_as_recorded(), "{file}");
    }
}

#[test]
fn the_longest_line_of_the_console_is_recorded_and_a_longer_one_is_refused() {
    let mut game = TestMatch::new(&[]);
    let (replay, line) = (game.at("a.replay"), |length: usize| format!("#'{}'", "é".repeat(length - 3)));
    game.local.record(replay.clone()).unwrap();
    assert_eq!(game.enter(&line(4_096)), Ok("8186".into()));
    assert_eq!(game.enter(&line(4_097)), Err("a line can have at most 4096 characters".into()));
    game.local.stop_recording().unwrap();
    assert!(game.replay_afresh(&replay).0.is_as_recorded());
}

#[test]
fn a_fight_with_bots_is_the_same_after_a_load_a_replay_and_a_rewind() {
    let mut game = TestMatch::stock();
    let (save, replay) = (game.at("a.save"), game.at("a.replay"));
    game.play(700);
    game.local.save(&save).unwrap();
    game.local.record(replay.clone()).unwrap();
    game.play(1_500);
    game.local.stop_recording().unwrap();
    let hash = game.hash();
    assert_eq!(game.replay_afresh(&replay).0.comparison.hash, hash);
    game.rewind_and_watch();
    assert_eq!(game.hash(), hash);
    game.local.load(&save, true).unwrap();
    game.play(1_500);
    assert_eq!((game.hash(), game.local.runner.sim.errors()), (hash, 0));
}
