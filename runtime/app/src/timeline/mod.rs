//! Time that can be gone back over. Everything that the person at the machine does to the logic passes through here,
//! so that it can be recorded, replayed and rewound. It needs no window.

mod ending;
mod history;
mod recording;
mod tape;
#[cfg(test)]
pub(crate) mod tests;
mod watching;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::{Actions, ActorId, Command, Input, Match, Program, Sim};

use self::ending::Comparison;
pub use self::ending::Ending;
use self::history::{History, MOST_ACTORS, REACH};
use self::recording::Recording;
use self::tape::{Reader, Tape};
use self::watching::Watching;
use crate::session::{Session, usual_map};
use crate::stored::{Entry, LONGEST_LINE, Moment, Replay, Save};

/// What the application should act on, or tell the player.
#[derive(Debug, PartialEq)]
pub enum Notice {
    /// The world was replaced.
    Jumped,
    /// The logic has taken up a version of a replay's mods, or the player's own again.
    ChangedMods,
    Note(String),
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
    watching: Option<Watching>,
    /// The last rewind's entries, which another repeats, and for how many more ticks of standing still.
    encore: Option<(Rc<[Entry]>, u64)>,
}

struct Playback {
    reader: Reader,
    /// With its file. None for a rewind.
    replay: Option<(Replay, PathBuf)>,
    /// The player has let go of what they held when it began, so that the next key takes over.
    hands_off: bool,
    comparison: Comparison,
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

    /// The player's own mods, while the logic runs those that a replay carries.
    pub fn own_mods(&self) -> Option<&Arc<Library>> {
        self.watching.as_ref().map(|watching| &watching.own)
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
        let idle = is_idle(&live.input);
        if self.timeline.playback.as_mut().is_some_and(|it| std::mem::replace(&mut it.hands_off, idle) && !idle) {
            let before = self.sim.catalog().clone();
            self.stop_playback();
            live.input.actions = live.input.actions.renumbered(&before.actions, &self.sim.catalog().actions);
        }
        let timeline = &mut self.timeline;
        let played = timeline.playback.as_mut().and_then(|it| it.reader.take_tick(&self.sim.catalog().actions));
        // `away` is a frame old, and the player may be back already.
        let counts = played.is_some() || !timeline.away || !idle;
        if played.is_none() && counts {
            timeline.encore = timeline.encore.take().filter(|it| idle && it.1 > 0).map(|it| (it.0, it.1 - 1));
        }

        let now =
            self.player.and_then(|id| Some(Input::facing_as(&self.sim.world().get(id)?.actor))).unwrap_or_default();
        // From what the view has seen to how far it lags, or back again.
        let invert = |input: &mut Input| {
            (input.turns, input.nudges) = (now.turns.saturating_sub(input.turns), now.nudges.since(input.nudges));
        };
        invert(&mut live.input);
        let mut command = played.unwrap_or(live);
        let catalog = self.sim.catalog().clone();
        // What a menu orders matters even though the time in it does not.
        self.write_down(counts || !command.orders.is_empty(), |tape| tape.add_tick(&catalog.actions, &command));
        invert(&mut command.input);

        let began = Instant::now();
        if let Some(player) = self.player {
            self.sim.command(player, command);
        }
        self.sim.tick();
        let (time, ticks) = &mut self.timeline.work;
        (*time, *ticks) = (*time + began.elapsed(), ticks.saturating_add(1));
        self.tend_recording();
        if let Err(problem) = self.play_up_to_tick() {
            self.timeline.notices.push(Notice::Failed(problem));
            self.stop_playback();
        }
    }

    /// Hands control back to the player, under their own mods. Says whether anything was playing.
    pub fn stop_playback(&mut self) -> bool {
        let was_playing = self.timeline.playback.take().is_some();
        if let Err(problem) = self.return_to_own_mods() {
            self.timeline.notices.push(Notice::Failed(problem));
        }
        was_playing
    }

