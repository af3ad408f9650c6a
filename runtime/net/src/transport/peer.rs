//! What passes between the game's thread and the one that drives QUIC.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};

use super::conditions::Conditions;
use super::socket::Route;
use crate::identity::Fingerprint;

/// The largest UDP payload that is sent or looked at.
pub const PACKET_BYTES: usize = 1_472;
/// The length that comes before each message.
const PREFIX_BYTES: usize = size_of::<u32>();

pub type PeerId = u64;

pub enum TransportEvent {
    Opened(Peer),
    Datagram { from: PeerId, bytes: Bytes, at: Instant },
    Message { from: PeerId, bytes: Vec<u8> },
    Closed { peer: PeerId, why: CloseReason },
}

impl TransportEvent {
    pub(super) fn memory_size(&self) -> usize {
        match self {
            // It keeps its whole packet alive.
            Self::Datagram { .. } => size_of::<Self>() + PACKET_BYTES,
            Self::Message { bytes, .. } => size_of::<Self>() + bytes.len(),
            Self::Opened(_) | Self::Closed { .. } => size_of::<Self>(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum CloseReason {
    /// As either side or QUIC itself gave it.
    Reason(String),
    TimedOut,
}

#[derive(Clone)]
pub struct EventSender {
    pub sender: Sender<TransportEvent>,
    /// The memory of the events that the game has not taken yet.
    pub backlog: Arc<AtomicUsize>,
}

impl EventSender {
    pub fn send(&self, event: TransportEvent) {
        self.backlog.fetch_add(event.memory_size(), Relaxed);
        let _ = self.sender.send(event);
    }
}

/// Messages keep their order within a channel. Files never hold up the other one.
#[derive(Clone, Copy)]
pub enum Channel {
    Control,
    Files,
}

/// What wakes the driver.
pub enum Command {
    Receive(Route, BytesMut),
    SendDatagram(PeerId, Bytes),
    SendMessage(PeerId, Channel, Vec<u8>),
    Close(PeerId, String),
    SetConditions(Conditions),
    Stop(&'static str),
}

#[derive(Default)]
pub struct PeerStats {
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
    /// Of a server's key, which it has shown that it holds.
    pub key: Option<Fingerprint>,
    pub stats: Arc<PeerStats>,
    pub(super) commands: Sender<Command>,
}

// A send fails only once the transport has stopped, and whatever is sent to a closed connection is dropped.
impl Peer {
    pub fn send(&self, channel: Channel, message: Vec<u8>) {
        self.stats.unsent.fetch_add(message.len() + PREFIX_BYTES, Relaxed);
        let _ = self.commands.send(Command::SendMessage(self.id, channel, message));
    }

    pub fn send_datagram(&self, bytes: Vec<u8>) {
        let _ = self.commands.send(Command::SendDatagram(self.id, bytes.into()));
    }

    pub fn close(&self, reason: impl Into<String>) {
        let _ = self.commands.send(Command::Close(self.id, reason.into()));
    }

    pub fn is_closed(&self) -> bool {
        self.stats.is_closed.load(Relaxed)
    }

    pub fn round_trip(&self) -> Duration {
        Duration::from_micros(self.stats.round_trip_micros.load(Relaxed))
    }
}
