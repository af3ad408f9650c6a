//! Tests of the logic, on small mods written to disk.

mod api;
mod commands;
mod containment;
mod declarations;
mod errors;
mod handles;
mod hooks;
mod keeping;
mod language;
mod messages;
mod navigation;
mod physics;
mod reloading;
mod snapshots;
mod standby;
mod triggers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use brushfire_content::{BaseLocation, Diagnostic, Library, Scanner, Setup, find_openarena};

use crate::{ActorId, Event, Input, MatchSettings, Program, Sim};

const BARE_BASE: [(&str, &str); 3] = [
    ("mod.xml", include_str!("../../../../fixtures/base/mod.xml")),
    ("actors/mode.xml", r#"<Actor><RulesComponent role="mode" default="true" player="player" bot="player"/></Actor>"#),
    (
        "actors/player.xml",
        r#"<Actor><PhysicsComponent Shape="Controller"><RigidBodyTransform Position="0 0 4" Scale="30 30 56"/></PhysicsComponent></Actor>"#,
    ),
];

/// Mods in a temporary folder. A path's first part is the id of its mod.
struct Mods {
    folder: tempfile::TempDir,
    base: PathBuf,
    content: Vec<PathBuf>,
}

impl Mods {
    /// On a base with nothing but a player.
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mods = Self { base: folder.path().join("base"), folder, content: Vec::new() };
        BARE_BASE.iter().for_each(|(path, text)| mods.write(&format!("base/{path}"), text));
        files.iter().for_each(|(path, text)| mods.write(path, text));
        mods
    }

    /// On the real game, with OpenArena's maps.
    fn on_real_game(files: &[(&str, &str)]) -> Self {
        let base = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        Self { base, content: vec![find_openarena().expect("these tests need OpenArena's data")], ..Self::new(files) }
    }

    /// One behaviour `Probe`, whose hooks are `code`, on the actor `a:probe`.
    fn probe(code: &str) -> Self {
        let mods = Self::new(&[("a/actors/probe.xml", "<Actor><Probe/></Actor>")]);
        mods.write_probe(code);
        mods
    }

    /// `code` starts on line 2.
    fn write_probe(&self, code: &str) {
        let declaration =
            "local Probe = behaviour('Probe', { size = prop.number(1, 'Size'), mass = prop.number(1, 'Mass') })";
        self.write("a/scripts/probe.lua", &format!("{declaration}\n{code}"));
    }

    fn write(&self, path: &str, text: &str) {
        let (id, _) = path.split_once('/').unwrap();
        let (path, manifest) = (self.folder.path().join(path), self.folder.path().join(id).join("mod.xml"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        if !manifest.exists() {
            std::fs::write(
                manifest,
                format!(r#"<Mod id="{id}" name="{id}" version="1.0.0"><Requires mod="base"/></Mod>"#),
            )
            .unwrap();
        }
        std::fs::write(path, text).unwrap();
    }

    fn delete(&self, path: &str) {
        std::fs::remove_file(self.folder.path().join(path)).unwrap();
    }

    fn library(&self) -> Arc<Library> {
        let folders = std::fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let mods = folders.filter(|folder| !folder.ends_with("base")).collect();
        let base = BaseLocation::Folder(self.base.clone());
        Scanner::new(Setup { content: self.content.clone(), mods, ..Setup::new(base) }).scan_at_once()
    }

    fn program(&self) -> Program {
        Program::build(self.library()).unwrap_or_else(|problems| panic!("{}", lines(&problems).join("\n")))
    }

    fn errors(&self) -> Vec<String> {
        lines(&Program::build(self.library()).err().expect("it should not load"))
    }

    fn start(&self) -> Sim {
        Sim::start(self.program(), &MatchSettings::default()).unwrap()
    }

    fn start_on(&self, map: &str) -> Sim {
        Sim::start(self.program(), &MatchSettings { map: Some(map.into()), ..MatchSettings::default() }).unwrap()
    }

    /// A world with one probe, named "probe".
    fn start_probe(&self) -> Sim {
        let mut sim = self.start();
        sim.lua("world.spawn('a:probe', { name = 'probe' })");
        sim
    }

    fn reload(&self, sim: &mut Sim) {
        sim.reload(self.program()).unwrap();
    }
}

/// Each as `file:line: message`, with the file's name alone.
fn lines(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |it: &Diagnostic| format!("{}:{}: {}", it.file.rsplit(['/', '\\']).next().unwrap(), it.line, it.message);
    diagnostics.iter().map(line).collect()
}

#[track_caller]
fn assert_one(messages: &[String], parts: &[&str]) {
    assert!(
        messages.len() == 1 && parts.iter().all(|part| messages[0].contains(part)),
        "wanted {parts:?} in {messages:#?}"
    );
}

impl Sim {
    #[track_caller]
    fn lua(&mut self, code: &str) -> String {
        self.evaluate(code, None).unwrap()
    }

    /// Evaluates with `me` set to the actor named "probe".
    #[track_caller]
    fn probe(&mut self, code: &str) -> String {
        let probe = self.named("probe");
        self.evaluate(code, Some(probe)).unwrap()
    }

    /// The bytes that the scripts hold, after collecting their garbage.
    fn lua_memory(&self) -> usize {
        self.sandbox().collect_garbage();
        self.sandbox().lua().used_memory()
    }

    fn named(&self, name: &str) -> ActorId {
        self.world().actors().find(|live| live.actor.name.as_deref() == Some(name)).expect("no such actor").id
    }

    fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.tick());
    }

    fn printed(&mut self) -> Vec<String> {
        self.take_events()
            .into_iter()
            .filter_map(|it| if let Event::Printed(line) = it { Some(line) } else { None })
            .collect()
    }

    fn problems(&mut self) -> Vec<String> {
        lines(&self.take_diagnostics())
    }
}

/// Controls that change every few ticks, the same for the same seed.
fn wild_input(sim: &Sim, seed: u64, tick: u64) -> Input {
    let mut random = fastrand::Rng::with_seed(seed << 32 | (tick / 20));
    let mut axis = || f32::from(random.i8(-1..=1));
    let (forward, right, up) = (axis(), axis(), axis().max(0.0));
    let mut input = Input {
        forward,
        right,
        up,
        yaw: random.f32() * 360.0,
        pitch: random.f32() * 20.0 - 15.0,
        turns: u32::MAX,
        ..Input::default()
    };
    input.actions.set(sim.catalog().action("fire").unwrap(), random.u8(..4) > 0);
    input
}
