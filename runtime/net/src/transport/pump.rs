//! The thread that drives QUIC: packets and requests in, packets and arrivals out.

#[cfg(test)]
mod tests;

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, Incoming, Transmit};
use rustc_hash::FxHashMap;

use super::conditions::{Conditions, DelayLine, Packet};
use super::link::Link;
use super::ration::Ration;
use super::{Arrival, Backlog, PACKET_BYTES, Peer, PeerId, Work, quic};
use crate::limits;

/// Of UDP and IPv4.
const HEADER_BYTES: u64 = 28;
/// Arrivals that the game has not taken yet.
const MOST_ARRIVED: usize = 16 << 20;
/// Pieces of work between two looks at the timers.
const BATCH: usize = 256;
/// After it is told to stop, it says so again to any peer that has not heard, for at most this long.
const LINGERING: Duration = Duration::from_millis(600);
/// Copies of a closing packet. A peer that is silent just then would otherwise learn of it only by a time-out.
const FAREWELLS: usize = 3;
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

pub struct Pump {
    socket: Arc<UdpSocket>,
    endpoint: Endpoint,
    links: FxHashMap<ConnectionHandle, Link>,
    line: DelayLine,
    handshakes: Ration,
    next_id: PeerId,
    buffer: Vec<u8>,
    work: Sender<Work>,
    outbox: Outbox,
    /// Present once it has been told to stop.
    stops_by: Option<Instant>,
}

struct Outbox {
    arrivals: Sender<Arrival>,
    backlog: Arc<Backlog>,
}

impl Outbox {
    fn tell(&self, arrival: Arrival) {
        self.backlog.arrived_bytes.fetch_add(arrival.weight(), Relaxed);
        let _ = self.arrivals.send(arrival);
    }
}

impl Pump {
    /// With no `server` to connect to, it is one.
    pub fn new(
        socket: Arc<UdpSocket>,
        server: Option<SocketAddr>,
        conditions: Conditions,
        work: Sender<Work>,
        arrivals: Sender<Arrival>,
        backlog: Arc<Backlog>,
    ) -> io::Result<Self> {
        let mut config = EndpointConfig::default();
        config.max_udp_payload_size(PACKET_BYTES as u16).map_err(io::Error::other)?;
        let serving = server.is_none().then(quic::server).transpose()?;
        let mut pump = Self {
            socket,
            endpoint: Endpoint::new(Arc::new(config), serving.map(Arc::new), false, None),
            links: FxHashMap::default(),
            line: DelayLine::default(),
            handshakes: Ration::new(limits::HANDSHAKES_A_SECOND),
            next_id: 0,
            buffer: Vec::new(),
            work,
            outbox: Outbox { arrivals, backlog },
            stops_by: None,
        };
        pump.line.conditions = conditions;
        if let Some(server) = server {
            let connected = pump.endpoint.connect(Instant::now(), quic::client()?, server, quic::SERVER_NAME);
            pump.add(connected.map_err(io::Error::other)?);
        }
        Ok(pump)
    }

    pub fn run(mut self, inbox: &Receiver<Work>) {
        loop {
            let now = Instant::now();
            self.deliver(now);
            self.tend_links(now);
            if self.stops_by.is_some_and(|deadline| now >= deadline || self.links.is_empty()) {
                break;
            }
            let timeouts = self.links.values_mut().filter_map(|link| link.connection.poll_timeout());
            let due = timeouts.chain(self.line.next_due()).fold(now + LONGEST_SLEEP, Instant::min);
            let first = inbox.recv_timeout(due.saturating_duration_since(Instant::now()));
            first.into_iter().chain(inbox.try_iter().take(BATCH)).for_each(|work| self.perform(Instant::now(), work));
        }
        self.outbox.backlog.has_stopped.store(true, Relaxed);
    }

