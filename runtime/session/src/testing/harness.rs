//! The match that a test drives, with all that it has said and shown so far.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use brushfire_content::Diagnostic;
use brushfire_luau::{ScriptError, Watchdog, refuse};
use brushfire_sim::world::storage::Storage;
use brushfire_sim::{ActorId, Event, MatchSettings, Sound, Tone, limits};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::{MatchFrame, MatchSetup, Runner};

pub struct Outcome<'a> {
    pub file: &'a str,
    /// Empty if the file itself failed to run.
    pub name: &'a str,
    /// It passed if none of these is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome<'_> {
    pub fn passed(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// What has happened since a player's view last ran.
pub struct Unheard {
    pub is_new_match: bool,
    /// Each with its time.
    pub events: Vec<(f64, Event)>,
}

/// What came of one frame of a player's view.
pub struct Drawing {
    /// Its position, angles and field of view.
    pub camera: (Vec3, Vec3, f32),
    pub texts: Vec<String>,
    /// Those that view scripts started.
    pub sounds: Vec<Arc<str>>,
    pub printed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The clock, the terminal and the views that a run of tests uses.
pub trait TestHost {
    /// A file or a test begins: its time limit starts, and its views are new.
    fn begin(&self);
    fn is_out_of_time(&self) -> bool;
    fn wants(&self, file: &str, name: &str) -> bool;
    fn print(&self, line: &str);
    fn draw(&self, frame: MatchFrame, player: ActorId, unheard: &Unheard) -> Result<Drawing, String>;
    /// Renders the frame that was last drawn for this player, and returns what went wrong in that.
    fn picture(&self, player: ActorId, name: &str) -> Result<Vec<Diagnostic>, String>;
    fn finished(&self, outcome: Outcome);
    /// One with views of its own, which prints and writes nothing.
    fn muted(&self) -> Rc<dyn TestHost>;
}

pub struct Harness {
    pub runner: Runner,
    /// What the views would have been told, since the test last asked.
    pub events: Vec<Event>,
    pub diagnostics: Vec<Diagnostic>,
    /// The latest events of this match, each with its number and its time.
    history: VecDeque<(usize, f64, Event)>,
    /// For each player whose view has run in this match, the number of the last event that it heard.
    heard: FxHashMap<ActorId, usize>,
    pub host: Rc<dyn TestHost>,
    /// What each test starts with, unless storage is kept in a folder.
    pub initial_storage: Option<Storage>,
}

impl Harness {
    pub fn new(runner: Runner, host: Rc<dyn TestHost>) -> Self {
        Self {
            initial_storage: runner.persistence.storage.is_none().then(Storage::new),
            runner,
            events: Vec::new(),
            diagnostics: Vec::new(),
            history: VecDeque::new(),
            heard: FxHashMap::default(),
            host,
        }
    }

    /// Call before each file and each test.
    pub fn reset(&mut self) -> Result<(), ScriptError> {
        self.host.begin();
        self.collect();
        self.events.clear();
        self.runner.sim.forget_errors();
        self.runner.persistence.saves = Default::default();
        self.initial_storage.iter().for_each(|storage| self.runner.sim.set_storage(storage.clone()));
        let started = self.load_map(MatchSettings::default());
        started.map_err(|problem| ScriptError { message: problem.message, ..ScriptError::default() })
    }

    /// With no players.
    pub fn load_map(&mut self, settings: MatchSettings) -> Result<(), Diagnostic> {
        (self.history, self.heard) = Default::default();
        let people = std::mem::take(&mut self.runner.people);
        self.runner.restart(&MatchSetup { settings, bots: 0 }).inspect_err(|_| self.runner.people = people)
    }

    pub fn tick(&mut self, count: f64) -> mlua::Result<()> {
        for _ in 0..count as u64 {
            Watchdog::check().or_else(refuse)?;
            self.runner.tick();
            self.collect();
        }
        Ok(())
    }

    /// Passes on printed lines, and keeps the other events and the diagnostics for the test to look at.
    pub fn collect(&mut self) {
        for event in self.runner.sim.take_events() {
            if let Event::Printed(line) = &event {
                self.host.print(line);
                continue;
            }
            self.history.push_back((self.latest() + 1, self.runner.sim.world().time(), event.clone()));
            self.events.push(event);
        }
        self.events.truncate(limits::PENDING_EVENTS);
        self.history.drain(..self.history.len().saturating_sub(limits::PENDING_EVENTS));
        self.diagnostics.extend(self.runner.sim.take_diagnostics());
    }

    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.collect();
        std::mem::take(&mut self.diagnostics)
    }

    fn latest(&self) -> usize {
        self.history.back().map_or(0, |(number, ..)| *number)
    }

    /// Runs one frame of a player's view. Its errors count as the logic's do, and so do its sounds.
    pub fn draw(&mut self, player: ActorId) -> mlua::Result<Drawing> {
        self.runner.sim.input_with(player, None)?;
        let heard = self.heard.insert(player, self.latest());
        let events =
            self.history.iter().filter(|(number, _, event)| Some(*number) > heard && event.is_for(Some(player)));
        let unheard = Unheard {
            is_new_match: heard.is_none(),
            events: events.map(|(_, time, it)| (*time, it.clone())).collect(),
        };
        let frame = MatchFrame::still(&self.runner.sim, Some(player));
        let mut drawing = self.host.draw(frame, player, &unheard).or_else(refuse)?;
        drawing.printed.iter().for_each(|line| self.host.print(line));
        self.diagnostics.append(&mut drawing.diagnostics);
        let sound = |path| Sound {
            path,
            position: None,
            actor: None,
            volume: 1.0,
            tone: Tone::default(),
            only_for: Some(player),
        };
        self.events.extend(drawing.sounds.drain(..).map(sound).map(Event::Sound));
        Ok(drawing)
    }
}
