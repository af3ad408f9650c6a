//! What has to go on while a debugger holds a thread in the middle of a script: a window's drawing, a server's notices.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use brushfire_luau::debug::observing;
use brushfire_luau::metered;
use brushfire_sim::Sim;

/// Where a thread is held.
pub struct Hold {
    /// Differs from one stop to the next.
    pub number: u64,
    /// As it is at that point, which may be in the past.
    pub sim: Option<Sim>,
    /// For the player.
    pub description: String,
}

type Duty = dyn Fn(&Hold);

thread_local! {
    static DUTIES: RefCell<Vec<Weak<Duty>>> = RefCell::default();
}

/// While it lives, its duty is done many times a second whenever this thread is held.
pub struct WhileHeld(#[expect(dead_code, reason = "it keeps the duty alive")] Rc<Duty>);

impl WhileHeld {
    pub fn new(duty: impl Fn(&Hold) + 'static) -> Self {
        let duty: Rc<Duty> = Rc::new(duty);
        DUTIES.with_borrow_mut(|duties| {
            duties.retain(|it| it.strong_count() > 0);
            duties.push(Rc::downgrade(&duty));
        });
        Self(duty)
    }
}

/// The scripts that a duty runs are not debugged, and take nothing from the budget of the one that is held.
pub fn tend_held(hold: &Hold) {
    let duties = DUTIES.with_borrow(|duties| Vec::from_iter(duties.iter().filter_map(Weak::upgrade)));
    metered(None, || observing(None, || duties.iter().for_each(|duty| duty(hold))));
}
