//! A match with every example on, through a seeded run of edits, saves, loads, rewinds and changes of map.

use brushfire_sim::Actions;
use fastrand::Rng;

use super::*;

const MAPS: [&str; 3] = ["arena", "range", "keeps"];
const BOTS: usize = 3;
/// Between two checks of the replay.
const STEPS_IN_A_ROUND: usize = 12;
const LEDGER: &str = "mod/scripts/ledger.lua";
const ROCKET: &str = "mod/actors/rocket.xml";

/// It counts every tick of the match, so state that is lost or doubled shows.
fn ledger(edition: u32) -> String {
    format!(
        "local Ledger = behaviour('Ledger')
        function Ledger:spawn() self.state.began, self.state.ticks = world.time(), 0 end
        function Ledger:tick() self.state.ticks += 1 self.state.edition = {edition} end"
    )
}

fn rocket(speed: u32) -> String {
    format!("<Patch actor='base:projectiles/rocket'><Projectile speed='{speed}'/></Patch>")
}

struct Soak {
    game: TestMatch,
    random: Rng,
    has_saved: bool,
}

impl Soak {
    fn new(seed: u64) -> Self {
        let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let mode = ("mod/actors/mode.xml", "<Patch with='Match'><Ledger/></Patch>");
        write(folder.path(), &[EXTRA, mode, (LEDGER, &ledger(0))]);
        let mut mods = Vec::from_iter(root.join("examples").read_dir().unwrap().map(|it| it.unwrap().path()));
        mods.sort();
        mods.push(folder.path().join("mod"));
        let setup = Setup { mods, home: Some(Home::at(folder.path())), ..Setup::new(BaseLocation::Folder(root)) };
        Self { game: TestMatch::start(folder, setup, MAPS[0], BOTS), random: Rng::with_seed(seed), has_saved: false }
    }

    /// Runs about, holding any keys at all.
    fn play(&mut self) {
        let (player, random) = (self.game.local.runner.player.unwrap(), &mut self.random);
        let (ticks, yaw, mut held) = (random.u32(20..200), random.f32() * 360.0, Actions::default());
        self.game.local.run(ticks, |world| {
            held.set(random.usize(..world.catalog().actions.len()), random.bool());
            let facing = Input::facing_as(&world.get(player).unwrap().actor);
            Input { forward: 1.0, yaw, actions: held, ..facing }.into()
        });
    }

    fn step(&mut self) {
        let (game, random) = (&mut self.game, &mut self.random);
        let (before, save) = (game.hash(), game.at("a.save"));
        match random.u8(..7) {
            0 => game.edit(&[(LEDGER, &ledger(random.u32(..)))]),
            1 => game.edit(&[(ROCKET, &rocket(random.u32(300..2000)))]),
            2 => {
                let (file, sound) = if random.bool() { (LEDGER, ledger(1)) } else { (ROCKET, rocket(900)) };
                write(game.folder.path(), &[(file, &sound[..sound.len() - random.usize(1..4)])]);
                assert!(Program::build(game.scanner.scan_at_once()).is_err());
                game.edit(&[(file, &sound)]);
            }
            3 => {
                game.local.save(&save).unwrap();
                game.local.load(&save, true).unwrap();
                assert_eq!(game.hash(), before, "a save lost something");
                self.has_saved = true;
            }
            4 if self.has_saved => drop(game.local.load(&save, true).unwrap()),
            4 | 5 => _ = game.rewind_and_watch(),
            _ => game.local.restart(&MatchSetup { settings: on(random.choice(MAPS).unwrap()), bots: BOTS }).unwrap(),
        }
    }

    fn round(&mut self) {
        let replay = self.game.at("a.replay");
        self.game.local.record(replay.clone()).unwrap();
        for _ in 0..STEPS_IN_A_ROUND {
            self.play();
            self.step();
            self.play();
            let missed = "local it = world.first({ with = 'Ledger' }):state('Ledger')
                return math.abs((world.time() - it.began) * 125 - it.ticks) < 1.5";
            assert_eq!(self.game.ask(missed), "true", "state was lost");
            let sim = &mut self.game.local.runner.sim;
            sim.take_events();
            assert_eq!(sim.take_diagnostics().into_iter().find(|it| it.is_error()), None);
        }
        self.game.local.stop_recording().unwrap();
        let hash = self.game.hash();
        assert_eq!(self.game.watch(&replay).comparison.hash, hash, "the replay went another way");
    }
}

#[test]
fn a_short_run_loses_nothing() {
    let mut soak = Soak::new(1);
    (0..2).for_each(|_| soak.round());
}

#[test]
#[ignore = "runs for SOAK_MINUTES, or an hour"]
fn a_long_run_loses_nothing_and_keeps_memory_flat() {
    let minutes = std::env::var("SOAK_MINUTES").map_or(60, |it| it.parse().unwrap());
    let (mut soak, start, mut pages) = (Soak::new(2), std::time::Instant::now(), Vec::new());
    while start.elapsed().as_secs() < minutes * 60 {
        soak.round();
        let resident = std::fs::read_to_string("/proc/self/statm").unwrap();
        pages.push(resident.split(' ').nth(1).unwrap().parse::<u64>().unwrap());
    }
    let [earlier, later] = [&pages[..pages.len() / 2], &pages[pages.len() / 2..]].map(|it| *it.iter().max().unwrap());
    println!("{} rounds; at most {earlier} pages in the first half, and {later} in the second", pages.len());
    assert!(later < earlier * 11 / 10);
}
