//! A bad connection, made up. It acts on whole UDP packets in both directions, beneath the encryption.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::BytesMut;

/// Packets in the air. Further ones are lost.
const MAX_HELD: usize = 16_384;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Added to the round trip, half each way.
    pub lag: Duration,
    /// Each packet takes up to this much longer, which also reorders them.
    pub jitter: Duration,
    /// The share of packets that are lost, each way.
    pub loss: f64,
    /// The share that arrive twice.
    pub duplicates: f64,
}

impl Conditions {
    /// The most lag, and the most jitter, that may be asked for.
    pub const MAX_MILLIS: u64 = 2_000;
}

#[derive(Clone)]
pub enum Packet {
    From(SocketAddr, BytesMut),
    To(SocketAddr, Vec<u8>),
}

#[derive(Default)]
pub struct DelayLine {
    pub conditions: Conditions,
    /// By when they are due, then in the order that they came.
    held: BTreeMap<(Instant, u64), Packet>,
    count: u64,
}

impl DelayLine {
    pub fn push(&mut self, now: Instant, packet: Packet) {
        let Conditions { lag, jitter, loss, duplicates } = self.conditions;
        if fastrand::f64() < loss || self.held.len() >= MAX_HELD {
            return;
        }
        let copy = (fastrand::f64() < duplicates).then(|| packet.clone());
        for packet in copy.into_iter().chain([packet]) {
            self.count += 1;
            self.held.insert((now + lag / 2 + jitter.mul_f64(fastrand::f64()), self.count), packet);
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.held.first_key_value().map(|((due, _), _)| *due)
    }

    pub fn pop(&mut self, now: Instant) -> Option<Packet> {
        self.held.first_entry().filter(|first| first.key().0 <= now).map(|first| first.remove())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_are_delayed_lost_doubled_and_reordered_as_asked() {
        fastrand::seed(1);
        let (lag, jitter) = (Duration::from_millis(100), Duration::from_millis(20));
        let conditions = Conditions { lag, jitter, loss: 0.2, duplicates: 0.5 };
        let (mut line, start) = (DelayLine { conditions, ..DelayLine::default() }, Instant::now());
        (0..1000).for_each(|port| line.push(start, Packet::To(([127, 0, 0, 1], port).into(), Vec::new())));
        assert!(line.pop(start + lag / 2 - Duration::from_micros(1)).is_none());
        let port = |packet| if let Packet::To(address, _) = packet { address.port() } else { 0 };
        let mut ports: Vec<_> = std::iter::from_fn(|| line.pop(start + lag / 2 + jitter)).map(port).collect();
        assert!(!ports.is_sorted() && (1130..1270).contains(&ports.len()), "{}", ports.len());
        ports.sort_unstable();
        ports.dedup();
        assert!((750..850).contains(&ports.len()), "{}", ports.len());
    }
}
