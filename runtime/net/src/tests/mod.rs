//! A server and its clients on a network in memory, stepped by hand, running the repository's `base`.

mod abuse;
mod aiming;
mod identities;
mod joining;
mod limits;
mod loopback;
mod mock;
mod pacing;
mod passwords;
mod playing;
mod projectiles;
mod replication;
mod secrets;
mod soak;
mod vehicles;
mod waiting;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{BaseLocation, Home, Library, Message, Scanner, Setup};
use brushfire_sim::{ActorId, Event, Input, MatchSettings, Program, Sim, TICK_MICROS};
use glam::Vec3;
use tempfile::TempDir;

use crate::client::Loader;
use crate::transport::testing::Network;
use crate::{Client, ClientEvent, Conditions, Hosting, Joining, Server};

const TICK: Duration = Duration::from_micros(TICK_MICROS);
/// Of the network's time.
const PATIENCE: Duration = Duration::from_secs(120);

/// A mod with the world `yard`: a wide floor whose top is where a player at the origin stands.
const YARD: [(&str, &str); 2] = [
    ("mod.xml", r#"<Mod id="trial" version="1.0.0"><Requires mod="base"/></Mod>"#),
    (
        "maps/yard.xml",
        r#"<World><StaticActors><Actor resource="base:props/block"><TransformComponent Position="0 0 -57"/>
        <PhysicsComponent><RigidBodyTransform Scale="16000 16000 64"/></PhysicsComponent></Actor></StaticActors></World>"#,
    ),
];

fn library(folder: &Path, mods: &[&str], content: Vec<std::path::PathBuf>) -> Arc<Library> {
    let base = BaseLocation::Folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let (mods, home) = (mods.iter().map(|name| folder.join(name)).collect(), Some(Home::at(folder.join("home"))));
    Scanner::new(Setup { content, mods, home, ..Setup::new(base) }).scan_at_once()
}

fn bad_link(lag: u64, loss: f64) -> Conditions {
    Conditions { lag: Duration::from_millis(lag), loss, ..Conditions::default() }
}

struct Game {
    network: Network,
    sim: Sim,
    server: Server,
    clients: Vec<TestClient>,
    notes: Vec<String>,
    folder: TempDir,
    /// In `folder`, unless they are absolute.
    mods: Vec<String>,
}

struct TestClient {
    net: Client<()>,
    sim: Option<Sim>,
    player: Option<ActorId>,
    /// Where the player was drawn in the last frame.
    drawn: Vec3,
    offsets: Vec<(ActorId, Vec3)>,
    input: Input,
    /// Whether scripts move the aim of `input`, as they do a person's.
    follows: bool,
    events: Vec<Event>,
    notes: Vec<String>,
    ended: Option<String>,
    folder: TempDir,
}

impl Game {
    /// The mod has these files as well as the yard.
    fn new(map: &str, files: &[(&str, &str)]) -> Self {
        Self::with(map, files, Vec::new(), |_| {})
    }

    fn with(
        map: &str,
        files: &[(&str, &str)],
        content: Vec<std::path::PathBuf>,
        adjust: impl FnOnce(&mut Hosting),
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        YARD.iter()
            .chain(files)
            .for_each(|(name, text)| write(&folder.path().join("trial").join(name), text.as_bytes()));
        let names = content.iter().map(|folder| folder.file_name().unwrap().to_string_lossy().into()).collect();
        let program = Program::build(library(folder.path(), &["trial"], content)).unwrap();
        let mut hosting = Hosting { rewind: crate::limits::REWIND, ..Hosting::at(([127, 0, 0, 1], 0).into()) };
        adjust(&mut hosting);
        let sim = Sim::start(program, &MatchSettings { map: Some(map.into()), ..MatchSettings::default() }).unwrap();
        let mut network = Network::new();
        let server = Server::new(network.listen_as(&hosting.key), &sim, names, hosting).unwrap();
        Self { network, sim, server, clients: Vec::new(), notes: Vec::new(), folder, mods: vec!["trial".into()] }
    }

    fn change_map(&mut self, map: &str) {
        let settings = MatchSettings { map: Some(map.into()), ..self.sim.world().settings().clone() };
        self.sim.restart(&settings).unwrap();
        self.server.match_changed(&self.sim);
    }

    /// Saves a file of the mod, and reloads.
    fn edit(&mut self, name: &str, bytes: &[u8]) {
        write(&self.folder.path().join("trial").join(name), bytes);
        let mods = Vec::from_iter(self.mods.iter().map(String::as_str));
        self.sim.reload(Program::build(library(self.folder.path(), &mods, Vec::new())).unwrap()).unwrap();
        self.server.program_changed(&self.sim);
    }

    /// Returns the client's index at once.
    fn connect(&mut self, adjust: impl FnOnce(&mut Joining)) -> usize {
        let mut joining = Joining::at(self.server.address(), "Guest");
        adjust(&mut joining);
        self.clients.push(TestClient::new(&mut self.network, joining, Vec::new()));
        self.clients.len() - 1
    }

    /// Returns the client's player once they stand in the match, and their clocks have settled to the link.
    fn join(&mut self, conditions: Conditions) -> ActorId {
        let index = self.connect(|_| {});
        self.until("a player", |game| game.clients[index].player.is_some());
        self.clients[index].net.set_conditions(conditions);
        self.run(60 + 5 * conditions.lag.as_millis() as u32 / 8);
        self.clients[index].player.unwrap()
    }

    /// Why the client was turned away.
    fn refusal(&mut self, adjust: impl FnOnce(&mut Joining)) -> String {
        let index = self.connect(adjust);
        self.until("a refusal", |game| game.clients[index].ended.is_some());
        self.clients.remove(index).ended.unwrap()
    }

    /// One tick of the server, and one frame of each client.
    fn frame(&mut self) {
        self.network.advance(TICK);
        self.tick();
        self.network.flush();
        self.clients.iter_mut().for_each(|client| client.frame(self.network.now));
    }

    fn tick(&mut self) {
        self.server.before_tick(&mut self.sim, self.network.now);
        self.sim.tick();
        self.server.after_tick(&mut self.sim);
        self.server.files.sender.wait_until_idle();
        let diagnostics = self.sim.take_diagnostics().into_iter().map(Message::Diagnostic);
        for report in self.server.take_reports().into_iter().chain(diagnostics) {
            match report {
                Message::Note(line) | Message::Printed(line) => self.notes.push(line),
                Message::Diagnostic(diagnostic) => assert!(!diagnostic.is_error(), "{diagnostic}"),
            }
        }
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.frame());
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = self.network.now;
        while !holds(self) {
            let ends: Vec<_> = self.clients.iter().map(|client| &client.ended).collect();
            assert!(self.network.now - start < PATIENCE, "gave up waiting for {what}: {ends:?} {:?}", self.notes);
            self.frame();
        }
    }

    /// Runs Lua on the server, with `me` as the first client's player.
    #[track_caller]
    fn evaluate(&mut self, code: &str) -> String {
        self.sim.evaluate(code, self.clients.first().and_then(|client| client.player)).unwrap()
    }

    fn position(&self, id: ActorId) -> Vec3 {
        self.sim.world().get(id).unwrap().actor.position
    }
}

