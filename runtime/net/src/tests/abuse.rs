//! Peers that are broken, or mean harm.

use std::net::UdpSocket;
use std::time::Instant;

use brushfire_sim::{Data, Match};

use super::{PATIENCE, Party, TICK, Visitor, bad_link};
use crate::transport::{Arrival, Closure, Lane, Peer, Transport};
use crate::wire::messages::{Blob, Briefing, Hash, Notice, Request, Version};
use crate::wire::{decode, encode};
use crate::{Conditions, Joining, Progress, limits};

/// Shows that the first visitor still plays.
fn walks_on(party: &mut Party) {
    let (player, start) = (party.visitors[0].player.unwrap(), party.visitors[0].drawn);
    party.visitors[0].input.forward = 1.0;
    party.until("a walk", |party| party.position(player).distance(start) > 50.0);
    party.visitors[0].input.forward = 0.0;
    assert_eq!(party.visitors[0].ended, None);
}

/// Connects, does something in a client's place, and returns the reason for which the server hangs up.
fn hangs_up_on(party: &mut Party, misdeed: impl Fn(&Peer)) -> String {
    let (transport, start) =
        (Transport::connect(party.server.address(), Conditions::default()).unwrap(), Instant::now());
    while start.elapsed() < PATIENCE {
        match transport.receive() {
            Some(Arrival::Opened(peer)) => misdeed(&peer),
            Some(Arrival::Closed { why: Closure::Said(reason), .. }) => return reason,
            Some(Arrival::Closed { why, .. }) => panic!("{why:?}"),
            _ => party.frame(),
        }
    }
    panic!("the server put up with it");
}

fn say(peer: &Peer, requests: &[Request]) {
    peer.send(Lane::Control, encode(&Version::own()));
    requests.iter().for_each(|request| peer.send(Lane::Control, encode(request)));
}

#[test]
fn truncated_oversized_replayed_and_random_packets_harm_nobody() {
    let mut party = Party::new("yard", &[]);
    let [relay, stranger] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    relay.set_nonblocking(true).unwrap();
    party.knock(|joining| joining.address = relay.local_addr().unwrap());
    let (server, mut client, mut buffer, mut seen) = (party.server.address(), None, [0; 2_000], Vec::<Vec<u8>>::new());
    let (mut random, start, mut frames) = (fastrand::Rng::with_seed(5), Instant::now(), 0);
    while frames < 250 {
        while let Ok((length, from)) = relay.recv_from(&mut buffer) {
            let to = if from == server { client.unwrap() } else { server };
            client = client.or(Some(from));
            relay.send_to(&buffer[..length], to).unwrap();
            seen.push(buffer[..length].to_vec());
            let (old, mut flipped) = (&seen[random.usize(..seen.len())], buffer[..length].to_vec());
            flipped[random.usize(..length)] ^= 1 << random.u8(..8);
            let noise: Vec<_> = (0..random.usize(..1_400)).map(|_| random.u8(..)).collect();
            // The opening packets of a connection are not secret, so whoever is on the path can always spoil those.
            for junk in [old, &buffer[..random.usize(..length)], &flipped, &noise, &[0xc3; 9_000]] {
                stranger.send_to(junk, server).unwrap();
                party.visitors[0].player.inspect(|_| _ = relay.send_to(junk, to).unwrap());
            }
        }
        if party.visitors[0].player.is_some() {
            (party.visitors[0].input.forward, frames) = (1.0, frames + 1);
            if frames == 100 {
                party.visitors[0].client.order("say".into(), Data::Text("once".into())).unwrap();
            }
        }
        party.frame();
        assert!(start.elapsed() < PATIENCE && party.visitors[0].ended.is_none(), "{:?}", party.visitors[0].ended);
    }
    assert!(party.position(party.visitors[0].player.unwrap()).x > 100.0);
    assert_eq!(party.notes.iter().filter(|note| note.ends_with("once")).count(), 1);
    assert_eq!(party.server.attendance().count(), 1);
}

