//! A join always comes to an end: with the last good version of the mods, or with the reason.

use std::fs;
use std::time::Duration;

use super::mock::MockServer;
use super::{Game, TICK, TestClient, write};
use crate::transport::testing::Network;
use crate::wire::encode;
use crate::wire::messages::{Blob, ServerMessage};
use crate::{Conditions, Progress, limits};

const MARGIN: Duration = Duration::from_secs(1);
/// Short enough for the connection to be kept alive.
const STEP: Duration = Duration::from_millis(250);

/// Runs the client's frames and the network, and no server.
fn wait(time: Duration, network: &mut Network, client: &mut TestClient) {
    for _ in 0..time.div_duration_f64(STEP) as u32 {
        network.advance(STEP);
        client.frame(network.now);
    }
}

/// Why the client gives up once `limit` has passed, having held out until just before.
fn after(limit: Duration, network: &mut Network, client: &mut TestClient) -> String {
    wait(limit - MARGIN, network, client);
    assert_eq!(client.ended, None);
    wait(2 * MARGIN, network, client);
    client.ended.clone().expect("it waits on")
}

#[test]
fn a_player_gets_the_version_in_play_whatever_has_become_of_its_files() {
    let long = "long".repeat(5 << 20);
    let files =
        [("scripts/a.lua", "return 1"), ("actors/a.xml", "<Actor/>"), ("sound/a.wav", "short"), ("sound/b.wav", &long)];
    let mut game = Game::new("yard", &files);
    let folder = game.folder.path().join("trial");
    files.iter().for_each(|(name, _)| write(&folder.join(name), b"function ("));
    for is_gone in [false, true] {
        if is_gone {
            fs::remove_dir_all(&folder).unwrap();
            game.change_map("range");
        }
        game.join(Conditions::default());
        let library = &game.clients.last().unwrap().sim.as_ref().unwrap().catalog().library;
        assert!(files.iter().all(|(name, text)| library.files.read(name).unwrap() == text.as_bytes()));
    }
}

#[test]
fn a_map_that_changed_with_no_reload_is_the_same_for_the_server_and_its_players() {
    let stock = |name| fs::read(format!("{}/../../maps/{name}.bsp", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut game = Game::new("yard", &[]);
    game.edit("maps/pit.bsp", &stock("arena"));
    let file = game.folder.path().join("trial/maps/pit.bsp");
    write(&file, &stock("range"));
    game.change_map("pit");
    write(&file, b"broken");
    game.join(Conditions::default());
    let files = &game.clients[0].sim.as_ref().unwrap().catalog().library.files;
    assert!(files.read("maps/pit.bsp").unwrap() == stock("range"));
}

#[test]
fn a_server_that_never_answers_the_handshake_is_given_up() {
    let mut server = MockServer::with_client(None);
    server.receive();
    assert!(matches!(server.client.net.progress(server.network.now), Some(Progress::Waiting(_))));
    assert!(
        after(limits::IDLE_TIMEOUT, &mut server.network, &mut server.client)
            .ends_with("did not answer the greeting within 15 s")
    );
}

#[test]
fn a_file_that_never_comes_or_is_withdrawn_for_good_is_named() {
    for withdraws in [false, true] {
        let (mut server, file) = (MockServer::with_client(None), Blob::of(b"<Mod/>"));
        let listing = encode(&vec![("mod.xml".to_owned(), file)]);
        server.receive();
        server.send_info(&listing);
        server.receive();
        server.send_file(Blob::of(&listing), &listing);
        server.receive();
        if withdraws {
            server.send(&ServerMessage::Withdrawn(file.hash));
        }
        let reason = after(limits::DOWNLOAD_STALL, &mut server.network, &mut server.client);
        assert_eq!(reason, "the server has sent nothing of `mod.xml` of `base` for 30 s");
    }
}

#[test]
fn a_server_that_stops_ticking_is_reported_and_then_given_up() {
    let mut game = Game::new("yard", &[]);
    game.join(Conditions::default());
    let (network, client, noticed) = (&mut game.network, &mut game.clients[0], 3 * MARGIN);
    wait(noticed, network, client);
    assert!(matches!(client.net.progress(network.now), Some(Progress::Waiting(_))));
    assert!(after(limits::MATCH_STALL - noticed, network, client).ends_with("has sent nothing of the match for 60 s"));
}

#[test]
fn someone_who_never_finishes_loading_loses_their_place_and_a_player_does_not() {
    let mut game = Game::new("yard", &[]);
    game.join(Conditions::default());
    game.connect(|_| {});
    game.until("a welcome", |game| game.server.clients().count() == 2);
    let mut idler = game.clients.pop().unwrap();
    game.network.advance(TICK);
    game.server.before_tick(&mut game.sim, game.network.now + limits::LOADING - MARGIN);
    game.run(2);
    assert_eq!(game.server.clients().count(), 2);
    game.server.before_tick(&mut game.sim, game.network.now + limits::LOADING + MARGIN);
    game.until("the end", |game| game.server.clients().count() == 1);
    assert_eq!(game.notes.last().unwrap(), "Guest 2 left: the match took over 5 minutes to load.");
    assert!(game.clients[0].ended.is_none());
    idler.frame(game.network.now);
    assert_eq!(idler.ended.as_deref(), Some("the match took over 5 minutes to load"));
}

#[test]
fn clients_wait_for_as_long_as_a_debugger_holds_the_match_and_then_play_on() {
    let mut game = Game::new("yard", &[]);
    let player = game.join(super::bad_link(100, 0.0));
    for tick in 0..3 * crate::limits::MATCH_STALL.as_micros() as u64 / brushfire_sim::TICK_MICROS {
        if tick % 125 == 0 {
            game.server.announcer.announce_stop();
        }
        game.network.advance(super::TICK);
        game.network.flush();
        game.clients[0].frame(game.network.now);
    }
    let progress = |game: &Game| game.clients[0].net.progress(game.network.now);
    assert_eq!((&game.clients[0].ended, progress(&game)), (&None, Some(crate::Progress::Stopped)));
    game.clients[0].input.forward = 1.0;
    game.run(250);
    assert_eq!((&game.clients[0].ended, progress(&game)), (&None, None));
    assert!(game.position(player).x > 300.0 && game.clients[0].drawn.distance(game.position(player)) < 100.0);
}
