//! The transport's limits, and its threads on a real socket.

use std::time::Duration;

use super::testing::Network;
use super::{Channel, CloseReason, Conditions, Peer, Transport, TransportEvent};
use crate::limits;

const STEP: Duration = Duration::from_millis(50);

struct Side {
    transport: Transport,
    peers: Vec<Peer>,
    datagrams: usize,
    /// The length of each.
    messages: Vec<usize>,
    closed: Option<CloseReason>,
}

impl Side {
    fn new(transport: Transport) -> Self {
        Self { transport, peers: Vec::new(), datagrams: 0, messages: Vec::new(), closed: None }
    }

    fn receive(&mut self) {
        while let Some(event) = self.transport.receive() {
            match event {
                TransportEvent::Opened(peer) => self.peers.push(peer),
                TransportEvent::Datagram { .. } => self.datagrams += 1,
                TransportEvent::Message { bytes, .. } => self.messages.push(bytes.len()),
                TransportEvent::Closed { why, .. } => self.closed = Some(why),
            }
        }
    }
}

/// The server is the first side.
struct Rig {
    network: Network,
    sides: Vec<Side>,
}

impl Rig {
    /// With a server, and one client that is connected to it.
    fn new() -> Self {
        let mut network = Network::new();
        let mut rig = Self { sides: vec![Side::new(network.listen())], network };
        assert!(rig.connect(STEP));
        rig
    }

    /// Says whether another client, coming so much later, is let in at its first try.
    fn connect(&mut self, later: Duration) -> bool {
        self.network.now += later;
        self.sides.push(Side::new(self.network.connect(self.sides[0].transport.address, Conditions::default())));
        self.pass(Duration::ZERO);
        self.sides.last().unwrap().peers.len() == 1
    }

    fn pass(&mut self, time: Duration) {
        self.network.now += time;
        self.network.flush();
        self.sides.iter_mut().for_each(Side::receive);
    }

    /// At each step, `act` gets the server's and the client's ends of the first connection.
    fn run(&mut self, time: Duration, act: impl Fn([&Peer; 2])) {
        for _ in 0..time.as_millis() / STEP.as_millis() {
            act([0, 1].map(|side| &self.sides[side].peers[0]));
            self.pass(STEP);
        }
    }

    fn close_reasons(&self) -> [Option<&CloseReason>; 2] {
        [0, 1].map(|side| self.sides[side].closed.as_ref())
    }
}

#[test]
fn a_real_socket_is_pumped_while_its_owner_does_nothing() {
    let next = |transport: &Transport| transport.events.recv_timeout(Duration::from_secs(60)).unwrap();
    let mut server = Transport::listen(([127, 0, 0, 1], 0).into(), &crate::SecretKey::random()).unwrap();
    let stranger = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    for length in [0, 1_200, 9_000] {
        stranger.send_to(&vec![0xc3; length], server.address).unwrap();
    }
    let client = Transport::connect(server.address, Conditions::default()).unwrap();
    let TransportEvent::Opened(to_server) = next(&client) else { panic!("no connection") };
    let TransportEvent::Opened(to_client) = next(&server) else { panic!("no connection") };
    assert_eq!(to_server.secret, to_client.secret);

    to_server.send_datagram(vec![1]);
    assert!(matches!(next(&server), TransportEvent::Datagram { bytes, .. } if bytes[..] == [1]));
    to_client.send(Channel::Files, vec![2; 100_000]);
    assert!(matches!(next(&client), TransportEvent::Message { bytes, .. } if bytes == [2; 100_000]));
    server.close_reason = "goodbye";
    drop(server);
    assert!(matches!(next(&client), TransportEvent::Closed { why: CloseReason::Reason(why), .. } if why == "goodbye"));
}

#[test]
fn a_connection_outlasts_a_silence_of_under_15_seconds_and_no_longer_one() {
    for (millis, closed) in [(14_800, None), (15_200, Some(&CloseReason::TimedOut))] {
        let (mut rig, play) = (Rig::new(), |ends: [&Peer; 2]| _ = ends.map(|end| end.send_datagram(vec![0])));
        for (is_cut, millis) in [(false, 1_000), (true, millis), (false, 20_000)] {
            rig.network.is_cut = is_cut;
            rig.run(Duration::from_millis(millis), play);
        }
        assert_eq!(rig.close_reasons(), [closed; 2], "after {millis} ms");
    }
}

#[test]
fn packets_past_400_a_second_are_dropped() {
    // Two seconds' worth is saved up, and the first step of the minute earns no more.
    for (a_step, received) in [(20, 60 * 400), (21, 62 * 400 - 20)] {
        let mut rig = Rig::new();
        rig.run(Duration::from_secs(60), |[_, client]| (0..a_step).for_each(|_| client.send_datagram(vec![0])));
        assert_eq!((rig.sides[0].datagrams, rig.close_reasons()), (received, [None; 2]));
    }
}

#[test]
fn messages_past_200_a_second_end_the_connection() {
    for (a_step, closed) in [(10, None), (11, Some(&CloseReason::Reason("messages came too fast".into())))] {
        let mut rig = Rig::new();
        rig.run(Duration::from_secs(30), |[_, client]| {
            (0..a_step).for_each(|_| client.send(Channel::Control, vec![0]))
        });
        assert_eq!(rig.close_reasons(), [closed; 2]);
        assert_eq!(rig.sides[0].messages.len() == 30 * 200, closed.is_none());
    }
}

#[test]
fn connections_past_20_a_second_wait_their_turn() {
    for (millis_apart, all_at_once) in [(50, true), (47, false)] {
        let mut rig = Rig::new();
        let saved_up = (0..39).all(|_| rig.connect(Duration::ZERO));
        assert!(saved_up);
        // The first step leaves a little over, so that rounding decides nothing.
        rig.pass(Duration::from_millis(25));
        assert_eq!((0..20).all(|_| rig.connect(Duration::from_millis(millis_apart))), all_at_once);
        rig.run(Duration::from_secs(2), |_| {});
        assert!(rig.sides[1..].iter().all(|client| client.peers.len() == 1 && client.closed.is_none()));
    }
}

#[test]
fn a_message_may_be_as_large_as_its_limit_and_no_larger() {
    for (to, largest) in [(0, limits::REQUEST_BYTES), (1, limits::WORLD_BYTES)] {
        let mut rig = Rig::new();
        [largest, largest + 1].into_iter().for_each(|size| {
            rig.sides[1 - to].peers[0].send(Channel::Control, vec![0; size]);
            rig.run(Duration::from_secs(10), |_| {});
        });
        assert_eq!(rig.sides[to].messages, [largest]);
        assert_eq!(rig.close_reasons(), [Some(&CloseReason::Reason("a message was too large".into())); 2]);
    }
}
