//! The transport's limits, with packets handed over in memory and time that is made up.

use std::sync::mpsc::channel;

use super::*;
use crate::transport::{Closure, Lane};

const STEP: Duration = Duration::from_millis(50);

struct Side {
    pump: Pump,
    inbox: Receiver<Work>,
    arrivals: Receiver<Arrival>,
    peers: Vec<Peer>,
    datagrams: usize,
    /// The length of each.
    messages: Vec<usize>,
    closure: Option<Closure>,
}

/// The server is the first side, and a side's place in the list gives its port.
struct Network {
    sides: Vec<Side>,
    now: Instant,
    is_cut: bool,
    /// A pump needs one, though nothing is sent on it here.
    socket: Arc<UdpSocket>,
}

fn address(side: usize) -> SocketAddr {
    ([127, 0, 0, 1], side as u16 + 1).into()
}

impl Side {
    /// Returns the packets that it sends.
    fn work(&mut self, now: Instant) -> Vec<Packet> {
        self.inbox.try_iter().for_each(|work| self.pump.perform(now, work));
        self.pump.tend_links(now);
        for arrival in self.arrivals.try_iter() {
            self.pump.outbox.backlog.arrived_bytes.fetch_sub(arrival.weight(), Relaxed);
            match arrival {
                Arrival::Opened(peer) => self.peers.push(peer),
                Arrival::Datagram { .. } => self.datagrams += 1,
                Arrival::Message { bytes, .. } => self.messages.push(bytes.len()),
                Arrival::Closed { why, .. } => self.closure = Some(why),
            }
        }
        std::iter::from_fn(|| self.pump.line.pop(now)).collect()
    }
}

impl Network {
    /// With a server, and one client that is connected to it.
    fn new() -> Self {
        let socket = Arc::new(UdpSocket::bind("127.0.0.1:0").unwrap());
        let mut network = Self { sides: Vec::new(), now: Instant::now(), is_cut: false, socket };
        network.add(None);
        assert!(network.knock(STEP));
        network
    }

    fn add(&mut self, server: Option<SocketAddr>) {
        let ((work, inbox), (outbox, arrivals)) = (channel(), channel());
        let pump = Pump::new(self.socket.clone(), server, Conditions::default(), work, outbox, Arc::default()).unwrap();
        let (peers, datagrams, messages, closure) = Default::default();
        self.sides.push(Side { pump, inbox, arrivals, peers, datagrams, messages, closure });
    }

    /// Says whether another client, coming so much later, is let in at its first try.
    fn knock(&mut self, later: Duration) -> bool {
        self.add(Some(address(0)));
        self.pass(later);
        self.sides.last().unwrap().peers.len() == 1
    }

    /// Moves the clock, and then hands packets over until there are none.
    fn pass(&mut self, time: Duration) {
        self.now += time;
        let mut is_busy = true;
        while std::mem::take(&mut is_busy) {
            for from in 0..self.sides.len() {
                for packet in self.sides[from].work(self.now).into_iter().filter(|_| !self.is_cut) {
                    let Packet::To(to, bytes) = packet else { unreachable!("only `perform` queues incoming packets") };
                    self.sides[usize::from(to.port()) - 1].pump.receive(self.now, address(from), bytes[..].into());
                    is_busy = true;
                }
            }
        }
    }

    /// At each step, `act` gets the server's and the client's ends of the first connection.
    fn run(&mut self, time: Duration, act: impl Fn([&Peer; 2])) {
        for _ in 0..time.as_millis() / STEP.as_millis() {
            act([0, 1].map(|side| &self.sides[side].peers[0]));
            self.pass(STEP);
        }
    }

    fn closures(&self) -> [Option<&Closure>; 2] {
        [0, 1].map(|side| self.sides[side].closure.as_ref())
    }
}

#[test]
fn a_connection_outlasts_a_silence_of_under_15_seconds_and_no_longer_one() {
    for (millis, closure) in [(14_800, None), (15_200, Some(&Closure::TimedOut))] {
        let (mut network, play) = (Network::new(), |ends: [&Peer; 2]| _ = ends.map(|end| end.send_datagram(vec![0])));
        for (is_cut, millis) in [(false, 1_000), (true, millis), (false, 20_000)] {
            network.is_cut = is_cut;
            network.run(Duration::from_millis(millis), play);
        }
        assert_eq!(network.closures(), [closure; 2], "after {millis} ms");
    }
}

#[test]
fn packets_past_400_a_second_are_dropped() {
    // Two seconds' worth is saved up, and the first step of the minute earns no more.
    for (a_step, heard) in [(20, 60 * 400), (21, 62 * 400 - 20)] {
        let mut network = Network::new();
        network.run(Duration::from_secs(60), |[_, client]| (0..a_step).for_each(|_| client.send_datagram(vec![0])));
        assert_eq!((network.sides[0].datagrams, network.closures()), (heard, [None; 2]));
    }
}

#[test]
fn messages_past_200_a_second_end_the_connection() {
    for (a_step, closure) in [(10, None), (11, Some(&Closure::Said("messages came too fast".into())))] {
        let mut network = Network::new();
        network
            .run(Duration::from_secs(30), |[_, client]| (0..a_step).for_each(|_| client.send(Lane::Control, vec![0])));
        assert_eq!(network.closures(), [closure; 2]);
        assert_eq!(network.sides[0].messages.len() == 30 * 200, closure.is_none());
    }
}

#[test]
fn connections_past_20_a_second_wait_their_turn() {
    for (millis_apart, all_at_once) in [(50, true), (47, false)] {
        let mut network = Network::new();
        let saved_up = (0..39).all(|_| network.knock(Duration::ZERO));
        assert!(saved_up);
        // The first step leaves a little over, so that rounding decides nothing.
        network.pass(Duration::from_millis(25));
        assert_eq!((0..20).all(|_| network.knock(Duration::from_millis(millis_apart))), all_at_once);
        network.run(Duration::from_secs(2), |_| {});
        assert!(network.sides[1..].iter().all(|client| client.peers.len() == 1 && client.closure.is_none()));
    }
}

#[test]
fn a_message_may_be_as_large_as_its_limit_and_no_larger() {
    for (to, largest) in [(0, limits::REQUEST_BYTES), (1, limits::WORLD_BYTES)] {
        let mut network = Network::new();
        [largest, largest + 1].into_iter().for_each(|size| {
            network.sides[1 - to].peers[0].send(Lane::Control, vec![0; size]);
            network.run(Duration::from_secs(10), |_| {});
        });
        assert_eq!(network.sides[to].messages, [largest]);
        assert_eq!(network.closures(), [Some(&Closure::Said("a message was too large".into())); 2]);
    }
}
