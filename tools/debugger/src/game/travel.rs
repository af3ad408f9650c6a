//! Goes back in time. The game stays where it is stopped, while its past is run again beside it: once to find the place,
//! and once more to stop there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use brushfire_luau::debug::{Arrival, Step, observing};
use brushfire_luau::{Realm, Sandbox, metered};
use brushfire_session::debugging::{Happening, Listener, Moment, Past, Position, Tracer, past_of};
use brushfire_sim::{Sim, Watch};

use super::stop::{Aim, Resume, Stop};
use super::triggers::{Goal, Reason, Triggers, reaches};

const NO_PAST: &str = "Nothing before this can be run again.";

/// The user has run forward to where the game is stopped, on the way to this.
pub struct Homecoming(pub Goal);

type Found = (Position, Reason);

/// Finds the last moment to stop at in one part of the past.
struct Search {
    triggers: Rc<Triggers>,
    aim: Aim,
    before: Position,
    first: RefCell<Option<Found>>,
    last: RefCell<Option<Found>>,
    is_done: Cell<bool>,
}

impl Listener for Search {
    fn follows(&self, sandbox: &Sandbox, span: Option<u64>) -> bool {
        self.triggers.arm(sandbox);
        sandbox.realm() == Realm::Logic && span.is_some() && !self.is_done.get()
    }

    fn watches(&self) -> Rc<[Watch]> {
        self.triggers.watches()
    }

    fn hear(&self, moment: &Moment) {
        let Some(position) = moment.position.filter(|it| *it < self.before && !self.triggers.link.is_closed()) else {
            return self.is_done.set(true);
        };
        let depth = match moment.happening {
            Happening::Step(Step { arrival: Arrival::Entry | Arrival::NewLine, depth, .. }) => Some(depth),
            _ => None,
        };
        if depth.is_some() {
            self.first.borrow_mut().get_or_insert_with(|| (position, Reason::saying("entry", NO_PAST)));
        }
        let is_step = matches!(self.aim, Aim::Line(from) if depth.is_some_and(|depth| depth <= from));
        let reason = self.triggers.reason(moment, false).or_else(|| is_step.then(|| Reason::plain("step")));
        reason.into_iter().for_each(|reason| _ = self.last.replace(Some((position, reason))));
    }
}

fn search(triggers: &Rc<Triggers>, past: &dyn Past, before: Position, aim: Aim) -> Result<Option<Found>, String> {
    let mut earliest = None;
    for part in (0..past.parts().partition_point(|first| *first <= before.span)).rev() {
        let (first, last, is_done) = Default::default();
        let tracer = Tracer::new(Search { triggers: triggers.clone(), aim, before, first, last, is_done });
        let shared = tracer.clone();
        observing(Some(tracer.clone()), || past.run(part, Rc::new(move || shared.listener.is_done.get())))?;
        if let Some(found) = tracer.listener.last.take() {
            return Ok(Some(found));
        }
        earliest = tracer.listener.first.take().or(earliest);
    }
    Ok(earliest)
}

#[derive(Clone, Copy)]
enum Progress {
    Seeking,
    Running(Goal),
    /// The user wants to go back from here.
    Turned(Position, Aim),
    Home(Goal),
}

/// Runs up to a moment of the past, stops there, and goes on as the user says.
struct Visit {
    triggers: Rc<Triggers>,
    thread: usize,
    target: Found,
    present: Position,
    progress: Cell<Progress>,
}

impl Visit {
    fn is_done(&self) -> bool {
        matches!(self.progress.get(), Progress::Turned(..) | Progress::Home(_))
    }
}

impl Listener for Visit {
    fn follows(&self, sandbox: &Sandbox, span: Option<u64>) -> bool {
        self.triggers.arm(sandbox);
        sandbox.realm() == Realm::Logic && span >= Some(self.target.0.span) && !self.is_done()
    }

    fn watches(&self) -> Rc<[Watch]> {
        self.triggers.watches()
    }

    fn hear(&self, moment: &Moment) {
        let (Some(position), link) = (moment.position, &self.triggers.link) else { return };
        let reason = match self.progress.get() {
            _ if link.is_closed() => return self.progress.set(Progress::Home(None)),
            Progress::Seeking => (position >= self.target.0).then(|| self.target.1.clone()),
            Progress::Running(goal) if position >= self.present => return self.progress.set(Progress::Home(goal)),
            Progress::Running(goal) => (self.triggers.reason(moment, false))
                .or_else(|| reaches(goal, moment).then(|| Reason::plain("step")))
                .or_else(|| link.pause_wanted().map(|_| Reason::plain("pause"))),
            Progress::Turned(..) | Progress::Home(_) => None,
        };
        if let Some(reason) = reason {
            self.progress.set(match (Stop { link, thread: self.thread, moment, is_past: true }).serve(&reason) {
                Resume::Forward(goal) => Progress::Running(goal),
                Resume::Backward(aim) => Progress::Turned(position, aim),
            });
            self.triggers.arm(moment.sandbox);
            moment.sandbox.renew_breakpoints();
        }
    }
}

/// Returns once the user is back in the present. An error says why they could not leave it, or were put back there.
pub fn travel(triggers: &Rc<Triggers>, thread: usize, now: &Moment, aim: Aim) -> Result<Homecoming, String> {
    let sim = Sim::behind(now.sandbox).ok_or(NO_PAST)?;
    let (past, present) = (past_of(&sim), now.position.unwrap_or_else(|| Position::start_of(sim.journal().position())));
    let (mut from, mut aim) = (present, aim);
    loop {
        // The script that is stopped keeps its budget.
        let found = metered(None, || search(triggers, &*past, from, aim)).0?;
        let target =
            found.or_else(|| (from < present).then(|| (from, Reason::saying("entry", NO_PAST)))).ok_or(NO_PAST)?;
        let first = past.parts().partition_point(|first| *first <= target.0.span).saturating_sub(1);
        let visit = Tracer::new(Visit {
            triggers: triggers.clone(),
            thread,
            target,
            present,
            progress: Progress::Seeking.into(),
        });
        for part in (first..past.parts().len()).take_while(|_| !visit.listener.is_done()) {
            let shared = visit.clone();
            let run = || past.run(part, Rc::new(move || shared.listener.is_done()));
            metered(None, || observing(Some(visit.clone()), run)).0?;
        }
        match visit.listener.progress.get() {
            Progress::Turned(position, further) => (from, aim) = (position, further),
            Progress::Running(goal) | Progress::Home(goal) => return Ok(Homecoming(goal)),
            Progress::Seeking => {
                return Err("That did not happen the same way again, so the game is where it was stopped.".into());
            }
        }
    }
}
