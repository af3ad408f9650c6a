//! `serve` and `join`, as separate processes on loopback.

use serde_json::Value;

use crate::running::Running;
use crate::workshop::{REPOSITORY, Workshop};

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
    server.type_line("map range");
    server.until("Now playing range.");
    server.type_line("quit");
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
