//! Reaches the clients while the server itself is held up in the middle of a tick.

use std::cell::RefCell;
use std::rc::Rc;

use crate::transport::Peer;
use crate::wire::messages::ServerMessage;

#[derive(Clone, Default)]
pub struct Announcer(Rc<RefCell<Vec<Peer>>>);

impl Announcer {
    pub(super) fn add(&self, peer: &Peer) {
        let mut peers = self.0.borrow_mut();
        peers.retain(|it| !it.is_closed());
        peers.push(peer.clone());
    }

    /// Call about once a second while a debugger holds the match, and the clients wait for it.
    pub fn announce_stop(&self) {
        self.0.borrow().iter().filter(|peer| !peer.is_closed()).for_each(|peer| ServerMessage::Stopped.send(peer));
    }
}