    /// Takes up a new version of the player's own mods: at once, or when the replay that is playing on its own ends.
    /// On an error the old one keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        match &mut self.timeline.watching {
            None => self.swap_in(program),
            Some(_) if self.timeline.playback.is_none() => self.carry_on_under(program),
            Some(watching) => {
                watching.own = program.library().clone();
                Ok(())
            }
        }
    }

    fn swap_in(&mut self, program: Program) -> Result<(), Diagnostic> {
        self.timeline.recording.iter_mut().for_each(|recording| _ = recording.tape(&self.sim, self.player));
        self.sim.reload(program)?;
        self.timeline.recording.iter_mut().for_each(|recording| recording.note_reload(&self.sim));
        self.tend_recording();
        Ok(())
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
        self.tend_recording();
        result
    }

    pub fn save(&self, path: &Path) -> Result<(), Diagnostic> {
        Save::of(&self.sim, self.player).write(path)
    }

    /// Returns what to tell the player of how things differ from when it was saved. On an error nothing changes, but
    /// that a replay ends.
    pub fn load(&mut self, path: &Path, needs_its_mods: bool) -> Result<Vec<String>, Diagnostic> {
        let save = Save::read(path)?;
        if self.timeline.watching.is_some() {
            self.stop_playback();
        }
        let library = self.sim.catalog().library.clone();
        if needs_its_mods {
            save.made_with.require_mods(path, &library)?;
        }
        let changes = self.jump(&save.moment, path, !needs_its_mods).map_err(|problem| blame(path, problem))?;
        self.timeline.start_afresh();
        let mut differences = save.made_with.differences(&library);
        differences.extend(save.made_with.missing(&library).map(|id| format!("`{id}` was in play")));
        let sentence = |start, clauses: Vec<String>| {
            (!clauses.is_empty()).then(|| format!("{start}, {}.", clauses.join(", and ")))
        };
        Ok(sentence("When it was saved", differences).into_iter().chain(sentence("Now", changes)).collect())
    }

    /// With `anyway`, returns what had to be replaced. `stored_at` is the file that the moment came from.
    fn jump(&mut self, moment: &Moment, stored_at: &Path, anyway: bool) -> Result<Vec<String>, Diagnostic> {
        let library = self.sim.catalog().library.clone();
        let is_carried = |name| self.timeline.watching.is_some() && library.files.redirected_map(name).is_some();
        let moved = moment.moved_map(&library, stored_at).filter(|(name, _)| !is_carried(name));
        let guess = moved.as_ref().filter(|(_, path)| moment.map_file.as_ref() != Some(path));
        let guess = guess.map(|(name, path)| Notice::Note(format!("The map {name} was found as {path}.")));
        let undo = moved.map(|(name, path)| (name, library.files.redirect_map(name, Some(path))));
        let restored = match anyway {
            true => {
                self.sim.restore_anyway(&moment.world, usual_map(&self.sim.catalog().definitions, &library).as_deref())
            }
            false => self.sim.restore(&moment.world).map(|()| Vec::new()),
        };
        match (&restored, undo) {
            (Ok(_), _) => {
                self.timeline.notices.extend(guess);
                self.have_jumped(moment.player);
            }
            (Err(_), Some((name, before))) => drop(library.files.redirect_map(name, before)),
            (Err(_), None) => {}
        }
        restored
    }

    fn have_jumped(&mut self, player: Option<ActorId>) {
        self.player = player;
        self.forget_poses();
        self.timeline.jumped();
        self.timeline.notices.push(Notice::Jumped);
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
        recording.finish(&self.sim, self.player)?;
        self.timeline.notices.extend(self.timeline.recording.take().map(|it| Notice::Recorded(it.path().into())));
        Ok(true)
    }

    /// Writes what is due, and ends a recording that is full. Call it in every frame, since a pause has no ticks.
    pub fn tend_recording(&mut self) {
        let Timeline { recording: Some(recording), notices, .. } = &mut self.timeline else { return };
        notices.extend(recording.keep_up(&self.sim).map(Notice::Failed));
        let Some(limit) = recording.limit_reached() else { return };
        notices.push(Notice::Note(format!("The recording ends here: a replay holds at most {limit}.")));
        if let Err(problem) = self.stop_recording() {
            self.timeline.recording = None;
            self.timeline.notices.push(Notice::Failed(problem));
        }
    }

    /// Plays a replay under the player's own mods, as they are now.
    pub fn replay(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.stop_recording()?;
        let replay = Replay::read(path)?;
        self.stop_playback();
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
        self.stop_playback();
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
        let (hands_off, comparison) = Default::default();
        self.timeline.playback = Some(Playback { reader: Reader::new(entries), replay, hands_off, comparison });
        self.play_up_to_tick()
    }

    /// An error ends the playback.
    fn play_up_to_tick(&mut self) -> Result<(), Diagnostic> {
        let Some(mut playback) = self.timeline.playback.take() else { return Ok(()) };
        let path = playback.replay.as_ref().map(|(_, path)| path.clone());
        let blame = |problem| if let Some(path) = &path { blame(path, problem) } else { problem };
        while let Some(entry) = playback.reader.take_intervention() {
            match entry {
                Entry::Jump(moment) => {
                    self.jump(&moment, path.as_deref().unwrap_or(Path::new(".")), false).map_err(blame)?;
                    self.timeline.watching.iter_mut().for_each(|it| it.last_jump = Some(moment.clone()));
                }
                // A line that failed was recorded too, for what it did before it failed.
                Entry::Line(code) => drop(self.run_line(&code)),
                Entry::Reload(edition) => self.repeat_reload(&edition).map_err(blame)?,
                Entry::Hash(recorded_hash) => {
                    playback.comparison =
                        Comparison { hash: self.sim.hash(), recorded_hash, ticks: playback.reader.played };
                }
                Entry::Actions(_) | Entry::Ticks { .. } => {}
            }
        }
        match (playback.reader.is_over(), &playback.replay) {
            (false, _) => self.timeline.playback = Some(playback),
            (true, Some((replay, _))) => {
                let ending = Ending::of(replay, playback.comparison, &self.sim, self.timeline.watching.is_some());
                self.timeline.notices.push(Notice::Replayed(ending));
                self.stop_playback();
            }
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
                _ => {}
            }
        }
        session.tick(Command::default());
    }
}
