//! Seating, changes of map, and what a console does between ticks.

use brushfire_net::Hosting;
use glam::Vec3;

use super::{TestMatch, build, on};
use crate::{Intervention, MatchSetup, Notice, Runner};

const WITH_BOTS: (&str, &str) = (
    "base/actors/mode.xml",
    r#"<Actor><RulesComponent role="mode" default="true" player="player" bot="player"/></Actor>"#,
);
const EXIT: [(&str, &str); 3] = [
    WITH_BOTS,
    ("base/actors/exit.xml", "<Actor><Exit/></Actor>"),
    (
        "base/scripts/exit.lua",
        "local Exit = behaviour('Exit')
        function Exit:spawn() self:after(0.4, 'leave') end
        function Exit:leave() world.request_map('yard') end",
    ),
];

/// The map, and then the players.
fn seating(runner: &mut Runner) -> String {
    let line = "local names = { world.map() } for _, it in world.players() do table.insert(names, it.name) end
        return table.concat(names, ', ')";
    runner.sim.evaluate(line, None).unwrap()
}

#[test]
fn the_newest_bots_leave_first() {
    let runner = &mut TestMatch::new(&[WITH_BOTS]).local.runner;
    for (count, seated) in [(3, "void, Player, Bot 1, Bot 2, Bot 3"), (1, "void, Player, Bot 1"), (0, "void, Player")] {
        runner.set_bots(count).unwrap();
        assert_eq!(seating(runner), seated);
    }
}

#[test]
fn a_requested_map_starts_with_the_same_people_and_bots_whether_or_not_it_is_served() {
    let game = TestMatch::new(&EXIT);
    for (people, seated) in [(vec!["Ada".into()], "yard, Ada, Bot 1, Bot 2"), (vec![], "yard, Bot 1, Bot 2")] {
        let mut runner = Runner::start(build(game.scanner.setup()), &on("void")).unwrap();
        if people.is_empty() {
            runner.listen(Vec::new(), Hosting::at(([127, 0, 0, 1], 0).into())).unwrap();
        }
        runner.people = people;
        runner.seat(2);
        runner.sim.evaluate("world.spawn('exit')", None).unwrap();
        assert_eq!((1..100).filter(|_| runner.tick()).collect::<Vec<_>>(), [50]);
        assert_eq!(seating(&mut runner), seated);
    }
}

#[test]
fn the_last_sounds_of_a_map_are_not_heard_in_the_next() {
    let mut game = TestMatch::new(&[]);
    for (line, sounds) in [("world.sound('a.wav')", 1), ("world.sound('a.wav') world.request_map('yard')", 0)] {
        game.enter(line).unwrap();
        let events = game.local.runner.sim.take_events();
        assert_eq!(events.iter().filter(|it| matches!(it, brushfire_sim::Event::Sound(_))).count(), sounds);
    }
}

#[test]
fn a_requested_map_that_does_not_load_is_an_error_and_the_match_goes_on() {
    let mut game = TestMatch::new(&[("base/maps/cracked.bsp", "IBSP")]);
    game.enter("world.request_map('cracked')").unwrap();
    assert_eq!((seating(&mut game.local.runner), game.local.runner.sim.errors()), ("void, Player".into(), 1));
}

#[test]
fn a_replay_holds_requested_maps_and_spawned_actors() {
    let mut game = TestMatch::new(&EXIT);
    let replay = game.at("a.replay");
    game.local.record(replay.clone()).unwrap();
    let spawn = |name: &str| Intervention::Spawn { definition: name.into(), position: Vec3::X, angles: Vec3::ZERO };
    game.local.intervene(spawn("base:exit")).unwrap();
    game.wait(100);
    assert_eq!((game.tick(), game.local.timeline.notices.pop()), (0, Some(Notice::Started)));
    game.play(30);
    game.enter("world.request_map('void')").unwrap();
    game.local.intervene(spawn("base:crate")).unwrap();
    game.play(30);
    game.local.stop_recording().unwrap();
    let (ending, runner) = game.replay_afresh(&replay);
    assert_eq!((ending.comparison.hash, ending.ticks), (game.hash(), 110));
    assert_eq!(MatchSetup::of(&runner.sim.world()).settings, on("void"));
}

#[test]
fn no_mod_can_take_the_name_of_a_servers_command() {
    assert!(crate::server::COMMANDS.iter().all(|it| brushfire_sim::commands::ENGINE_COMMANDS.contains(&it.0)));
}
