//! Peers that are broken, or mean harm.

use brushfire_sim::Data;

use super::mock::{MockServer, next_event};
use super::{Game, PATIENCE, bad_link};
use crate::transport::testing::Datagram;
use crate::transport::{Channel, CloseReason, Peer, TransportEvent};
use crate::wire::encode;
use crate::wire::messages::{Blob, ClientMessage, Hash, Version};
use crate::{Conditions, Progress, limits};

/// Shows that the first client still plays.
fn still_plays(game: &mut Game) {
    let (player, start) = (game.clients[0].player.unwrap(), game.clients[0].drawn);
    game.clients[0].input.forward = 1.0;
    game.until("a walk", |game| game.position(player).distance(start) > 50.0);
    game.clients[0].input.forward = 0.0;
    assert_eq!(game.clients[0].ended, None);
}

/// Connects, does something in a client's place, and returns the reason for which the server hangs up.
fn close_reason_for(game: &mut Game, act: impl Fn(&Peer)) -> String {
    let transport = game.network.connect(game.server.address(), Conditions::default());
    loop {
        match next_event(&transport, || game.frame()) {
            TransportEvent::Opened(peer) => act(&peer),
            TransportEvent::Closed { why: CloseReason::Reason(reason), .. } => return reason,
            TransportEvent::Closed { why, .. } => panic!("{why:?}"),
            _ => {}
        }
    }
}

fn send(peer: &Peer, requests: &[ClientMessage]) {
    peer.send(Channel::Control, encode(&Version::own()));
    requests.iter().for_each(|request| peer.send(Channel::Control, encode(request)));
}

