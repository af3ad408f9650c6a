//! The connection to a server. With a password, nothing gets past it until the server has shown that it knows it too.

use std::net::SocketAddr;
use std::time::Instant;

use crate::identity::{Fingerprint, SecretKey};
use crate::invite::Invite;
use crate::limits;
use crate::password::{Exchange, SharedKey, Side};
use crate::transport::{Channel, CloseReason, Conditions, Peer, Transport, TransportEvent, resolve};
use crate::wire::fragments::Assembler;
use crate::wire::messages::{BAD_SERVER_DATA, ClientMessage, ServerMessage, Version};
use crate::wire::{decode, encode};

const NO_ANSWER: &str = "nothing answered; is the server running, and is its UDP port open?";
const IMPOSTOR: &str =
    "this is not the server that the invite names: it has another key. Ask its host for a new invite";
const UNPROVEN: &str = "the server did not prove that it knows the password, so it may not be the one that you mean";

#[derive(Clone, Debug, PartialEq)]
pub struct Joining {
    pub address: SocketAddr,
    /// The same as the player gave it, which may be a name.
    pub host: String,
    /// The key that the server must have, if an invite named one. Once it has answered, the key that it has.
    pub server_key: Option<Fingerprint>,
    /// What the player's identity comes from.
    pub own_key: SecretKey,
    pub name: String,
    pub password: Option<String>,
    pub conditions: Conditions,
    /// The most that is fetched for one version of the server's mods.
    pub download_limit: u64,
    /// The names of this side's content folders.
    pub content: Vec<String>,
    /// The server runs in this process, on this side's own mods.
    pub is_host: bool,
}

impl Joining {
    /// As someone who has never been there.
    pub fn at(address: SocketAddr, name: &str) -> Self {
        let (server_key, password, conditions, content) = Default::default();
        let (own_key, download_limit) = (SecretKey::random(), limits::DOWNLOAD_BYTES);
        Self {
            address,
            host: address.to_string(),
            server_key,
            own_key,
            name: name.into(),
            password,
            conditions,
            download_limit,
            content,
            is_host: false,
        }
    }

    /// With no name yet. It waits while the address is looked up.
    pub fn by(invite: &Invite) -> Result<Self, String> {
        Ok(Self { server_key: invite.key, host: invite.address.clone(), ..Self::at(resolve(&invite.address)?, "") })
    }

    pub fn invite(&self) -> Invite {
        Invite { key: self.server_key, address: self.host.clone() }
    }
}

enum Handshake {
    AwaitingShare(Box<Exchange>),
    AwaitingConfirmation(Box<SharedKey>),
    Done,
    /// Not begun, or failed.
    Refusing,
}

pub struct ServerConnection {
    pub joining: Joining,
    /// Present once the server has answered.
    pub peer: Option<Peer>,
    /// When it began to connect, and then when it began the handshake.
    pub since: Instant,
    handshake: Handshake,
    assembler: Assembler,
    pub transport: Transport,
}

impl ServerConnection {
    pub fn new(joining: Joining, transport: Transport, now: Instant) -> Self {
        Self {
            joining,
            peer: None,
            since: now,
            handshake: Handshake::Refusing,
            assembler: Assembler::default(),
            transport,
        }
    }

    pub fn send(&self, message: ClientMessage) {
        self.peer.iter().for_each(|peer| message.send(peer));
    }

    /// The next message, and when it came. An error is the reason that the connection is over.
    pub fn receive(&mut self, now: Instant) -> Result<Option<(ServerMessage, Instant)>, String> {
        while let Some(event) = self.transport.receive() {
            let is_trusted = matches!(self.handshake, Handshake::Done);
            match event {
                TransportEvent::Opened(peer) => self.start_handshake(peer, now)?,
                TransportEvent::Datagram { bytes, at, .. } => match self.assembler.add(&bytes) {
                    Some(snapshot) if is_trusted => return Ok(Some((snapshot, at))),
                    _ => {}
                },
                TransportEvent::Message { bytes, .. } => match decode(&bytes).ok_or(BAD_SERVER_DATA)? {
                    message if is_trusted => return Ok(Some((message, now))),
                    message => self.handshake = self.continue_handshake(message).ok_or(UNPROVEN)?,
                },
                TransportEvent::Closed { why: CloseReason::Reason(reason), .. } => return Err(reason),
                TransportEvent::Closed { .. } if self.peer.is_none() => return Err(NO_ANSWER.into()),
                TransportEvent::Closed { .. } => return Err("the server stopped answering".into()),
            }
        }
        Ok(None)
    }

    fn start_handshake(&mut self, peer: Peer, now: Instant) -> Result<(), &'static str> {
        let Joining { name, password, server_key, own_key, .. } = &mut self.joining;
        // Before anything is said to it.
        let key = peer.key.filter(|key| server_key.get_or_insert(*key) == key).ok_or(IMPOSTOR)?;
        let (exchange, share) = password.as_ref().map(|it| Exchange::start(Side::Client, it, &peer.secret)).unzip();
        peer.send(Channel::Control, encode(&Version::own()));
        ClientMessage::Hello { name: name.clone(), token: own_key.token_for(key), share }.send(&peer);
        self.handshake = exchange.map_or(Handshake::Done, |it| Handshake::AwaitingShare(it.into()));
        (self.peer, self.since) = (Some(peer), now);
        Ok(())
    }

    /// Returns the next state, unless the server has failed.
    fn continue_handshake(&mut self, message: ServerMessage) -> Option<Handshake> {
        match (std::mem::replace(&mut self.handshake, Handshake::Refusing), message) {
            (Handshake::AwaitingShare(exchange), ServerMessage::Share(share)) => {
                let key = exchange.finish(&share)?;
                self.send(ClientMessage::Confirmation(key.confirmation(Side::Client)));
                Some(Handshake::AwaitingConfirmation(key.into()))
            }
            (Handshake::AwaitingConfirmation(key), ServerMessage::Confirmation(theirs)) => {
                key.is_confirmed(Side::Server, &theirs).then_some(Handshake::Done)
            }
            _ => None,
        }
    }
}
