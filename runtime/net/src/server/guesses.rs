//! Slows the guessing of the password, for each address by itself so that a guesser locks nobody else out.

use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::limits::{GUESS_INTERVAL, GUESSES};

/// For each address with wrong guesses to its name, when it will have earned all its tries back.
#[derive(Default)]
pub struct Guesses(FxHashMap<IpAddr, Instant>);

impl Guesses {
    /// How long until this address may try again, if it may not now.
    pub fn delay(&self, address: IpAddr, now: Instant) -> Option<Duration> {
        let owed = self.0.get(&network_of(address))?.saturating_duration_since(now);
        owed.checked_sub(GUESS_INTERVAL * (GUESSES - 1)).filter(|delay| !delay.is_zero())
    }

    pub fn count_wrong(&mut self, address: IpAddr, now: Instant) {
        self.0.retain(|_, until| *until > now);
        *self.0.entry(network_of(address)).or_insert(now) += GUESS_INTERVAL;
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
    use super::*;

    #[test]
    fn an_address_has_five_tries_and_then_one_in_ten_seconds() {
        let [guesser, neighbour, other] = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"].map(|it| it.parse().unwrap());
        let (mut guesses, start, mut tried) = (Guesses::default(), Instant::now(), Vec::new());
        for second in 0..35 {
            let now = start + Duration::from_secs(second);
            while guesses.delay(guesser, now).is_none() {
                guesses.count_wrong(guesser, now);
                tried.push(second);
            }
            assert!(guesses.delay(neighbour, now).is_some() && guesses.delay(other, now).is_none());
        }
        assert_eq!(tried, [0, 0, 0, 0, 0, 10, 20, 30]);
        guesses.count_wrong(other, start + Duration::from_secs(90));
        assert_eq!(guesses.0.len(), 1);
    }
}
