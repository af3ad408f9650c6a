//! What scripts keep: their storage, their saves, and the data that they carry to another map.

use brushfire_content::Home;

use super::{SCRIPT, TestMatch};
use crate::stored::StoreFile;
use crate::{Notice, Persistence};

const COUNTER: &str = r#"
local pressed = Thrower.pressed
function Thrower:pressed(action)
	pressed(self, action)
	storage.set("darts", (storage.get("darts") or 0) + 1)
end
"#;
const DARTS: &str = r#"storage.get("darts")"#;

impl TestMatch {
    fn counting() -> Self {
        let mut game = Self::new(&[("base/scripts/game.lua", &format!("{SCRIPT}{COUNTER}"))]);
        game.keep_in(&game.home());
        game
    }

    fn home(&self) -> Home {
        Home::at(self.at("home"))
    }

    fn keep_in(&mut self, home: &Home) {
        self.local.persist(Persistence::in_home(home));
    }

    fn on_disk(&mut self, key: &str) -> Option<f64> {
        self.local.runner.finish_writing();
        StoreFile::read(&self.home().storage().join("base.store")).unwrap().values.get("", key)?.data.number()
    }
}

#[test]
fn storage_outlasts_the_run_and_a_load_and_a_rewind_counts_nothing_twice() {
    let mut game = TestMatch::counting();
    game.play(250);
    game.local.save(&game.at("early.save")).unwrap();
    game.play(300);
    assert_eq!(game.on_disk("darts"), Some(5.0));
    game.rewind_and_watch();
    game.wait(1);
    assert_eq!((game.ask(DARTS), game.on_disk("darts")), ("5".into(), Some(5.0)));
    game.local.load(&game.at("early.save"), true).unwrap();
    assert_eq!((game.tick(), game.ask(DARTS)), (250, "5".into()));

    let mut later = TestMatch::counting();
    later.keep_in(&game.home());
    assert_eq!(later.ask(DARTS), "5");
}

#[test]
fn a_replay_brings_its_own_storage_and_leaves_the_players_alone() {
    let (mut author, mut watcher) = (TestMatch::counting(), TestMatch::counting());
    author.enter(r#"storage.set("darts", 40)"#).unwrap();
    author.local.record(author.at("a.replay")).unwrap();
    author.play(250);
    author.local.stop_recording().unwrap();
    assert_eq!(author.replay_afresh(&author.at("a.replay")).1.sim.hash(), author.hash());

    watcher.play(150);
    watcher.local.replay(&author.at("a.replay")).unwrap();
    watcher.wait(150);
    assert_eq!((watcher.ask(DARTS), watcher.on_disk("darts")), ("41".into(), Some(1.0)));
    watcher.wait(200);
    assert_eq!((watcher.ask(DARTS), watcher.on_disk("darts")), ("1".into(), Some(1.0)));
}

#[test]
fn two_games_in_one_home_keep_each_others_keys() {
    let (mut one, mut other) = (TestMatch::counting(), TestMatch::counting());
    other.keep_in(&one.home());
    one.enter(r#"storage.set("one", 1)"#).unwrap();
    one.local.runner.finish_writing();
    other.enter(r#"storage.set("other", 2)"#).unwrap();
    other.local.runner.finish_writing();
    assert_eq!([one.on_disk("one"), one.on_disk("other")], [Some(1.0), Some(2.0)]);
}

#[test]
fn a_store_that_cannot_be_read_is_reported_and_never_overwritten() {
    let mut game = TestMatch::counting();
    let (file, later) = (game.home().storage().join("base.store"), b"BRUSHSTO\xff\0\0\0");
    brushfire_content::write_atomically(&file, later).unwrap();
    game.keep_in(&game.home());
    assert!(game.local.runner.sim.take_diagnostics()[0].message.contains("from a later Brushfire"));
    game.play(150);
    game.local.runner.finish_writing();
    assert_eq!(std::fs::read(file).unwrap(), later);
}

#[test]
fn a_script_saves_apart_from_the_player_and_its_load_is_replayed() {
    let mut game = TestMatch::counting();
    game.local.record(game.at("a.replay")).unwrap();
    game.play(150);
    game.enter(r#"world.save("half way")"#).unwrap();
    assert!(game.local.timeline.notices.contains(&Notice::Saved(game.home().saves().join("base/half way.save"))));
    for load in ["world.load()", r#"world.load("half way")"#] {
        game.play(100);
        game.enter(load).unwrap();
        assert_eq!(game.tick(), 150);
    }
    game.play(10);
    game.local.stop_recording().unwrap();
    assert_eq!(game.replay_afresh(&game.at("a.replay")).1.sim.hash(), game.hash());

    game.enter(r#"world.load("never written")"#).unwrap();
    assert_eq!(game.tick(), 160, "play goes on");
    for name in ["../up", "", "nul", "a:b"] {
        assert!(game.enter(&format!("world.save({name:?})")).unwrap_err().contains("cannot be the name of a save"));
    }
}
