//! Writes down what reaches the logic, and reads it back.

use std::path::PathBuf;
use std::rc::Rc;

use brushfire_sim::Command;

use super::ending::Comparison;
use crate::stored::{Entry, Moment, Replay};

#[derive(Default)]
pub struct Tape {
    pub entries: Vec<Entry>,
    pub ticks: u64,
    /// Those of the last [`Entry::Actions`].
    actions: Vec<String>,
}

impl Tape {
    pub fn from(start: Rc<Moment>) -> Self {
        Self { entries: vec![Entry::Jump(start)], ..Self::default() }
    }

    pub fn add_tick(&mut self, actions: &[String], command: &Command) {
        if self.actions != actions {
            self.actions = actions.into();
            self.entries.push(Entry::Actions(actions.into()));
        }
        self.ticks += 1;
        match self.entries.last_mut() {
            Some(Entry::Ticks { count, command: last }) if last == command => *count += 1,
            _ => self.entries.push(Entry::Ticks { count: 1, command: command.clone() }),
        }
    }
}

/// Earlier input that is steering the player: a replay's, or a rewind's.
pub struct Playback {
    pub reader: Reader,
    /// With its file. None for a rewind.
    pub replay: Option<(Replay, PathBuf)>,
    /// The player has let go of what they held when it began, so that the next key takes over.
    pub hands_off: bool,
    pub comparison: Comparison,
}

impl Playback {
    pub fn new(entries: Rc<[Entry]>, replay: Option<(Replay, PathBuf)>) -> Self {
        Self { reader: Reader::new(entries), replay, hands_off: false, comparison: Comparison::default() }
    }
}

/// A place in a list of entries.
pub struct Reader {
    entries: Rc<[Entry]>,
    next: usize,
    /// Ticks already taken from the next entry.
    taken: u32,
    actions: Vec<String>,
    pub played: u64,
    pub length: u64,
}

impl Reader {
    pub fn new(entries: Rc<[Entry]>) -> Self {
        let length = entries.iter().map(Entry::ticks).sum();
        Self { entries, next: 0, taken: 0, actions: Vec::new(), played: 0, length }
    }

    /// The next entry of another kind, unless a tick comes first.
    pub fn take_intervention(&mut self) -> Option<Entry> {
        loop {
            let entry = self.entries.get(self.next).filter(|entry| entry.ticks() == 0)?;
            self.next += 1;
            match entry {
                Entry::Actions(names) => self.actions.clone_from(names),
                _ => return Some(entry.clone()),
            }
        }
    }

    /// The next tick's command, with its actions numbered as in `actions`.
    pub fn take_tick(&mut self, actions: &[String]) -> Option<Command> {
        let Entry::Ticks { count, command } = self.entries.get(self.next)? else { return None };
        (self.played, self.taken) = (self.played + 1, self.taken + 1);
        if self.taken == *count {
            (self.next, self.taken) = (self.next + 1, 0);
        }
        let mut command = command.clone();
        if self.actions != actions {
            command.input.actions = command.input.actions.renumbered(&self.actions, actions);
        }
        Some(command)
    }

    pub fn is_over(&self) -> bool {
        self.next == self.entries.len()
    }
}
