//! What must arrive, and so travels on a stream.

use std::fmt;

use brushfire_sim::{Data, MatchSettings};
use ring::digest;
use serde::{Deserialize, Serialize};

use crate::transport::{Channel, Peer};

pub const BAD_CLIENT_DATA: &str = "a packet made no sense";
pub const BAD_SERVER_DATA: &str = "the server sent something that makes no sense";

/// A client's first message. Its layout never changes, so that any two versions can tell each other apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub protocol: u32,
    /// Prediction needs the very same physics and API.
    pub engine: String,
}

impl Version {
    pub fn own() -> Self {
        Self { protocol: 6, engine: env!("CARGO_PKG_VERSION").into() }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Brushfire {:.32} (protocol {})", self.engine, self.protocol)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// With a password, `share` starts the [`crate::password::Exchange`].
    Hello {
        name: String,
        /// See [`crate::SecretKey::token_for`].
        token: [u8; 32],
        share: Option<Vec<u8>>,
    },
    /// Of the key that the two shares gave.
    Confirmation(Vec<u8>),
    Download(Vec<Hash>),
    /// It has the mods, and is ready for snapshots. Its screens have hooks for these events.
    Watch {
        epoch: u32,
        subscriptions: Vec<String>,
    },
    /// It has loaded the level, and is ready to play.
    Enter {
        epoch: u32,
    },
    /// Each is the name and data of a `world.order`.
    Orders(Vec<(String, Data)>),
}

impl ClientMessage {
    pub fn send(&self, peer: &Peer) {
        peer.send(Channel::Control, super::encode(self));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The answer to the share in a [`ClientMessage::Hello`].
    Share(Vec<u8>),
    /// The answer to a right [`ClientMessage::Confirmation`].
    Confirmation(Vec<u8>),
    Info(Box<ServerInfo>),
    /// The next piece of a file, compressed.
    Chunk {
        of: Hash,
        packed: Vec<u8>,
    },
    /// A file is no longer served, as when a later [`ServerInfo`] has another version of it.
    Withdrawn(Hash),
    /// One that is too large for datagrams.
    Snapshot {
        epoch: u32,
        sequence: u32,
        packed: Vec<u8>,
    },
    /// A debugger holds the match. It is repeated for as long as that lasts.
    Stopped,
}

impl ServerMessage {
    pub fn send(&self, peer: &Peer) {
        let is_file = matches!(self, Self::Chunk { .. } | Self::Withdrawn(_));
        peer.send(if is_file { Channel::Files } else { Channel::Control }, super::encode(self));
    }
}

/// All that a client needs to follow the match. It is sent again after each reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServerInfo {
    /// Counts the matches, since each has its own ticks and actors.
    pub epoch: u32,
    pub settings: MatchSettings,
    /// Each mod's id, and its [`FileList`].
    pub mods: Vec<(String, Blob)>,
    pub level: Option<LevelFile>,
    /// The names of the server's content folders.
    pub content: Vec<String>,
    /// What the snapshots of this epoch are compressed against.
    pub dictionary: Vec<u8>,
}

/// A mod's files, by their paths from its root.
pub type FileList = Vec<(String, Blob)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelFile {
    pub path: String,
    pub hash: Hash,
    /// The name of the pk3 that holds it, if one does.
    pub archive: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blob {
    pub hash: Hash,
    pub size: u64,
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: Hash::of(bytes), size: bytes.len() as u64 }
    }
}

/// SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hash = [0; 32];
        hash.copy_from_slice(digest::digest(&digest::SHA256, bytes).as_ref());
        Self(hash)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

/// Whether a script could have made it.
pub fn is_plain(data: &Data, depth: usize) -> bool {
    let is_field = |(key, value): &(Data, Data)| {
        !matches!(key, Data::Nil | Data::Table(_)) && is_plain(key, depth) && is_plain(value, depth + 1)
    };
    match data {
        Data::Number(number) => !number.is_nan(),
        Data::Vector(vector) => !vector.is_nan(),
        Data::Table(fields) => depth < brushfire_sim::limits::DATA_DEPTH && fields.iter().all(is_field),
        // Only a snapshot shares strings.
        Data::SharedText(_) | Data::SameText(_) => false,
        _ => true,
    }
}
