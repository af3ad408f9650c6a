//! A server that says only what a test has it say, with one client.

use std::time::Duration;

use super::{PATIENCE, TICK, TestClient};
use crate::Joining;
use crate::transport::testing::Network;
use crate::transport::{Peer, Transport, TransportEvent};
use crate::wire::decode;
use crate::wire::messages::{Blob, ClientMessage, ServerInfo, ServerMessage};

pub struct MockServer {
    pub network: Network,
    pub client: TestClient,
    pub peer: Peer,
    transport: Transport,
}

impl MockServer {
    pub fn with_client(password: Option<&str>) -> Self {
        let mut network = Network::new();
        let transport = network.listen();
        let joining = Joining { password: password.map(String::from), ..Joining::at(transport.address, "Guest") };
        let client = TestClient::new(&mut network, joining, Vec::new());
        let opened = next_event(&transport, || network.advance(TICK));
        let TransportEvent::Opened(peer) = opened else { panic!("it did not connect") };
        let mut server = Self { network, client, peer, transport };
        // The client's version.
        server.next_event();
        server
    }

    fn next_event(&mut self) -> TransportEvent {
        next_event(&self.transport, || {
            self.network.advance(TICK);
            self.client.frame(self.network.now);
        })
    }

    pub fn receive(&mut self) -> ClientMessage {
        match self.next_event() {
            TransportEvent::Message { bytes, .. } => decode(&bytes).unwrap(),
            _ => panic!("the client has gone: {:?}", self.client.ended),
        }
    }

    pub fn send(&self, message: &ServerMessage) {
        message.send(&self.peer);
    }

    /// Of one mod, with this list of files.
    pub fn send_info(&self, listing: &[u8]) {
        let info = ServerInfo { epoch: 1, mods: vec![("base".into(), Blob::of(listing))], ..ServerInfo::default() };
        self.send(&ServerMessage::Info(info.into()));
    }

    /// In one piece, and not compressed.
    pub fn send_file(&self, listed: Blob, bytes: &[u8]) {
        self.send(&ServerMessage::Chunk { of: listed.hash, packed: [&[0], bytes].concat() });
    }

    /// Why the client hangs up, which it must do with no further word.
    pub fn close_reason(&mut self) -> String {
        assert!(matches!(self.next_event(), TransportEvent::Closed { .. }));
        self.client.ended.clone().unwrap()
    }
}

/// `frame` moves the network on by a tick.
pub fn next_event(transport: &Transport, mut frame: impl FnMut()) -> TransportEvent {
    let mut waited = Duration::ZERO;
    loop {
        if let Some(event) = transport.receive() {
            return event;
        }
        assert!(waited < PATIENCE, "nothing arrived");
        frame();
        waited += TICK;
    }
}
