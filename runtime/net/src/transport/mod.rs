//! QUIC over one UDP socket: encrypted datagrams that may be lost, and messages that may not.
//!
//! The socket is pumped on threads of its own, so that a slow frame or tick delays no acknowledgement.

mod conditions;
mod congestion;
mod connection;
mod driver;
mod pacer;
mod peer;
mod quic;
mod socket;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Instant;

pub use self::conditions::Conditions;
use self::driver::{Driver, Role};
pub use self::peer::{Channel, CloseReason, Peer, PeerId, TransportEvent};
use self::peer::{Command, EventSender, PACKET_BYTES};
use self::socket::Socket;
use crate::identity::SecretKey;

/// Where a server listens, and where a client looks for one, unless they are told another.
pub const DEFAULT_PORT: u16 = 27_970;
/// Fits in one packet on any path that QUIC works on.
pub const DATAGRAM_BYTES: usize = 1_100;
/// Packets that wait to be decrypted. A flood past this is dropped as a full socket would drop it.
const MAX_QUEUED_PACKETS: usize = 4_096;
/// Commands between two looks at the timers.
const BATCH: usize = 256;

pub struct Transport {
    pub address: SocketAddr,
    /// What the peers are told when this is dropped.
    pub close_reason: &'static str,
    commands: Sender<Command>,
    events: Receiver<TransportEvent>,
    backlog: Arc<AtomicUsize>,
    threads: Vec<JoinHandle<()>>,
}

impl Transport {
    pub fn listen(address: SocketAddr, key: &SecretKey) -> io::Result<Self> {
        Self::on_socket(Socket::listen(address)?, address.ip(), Role::Server(key))
    }

    pub fn connect(server: SocketAddr, conditions: Conditions) -> io::Result<Self> {
        let own = match server {
            _ if server.ip().is_loopback() => server.ip(),
            SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::on_socket(Socket::bind((own, 0).into())?, own, Role::Client { server, conditions })
    }

    /// Nothing happens until the driver is run.
    fn new(address: SocketAddr, role: Role, now: Instant) -> io::Result<(Self, Driver)> {
        let ((sender, events), backlog) = (channel(), Arc::<AtomicUsize>::default());
        let driver = Driver::new(role, EventSender { sender, backlog: backlog.clone() }, now)?;
        let commands = driver.commands.clone();
        Ok((Self { address, close_reason: "", commands, events, backlog, threads: Vec::new() }, driver))
    }

    fn on_socket(socket: Socket, own: IpAddr, role: Role) -> io::Result<Self> {
        let (mut transport, driver) = Self::new((own, socket.port()?).into(), role, Instant::now())?;
        let socket = Arc::new(Shared { socket, queued_packets: AtomicUsize::new(0) });
        let (reader, commands) = (Arc::downgrade(&socket), transport.commands.clone());
        let thread = |name: &str| std::thread::Builder::new().name(name.into());
        transport.threads.push(thread("transport").spawn(move || drive(&socket, driver))?);
        transport.threads.push(thread("socket").spawn(move || read(&reader, &commands))?);
        Ok(transport)
    }

    pub fn receive(&self) -> Option<TransportEvent> {
        self.events.try_recv().ok().inspect(|event| _ = self.backlog.fetch_sub(event.memory_size(), Relaxed))
    }

    pub fn set_conditions(&self, conditions: Conditions) {
        let _ = self.commands.send(Command::SetConditions(conditions));
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        let _ = self.commands.send(Command::Stop(self.close_reason));
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Between the two threads.
struct Shared {
    socket: Socket,
    queued_packets: AtomicUsize,
}

fn drive(shared: &Shared, mut driver: Driver) {
    // UDP promises nothing, and QUIC notices what does not arrive.
    while let Some(due) = driver.update(Instant::now(), |route, bytes| drop(shared.socket.send(route, &bytes))) {
        let first = driver.queue.recv_timeout(due.saturating_duration_since(Instant::now()));
        for command in Vec::from_iter(first.into_iter().chain(driver.queue.try_iter().take(BATCH))) {
            shared.queued_packets.fetch_sub(matches!(command, Command::Receive(..)).into(), Relaxed);
            driver.handle(Instant::now(), command);
        }
    }
}

/// Until the driver's thread lets go of the socket.
fn read(shared: &Weak<Shared>, commands: &Sender<Command>) {
    let mut buffer = vec![0; Socket::BUFFER_BYTES];
    while let Some(shared) = shared.upgrade() {
        // Windows reports a peer that has gone as an error of the socket.
        let Ok((route, packets)) = shared.socket.receive(&mut buffer) else { continue };
        for packet in
            packets.filter(|it| it.len() <= PACKET_BYTES && shared.queued_packets.load(Relaxed) < MAX_QUEUED_PACKETS)
        {
            shared.queued_packets.fetch_add(1, Relaxed);
            let _ = commands.send(Command::Receive(route, packet.into()));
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
    // A router is likelier to forward IPv4 than to let IPv6 in.
    let found = found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into()));
    found.map_err(|why| format!("`{text}` is not an address such as 192.168.1.20:{DEFAULT_PORT}: {why}"))
}