impl TestClient {
    fn new(network: &mut Network, joining: Joining, content: Vec<std::path::PathBuf>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::with_mods(network, joining, library(folder.path(), &[], content), folder)
    }

    fn with_mods(network: &mut Network, joining: Joining, own: Arc<Library>, folder: TempDir) -> Self {
        let loader = Loader::start(joining.clone(), own, folder.path().join("cache"), |_| ()).unwrap();
        let transport = network.connect(joining.address, joining.conditions);
        let net = Client::new(joining, transport, loader, network.now);
        let (sim, player, drawn, offsets, input, follows, events, notes, ended) = Default::default();
        Self { net, sim, player, drawn, offsets, input, follows, events, notes, ended, folder }
    }

    fn frame(&mut self, now: Instant) {
        while let Some(event) = self.ended.is_none().then(|| self.net.poll(now)).flatten() {
            match event {
                ClientEvent::Ended(reason) => self.ended = Some(reason),
                ClientEvent::Loaded(loaded) => {
                    self.notes.extend(loaded.notes);
                    self.sim = Some(Sim::replica(loaded.program, &loaded.settings, self.sim.as_ref()).unwrap());
                    self.net.watch(["struck", "count", "chat"].map(String::from).into(), now);
                    self.net.enter();
                }
            }
        }
        // However long loading takes, it takes none of the network's time.
        self.net.loader.wait_until_idle();
        let Some(sim) = self.sim.as_mut().filter(|_| self.ended.is_none()) else { return };
        let shown = self.net.advance(sim, now, |sim, player| {
            let world = sim.world();
            match player.and_then(|id| world.get(id)) {
                Some(live) if self.follows => self.input.follow(&live.actor),
                Some(live) => {
                    let Input { turns, nudges, .. } = Input::facing_as(&live.actor);
                    (self.input.turns, self.input.nudges) = (turns, nudges);
                }
                None => {}
            }
            self.input
        });
        self.player = shown.as_ref().and_then(|shown| shown.player);
        if let Some(shown) = shown {
            self.drawn = shown.player.and_then(|id| Some(sim.world().get(id)?.actor.position)).unwrap_or_default()
                + shown.offsets.last().map_or(Vec3::ZERO, |(_, offset)| *offset);
            self.offsets = shown.offsets;
            self.events.extend(shown.events);
        }
        assert_eq!(sim.take_diagnostics().into_iter().find(|it| it.is_error()), None);
    }

    fn hold(&mut self, action: &str, held: bool) {
        self.input.actions.set(self.sim.as_ref().unwrap().catalog().action(action).unwrap(), held);
    }

    /// Runs Lua on the replica.
    #[track_caller]
    fn read(&mut self, code: &str) -> String {
        self.sim.as_mut().unwrap().evaluate(code, self.player).unwrap()
    }

    fn position(&self, id: ActorId) -> Option<Vec3> {
        Some(self.sim.as_ref()?.world().get(id)?.actor.position)
    }

    /// How many of its events have this in their name or path.
    fn count(&self, name: &str) -> usize {
        let is_it = |event: &&Event| match event {
            Event::Sound(sound) => sound.path.contains(name),
            Event::Effect(effect) => effect.definition.contains(name),
            Event::Emitted { name: emitted, .. } => **emitted == *name,
            _ => false,
        };
        self.events.iter().filter(is_it).count()
    }
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
