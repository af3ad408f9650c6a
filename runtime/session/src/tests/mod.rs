//! Matches under a tiny `base`, with no view.

mod past;
mod persistence;
mod runner;
mod soak;
mod timeline;

use std::path::{Path, PathBuf};

use brushfire_content::{BaseLocation, Home, Scanner, Setup, find_openarena};
use brushfire_sim::{Command, Input, MatchSettings, Program};

use crate::{Ending, Intervention, LocalMatch, MatchSetup, Notice, Replay, Runner, run_replay};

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
pub struct TestMatch {
    pub local: LocalMatch,
    scanner: Scanner,
    folder: tempfile::TempDir,
}

impl TestMatch {
    /// With these files added under `base/` or `mod/`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &[&TINY_BASE, files].concat());
        let mods = Vec::from_iter(Some(folder.path().join("mod")).filter(|it| it.exists()));
        let setup = Setup { mods, ..Setup::new(BaseLocation::Folder(folder.path().join("base"))) };
        Self::start(folder, setup, "void", 0)
    }

    /// A fight under the repository's own `base`.
    pub fn stock() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = BaseLocation::Folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let content = vec![find_openarena().expect("OpenArena's data is installed")];
        let home = Some(Home::at(folder.path()));
        Self::start(folder, Setup { content, home, ..Setup::new(base) }, "oa_dm1", 3)
    }

    fn start(folder: tempfile::TempDir, setup: Setup, map: &str, bots: usize) -> Self {
        let mut scanner = Scanner::new(setup);
        let setup = MatchSetup { settings: on(map), bots };
        let mut local = LocalMatch::start(Program::build(scanner.scan_at_once()).unwrap(), &setup, "Player").unwrap();
        local.timeline.notices.clear();
        Self { local, scanner, folder }
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves the files, and reloads.
    pub fn edit(&mut self, files: &[(&str, &str)]) {
        write(self.folder.path(), files);
        self.local.reload(Program::build(self.scanner.scan_at_once()).unwrap()).unwrap();
    }

    pub fn wait(&mut self, ticks: u64) {
        self.local.run(ticks as u32, |_| Command::default());
    }

    /// Walks in circles, and fires on every hundredth tick of the match.
    pub fn play(&mut self, ticks: u32) {
        let player = self.local.runner.player.unwrap();
        self.local.run(ticks, |world| {
            let facing = Input::facing_as(&world.get(player).unwrap().actor);
            let mut input = Input { forward: 1.0, pitch: 0.0, yaw: (world.tick() / 4) as f32, ..facing };
            input.actions.set(world.catalog().action("fire").unwrap(), world.tick() % 100 == 99);
            input.into()
        });
    }

    /// Asks without leaving a line on the timeline.
    pub fn ask(&mut self, code: &str) -> String {
        self.local.runner.sim.evaluate(code, self.local.runner.player).unwrap()
    }

    pub fn tick(&self) -> u64 {
        self.local.runner.sim.world().tick()
    }

    pub fn hash(&self) -> u64 {
        self.local.runner.sim.hash()
    }

    pub fn replay_afresh(&self, path: &Path) -> (Ending, Runner) {
        run_replay(build(self.scanner.setup()), path, |_| {}).unwrap()
    }

    /// Plays a replay on the mods that it carries, up to its end.
    pub fn watch(&mut self, path: &Path) -> Ending {
        let own = Scanner::new(self.scanner.setup().clone()).scan_at_once();
        self.local = LocalMatch::watching(own, path, Replay::read(path).unwrap()).unwrap();
        self.wait(self.local.timeline.progress().map_or(0, |(_, left)| left));
        let ending = |notice: &Notice| if let Notice::Replayed(ending) = notice { Some(ending.clone()) } else { None };
        let notices = &self.local.timeline.notices;
        notices.iter().find_map(ending).unwrap_or_else(|| panic!("{notices:?}"))
    }

    pub fn start_match(&mut self, settings: &MatchSettings) {
        self.local.restart(&MatchSetup { settings: settings.clone(), bots: 0 }).unwrap();
    }

    /// As the console does.
    pub fn enter(&mut self, line: &str) -> Result<String, String> {
        self.local.intervene(Intervention::Line(line.into()))
    }

    fn rewind_and_watch(&mut self) -> u64 {
        let ticks = self.local.rewind().unwrap();
        self.wait(ticks);
        assert_eq!(self.local.timeline.progress(), None);
        ticks
    }
}

pub fn on(map: &str) -> MatchSettings {
    MatchSettings { map: Some(map.into()), ..MatchSettings::default() }
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        brushfire_content::write_atomically(&folder.join(name), text.as_bytes()).unwrap();
    }
}

fn build(setup: &Setup) -> Program {
    Program::build(Scanner::new(setup.clone()).scan_at_once()).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

/// A mod that supplies all that a match can be made of.
pub const WHOLE_GAME: [(&str, &str); 5] = [
    EXTRA,
    ("mod/actors/race.xml", r#"<Actor><RulesComponent role="mode" player="racer"/></Actor>"#),
    ("mod/actors/racer.xml", r#"<Actor extends="base:player"/>"#),
    ("mod/actors/rain.xml", "<Actor><RulesComponent/></Actor>"),
    ("mod/maps/track.xml", r#"<World><Actor resource="base:crate"/></World>"#),
];

pub fn race() -> MatchSettings {
    MatchSettings { mode: Some("race".into()), mutators: vec!["rain".into()], ..on("track") }
}
