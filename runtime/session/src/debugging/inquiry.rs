//! `why`: finds the last changes of a value, by running the past again.

use std::cell::RefCell;
use std::rc::Rc;

use brushfire_luau::Sandbox;
use brushfire_luau::debug::observing;
use brushfire_sim::journal::Stretch;
use brushfire_sim::{Data, Sim, Watch};

use super::past::MatchPast;
use super::tracer::{Author, Change, Happening, Listener, Moment, Tracer};

/// How many changes are looked for.
const WANTED: usize = 6;

/// It goes back a stretch at a time, so that no frame has to wait for it all.
pub struct Inquiry {
    pub watch: Watch,
    /// The latest first.
    pub changes: Vec<Change>,
    /// How many ticks it has been through.
    pub searched: u64,
    past: MatchPast,
    /// The value just after the stretches that are left, and what may have changed it on the way there.
    later: (Data, &'static str),
    /// The number of the first tick that is not in the past.
    end: u64,
}

struct Collector {
    watches: Rc<[Watch]>,
    changes: RefCell<Vec<Change>>,
}

impl Listener for Collector {
    fn follows(&self, _: &Sandbox, span: Option<u64>) -> bool {
        span.is_some()
    }

    fn watches(&self) -> Rc<[Watch]> {
        self.watches.clone()
    }

    fn hear(&self, moment: &Moment) {
        if let Happening::Change(change) = moment.happening {
            self.changes.borrow_mut().push(change.clone());
        }
    }
}

impl Inquiry {
    pub fn new(sim: &Sim, watch: Watch) -> Self {
        let (mut past, end) = (MatchPast::of(sim), sim.journal().position());
        past.stretches.retain(|it| it.numbers().start < end);
        let later = (sim.read(&watch), sim.journal().interruption().unwrap_or("input"));
        Self { watch, changes: Vec::new(), searched: 0, past, later, end }
    }

    /// Says whether it has finished.
    pub fn advance(&mut self) -> Result<bool, String> {
        let Some(stretch) = self.past.stretches.pop() else { return Ok(true) };
        observing(None, || self.search(&stretch))?;
        self.changes.truncate(WANTED);
        // Before another match began, the same handle was another actor's.
        Ok(self.changes.len() == WANTED || stretch.interruption == Some(brushfire_sim::journal::NEW_MATCH))
    }

    fn search(&mut self, stretch: &Stretch) -> Result<(), String> {
        let numbers = stretch.numbers().start..stretch.numbers().end.min(self.end);
        let mut fork = self.past.at_start_of(stretch)?;
        let first = fork.read(&self.watch);
        // Following a tick line by line is slow, so it is done only for those that end with another value.
        let (mut value, mut changing) = (first.clone(), Vec::new());
        for number in numbers.clone() {
            fork.repeat_tick(stretch);
            let before = std::mem::replace(&mut value, fork.read(&self.watch));
            changing.extend((before != value).then_some((number, before)));
        }
        let (after, cause) = std::mem::replace(&mut self.later, (first, stretch.interruption.unwrap_or("input")));
        if after != value {
            self.changes.push(self.change(&fork, value, after, cause));
        }
        self.searched += numbers.end - numbers.start;

        let (mut fork, mut found) = (self.past.at_start_of(stretch)?, Vec::new());
        for (number, before) in changing.split_off(changing.len().saturating_sub(WANTED)) {
            while fork.journal().position() < number {
                fork.repeat_tick(stretch);
            }
            let tracer = Tracer::new(Collector { watches: [self.watch.clone()].into(), changes: RefCell::default() });
            observing(Some(tracer.clone()), || fork.repeat_tick(stretch));
            let changes = tracer.listener.changes.take();
            let at_start = changes.first().map_or_else(|| fork.read(&self.watch), |it| it.before.clone());
            found.extend((at_start != before).then(|| self.change(&fork, before, at_start, "input")));
            found.extend(changes);
        }
        self.changes.extend(found.into_iter().rev());
        Ok(())
    }

    fn change(&self, sim: &Sim, before: Data, after: Data, cause: &'static str) -> Change {
        Change { watch: self.watch.clone(), tick: sim.world().tick(), before, after, author: Author::Engine(cause) }
    }
}