#[test]
fn a_client_that_talks_nonsense_is_dropped_and_the_others_play_on() {
    let mut party = Party::new("yard", &[]);
    party.join(Conditions::default());
    let hello = || Request::Hello { name: "Rogue".into(), share: None };
    let order = |data| Request::Orders(vec![("say".into(), data)]);
    let nonsense: [&dyn Fn(&Peer); 7] = [
        &|peer| peer.send(Lane::Control, vec![0xff; 9]),
        &|peer| peer.send_datagram(vec![0xff; 700]),
        &|peer| say(peer, &[Request::Enter { epoch: 1 }]),
        &|peer| say(peer, &[hello(), hello()]),
        &|peer| say(peer, &[hello(), order(Data::Number(f64::NAN))]),
        &|peer| say(peer, &[hello(), order(Data::Bytes(vec![0; 2 * limits::ORDER_BYTES]))]),
        &|peer| say(peer, &[hello(), Request::Want(vec![Hash([0; 32]); limits::WANTED + 1])]),
    ];
    nonsense.into_iter().for_each(|misdeed| assert_eq!(hangs_up_on(&mut party, misdeed), "a packet made no sense"));
    let oversized = |peer: &Peer| peer.send(Lane::Control, vec![0; limits::REQUEST_BYTES + 1]);
    assert_eq!(hangs_up_on(&mut party, oversized), "a message was too large");
    let flood = |peer: &Peer| say(peer, &[vec![hello()], vec![order(Data::Nil); 5_000]].concat());
    assert_eq!(hangs_up_on(&mut party, flood), "messages came too fast");

    let newer = |peer: &Peer| peer.send(Lane::Control, encode(&Version { protocol: 9, engine: "9.0.0".into() }));
    let expected = format!("the server runs {}, and the player Brushfire 9.0.0 (protocol 9)", Version::own());
    assert_eq!(hangs_up_on(&mut party, newer), expected);
    walks_on(&mut party);
    assert_eq!(party.server.attendance().count(), 1);
}

#[test]
fn a_client_that_vanishes_in_the_middle_of_a_download_times_out_alone() {
    let mut party = Party::new("yard", &[]);
    party.join(Conditions::default());
    let mut random = fastrand::Rng::with_seed(1);
    party.edit("sound/noise.wav", &Vec::from_iter((0..8 << 20).map(|_| random.u8(..))));
    party.knock(|joining| joining.conditions = bad_link(100, 0.0));
    party.until("a download", |party| {
        matches!(party.visitors[1].client.progress(), Some(Progress::Downloading { done, total }) if (1 << 18..total / 2).contains(&done))
    });
    party.visitors[1].client.set_conditions(bad_link(0, 1.0));
    walks_on(&mut party);
    party.until("both time-outs", |party| party.server.attendance().count() == 1 && party.visitors[1].ended.is_some());
    assert_eq!(party.notes.last().unwrap(), "Guest 2 left: timed out.");
    assert_eq!(party.visitors[1].ended.as_deref(), Some("the server stopped answering"));
    assert!(party.visitors[0].sim.as_ref().unwrap().catalog().library.files.exists("sound/noise.wav"));
    walks_on(&mut party);
}

/// Why a client gives up on a server that lists one file as `listed`, and sends `sent` for it.
fn refusal_of(listed: Blob, sent: &[u8]) -> String {
    let server = Transport::listen(([127, 0, 0, 1], 0).into()).unwrap();
    let (mut visitor, mut peer, start) =
        (Visitor::new(Joining::at(server.address, ""), Vec::new()), None, Instant::now());
    let listing = encode(&vec![("mod.xml".to_owned(), listed)]);
    while visitor.ended.is_none() && start.elapsed() < PATIENCE {
        match server.receive() {
            Some(Arrival::Opened(opened)) => {
                let (mods, (content, dictionary)) = (vec![("base".into(), Blob::of(&listing))], Default::default());
                let briefing =
                    Briefing { epoch: 1, settings: Match::default(), mods, level: None, content, dictionary };
                peer.insert(opened).send(Lane::Control, encode(&Notice::Briefing(briefing.into())));
            }
            Some(Arrival::Message { bytes, .. }) if let Some(Request::Want(hashes)) = decode(&bytes) => {
                let packed = [&[0][..], if hashes == [listed.hash] { sent } else { &listing }].concat();
                peer.as_ref().unwrap().send(Lane::Files, encode(&Notice::Chunk { of: hashes[0], packed }));
            }
            _ => std::thread::sleep(TICK),
        }
        visitor.frame();
    }
    assert!(!visitor.folder.path().join("cache").join(listed.hash.to_string()).exists());
    visitor.ended.unwrap()
}

#[test]
fn a_client_refuses_a_file_that_is_not_what_was_listed() {
    let listed = Blob::of(b"honest");
    assert_eq!(refusal_of(listed, b"forged"), "the server sent a file with the wrong hash");
    assert_eq!(refusal_of(listed, b"honest and more"), "the server sent a file that is larger than it said");
    let huge = refusal_of(Blob { size: u64::MAX, ..listed }, b"");
    assert_eq!(huge, "the server's file `mod.xml` of `base` is over the limit of 256 MiB");
}
