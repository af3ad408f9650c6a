//! A match that runs on this machine. All that the player does to the logic passes through here, so that it can be
//! recorded, replayed and rewound.

mod playback;
mod saving;
mod scrubbing;

use std::time::{Duration, Instant};

use brushfire_content::Diagnostic;
use brushfire_sim::journal::MINUTE;
use brushfire_sim::{Actions, Command, Input, Program, World};

pub use self::playback::run_replay;
use crate::frame::PreviousPoses;
use crate::stored::{Entry, LONGEST_LINE};
use crate::{Change, Clock, Intervention, MatchFrame, MatchSetup, Notice, Persistence, Runner, Timeline};

pub struct LocalMatch {
    pub runner: Runner,
    pub clock: Clock,
    pub timeline: Timeline,
    /// Time in the logic, and its ticks, since whoever reads this last cleared it.
    pub work: (Duration, u32),
    poses: PreviousPoses,
}

impl LocalMatch {
    pub fn new(runner: Runner) -> Self {
        let (clock, timeline, work, poses) = Default::default();
        Self { runner, clock, timeline, work, poses }
    }

    /// Seats the person of this name, and then the bots.
    pub fn start(program: Program, setup: &MatchSetup, name: &str) -> Result<Self, Diagnostic> {
        Self::start_with(program, setup, name, Persistence::default())
    }

    pub fn start_with(
        program: Program,
        setup: &MatchSetup,
        name: &str,
        persistence: Persistence,
    ) -> Result<Self, Diagnostic> {
        let mut local = Self::new(Runner::start_with(program, &setup.settings, persistence)?);
        local.runner.sim.anticipate_navigation();
        local.runner.people = vec![name.into()];
        local.runner.seat(setup.bots);
        local.have_restarted();
        Ok(local)
    }

    /// Starts another match under the mods that are running. On an error the old one goes on.
    pub fn restart(&mut self, setup: &MatchSetup) -> Result<(), Diagnostic> {
        self.return_to_own_storage();
        self.runner.restart(setup).map(|()| self.have_restarted())
    }

    /// Says whether the world was replaced. A replay holds each such jump itself, and earlier input writes nothing again.
    fn follow_requests(&mut self) -> bool {
        let change = if self.timeline.playback.is_some() || self.timeline.has_replays_storage {
            let transition = self.runner.sim.take_requests().transition.filter(|_| !self.timeline.is_replaying());
            transition.and_then(|transition| self.runner.follow(transition))
        } else {
            self.runner.follow_requests(|path| self.timeline.notices.push(Notice::Saved(path)))
        };
        match change {
            Some(Change::Map) => self.have_restarted(),
            Some(Change::Load) => {
                self.have_jumped(self.runner.player);
                self.timeline.start_afresh();
            }
            None => {}
        }
        change.is_some()
    }

    /// From now on it keeps things there. A replay that is playing goes on with the storage that it brought.
    pub fn persist(&mut self, persistence: Persistence) {
        let last = self.runner.persistence.saves.last.take();
        self.runner.persistence = persistence;
        self.runner.persistence.saves.last = last;
        if !self.timeline.has_replays_storage && self.runner.read_storage(&self.runner.sim.catalog().library.clone()) {
            self.timeline.jumped();
        }
    }

    /// A replay brings the storage that it was recorded with, which must not reach the player's own files.
    fn return_to_own_storage(&mut self) {
        let library = self.runner.sim.catalog().library.clone();
        if std::mem::take(&mut self.timeline.has_replays_storage) && self.runner.read_storage(&library) {
            self.timeline.jumped();
        }
    }

    fn have_restarted(&mut self) {
        self.poses = PreviousPoses::default();
        self.timeline.start_afresh();
        self.timeline.notices.push(Notice::Started);
    }

