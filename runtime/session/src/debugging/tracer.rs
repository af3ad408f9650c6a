//! Numbers the moments of a run, so that another run can find them again, and notices who changes a watched value.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use brushfire_luau::debug::{Arrival, Milestone, Observer, Stack, Step};
use brushfire_luau::{Realm, Sandbox, ScriptError};
use brushfire_sim::{Data, Sim, Watch};

/// A moment of the logic. Later ones are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// A tick or a test.
    pub span: u64,
    /// How many lines have begun or been returned to in it.
    line: u64,
    /// How many moments there have been on that line.
    moment: u64,
}

impl Position {
    pub fn start_of(span: u64) -> Self {
        Self { span, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Author {
    Script {
        hook: Option<String>,
        file: Arc<str>,
        line: u32,
    },
    /// One of the engine's systems, or whatever else reached the world between two ticks.
    Engine(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub watch: Watch,
    pub tick: u64,
    pub before: Data,
    pub after: Data,
    pub author: Author,
}

pub enum Happening<'a> {
    Step(Step),
    Error(&'a ScriptError),
    /// It has just been made.
    Change(&'a Change),
    /// The engine goes on to its next system.
    Milestone,
}

pub struct Moment<'a> {
    pub happening: Happening<'a>,
    /// None outside the logic, or between its ticks.
    pub position: Option<Position>,
    pub sandbox: &'a Sandbox,
    /// None while the engine itself is at work.
    pub stack: Option<&'a Stack<'a>>,
}

pub trait Listener {
    /// Whether it wants the moments of this VM in this span.
    fn follows(&self, sandbox: &Sandbox, span: Option<u64>) -> bool;
    /// It gives the same `Rc` for as long as they stay the same.
    fn watches(&self) -> Rc<[Watch]>;
    fn hear(&self, moment: &Moment);
}

/// The values as last seen, in one match.
struct Watched {
    watches: Rc<[Watch]>,
    values: Vec<Data>,
}

pub struct Tracer<L> {
    pub listener: L,
    position: Cell<Option<Position>>,
    /// A test has ticks within it, which are no spans of their own.
    open_spans: Cell<u32>,
    watched: RefCell<Option<Watched>>,
    /// Who is at work outside any script, and then in each call from the engine that has not returned.
    authors: RefCell<Vec<Option<Author>>>,
}

const BETWEEN_TICKS: Author = Author::Engine("input");

impl<L: Listener> Tracer<L> {
    pub fn new(listener: L) -> Rc<Self> {
        let (position, open_spans, watched) = Default::default();
        Rc::new(Self { listener, position, open_spans, watched, authors: vec![Some(BETWEEN_TICKS)].into() })
    }

    fn span(&self) -> Option<u64> {
        self.position.get().map(|it| it.span)
    }

    fn next_position(&self, starts_line: bool) -> Option<Position> {
        let next = |Position { span, line, moment }| match starts_line {
            true => Position { span, line: line + 1, moment: 0 },
            false => Position { span, line, moment: moment + 1 },
        };
        self.position.update(|it| it.map(next));
        self.position.get()
    }

    /// Takes the values anew if the list has changed. Says whether there are any.
    fn follow_watches(&self, sandbox: &Sandbox) -> bool {
        let (watches, mut watched) = (self.listener.watches(), self.watched.borrow_mut());
        watched.take_if(|it| !Rc::ptr_eq(&it.watches, &watches));
        if watched.is_none() && !watches.is_empty() {
            let values = |sim: Sim| watches.iter().map(|watch| sim.read(watch)).collect();
            *watched = Sim::behind(sandbox).map(values).map(|values| Watched { watches, values });
        }
        watched.is_some()
    }

    /// The first of the changes since the last look.
    fn change(&self, sandbox: &Sandbox) -> Option<Change> {
        let sim = self.follow_watches(sandbox).then(|| Sim::behind(sandbox))??;
        let (mut watched, mut first) = (self.watched.borrow_mut(), None);
        let Watched { watches, values } = watched.as_mut()?;
        for (watch, known) in watches.iter().zip(values) {
            let after = sim.read(watch);
            if after != *known {
                let author = self.authors.borrow().iter().rev().flatten().next().cloned().unwrap_or(BETWEEN_TICKS);
                let before = std::mem::replace(known, after.clone());
                first.get_or_insert(Change { watch: watch.clone(), tick: sim.world().tick(), before, after, author });
            }
        }
        first
    }

    /// A change has a position whether or not anything is watched, so that all runs count alike.
    fn tell(&self, sandbox: &Sandbox, stack: Option<&Stack>, happening: Happening, starts_line: bool) {
        if sandbox.realm() != Realm::Logic {
            return self.listener.hear(&Moment { happening, position: None, sandbox, stack });
        }
        let position = self.next_position(false);
        if let Some(change) = self.change(sandbox) {
            self.listener.hear(&Moment { happening: Happening::Change(&change), position, sandbox, stack });
        }
        self.listener.hear(&Moment { happening, position: self.next_position(starts_line), sandbox, stack });
    }

    fn set_author(&self, author: Option<Author>) {
        self.authors.borrow_mut().last_mut().into_iter().zip([author]).for_each(|(last, author)| *last = author);
    }
}

impl<L: Listener> Observer for Tracer<L> {
    fn enter(&self, sandbox: &Sandbox) -> bool {
        self.authors.borrow_mut().push(None);
        self.listener.follows(sandbox, self.span())
    }

    fn leave(&self) {
        self.authors.borrow_mut().pop();
    }

    fn step(&self, stack: &Stack, step: Step) {
        let (sandbox, starts_line) = (stack.sandbox, step.arrival != Arrival::SameLine);
        self.tell(sandbox, Some(stack), Happening::Step(step), starts_line);
        // A watch may have been added at this very step, which may be the one that changes it.
        let was_watching = self.watched.borrow().is_some();
        if sandbox.realm() == Realm::Logic && self.follow_watches(sandbox) && (starts_line || !was_watching) {
            let hook = Sim::behind(sandbox).and_then(|sim| sim.running_hook());
            self.set_author(stack.frames().next().map(|it| Author::Script { hook, file: it.file, line: it.line }));
        }
    }

    fn error(&self, stack: &Stack, error: &ScriptError) {
        self.tell(stack.sandbox, Some(stack), Happening::Error(error), false);
    }

    fn milestone(&self, sandbox: &Sandbox, milestone: Milestone) {
        if let Milestone::Begin(span) = milestone
            && self.open_spans.replace(self.open_spans.get() + 1) == 0
        {
            self.position.set(Some(Position::start_of(span)));
            // Each test has a new world, whose values are no change from the last one's.
            self.watched.borrow_mut().take_if(|_| span == 0);
        }
        match self.listener.follows(sandbox, self.span()) {
            true => self.tell(sandbox, None, Happening::Milestone, false),
            false => drop(self.watched.take()),
        }
        self.set_author(Some(if let Milestone::System(name) = milestone {
            Author::Engine(name)
        } else {
            BETWEEN_TICKS
        }));
        if milestone == Milestone::End && self.open_spans.replace(self.open_spans.get().saturating_sub(1)) <= 1 {
            self.position.set(None);
        }
    }
}
