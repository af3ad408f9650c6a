//! The journal: scrubbing through it, asking why, and the replay of an error.

use brushfire_sim::journal::{MINUTE, MarkKind};
use brushfire_sim::{Data, Place, Watch};

use super::{EXTRA, TestMatch};
use crate::Intervention;
use crate::debugging::{Author, Change, Inquiry};

const PATCH: (&str, &str) = ("mod/actors/player.xml", r#"<Patch actor="base:player"><Gauge/></Patch>"#);
const GAUGE: &str = r#"local Gauge = behaviour("Gauge")
function Gauge:spawn() self.state.level = 0 self:every(2, "rise") end
function Gauge:rise()
    self.state.level += 1
    print("rose")
    assert(self.state.level ~= 103, "too high")
end"#;

fn gauged() -> TestMatch {
    TestMatch::new(&[EXTRA, PATCH, ("mod/scripts/gauge.lua", GAUGE)])
}

fn why(game: &TestMatch, place: Place) -> Vec<Change> {
    let mut inquiry = Inquiry::new(&game.local.runner.sim, Watch { actor: game.local.runner.player.unwrap(), place });
    while !inquiry.advance().unwrap() {}
    inquiry.changes
}

#[test]
fn any_tick_of_a_fight_comes_back_as_it_was_and_plays_on_as_it_did() {
    let (mut game, mut hashes) = (TestMatch::stock(), Vec::new());
    for _ in 0..8 {
        game.play(97);
        hashes.push((game.local.runner.sim.journal().position(), game.hash()));
    }
    game.local.runner.sim.take_events();
    for index in [5, 0, 7, 2] {
        game.local.seek(hashes[index].0).unwrap();
        assert_eq!((game.hash(), game.local.is_in_past()), (hashes[index].1, index < 7));
    }
    assert_eq!(game.local.runner.sim.take_events(), []);
    game.play(97);
    assert_eq!((game.hash(), game.local.runner.sim.journal().numbers().end), (hashes[3].1, hashes[3].0));
}

#[test]
fn it_keeps_a_minute_with_its_marks_and_what_the_console_did_last() {
    let mut game = gauged();
    game.wait(2 * MINUTE);
    game.edit(&[("mod/scripts/gauge.lua", &GAUGE.replace("103", "61"))]);
    game.wait(300);
    let numbers = game.local.runner.sim.journal().numbers();
    assert!((MINUTE..MINUTE + 300).contains(&(numbers.end - numbers.start)), "{numbers:?}");
    let marks = Vec::from_iter(game.local.runner.sim.journal().marks().map(|it| (it.kind, it.number - 2 * MINUTE)));
    assert_eq!(marks, [(MarkKind::Reload, 0), (MarkKind::Error, 250)]);

    game.local.intervene(Intervention::Line("me:tally('late', 1)".into())).unwrap();
    let hash = game.hash();
    [0, u64::MAX].into_iter().for_each(|number| game.local.seek(number).unwrap());
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_journal_without_end_keeps_every_tick_in_few_snapshots() {
    let mut game = gauged();
    game.local.runner.sim.keep_journal(u64::MAX);
    game.wait(1_000);
    let hash = game.hash();
    game.wait(10 * MINUTE);
    assert!(game.local.runner.sim.journal().stretches().count() <= 256);
    game.local.seek(1_000).unwrap();
    assert_eq!(game.hash(), hash);
}

#[test]
fn why_names_the_line_the_console_or_the_engines_system() {
    let mut game = gauged();
    game.play(600);
    game.local.intervene(Intervention::Line("me:state('Gauge').level = 50".into())).unwrap();
    game.play(200);
    game.local.runner.sim.take_events();
    let (hash, changes) =
        (game.hash(), why(&game, Place::State("extra.Gauge".into(), vec![Data::Text("level".into())])));
    let describe = |Change { tick, after, author, .. }: &Change| match author {
        Author::Script { hook, file, line } => format!("{tick} {after} {hook:?} {}:{line}", &file[file.len() - 9..]),
        Author::Engine(system) => format!("{tick} {after} {system}"),
    };
    let rise = |tick, level| format!("{tick} {level} Some(\"extra.Gauge:rise\") gauge.lua:4");
    let wanted = [rise(750, 51), "600 50 the console".into(), rise(500, 2), rise(250, 1)];
    assert_eq!(Vec::from_iter(changes.iter().map(describe)), wanted);
    let moves = why(&game, Place::Field("position".into()));
    assert_eq!((moves.len(), moves[0].tick, &moves[0].author), (6, 800, &Author::Engine("walking")));
    assert_eq!((game.hash(), game.local.runner.sim.take_events()), (hash, Vec::new()));
}

#[test]
fn the_replay_of_an_error_ends_with_it_however_long_ago_that_was() {
    let mut game = gauged();
    let path = game.at("error.replay");
    assert!(game.local.save_failure(path.clone()).is_err());
    game.play(1_400);
    game.local.intervene(Intervention::Line("me:state('Gauge').level = 101".into())).unwrap();
    game.play(350);
    let hash = game.hash();
    game.wait(2 * MINUTE);
    game.local.save_failure(path.clone()).unwrap();
    let (ending, mut runner) = game.replay_afresh(&path);
    assert!(ending.is_as_recorded() && (1_250..1_500).contains(&ending.ticks), "{ending}");
    assert_eq!((runner.sim.hash(), runner.sim.world().tick()), (hash, 1_750));
    assert!(runner.sim.take_diagnostics()[0].message.contains("too high"));
}
