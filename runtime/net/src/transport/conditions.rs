//! A bad connection, made up. It acts on whole UDP packets in both directions, beneath the encryption.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::BytesMut;

use super::socket::{HEADER_BYTES, Route};

/// Packets in the air. Further ones are lost.
const MAX_HELD: usize = 16_384;
/// How much a link that is full queues before it drops packets, as a home router does.
const MAX_QUEUEING: Duration = Duration::from_secs(1);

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
    /// Kilobits a second, each way. 0 is no limit.
    pub bandwidth: u32,
}

impl Conditions {
    /// The most lag, and the most jitter, that may be asked for.
    pub const MAX_MILLIS: u64 = 2_000;
}

#[derive(Clone)]
pub enum Packet {
    From(Route, BytesMut),
    To(Route, Vec<u8>),
}

#[derive(Default)]
pub struct DelayLine {
    pub conditions: Conditions,
    /// By when they are due, then in the order that they came.
    held: BTreeMap<(Instant, u64), Packet>,
    count: u64,
    /// When each direction will have carried all that it was given.
    busy_until: [Option<Instant>; 2],
}

impl DelayLine {
    pub fn push(&mut self, now: Instant, packet: Packet) {
        let Conditions { lag, jitter, loss, duplicates, .. } = self.conditions;
        if fastrand::f64() < loss || self.held.len() >= MAX_HELD {
            return;
        }
        let Some(now) = self.carry(now, &packet) else { return };
        let copy = (fastrand::f64() < duplicates).then(|| packet.clone());
        for packet in copy.into_iter().chain([packet]) {
            self.count += 1;
            self.held.insert((now + lag / 2 + jitter.mul_f64(fastrand::f64()), self.count), packet);
        }
    }

    /// When the link will have carried it. None if its queue is full.
    fn carry(&mut self, now: Instant, packet: &Packet) -> Option<Instant> {
        let (busy_until, bytes) = match packet {
            _ if self.conditions.bandwidth == 0 => return Some(now),
            Packet::From(_, bytes) => (&mut self.busy_until[0], bytes.len()),
            Packet::To(_, bytes) => (&mut self.busy_until[1], bytes.len()),
        };
        let start = Some(busy_until.map_or(now, |it| it.max(now))).filter(|start| *start < now + MAX_QUEUEING)?;
        let micros = (bytes as u64 + HEADER_BYTES) * 8_000 / u64::from(self.conditions.bandwidth);
        Some(*busy_until.insert(start + Duration::from_micros(micros)))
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

    fn to(port: u16, bytes: usize) -> Packet {
        Packet::To(Route { remote: ([127, 0, 0, 1], port).into(), local: None }, vec![0; bytes])
    }

    #[test]
    fn a_narrow_link_queues_for_a_second_and_then_drops() {
        let conditions = Conditions { bandwidth: 80, ..Conditions::default() };
        let (mut line, start) = (DelayLine { conditions, ..DelayLine::default() }, Instant::now());
        (0..50).for_each(|_| line.push(start, to(1, 972)));
        let mut arrived_by = |millis| std::iter::from_fn(|| line.pop(start + Duration::from_millis(millis))).count();
        assert_eq!([99, 300, 9_000].map(&mut arrived_by), [0, 3, 7]);
    }

    #[test]
    fn packets_are_delayed_lost_doubled_and_reordered_as_asked() {
        fastrand::seed(1);
        let (lag, jitter) = (Duration::from_millis(100), Duration::from_millis(20));
        let conditions = Conditions { lag, jitter, loss: 0.2, duplicates: 0.5, bandwidth: 0 };
        let (mut line, start) = (DelayLine { conditions, ..DelayLine::default() }, Instant::now());
        (0..1000).for_each(|port| line.push(start, to(port, 0)));
        assert!(line.pop(start + lag / 2 - Duration::from_micros(1)).is_none());
        let port = |packet| if let Packet::To(route, _) = packet { route.remote.port() } else { 0 };
        let mut ports: Vec<_> = std::iter::from_fn(|| line.pop(start + lag / 2 + jitter)).map(port).collect();
        assert!(!ports.is_sorted() && (1130..1270).contains(&ports.len()), "{}", ports.len());
        ports.sort_unstable();
        ports.dedup();
        assert!((750..850).contains(&ports.len()), "{}", ports.len());
    }
}
