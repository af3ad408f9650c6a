//! Drives QUIC, with no socket or clock of its own: packets and commands in, packets and events out.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use quinn_proto::{ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, Incoming, Transmit};
use rustc_hash::FxHashMap;

use super::conditions::{Conditions, DelayLine, Packet};
use super::connection::Connection;
use super::peer::{Command, EventSender, PACKET_BYTES, Peer, PeerId};
use super::quic;
use super::socket::{HEADER_BYTES, Route};
use crate::identity::SecretKey;
use crate::limits;
use crate::rate_limiter::RateLimiter;

/// Bytes of events that the game has not taken yet.
const MAX_BACKLOG: usize = 16 << 20;
/// After it is told to stop, it says so again to any peer that has not heard, for at most this long.
const LINGER: Duration = Duration::from_millis(600);
/// Copies of a closing packet. A peer that is silent just then would otherwise learn of it only by a time-out.
const CLOSE_COPIES: usize = 3;
const MAX_SLEEP: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Server(&'a SecretKey),
    Client { server: SocketAddr, conditions: Conditions },
}

pub struct Driver {
    endpoint: Endpoint,
    connections: FxHashMap<ConnectionHandle, Connection>,
    pub line: DelayLine,
    handshakes: RateLimiter,
    next_id: PeerId,
    pub commands: Sender<Command>,
    /// Whoever runs the driver waits on it, and passes what comes to [`Self::handle`].
    pub queue: Receiver<Command>,
    events: EventSender,
    /// Present once it has been told to stop.
    stops_by: Option<Instant>,
}

impl Driver {
    pub fn new(role: Role, events: EventSender, now: Instant) -> io::Result<Self> {
        let mut config = EndpointConfig::default();
        config.max_udp_payload_size(PACKET_BYTES as u16).map_err(io::Error::other)?;
        let serving = if let Role::Server(key) = role { Some(quic::server(key)?) } else { None };
        let endpoint = Endpoint::new(Arc::new(config), serving.map(Arc::new), false, None);
        let handshakes = RateLimiter::per_second(limits::HANDSHAKES_PER_SECOND, now);
        let ((connections, line, next_id, stops_by), (commands, queue)) = (Default::default(), channel());
        let mut driver = Self { endpoint, connections, line, handshakes, next_id, commands, queue, events, stops_by };
        if let Role::Client { server, conditions } = role {
            driver.line.conditions = conditions;
            let connected = driver.endpoint.connect(now, quic::client()?, server, quic::SERVER_NAME);
            driver.add(now, connected.map_err(io::Error::other)?);
        }
        Ok(driver)
    }

    pub fn handle(&mut self, now: Instant, command: Command) {
        let mut open = self.connections.values_mut().filter(|it| !it.quic.is_closed());
        let mut find = |id| open.find(|it| it.peer.id == id);
        match command {
            Command::Receive(from, bytes) => self.line.push(now, Packet::From(from, bytes)),
            Command::SendDatagram(id, bytes) => find(id).map_or((), |it| it.send_datagram(bytes)),
            Command::SendMessage(id, channel, message) => find(id).map_or((), |it| it.send(channel, message)),
            Command::Close(id, reason) => find(id).map_or((), |it| it.close(now, &reason)),
            Command::SetConditions(conditions) => self.line.conditions = conditions,
            Command::Stop(reason) => {
                (self.stops_by, self.line) = (Some(now + LINGER), DelayLine::default());
                self.endpoint.set_server_config(None);
                open.for_each(|it| it.close(now, reason));
            }
        }
    }

    /// Does all that is due. Returns when to call it again if no command comes first, or None once it has stopped.
    pub fn update(&mut self, now: Instant, mut send: impl FnMut(Route, Vec<u8>)) -> Option<Instant> {
        while let Some(packet) = self.line.pop(now) {
            match packet {
                Packet::From(route, bytes) => self.receive(now, route, bytes),
                Packet::To(route, bytes) => send(route, bytes),
            }
        }
        self.poll_connections(now);
        let has_stopped = self.stops_by.is_some_and(|deadline| now >= deadline || self.connections.is_empty());
        let timeouts = self.connections.values_mut().filter_map(Connection::due);
        (!has_stopped).then(|| timeouts.chain(self.line.next_due()).fold(now + MAX_SLEEP, Instant::min))
    }

