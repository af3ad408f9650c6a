//! QUIC's congestion controller: it leaves room for snapshots, and measures the path for the pacer of files.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};

/// Bytes that may be in flight however many are lost: a second of play, with room to spare. Cubic takes each loss for
/// congestion, and on a lossy link would leave no room for snapshots. Files never fill it: they have the pacer.
const MIN_WINDOW: u64 = 64 << 10;

/// A route can grow longer, so a quick round trip is forgotten after one or two of these.
const ROUTE_MEMORY: Duration = Duration::from_secs(5);

/// The least round trip of this span of time and of the one before.
#[derive(Clone, Copy)]
struct RecentMinimum {
    span: Duration,
    began: Instant,
    last: Duration,
    this: Duration,
}

impl RecentMinimum {
    fn new(span: Duration, now: Instant) -> Self {
        Self { span, began: now, last: Duration::MAX, this: Duration::MAX }
    }

    fn add(&mut self, now: Instant, round_trip: Duration) {
        if now >= self.began + self.span {
            (self.last, self.this, self.began) = (self.this, round_trip, now);
        }
        self.this = round_trip.min(self.this);
    }

    fn get(&self) -> Duration {
        self.last.min(self.this)
    }
}

#[derive(Clone, Copy)]
pub struct Feedback {
    /// Bytes, since the connection began.
    pub acknowledged: u64,
    unloaded: RecentMinimum,
    current: RecentMinimum,
}

impl Feedback {
    /// The longest that the other side holds an acknowledgement back.
    pub const ACK_DELAY: Duration = Duration::from_millis(50);
    /// Long enough to hold an acknowledgement.
    pub const WINDOW: Duration = Duration::from_millis(60);

    pub fn of(connection: &quinn_proto::Connection) -> Self {
        let controller = connection.congestion_state().clone_box().into_any();
        controller.downcast::<GameController>().expect("every connection has this controller").feedback
    }

    /// Taking the least of recent round trips leaves out jitter.
    pub fn queueing_delay(&self) -> Duration {
        self.current.get().saturating_sub(self.unloaded.get())
    }

    fn count(&mut self, now: Instant, round_trip: Duration, bytes: u64) {
        self.unloaded.add(now, round_trip);
        self.current.add(now, round_trip);
        self.acknowledged += bytes;
    }
}

pub struct GameControllers;

impl ControllerFactory for GameControllers {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let [unloaded, current] = [ROUTE_MEMORY, Feedback::WINDOW].map(|span| RecentMinimum::new(span, now));
        let feedback = Feedback { acknowledged: 0, unloaded, current };
        Box::new(GameController { cubic: Arc::new(CubicConfig::default()).build(now, mtu), feedback })
    }
}

struct GameController {
    cubic: Box<dyn Controller>,
    feedback: Feedback,
}

impl Controller for GameController {
    fn window(&self) -> u64 {
        self.cubic.window().max(MIN_WINDOW)
    }

    fn initial_window(&self) -> u64 {
        MIN_WINDOW
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.feedback.count(now, now.saturating_duration_since(sent), bytes);
        self.cubic.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.cubic.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { cubic: self.cubic.clone_box(), ..*self })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
