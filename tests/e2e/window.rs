//! The real window, on a display of its own, worked by key presses and the mouse.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crate::workshop::{REPOSITORY, Workshop};

const PATIENCE: Duration = Duration::from_secs(120);

/// A mod that arms the player, and reports on standard output.
const PROBE: [(&str, &str); 5] = [
    ("actors/armed.xml", r#"<Patch actor="base:weapons/rocket_launcher"><Weapon loadout="true"/></Patch>"#),
    ("actors/radar.xml", r#"<Patch actor="base:projectiles/rocket"><Radar/></Patch>"#),
    ("actors/ears.xml", r#"<Patch actor="base:players/player"><Ears/></Patch>"#),
    (
        "scripts/probe.lua",
        r#"
        local Radar = behaviour("Radar")
        function Radar:spawn()
            local ammo = self.actor.owner:state("Inventory").ammo.rockets
            print(`rocket speed {math.round(vector.magnitude(self.actor.velocity))} ammo {ammo}`)
        end
        local Ears = behaviour("Ears")
        function Ears:footstep() print("footstep") end
        function Ears:pressed(action)
            local me = self.actor
            if action == "reload" then print(`pose {me.position.x} {me.position.y} {me.angles.y}`) end
        end
        function Ears:weapon_ready() print("weapon ready") end"#,
    ),
    (
        "scripts/screens/probe.lua",
        r#"
        screen("probe", { visible = true }).draw = function(self)
            local width, height = ui.size()
            local state = `canvas {math.round(width)}x{math.round(height)} menu {ui.is_shown("menu")}`
            if state ~= self.state.last then print(state) end
            self.state.last = state
        end"#,
    ),
];

/// Ends the process however the test does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Player {
    game: Process,
    /// Standard output and standard error together.
    lines: Receiver<String>,
    pub heard: Vec<String>,
    window: String,
    display: String,
    _server: Process,
    pub folder: Workshop,
}

impl Player {
    /// Plays a copy of `base`, which the test may edit.
    pub fn start() -> Self {
        Self::start_with(&["oa_dm1", "--bots", "0"])
    }

    pub fn start_with(arguments: &[&str]) -> Self {
        let folder = Workshop::new();
        ["mod.xml", "actors", "scripts"].iter().for_each(|part| copy_from_base(part, &folder));
        Self::open(command_in(&folder), arguments, folder)
    }

    /// Has `game` play. It must load the mod `probe`, which this writes into `folder`.
    pub fn open(mut game: Command, arguments: &[&str], folder: Workshop) -> Self {
        for (name, text) in PROBE {
            folder.add_mod("probe").write(&format!("probe/{name}"), text);
        }

        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        game.args(["play", "--size", "320x240"]).args(arguments);
        game.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        // With no configuration ALSA finds no card, whatever this machine has.
        game.env("ALSA_CONFIG_PATH", "/dev/null");
        let mut game = Process(game.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = channel();
        relay(game.0.stdout.take().unwrap(), sender.clone());
        relay(game.0.stderr.take().unwrap(), sender);

        let mut player =
            Self { game, lines, heard: Vec::new(), window: String::new(), display, _server: server, folder };
        player.expect("canvas 960x720");
        player.window = player.xdotool("search --onlyvisible --name Brushfire").trim().into();
        player.xdotool("windowfocus --sync WINDOW");
        player
    }

    pub fn xdotool(&self, command: &str) -> String {
        let arguments = command.replace("WINDOW", &self.window);
        let done = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        let done = done.expect("xdotool is installed");
        assert!(done.status.success(), "xdotool {arguments}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    /// The binary, with this player's mods and home.
    pub fn command(&self) -> Command {
        command_in(&self.folder)
    }

    /// A line end is Enter.
    pub fn type_in(&self, text: &str) {
        let typed =
            Command::new("xdotool").args(["type", &text.replace('\n', "\r")]).env("DISPLAY", &self.display).status();
        assert!(typed.unwrap().success());
    }

    /// Waits for a line with this in it, and returns what follows that.
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.heard.push(line.clone());
            if let Some((_, rest)) = line.split_once(text) {
                return rest.trim().into();
            }
        }
        panic!("the game never said `{text}`, but:\n{}", self.heard.join("\n"));
    }

    /// Sends the game a signal, such as `INT`, and says whether it then ended well.
    pub fn signal(&mut self, name: &str) -> bool {
        assert!(Command::new("kill").args(["-s", name, &self.game.0.id().to_string()]).status().unwrap().success());
        self.game.0.wait().unwrap().success()
    }

    /// x, y and yaw.
    fn pose(&mut self) -> [f32; 3] {
        self.xdotool("key r");
        self.expect("pose").split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    }

    /// Fires once, and waits until the weapon could fire again.
    pub fn fire(&mut self, how: &str) -> String {
        self.xdotool(how);
        let report = self.expect("rocket");
        self.expect("weapon ready");
        report
    }
}

fn command_in(folder: &Workshop) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brushfire"));
    command.arg("--mod").arg(folder.path("probe"));
    command.env("BRUSHFIRE_BASE", folder.path("base")).env("BRUSHFIRE_HOME", folder.path("home"));
    command
}

fn relay(stream: impl Read + Send + 'static, sender: Sender<String>) {
    std::thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
}

fn copy_from_base(part: &str, folder: &Workshop) {
    let source = Path::new(REPOSITORY).join(part);
    match fs::read_dir(&source) {
        Ok(entries) => {
            entries.flatten().for_each(|it| copy_from_base(&format!("{part}/{}", it.file_name().display()), folder))
        }
        Err(_) => _ = folder.write(&format!("base/{part}"), fs::read(source).unwrap()),
    }
}

#[test]
fn an_edit_on_disk_changes_the_next_rocket_and_loses_nothing() {
    let mut player = Player::start();
    let [x, y, _] = player.pose();
    player.xdotool("keydown w");
    player.expect("footstep");
    player.xdotool("keyup w");
    let [later_x, later_y, _] = player.pose();
    assert!((later_x - x).hypot(later_y - y) > 90.0);
    assert_eq!(player.fire("click 1"), "speed 900 ammo 9");

    let rocket = "base/actors/projectiles/rocket.xml";
    let with_speed = |speed: &str| player.folder.read(rocket).replace(r#"speed="900""#, speed);
    let (slow, broken) = (with_speed(r#"speed="300""#), with_speed(r#"sped="600""#));
    player.folder.write(rocket, slow);
    player.expect("Reloaded.");
    assert_eq!(player.fire("key ctrl"), "speed 300 ammo 8");

    player.folder.write(rocket, broken);
    assert!(player.expect("rocket.xml:").contains("did you mean `speed`"));
    player.expect("Not reloaded");
    assert_eq!(player.fire("key ctrl"), "speed 300 ammo 7");

    assert_eq!(player.heard.iter().filter(|line| line.contains("without sound")).count(), 1);
    assert!(!player.heard.iter().any(|line| line.contains("ALSA lib")), "{:#?}", player.heard);
}

#[test]
fn the_window_turns_resizes_hides_and_quits_with_its_settings_saved() {
    let mut player = Player::start();
    let [.., yaw] = player.pose();
    player.xdotool("mousemove_relative -- -100 0");
    let [.., turned] = player.pose();
    assert!((turned - yaw - 100.0 * 0.022 * 3.0).abs() < 0.01, "{yaw} to {turned}");

    player.xdotool("windowsize WINDOW 480 240");
    player.expect("canvas 1440x720");
    player.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW key Escape");
    player.expect("menu true");
    // Settings, the mouse's speed one step up, back, and then a click on Quit.
    player.xdotool("key Home Down Down Down Down Return Down Right Escape mousemove --window WINDOW 60 124 click 1");

    let deadline = Instant::now() + PATIENCE;
    while player.game.0.try_wait().unwrap().is_none() {
        assert!(Instant::now() < deadline, "the game did not quit");
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(player.game.0.wait().unwrap().success());
    let settings: serde_json::Value = serde_json::from_str(&player.folder.read("home/settings.json")).unwrap();
    assert_eq!((&settings["mouse_speed"], &settings["version"]), (&3.1.into(), &1.into()));
}

#[test]
fn a_mod_that_switches_another_off_has_to_wait_for_the_players_yes() {
    let mut player = Player::start();
    player.folder.add_mod("extra").succeed(&["install", "extra"]);
    player.expect("Reloaded.");
    let meddler = r#"screen("meddler", { visible = true }).draw = function(self)
        self.state.done = self.state.done or app.enable_mod("extra", false) or true
    end"#;
    player.folder.write("probe/scripts/screens/meddler.lua", meddler);
    player.expect("Asking in the window: Switch this mod off?");
    let (deadline, asks) =
        (Instant::now() + PATIENCE, |it: &Player| it.xdotool("getwindowname WINDOW").contains("asks"));
    while !asks(&player) {
        assert!(Instant::now() < deadline, "the title never changed");
    }
    assert!(!player.folder.path("home/mods/disabled.xml").exists());
    while asks(&player) {
        assert!(Instant::now() < deadline, "the question took no yes");
        player.xdotool("sleep 1 key y");
    }
    player.expect("Switched extra off.");
    assert!(player.folder.read("home/mods/disabled.xml").contains("extra"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_commands_that_need_one_say_so_in_a_sentence() {
    for arguments in [&["play", "void"][..], &["join", "127.0.0.1:9"]] {
        for (display, cause) in [("", "there is no display"), ("/nowhere", "on the display `/nowhere`")] {
            let shop = Workshop::new();
            let mut command = shop.tiny(arguments);
            command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
            let ran = crate::workshop::Ran::of(command);
            assert!(ran.code == Some(1) && ran.err.contains(cause) && ran.err.lines().count() == 1, "{ran:?}");
            assert!(!ran.err.contains(".rs"), "{ran:?}");
        }
    }
}