    fn receive(&mut self, now: Instant, from: Route, bytes: BytesMut) {
        let (size, mut reply) = (bytes.len() as u64 + HEADER_BYTES, Vec::new());
        let transmit = match self.endpoint.handle(now, from.remote, from.local, None, bytes, &mut reply) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) if let Some(it) = self.connections.get_mut(&handle) => {
                it.peer.stats.bytes_received.fetch_add(size, Relaxed);
                it.quic.handle_event(event);
                it.needs_poll = true;
                // At once, or a reset that follows would take the place of the reason that the other side gave.
                if it.quic.is_closed() {
                    it.poll(now, false);
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(now, incoming, &mut reply),
            Some(DatagramEvent::Response(transmit)) => Some(transmit),
            _ => None,
        };
        if let Some(Transmit { destination, src_ip, size, .. }) = transmit {
            self.line.push(now, Packet::To(Route { remote: destination, local: src_ip }, reply[..size].to_vec()));
        }
    }

    /// A caller first shows that its address is its own, so that a forged one costs neither memory nor a signature.
    fn accept(&mut self, now: Instant, incoming: Incoming, reply: &mut Vec<u8>) -> Option<Transmit> {
        if !incoming.remote_address_validated() {
            let retry = self.endpoint.retry(incoming, reply);
            return retry.map_err(|error| self.endpoint.ignore(error.into_incoming())).ok();
        } else if self.connections.len() >= limits::CONNECTIONS || !self.handshakes.take(now) {
            // It will ask again.
            self.endpoint.ignore(incoming);
            return None;
        }
        self.endpoint.accept(incoming, now, reply, None).map(|accepted| self.add(now, accepted)).err()?.response
    }

    fn add(&mut self, now: Instant, (handle, quic): (ConnectionHandle, quinn_proto::Connection)) {
        self.next_id += 1;
        // A socket for both kinds of address gives those of IPv4 in the form of IPv6.
        let (remote, commands) = (quic.remote_address(), self.commands.clone());
        let address = SocketAddr::new(remote.ip().to_canonical(), remote.port());
        let peer = Peer { id: self.next_id, address, secret: [0; 32], key: None, stats: Arc::default(), commands };
        self.connections.insert(handle, Connection::new(quic, peer, self.events.clone(), now));
    }

    fn poll_connections(&mut self, now: Instant) {
        let has_room = self.events.backlog.load(Relaxed) < MAX_BACKLOG;
        for (handle, connection) in &mut self.connections {
            if connection.due().is_some_and(|due| due <= now) {
                connection.quic.handle_timeout(now);
            } else if !connection.needs_poll {
                continue;
            }
            while let Some(event) = connection.quic.poll_endpoint_events() {
                self.endpoint.handle_event(*handle, event).into_iter().for_each(|it| connection.quic.handle_event(it));
            }
            connection.poll(now, has_room);
            connection.needs_poll = !has_room;
            let mut bytes = Vec::new();
            while let Some(Transmit { destination, src_ip, size, .. }) =
                connection.quic.poll_transmit(now, 1, &mut bytes)
            {
                connection.peer.stats.bytes_sent.fetch_add(size as u64 + HEADER_BYTES, Relaxed);
                bytes.truncate(size);
                let copies = if connection.quic.is_closed() { CLOSE_COPIES } else { 1 };
                let packet = Packet::To(Route { remote: destination, local: src_ip }, std::mem::take(&mut bytes));
                let packets = std::iter::repeat_n(packet, copies);
                packets.for_each(|packet| self.line.push(now, packet));
            }
        }
        self.connections.retain(|_, connection| !connection.quic.is_drained());
    }
}
