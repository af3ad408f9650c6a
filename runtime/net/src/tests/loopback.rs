//! The public constructors, which open real sockets.

use std::time::Instant;

use super::{Game, PATIENCE, library};
use crate::{Client, ClientEvent, Hosting, Joining, Server};

#[test]
fn a_client_gets_the_mods_over_a_real_socket() {
    let Game { mut sim, folder, .. } = Game::new("yard", &[]);
    let mut server = Server::start(&sim, Vec::new(), Hosting::at(([127, 0, 0, 1], 0).into())).unwrap();
    let taken = Server::start(&sim, Vec::new(), Hosting::at(server.address())).err().unwrap();
    assert!(taken.message.starts_with("cannot listen here"), "{taken}");

    let (own, cache) = (library(folder.path(), &[], Vec::new()), folder.path().join("cache"));
    let mut client = Client::connect(Joining::at(server.address(), "Guest"), own, cache, |_| ()).unwrap();
    let start = Instant::now();
    let loaded = loop {
        assert!(start.elapsed() < PATIENCE);
        server.before_tick(&mut sim, Instant::now());
        client.loader.wait_until_idle();
        match client.poll(Instant::now()) {
            Some(ClientEvent::Loaded(loaded)) => break loaded,
            Some(ClientEvent::Ended(reason)) => panic!("{reason}"),
            None => std::thread::yield_now(),
        }
    };
    assert_eq!(loaded.program.library().mods.len(), 2);
    assert_eq!(server.clients().map(|it| it.name).collect::<Vec<_>>(), ["Guest"]);
}
