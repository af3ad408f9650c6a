//! Follows the game itself on one thread, and stops it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use brushfire_luau::debug::{Arrival, Step};
use brushfire_luau::{Realm, Sandbox};
use brushfire_session::debugging::{Happening, Listener, Moment};
use brushfire_sim::{Sim, Watch};

use super::link::Link;
use super::stop::{Resume, Stop};
use super::travel::{Homecoming, travel};
use super::triggers::{Goal, Reason, Triggers, reaches};

/// A pause waits this long for a line of the logic, and then takes whatever is running.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Live {
    triggers: Rc<Triggers>,
    thread: usize,
    goal: Cell<Goal>,
}

impl Live {
    pub fn new(link: Arc<Link>, thread: &'static str) -> Self {
        Self { thread: link.thread_id(thread), triggers: Rc::new(Triggers::new(link)), goal: Cell::new(None) }
    }

    fn pauses_at(&self, moment: &Moment) -> bool {
        let Some(waited) = self.triggers.link.pause_wanted() else { return false };
        let starts_line =
            matches!(moment.happening, Happening::Step(Step { arrival: Arrival::Entry | Arrival::NewLine, .. }));
        starts_line && moment.sandbox.realm() == Realm::Logic || waited > PATIENCE
    }

    fn stop(&self, moment: &Moment, mut reason: Reason) {
        let first = reason.clone();
        loop {
            let stop = Stop { link: &self.triggers.link, thread: self.thread, moment, is_past: false };
            let goal = match stop.serve(&reason) {
                Resume::Forward(goal) => goal,
                Resume::Backward(aim) => match travel(&self.triggers, self.thread, moment, aim) {
                    Err(problem) => {
                        reason = Reason::saying("step", problem);
                        continue;
                    }
                    Ok(Homecoming(goal)) if self.triggers.link.is_closed() => goal,
                    Ok(Homecoming(goal)) => match self.reason_on_return(moment, goal, &first) {
                        Some(again) => {
                            reason = again;
                            continue;
                        }
                        None => goal,
                    },
                },
            };
            return self.goal.set(goal);
        }
    }

    /// Running forward through the past has come back to where the game was stopped.
    fn reason_on_return(&self, moment: &Moment, goal: Goal, first: &Reason) -> Option<Reason> {
        let is_step = reaches(goal, moment) || goal.is_some() && first.kind == "pause";
        self.triggers.arm(moment.sandbox);
        self.triggers.reason(moment, false).or_else(|| is_step.then(|| Reason::plain("step")))
    }
}

impl Listener for Live {
    /// A client's predictions run the same hooks many times over, and are no part of the match.
    fn follows(&self, sandbox: &Sandbox, _: Option<u64>) -> bool {
        let is_prediction =
            sandbox.realm() == Realm::Logic && Sim::behind(sandbox).is_none_or(|it| it.world().is_replica());
        self.triggers.arm(sandbox);
        !is_prediction && !self.triggers.link.is_closed()
    }

    fn watches(&self) -> Rc<[Watch]> {
        self.triggers.watches()
    }

    fn hear(&self, moment: &Moment) {
        self.triggers.arm(moment.sandbox);
        let reason = (self.triggers.reason(moment, true))
            .or_else(|| reaches(self.goal.get(), moment).then(|| Reason::plain("step")))
            .or_else(|| self.pauses_at(moment).then(|| Reason::plain("pause")));
        if let Some(reason) = reason {
            self.stop(moment, reason);
            self.triggers.arm(moment.sandbox);
        }
    }
}
