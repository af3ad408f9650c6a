//! Both sides show that they know the password, and neither learns anything that guesses could be tried against.
//!
//! It is SPAKE2 with the TLS session's exported key in the identities, so an exchange that is passed on to another
//! connection fails. The client confirms first: the server then knows of every guess, and can count the wrong ones.

use ring::hmac;
use spake2::{Ed25519Group, Identity, Password, Spake2};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Client,
    Server,
}

impl Side {
    fn label(self) -> &'static [u8] {
        match self {
            Self::Client => b"brushfire client",
            Self::Server => b"brushfire server",
        }
    }
}

/// One side, waiting for the other's share.
pub struct Exchange(Spake2<Ed25519Group>);

impl Exchange {
    /// Also returns the share to send. `session` is known to the two ends of this connection alone.
    pub fn start(side: Side, password: &str, session: &[u8]) -> (Self, Vec<u8>) {
        let [client, server] = [Side::Client, Side::Server].map(|it| Identity::new(&[it.label(), session].concat()));
        let start = if side == Side::Client { Spake2::start_a } else { Spake2::start_b };
        let (state, share) = start(&Password::new(password), &client, &server);
        (Self(state), share)
    }

    /// None if the share is malformed.
    pub fn finish(self, share: &[u8]) -> Option<SharedKey> {
        Some(SharedKey(hmac::Key::new(hmac::HMAC_SHA256, &self.0.finish(share).ok()?)))
    }
}

/// The same on both sides only if their passwords and their sessions are.
pub struct SharedKey(hmac::Key);

impl SharedKey {
    pub fn confirmation(&self, by: Side) -> Vec<u8> {
        hmac::sign(&self.0, by.label()).as_ref().to_vec()
    }

    pub fn is_confirmed(&self, by: Side, confirmation: &[u8]) -> bool {
        hmac::verify(&self.0, by.label(), confirmation).is_ok()
    }
}
