//! Hosting and joining as a player does, over loopback.

use brushfire_content::Message;
use brushfire_sim::Data;

use super::TestApp;

const SPEED: &str = "mod/actors/speed.xml";

fn speed(units: u32) -> String {
    format!(r#"<Patch actor="base:players/player"><MovementComponent speed="{units}"/></Patch>"#)
}

pub fn notes(app: &TestApp) -> impl Iterator<Item = String> {
    app.game.reports.log.iter().map(|message| match message {
        Message::Note(line) | Message::Printed(line) => line.clone(),
        Message::Diagnostic(diagnostic) => diagnostic.to_string(),
    })
}

/// Waits for a line with this in it, and returns what follows that.
pub fn hear(app: &mut TestApp, text: &str) -> String {
    app.until(text, |app| notes(app).any(|note| note.contains(text)));
    let rest = notes(app).find_map(|note| Some(note.split_once(text)?.1.to_owned())).unwrap();
    app.game.reports.log.clear();
    rest
}

fn type_text(app: &mut TestApp, text: &str) {
    text.split_inclusive(|_| true).for_each(|letter| app.tap(&[letter]));
}

fn open_multiplayer(app: &mut TestApp) {
    app.tap(&["Escape", "Home", "Down", "Down", "Enter"]);
}

fn asked(app: &TestApp) -> String {
    app.game.questions.showing().unwrap().wording().detail
}

pub fn is_alone(app: &TestApp) -> bool {
    matches!(app.game.session, Some(brushfire_session::Session::Local(_)))
}

/// Says whether anything is heard once the host has run this on their server, and has the bell or has lost it.
fn is_audible(host: &mut TestApp, code: &str, has_bell: bool) -> bool {
    let mix = host.folder.path().join("mix.wav");
    let before = std::fs::read(&mix).unwrap().len();
    host.game.session.as_mut().unwrap().intervene(brushfire_session::Intervention::Line(code.into())).unwrap();
    host.until(code, |host| {
        let world = host.game.frame().unwrap().sim.world();
        world.actors().any(|live| live.archetype.is("base:bell")) == has_bell
    });
    host.frames(150);
    std::fs::read(&mix).unwrap()[before..].iter().any(|byte| *byte != 0)
}

#[test]
fn an_actors_one_sound_is_not_heard_again_when_it_comes_back_into_view() {
    let bell = r#"<Actor><AudioComponent Sound="sound/misc/w_pkup.wav"/></Actor>"#;
    let mut host = TestApp::with_art(&[("base/actors/bell.xml", bell), ("base/actors/tower.xml", "<Actor/>")]);
    host.game.enter_line("host 127.0.0.1:0");
    hear(&mut host, "Joined ");
    // What an actor carries unseen is not sent.
    assert!(is_audible(&mut host, r#"bell = world.spawn("bell", { parent = world.spawn("tower") })"#, true));
    assert!(!is_audible(&mut host, "bell.visible = false", false));
    assert!(!is_audible(&mut host, "bell.visible = true", true));
    host.until("the bell to be old", |host| {
        let world = host.game.frame().unwrap().sim.world();
        world.actors().any(|live| live.archetype.is("base:bell") && world.tick() > live.actor.born + 125)
    });
    host.game.reset_view();
    assert!(!is_audible(&mut host, "", true), "nor after a load, or to someone who joins later");
}

#[test]
fn the_errors_of_ones_own_screens_do_not_follow_one_to_a_server() {
    let mut host = TestApp::new(&[]);
    host.game.enter_line("host 127.0.0.1:0");
    let address = hear(&mut host, "Joined ").trim_end_matches('.').parse().unwrap();
    let mut guest = TestApp::joining(address, &[("base/scripts/screens/broken.lua", "error('mine')")]);
    hear(&mut guest, "Joined ");
    assert_eq!(guest.errors(), [""; 0]);
    guest.game.enter_line("leave");
    guest.until("a match of their own", is_alone);
    assert!(guest.errors()[0].starts_with("broken.lua:1: "), "{:?}", guest.errors());
}

#[test]
fn one_player_hosts_from_the_menu_and_another_joins_chats_and_gets_an_edit() {
    let manifest = ("mod/mod.xml", r#"<Mod id="extra"><Requires mod="base"/></Mod>"#);
    let (mut host, mut guest) = (TestApp::stock(&[manifest, (SPEED, &speed(100))]), TestApp::stock(&[]));
    open_multiplayer(&mut host);
    host.tap(&["Down", "Down", "Down", "Enter", "Up", "Enter"]);
    assert!(asked(&host).starts_with("Port 27970 ") && asked(&host).contains("router"));
    host.tap(&["Escape"]);
    open_multiplayer(&mut host);
    host.tap(&["Down", "Down", "Down", "Enter", "Down"]);
    type_text(&mut host, "127.0.0.1:0");
    host.tap(&["Up", "Up", "Enter"]);
    assert!(asked(&host).starts_with("127.0.0.1:0\n") && is_alone(&host));
    host.agree();
    let address = hear(&mut host, "Joined ").trim_end_matches('.').to_owned();

    open_multiplayer(&mut guest);
    type_text(&mut guest, &address);
    guest.tap(&["Enter", "Escape"]);
    assert!(is_alone(&guest), "nothing is contacted without a yes");
    open_multiplayer(&mut guest);
    guest.tap(&["Enter"]);
    guest.agree();
    hear(&mut guest, "Joined ");
    assert_eq!(guest.logic(r#"me.name, me:props("MovementComponent").speed"#), "Player 2\t100");
    guest.tap(&["T", "h", "i", "Enter"]);
    hear(&mut host, "Player 2: hi");

    host.save(&[(SPEED, speed(200).as_bytes())]);
    hear(&mut guest, "Reloaded.");
    guest.frames(1);
    assert_eq!(guest.logic(r#"me:props("MovementComponent").speed"#), "200");

    for (line, refusal) in
        [("give railgun", "only the server's owner"), ("map arena", "only the server's owner"), ("save", "cannot be")]
    {
        guest.game.enter_line(line);
        hear(&mut guest, refusal);
    }
    guest.tap(&["End"]);
    assert_eq!(guest.game.remote().unwrap().client.joining().conditions.lag.as_millis(), 500);
    guest.tap(&["End"]);
    host.game.enter_line("give railgun");
    host.until("the gift", |host| {
        let session = host.game.frame().unwrap();
        let inventory = session.sim.state(session.player.unwrap(), "Inventory").unwrap().unwrap();
        inventory.field("ammo").unwrap().field("slugs") == Some(&Data::Number(10.0))
    });
    host.game.enter_line("map range");
    hear(&mut host, "Joined ");
    hear(&mut guest, "Joined ");
    assert_eq!((guest.logic("world.map()"), guest.errors(), host.errors()), ("range".into(), vec![], vec![]));

    host.game.enter_line("leave");
    host.until("a match of their own", is_alone);
    hear(&mut guest, "the server has stopped");
    guest.until("a match of their own", is_alone);
    assert_eq!(guest.logic(r#"world.map(), me:props("MovementComponent").speed"#), "oa_dm1\t320");
}

#[test]
fn an_edit_that_breaks_a_screen_does_not_reach_the_players() {
    const SCREEN: &str = "base/scripts/screens/a.lua";
    let mut host = TestApp::new(&[(SCREEN, "print('sound')")]);
    host.game.enter_line("host 127.0.0.1:0");
    let address = hear(&mut host, "Joined ").trim_end_matches('.').parse().unwrap();
    host.save(&[(SCREEN, b"screen('a', { zed = 1 })")]);
    hear(&mut host, "Not reloaded");
    let mut guest = TestApp::joining(address, &[]);
    guest.until("the match", |guest| notes(guest).any(|note| note.starts_with("Joined")));
    assert_eq!((guest.errors(), guest.printed()), (vec![], vec!["sound".to_owned()]));
}

#[test]
fn a_server_that_cannot_start_leaves_the_match_as_it_was() {
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut app = TestApp::new(&[]);
    app.game.enter_line(&format!("host {}", taken.local_addr().unwrap()));
    hear(&mut app, "cannot listen here");
    assert!(is_alone(&app) && !app.game.is_loading());
}
