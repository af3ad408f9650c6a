//! A join always comes to an end: with the last good version of the mods, or with the reason.

use std::fs;
use std::time::{Duration, Instant};

use super::mock::MockServer;
use super::{PATIENCE, Party, TICK, Visitor, write};
use crate::wire::encode;
use crate::wire::messages::{Blob, Notice};
use crate::{Conditions, News, Progress, limits};

const MARGIN: Duration = Duration::from_secs(1);

/// Why the visitor gives up once `limit` has passed, having held out until half of it.
fn after(limit: Duration, visitor: &mut Visitor) -> String {
    assert!(visitor.client.poll_at(Instant::now() + limit / 2).is_none());
    match visitor.client.poll_at(Instant::now() + 2 * limit) {
        Some(News::Ended(reason)) => reason,
        _ => panic!("it waits on"),
    }
}

#[test]
fn a_player_gets_the_version_in_play_whatever_has_become_of_its_files() {
    let long = "long".repeat(5 << 20);
    let files =
        [("scripts/a.lua", "return 1"), ("actors/a.xml", "<Actor/>"), ("sound/a.wav", "short"), ("sound/b.wav", &long)];
    let mut party = Party::new("yard", &files);
    let folder = party.folder.path().join("trial");
    files.iter().for_each(|(name, _)| write(&folder.join(name), b"function ("));
    for is_gone in [false, true] {
        if is_gone {
            fs::remove_dir_all(&folder).unwrap();
            party.server.change_map("range".into()).unwrap();
        }
        party.join(Conditions::default());
        let library = &party.visitors.last().unwrap().sim.as_ref().unwrap().catalog().library;
        assert!(files.iter().all(|(name, text)| library.files.read(name).unwrap() == text.as_bytes()));
    }
}

#[test]
fn a_map_that_changed_with_no_reload_is_the_same_for_the_server_and_its_players() {
    let stock = |name| fs::read(format!("{}/../../maps/{name}.bsp", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut party = Party::new("yard", &[]);
    party.edit("maps/pit.bsp", &stock("arena"));
    let file = party.folder.path().join("trial/maps/pit.bsp");
    write(&file, &stock("range"));
    party.server.change_map("pit".into()).unwrap();
    write(&file, b"broken");
    party.join(Conditions::default());
    let files = &party.visitors[0].sim.as_ref().unwrap().catalog().library.files;
    assert!(files.read("maps/pit.bsp").unwrap() == stock("range"));
}

#[test]
fn a_server_that_never_answers_the_greeting_is_given_up() {
    let mut server = MockServer::visited(None);
    server.hear();
    assert!(matches!(server.visitor.client.progress(), Some(Progress::Waiting(_))));
    assert!(after(limits::SILENCE, &mut server.visitor).ends_with("did not answer the greeting within 15 s"));
}

#[test]
fn a_file_that_never_comes_or_is_withdrawn_for_good_is_named() {
    for withdraws in [false, true] {
        let (mut server, file) = (MockServer::visited(None), Blob::of(b"<Mod/>"));
        let listing = encode(&vec![("mod.xml".to_owned(), file)]);
        server.hear();
        server.brief(&listing);
        server.hear();
        server.say(&Notice::Chunk { of: Blob::of(&listing).hash, packed: [&[0], &listing[..]].concat() });
        server.hear();
        if withdraws {
            server.say(&Notice::Withdrawn(file.hash));
        }
        let start = Instant::now();
        while start.elapsed() < MARGIN / 4 || server.visitor.client.progress() == Some(Progress::Loading) {
            assert!(start.elapsed() < PATIENCE);
            std::thread::sleep(TICK);
            server.visitor.frame();
        }
        let reason = after(limits::DOWNLOAD_STALL, &mut server.visitor);
        assert_eq!(reason, "the server has sent nothing of `mod.xml` of `base` for 30 s");
    }
}

#[test]
fn a_server_that_stops_ticking_is_reported_and_then_given_up() {
    let mut party = Party::new("yard", &[]);
    party.join(Conditions::default());
    let (visitor, start) = (&mut party.visitors[0], Instant::now());
    while !matches!(visitor.client.progress(), Some(Progress::Waiting(_))) {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(TICK);
        visitor.frame();
    }
    assert!(after(limits::MATCH_STALL, visitor).ends_with("has sent nothing of the match for 60 s"));
}

#[test]
fn someone_who_never_finishes_loading_loses_their_place_and_a_player_does_not() {
    let mut party = Party::new("yard", &[]);
    party.join(Conditions::default());
    party.knock(|_| {});
    party.until("a welcome", |party| party.server.attendance().count() == 2);
    let mut idler = party.visitors.pop().unwrap();
    party.server.expire_guests(Instant::now() + limits::LOADING + MARGIN);
    party.until("the end", |party| party.server.attendance().count() == 1);
    assert_eq!(party.notes.last().unwrap(), "Guest 2 left: the match took over 5 minutes to load.");
    assert!(party.visitors[0].ended.is_none());
    while idler.ended.is_none() {
        idler.frame();
    }
}
