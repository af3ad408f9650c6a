//! Time that can be gone back over. Everything that the person at the machine does to the logic passes through here,
//! so that it can be recorded, replayed and rewound. It needs no window.

mod history;
mod recording;
mod tape;
#[cfg(test)]
pub(crate) mod tests;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use brushfire_content::Diagnostic;
use brushfire_sim::{Actions, Command, Input, Match, Program, Sim};

use self::history::{History, MOST_ACTORS, REACH};
pub use self::recording::Ending;
use self::recording::Recording;
use self::tape::{Reader, Tape};
use crate::session::Session;
use crate::stored::{Entry, LONGEST_LINE, Moment, Replay, Save};

/// What the application should act on, or tell the player.
#[derive(Debug, PartialEq)]
pub enum Notice {
    /// The world was replaced.
    Jumped,
    Replayed(Ending),
    Recorded(PathBuf),
    Failed(Diagnostic),
}

#[derive(Default)]
pub struct Timeline {
    /// The player is in a tool, a menu or another window. Such time does not count for a rewind, or editing a file
    /// would push the moment of interest out of reach.
    pub away: bool,
    /// Time in the logic, and its ticks, since whoever reads this last cleared it.
    pub work: (Duration, u32),
    pub notices: Vec<Notice>,
    history: History,
    recording: Option<Recording>,
    playback: Option<Playback>,
    /// The last rewind's entries, which another repeats, and for how many more ticks of standing still.
    encore: Option<(Rc<[Entry]>, u64)>,
}

struct Playback {
    reader: Reader,
    /// With its file. None for a rewind.
    replay: Option<(Replay, PathBuf)>,
    /// The player has let go of what they held when it began, so that the next key takes over.
    hands_off: bool,
}

impl Timeline {
    /// Call when the world has been replaced from outside.
    pub fn start_afresh(&mut self) {
        (self.playback, self.encore) = (None, None);
        self.jumped();
    }

    fn jumped(&mut self) {
        self.history = History::default();
        self.recording.iter_mut().for_each(|recording| recording.jumped = true);
    }

    /// The ticks played and left, while earlier input is steering the player.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.playback.as_ref().map(|it| (it.reader.played, it.reader.length - it.reader.played))
    }

    /// Whether a file is playing, which holds any change of map itself.
    pub fn is_replaying(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| playback.replay.is_some())
    }

    pub fn recorded_ticks(&self) -> Option<u64> {
        self.recording.as_ref().map(Recording::ticks)
    }

    /// Hands control back to the player. Says whether anything was playing.
    pub fn stop_playback(&mut self) -> bool {
        self.playback.take().is_some()
    }
}

fn is_idle(input: &Input) -> bool {
    [input.forward, input.right, input.up] == [0.0; 3] && input.actions == Actions::default()
}

/// Names the file in an error about a snapshot, which does not know where it came from.
fn blame(path: &Path, problem: Diagnostic) -> Diagnostic {
    Diagnostic::error(path.display(), problem.message)
}

impl Session {
    /// One tick, in which the player obeys `live` unless earlier input is being played.
    pub(crate) fn tick(&mut self, mut live: Command) {
        let (timeline, idle) = (&mut self.timeline, is_idle(&live.input));
        timeline.playback.take_if(|playback| std::mem::replace(&mut playback.hands_off, idle) && !idle);
        let played = timeline.playback.as_mut().and_then(|it| it.reader.take_tick(&self.sim.catalog().actions));
        // `away` is a frame old, and the player may be back already.
        let counts = played.is_some() || !timeline.away || !idle;
        if played.is_none() && counts {
            timeline.encore = timeline.encore.take().filter(|it| idle && it.1 > 0).map(|it| (it.0, it.1 - 1));
        }

        let turns = self.player.and_then(|id| Some(self.sim.world().get(id)?.actor.pilot.as_ref()?.turns)).unwrap_or(0);
        live.input.turns = turns.saturating_sub(live.input.turns);
        let mut command = played.unwrap_or(live);
        let catalog = self.sim.catalog().clone();
        // What a menu orders matters even though the time in it does not.
        self.write_down(counts || !command.orders.is_empty(), |tape| tape.add_tick(&catalog.actions, &command));
        command.input.turns = turns.saturating_sub(command.input.turns);

        let began = Instant::now();
        if let Some(player) = self.player {
            self.sim.command(player, command);
        }
        self.sim.tick();
        let (time, ticks) = &mut self.timeline.work;
        (*time, *ticks) = (*time + began.elapsed(), ticks.saturating_add(1));
        self.end_full_recording();
        if let Err(problem) = self.play_up_to_tick() {
            self.timeline.notices.push(Notice::Failed(problem));
        }
    }

    fn write_down(&mut self, for_rewinding: bool, add: impl Fn(&mut Tape)) {
        let Timeline { history, recording, .. } = &mut self.timeline;
        match for_rewinding {
            true => history.tape(&self.sim, self.player).into_iter().for_each(&add),
            false => history.skip(),
        }
        recording.iter_mut().for_each(|recording| add(recording.tape(&self.sim, self.player)));
    }

    /// Runs Lua as the console does, such that a replay or a rewind runs it again.
    pub fn evaluate(&mut self, code: &str) -> Result<String, String> {
        if code.chars().count() > LONGEST_LINE {
            return Err(format!("a line can have at most {LONGEST_LINE} characters"));
        }
        if let Some(remote) = &self.remote {
            return remote.evaluate(code, self.player);
        }
        self.timeline.encore = None;
        self.run_line(code)
    }

