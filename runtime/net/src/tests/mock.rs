//! A server on loopback that says only what a test has it say, with one client.

use std::time::Instant;

use brushfire_sim::Match;

use super::{PATIENCE, TICK, Visitor};
use crate::Joining;
use crate::transport::{Arrival, Lane, Peer, Transport};
use crate::wire::messages::{Blob, Briefing, Notice, Request};
use crate::wire::{decode, encode};

pub struct MockServer {
    pub visitor: Visitor,
    pub peer: Peer,
    transport: Transport,
}

impl MockServer {
    pub fn visited(password: Option<&str>) -> Self {
        let transport = Transport::listen(([127, 0, 0, 1], 0).into()).unwrap();
        let joining = Joining { password: password.map(String::from), ..Joining::at(transport.address, "Guest") };
        let mut visitor = Visitor::new(joining, Vec::new());
        let Arrival::Opened(peer) = next_arrival(&transport, || visitor.frame()) else { panic!("it did not connect") };
        // The client's version.
        next_arrival(&transport, || visitor.frame());
        Self { visitor, peer, transport }
    }

    pub fn hear(&mut self) -> Request {
        match next_arrival(&self.transport, || self.visitor.frame()) {
            Arrival::Message { bytes, .. } => decode(&bytes).unwrap(),
            _ => panic!("the client has gone: {:?}", self.visitor.ended),
        }
    }

    pub fn say(&self, notice: &Notice) {
        self.peer.send(Lane::Control, encode(notice));
    }

    /// Of one mod, with this list of files.
    pub fn brief(&self, listing: &[u8]) {
        let (mods, (content, dictionary)) = (vec![("base".into(), Blob::of(listing))], Default::default());
        let briefing = Briefing { epoch: 1, settings: Match::default(), mods, level: None, content, dictionary };
        self.say(&Notice::Briefing(briefing.into()));
    }

    /// Why the client hangs up, which it must do with no further word.
    pub fn farewell(mut self) -> String {
        assert!(matches!(next_arrival(&self.transport, || self.visitor.frame()), Arrival::Closed { .. }));
        self.visitor.ended.unwrap()
    }
}

pub fn next_arrival(transport: &Transport, mut meanwhile: impl FnMut()) -> Arrival {
    let start = Instant::now();
    loop {
        assert!(start.elapsed() < PATIENCE, "nothing arrived");
        if let Some(arrival) = transport.receive() {
            return arrival;
        }
        meanwhile();
        std::thread::sleep(TICK);
    }
}
