//! `serve` and `join`, as separate processes on loopback.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::running::Running;
use crate::workshop::{REPOSITORY, Ran, Workshop};

/// Arms everyone with the homing launcher alone, and says who fires it.
const PROBE: [(&str, &str); 5] = [
    ("mod.xml", r#"<Mod id="probe"><Requires mod="base"/><Requires mod="homing"/></Mod>"#),
    ("actors/armed.xml", r#"<Patch actor="homing:launcher"><Weapon loadout="true" cost="0"/></Patch>"#),
    ("actors/radar.xml", r#"<Patch actor="homing:missile"><Radar/></Patch>"#),
    ("actors/mode.xml", r#"<Patch with="Match"><Radar/></Patch>"#),
    (
        "scripts/radar.lua",
        r#"local Radar = behaviour("Radar")
        Radar:subscribe("loadout")
        Radar:subscribe("pickup")
        function Radar:loadout(event) event.weapons = { "homing:launcher" } end
        function Radar:pickup(event) event.cancelled = true end
        function Radar:launched(shot) print(`{shot.shooter.name} fired at {self.actor:props("Projectile").speed}`) end"#,
    ),
];

/// With the address that it listens on.
fn serve(shop: &Workshop, arguments: &[&str]) -> (Running, String) {
    let server = Running::start(
        shop.command(&[&["serve", "--no-content", "--json", "--bind", "127.0.0.1:0"], arguments].concat()),
    );
    let address = last_json(&server, "address")["address"].as_str().unwrap().into();
    (server, address)
}

#[track_caller]
fn last_json(running: &Running, key: &str) -> Value {
    serde_json::from_str(&running.until(&format!("\"{key}\"")).pop().unwrap()).unwrap()
}

fn join(shop: &Workshop, address: &str, arguments: &[&str]) -> Running {
    Running::start(shop.command(&[&["join", address, "--no-content", "--headless"], arguments].concat()))
}

#[test]
fn a_player_with_an_empty_home_fires_the_homing_example_and_gets_an_edit() {
    let (host, guest) = (Workshop::new(), Workshop::new());
    for name in ["mod.xml", "actors/launcher.xml", "actors/missile.xml", "scripts/homing.lua"] {
        host.write(&format!("homing/{name}"), std::fs::read(format!("{REPOSITORY}/examples/homing/{name}")).unwrap());
    }
    PROBE.iter().for_each(|(name, text)| _ = host.write(&format!("probe/{name}"), text));
    let (mut server, address) = serve(&host, &["arena", "--bots", "4", "--mod", "homing", "--mod", "probe"]);
    let mut client = join(&guest, &address, &["--name", "Visitor", "--lag", "80", "--loss", "5"]);
    client.until("Downloaded");
    server.until("Visitor fired at 600");

    host.write("homing/actors/missile.xml", host.read("homing/actors/missile.xml").replace("600", "777"));
    client.until("Reloaded.");
    server.until("Visitor fired at 777");
    let cached = std::fs::read_dir(guest.path("home/cache/downloads")).unwrap().flatten();
    assert_eq!(
        cached.filter(|file| std::fs::read_to_string(file.path()).is_ok_and(|it| it.contains("speed=\"777\""))).count(),
        1
    );
    assert!(!guest.path("home/mods").exists());

    server.type_line("status");
    assert!(server.until("playing").pop().unwrap().starts_with("Visitor"));
    server.0.stdin.as_mut().unwrap().write_all(b"say caf\xe9\n").unwrap();
    server.type_line("stauts");
    server.until("there is no command `stauts`; did you mean `status`?");
    server.type_line("map rnage");
    server.until("there is no map `rnage`; did you mean `range`?");
    server.type_line("map range");
    server.until("Now playing range.");
    server.type_line("print('fare' .. 'well')\nquit");
    server.until("farewell");
    assert_eq!(last_json(&server, "ticks")["errors"], 0);
    client.until("the server has stopped");
    assert_eq!([&mut server, &mut client].map(|it| it.0.wait().unwrap().code()), [Some(0), Some(1)]);
}

#[test]
fn a_map_named_by_its_path_is_sent_and_a_timed_visit_ends_with_its_figures() {
    let (host, guest) = (Workshop::new(), Workshop::new());
    host.write("elsewhere/Pit.bsp", std::fs::read(format!("{REPOSITORY}/maps/range.bsp")).unwrap());
    let (server, address) = serve(&host, &["elsewhere/Pit.bsp", "--password", "sesame"]);
    let refused = guest.run(&["join", &address, "--headless"]);
    assert!(refused.code == Some(1) && refused.err.contains("the server needs a password"), "{refused:?}");

    let visit =
        guest.succeed(&["join", &address, "--headless", "--seconds", "1", "--password", "sesame", "--json"]).json();
    assert_eq!((&visit[0]["name"], &visit[0]["players"][0]["name"]), (&"Player".into(), &"Player".into()));
    assert!(visit[0]["snapshots"].as_u64() > Some(0) && visit[0]["bytes_a_second"]["down"].as_u64() > Some(0));
    server.until("Player left.");

    let taken = host.run(&["serve", "range", "--bind", &address]);
    assert!(taken.code == Some(1) && taken.err.contains("cannot listen here"), "{taken:?}");
    assert_eq!(
        host.succeed(&["serve", "range", "--bind", "127.0.0.1:0", "--seconds", "0.2", "--json"]).json()[1]["ticks"],
        25
    );
}

#[test]
fn a_map_in_a_mod_or_an_archive_can_be_served_by_its_path() {
    let shop = Workshop::new();
    shop.add_mod("pits").write("pits/maps/deep.bsp", std::fs::read(format!("{REPOSITORY}/maps/range.bsp")).unwrap());
    let status = |arguments: &[&str]| {
        let (mut server, _) = serve(&shop, arguments);
        server.type_line("status");
        server.until("connected").pop().unwrap()
    };
    assert!(status(&["pits/maps/deep.bsp", "--mod", "pits"]).starts_with("deep on "));
    assert!(!shop.path("home/cache/served").exists(), "a copy would not reload");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(shop.path("download.pk3")).unwrap());
    archive.start_file("maps/deep.bsp", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&std::fs::read(shop.path("pits/maps/deep.bsp")).unwrap()).unwrap();
    archive.finish().unwrap();
    std::fs::copy(shop.path("download.pk3"), shop.path("download.ZIP")).unwrap();
    for name in ["download.pk3", "download.ZIP"] {
        assert!(status(&[name]).starts_with("deep on "));
        shop.succeed(&["sim", name, "--seconds", "0.1"]);
    }
}

#[test]
fn a_servers_options_go_up_to_their_limits() {
    let shop = Workshop::new();
    for (option, most) in [("--rewind", 1_000), ("--max-players", 256)] {
        let codes = [most, most + 1].map(|value: u32| {
            let arguments = ["serve", "void", "--bind", "127.0.0.1:0", "--seconds", "0", option, &value.to_string()];
            Ran::of(shop.tiny(&arguments)).code
        });
        assert_eq!(codes, [Some(0), Some(2)], "{option}");
    }
}

#[test]
fn a_client_that_is_killed_during_a_download_gets_the_whole_mod_at_its_next_join() {
    let (host, guest) = (Workshop::new(), Workshop::new());
    // Noise, which takes time to send because it does not compress.
    let mut noise = (0u32..).flat_map(|count| BuildHasherDefault::<DefaultHasher>::new().hash_one(count).to_le_bytes());
    let sounds = [(); 16].map(|()| Vec::from_iter(noise.by_ref().take(1 << 19)));
    host.add_mod("loud");
    sounds.iter().enumerate().for_each(|(number, bytes)| _ = host.write(&format!("loud/sound/{number}.wav"), bytes));
    let cached = || {
        let files = std::fs::read_dir(guest.path("home/cache/downloads")).into_iter().flatten().flatten();
        let large = files.filter(|file| file.metadata().is_ok_and(|file| file.len() == 1 << 19));
        large.filter(|file| std::fs::read(file.path()).is_ok_and(|bytes| sounds.contains(&bytes))).count()
    };
    let (mut server, address) = serve(&host, &["range", "--mod", "loud"]);
    let mut client = join(&guest, &address, &["--name", "Killed", "--lag", "200"]);
    let began = Instant::now();
    while cached() < 2 {
        assert!(began.elapsed() < Duration::from_secs(120), "no download began");
        std::thread::sleep(Duration::from_millis(10));
    }
    client.0.kill().unwrap();
    client.0.wait().unwrap();
    let kept = cached();
    assert!(kept < sounds.len(), "it was killed too late");

    guest.write("home/settings.json", r#"{ "name": "Phoenix" }"#);
    let visit = guest.succeed(&["join", &address, "--no-content", "--headless", "--seconds", "0.2", "--json"]);
    let fetched: usize = visit.err.split("Downloaded ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(fetched < sounds.len() * 512, "whole files are not fetched again: {}", visit.err);
    assert_eq!((cached(), &visit.json()[0]["name"]), (sounds.len(), &"Phoenix".into()));
    server.type_line("quit");
    assert_eq!(last_json(&server, "ticks")["errors"], 0);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly() {
    let shop = Workshop::new();
    let (mut server, address) = serve(&shop, &["range"]);
    let client = join(&shop, &address, &[]);
    client.until("Joined");
    assert!(std::process::Command::new("kill").arg(server.0.id().to_string()).status().unwrap().success());
    client.until("the server has stopped");
    assert!(server.0.wait().unwrap().success());
}