    pub fn frame(&self) -> MatchFrame<'_> {
        MatchFrame::interpolated(&self.runner.sim, self.runner.player, &self.poses, self.clock.blend())
    }

    /// Stops at a change of map, which the view has to load first. `command` gives the player's command for each tick.
    pub fn run(&mut self, ticks: u32, mut command: impl FnMut(&World) -> Command) {
        self.runner.sim.keep_journal(MINUTE);
        for tick in 1..=ticks {
            if tick == ticks {
                self.poses.record(&self.runner.sim.world(), self.runner.player);
            }
            let command = self.runner.player.map(|_| command(&self.runner.sim.world()));
            if self.tick(command.unwrap_or_default()) {
                return;
            }
        }
    }

    /// One tick, in which the player obeys `live` unless earlier input is being played. Says whether the map changed.
    fn tick(&mut self, mut live: Command) -> bool {
        let idle = is_idle(&live.input);
        if self.timeline.playback.as_mut().is_some_and(|it| std::mem::replace(&mut it.hands_off, idle) && !idle) {
            let before = self.runner.sim.catalog().clone();
            self.stop_playback();
            live.input.actions = live.input.actions.renumbered(&before.actions, &self.runner.sim.catalog().actions);
        }
        let timeline = &mut self.timeline;
        let played = timeline.playback.as_mut().and_then(|it| it.reader.take_tick(&self.runner.sim.catalog().actions));
        // `away` is a frame old, and the player may be back already.
        let counts = played.is_some() || !timeline.away || !idle;
        if played.is_none() && counts {
            timeline.last_rewind = timeline.last_rewind.take().filter(|it| idle && it.1 > 0).map(|it| (it.0, it.1 - 1));
        }

        let facing = |id| Some(Input::facing_as(&self.runner.sim.world().get(id)?.actor));
        let now = self.runner.player.and_then(facing).unwrap_or_default();
        // From what the view has seen to how far it lags, or back again.
        let invert = |input: &mut Input| {
            (input.turns, input.nudges) = (now.turns.saturating_sub(input.turns), now.nudges.since(input.nudges));
        };
        invert(&mut live.input);
        let mut command = played.unwrap_or(live);
        let catalog = self.runner.sim.catalog().clone();
        // What a menu orders matters even though the time in it does not.
        let for_rewinding = counts || !command.orders.is_empty();
        self.timeline.write(&self.runner, for_rewinding, |tape| tape.add_tick(&catalog.actions, &command));
        invert(&mut command.input);

        let began = Instant::now();
        if let Some(player) = self.runner.player {
            self.runner.sim.command(player, command);
        }
        let errors = self.runner.sim.errors();
        self.runner.step();
        if self.runner.sim.errors() > errors {
            self.note_failure();
        }
        let changed_map = self.follow_requests();
        self.work = (self.work.0 + began.elapsed(), self.work.1.saturating_add(1));
        self.tend_recording();
        if let Err(problem) = self.play_up_to_tick() {
            self.timeline.notices.push(Notice::Failed(problem));
            self.stop_playback();
        }
        changed_map
    }

    /// Takes up a new version of the player's own mods: at once, or when the replay that is playing on its own ends.
    /// On an error the old one keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        match &mut self.timeline.replay_mods {
            None => self.swap_in(program),
            Some(_) if self.timeline.playback.is_none() => self.carry_on_under(program),
            Some(mods) => {
                mods.own = program.library().clone();
                Ok(())
            }
        }
    }

    fn swap_in(&mut self, program: Program) -> Result<(), Diagnostic> {
        if !self.timeline.has_replays_storage && self.timeline.playback.is_none() && self.runner.prepare_for(&program) {
            self.timeline.jumped();
        }
        let Runner { sim, player, .. } = &self.runner;
        self.timeline.recording.iter_mut().for_each(|recording| _ = recording.tape(sim, *player));
        self.runner.swap_in(program)?;
        self.timeline.recording.iter_mut().for_each(|recording| recording.note_reload(&self.runner.sim));
        self.tend_recording();
        Ok(())
    }

    /// A replay or a rewind does it again. Returns what to show the player.
    pub fn intervene(&mut self, intervention: Intervention) -> Result<String, String> {
        if matches!(&intervention, Intervention::Line(line) if line.chars().count() > LONGEST_LINE) {
            return Err(format!("a line can have at most {LONGEST_LINE} characters"));
        }
        self.timeline.last_rewind = None;
        let answer = self.record_and_intervene(&intervention);
        self.follow_requests();
        answer
    }

    fn record_and_intervene(&mut self, intervention: &Intervention) -> Result<String, String> {
        self.timeline.write(&self.runner, true, |tape| tape.entries.push(Entry::of(intervention.clone())));
        let answer = self.runner.intervene(intervention, self.runner.player);
        self.tend_recording();
        answer
    }
}

fn is_idle(input: &Input) -> bool {
    [input.forward, input.right, input.up] == [0.0; 3] && input.actions == Actions::default()
}