    fn run_line(&mut self, code: &str) -> Result<String, String> {
        self.write_down(true, |tape| tape.entries.push(Entry::Line(code.into())));
        let result = self.sim.evaluate(code, self.player);
        self.end_full_recording();
        result
    }

    pub fn save(&self, path: &Path) -> Result<(), Diagnostic> {
        Save::of(&self.sim, self.player).write(path)
    }

    /// Returns how things differ from when it was saved. On an error nothing changes.
    pub fn load(&mut self, path: &Path, needs_its_mods: bool) -> Result<Vec<String>, Diagnostic> {
        let (save, library) = (Save::read(path)?, self.sim.catalog().library.clone());
        if needs_its_mods {
            save.made_with.require_mods(path, &library)?;
        }
        self.jump(&save.moment).map_err(|problem| blame(path, problem))?;
        self.timeline.start_afresh();
        Ok(save.made_with.differences(&library))
    }

    fn jump(&mut self, moment: &Moment) -> Result<(), Diagnostic> {
        self.sim.restore(&moment.world)?;
        self.player = moment.player;
        self.forget_poses();
        self.timeline.jumped();
        self.timeline.notices.push(Notice::Jumped);
        Ok(())
    }

    /// Ends any other recording first.
    pub fn record(&mut self, path: PathBuf) -> Result<(), Diagnostic> {
        self.stop_recording()?;
        self.timeline.recording = Some(Recording::start(path, &self.sim, self.player)?);
        // They are in no snapshot, so a line that read one would run differently in the replay.
        self.sim.forget_console();
        Ok(())
    }

    /// Says whether there was one. If its file cannot be written it goes on, so that nothing is lost.
    pub fn stop_recording(&mut self) -> Result<bool, Diagnostic> {
        let Some(recording) = &mut self.timeline.recording else { return Ok(false) };
        recording.write(&self.sim, self.player)?;
        self.timeline.notices.extend(self.timeline.recording.take().map(|it| Notice::Recorded(it.path)));
        Ok(true)
    }

    fn end_full_recording(&mut self) {
        if self.timeline.recording.as_mut().is_some_and(Recording::is_full)
            && let Err(problem) = self.stop_recording()
        {
            self.timeline.recording = None;
            self.timeline.notices.push(Notice::Failed(problem));
        }
    }

    pub fn replay(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.stop_recording()?;
        let replay = Replay::read(path)?;
        replay.made_with.require_mods(path, &self.sim.catalog().library)?;
        self.timeline.encore = None;
        self.sim.forget_console();
        self.play(replay.entries.clone(), Some((replay, path.into())))
    }

    /// Goes back ten seconds, or to the start of the match, and plays the input since then under the code as it is now.
    /// Returns the ticks that it will play.
    pub fn rewind(&mut self) -> Result<u64, Diagnostic> {
        let entries = self.timeline.encore.take().map(|(entries, _)| entries);
        let Some(entries) = entries.or_else(|| self.timeline.history.entries()) else {
            let reason = match self.sim.world().population() > MOST_ACTORS {
                true => format!("a world of over {MOST_ACTORS} actors keeps no history"),
                false => "nothing has been played yet".into(),
            };
            return Err(Diagnostic::error("rewind", reason));
        };
        self.play(entries.clone(), None)?;
        self.timeline.encore = Some((entries, REACH));
        while self.timeline.progress().is_some_and(|(_, left)| left > REACH) {
            self.tick(Command::default());
        }
        self.sim.take_events();
        Ok(self.timeline.playback.as_mut().map_or(0, |playback| {
            let reader = &mut playback.reader;
            reader.length -= std::mem::take(&mut reader.played);
            playback.hands_off = false;
            reader.length
        }))
    }

    fn play(&mut self, entries: Rc<[Entry]>, replay: Option<(Replay, PathBuf)>) -> Result<(), Diagnostic> {
        self.timeline.playback = Some(Playback { reader: Reader::new(entries), replay, hands_off: false });
        self.play_up_to_tick()
    }

    /// An error ends the playback.
    fn play_up_to_tick(&mut self) -> Result<(), Diagnostic> {
        let Some(mut playback) = self.timeline.playback.take() else { return Ok(()) };
        while let Some(entry) = playback.reader.take_intervention() {
            match entry {
                Entry::Jump(moment) => self.jump(&moment).map_err(|problem| match &playback.replay {
                    Some((_, path)) => blame(path, problem),
                    None => problem,
                })?,
                // A line that failed was recorded too, for what it did before it failed.
                Entry::Line(code) => drop(self.run_line(&code)),
                _ => {}
            }
        }
        match (playback.reader.is_over(), &playback.replay) {
            (false, _) => self.timeline.playback = Some(playback),
            (true, Some((replay, _))) => self.timeline.notices.push(Notice::Replayed(Ending::of(replay, &self.sim))),
            (true, None) => {}
        }
        Ok(())
    }
}

/// Plays a replay flat out, with no view. `watch` is called after each tick.
pub fn run_replay(program: Program, path: &Path, mut watch: impl FnMut(&mut Sim)) -> Result<(Ending, Sim), Diagnostic> {
    let mut session = Session::new(Sim::start(program, &Match::default())?, None);
    session.sim.set_audience(false);
    session.sim.take_events();
    session.replay(path)?;
    loop {
        watch(&mut session.sim);
        for notice in std::mem::take(&mut session.timeline.notices) {
            match notice {
                Notice::Replayed(ending) => return Ok((ending, session.sim)),
                Notice::Failed(problem) => return Err(problem),
                Notice::Jumped | Notice::Recorded(_) => {}
            }
        }
        session.tick(Command::default());
    }
}
