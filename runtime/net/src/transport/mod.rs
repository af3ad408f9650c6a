//! QUIC over one UDP socket: encrypted datagrams that may be lost, and messages that may not.
//!
//! It runs on threads of its own, so that a slow frame or tick delays no acknowledgement.

mod conditions;
mod link;
mod pump;
mod quic;
mod ration;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};

pub use self::conditions::Conditions;
use self::pump::Pump;
use crate::DEFAULT_PORT;

/// Fits in one packet on any path that QUIC works on.
pub const DATAGRAM_BYTES: usize = 1_100;
/// The largest UDP payload that is sent or looked at.
const PACKET_BYTES: usize = 1_472;
/// Packets that wait to be decrypted. A flood past this is dropped as a full socket would drop it.
const WAITING_PACKETS: usize = 4_096;
/// How soon the reading thread notices that it should stop.
const PATIENCE: Duration = Duration::from_millis(50);

pub type PeerId = u64;

pub enum Arrival {
    Opened(Peer),
    Datagram { from: PeerId, bytes: Bytes, at: Instant },
    Message { from: PeerId, bytes: Vec<u8> },
    Closed { peer: PeerId, why: Closure },
}

#[derive(Debug, PartialEq)]
pub enum Closure {
    /// With the reason that the other side gave, or that this side did.
    Said(String),
    TimedOut,
    Broken(String),
}

/// Messages keep their order within a lane. Files never hold up the other one.
#[derive(Clone, Copy)]
pub enum Lane {
    Control,
    Files,
}

/// What wakes the pump.
enum Work {
    Packet { from: SocketAddr, bytes: BytesMut },
    Datagram(PeerId, Bytes),
    Message(PeerId, Lane, Vec<u8>),
    Close(PeerId, String),
    Conditions(Conditions),
    Stop(String),
}

#[derive(Default)]
pub struct Gauges {
    /// Bytes of messages that QUIC has not taken yet.
    pub unsent: AtomicUsize,
    pub round_trip_micros: AtomicU64,
    /// With the headers of UDP and IPv4.
    pub bytes_sent: AtomicU64,
    pub bytes_received: AtomicU64,
    pub is_closed: AtomicBool,
}

/// The other end of a connection.
#[derive(Clone)]
pub struct Peer {
    pub id: PeerId,
    pub address: SocketAddr,
    /// Known to the two ends of this connection alone.
    pub secret: [u8; 32],
    pub gauges: Arc<Gauges>,
    work: Sender<Work>,
}

// A send fails only once the transport has stopped, and whatever is sent to a closed connection is dropped.
impl Peer {
    pub fn send(&self, lane: Lane, message: Vec<u8>) {
        self.gauges.unsent.fetch_add(message.len() + link::PREFIX, Relaxed);
        let _ = self.work.send(Work::Message(self.id, lane, message));
    }

    pub fn send_datagram(&self, bytes: Vec<u8>) {
        let _ = self.work.send(Work::Datagram(self.id, bytes.into()));
    }

    pub fn close(&self, reason: impl Into<String>) {
        let _ = self.work.send(Work::Close(self.id, reason.into()));
    }

    pub fn round_trip(&self) -> Duration {
        Duration::from_micros(self.gauges.round_trip_micros.load(Relaxed))
    }
}

/// What the threads have handed on and the next has not taken.
#[derive(Default)]
struct Backlog {
    packets: AtomicUsize,
    arrived_bytes: AtomicUsize,
    has_stopped: AtomicBool,
}

impl Arrival {
    fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                // It keeps its whole packet alive.
                Self::Datagram { .. } => PACKET_BYTES,
                Self::Message { bytes, .. } => bytes.len(),
                Self::Opened(_) | Self::Closed { .. } => 0,
            }
    }
}

pub struct Transport {
    pub address: SocketAddr,
    work: Sender<Work>,
    arrivals: Receiver<Arrival>,
    backlog: Arc<Backlog>,
    threads: Vec<JoinHandle<()>>,
    /// What the peers are told when this is dropped.
    pub farewell: &'static str,
}

impl Transport {
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        Self::start(UdpSocket::bind(address)?, None, Conditions::default())
    }

    pub fn connect(server: SocketAddr, conditions: Conditions) -> io::Result<Self> {
        let own = match server {
            _ if server.ip().is_loopback() => server.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::start(UdpSocket::bind((own, 0))?, Some(server), conditions)
    }

    fn start(socket: UdpSocket, server: Option<SocketAddr>, conditions: Conditions) -> io::Result<Self> {
        socket.set_read_timeout(Some(PATIENCE))?;
        let (address, socket, backlog) = (socket.local_addr()?, Arc::new(socket), Arc::<Backlog>::default());
        let ((work, inbox), (outbox, arrivals)) = (channel(), channel());
        let pump = Pump::new(socket.clone(), server, conditions, work.clone(), outbox, backlog.clone())?;
        let reading = (work.clone(), backlog.clone());
        let mut transport = Self { address, work, arrivals, backlog, threads: Vec::new(), farewell: "" };
        let thread = |name: &str| std::thread::Builder::new().name(name.into());
        transport.threads.push(thread("transport").spawn(move || pump.run(&inbox))?);
        transport.threads.push(thread("socket").spawn(move || read(&socket, &reading.0, &reading.1))?);
        Ok(transport)
    }

    pub fn receive(&self) -> Option<Arrival> {
        let arrival = self.arrivals.try_recv().ok()?;
        self.backlog.arrived_bytes.fetch_sub(arrival.weight(), Relaxed);
        Some(arrival)
    }

    pub fn set_conditions(&self, conditions: Conditions) {
        let _ = self.work.send(Work::Conditions(conditions));
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        let _ = self.work.send(Work::Stop(self.farewell.into()));
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn read(socket: &UdpSocket, work: &Sender<Work>, backlog: &Backlog) {
    let mut buffer = [0; PACKET_BYTES + 1];
    while !backlog.has_stopped.load(Relaxed) {
        // Windows reports an oversized packet, and a peer that has gone, as errors of the socket.
        let Ok((length, from)) = socket.recv_from(&mut buffer) else { continue };
        if length <= PACKET_BYTES && backlog.packets.load(Relaxed) < WAITING_PACKETS {
            backlog.packets.fetch_add(1, Relaxed);
            let _ = work.send(Work::Packet { from, bytes: buffer[..length].into() });
        }
    }
}

/// A host's name or address, with or without a port.
pub fn resolve(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let found = match text.trim_matches(['[', ']']).parse() {
        Ok(ip) => return Ok(SocketAddr::new(ip, DEFAULT_PORT)),
        Err(_) if text.is_empty() => Err(io::Error::other("it is empty")),
        Err(_) if text.contains(':') => text.to_socket_addrs(),
        Err(_) => (text, DEFAULT_PORT).to_socket_addrs(),
    };
    // A server listens on IPv4 unless it is told otherwise.
    let found = found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into()));
    found.map_err(|why| format!("`{text}` is not an address such as 192.168.1.20:{DEFAULT_PORT}: {why}"))
}
