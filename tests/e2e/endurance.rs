//! Ninety minutes of a 16-bot match, with reloads and changes of map. It measures its own process, so run it alone:
//! `cargo test --release --workspace --test e2e endurance -- --ignored --nocapture`

use brushfire_content::{BaseLocation, Home, Scanner, Setup, find_openarena};
use brushfire_physics::{Contents, Sweep};
use brushfire_session::{LocalMatch, MatchSetup};
use brushfire_sim::{Command, MatchSettings, Program, Sim, TICK_MICROS, World};
use glam::Vec3;

use crate::workshop::{REPOSITORY, Workshop};

/// Between them: curves, water, doors, lifts, teleporters, jump pads and a void.
const MAPS: [&str; 5] = ["arena", "oa_dm1", "oa_dm4", "aggressor", "wrackdm17"];
const ROUNDS: u64 = 6;
/// Memory grows in these, as caches and the allocator fill.
const WARM_UP_ROUNDS: usize = 3;
const RELOADS_PER_MAP: u64 = 12;
const TICKS_BETWEEN_RELOADS: u64 = 15_000_000 / TICK_MICROS;
const BOTS: usize = 16;
/// How far into a wall rounding may put a box.
const SLACK: f32 = 0.25;

fn resident_mebibytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// Of the players that collide: where each is, and whether that is inside the map or a mover.
fn places(world: &World) -> Vec<(Vec3, bool)> {
    let players = world.players().iter().filter_map(|player| world.space().bounds(player.slot));
    let mask = Contents::SOLID | Contents::PLAYER_CLIP;
    let place = |bounds: brushfire_physics::Aabb| {
        let at = bounds.center();
        let still = Sweep { from: at, to: at, bounds: bounds.translated(-at).expanded(Vec3::splat(-SLACK)), mask };
        (at, world.space().trace(&still, &|_| false).start_solid)
    };
    players.map(place).collect()
}

fn deaths(world: &World) -> f64 {
    world.players().iter().filter_map(|player| world.get(*player)?.actor.tallies.get("deaths")).sum()
}

#[test]
#[ignore = "takes minutes"]
fn ninety_minutes_of_play_keep_memory_flat_and_everybody_out_of_the_walls() {
    let shop = Workshop::new();
    shop.add_mod("edited");
    shop.write(
        "edited/actors/endless.xml",
        "<Patch actor='base:rules/deathmatch'><Match score_limit='0' time_limit='0'/></Patch>",
    );
    let mut scanner = Scanner::new(Setup {
        content: vec![find_openarena().expect("OpenArena's data is installed")],
        mods: vec![shop.path("edited")],
        home: Some(Home::at(shop.path("home"))),
        ..Setup::new(BaseLocation::Folder(REPOSITORY.into()))
    });
    let mut edits = 0;
    let mut edited = || {
        edits += 1;
        let patch = format!("<Projectile speed='{}'/><Counter/>", 800 + edits % 200);
        let script = format!("behaviour('Counter').tick = function(self) self.state.edit = {edits} end");
        shop.write("edited/actors/rocket.xml", format!("<Patch actor='base:projectiles/rocket'>{patch}</Patch>"));
        shop.write("edited/scripts/counter.lua", script);
        Program::build(scanner.scan_at_once()).unwrap_or_else(|errors| panic!("{errors:#?}"))
    };

    let mut local = LocalMatch::start(edited(), &MatchSetup::default(), "Player").unwrap();
    let (mut memory, mut stuck, mut looks, mut died) = (Vec::new(), Vec::new(), 0, 0.0);
    for round in 1..=ROUNDS {
        for map in MAPS {
            let settings = MatchSettings { map: Some(map.into()), seed: round, ..MatchSettings::default() };
            local.restart(&MatchSetup { settings, bots: BOTS }).unwrap();
            for _ in 0..RELOADS_PER_MAP {
                for _ in 0..TICKS_BETWEEN_RELOADS {
                    local.run(1, |_| Command::default());
                    local.runner.sim.take_events();
                    let world = local.runner.sim.world();
                    for (at, is_in_wall) in places(&world) {
                        looks += 1;
                        stuck.extend(is_in_wall.then(|| format!("{map}, seed {round}, tick {}: {at}", world.tick())));
                    }
                }
                local.runner.sim.reload(edited()).unwrap();
                let diagnostics = local.runner.sim.take_diagnostics();
                assert_eq!(local.runner.sim.errors(), 0, "{map}: {diagnostics:#?}");
            }
            died += deaths(&local.runner.sim.world());
        }
        memory.push(resident_mebibytes());
        println!("round {round}: {:.1} MiB, {died} deaths, {} of {looks} in a wall", resident_mebibytes(), stuck.len());
    }
    assert!(died > 1_000.0 && looks > 5_000_000, "they hardly played");
    assert!(stuck.is_empty(), "{:#?}", &stuck[..stuck.len().min(40)]);
    assert!(memory[memory.len() - 1] < memory[WARM_UP_ROUNDS - 1] * 1.1, "{memory:?}");
}

#[test]
fn a_player_in_a_wall_is_noticed() {
    let base = BaseLocation::Folder(REPOSITORY.into());
    let library = Scanner::new(Setup::new(base)).scan_at_once();
    let arena = MatchSettings { map: Some("arena".into()), ..MatchSettings::default() };
    let mut sim = Sim::start(Program::build(library).ok().unwrap(), &arena).unwrap();
    let player = sim.join("Player").unwrap();
    assert!(matches!(places(&sim.world())[..], [(_, false)]));
    let sink =
        "me.position = world.trace { from = me.position, to = me.position - vec(0, 0, 999), mask = 'solid' }.position";
    sim.evaluate(sink, Some(player)).unwrap();
    assert!(matches!(places(&sim.world())[..], [(_, true)]));
}
