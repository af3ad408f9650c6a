//! The server's half of the handshake: the version, then the password.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::identity::Fingerprint;
use crate::limits::{PASSWORD_ATTEMPT_INTERVAL, PASSWORD_ATTEMPTS};
use crate::password::{Exchange, SharedKey, Side};
use crate::rate_limiter::RateLimiter;
use crate::transport::Peer;
use crate::wire::decode;
use crate::wire::messages::{BAD_CLIENT_DATA, ClientMessage, ServerMessage, Version};

const NO_PASSWORD: &str =
    "the server has no password, so it may not be the one that you mean; to join it all the same, give none";

/// What is awaited from one client.
#[derive(Default)]
pub enum Handshake {
    #[default]
    Version,
    Hello,
    Confirmation(Box<SharedKey>, Person),
}

#[derive(Clone)]
pub struct Person {
    pub name: String,
    pub identity: Fingerprint,
}

#[derive(Default)]
pub struct Authenticator {
    /// Wrong passwords are limited for each address by itself, so that a guesser locks nobody else out.
    attempts: FxHashMap<IpAddr, RateLimiter>,
}

impl Authenticator {
    /// Returns who the client is, with the name that it wants, once it may come in.
    pub fn read_message(
        &mut self,
        handshake: &mut Handshake,
        peer: &Peer,
        password: Option<&str>,
        bytes: &[u8],
        now: Instant,
    ) -> Result<Option<Person>, String> {
        match (std::mem::replace(handshake, Handshake::Hello), decode(bytes)) {
            (Handshake::Version, _) => match (decode::<Version>(bytes).ok_or(BAD_CLIENT_DATA)?, Version::own()) {
                (theirs, own) if theirs == own => Ok(None),
                (theirs, own) => Err(format!("the server runs {own}, and the player {theirs}")),
            },
            (Handshake::Hello, Some(ClientMessage::Hello { name, token, share })) => {
                let person = Person { name, identity: Fingerprint::of(&token) };
                match (password, share) {
                    (None, None) => Ok(Some(person)),
                    (None, Some(_)) => Err(NO_PASSWORD.into()),
                    (Some(_), None) => Err("the server needs a password".into()),
                    (Some(password), Some(theirs)) => {
                        let (exchange, share) = Exchange::start(Side::Server, password, &peer.secret);
                        *handshake =
                            Handshake::Confirmation(exchange.finish(&theirs).ok_or(BAD_CLIENT_DATA)?.into(), person);
                        ServerMessage::Share(share).send(peer);
                        Ok(None)
                    }
                }
            }
            (Handshake::Confirmation(key, person), Some(ClientMessage::Confirmation(theirs))) => {
                self.check_attempt(peer.address.ip(), key.is_confirmed(Side::Client, &theirs), now)?;
                ServerMessage::Confirmation(key.confirmation(Side::Server)).send(peer);
                Ok(Some(person))
            }
            _ => Err(BAD_CLIENT_DATA.into()),
        }
    }

    /// The limit applies here, where a guess is answered, so that connections opened together gain nothing.
    fn check_attempt(&mut self, address: IpAddr, is_right: bool, now: Instant) -> Result<(), String> {
        self.attempts.retain(|_, limiter| !limiter.is_full(now));
        let full = RateLimiter::new(PASSWORD_ATTEMPT_INTERVAL, PASSWORD_ATTEMPTS, now);
        let limiter = self.attempts.entry(network_of(address)).or_insert(full);
        if let Some(delay) = limiter.delay(now) {
            let seconds = delay.as_secs_f64().ceil();
            return Err(format!("too many wrong passwords came from this address; try again in {seconds} s"));
        } else if !is_right {
            limiter.take(now);
            return Err("the password is wrong".into());
        }
        Ok(())
    }
}

/// With IPv6, one household has a whole /64.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_address_has_five_tries_and_then_one_in_ten_seconds() {
        let [guesser, neighbour, other] = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"].map(|it| it.parse().unwrap());
        let (mut auth, start, mut tried) = (Authenticator::default(), Instant::now(), Vec::new());
        for second in 0..35 {
            let now = start + Duration::from_secs(second);
            while auth.check_attempt(guesser, false, now).unwrap_err() == "the password is wrong" {
                tried.push(second);
            }
            assert!(auth.check_attempt(neighbour, true, now).is_err() && auth.check_attempt(other, true, now).is_ok());
        }
        assert_eq!(tried, [0, 0, 0, 0, 0, 10, 20, 30]);
        auth.check_attempt(other, false, start + Duration::from_secs(90)).unwrap_err();
        assert_eq!(auth.attempts.len(), 1);
    }
}
