//! Sends files only as fast as the path carries them without a queue, as LEDBAT does.
//!
//! A loss-based controller fills the buffer of the slowest link before it slows down. Everyone who shares that link,
//! which is often the host's own, then waits behind the download.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::congestion::Feedback;

/// Bytes a second.
const FIRST_RATE: f64 = 64e3;
const LEAST_RATE: f64 = 6e3;
/// The queue that a download may cause.
const TARGET_DELAY: Duration = Duration::from_millis(15);
/// Bytes that are let through together: about a packet's.
const PIECE: f64 = 1_100.0;
/// Seconds' worth that may be saved up, since a timer can be as coarse as 16 ms.
const BURST: f64 = 0.02;
/// How many rounds' deliveries are remembered.
const ROUNDS: usize = 8;
/// After so many rounds with no queue, the limit that it last met has gone. Creeping back to that takes half as many.
const CALM_ROUNDS: u32 = 32;

pub struct Pacer {
    rate: f64,
    tokens: f64,
    refilled: Instant,
    /// Rounds since there was a queue.
    calm: u32,
    /// When this round began, and the bytes acknowledged by then. None while there is nothing to send.
    round: Option<(Instant, u64)>,
    /// In bytes a second.
    deliveries: VecDeque<f64>,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            rate: FIRST_RATE,
            tokens: 0.0,
            refilled: now,
            calm: CALM_ROUNDS,
            round: None,
            deliveries: VecDeque::new(),
        }
    }

    /// How many bytes may go now. Call it while there are some to send.
    pub fn allowance(&mut self, now: Instant, round_trip: Duration, feedback: impl FnOnce() -> Feedback) -> usize {
        match self.round {
            Some((began, _)) if now < began + round_trip + Feedback::WINDOW => {}
            round => {
                let feedback = feedback();
                if let Some((began, acknowledged)) = round {
                    self.adjust((feedback.acknowledged - acknowledged) as f64 / (now - began).as_secs_f64(), &feedback);
                }
                self.round = Some((now, feedback.acknowledged));
            }
        }
        let earned =
            now.saturating_duration_since(std::mem::replace(&mut self.refilled, now)).as_secs_f64() * self.rate;
        self.tokens = (self.tokens + earned).min((self.rate * BURST).max(2.0 * PIECE));
        if self.tokens >= PIECE { self.tokens as usize } else { 0 }
    }

    pub fn spend(&mut self, bytes: usize) {
        self.tokens -= bytes as f64;
    }

    /// Call when all has been sent. A round in which it ran dry says nothing of the path.
    pub fn rest(&mut self) {
        self.round = None;
    }

    /// When to ask again, while there is something to send.
    pub fn due(&self) -> Option<Instant> {
        let wait = ((PIECE - self.tokens) / self.rate).max(0.002);
        self.round.map(|_| self.refilled + Duration::from_secs_f64(wait))
    }

    fn adjust(&mut self, delivered: f64, feedback: &Feedback) {
        self.deliveries.push_front(delivered);
        self.deliveries.truncate(ROUNDS);
        let best = self.deliveries.iter().copied().fold(LEAST_RATE, f64::max);
        // The last packet before a delayed acknowledgement has waited for up to the gap between two.
        let slack = Duration::from_secs_f64(PIECE / self.rate).min(Feedback::ACK_DELAY);
        let is_queueing = feedback.queueing_delay() > TARGET_DELAY + slack;
        self.calm = if is_queueing { 0 } else { self.calm.saturating_add(1) };
        self.rate = match () {
            _ if is_queueing => 0.8 * self.rate.min(best),
            // A queue shows two rounds late, so it never asks for much more than the path has carried.
            _ if self.calm > CALM_ROUNDS => (1.25 * best.min(self.rate)).max(self.rate.min(FIRST_RATE)),
            // A link that drops packets instead of queueing them shows only in what it delivers.
            _ => (1.03 * self.rate).min(1.3 * best),
        }
        .max(LEAST_RATE);
    }
}