    fn perform(&mut self, now: Instant, work: Work) {
        let tell = &mut |arrival| self.outbox.tell(arrival);
        let mut open = self.links.values_mut().filter(|link| !link.connection.is_closed());
        let mut link = |id| {
            let link = open.find(|link| link.peer.id == id)?;
            link.is_stirred = true;
            Some(link)
        };
        match work {
            Work::Packet { from, bytes } => {
                self.outbox.backlog.packets.fetch_sub(1, Relaxed);
                self.line.push(now, Packet::From(from, bytes));
            }
            // One that does not fit is as good as lost.
            Work::Datagram(id, bytes) => drop(link(id).map(|link| link.connection.datagrams().send(bytes, true))),
            Work::Message(id, lane, message) => link(id).map_or((), |link| link.queue(lane, message)),
            Work::Close(id, reason) => link(id).map_or((), |link| link.close(now, &reason, tell)),
            Work::Conditions(conditions) => self.line.conditions = conditions,
            Work::Stop(reason) => {
                (self.stops_by, self.line) = (Some(now + LINGERING), DelayLine::default());
                self.endpoint.set_server_config(None);
                for link in open {
                    link.close(now, &reason, tell);
                    link.is_stirred = true;
                }
            }
        }
    }

    fn deliver(&mut self, now: Instant) {
        while let Some(packet) = self.line.pop(now) {
            match packet {
                Packet::From(address, bytes) => self.receive(now, address, bytes),
                // UDP promises nothing, and QUIC notices what does not arrive.
                Packet::To(address, bytes) => drop(self.socket.send_to(&bytes, address)),
            }
        }
    }

    fn receive(&mut self, now: Instant, from: SocketAddr, bytes: BytesMut) {
        let size = bytes.len() as u64 + HEADER_BYTES;
        self.buffer.clear();
        let answer = match self.endpoint.handle(now, from, None, None, bytes, &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) if let Some(link) = self.links.get_mut(&handle) => {
                link.peer.gauges.bytes_received.fetch_add(size, Relaxed);
                link.connection.handle_event(event);
                link.is_stirred = true;
                // At once, or a reset that follows would take the place of the reason that the other side gave.
                if link.connection.is_closed() {
                    link.exchange(now, false, &mut |arrival| self.outbox.tell(arrival));
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.admit(now, incoming),
            Some(DatagramEvent::Response(answer)) => Some(answer),
            _ => None,
        };
        if let Some(Transmit { destination, size, .. }) = answer {
            self.line.push(now, Packet::To(destination, self.buffer[..size].to_vec()));
        }
    }

    /// A caller first shows that its address is its own, so that a forged one costs neither memory nor a signature.
    fn admit(&mut self, now: Instant, incoming: Incoming) -> Option<Transmit> {
        if !incoming.remote_address_validated() {
            let retry = self.endpoint.retry(incoming, &mut self.buffer);
            return retry.map_err(|error| self.endpoint.ignore(error.into_incoming())).ok();
        } else if self.links.len() >= limits::CONNECTIONS || !self.handshakes.take(now) {
            // It will ask again.
            self.endpoint.ignore(incoming);
            return None;
        }
        let accepted = self.endpoint.accept(incoming, now, &mut self.buffer, None);
        accepted.map(|accepted| self.add(accepted)).err()?.response
    }

    fn add(&mut self, (handle, connection): (ConnectionHandle, Connection)) {
        self.next_id += 1;
        let (address, work) = (connection.remote_address(), self.work.clone());
        let peer = Peer { id: self.next_id, address, secret: [0; 32], gauges: Arc::default(), work };
        self.links.insert(handle, Link::new(connection, peer));
    }

    fn tend_links(&mut self, now: Instant) {
        let has_room = self.outbox.backlog.arrived_bytes.load(Relaxed) < MOST_ARRIVED;
        for (handle, link) in &mut self.links {
            if link.connection.poll_timeout().is_some_and(|due| due <= now) {
                link.connection.handle_timeout(now);
            } else if !link.is_stirred {
                continue;
            }
            link.is_stirred = !has_room;
            while let Some(event) = link.connection.poll_endpoint_events() {
                self.endpoint.handle_event(*handle, event).into_iter().for_each(|it| link.connection.handle_event(it));
            }
            link.exchange(now, has_room, &mut |arrival| self.outbox.tell(arrival));
            let mut bytes = Vec::new();
            while let Some(Transmit { destination, size, .. }) = link.connection.poll_transmit(now, 1, &mut bytes) {
                link.peer.gauges.bytes_sent.fetch_add(size as u64 + HEADER_BYTES, Relaxed);
                bytes.truncate(size);
                let copies = if link.connection.is_closed() { FAREWELLS } else { 1 };
                let packets = std::iter::repeat_n(Packet::To(destination, std::mem::take(&mut bytes)), copies);
                packets.for_each(|packet| self.line.push(now, packet));
            }
        }
        self.links.retain(|_, link| !link.connection.is_drained());
    }
}
