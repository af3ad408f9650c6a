//! Playing earlier input again: a rewind, or a replay under today's mods or under those that it carries.

use std::path::Path;
use std::sync::Arc;

use brushfire_content::{Diagnostic, Library};
use brushfire_sim::journal::MOST_ACTORS;
use brushfire_sim::{Command, Program};

use super::LocalMatch;
use super::saving::blame;
use crate::stored::{Edition, Entry, Replay};
use crate::timeline::{Comparison, Ending, Notice, Playback, REACH, ReplayMods, build};
use crate::{Runner, default_map};

impl LocalMatch {
    /// Starts to play a replay as it was recorded. `own` supplies the models, sounds and textures.
    pub fn watching(own: Arc<Library>, path: &Path, mut replay: Replay) -> Result<Self, Diagnostic> {
        let missing: Vec<_> = replay.made_with.missing(&own).map(|id| format!("`{id}`")).collect();
        let mut mods = ReplayMods::new(own, path);
        let program = mods.apply(&replay.files.take().unwrap_or_default(), None)?;
        let mut local = Self::new(Runner::empty(program).map_err(|it| blame(path, it))?);
        local.timeline.replay_mods = Some(mods);
        local.timeline.notices.push(Notice::ChangedMods);
        if !missing.is_empty() {
            let note =
                format!("Models, sounds and textures may be missing: the replay has {} in play.", missing.join(", "));
            local.timeline.notices.push(Notice::Note(note));
        }
        local.play(Playback::new(replay.entries.clone(), Some((replay, path.into()))))?;
        Ok(local)
    }

    /// Plays a replay under the player's own mods, as they are now.
    pub fn replay(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.stop_recording()?;
        let replay = Replay::read(path)?;
        self.stop_playback();
        replay.made_with.require_mods(path, &self.runner.sim.catalog().library)?;
        self.timeline.last_rewind = None;
        self.runner.sim.forget_console();
        self.play(Playback::new(replay.entries.clone(), Some((replay, path.into()))))
    }

    /// Goes back ten seconds, or to the start of the match, and plays the input since then under the code as it is now.
    /// Returns the ticks that it will play.
    pub fn rewind(&mut self) -> Result<u64, Diagnostic> {
        let entries = self.timeline.last_rewind.take().map(|(entries, _)| entries);
        let Some(entries) = entries.or_else(|| self.timeline.history.entries()) else {
            let reason = match self.runner.sim.world().population() > MOST_ACTORS {
                true => format!("a world of over {MOST_ACTORS} actors keeps no history"),
                false => "nothing has been played yet".into(),
            };
            return Err(Diagnostic::error("rewind", reason));
        };
        self.stop_playback();
        self.play(Playback::new(entries.clone(), None))?;
        self.timeline.last_rewind = Some((entries, REACH));
        while self.timeline.progress().is_some_and(|(_, left)| left > REACH) {
            self.tick(Command::default());
        }
        self.runner.sim.take_events();
        Ok(self.timeline.playback.as_mut().map_or(0, |playback| {
            let reader = &mut playback.reader;
            reader.length -= std::mem::take(&mut reader.played);
            playback.hands_off = false;
            reader.length
        }))
    }

    /// Hands control back to the player, under their own mods. Says whether anything was playing.
    pub fn stop_playback(&mut self) -> bool {
        let was_playing = self.timeline.playback.take().is_some();
        if let Err(problem) = self.return_to_own_mods() {
            self.timeline.notices.push(Notice::Failed(problem));
        }
        self.return_to_own_storage();
        was_playing
    }

    fn play(&mut self, playback: Playback) -> Result<(), Diagnostic> {
        self.timeline.has_replays_storage |= playback.replay.is_some();
        self.timeline.playback = Some(playback);
        self.play_up_to_tick().inspect_err(|_| self.return_to_own_storage())
    }

