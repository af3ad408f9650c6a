//! The recent past of a match, as snapshots and the input since each, from which any of its ticks can be run again.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Library;

use crate::lag_compensation::LagCompensation;
use crate::snapshot::Record;
use crate::{ActorId, Command, Data, Snapshot, TICK_MICROS};

const SECOND: u64 = 1_000_000 / TICK_MICROS;
/// The ticks that are usually kept.
pub const MINUTE: u64 = 60 * SECOND;
/// Copying a larger world would hold up a frame for too long.
pub const MOST_ACTORS: usize = 20_000;
/// A snapshot is taken at most once a second, and a large one more seldom: a tick later for each so many bytes.
const BYTES_PER_TICK: usize = 4 << 10;
const MOST_BYTES: usize = 128 << 20;
const MOST_STRETCHES: usize = 256;
const MOST_MARKS: usize = 4_096;
/// The interruption after which all actors are others.
pub const NEW_MATCH: &str = "a new match";

/// What reaches the logic between two ticks, short of changing it at will.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Command(ActorId, Command),
    ViewTick(ActorId, f64),
    RecordHistory(usize),
}

/// Ticks that follow from one snapshot.
#[derive(Clone)]
pub struct Stretch {
    /// The mods that it ran under.
    pub library: Arc<Library>,
    /// What changed the world just before it, so that it does not follow from the stretch before.
    pub interruption: Option<&'static str>,
    /// A journal numbers its ticks on from match to match.
    first: u64,
    pub(crate) start: Rc<(Snapshot, LagCompensation)>,
    bytes: usize,
    /// What came before each tick. Those that are alike are shared.
    ticks: Vec<Rc<[Entry]>>,
}

impl Stretch {
    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.ticks.len() as u64
    }

    pub fn entries(&self, number: u64) -> &[Entry] {
        &self.ticks[(number - self.first) as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Error,
    Death,
    Reload,
}

/// Something worth finding again.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Of the tick after it.
    pub number: u64,
    pub kind: MarkKind,
    pub text: String,
}

#[derive(Default)]
pub struct Journal {
    /// How many ticks it keeps. With none it is off.
    pub(crate) reach: u64,
    /// Oldest first.
    stretches: VecDeque<Rc<Stretch>>,
    marks: VecDeque<Mark>,
    /// The number of the tick that is running, or else of the next. While the past is shown, it is before the end.
    pub(crate) next: u64,
    pending: Vec<Entry>,
    interruption: Option<&'static str>,
}

impl Journal {
    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = &Rc<Stretch>> {
        self.stretches.iter()
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter()
    }

    /// What has changed the world since the last tick, if anything.
    pub fn interruption(&self) -> Option<&'static str> {
        self.interruption
    }

    pub fn position(&self) -> u64 {
        self.next
    }

    /// Of all the ticks that it has.
    pub fn numbers(&self) -> Range<u64> {
        let ends = self.stretches.front().zip(self.stretches.back());
        ends.map_or(self.next..self.next, |(first, last)| first.first..last.numbers().end)
    }

    pub(crate) fn mark(&mut self, kind: MarkKind, text: String) {
        if self.reach > 0 {
            self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
            self.marks.push_back(Mark { number: self.next, kind, text });
        }
    }

    /// The world has been changed in a way that cannot be repeated, so a snapshot has to follow.
    pub(crate) fn interrupt(&mut self, cause: &'static str) {
        self.interruption = Some(cause);
        self.pending.clear();
    }

    /// Call before anything reaches the logic. Playing on from the past drops what came after it.
    pub(crate) fn needs_snapshot(&mut self, population: usize) -> bool {
        if self.next < self.numbers().end {
            self.stretches.retain(|it| it.first < self.next);
            self.marks.retain(|it| it.number <= self.next);
            let last = self.stretches.back_mut().map(Rc::make_mut);
            last.into_iter().for_each(|it| it.ticks.truncate((self.next - it.first) as usize));
        }
        if self.reach == 0 || population > MOST_ACTORS {
            self.stretches.clear();
            return false;
        }
        let is_full = |it: &Stretch| it.ticks.len() >= (it.bytes / BYTES_PER_TICK).max(SECOND as usize);
        self.interruption.is_some() || self.stretches.back().is_none_or(|it| is_full(it))
    }

    pub(crate) fn begin_stretch(&mut self, library: Arc<Library>, snapshot: Snapshot, lag: LagCompensation) {
        let size = |record: &Record| size_of::<Record>() + record.states.iter().map(Data::bytes).sum::<usize>();
        let (bytes, interruption) = (snapshot.records.iter().map(size).sum(), self.interruption.take());
        self.stretches.pop_back_if(|last| last.ticks.is_empty());
        self.pending.clear();
        let start = Rc::new((snapshot, lag));
        self.stretches.push_back(Rc::new(Stretch {
            library,
            interruption,
            first: self.next,
            start,
            bytes,
            ticks: Vec::new(),
        }));
        while self.stretches.get(1).is_some_and(|second| self.next - second.first >= self.reach) {
            self.stretches.pop_front();
        }
        while self.stretches.len() > MOST_STRETCHES
            || self.stretches.iter().skip(1).map(|it| it.bytes).sum::<usize>() > MOST_BYTES
        {
            self.drop_a_snapshot();
        }
        let oldest = self.numbers().start;
        self.marks.retain(|it| it.number >= oldest);
    }

    /// Joins two stretches that follow from each other, the shorter and older the sooner. If none do, the oldest goes.
    fn drop_a_snapshot(&mut self) {
        let joinable = (1..self.stretches.len() - 1).filter(|it| self.stretches[*it].interruption.is_none());
        let cost = |it: &usize| {
            let joined = self.stretches[*it - 1].first..self.stretches[*it].numbers().end;
            (joined.end - joined.start) * SECOND * SECOND / (self.next - joined.start + 1)
        };
        match joinable.min_by_key(cost).and_then(|place| Some((place, self.stretches.remove(place)?))) {
            Some((place, later)) => Rc::make_mut(&mut self.stretches[place - 1]).ticks.extend_from_slice(&later.ticks),
            None => drop(self.stretches.pop_front()),
        }
    }

    pub(crate) fn add(&mut self, entry: impl FnOnce() -> Entry) {
        self.pending.extend((!self.stretches.is_empty()).then(entry));
    }

    /// Call before the tick runs, so that a debugger which stops in it can go back within it.
    pub(crate) fn add_tick(&mut self) {
        if let Some(Stretch { ticks, .. }) = self.stretches.back_mut().map(Rc::make_mut) {
            let same = ticks.last().filter(|last| ***last == *self.pending).cloned();
            ticks.push(same.unwrap_or_else(|| self.pending.as_slice().into()));
            self.pending.clear();
        }
    }
}
