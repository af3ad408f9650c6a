//! The console, the inspector, rewinding, saves and replays, in the real window.

use std::fs;

use crate::window::Player;
use crate::workshop::{REPOSITORY, Workshop};

#[test]
fn a_number_changed_in_the_inspector_shows_in_the_rewound_shot() {
    let mut player = Player::start();
    player.type_in("`give health/mega\n'answer ' .. math.flo\t(42.5)\n");
    player.expect("Gave base:pickups/health/mega");
    assert_eq!(player.expect("answer 4"), "2");
    player.xdotool("key Escape");
    assert_eq!(player.fire("key ctrl"), "speed 900 ammo 9");

    let (stock, patch) =
        (player.folder.path("base/actors/projectiles/rocket.xml"), player.folder.path("probe/actors/radar.xml"));
    let before = fs::read_to_string(&stock).unwrap();
    player.xdotool("key F2");
    player.type_in("projectiles/rocket\nspeed\n300\n");
    player.expect("Set base.Projectile.speed = 300: saved in");
    player.expect("Reloaded.");
    assert_eq!(fs::read_to_string(&stock).unwrap(), before);
    assert!(fs::read_to_string(&patch).unwrap().contains(r#"<Projectile speed="300"/>"#));

    player.xdotool("key Escape key F6");
    player.expect("Went back");
    assert_eq!(player.expect("rocket"), "speed 300 ammo 9");
}

#[test]
fn what_was_saved_and_recorded_in_the_window_opens_from_the_command_line() {
    let mut player = Player::start_with(&["oa_dm1", "--bots", "0", "--record", "take"]);
    assert_eq!(player.fire("key ctrl"), "speed 900 ammo 9");
    player.xdotool("key F5");
    player.expect("quick.save");
    player.type_in("`quit\n");
    player.expect("Recorded");

    let replay = |player: &Player| player.command().args(["replay", "take"]).output().unwrap();
    let same = replay(&player);
    let said = String::from_utf8_lossy(&same.stdout);
    assert!(same.status.success() && said.contains("rocket speed 900") && said.ends_with("as recorded.\n"), "{same:?}");

    let faster = r#"<Patch actor="base:projectiles/rocket"><Projectile speed="1200"/><Radar/></Patch>"#;
    fs::write(player.folder.path("probe/actors/radar.xml"), faster).unwrap();
    let changed = replay(&player);
    let said = String::from_utf8_lossy(&changed.stdout);
    assert!(changed.status.code() == Some(1) && said.contains("the scripts or XML have changed"), "{changed:?}");

    let mut viewer = Player::start_with(&["--replay", player.folder.path("home/saves/take.replay").to_str().unwrap()]);
    assert!(viewer.expect("The replay ended").ends_with("as recorded."));

    let mut later = Player::start_with(&["--load", player.folder.path("home/saves/quick.save").to_str().unwrap()]);
    later.type_in("`print('players', #world.players(), me:state('Inventory').ammo.rockets)\n");
    assert_eq!(later.expect("players\t"), "1\t9");

    let without_mod = Workshop::new().run(&["replay", player.folder.path("home/saves/take.replay").to_str().unwrap()]);
    assert!(without_mod.code == Some(1) && without_mod.err.contains("needs the mod `probe` 1.0.0"), "{without_mod:?}");
}

#[test]
fn a_recording_outlives_a_game_that_is_interrupted_ended_or_killed() {
    for (signal, end) in [("INT", "whole"), ("TERM", "whole"), ("KILL", "cut")] {
        let clock = "local Clock = behaviour('Clock') function Clock:spawn() self:every(1, 'chime') end \
            function Clock:chime() print('chime', math.round(world.time())) end";
        let mut player = Player::start_with(&["oa_dm1", "--bots", "0", "--record", "take"]);
        player.folder.write("probe/scripts/clock.lua", clock);
        player.folder.write("probe/actors/clock.xml", "<Patch with='Match'><Clock/></Patch>");
        let seconds: f64 = [(); 3].map(|()| player.expect("chime"))[2].parse().unwrap();
        assert_eq!(player.signal(signal), end == "whole");

        let replayed = player.command().args(["replay", "take", "--json"]).output().unwrap();
        let summary = String::from_utf8(replayed.stdout).unwrap();
        let summary: serde_json::Value = serde_json::from_str(summary.lines().last().unwrap()).unwrap();
        assert!(summary["end"] == end && summary["ticks"].as_f64().unwrap() / 125.0 > seconds - 2.0, "{summary}");
    }
}

#[test]
fn a_save_and_a_replay_of_a_map_named_by_a_relative_path_open_from_another_folder() {
    let (folder, elsewhere) = (Workshop::new(), Workshop::new());
    folder.write("levels/pit.bsp", fs::read(format!("{REPOSITORY}/maps/range.bsp")).unwrap());
    let (saves, game) = (elsewhere.path("kept"), folder.command(&["--no-content", "--mod", "probe"]));
    let (save, replay) = (saves.join("a.save").display().to_string(), saves.join("a.replay").display().to_string());
    let mut player =
        Player::open(game, &["levels/pit.bsp", "--record", &replay, "--run", &format!("save {save}")], folder);
    player.type_in("`quit\n");
    player.expect("Recorded");
    elsewhere.succeed(&["replay", &replay, "--no-content", "--mod", player.folder.path("probe").to_str().unwrap()]);

    let refused = elsewhere.run(&["play", "--load", &save]);
    assert!(refused.code == Some(1) && refused.err.contains("probe\"; --anyway opens it"), "{refused:?}");
    let game = elsewhere.command(&["--no-content", "--mod", "probe"]);
    let mut later = Player::open(game, &["--load", &save, "--anyway"], elsewhere);
    later.type_in("`print('on', world.map(), world.trace({ from = me.position, to = me.position - vec(0, 0, 99) }).fraction < 1)\n");
    assert_eq!(later.expect("on\t"), "levels/pit.bsp\ttrue");
}

#[test]
fn a_file_that_cannot_be_used_is_refused_before_a_window_opens() {
    let workshop = Workshop::new();
    let save = fs::read(format!("{REPOSITORY}/fixtures/format-1/match.save")).unwrap();
    workshop.write("cut.save", &save[..100]).write("mixed.replay", &save);
    for (arguments, code, cause) in [
        (&["play", "--load", "cut.save"][..], 1, "cut.save: error: the save is damaged: it is cut short"),
        (&["play", "--replay", "mixed.replay"], 1, "this is a save, not a replay"),
        (&["replay", "absent"], 1, "absent.replay: error: there is no such replay"),
        (&["play", "--load", "cut.save", "--bots", "2"], 2, "cannot be used with"),
        (&["play", "--run", "speed 0"], 2, "expected a number from 0.01 to 8"),
    ] {
        let ran = workshop.run(arguments);
        assert!(ran.code == Some(code) && ran.err.contains(cause), "{arguments:?}: {ran:?}");
    }
}
