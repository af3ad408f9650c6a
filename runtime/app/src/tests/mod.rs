//! A whole game with no window, over mods that a test writes.

mod clips;
mod devtools;
mod first_minute;
mod online;
mod reloading;
mod screens;
mod stock_screens;
mod trust;
mod view;
mod view_scripts;

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use brushfire_audio::AudioOutput;
use brushfire_content::{BaseLocation, Home, Message, Setup, find_openarena};
use brushfire_net::Joining;
use brushfire_session::{FRAME, MatchSetup};
use brushfire_sim::MatchSettings;
use brushfire_view::InputEvent;

use crate::{Game, Launch, Purpose};

pub const SIZE: [u32; 2] = [320, 240];

/// A `base` of one weightless player in empty space, whose eye is at the origin.
const BARE_BASE: [(&str, &str); 4] = [
    ("base/mod.xml", include_str!("../../../../fixtures/base/mod.xml")),
    ("base/actors/mode.xml", r#"<Actor><RulesComponent role="mode" default="true" player="player"/></Actor>"#),
    (
        "base/actors/player.xml",
        r#"<Actor><PhysicsComponent Shape="Controller"/><MovementComponent gravity="0" eye_height="0"/></Actor>"#,
    ),
    ("base/maps/void.xml", "<World/>"),
];

pub struct TestApp {
    pub game: Game,
    pub folder: tempfile::TempDir,
}

impl TestApp {
    /// The bare `base`, with these files added under `base/`, `mod/` or `home/`. A `mod/` is named as by `--mod`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::start(None, Vec::new(), "void", Purpose::Play, &[&BARE_BASE, files].concat())
    }

    /// The same, with OpenArena's art.
    pub fn with_art(files: &[(&str, &str)]) -> Self {
        Self::start(None, openarena(), "void", Purpose::Play, &[&BARE_BASE, files].concat())
    }

    /// The bare `base` with these files, started as `join` does.
    pub fn joining(server: SocketAddr, files: &[(&str, &str)]) -> Self {
        Self::start(
            None,
            Vec::new(),
            "void",
            |sound| Purpose::Join(sound, Joining::at(server, "").into()),
            &[&BARE_BASE, files].concat(),
        )
    }

    /// The repository's own `base`, on a real map.
    pub fn stock(files: &[(&str, &str)]) -> Self {
        Self::start(Some(repository()), openarena(), "oa_dm1", Purpose::Play, files)
    }

    /// The same with no other content, started with no command.
    pub fn at_title() -> Self {
        Self::start(Some(repository()), Vec::new(), "arena", Purpose::Title, &[])
    }

    fn start(
        base: Option<PathBuf>,
        content: Vec<PathBuf>,
        map: &str,
        purpose: impl FnOnce(AudioOutput) -> Purpose,
        files: &[(&str, &str)],
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        if base.is_none() {
            add_stock_feel(&at("base"));
        }
        files.iter().for_each(|(name, text)| write(&at(*name), text.as_bytes()));
        let mods = Vec::from_iter(Some(at("mod")).filter(|named| named.exists()));
        let base = BaseLocation::Folder(base.unwrap_or(at("base")));
        let sound = AudioOutput::Capture(at("mix.wav"));
        let launch = Launch {
            has_usual_bots: false,
            setup: Setup { content, mods, home: Some(Home::at(at("home"))), ..Setup::new(base) },
            match_setup: MatchSetup {
                settings: MatchSettings { map: Some(map.into()), ..MatchSettings::default() },
                bots: 0,
            },
            purpose: purpose(sound),
            terminal: |message| eprintln!("{message:?}"),
        };
        let mut app = Self { game: Game::offscreen(launch, SIZE).unwrap(), folder };
        app.frames(1);
        app
    }

    pub fn frames(&mut self, count: u32) {
        self.game.step(FRAME * count).unwrap();
    }

    /// Runs frames until something holds that another thread brings about.
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.frames(1);
        }
    }

    /// Saves files together, and waits for the reload that they cause to be taken or turned down.
    pub fn save(&mut self, files: &[(&str, &[u8])]) {
        self.game.reports.log.clear();
        files.iter().for_each(|(name, bytes)| write(&self.folder.path().join(name), bytes));
        self.await_reload();
    }

    pub fn await_reload(&mut self) {
        let is_verdict = |message: &Message| matches!(message, Message::Note(note) if note.contains("eloaded"));
        self.until("a reload", |app| app.game.reports.log.iter().any(is_verdict));
    }

    /// Presses and lets go of each key, a frame apart. A single letter types itself.
    pub fn tap(&mut self, keys: &[&str]) {
        for key in keys {
            self.game.input(InputEvent::Press { key, text: Some(*key).filter(|key| key.len() == 1), repeated: false });
            self.game.input(InputEvent::Release { key });
            self.frames(1);
        }
    }

    /// What the screens write in the next frame.
    pub fn texts(&mut self) -> Vec<String> {
        self.frames(1);
        let gui = self.game.view.gui.context.clone();
        gui.begin_pass(Default::default());
        self.game.view.canvas.begin();
        self.game.with_screens(brushfire_view::Screens::draw);
        let texts = self.game.view.canvas.texts();
        self.game.view.canvas.clear();
        self.game.view.canvas.end();
        self.game.view.gui.end_pass();
        texts
    }

    pub fn shows(&mut self, text: &str) -> bool {
        self.texts().iter().any(|it| it.contains(text))
    }

    /// Says yes to the application's question, once it takes one.
    pub fn agree(&mut self) {
        self.game.step(Duration::from_secs_f64(crate::questions::SETTLING) + 2 * FRAME).unwrap();
        self.tap(&["Y"]);
    }

    /// Runs Lua in the logic, with `me` as the player.
    pub fn logic(&mut self, code: &str) -> String {
        let player = self.game.frame().unwrap().player;
        self.game.session.as_mut().unwrap().sim_mut().unwrap().evaluate(code, player).unwrap()
    }

    /// The lines that scripts have printed since the last call.
    pub fn printed(&mut self) -> Vec<String> {
        let line = |message| if let Message::Printed(line) = message { Some(line) } else { None };
        self.game.reports.log.drain(..).filter_map(line).collect()
    }

    /// The errors on screen, each as `file:line: message` with the file's name alone.
    pub fn errors(&self) -> Vec<String> {
        let name = |file: &str| file.rsplit(['/', '\\']).next().unwrap().to_owned();
        self.game.reports.errors().map(|it| format!("{}:{}: {}", name(&it.file), it.line, it.message)).collect()
    }

    /// Draws the last frame, and returns the colour at each of these pixels.
    pub fn colors<const N: usize>(&mut self, pixels: [(u32, u32); N]) -> [[u8; 3]; N] {
        self.game.view.draw().unwrap();
        let image = self.game.view.renderer.borrow_mut().read_pixels().unwrap();
        pixels.map(|(x, y)| *image.rgba[(y * image.width + x) as usize * 4..].first_chunk().unwrap())
    }
}

/// The view scripts that need nothing else of the real `base`.
fn add_stock_feel(base: &Path) {
    for name in ["barrel.view", "cameras.view", "ease", "gait.view", "hands.view", "requests.view"] {
        let path = format!("scripts/view/{name}.lua");
        write(&base.join(&path), &fs::read(repository().join(&path)).unwrap());
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn openarena() -> Vec<PathBuf> {
    vec![find_openarena().expect("OpenArena's data is installed")]
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
