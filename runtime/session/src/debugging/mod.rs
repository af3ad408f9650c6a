//! What debugging needs of a running match: to follow it, to run its past again, and to hold it.

mod holding;
mod inquiry;
mod past;
mod tracer;

pub use self::holding::{Hold, WhileHeld, tend_held};
pub use self::inquiry::Inquiry;
pub(crate) use self::past::with_past;
pub use self::past::{MatchPast, Past, past_of};
pub use self::tracer::{Author, Change, Happening, Listener, Moment, Position, Tracer};