#[test]
fn truncated_oversized_replayed_and_random_packets_harm_nobody() {
    let mut game = Game::new("yard", &[]);
    // The lag spreads the handshake over frames, so that junk arrives in the middle of it too.
    game.connect(|joining| joining.conditions = bad_link(16, 0.0));
    let (server, stranger, mut seen) = (game.server.address(), game.network.unused_address(), Vec::new());
    let (mut random, start, mut frames) = (fastrand::Rng::with_seed(5), game.network.now, 0);
    while frames < 250 {
        let captured = game.network.capture.replace(Vec::new()).unwrap_or_default();
        for Datagram { from, to, bytes } in captured.into_iter().filter(|it| it.to != stranger) {
            seen.push(bytes.clone());
            let (old, mut flipped) = (&seen[random.usize(..seen.len())], bytes.clone());
            flipped[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            let noise: Vec<_> = (0..random.usize(..1_400)).map(|_| random.u8(..)).collect();
            // The opening packets of a connection are not secret, so whoever is on the path can always spoil those.
            for junk in [old, &bytes[..random.usize(..bytes.len())], &flipped, &noise, &[0xc3; 9_000]] {
                game.network.deliver(stranger, server, junk);
                game.clients[0].player.inspect(|_| game.network.deliver(from, to, junk));
            }
        }
        if game.clients[0].player.is_some() {
            (game.clients[0].input.forward, frames) = (1.0, frames + 1);
            if frames == 100 {
                game.clients[0].net.order("say".into(), Data::Text("once".into())).unwrap();
            }
        }
        game.frame();
        assert!(game.network.now - start < PATIENCE && game.clients[0].ended.is_none(), "{:?}", game.clients[0].ended);
    }
    assert!(game.position(game.clients[0].player.unwrap()).x > 100.0);
    assert_eq!(game.notes.iter().filter(|note| note.ends_with("once")).count(), 1);
    assert_eq!(game.server.clients().count(), 1);
}

#[test]
fn a_client_that_talks_nonsense_is_dropped_and_the_others_play_on() {
    let mut game = Game::new("yard", &[]);
    game.join(Conditions::default());
    let hello = || ClientMessage::Hello { name: "Rogue".into(), token: [0; 32], share: None };
    let order = |data| ClientMessage::Orders(vec![("say".into(), data)]);
    let malformed: [&dyn Fn(&Peer); 7] = [
        &|peer| peer.send(Channel::Control, vec![0xff; 9]),
        &|peer| peer.send_datagram(vec![0xff; 700]),
        &|peer| send(peer, &[ClientMessage::Enter { epoch: 1 }]),
        &|peer| send(peer, &[hello(), hello()]),
        &|peer| send(peer, &[hello(), order(Data::Number(f64::NAN))]),
        &|peer| send(peer, &[hello(), order(Data::Bytes(vec![0; 2 * limits::ORDER_BYTES]))]),
        &|peer| send(peer, &[hello(), ClientMessage::Download(vec![Hash([0; 32]); limits::REQUESTED_FILES + 1])]),
    ];
    malformed.into_iter().for_each(|act| assert_eq!(close_reason_for(&mut game, act), "a packet made no sense"));
    let oversized = |peer: &Peer| peer.send(Channel::Control, vec![0; limits::REQUEST_BYTES + 1]);
    assert_eq!(close_reason_for(&mut game, oversized), "a message was too large");
    let flood = |peer: &Peer| send(peer, &[vec![hello()], vec![order(Data::Nil); 5_000]].concat());
    assert_eq!(close_reason_for(&mut game, flood), "messages came too fast");

    let newer = |peer: &Peer| peer.send(Channel::Control, encode(&Version { protocol: 9, engine: "9.0.0".into() }));
    let expected = format!("the server runs {}, and the player Brushfire 9.0.0 (protocol 9)", Version::own());
    assert_eq!(close_reason_for(&mut game, newer), expected);
    still_plays(&mut game);
    assert_eq!(game.server.clients().count(), 1);
}

#[test]
fn a_client_that_vanishes_in_the_middle_of_a_download_times_out_alone() {
    let mut game = Game::new("yard", &[]);
    game.join(Conditions::default());
    let mut random = fastrand::Rng::with_seed(1);
    game.edit("sound/noise.wav", &Vec::from_iter((0..8 << 20).map(|_| random.u8(..))));
    game.connect(|joining| joining.conditions = bad_link(100, 0.0));
    game.until("a download", |game| {
        matches!(game.clients[1].net.progress(game.network.now), Some(Progress::Downloading { done, total }) if (1 << 18..total / 2).contains(&done))
    });
    game.clients[1].net.set_conditions(bad_link(0, 1.0));
    still_plays(&mut game);
    game.until("both time-outs", |game| game.server.clients().count() == 1 && game.clients[1].ended.is_some());
    assert_eq!(game.notes.last().unwrap(), "Guest 2 left: timed out.");
    assert_eq!(game.clients[1].ended.as_deref(), Some("the server stopped answering"));
    assert!(game.clients[0].sim.as_ref().unwrap().catalog().library.files.exists("sound/noise.wav"));
    still_plays(&mut game);
}

/// Why a client gives up on a server that lists one file as `listed`, and sends `sent` for it unless that is empty.
fn refusal_of(listed: Blob, sent: &[u8]) -> String {
    let (mut server, listing) = (MockServer::with_client(None), encode(&vec![("mod.xml".to_owned(), listed)]));
    server.receive();
    server.send_info(&listing);
    server.receive();
    server.send_file(Blob::of(&listing), &listing);
    if !sent.is_empty() {
        assert_eq!(server.receive(), ClientMessage::Download(vec![listed.hash]));
        server.send_file(listed, sent);
    }
    let reason = server.close_reason();
    assert!(!server.client.folder.path().join("cache").join(listed.hash.to_string()).exists());
    reason
}

#[test]
fn a_client_refuses_a_file_that_is_not_what_was_listed() {
    let listed = Blob::of(b"honest");
    assert_eq!(refusal_of(listed, b"forged"), "the server sent a file with the wrong hash");
    assert_eq!(refusal_of(listed, b"honest and more"), "the server sent a file that is larger than it said");
    let huge = refusal_of(Blob { size: u64::MAX, ..listed }, b"");
    assert_eq!(huge, "the server's file `mod.xml` of `base` is over the limit of 256 MiB");
}