    /// An error ends the playback.
    pub(super) fn play_up_to_tick(&mut self) -> Result<(), Diagnostic> {
        let Some(mut playback) = self.timeline.playback.take() else { return Ok(()) };
        let path = playback.replay.as_ref().map(|(_, path)| path.clone());
        let blame = |problem| if let Some(path) = &path { blame(path, problem) } else { problem };
        while let Some(entry) = playback.reader.take_intervention() {
            match entry {
                Entry::Jump(moment) => {
                    self.jump(&moment, path.as_deref().unwrap_or(Path::new(".")), false).map_err(blame)?;
                    self.timeline.replay_mods.iter_mut().for_each(|it| it.last_jump = Some(moment.clone()));
                }
                Entry::Reload(edition) => self.repeat_reload(&edition).map_err(blame)?,
                Entry::Hash(recorded_hash) => {
                    playback.comparison =
                        Comparison { hash: self.runner.sim.hash(), recorded_hash, ticks: playback.reader.played };
                }
                // One that failed was recorded too, for what it did before it failed.
                entry => entry.into_intervention().iter().for_each(|it| drop(self.record_and_intervene(it))),
            }
        }
        match (playback.reader.is_over(), &playback.replay) {
            (false, _) => self.timeline.playback = Some(playback),
            (true, Some((replay, _))) => {
                let ending =
                    Ending::of(replay, playback.comparison, &self.runner.sim, self.timeline.replay_mods.is_some());
                self.timeline.notices.push(Notice::Replayed(ending));
                self.stop_playback();
            }
            (true, None) => {}
        }
        Ok(())
    }

    /// A replay that is checked against the player's own files reloads those, since any reload leaves its traces.
    fn repeat_reload(&mut self, edition: &Edition) -> Result<(), Diagnostic> {
        let library = self.runner.sim.catalog().library.clone();
        let Some(mods) = &mut self.timeline.replay_mods else { return self.swap_in(build(library)?) };
        let program = mods.apply(&edition.files, Some(&library))?;
        self.swap_in(program)?;
        self.timeline.notices.push(Notice::ChangedMods);
        Ok(())
    }

    /// If the player's own mods do not load, the replay's go on until they do.
    fn return_to_own_mods(&mut self) -> Result<(), Diagnostic> {
        match &self.timeline.replay_mods {
            Some(mods) => build(mods.own.clone()).and_then(|program| self.carry_on_under(program)),
            None => Ok(()),
        }
    }

    /// Moves the match that a replay has left to the player's own mods, whatever those lack.
    pub(super) fn carry_on_under(&mut self, program: Program) -> Result<(), Diagnostic> {
        let own = program.library().clone();
        let map = self.timeline.replay_mods.iter().find_map(|it| it.last_jump.as_ref()?.moved_map(&own, &it.path));
        map.into_iter().for_each(|(name, path)| drop(own.files.redirect_map(name, Some(path))));
        if self.swap_in(program).is_err() {
            // No entry of a replay could bring about what follows.
            self.stop_recording()?;
            let mut sim = Runner::empty(build(own.clone())?)?.sim;
            let fallback = default_map(&sim.catalog().definitions, &own);
            let changes = sim.restore_anyway(&self.runner.sim.snapshot(), fallback.as_deref())?;
            self.runner.sim = sim;
            self.have_jumped(self.runner.player);
            self.timeline.notices.push(Notice::Note(format!("Under your own mods, {}.", changes.join(", and "))));
        }
        self.timeline.replay_mods = None;
        self.timeline.notices.push(Notice::ChangedMods);
        Ok(())
    }
}

/// Plays a replay flat out, with no view. `watch` is called after each tick.
pub fn run_replay(
    program: Program,
    path: &Path,
    mut watch: impl FnMut(&mut Runner),
) -> Result<(Ending, Runner), Diagnostic> {
    let (own, is_debugged) = (program.library().clone(), brushfire_luau::debug::is_observed());
    let mut local = LocalMatch::new(Runner::empty(program)?);
    // Whoever debugs a replay wants what happened in it, even if their own files have changed since.
    let replay = is_debugged.then(|| Replay::read(path)).transpose()?;
    match replay.filter(|it| it.files.is_some() && it.program != Some(local.runner.sim.fingerprint())) {
        Some(replay) => local = LocalMatch::watching(own, path, replay)?,
        None => local.replay(path)?,
    }
    local.runner.sim.set_audience(false);
    local.runner.sim.keep_journal(if is_debugged { u64::MAX } else { 0 });
    loop {
        watch(&mut local.runner);
        for notice in std::mem::take(&mut local.timeline.notices) {
            match notice {
                Notice::Replayed(ending) => return Ok((ending, local.runner)),
                Notice::Failed(problem) => return Err(problem),
                _ => {}
            }
        }
        local.tick(Command::default());
    }
}
